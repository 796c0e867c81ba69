package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf/internal/cli"
	"github.com/apishelf/apishelf/internal/fixture"
)

// filler makes an input large enough to be indexed, with a few hundred items.
var filler = strings.Repeat("Some words fill this text. ", 160)

// largeSpec has the word in the summary of its operation on things7.
func largeSpec(word string) string {
	var paths, schemas []string
	for i := range 300 {
		summary := "List things"
		if i == 7 {
			summary = "List " + word
		}
		paths = append(paths, fmt.Sprintf(`"/things%[1]d": {"get": {"operationId": "list%[1]d", "summary": %[2]q, "description": %[3]q,
			"responses": {"200": {"description": "ok", "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Base"}}}}}}},
			"/things%[1]d/{id}": {"servers": [{"url": "http://127.0.0.1:9/%[1]d"}], "delete": {"summary": "Delete a thing"}}`, i, summary, filler))
		schemas = append(schemas, fmt.Sprintf(`"Thing%[1]d": {"allOf": [{"$ref": "#/components/schemas/Base"}], "properties": {"field%[1]d": {}}}`, i))
	}
	return `{"openapi": "3.1.0", "paths": {"/lost": {"$ref": "#/nowhere"}, ` + strings.Join(paths, ",\n") + `}, "components": {"schemas": {
		"Base": {"discriminator": {"propertyName": "kind"}, "properties": {"kind": {"type": "string"}}}, ` + strings.Join(schemas, ",\n") + `}}}`
}

// A largeInput is one kind of input that gets index files.
type largeInput struct {
	name string
	// fill writes the input into a folder, but for the one file that has a word.
	fill func(t *testing.T, dir string)
	file func(word string) (name, text string)
	// commands read the input. The first shows the word. "DIR" stands for the folder.
	commands [][]string
}

var largeInputs = []largeInput{
	{
		name: "spec",
		fill: func(*testing.T, string) {},
		file: func(word string) (string, string) { return "spec.json", largeSpec(word) },
		commands: [][]string{
			{"search", "DIR/spec.json", "list apples or lemons"}, {"search", "DIR/spec.json", "delete a tihng"}, {"search", "DIR/spec.json", "list LT"},
			{"show", "DIR/spec.json", "list250"}, {"show", "DIR/spec.json", "DELETE /things9/1"}, {"show", "DIR/spec.json", "Thing299"},
			{"tool", "fetch_spec", `{"url": "DIR/spec.json"}`}, {"call", "DIR/spec.json", "DELETE /things9/1", "--dry-run"},
		},
	},
	{
		name: "docs",
		fill: func(t *testing.T, dir string) {
			for i := range 300 {
				fixture.Fill(t, dir, fmt.Sprintf("docs/part%d/page%d.md", i%3, i), fmt.Sprintf("# Page %d\n\n%s\n\n## Option%[1]d\n\nterm\n: its meaning\n", i, filler))
			}
			fixture.Fill(t, dir, "docs/blog/news.md", "# News\n\nOption7 is new.", "docs/bad.md", "# Caf\xe9 option7",
				"docs/fruit.rst", "Fruit\n=====\n\n.. include:: ../fruit.inc\n", "config.yaml", "libraries: [{name: a, sources: [{type: disk, origin: ., folder: docs, kind: docs}]}]")
		},
		file: func(word string) (string, string) { return "fruit.inc", "Fruit means " + word + ".\n" },
		commands: [][]string{
			{"tool", "search_docs", `{"query": "fruit"}`, "--config", "DIR/config.yaml"},
			{"tool", "search_docs", `{"query": "option7", "path_pattern": "*.md"}`, "--config", "DIR/config.yaml"},
			{"tool", "search_docs", `{"query": "opt.*29\\d"}`, "--config", "DIR/config.yaml"},
		},
	},
	{
		name: "page",
		fill: func(t *testing.T, dir string) {
			fixture.Fill(t, dir, "long.md", strings.Repeat("## Heading\n\n"+filler+"\n\n", 300))
		},
		file: func(word string) (string, string) { return "fruit.md", "# Fruit\n\nFruit means " + word + ".\n" },
		commands: [][]string{
			{"tool", "search_docs", `{"query": "fruit"}`, "--docs", "DIR"}, {"tool", "search_docs", `{"query": "head.ng"}`, "--docs", "DIR"},
		},
	},
	{
		name: "reference",
		fill: func(t *testing.T, dir string) {
			var source strings.Builder
			for i := range 300 {
				fmt.Fprintf(&source, "// T%[1]d is a type.\ntype T%[1]d struct{ Field int }\n// Run%[1]d runs. %[2]s\nfunc (T%[1]d) Run%[1]d() {}\n", i, filler)
			}
			fixture.Fill(t, dir, "big/big.go", "// Package big is large.\npackage big\n"+source.String(), "broken/broken.go", "package broken\nfunc (",
				"config.yaml", "libraries: [{name: a, sources: [{type: disk, origin: ., kind: api}]}]")
		},
		file: func(word string) (string, string) {
			return "fruit/fruit.go", "package fruit\n// Peel peels " + word + ".\nfunc Peel() {}\n"
		},
		commands: [][]string{
			{"tool", "search_api", `{"query": "peel"}`, "--config", "DIR/config.yaml"},
			{"tool", "search_api", `{"query": "run200 fills words"}`, "--config", "DIR/config.yaml"},
			{"tool", "get_api_type", `{"type_name": "T250"}`, "--config", "DIR/config.yaml"},
		},
	},
}

// edit keeps the file's size and time, as cp -p may.
func (in largeInput) edit(t *testing.T, dir, word string) {
	name, text := in.file(word)
	path := filepath.Join(dir, name)
	fixture.Fill(t, dir, name, text)
	fixture.Check(t, os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0)))
	fixture.Settle(t, path)
}

func output(t *testing.T, dir, cache string, command ...string) string {
	t.Helper()
	var args []string
	for _, arg := range command {
		args = append(args, strings.ReplaceAll(arg, "DIR", filepath.ToSlash(dir)))
	}
	var out, errs strings.Builder
	if code := cli.Run(t.Context(), append(args, "--cache-dir", cache), cli.Streams{In: strings.NewReader(""), Out: &out, Err: &errs}); code != 0 {
		t.Fatalf("%v ended with %d: %s", command, code, &errs)
	}
	return out.String()
}

// cacheFiles returns the files in some folders of a cache, by a pattern.
func cacheFiles(cache, folders string) map[string]os.FileInfo {
	files := map[string]os.FileInfo{}
	for _, path := range fixture.Must(filepath.Glob(filepath.Join(cache, "v1", folders, "*"))) {
		if info := fixture.Must(os.Stat(path)); !info.IsDir() {
			files[path] = info
		}
	}
	return files
}

// damage overwrites all but the ends of each file, in place.
func damage(t *testing.T, files map[string]os.FileInfo) {
	const end = 9000
	for path, info := range files {
		file := fixture.Must(os.OpenFile(path, os.O_WRONLY, 0))
		_, err := file.WriteAt(make([]byte, max(info.Size()-2*end, 0)), end)
		fixture.Check(t, err)
		fixture.Check(t, file.Close())
	}
}

func TestIndexFilesChangeNoAnswer(t *testing.T) {
	fixture.Home(t)
	for _, in := range largeInputs {
		t.Run(in.name, func(t *testing.T) {
			dir, cache := t.TempDir(), t.TempDir()
			in.fill(t, dir)
			in.edit(t, dir, "apples")
			answers := func() (all string) {
				for _, command := range in.commands {
					all += output(t, dir, cache, command...)
				}
				return all
			}
			want := ""
			for _, command := range in.commands {
				want += output(t, dir, t.TempDir(), command...)
			}
			answers()
			written := cacheFiles(cache, "indexes")
			if got := answers(); got != want || len(written) < 2 {
				t.Errorf("from %d index files:\n%s\nwant:\n%s", len(written), got, want)
			}
			for path, info := range cacheFiles(cache, "indexes") {
				if !os.SameFile(info, written[path]) {
					t.Errorf("an index of %d bytes was built again", info.Size())
				}
			}
			damage(t, written)
			if got := answers(); got != want {
				t.Errorf("from damaged files:\n%s\nwant:\n%s", got, want)
			}
			in.edit(t, dir, "lemons")
			if got := output(t, dir, cache, in.commands[0]...); !strings.Contains(got, "ist lemons") && !strings.Contains(got, "s lemons") {
				t.Errorf("after an edit:\n%s", got)
			}
		})
	}
}

func TestIndexOfADownload(t *testing.T) {
	fixture.Home(t)
	word := "apples"
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("ETag", `"`+word+`"`)
		http.ServeContent(w, r, "", time.Time{}, strings.NewReader(largeSpec(word)))
	}))
	defer site.Close()
	cache := t.TempDir()
	show := func() string {
		return output(t, "", cache, "show", site.URL+"/spec.json", "list7", "--cache-ttl", "0", "--spec-header", "X-Key: a-secret")
	}
	want := show()
	for path := range cacheFiles(cache, "*") {
		if strings.Contains(string(fixture.Must(os.ReadFile(path))), "apples") {
			t.Errorf("%s quotes a spec that is behind a login", path)
		}
	}
	// The copy is not read, so nothing is noticed or downloaded.
	copies := cacheFiles(cache, "downloads")
	damage(t, copies)
	if got := show(); got != want {
		t.Errorf("from the index:\n%s\nwant:\n%s", got, want)
	}
	for path, info := range cacheFiles(cache, "downloads") {
		if !os.SameFile(info, copies[path]) {
			t.Error("the copy was read whole")
		}
	}
	damage(t, cacheFiles(cache, "*"))
	if got := show(); got != want {
		t.Errorf("from a damaged cache:\n%s\nwant:\n%s", got, want)
	}
	word = "lemons"
	if got := show(); !strings.Contains(got, "lemons") {
		t.Errorf("after an edit:\n%s", got)
	}
}

func TestServerOutlivesItsFiles(t *testing.T) {
	fixture.Home(t)
	spec, page := largeInputs[0], largeInputs[2]
	for name, c := range map[string]struct {
		harm func(t *testing.T, dir, cache string)
		// word is what the spec then has. A server keeps the version that it started with, if it can.
		word string
	}{
		"deleted": {func(t *testing.T, dir, cache string) {
			fixture.Check(t, os.RemoveAll(cache))
			fixture.Check(t, os.Remove(filepath.Join(dir, "spec.json")))
		}, "apples"},
		"edited":  {func(t *testing.T, dir, _ string) { spec.edit(t, dir, "lemons") }, "apples"},
		"damaged": {func(t *testing.T, _, cache string) { damage(t, cacheFiles(cache, "indexes")) }, "apples"},
		"emptied and edited": {func(t *testing.T, dir, cache string) {
			for path := range cacheFiles(cache, "indexes") {
				fixture.Check(t, os.Truncate(path, 0))
			}
			spec.edit(t, dir, "lemons")
			page.edit(t, dir, "lemons")
		}, "lemons"},
		"damaged and broken for a while": {func(t *testing.T, dir, cache string) {
			damage(t, cacheFiles(cache, "indexes"))
			fixture.Fill(t, dir, "spec.json", "{")
		}, "melons"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, cache := t.TempDir(), t.TempDir()
			for _, in := range []largeInput{page, spec} {
				in.fill(t, dir)
				in.edit(t, dir, "apples")
				output(t, dir, cache, in.commands[0]...)
			}
			session := connect(t, nil, "--spec", filepath.Join(dir, "spec.json"), "--server-url", "http://127.0.0.1:9", "--cache-dir", cache, dir)
			call := func(name, key, value string) string {
				result := fixture.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: map[string]string{key: value}}))
				return result.Content[0].(*mcp.TextContent).Text
			}
			call("search_docs", "query", "fruit")
			c.harm(t, dir, cache)
			if got := call("search_docs", "query", "words fill"); !strings.Contains(got, "300 sections") {
				t.Errorf("the docs gave:\n%s", got)
			}
			call("read_script", "code", `return await api.call("list100")`)
			call("search_spec", "query", "list things")
			if c.word == "melons" {
				spec.edit(t, dir, c.word)
			}
			fixture.Eventually(t, "the endpoint", func() bool { return strings.Contains(call("search_spec", "query", c.word), "List "+c.word) })
		})
	}
}

// connect starts a server on pipes, and ends it with the test.
func connect(t *testing.T, opts *mcp.ClientOptions, args ...string) *mcp.ClientSession {
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer serverIn.Close()
		defer serverOut.Close()
		cli.Run(t.Context(), args, cli.Streams{In: serverIn, Out: serverOut, Err: t.Output()})
	}()
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, opts)
	session := fixture.Must(client.Connect(t.Context(), &mcp.IOTransport{Reader: clientIn, Writer: clientOut}, nil))
	t.Cleanup(func() {
		_ = session.Close()
		<-ended
	})
	return session
}
