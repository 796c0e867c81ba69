package library

import (
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/registry"
)

const petstore = `{"openapi":"3.0.3","info":{"title":"Pets","version":"1"},"paths":{"/pets":{"$ref":"paths/pets.yaml"}}}`

func openSet(t *testing.T, dir, text string) *Set {
	t.Helper()
	file := filepath.Join(dir, "config.yaml")
	fixture.Write(t, file, "cacheDir: cache\n"+text)
	settings, err := config.Load(config.Layer{{Flag: "config", Text: file}})
	if err != nil {
		t.Fatal(err)
	}
	logger := slog.New(slog.DiscardHandler)
	specs := registry.New(source.Options{Dir: settings.CacheDir, Logger: logger})
	t.Cleanup(specs.Close)
	set, err := Open(settings.Contents, Options{
		Registry: specs, CacheDir: settings.CacheDir, Logger: logger,
		Access: func(string, config.Source) (source.Access, error) { return source.Access{}, nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(set.Close)
	return set
}

func countAll(_ config.Kind, contents Contents) (int, []error) { return len(contents.Entries), nil }

func documentsOf(t *testing.T, set *Set) string {
	docs, problems := set.Collection(config.Schema).Libraries[0].Documents(t.Context())
	var parts []string
	for _, doc := range docs {
		parts = append(parts, strings.TrimSpace(doc.Name+" "+doc.Notice))
	}
	return fmt.Sprint(strings.Join(parts, ", "), " ", problems)
}

func TestOneSourceDownSparesTheRest(t *testing.T) {
	dir := t.TempDir()
	fixture.Fill(t, dir, "repo/docs/a.md", "a", "secret/b.md", "b")
	if err := os.Symlink(filepath.Join(dir, "secret"), filepath.Join(dir, "repo/escape")); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	for _, args := range []string{"init", "add .", "-c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false commit -m first"} {
		cmd := exec.CommandContext(t.Context(), "git", append([]string{"-C", filepath.Join(dir, "repo")}, strings.Fields(args)...)...)
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Fatalf("git %s: %s", args, out)
		}
	}
	set := openSet(t, dir, `description: Two libraries
libraries:
- name: good
  description: It works
  sources: [{type: github, origin: repo, kind: docs, folder: docs}, {type: disk, origin: secret, kind: data}]
- name: bad
  sources:
  - {type: disk, origin: absent, kind: docs}
  - {type: github, origin: gone, kind: api}
  - {type: github, origin: repo, kind: docs, folder: escape}`)

	states := set.States(t.Context(), countAll)
	for i, want := range []string{"1 file []", "1 file []", "does not exist", "git ls-remote", "path escapes"} {
		if got := fmt.Sprint(states[i].Content, " ", states[i].Problems); !strings.Contains(got, want) {
			t.Errorf("%s: %s, want %s", states[i].Origin, got, want)
		}
	}
	if docs, data := set.Collection(config.Docs), set.Collection(config.Data); len(docs.Libraries) != 2 || len(data.Libraries) != 1 || !data.Named ||
		paths(t, docs.Libraries[0].Folders[0]) != "a.md" {
		t.Errorf("docs %+v, data %+v", docs, data)
	}
	if got := set.Description(); got != "Two libraries\nLibraries (pass one as \"library\"):\n- good [docs, data] — It works\n- bad [docs, api]" {
		t.Errorf("description: %s", got)
	}
	if got := set.Tools()[0].Call(t.Context(), nil).Text; !strings.Contains(got, "bad [docs, api]\n  # docs: source absent is unavailable") {
		t.Errorf("list_libraries: %s", got)
	}
}

func TestSchemaFolder(t *testing.T) {
	dir := t.TempDir()
	fixture.Fill(t, dir, "s/pets.json", petstore, "s/paths/pets.yaml", "get: {}", "s/pets.YAML", "type: object",
		"s/broken.json", "{", "s/package.json", `{"type":"module"}`, "s/notes.txt", "")
	set := openSet(t, dir, "name: shop\nsources: [{type: disk, origin: s, kind: schema, call: true, allowMethods: 'GET, PUT'}]")
	const problems = " [broken.json:1:2: invalid JSON: the text ends too soon; is it cut short? package.json is no JSON Schema, OpenAPI or Swagger document]"
	if got := documentsOf(t, set); got != "pets, pets.json"+problems || set.Tools() != nil {
		t.Errorf("got %s", got)
	}

	callables, _ := set.Callables(t.Context())
	if len(callables) != 1 || callables[0].Names[0] != "shop" || callables[0].Settings.Policy.Methods[1] != "PUT" {
		t.Fatalf("callables: %+v", callables)
	}
	called := callables[0].Source
	before := called.State(t.Context()).Spec
	if len(before.Operations()) != 1 {
		t.Fatalf("operations: %+v", before.Operations())
	}
	fixture.Fill(t, dir, "s/broken.json", `{"$defs":{"a":{}}}`)
	if called.State(t.Context()).Spec != before || !strings.HasPrefix(documentsOf(t, set), "broken, pets") {
		t.Errorf("after an edit to another file: %s", documentsOf(t, set))
	}
	fixture.Fill(t, dir, "s/paths/pets.yaml", "get: {}\nput: {}")
	if len(called.State(t.Context()).Spec.Operations()) != 2 {
		t.Error("an edit to a referenced file did not show")
	}
	fixture.Fill(t, dir, "s/pets.json", "{")
	if called.State(t.Context()).Spec == nil || !strings.Contains(documentsOf(t, set), "pets.json stale copy") {
		t.Errorf("after a bad save: %s", documentsOf(t, set))
	}
}

func TestURLSource(t *testing.T) {
	var body atomic.Value
	body.Store(`{"swagger":"2.0","paths":{}}`)
	service := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body.Load()) }))
	service.Config.ErrorLog = log.New(io.Discard, "", 0)
	service.StartTLS()
	defer service.Close()
	dir := t.TempDir()
	origin := "type: url, kind: schema, origin: '" + service.URL + "/openapi/v1.json'"

	set := openSet(t, dir, "refreshInterval: 0\nsources: [{"+origin+"}, {"+origin+", name: orders, refreshInterval: 3600}]")
	if got := documentsOf(t, set); got != "v1, orders []" {
		t.Errorf("cold start: %s", got)
	}
	set.States(t.Context(), countAll) // Lets both first fetches end.
	body.Store(`{"type":"about:blank","title":"Starting up"}`)
	fixture.Eventually(t, "the stale notice", func() bool {
		return strings.Contains(documentsOf(t, set), "is no JSON Schema, OpenAPI or Swagger document, orders []")
	})

	strict := openSet(t, dir, "sources: [{"+origin+", allowSelfSignedCertificate: false}]")
	if got := documentsOf(t, strict); !strings.Contains(got, "is unavailable") || !strings.Contains(got, "certificate") {
		t.Errorf("with the waiver off: %s", got)
	}
}

func TestSiteIsRefreshedInTheBackground(t *testing.T) {
	var index atomic.Value
	index.Store("# Site\n[a](a.md)")
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/gone.md" {
			w.WriteHeader(http.StatusNotFound)
		}
		fmt.Fprint(w, index.Load())
	}))
	defer service.Close()
	set := openSet(t, t.TempDir(), "refreshInterval: 0\nsources: [{type: url, kind: docs, origin: '"+service.URL+"/llms.txt?key=hush'}]")
	lib := set.Collection(config.Docs).Libraries[0]
	if got := paths(t, lib.Folders[0]); got != "a.md llms.txt" {
		t.Errorf("cold start: %s", got)
	}
	index.Store("# Site\n[b](b.md) [gone](gone.md)")
	fixture.Eventually(t, "the new page, and the missing one", func() bool {
		listing, err := lib.Folders[0].List(t.Context())
		return err == nil && listing.Files[0].Path == "b.md" && strings.Contains(fmt.Sprint(listing.Problems), "gone.md (HTTP 404")
	})
	index.Store("")
	fixture.Eventually(t, "the stale notice", func() bool {
		return paths(t, lib.Folders[0]) == "b.md llms.txt" && strings.HasPrefix(lib.Notice(), "stale copy of "+service.URL+"/llms.txt: ")
	})
}

func TestMissingSubmodulesAreNamed(t *testing.T) {
	dir := t.TempDir()
	var modules strings.Builder
	for _, name := range []string{"docs/empty", "docs/there", "vendor/lib"} {
		fmt.Fprintf(&modules, "[submodule %q]\r\n\tpath = %[1]s\r\n\turl = https://me:hush@git.test/%[1]s\r\n", name)
		fixture.Check(t, os.MkdirAll(filepath.Join(dir, "repo", name), 0o700))
	}
	fixture.Fill(t, dir, "repo/.git/HEAD", "", "repo/.gitmodules", modules.String(), "repo/docs/there/a.md", "a")
	set := openSet(t, dir, `sources:
- {type: disk, origin: repo/docs, kind: docs}
- {type: disk, origin: repo, kind: docs, folder: vendor/lib/manual}
- {type: disk, origin: repo, kind: docs, folder: docs/there}`)
	for i, want := range []string{"source: docs/empty (https://git.test/docs/empty)]", "source: vendor/lib (https://git.test/vendor/lib)]", "[]"} {
		if got := fmt.Sprint(set.States(t.Context(), countAll)[i].Problems); !strings.HasSuffix(got, want) {
			t.Errorf("source %d: got %s, want %s", i, got, want)
		}
	}
}
