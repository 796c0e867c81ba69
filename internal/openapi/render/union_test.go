package render_test

import (
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/openapi/render"
	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
)

func TestDescriptionsOfOptions(t *testing.T) {
	const formula = `{$ref: "#/components/schemas/Formula"}`
	for _, c := range []struct{ name, field, want string }{
		{"one plain option", `{anyOf: [{type: number, description: Tilt.}, ` + formula + `]}`,
			"x: number | Formula — Tilt.\n"},
		{"the same on each", `{oneOf: [{type: number, description: Tilt.}, {type: string, description: Tilt.}]}`,
			"x: number | string — Tilt.\n"},
		{"in a nested union", `{anyOf: [{anyOf: [{type: number, description: Tilt.}, {type: string}]}, {type: boolean}]}`,
			"x: number | string | boolean — Tilt.\n"},
		{"different ones", `{oneOf: [{type: number, description: Degrees.}, {type: string, description: A name.}]}`,
			"x: union\n    oneOf:\n      - number — Degrees.\n      - string — A name.\n"},
		{"beside the field's own", `{description: Tilt., oneOf: [{type: number, description: Degrees.}, {type: string}]}`,
			"x: union — Tilt.\n    oneOf:\n      - number — Degrees.\n      - string\n"},
		{"an object in place", `{oneOf: [{description: By parts., properties: {a: {type: number}}}, {type: string}]}`,
			"- object — By parts.\n"},
		{"beside a reference", `{oneOf: [{$ref: "#/components/schemas/Formula", description: Computed.}, {type: string}]}`,
			"- Formula — Computed.\n"},
		{"among items", `{items: {oneOf: [{type: number, description: Degrees.}, {type: string}]}}`,
			"- number — Degrees.\n"},
		{"only a named schema's own", `{anyOf: [{type: number}, ` + formula + `]}`,
			"x: number | Formula\n"},
	} {
		s := spectest.Parse(t, `
openapi: 3.1.0
info: {title: Kettles, version: "1"}
components:
  schemas:
    Formula: {description: An expression., properties: {text: {type: string}}}
    Kettle: {properties: {x: `+c.field+`}}
`)
		if got := show(t, s, "Kettle", render.Options{}) + "\n"; !strings.Contains(got, c.want) {
			t.Errorf("%s: want %q in:\n%s", c.name, c.want, got)
		}
	}
}
