package config

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/json/tree"
)

// load reads a config file with the given text, under some flags.
func load(t *testing.T, dir, text string, flags ...Value) (*Server, error) {
	fixture.Fill(t, dir, "config.json", text)
	return Load(slices.Concat(flags, Layer{{Flag: "config", Text: filepath.Join(dir, "config.json")}}))
}

func TestMistakesAreLocated(t *testing.T) {
	inSource := func(fields string) string { return "name: x\nsources:\n- {" + fields + "}" }
	for text, want := range map[string]string{
		"{\n\"libaries\": []}": "config.json:2: libaries: unknown field; closest: libraries",
		"{\"name\": \"x\",\n}": "config.json:1:13: invalid JSON",
		`{}`:                   "nothing to serve",
		`[]`:                   "config.json:1: want an object, got a list",
		`openapi: 3.0.0`:       "pass it with --spec",
		`port: 70000`:          "port: 70000 is above the maximum of 65535",
		`updateInterval: soon`: `updateInterval: want a number, got "soon"`,
		`libraries: {a: 1}`:    "libraries: want a list, got an object",
		`libraries: '[{"name": "a", "sources": []}]'`: "config.json:1: libraries: want a list",
		`libraries: [3]`:                                                      "libraries[0]: want an object, got 3",
		`libraries: [{name: my library}]`:                                     "libraries[0].sources: is required\n",
		"libraries:\n- {name: a b, sources: []}":                              `config.json:2: libraries[0].name: "a b" may hold only`,
		"libraries:\n- {name: a, sources: []}\n- {name: a, sources: []}":      "config.json:3: libraries[1].name: \"a\" is already the name of the library on line 2",
		inSource(`type: disk, origin: ., kind: doc`):                          `config.json:3: sources[0].kind: "doc" is not one of docs, api, schema, data; closest: docs`,
		inSource(`origin: ., kind: docs`):                                     `sources[0].type: is required; known: disk, github, url`,
		inSource(`type: url, origin: spec.json, kind: schema`):                "sources[0].origin: want an http or https URL",
		inSource(`type: disk, origin: "https://a.test/x", kind: docs`):        "sources[0].origin: want a path",
		inSource(`type: disk, origin: ., kind: docs, folder: ../x`):           "must lie inside the origin",
		inSource(`type: disk, origin: ., kind: docs, call: true`):             "sources[0].call: only a source of kind",
		inSource(`type: disk, origin: ., kind: schema, readOnly: "no"`):       "readOnly: want true or false",
		inSource(`type: disk, origin: ., kind: schema, call: true, tags: []`): "tags: the list is empty",
		"apis:\n  a: {readOnly: true}":                                        "config.json:2: apis.a.spec: is required",
		"apis:\n  a: {spec: a.json, readonly: true}":                          "apis.a.readonly: unknown field; closest: readOnly",
		"apis:\n  a: {spec: a.json, serverUrl: a.test}":                       "config.json:2: apis.a.serverUrl: ",
		"apis:\n  a-b: {spec: a.json}\n  A_B: {spec: b.json}":                 "config.json:3: apis.A_B: two specs are called",
	} {
		if _, err := load(t, t.TempDir(), text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestPathsAndWarnings(t *testing.T) {
	dir := t.TempDir()
	config, err := load(t, dir, "\ufeff"+`{"$schema": "x", "name": "My Lib", "cacheDir": "./cache", "port": 8080, "sources": [
		{"type": "disk", "origin": "./docs", "kind": "docs", "serverUrl": "http://localhost"},
		{"type": "url", "origin": "http://localhost/a.json", "kind": "data"}]}`)
	fixture.Check(t, err)
	sources := config.Libraries[0].Sources
	if *config.Hosting.Port != 8080 || config.CacheDir != filepath.Join(dir, "cache") || len(sources) != 1 || sources[0].Path != filepath.Join(dir, "docs") {
		t.Errorf("got %+v", config)
	}
	if got := strings.Join(config.Warnings, "\n"); !strings.Contains(got, ":2: sources[0].serverUrl: ignored") || !strings.Contains(got, ":3: sources[1]: ignored") {
		t.Errorf("warnings: %s", got)
	}
}

func TestArgumentsOverrideTheFile(t *testing.T) {
	work := t.TempDir()
	fixture.Fill(t, work, "guide/a.md", "a")
	t.Chdir(work)
	args := Layer{
		{Flag: "docs", Text: "guide"}, {Flag: "api", Text: "https://git.test/o/r/tree/main/api"},
		{Flag: "name", Text: "flag"}, {Flag: "cache-dir", Text: "here"}, {Flag: "update-interval", Text: "5"},
	}
	describe := func(config *Server, err error) string {
		if err != nil {
			return err.Error()
		}
		if config.Name != "flag" || config.CacheDir != "here" || *config.UpdateInterval != 5 {
			t.Errorf("got %+v", config)
		}
		var parts []string
		for _, lib := range config.Libraries {
			for _, s := range lib.Sources {
				parts = append(parts, lib.Name+":"+s.Type+":"+filepath.Base(s.Origin))
			}
		}
		return strings.Join(parts, " ")
	}
	const sources = "sources: [{type: disk, origin: old, kind: docs}, {type: disk, origin: rows, kind: data}]"
	for text, want := range map[string]string{
		"name: file\ncacheDir: c\nupdateInterval: 1\n" + sources:          "flag:disk:rows flag:disk:guide flag:github:api",
		"libraries: [{name: a, " + sources + "}]":                         "a:disk:rows a:disk:guide a:github:api",
		"libraries: [{name: a, " + sources + "}, {name: b, sources: []}]": "a:disk:old a:disk:rows flag:disk:guide flag:github:api",
	} {
		if got := describe(load(t, t.TempDir(), text, args...)); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, got, want)
		}
	}
	if got := describe(Load(args)); got != "flag:disk:guide flag:github:api" {
		t.Errorf("without a file: %s", got)
	}
	if got := describe(Load(Layer{{Flag: "docs", Text: "giude"}})); !strings.HasPrefix(got, "giude: no such folder") {
		t.Errorf("a mistyped folder: %s", got)
	}
	if got := describe(Load(Layer{{Flag: "docs", Text: "https://api.test/openapi.json"}})); !strings.Contains(got, "with --spec") {
		t.Errorf("a spec in place of a folder: %s", got)
	}
}

func TestBlankAllowListsAreRefused(t *testing.T) {
	for _, key := range []string{"allowHosts", "allowMethods", "allowPathPrefixes", "allowTools", "tags"} {
		for _, blank := range []string{`[]`, `""`, `" "`, `","`, `[""]`, `[" "]`, `[null]`, `[a, ""]`, `null`, ``} {
			for _, text := range []string{
				"apis: {a: {spec: a.json, " + key + ": " + blank + " }}",
				"sources: [{type: disk, origin: ., kind: schema, call: true, " + key + ": " + blank + " }]",
			} {
				_, err := load(t, t.TempDir(), text)
				if err == nil || !strings.Contains(err.Error(), "."+key) {
					t.Errorf("%s: got %v", text, err)
				}
			}
		}
	}
}

func TestOnlyThePortHasTheRangeOfAPort(t *testing.T) {
	settings, err := load(t, t.TempDir(), "apis: {a: {spec: a.json, timeoutMs: 120000, maxResponseBytes: 5000000000, retries: 0}}")
	fixture.Check(t, err)
	api := settings.APIs[0]
	if api.Timeout != 2*time.Minute || api.MaxResponseBytes != 5_000_000_000 || *api.Retries != 0 {
		t.Errorf("got %+v", api)
	}
}

func FuzzConfig(f *testing.F) {
	f.Add(`{"port": 1, "libraries": [{"name": "a", "sources": [{"type": "github", "origin": "h:r", "kind": "docs"}]}]}`)
	f.Add("sources: [{type: url, origin: 'http://a/b', kind: schema, call: true, tags: [a], allowHosts: 'a,b'}]")
	f.Add("apis: {a: {spec: a.json, timeoutMs: soon}, b: 3}")
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := tree.Parse("config", []byte(text))
		if err != nil {
			return
		}
		err = new(Server).decode(doc.Root(), &fileReader{dir: "."})
		var mistakes interface{ Unwrap() []error }
		if !errors.As(err, &mistakes) {
			return
		}
		for _, mistake := range mistakes.Unwrap() {
			if !strings.HasPrefix(mistake.Error(), "config:") {
				t.Errorf("a mistake without its place: %v", mistake)
			}
		}
	})
}
