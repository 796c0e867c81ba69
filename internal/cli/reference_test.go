package cli

import (
	"bytes"
	"cmp"
	goflag "flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/generate/sample"
	"github.com/apishelf/apishelf/internal/json/tree"
)

var updateReference = goflag.Bool("update-reference", false, "rewrite docs/flags.md and docs/tools.md from the code")

const generatedNote = "<!-- Generated: go test ./internal/cli -run Reference -update-reference -->\n\n"

func checkReference(t *testing.T, name, text string) {
	t.Helper()
	path := filepath.Join("..", "..", "docs", name)
	if *updateReference {
		fixture.Write(t, path, generatedNote+text)
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != generatedNote+text {
		t.Errorf("docs/%s is out of date; run go test ./internal/cli -run Reference -update-reference", name)
	}
}

// opening returns the part of a generated page that is written by hand.
func opening(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", "openings", name))
	fixture.Check(t, err)
	return string(text)
}

func cell(text string) string {
	return strings.NewReplacer("|", `\|`, "\n", " ", "*", `\*`, "$", `\$`).Replace(text)
}

func TestFlagReference(t *testing.T) {
	root := newProgram(Streams{}).rootCommand(0)
	var text strings.Builder
	text.WriteString(opening(t, "flags.md"))
	serverFlags := writeFlags(&text, root, nil)
	text.WriteString("\n## Commands\n")
	for _, command := range root.Commands {
		fmt.Fprintf(&text, "\n### %s\n\n`%s`: %s.\n", command.Name, strings.TrimSpace("apishelf "+command.Name+" "+command.ArgsUsage), command.Usage)
		writeFlags(&text, command, serverFlags)
	}
	checkReference(t, "flags.md", text.String())
}

// writeFlags writes a table for each of a command's groups, and only names those that stand elsewhere.
// It returns the rows that it wrote.
func writeFlags(text *strings.Builder, command *cli.Command, elsewhere []string) (written []string) {
	rows := map[string][]string{}
	var groups, shared []string
	header := "\n| Flag | Meaning |\n|---|---|\n"
	if elsewhere == nil {
		header = "\n| Flag | Meaning | Config key | Go field |\n|---|---|---|---|\n"
	}
	for _, setting := range settingsOf(command) {
		synopsis, meaning := describe(setting)
		row := fmt.Sprintf("| `%s` | %s |", strings.ReplaceAll(synopsis, "|", `\|`), cell(meaning))
		category := setting.Tag.Get("group")
		if category != "" && slices.Contains(elsewhere, row) {
			shared = append(shared, category)
			continue
		}
		written = append(written, row)
		if elsewhere == nil {
			row += fmt.Sprintf(" %s | %s |", configKey(setting), goField(setting))
		} else {
			category = ""
		}
		if rows[category] == nil {
			groups = append(groups, category)
		}
		rows[category] = append(rows[category], row+"\n")
	}
	for _, category := range groups {
		if category != "" {
			fmt.Fprintf(text, "\n### %s\n", category)
		}
		text.WriteString(header + strings.Join(rows[category], ""))
	}
	if len(shared) > 0 {
		slices.Sort(shared)
		fmt.Fprintf(text, "\nIt also takes the server's flags that apply, from %s.\n", strings.Join(slices.Compact(shared), ", "))
	}
	return written
}

// configKey returns where the config file has one of the server's settings, or "".
func configKey(s config.Setting) string {
	switch {
	case s.Flag == "spec":
		return "`apis.NAME.spec`"
	case !s.IsKey():
		return ""
	case slices.ContainsFunc(config.Of[config.Served](), func(other config.Setting) bool { return other.Flag == s.Flag }):
		return "`apis.NAME." + s.Name + "`"
	}
	return "`" + s.Name + "`"
}

// goField returns the field of the Go API's options for one of the server's settings, or "".
func goField(s config.Setting) string {
	for _, option := range config.Of[config.API]() {
		if option.Flag == s.Flag {
			return "`" + strings.Join(config.GoPath(option), ".") + "`"
		}
	}
	return ""
}

func TestToolReference(t *testing.T) {
	dir := t.TempDir()
	sources := `[{type: disk, origin: ., kind: docs}, {type: disk, origin: ., kind: api}, {type: disk, origin: ., kind: schema}, {type: disk, origin: ., kind: data}]`
	for name, content := range map[string]string{
		"api.yaml":    sample.Spec,
		"config.yaml": "cacheDir: cache\nsources: " + sources,
	} {
		fixture.Fill(t, dir, name, content)
	}
	var text strings.Builder
	text.WriteString(opening(t, "tools.md"))
	for _, set := range []struct{ name, about, file string }{
		{"explore", "Served by a bare `apishelf`. See [Exploring](exploring.md).", ""},
		{"api", "Served for a `--spec` in search mode; with several specs they also take `api`. Operations mode has a tool for\n" +
			"each operation, and `query_result`. See [Calling](calling.md).", "--spec=api.yaml"},
		{"docs", "With two libraries or more, the tools from here on also take `library`, and `list_libraries` names them.\n" +
			"See [Documentation](documentation.md).", "--config=config.yaml"},
		{"apiref", "See [API references and schemas](api-references.md).", "--config=config.yaml"},
		{"schema", "See [API references and schemas](api-references.md).", "--config=config.yaml"},
		{"data", "See [JSON data](data.md).", "--config=config.yaml"},
	} {
		args := []string{"tool", "--format=json", "--toolsets=" + set.name}
		if flagName, file, ok := strings.Cut(set.file, "="); ok {
			args = append(args, flagName, filepath.Join(dir, file))
		}
		if set.name == "api" {
			args = append(args, "--tools=search")
		}
		fmt.Fprintf(&text, "\n## Toolset `%s`\n\n%s\n", set.name, set.about)
		for listed := range listedTools(t, args).Items() {
			writeTool(&text, listed)
		}
	}
	checkReference(t, "tools.md", text.String())
}

func listedTools(t *testing.T, args []string) tree.Node {
	t.Helper()
	var out bytes.Buffer
	if code := Run(t.Context(), args, Streams{Out: &out, Err: t.Output()}); code != 0 {
		t.Fatalf("%v exited with %d", args, code)
	}
	doc, err := tree.ParseJSON("", out.Bytes())
	fixture.Check(t, err)
	return doc.Root()
}

func writeTool(text *strings.Builder, listed tree.Node) {
	fmt.Fprintf(text, "\n### %s\n\n%s\n", listed.Get("name").Text(), cell(listed.Get("description").Text()))
	input := listed.Get("inputSchema")
	if input.Get("properties").Len() > 0 {
		text.WriteString("\n| Argument | Type | Meaning |\n|---|---|---|\n")
	}
	for name, property := range input.Get("properties").Members() {
		if slices.Contains(input.Get("required").Texts(), name) {
			name += "*"
		}
		kind := cmp.Or(strings.Join(property.Get("enum").Texts(), ", "), property.Get("type").Text(), "any")
		fmt.Fprintf(text, "| `%s` | %s | %s |\n", name, kind, cell(property.Get("description").Text()))
	}
}
