package shelf_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/config/shelf"
	"github.com/apishelf/apishelf/internal/fixture"
)

// newShelf gives the test a shelf of its own, and returns its file.
func newShelf(t *testing.T, text string) string {
	fixture.Home(t)
	file := fixture.Must(config.ShelfFile())
	fixture.Write(t, file, text)
	return file
}

func add(name string, flagsAndValues ...string) shelf.Edit {
	layer := config.Layer{{Flag: "spec", Text: "https://" + name + ".test/openapi.json"}}
	for pair := range slices.Chunk(flagsAndValues, 2) {
		layer = append(layer, config.Value{Flag: pair[0], Text: pair[1]})
	}
	return shelf.Set(name, layer)
}

func TestEditsKeepComments(t *testing.T) {
	const commented = `# kept 1

# kept 2
apis: # kept 3
  # kept 4
  old:
    spec: old.json # about old
  # kept 5

  # kept 6
  shop:
    spec: shop.json # kept 7
    # kept 8
    tags: # kept 9
      - a # kept 10
  last:
    spec: last.json
    # about last
  # kept 12
# kept 13
`
	for name, text := range map[string]string{
		"plain":    commented,
		"windows":  "\uFEFF" + strings.ReplaceAll(commented, "\n", "\r\n"),
		"old mac":  strings.ReplaceAll(commented, "\n", "\r"),
		"comments": "# kept 1\n# kept 2",
		"null":     "# kept 1\napis: # kept 2\n# kept 3\n",
		"empty":    "# kept 1\napis: {} # kept 2\n# kept 3\n",
		"flow":     "# kept 1\n{\"apis\": {\"old\": {\"spec\": \"old.json\"}}}\n",
		"only":     "apis:\n  # kept 1\n  old: {spec: old.json}\n  # kept 2\n# kept 3\n",
	} {
		t.Run(name, func(t *testing.T) {
			file := newShelf(t, text)
			var edits []shelf.Edit
			for _, name := range fixture.Must(config.ReadShelf()).APINames() {
				if name != "shop" {
					edits = append(edits, shelf.Remove(name))
				}
			}
			for _, edit := range append(edits, add("shop", "tags", "b,c"), add("new"), shelf.Remove("shop"), shelf.Remove("new"), add("final")) {
				before := string(fixture.Must(os.ReadFile(file)))
				fixture.Check(t, edit.Apply(t.Context()))
				after := string(fixture.Must(os.ReadFile(file)))
				for _, comment := range regexp.MustCompile(`# kept \d+\b`).FindAllString(before, -1) {
					isOfShop := slices.Contains([]string{"7", "8", "9", "10"}, strings.Fields(comment)[2]) && !strings.Contains(after, "shop:")
					if found := regexp.MustCompile(comment+`\b`).FindAllString(after, -1); len(found) != 1 && !isOfShop {
						t.Fatalf("%q is there %d times, after\n%s\nbecame\n%s", comment, len(found), before, after)
					}
				}
			}
			if names := fixture.Must(config.ReadShelf()).APINames(); !slices.Equal(names, []string{"final"}) {
				t.Errorf("the shelf has %q", names)
			}
		})
	}
}

func TestAnEditChangesOnlyItsOwnLines(t *testing.T) {
	file := newShelf(t, "apis:\n\n    shop:   # mine\n        spec: 'a.json'\n        retries: 1 # few\n        # cookies: true\n\n# end\n")
	fixture.Check(t, shelf.Set("shop", config.Layer{{Flag: "retries", Text: "2"}}).Apply(t.Context()))
	fixture.Check(t, add("new", "read-only", "1").Apply(t.Context()))
	const want = "apis:\n\n    shop:   # mine\n        spec: 'a.json'\n        retries: 2 # few\n        # cookies: true\n" +
		"    new:\n      spec: https://new.test/openapi.json\n      readOnly: true\n\n# end\n"
	if got := string(fixture.Must(os.ReadFile(file))); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestAnyTextIsSavedAsItIs(t *testing.T) {
	newShelf(t, "")
	fixture.Check(t, flag.Set("rapid.seed", "1"))
	rapid.Check(t, func(r *rapid.T) {
		name := rapid.SampledFrom([]string{"shop", "no", "null", "1.10", "007", "x-ray", "_a"}).Draw(r, "name")
		pieces := rapid.SampledFrom([]string{"a", "1e3", "~", " ", ": ", " #", "'", `"`, `\`, "[", "*", "&", "\n", "\t", "é", "${A}", "true"})
		text := strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(r, "text"), "")
		saved, err := add(name, "token-command", text, "header", "A:"+text).Preview()
		if err != nil {
			r.Fatal(err)
		}
		if api := saved.APIs[0]; api.Name != name || api.TokenCommand != text || !slices.Equal(api.Headers, []string{"A:" + text}) {
			r.Fatalf("got %q with %q and %q", api.Name, api.TokenCommand, api.Headers)
		}
	})
}

func TestConcurrentEditsAreAllKept(t *testing.T) {
	const editors = 12
	newShelf(t, "")
	var edits sync.WaitGroup
	for i := range editors {
		edits.Go(func() {
			if err := add(fmt.Sprint("api", i)).Apply(t.Context()); err != nil {
				t.Error(err)
			}
		})
	}
	edits.Wait()
	if names := fixture.Must(config.ReadShelf()).APINames(); len(names) != editors {
		t.Errorf("the shelf has %q", names)
	}
}

func TestAnEditThatWouldBreakTheShelfChangesNothing(t *testing.T) {
	for text, want := range map[string]string{
		"apis:\n  old: &base {spec: a.json}\n  other: *base\n":  "left as it was",
		"apis:\n  old: {spec: a.json}\n\n  b: {spek: b.json}\n": "config.yaml:4",
		"apis:\n  old: [\n":                                 "config.yaml:",
		"version: 2\napis:\n  old: {spec: a.json}\n":        "newer apishelf",
		"apis:\n  old: {spec: a.json}\n---\nname: second\n": "config.yaml",
		"apis: [old, new]\n":                                "config.yaml",
	} {
		file := newShelf(t, text)
		err := shelf.Remove("old").Apply(t.Context())
		if after := string(fixture.Must(os.ReadFile(file))); err == nil || !strings.Contains(err.Error(), want) || after != text {
			t.Errorf("%q: got %v, and the file has %q", text, err, after)
		}
	}
}

func TestAnAliasIsChangedAlone(t *testing.T) {
	newShelf(t, "apis:\n  live: &base {spec: a.json, readOnly: true}\n  test: *base\n")
	fixture.Check(t, shelf.Set("test", config.Layer{{Flag: "server-url", Text: "http://127.0.0.1"}}).Apply(t.Context()))
	apis := fixture.Must(config.ReadShelf()).APIs
	if apis[0].BaseURL != "" || apis[1].BaseURL == "" || !apis[1].Policy.ReadOnly {
		t.Errorf("got %+v", apis)
	}
}

func TestALinkedShelfStaysLinked(t *testing.T) {
	file := newShelf(t, "")
	target := fixture.File(t, "dotfile.yaml", "# mine\n")
	fixture.Check(t, os.Remove(file))
	if err := os.Symlink(target, file); err != nil {
		t.Skip(err)
	}
	fixture.Check(t, add("shop").Apply(t.Context()))
	if text := string(fixture.Must(os.ReadFile(target))); !strings.Contains(text, "shop:") {
		t.Errorf("the link's target has %q", text)
	}
}

// The file is what a release has written. It must open in every later one, so never edit it.
func TestVersion1Opens(t *testing.T) {
	newShelf(t, string(fixture.Must(os.ReadFile(filepath.Join("testdata", "v1.yaml")))))
	api := fixture.Must(config.SavedAPI("shop"))
	got := fmt.Sprintln(api.Spec, api.BaseURL, api.Timeout, api.Policy.ReadOnly, api.Headers, api.Scopes, api.TokenParams, api.Cookies, api.TokenCommand)
	const want = "https://shop.test/docs https://shop.test/v1 1m30s true [X-Region: north] [read write] [audience=shop] true gh auth token\n"
	if got != want {
		t.Errorf("got %s", got)
	}
}
