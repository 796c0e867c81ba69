package config

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/json/fields"
)

// exampleOf returns a valid value for a setting, other than its default. A path is in dir.
func exampleOf(s Setting, dir string) string {
	byForm := map[string]string{
		"url": "http://127.0.0.1/v1", "host": "api.test", "header": "X-Team: blue", "scope": "admin=ADMIN", "pair": "audience=shop",
		"path": filepath.Join(dir, "file"),
	}
	switch {
	case s.Form() != "":
		return byForm[s.Form()]
	case s.Enum != nil:
		return s.Enum[len(s.Enum)-1]
	case s.Kind() == fields.Boolean:
		return "true"
	case s.Kind() == fields.Integer:
		return "50"
	}
	return "7s" // A duration, and plain text too.
}

func TestEveryAPISettingByFlagVariableAndFile(t *testing.T) {
	// These hold for the whole server, so the file has no key for them under one API.
	serverWide := []string{"max-workers", "format", "tools", "tool-name-template", "tool-name-separator", "max-tool-name-length", "max-result-chars", "result-ttl", "max-stored-mb"}
	for _, s := range Of[Served]() {
		if s.Flag == "token-command" {
			continue // It has a test of its own.
		}
		t.Run(s.Flag, func(t *testing.T) {
			dir := t.TempDir()
			text := exampleOf(s, dir)
			var want Served
			if err := s.Set(reflect.ValueOf(&want).Elem().FieldByIndex(s.Index), text); err != nil || reflect.ValueOf(want).IsZero() {
				t.Fatalf("%q sets nothing: %v", text, err)
			}
			expect := func(way string, got Served, err error) {
				got.spelling = want.spelling
				if err != nil || !reflect.DeepEqual(got, want) {
					t.Errorf("by %s: %v\ngot  %+v\nwant %+v", way, err, got, want)
				}
			}

			environment := map[string]string{s.Variables()[0]: text}
			for way, layer := range map[string]Layer{
				"flag":     {{Flag: s.Flag, Text: text}},
				"variable": Layer{}.WithVariables(Flags[Served](), func(name string) string { return environment[name] }),
			} {
				var got Served
				err := Apply(layer, &got, Scope{})
				expect(way, got, err)
			}

			if slices.Contains(serverWide, s.Flag) {
				return
			}
			member := fmt.Sprintf("%s: %q", s.Name, text)
			if s.Kind() == fields.Boolean || s.Kind() == fields.Integer {
				member = s.Name + ": " + text
			}
			file, err := load(t, dir, "apis: {a: {spec: a.json, "+member+"}}\n"+
				"sources: [{type: url, origin: 'http://127.0.0.1/a.json', kind: schema, call: true, "+member+"}]")
			fixture.Check(t, err)
			expect("a source's key", file.Libraries[0].Sources[0].Settings, nil)
			want.Name = "a"
			expect("a key under apis", file.APIs[0].Served, nil)
		})
	}
}

func TestLaterLayersWinButLiftNoDenial(t *testing.T) {
	file, err := load(t, t.TempDir(), `apis: {a: {spec: a.json, retries: 1, maxConcurrency: 1, maxResponseBytes: 1,
  readOnly: true, denyTools: [a], header: ["A: file", "B: file"]}}`)
	fixture.Check(t, err)
	environment := map[string]string{"APISHELF_RETRIES": "2", "APISHELF_MAX_CONCURRENCY": "2"}
	layer := Layer{{Flag: "retries", Text: "3"}, {Flag: "read-only", Text: "false"}, {Flag: "deny-tools", Text: "b"}, {Flag: "header", Text: "b: flag"}}
	layer = layer.WithVariables(Flags[Served](), func(name string) string { return environment[name] })
	got := file.APIs[0].Served
	fixture.Check(t, Apply(layer, &got, Scope{}))
	if *got.Retries != 3 || got.MaxConcurrency != 2 || got.MaxResponseBytes != 1 || !slices.Equal(got.Headers, []string{"A: file", "b: flag"}) {
		t.Errorf("got %+v", got)
	}
	if !got.Policy.ReadOnly || !slices.Equal(got.Policy.DenyTools, []string{"a", "b"}) {
		t.Errorf("the policy is %+v", got.Policy)
	}
}

func TestAScopedValueReachesOneAPI(t *testing.T) {
	both := []string{"a", "b"}
	for name, want := range map[string][]string{"a": {"X-Key: secret"}, "b": nil} {
		var got Served
		err := Apply(Layer{{Flag: "header", Text: "a=X-Key: secret"}}, &got, Scope{Name: name, Called: both})
		if err != nil || !slices.Equal(got.Headers, want) {
			t.Errorf("%s got %q, %v", name, got.Headers, err)
		}
	}
	for _, text := range []string{"X-Key: secret", "c=X-Key: secret"} {
		err := Apply(Layer{{Flag: "header", Text: text}}, new(Served), Scope{Name: "a", Called: both})
		if wrong, ok := errors.AsType[*Error](err); !ok || wrong.Setting != "--header" {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
