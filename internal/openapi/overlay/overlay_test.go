package overlay

import (
	"context"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/theory/jsonpath"
	"pgregory.net/rapid"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/json/tree"
)

func parsed(name, text string) *tree.Document { return fixture.Must(tree.Parse(name, []byte(text))) }

func bundleOf(spec string, others map[string]string) *tree.Bundle {
	return fixture.Must(tree.Gather(context.Background(), parsed("spec", spec), func(_ context.Context, name string) (*tree.Document, error) {
		if others[name] == "" {
			return nil, fs.ErrNotExist
		}
		return parsed(name, others[name]), nil
	}))
}

func overlayOf(actions ...string) []*tree.Document {
	return []*tree.Document{parsed("fix", "overlay: 1.1.0\nactions:\n- "+strings.Join(actions, "\n- "))}
}

// outcome gives each changed file on one line without quotes, and then the warnings.
func outcome(spec *tree.Bundle, overlays []*tree.Document) string {
	patches, warnings, err := Apply(spec, overlays)
	if err != nil {
		return "error " + err.Error()
	}
	var parts []string
	for _, doc := range spec.Documents() {
		if patch, ok := patches[doc]; ok {
			changed := fixture.Must(tree.ParseJSON("", patch.Apply(doc.JSON())))
			parts = append(parts, strings.ReplaceAll(string(changed.Root().Compact()), `"`, ""))
		}
	}
	return strings.Join(append(parts, warnings...), " | ")
}

func TestActions(t *testing.T) {
	const spec = `{"z": {"b": 1.50, "a": [1, 2]}, "n": null, "id": 9007199254740993}`
	const rest = `,n:null,id:9007199254740993}`
	for _, c := range []struct {
		actions []string
		want    string
	}{
		{[]string{`{target: $.z, update: {c: 1e400, a: [3], b: x}}`}, `{z:{b:x,a:[1,2,3],c:1e400}` + rest},
		{[]string{`{target: $.z.a, update: {k: 1}}`, `{target: $.z.a, update: [4, 5]}`}, `{z:{b:1.50,a:[1,2,{k:1},4,5]}` + rest},
		{[]string{`{target: "$.z.a[0,0,-1]", update: null}`}, `{z:{b:1.50,a:[null,null]}` + rest},
		{[]string{`{target: "$.z.a[?@ == 1]", remove: true, update: 3}`}, `{z:{b:1.50,a:[2]}` + rest},
		{[]string{`{target: $.z.*, remove: true}`, `{target: $.z, update: {a: new}}`}, `{z:{a:new}` + rest},
		{[]string{`{target: $, update: {z: null, n: {a: 1}}}`, `{target: $.n, update: {b: 2}}`}, `{z:{b:1.50,a:[1,2]},n:{a:1,b:2},id:9007199254740993}`},
		{
			[]string{`{target: $, update: {y: {}}}`, `{target: $.z.b, remove: true}`, `{target: $.y, copy: $.z}`, `{target: "$.y.a[0]", remove: true}`},
			`{z:{a:[1,2]},n:null,id:9007199254740993,y:{a:[2]}}`,
		},
		{[]string{`{target: $.z, copy: $.z}`}, `{z:{b:1.50,a:[1,2,1,2]}` + rest},
		{[]string{`{target: $.z, update: {x-y: a.b-c}}`, `{target: "$[?@.x-y == 'a.b-c']..x-y", update: 1}`}, `{z:{b:1.50,a:[1,2],x-y:1}` + rest},
		{[]string{`{target: $.y, update: {}}`}, "fix:3: action 1 ($.y) matches nothing"},
		{[]string{`{target: $.y, remove: true}`}, "fix:3: action 1 ($.y) matches nothing, so nothing is removed"},
		{[]string{`{target: $.z}`}, `fix:3: action 1 ($.z) does nothing, as it has no "update", "copy" or "remove: true"`},
	} {
		if got := outcome(bundleOf(spec, nil), overlayOf(c.actions...)); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.actions, got, c.want)
		}
	}
}

func TestMistakesAreErrorsWithTheirLine(t *testing.T) {
	spec := bundleOf(`{"a": {"b": 1, "c": []}}`, nil)
	const head = "overlay: 1.0.0\nactions:\n"
	for text, want := range map[string]string{
		"openapi: 3.1.0":                                      "fix:1: not an OpenAPI Overlay",
		"\noverlay: 2.0.0":                                    "fix:2: overlay version",
		"overlay: 1.0.0\naction: []":                          `fix:2: unknown field "action"`,
		head + "  target: $":                                  "fix:2: \"actions\" must be a list",
		head + "- remove: true":                               "fix:3: an action needs",
		head + "- target: $.a\n  remvoe: true":                `fix:4: unknown field "remvoe"`,
		head + "- target: $.a\n  remove: yes":                 "fix:4: \"remove\" must be true or false",
		head + "- target: $.a\n  remove: true\n  target: $.b": `fix:3: "target" comes again`,
		head + "- target: $.a.200\n  remove: true":            "write .200 as ['200']",
		head + "- target: $.a\n  update: {}\n  copy: $.a":     "fix:5: \"update\" and \"copy\"",
		head + "- target: $.a\n  copy: $.a.*":                 "fix:3: action 1 ($.a): \"copy\" must select one value, but selects 2",
		head + "- target: $\n  remove: true":                  "cannot be removed",
		head + "- target: $.a.*\n  update: 1":                 "both a single value and an array",
		head + "- target: $.a\n  update:\n    b: [1]":         "an array (line 5) cannot be merged into a single value at spec:1",
	} {
		if got := outcome(spec, []*tree.Document{parsed("fix", text)}); !strings.HasPrefix(got, "error") || !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestGrowthIsBounded(t *testing.T) {
	spec := bundleOf(`{"a": [`+strings.Repeat("{},", 3000)+`{}], "b": {"c": "`+strings.Repeat("x", 100_000)+`"}}`, nil)
	if got := outcome(spec, overlayOf(`{target: $.a.*, copy: $.b}`)); !strings.Contains(got, "larger than the limit") {
		t.Errorf("got %.100s", got)
	}
}

func TestRemovalLeavesNoHiddenTwin(t *testing.T) {
	got := outcome(bundleOf(`{"delete": 1, "get": 2, "delete": 3}`, nil), overlayOf(`{target: $.delete, remove: true}`))
	if got != "{get:2}" {
		t.Errorf("got %s", got)
	}
}

func TestValuesKeepTheirLines(t *testing.T) {
	spec := bundleOf("a:\n  b: 1\n  c: 2\nd:\n- 1\n- 2\ne: 3\n", nil)
	patches, _, err := Apply(spec, overlayOf(`{target: $.a, remove: true}`, "target: $.d\n  update:\n  - x\n  - y"))
	root := fixture.Must(tree.ParseJSON("", patches[spec.Root].Apply(spec.Root.JSON()))).Root()
	if got := fmt.Sprint(root.At("/d/1").Line(), root.At("/d/3").Line(), root.Get("e").Line(), err); got != "6 6 7 <nil>" {
		t.Errorf("got %s", got)
	}
}

func TestReferences(t *testing.T) {
	spec := bundleOf(`{paths: {a: {$ref: a.yaml}, b: {$ref: "#/shared"}}, shared: {put: {id: 3}}}`, map[string]string{
		"a.yaml":  `{get: {id: 1, next: {$ref: a.yaml}}, delete: {$ref: op.yaml}}`,
		"op.yaml": `{id: 2}`,
	})
	for action, want := range map[string]string{
		`{target: "$.paths.*[?@.id == 2]", remove: true}`: "{get:{id:1,next:{$ref:a.yaml}}}",
		`{target: $.paths.a.delete, update: {x: 1}}`:      "{id:2,x:1}",
		`{target: $.paths.a..id, update: 0}`:              "{get:{id:0,next:{$ref:a.yaml}},delete:{$ref:op.yaml}} | {id:0}",
		`{target: $.paths.a, update: {$ref: b.yaml}}`:     "{paths:{a:{$ref:b.yaml},b:{$ref:#/shared}},shared:{put:{id:3}}}",
		`{target: $.shared, copy: $.paths.a.get}`:         "error fix:3: action 1 ($.shared): a $ref would lead elsewhere",
		`{target: $.paths.*.put, remove: true}`:           "fix:3: action 1 ($.paths.*.put) leaves 1 value that it would match only through a $ref, such as #/shared/put (spec:1)",
	} {
		if got := outcome(spec, overlayOf(action)); !strings.HasPrefix(got, want) {
			t.Errorf("%s\n got %s\nwant %s", action, got, want)
		}
	}
	if got := outcome(spec, overlayOf(`{target: $..put, remove: true}`)); strings.Contains(got, "leaves") {
		t.Errorf("a warning about what was removed: %s", got)
	}
}

func anyJSON(depth int) *rapid.Generator[any] {
	scalar := rapid.SampledFrom([]any{nil, true, 1.0, 2.0, "a", "b"})
	if depth == 0 {
		return scalar
	}
	inner := anyJSON(depth - 1)
	object := rapid.MapOfN(rapid.SampledFrom([]string{"a", "b", `c"`}), inner, 0, 3).AsAny()
	return rapid.OneOf(object, object, rapid.SliceOfN(inner, 0, 3).AsAny(), scalar)
}

// without is the plain way to remove values, given by their JSON pointers.
func without(value any, at string, removed map[string]bool) any {
	switch value := value.(type) {
	case map[string]any:
		kept := maps.Clone(value)
		for name, member := range value {
			kept[name] = without(member, at+"/"+name, removed)
		}
		maps.DeleteFunc(kept, func(name string, _ any) bool { return removed[at+"/"+name] })
		return kept
	case []any:
		var kept []any
		for i, item := range value {
			if place := fmt.Sprint(at, "/", i); !removed[place] {
				kept = append(kept, without(item, place, removed))
			}
		}
		return kept
	}
	return value
}

func TestTargetsSelectWhatTheLibraryDoes(t *testing.T) {
	selectors := []string{
		"'a'", "'b','a'", "*", "0", "-1", "1:", "::-2", "?@.a", "?!@.b", "?@ == 1", "?@.a.b == 'a'", `?@['c"'] > 1`, "?@[0].a", "?@.a == @.b",
		"?@ == $.a", "?$.b.a", "?@.*", "?@..a", "?@[?@ == 'a']", "?length(@) == 2", "?count(@.*) > 1", "?!match(@.a, 'a')", "?!(@.a && @.b) || @.a == null",
	}
	segment := rapid.Custom(func(t *rapid.T) string {
		return rapid.SampledFrom([]string{"[", "..["}).Draw(t, "kind") + rapid.SampledFrom(selectors).Draw(t, "selector") + "]"
	})
	encode := func(value any) string { return string(fixture.Must(json.Marshal(value, json.Deterministic(true)))) }
	if err := flag.Set("rapid.seed", "1"); err != nil {
		t.Fatal(err)
	}
	rapid.Check(t, func(t *rapid.T) {
		value := map[string]any{"a": anyJSON(4).Draw(t, "a"), "b": anyJSON(4).Draw(t, "b")}
		spec := bundleOf(encode(value), nil)
		for _, segments := range rapid.SliceOfN(rapid.SliceOfN(segment, 1, 2), 20, 20).Draw(t, "paths") {
			path := "$" + strings.Join(segments, "")
			removed := map[string]bool{}
			for _, n := range jsonpath.MustParse(path).SelectLocated(value) {
				removed[n.Path.Pointer()] = true
			}
			patches, _, err := Apply(spec, overlayOf(fmt.Sprintf("{target: %q, remove: true}", path)))
			got := string(patches[spec.Root].Apply(spec.Root.JSON()))
			if want := encode(without(value, "", removed)); err != nil || got != want {
				t.Fatalf("%s in %s removes %v:\n got %s, %v\nwant %s", path, encode(value), slices.Collect(maps.Keys(removed)), got, err, want)
			}
		}
	})
}
