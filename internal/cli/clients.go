package cli

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// A client says how one MCP client is configured.
type client struct {
	// file is where the snippet goes.
	file string
	// isTOML marks Codex's format, which lists by name the variables to pass on.
	isTOML bool
	// key holds the servers in the file, and transport is their "type", where one is needed.
	key, transport string
	// reference is the format of a value that the client takes from its own variable. It is empty if it cannot.
	reference string
	// expandsArguments says that the client would replace ${NAME} in an argument, where any user can read the value.
	expandsArguments bool
	// expandsTwice says that the client takes a $ in a variable's value for another reference.
	expandsTwice bool
	// splitsAtUnderscore says that the client's policy rules misread a server's name that has one.
	splitsAtUnderscore bool
	// maxNames, if set, bounds the length of the server's name and a tool's together.
	maxNames int
}

func clients() map[string]client {
	return map[string]client{
		// Without ":-", Claude Code would pass the reference itself for a variable that is not set.
		"claude-code":    {file: ".mcp.json in your project", key: "mcpServers", reference: "${%s:-}", expandsArguments: true},
		"claude-desktop": {file: "claude_desktop_config.json (Settings, Developer, Edit Config)", key: "mcpServers"},
		"codex":          {file: "~/.codex/config.toml", key: "mcp_servers", isTOML: true},
		// Cursor's limit is 60, but a total of exactly 60 is refused too.
		"cursor": {file: ".cursor/mcp.json, in your project or your home folder", key: "mcpServers", reference: "${env:%s}", maxNames: 59},
		"gemini": {
			file: ".gemini/settings.json, in your project or your home folder", key: "mcpServers",
			reference: "${%s}", expandsArguments: true, expandsTwice: true, splitsAtUnderscore: true,
		},
		"vscode": {file: ".vscode/mcp.json", key: "servers", transport: "stdio", reference: "${env:%s}"},
	}
}

func clientNames() []string { return slices.Sorted(maps.Keys(clients())) }

// A clientServer is one entry of an MCP client's configuration.
type clientServer struct {
	Type    string            `json:"type,omitempty"`
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env,omitempty"`
	// passed are the variables that Codex hands on from its own environment.
	passed []string
}

// toml writes the entry as a table. The name must be a bare key.
func (s clientServer) toml(key, name string) string {
	lines := []string{"[" + key + "." + name + "]", "command = " + tomlString(s.Command), "args = " + tomlArray(s.Args)}
	if len(s.passed) > 0 {
		lines = append(lines, "env_vars = "+tomlArray(s.passed))
	}
	var pairs []string
	for _, variable := range slices.Sorted(maps.Keys(s.Env)) {
		pairs = append(pairs, variable+" = "+tomlString(s.Env[variable]))
	}
	if len(pairs) > 0 {
		lines = append(lines, fmt.Sprintf("env = { %s }", strings.Join(pairs, ", ")))
	}
	return strings.Join(lines, "\n")
}

func tomlArray(texts []string) string {
	var quoted []string
	for _, text := range texts {
		quoted = append(quoted, tomlString(text))
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

// tomlString quotes text. A JSON string is a TOML string too, except that TOML forbids a bare DEL.
func tomlString(text string) string {
	return strings.ReplaceAll(string(rawjson.Quote(nil, text)), "\x7f", `\u007f`)
}
