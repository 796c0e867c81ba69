package jsonschema

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/json/tree"
)

// generator writes small random schemas and values over a few names, so that they often meet.
type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) some(most int, one func() string) string {
	parts := make([]string, g.IntN(most+1))
	for i := range parts {
		parts[i] = one()
	}
	return strings.Join(parts, ",")
}

func (g generator) value(depth int) string {
	switch kind := g.IntN(4); {
	case depth > 0 && kind == 0:
		return "[" + g.some(2, func() string { return g.value(depth - 1) }) + "]"
	case depth > 0 && kind == 1:
		return "{" + g.some(3, func() string { return g.pick(`"a":`, `"b":`) + g.value(depth-1) }) + "}"
	default:
		return g.pick(`null`, `true`, `0`, `1`, `1.0`, `2.5`, `""`, `"a"`, `"éé"`)
	}
}

func (g generator) schema(depth int) string {
	return "{" + g.some(3, func() string {
		if depth == 0 || g.IntN(2) == 0 {
			return g.pick(`"type":"string"`, `"type":"integer"`, `"type":"number"`, `"type":"object"`, `"type":["array","null"]`, `"type":"null"`,
				`"nullable":true`, `"readOnly":true`, `"default":1`, `"enum":[1,"a",null]`, `"required":["a"]`, `"required":["a","b"]`, `"minimum":1`,
				`"exclusiveMaximum":1`, `"maxLength":1`, `"minItems":1`, `"maxProperties":1`, `"uniqueItems":true`, `"pattern":"a"`,
				`"additionalProperties":false`, `"$ref":"#/shared"`)
		}
		child := func() string { return g.schema(depth - 1) }
		return g.pick(`"items":`+child(), `"additionalProperties":`+child(), `"not":`+child(), `"properties":{"a":`+child()+`,"b":`+child()+`}`,
			g.pick(`"allOf":[`, `"anyOf":[`, `"oneOf":[`)+child()+","+child()+"]")
	}) + "}"
}

// kinds writes a union whose options tend to differ in the field "a", and the schema that it refers to.
func (g generator) kinds() string {
	option := func() string {
		return `{"properties":{"a":` + g.pick(`{"const":"a"}`, `{"enum":["\u0061"]}`, `{"enum":["éé"]}`, `{"enum":["",null]}`, `{"enum":[1]}`, `{}`) +
			`,"b":` + g.schema(0) + `}}`
	}
	return `{"it":{` + g.pick(``, `"discriminator":{"propertyName":"a","mapping":{"a":"#/shared"}},`) + g.pick(`"oneOf"`, `"anyOf"`) +
		`:[{"$ref":"#/shared"},` + option() + `,{"allOf":[` + option() + `,` + option() + `]}]},"shared":` + option() + `}`
}

func TestWhatPassesTheQuickCheckIsValid(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 2))}
	agree(t, g, 10_000, func() string { return g.value(2) }, func() string {
		return `{"it":` + g.schema(2) + `,"shared":` + strings.ReplaceAll(g.schema(1), `"$ref"`, `"title"`) + `}`
	})
}

func TestUnionThatPassesTheQuickCheckIsValid(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(3, 4))}
	agree(t, g, 3000, func() string {
		return `{"a":` + g.pick(`"a"`, `"\u0061"`, `"éé"`, `""`, `1`) + `,"b":` + g.value(0) + `}`
	}, g.kinds)
}

// agree fails if the library refuses a value that passes the quick check, or if fewer than least pass.
func agree(t *testing.T, g generator, least int, newValue, newDocument func() string) {
	parse := func(text string) *tree.Document {
		doc, err := tree.ParseJSON("", []byte(text))
		fixture.Check(t, err)
		return doc
	}
	accepted := 0
	for range 1000 {
		doc := parse(newDocument())
		s := NewSet(tree.NewBundle(doc), Dialect(g.IntN(2))).At(doc.Root().Get("it"))
		for range 30 {
			value := parse(newValue()).Root()
			direction := Direction(g.IntN(4))
			problems := s.problems(value, direction, "v")
			if passesQuickCheck(s, value, direction) {
				accepted++
				if len(problems) > 0 {
					t.Fatalf("%s passes %s, but %v", doc.JSON(), value.Raw(), problems)
				}
			}
		}
	}
	if accepted < least {
		t.Errorf("only %d values passed the quick check", accepted)
	}
}
