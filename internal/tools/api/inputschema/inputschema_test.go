package inputschema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
	"github.com/apishelf/apishelf/internal/tools/api/inputschema"
)

const maxBytes = 30_000

func advertised(t *testing.T, operation, schemas string) tree.Node {
	t.Helper()
	bundle, err := source.FromBytes("api.yaml", fmt.Appendf(nil,
		"openapi: 3.0.3\npaths: {/a: {post: {%s}}}\ncomponents: {schemas: {%s}}", operation, schemas))
	fixture.Check(t, err)
	s, err := spec.Parse(bundle)
	fixture.Check(t, err)
	out := inputschema.Of(s.Operations()[0], inputschema.Options{MaxBytes: maxBytes, Supplied: func(p *spec.Parameter) bool { return p.Name == "key" }})
	if !out.IsValid() || len(out) > maxBytes || strings.Contains(string(out), `"$ref"`) {
		t.Fatalf("not portable, at %d bytes: %.1000s", len(out), out)
	}
	doc, _ := tree.ParseJSON("schema", out)
	return doc.Root()
}

func body(schema string) string {
	return "requestBody: {content: {application/json: {schema: " + schema + "}}}"
}

func ref(name any) string { return fmt.Sprintf("{$ref: '#/components/schemas/%v'}", name) }

func repeat(n int, item func(i int) string) string {
	items := make([]string, n)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, ", ")
}

func TestParametersAreGrouped(t *testing.T) {
	got := advertised(t, `parameters: [
		{name: n, in: query, required: true, description: How many, schema: {type: integer, format: int32, minimum: 1, default: 5}},
		{name: key, in: header, required: true}, {name: list, in: header, schema: {type: array}}],
		responses: {200: {content: {text/csv: {}, application/json: {}}}}`, "")
	want := `{"type":"object","properties":{` +
		`"query":{"type":"object","properties":{"n":{"type":"integer","minimum":1,"default":5,"description":"How many"}},"required":["n"]},` +
		`"header":{"type":"object","properties":{"list":{"type":"array","items":{}},` +
		`"Accept":{"type":"string","description":"application/json (default), text/csv"}}}},"required":["query"]}`
	if string(got.Raw()) != want {
		t.Errorf("got  %s\nwant %s", got.Raw(), want)
	}
}

func TestBodies(t *testing.T) {
	const schemas = `Node: {properties: {next: {$ref: '#/components/schemas/Node'}}}`
	for _, c := range []struct{ operation, want string }{
		{body(`{type: string, nullable: true, enum: [a]}`), `{"type":["string","null"],"enum":["a",null]}`},
		{body(`{required: [id, a], properties: {id: {readOnly: true}, a: {}}}`), `{"type":"object","properties":{"a":{}},"required":["a"]}`},
		{body(`{allOf: [properties: {a: {}}, properties: {b: {}}]}`), `{"type":"object","properties":{"a":{},"b":{}}}`},
		{body(`{oneOf: [type: string, properties: {b: {}}]}`), `{"anyOf":[{"type":"string"},{"type":"object","properties":{"b":{}}}]}`},
		{body(`{type: string, pattern: '^\p{L}+$', maxLength: 5000}`), `{"type":"string"}`},
		{body(ref("Node")), `{"type":"object","properties":{"next":{"type":"object","description":"recursive: same shape as the enclosing Node"}}}`},
		{
			`requestBody: {content: {multipart/form-data: {schema: {properties: {f: {type: string, format: binary}}}}}}`,
			`{"type":"object","properties":{"f":{"type":["string","object"],"description":"binary: the content as a string, or {base64|text, filename, contentType}"}}}`,
		},
	} {
		if got := advertised(t, c.operation, schemas).At("/properties/body").Raw(); string(got) != c.want {
			t.Errorf("%s\ngot  %s\nwant %s", c.operation, got, c.want)
		}
	}
}

func TestExponentialSchemasAreFolded(t *testing.T) {
	for _, form := range []string{"%d: {properties: {a: %s, b: %[2]s, c: %[2]s, d: %[2]s, e: %[2]s}}", "%d: {anyOf: [%s, %[2]s, properties: {a: {}}]}"} {
		got := advertised(t, body(ref(0)), repeat(60, func(i int) string { return fmt.Sprintf(form, i, ref((i+1)%60)) }))
		if !got.At("/properties/body/properties/a").Exists() {
			t.Errorf("got %.500s", got.Raw())
		}
	}
}

func TestEveryTopLevelFieldIsShown(t *testing.T) {
	for _, count := range []int{30, 150, 700, 1400} {
		fields := repeat(count, func(i int) string {
			return fmt.Sprintf("field%d: {type: string, description: %s}", i, strings.Repeat("word ", 40))
		})
		if got := advertised(t, body("{properties: {"+fields+"}}"), "").At("/properties/body/properties").Len(); got != count {
			t.Errorf("%d of %d fields are shown", got, count)
		}
	}
}

func TestTooManyNamesAreCounted(t *testing.T) {
	fields := repeat(2500, func(i int) string { return fmt.Sprintf("field%d: {}", i) })
	got := advertised(t, body("{properties: {"+fields+"}}"), "").At("/properties/body/description").Text()
	if !strings.Contains(got, "of 2500 fields") {
		t.Errorf("got %q", got)
	}
}

func TestRawBodiesSayHowToGiveThem(t *testing.T) {
	for content, want := range map[string]string{
		"application/octet-stream: {}":                     "{base64|text, filename, contentType}",
		"application/xml: {schema: {properties: {a: {}}}}": `"type":["string","object"],"description":"sent as application/xml; a string is sent as it is`,
		"application/jsonl: {}":                            "one item of an array on each line",
	} {
		if got := advertised(t, "requestBody: {content: {"+content+"}}", "").At("/properties/body").Raw(); !strings.Contains(string(got), want) {
			t.Errorf("%s: %s lacks %s", content, got, want)
		}
	}
}

func TestClientsAreNotToldToDemandMoreThanACallDoes(t *testing.T) {
	const box = "{required: [name, size], properties: {name: {type: string, pattern: '/^[a-z]$/'}, size: {type: integer, default: 1}}}"
	for content, want := range map[string]string{
		"application/json: {schema: " + box + "}":                                                                 `"pattern":"^[a-z]$"},"size":{"type":"integer","default":1}},"required":["name"]}`,
		"application/merge-patch+json: {schema: " + box + "}":                                                     `"size":{"type":["integer","null"],"default":1}}}`,
		"application/json-patch+json: {schema: {items: {properties: {op: {}, path: {}, value: {type: object}}}}}": `"value":{}`,
	} {
		s := spectest.Parse(t, "{openapi: 3.1.0, paths: {/t: {patch: {requestBody: {content: {"+content+"}}}}}}")
		if got := string(inputschema.Of(s.Operations()[0], inputschema.Options{MaxBytes: 10_000})); !strings.Contains(got, want) {
			t.Errorf("%s: %s lacks %s", content, got, want)
		}
	}
}
