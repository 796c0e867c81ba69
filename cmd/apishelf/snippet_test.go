package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf/internal/fixture"
)

// A snippet is a server's entry in any client's file.
type snippet struct {
	Command string
	Args    []string
	Env     map[string]string
	EnvVars []string `json:"env_vars"`
}

// parseSnippet reads JSON, or those lines of Codex's TOML whose values are JSON too.
func parseSnippet(t *testing.T, text string) (s snippet) {
	t.Helper()
	if strings.HasPrefix(text, "[") {
		var members []string
		for _, line := range regexp.MustCompile(`(?m)^(\w+) = (["\[].*)$`).FindAllStringSubmatch(text, -1) {
			members = append(members, `"`+line[1]+`":`+line[2])
		}
		text = `{"servers":{"pets":{` + strings.Join(members, ",") + "}}}"
	}
	var file map[string]map[string]snippet
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	for _, servers := range file {
		s = servers["pets"]
	}
	return s
}

// Each client here hands the server nothing but what the snippet asks for, and expands references by its own rule.
func TestSnippetsStartAServerThatHasItsCredentials(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer secret-token" || r.Header.Get("X-Key") != "secret-key" || r.Header.Get("X-Team") != "blue" {
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer api.Close()
	shell := map[string]string{"MCP_OPENAPI_BEARER_TOKEN": "secret-token", "KEY": "secret-key"}
	for name, value := range shell {
		t.Setenv(name, value)
	}
	for client, reference := range map[string]string{
		"claude-code": `\$\{(\w+)(?::-)?\}`, "gemini": `\$\{(\w+)\}`, "cursor": `\$\{env:(\w+)\}`, "vscode": `\$\{env:(\w+)\}`, "codex": `\A\z(.)`,
	} {
		t.Run(client, func(t *testing.T) {
			pattern := regexp.MustCompile(reference)
			expand := func(text string) string {
				return pattern.ReplaceAllStringFunc(text, func(match string) string { return shell[pattern.FindStringSubmatch(match)[1]] })
			}
			printed := string(fixture.Must(exec.CommandContext(t.Context(), "apishelf", "client-config", client, "--header", "X-Key: ${KEY}",
				"--header", "X-Team: blue", "--spec", filepath.Join("testdata", "files", "pets.yaml"), "--server-url", api.URL).Output()))
			s := parseSnippet(t, printed)
			server := exec.CommandContext(t.Context(), s.Command)
			server.Dir = t.TempDir()
			server.Env = []string{"HOME=" + server.Dir}
			for _, arg := range s.Args {
				server.Args = append(server.Args, expand(arg))
			}
			for name, value := range s.Env {
				server.Env = append(server.Env, name+"="+expand(value))
			}
			for _, name := range s.EnvVars {
				server.Env = append(server.Env, name+"="+shell[name])
			}
			if strings.Contains(printed+server.String(), "secret-") {
				t.Errorf("a secret is in the snippet or the process list:\n%s%s", printed, server)
			}

			transport := &mcp.CommandTransport{Command: server, TerminateDuration: patience}
			session := fixture.Must(mcp.NewClient(&mcp.Implementation{Name: client}, nil).Connect(t.Context(), transport, nil))
			defer session.Close()
			if result := fixture.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "listPets"})); result.IsError {
				t.Errorf("%s\nfrom %s", result.Content[0].(*mcp.TextContent).Text, printed)
			}
		})
	}
}
