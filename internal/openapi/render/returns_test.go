package render_test

import (
	"testing"

	"github.com/apishelf/apishelf/internal/openapi/render"
	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
)

func TestReturns(t *testing.T) {
	const pet = `{required: [e], properties: {a: {}, b: {}, c: {}, d: {}, e: {}, secret: {writeOnly: true}, name: {}, id: {}}}`
	for _, c := range []struct{ method, schema, want string }{
		{"post", pet, "{name, id, e, a, b, c, … 1 more}"},
		{"get", `{type: array, items: {properties: {id: {}}}}`, "[]{id}"},
		{"get", `{properties: {next: {}, rows: {type: array, items: {properties: {id: {}}}}}}`, "{next, rows: []{id}}"},
		{"get", `{type: string}`, ""},
		{"delete", pet, ""},
	} {
		s := spectest.Parse(t, `{openapi: 3.0.3, info: {title: T, version: "1"}, paths: {/pets: {`+c.method+
			`: {responses: {"200": {description: ok, content: {application/json: {schema: `+c.schema+`}}}}}}}}`)
		if got := render.Returns(s.Operations()[0]); got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.method, c.schema, got, c.want)
		}
	}
}
