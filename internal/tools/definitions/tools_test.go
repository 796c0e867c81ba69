package definitions

import (
	"flag"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/registry"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tool/tooltest"
)

var update = flag.Bool("update", false, "rewrite testdata/calls.txt")

// collectionOf returns a library of the schemas in dir.
func collectionOf(t *testing.T, dir string) library.Collection {
	return configuredCollection(t, fmt.Sprintf(`{"sources": [{"type": "disk", "kind": "schema", "origin": %q}]}`, dir))
}

func configuredCollection(t *testing.T, configText string) library.Collection {
	file := filepath.Join(t.TempDir(), "config.json")
	fixture.Write(t, file, configText)
	settings, err := config.Load(config.Layer{{Flag: "config", Text: file}})
	if err != nil {
		t.Fatal(err)
	}
	log := slog.New(slog.DiscardHandler)
	specs := registry.New(source.Options{Dir: settings.CacheDir, Logger: log})
	t.Cleanup(specs.Close)
	set, err := library.Open(settings.Contents, library.Options{
		Registry: specs, CacheDir: settings.CacheDir, Logger: log,
		Access: func(string, config.Source) (source.Access, error) { return source.Access{}, nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(set.Close)
	return set.Collection(config.Schema)
}

// serve returns a function that calls a tool of the schemas in dir.
func serve(t *testing.T, dir string, budget tool.Budget) func(name, arguments string) string {
	client := tooltest.Client{TB: t, Tools: Tools(collectionOf(t, dir), false), Request: tool.Request{Budget: budget}}
	return func(name, arguments string) string { return client.Call(name + " " + arguments) }
}

func TestTranscript(t *testing.T) {
	const file = "testdata/calls.txt"
	dir, _ := filepath.Abs("testdata/shop")
	call := serve(t, dir, tool.DefaultBudget)
	want, _ := os.ReadFile(file)
	var got strings.Builder
	for line := range strings.Lines(string(want)) {
		if request, ok := strings.CutPrefix(line, "> "); ok {
			name, arguments, _ := strings.Cut(request, " ")
			exchange := line + strings.ReplaceAll(call(name, arguments), dir+string(filepath.Separator), "") + "\n\n"
			got.WriteString(exchange)
			if !*update && !strings.Contains(string(want), exchange) {
				t.Errorf("differs from %s (-update rewrites it):\n%s", file, exchange)
			}
		}
	}
	if *update {
		fixture.Write(t, file, got.String())
	}
}

func TestEditsShow(t *testing.T) {
	dir := t.TempDir()
	call := serve(t, dir, 0)
	if got := call("list_schemas", `{}`); got != "no schemas" {
		t.Errorf("an empty folder: %s", got)
	}
	fixture.Write(t, filepath.Join(dir, "a.json"), `{"$defs": {"First": {"$ref": "b.txt.json"}}}`)
	for _, field := range []string{"before", "afterwards"} {
		fixture.Write(t, filepath.Join(dir, "b.txt.json"), `{"properties": {"`+field+`": {}}}`)
		found := call("search_all_schemas", `{"keyword":"`+field+`"}`)
		shown := call("get_definition", `{"schema":"a","definition":"First"}`)
		if found != "b.txt: b.txt (has "+field+")" || !strings.Contains(shown, field) {
			t.Errorf("found %q, shown %q", found, shown)
		}
	}
}

func TestListDefinitionsHonoursTheFormat(t *testing.T) {
	dir := t.TempDir()
	fixture.Fill(t, dir, "a.json", `{"$defs": {"First": {"type": "string"}}}`)
	collection := collectionOf(t, dir)
	for _, tc := range []struct {
		jsonByDefault bool
		arguments     string
		wantJSON      bool
	}{
		{false, `{}`, false},
		{false, `{"format":"json"}`, true},
		{true, `{}`, true},
		{true, `{"format":"toon"}`, false},
	} {
		client := tooltest.Client{TB: t, Tools: Tools(collection, tc.jsonByDefault)}
		got := client.Call("list_definitions " + tc.arguments)
		if jsontext.Value(got).IsValid() != tc.wantJSON || !strings.Contains(got, "First") {
			t.Errorf("%+v: got %s", tc, got)
		}
	}
}

func TestLargeAnswersStayWellFormed(t *testing.T) {
	dir := t.TempDir()
	var types, fields []string
	for i := range 500 {
		types = append(types, fmt.Sprintf(`"Type%d": {"properties": {"next": {"$ref": "#/$defs/Type%d"}}}`, i, (i+1)%500))
		fields = append(fields, fmt.Sprintf(`"field%d": {"type": "string"}`, i))
	}
	fixture.Write(t, filepath.Join(dir, "big.json"), `{"properties": {`+strings.Join(fields, ",")+`}, "$defs": {`+strings.Join(types, ",")+`}}`)
	call := serve(t, dir, 2000)
	for _, tc := range [][3]string{
		{"list_definitions", `{"format":"json"}`, `"total":501`},
		{"search_all_schemas", `{"keyword":"type*","limit":0,"format":"json"}`, `"total":500`},
		{"get_definition", `{"definition":"Type0","format":"json"}`, `"referencesOmitted":4`},
		{"get_definition", `{"definition":"big","format":"json"}`, `500 in all`},
	} {
		if got := jsontext.Value(call(tc[0], tc[1])); got.Compact() != nil || !strings.Contains(string(got), tc[2]) {
			t.Errorf("%s %s: %s", tc[0], tc[1], got)
		}
	}
}

func TestSearchCoversAllLibraries(t *testing.T) {
	var libraries []string
	for _, name := range []string{"pots", "pans", "down"} {
		dir := filepath.Join(t.TempDir(), name)
		if name != "down" {
			fixture.Fill(t, dir, "s.json", `{"$defs": {"Lid": {"anyOf": [{"type": "number", "description": "Of `+name+`."}, {"type": "string"}]}}}`)
		}
		libraries = append(libraries, fmt.Sprintf(`{"name": %q, "sources": [{"type": "disk", "kind": "schema", "origin": %q}]}`, name, dir))
	}
	collection := configuredCollection(t, `{"libraries": [`+strings.Join(libraries, ",")+`]}`)
	client := tooltest.Client{TB: t, Tools: Tools(collection, false), Request: tool.Request{Budget: tool.DefaultBudget}}
	const all = "[pots] s: Lid — Of pots.\n[pans] s: Lid — Of pans.\n# [down] not read: "
	if got := client.Call(`search_all_schemas {"keyword":"lid"}`); !strings.HasPrefix(got, all) {
		t.Errorf("without a library: %s", got)
	}
	if got := client.Call(`search_all_schemas {"keyword":"lid","library":"pans"}`); got != "s: Lid — Of pans." {
		t.Errorf("with a library: %s", got)
	}
}
