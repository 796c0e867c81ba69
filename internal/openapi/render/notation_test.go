package render_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/openapi/render"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
	"github.com/apishelf/apishelf/internal/tool"
)

var update = flag.Bool("update", false, "rewrite testdata/shop.txt")

// show writes the endpoint or schema with a name, or the error.
func show(t testing.TB, s *spec.Spec, name string, opts render.Options) string {
	t.Helper()
	var text string
	match, err := s.Find(name)
	if err == nil {
		text, err = render.Endpoint(match.Operation, render.Context{}, opts)
	} else if d, missing := s.Definition(name); missing == nil {
		text, err = render.Schema(d.Name, d.Schema, opts)
	}
	if err != nil {
		return "error: " + err.Error()
	}
	if opts.JSON && !jsontext.Value(text).IsValid() {
		t.Fatalf("not JSON: %s", text)
	}
	return text
}

func TestGolden(t *testing.T) {
	text, err := os.ReadFile("testdata/shop.yaml")
	fixture.Check(t, err)
	s := spectest.Parse(t, string(text))
	var got strings.Builder
	for _, c := range []struct {
		name, part string
		depth      *int
		json       bool
	}{
		{name: "/pets/7"},
		{name: "/notes"},
		{name: "createOrder"},
		{name: "createOrder", depth: new(0)},
		{name: "createOrder", part: "body.lines[].pet.lives"},
		{name: "createOrder", part: "query.filter.a.b"},
		{name: "createOrder", part: "header"},
		{name: "createOrder", part: "responses.400"},
		{name: "createOrder", part: "response.note"},
		{name: "createOrder", part: "body.lnies"},
		{name: "createOrder", part: "responses.500"},
		{name: "createOrder", part: "lines"},
		{name: "createOrder", part: "absent"},
		{name: "/pets/7", part: "body"},
		{name: "Order", depth: new(0)},
		{name: "Order", part: "lines", depth: new(1)},
		{name: "Vehicle"},
		{name: "Value"},
		{name: "Oddities"},
		{name: "/pets/7", json: true},
		{name: "Pet", json: true},
	} {
		opts := render.Options{Output: render.Output{JSON: c.json}, Depth: c.depth, Part: c.part, SchemaTool: "get_schema"}
		title := strings.TrimSpace(c.name + " " + c.part)
		if c.depth != nil {
			title += fmt.Sprint(" at depth ", *c.depth)
		}
		fmt.Fprintf(&got, "== %s\n%s\n\n", title, show(t, s, c.name, opts))
	}
	if *update {
		fixture.Write(t, "testdata/shop.txt", got.String())
	}
	if want, _ := os.ReadFile("testdata/shop.txt"); got.String() != string(want) {
		t.Errorf("output differs from testdata/shop.txt; run with -update and read the diff:\n%s", got.String())
	}
}

// object returns a schema with n fields that are numbered after a prefix.
func object(prefix string, n int, field string) string {
	fields := make([]string, n)
	for i := range fields {
		fields[i] = fmt.Sprintf(`"%s%d": %s`, prefix, i, field)
	}
	return `{"properties": {` + strings.Join(fields, ", ") + `}}`
}

func operation(body, success, failure string) string {
	content := func(schema string) string { return `{"content": {"application/json": {"schema": ` + schema + `}}}` }
	return `{"openapi": "3.0.3", "paths": {"/x": {"post": {"requestBody": ` + content(body) +
		`, "responses": {"200": ` + content(success) + `, "400": ` + content(failure) + `}}}}}`
}

func TestFoldsWhatMattersLeastFirst(t *testing.T) {
	const text = `{"type": "string"}`
	wordy := `{"type": "string", "description": "Kept. ` + strings.Repeat("And much more. ", 300) + `"}`
	nested := func(prefix string, n int) string { return object(prefix, 2, object(prefix+"inner", n, text)) }
	for _, c := range []struct {
		request, response, failure int
		folded                     string
	}{
		{1, 1, 1, "descriptions;"},
		{1, 1, 200, "descriptions, error responses;"},
		{1, 200, 1, "descriptions, error responses, nested response fields;"},
		{400, 1, 1, "descriptions, error responses, nested response fields, nested request fields;"},
	} {
		body := strings.Replace(nested("in", c.request), `"in0"`, `"note": `+wordy+`, "in0"`, 1)
		got := show(t, spectest.Parse(t, operation(body, nested("out", c.response), nested("bad", c.failure))), "/x", render.Options{})
		for _, want := range []string{"# folded: " + c.folded, "note: string — Kept.\n", "in1:", "out1:"} {
			if !strings.Contains(got, want) {
				t.Errorf("%v: no %q in\n%s", c, want, got)
			}
		}
	}
}

func TestWideResponseLeavesSmallRequestWhole(t *testing.T) {
	body := object("in", 1, object("inner", 1, `{"description": "Kept."}`))
	got := show(t, spectest.Parse(t, operation(body, object("out", 900, `{"type": "string"}`), "{}")), "/x", render.Options{})
	if !strings.Contains(got, "inner0: any — Kept.") || !strings.Contains(got, "out898, out899: string") {
		t.Errorf("something was dropped:\n%.600s", got)
	}
}

func TestHintsLeadToEveryFieldWithinTheBudget(t *testing.T) {
	const fields, budget = 700, 3000
	s := spectest.Parse(t, operation(object("field", fields, `{"type": "string"}`), "{}", "{}"))
	name := regexp.MustCompile(`field\d+`)
	hint := regexp.MustCompile(`such as \\?"(body\[\d+:\])`)
	for _, json := range []bool{false, true} {
		seen := map[string]bool{}
		for opts := (render.Options{Output: render.Output{JSON: json, Budget: budget}}); ; {
			got := show(t, s, "/x", opts)
			if !tool.Budget(budget).Fits(got) {
				t.Fatalf("%d characters", len(got))
			}
			for _, found := range name.FindAllString(got, -1) {
				seen[found] = true
			}
			next := hint.FindStringSubmatch(got)
			if next == nil {
				break
			}
			opts.Part = next[1]
		}
		if len(seen) != fields {
			t.Errorf("json %v: reached %d of %d fields", json, len(seen), fields)
		}
	}
}

// web returns a spec of n schemas that all refer to one another, as fields and as options.
func web(n int) string {
	var refs, fields, schemas []string
	for i := range n {
		refs = append(refs, fmt.Sprintf(`{"$ref": "#/definitions/S%d"}`, i))
		fields = append(fields, fmt.Sprintf(`"to%d": %s`, i, refs[i]))
	}
	for i := range n {
		schemas = append(schemas, fmt.Sprintf(`"S%d": {"properties": {"own%[1]d_": {"anyOf": [%s]}, %s}}`, i, strings.Join(refs, ","), strings.Join(fields, ",")))
	}
	return `{"swagger": "2.0", "definitions": {` + strings.Join(schemas, ",") + `}}`
}

func TestEachSchemaIsOpenedOnce(t *testing.T) {
	s := spectest.Parse(t, web(30))
	got := show(t, s, "S0", render.Options{Depth: new(10)})
	for i := range 30 {
		if n := strings.Count(got, fmt.Sprintf("own%d_:", i)); n != 1 {
			t.Errorf("S%d is opened %d times", i, n)
		}
	}
	got = show(t, s, "S0", render.Options{Depth: new(10), Output: render.Output{Budget: 4000, JSON: true}})
	if len(got) > 4000 || !strings.Contains(got, "to29") || !strings.Contains(got, "--max-result-chars") {
		t.Errorf("a depth past the budget gave %d characters:\n%s", len(got), got)
	}
}

func TestDefaultDepthIsThree(t *testing.T) {
	deep := `{"type": "string"}`
	for range 6 {
		deep = object("level", 1, deep)
	}
	s := spectest.Parse(t, strings.Replace(operation(deep, deep, "{}"), `"paths"`, `"definitions": {"Deep": `+deep+`}, "paths"`, 1))
	for _, name := range []string{"/x", "Deep"} {
		if usual, three := show(t, s, name, render.Options{}), show(t, s, name, render.Options{Depth: new(3)}); usual != three {
			t.Errorf("by default\n%s\nand at depth 3\n%s", usual, three)
		}
	}
}

func TestReservedHeadersAreNamed(t *testing.T) {
	s := spectest.Parse(t, `{"openapi": "3.0.3", "paths": {"/x": {"get": {"parameters": [
		{"in": "header", "name": "Authorization", "required": true, "description": "Bearer and a token"}]}}}}`)
	if got := show(t, s, "/x", render.Options{}); !strings.Contains(got, "- Authorization (header, from the credentials): any — Bearer and a token") {
		t.Error(got)
	}
}

func TestNamelessCycles(t *testing.T) {
	const self = `{"$ref": "#/paths/~1x/post/requestBody/content/application~1json/schema"}`
	for _, body := range []string{`{"items": ` + self + `}`, `{"anyOf": [` + self + `, {"items": ` + self + `}]}`, object("a", 2, self)} {
		if got := show(t, spectest.Parse(t, operation(body, "{}", "{}")), "/x", render.Options{Depth: new(10)}); !strings.Contains(got, "same as body") {
			t.Errorf("%s gave\n%s", body, got)
		}
	}
}

func TestLongHitsAreShortenedFromTheEnd(t *testing.T) {
	entry := render.Entry{
		Address: render.Address{Method: "GET", Path: "/a/{id}"}, Summary: strings.Repeat("word ", 30) + "end",
		Tags: []string{"tag"}, Needs: []render.Address{{Method: "GET", Path: "/a"}},
	}
	search := render.Search{Total: 10, Entry: func(int) render.Entry { return entry }}
	got, err := render.Hits([]render.Search{search}, tool.List{}, false, render.Output{})
	fixture.Check(t, err)
	if lines := strings.Split(got, "\n"); len(lines) != 10 || !strings.HasSuffix(lines[0], "end [tag] (needs GET /a)") || !strings.HasSuffix(lines[9], "word…") {
		t.Error(got)
	}
}

func FuzzPart(f *testing.F) {
	text, err := os.ReadFile("testdata/shop.yaml")
	fixture.Check(f, err)
	s := spectest.Parse(f, string(text))
	for _, part := range []string{"body.lines[0].pet", "responses.201[2:]", "query.filter.a.b", "parameters[9:]", "state[1:]", "[:]"} {
		f.Add(part)
	}
	f.Fuzz(func(t *testing.T, part string) {
		for _, name := range []string{"createOrder", "Order"} {
			if show(t, s, name, render.Options{Part: part, Output: render.Output{JSON: true, Budget: 600}}) == "" {
				t.Errorf("no answer for %s", name)
			}
		}
	})
}

func BenchmarkDeepSchema(b *testing.B) {
	s := spectest.Parse(b, web(60))
	for b.Loop() {
		show(b, s, "S0", render.Options{Depth: new(10), Output: render.Output{Budget: tool.DefaultBudget}})
	}
}
