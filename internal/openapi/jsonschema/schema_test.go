package jsonschema_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

func parse(t testing.TB, text string) tree.Node {
	t.Helper()
	doc, err := tree.Parse("test.yaml", []byte(text))
	fixture.Check(t, err)
	return doc.Root()
}

func value(t testing.TB, text string) tree.Node {
	t.Helper()
	doc, err := tree.ParseJSON("", []byte(text))
	fixture.Check(t, err)
	return doc.Root()
}

const definitions = `
definitions:
  Node: {type: object, required: [name], properties: {name: {type: string}, kids: {type: array, items: {$ref: "#/definitions/Node"}}}}
  Base: {type: object, required: [id, name], description: base, properties: {id: {type: integer}, name: {type: string, maxLength: 9}}}
  Text: {type: string}
  Loop: {$ref: "#/definitions/Loop"}
  Pet:
    required: [kind]
    properties: {kind: {type: string}}
    oneOf: [{$ref: "#/definitions/Cat"}, {$ref: "#/definitions/Dog"}]
    discriminator: {propertyName: kind, mapping: {cat: "#/definitions/Cat"}}
  Cat: {allOf: [{$ref: "#/definitions/Pet"}, {properties: {lives: {type: integer}}}]}
  Dog: {allOf: [{$ref: "#/definitions/Pet"}, {properties: {bark: {type: boolean}}}]}
`

func load(t testing.TB, dialect jsonschema.Dialect, text string) *jsonschema.Schema {
	t.Helper()
	root := parse(t, "it: "+text+definitions)
	return jsonschema.NewSet(tree.NewBundle(root.Document()), dialect).At(root.Get("it"))
}

func TestValidate(t *testing.T) {
	for _, c := range []struct{ schema, value, want string }{
		{`{enum: [open, closed]}`, `"done"`, `v: "done" is not one of open, closed`},
		{`{allOf: [{$ref: "#/definitions/Base"}], unevaluatedProperties: false}`, `{"id":1,"name":"a","x":1}`, `v.x: is not allowed here`},
		{`{nullable: true, properties: {a: {items: {$ref: "#/definitions/Loop"}}, b: {type: string}}}`, `{"a":[1],"b":1}`, `v.b: want string, got 1`},
		{`{type: string, nullable: true, enum: [a]}`, `null`, ``},
		{`{nullable: true, allOf: [{$ref: "#/definitions/Base"}]}`, `null`, ``},
		{`{type: string, nullable: false}`, `null`, `v: want string, got null`},
		{`{type: [string, "null"]}`, `1`, `v: want string, got 1`},
		{`{anyOf: [{type: string}, {type: "null"}]}`, `null`, ``},
		{`{type: number, maximum: 1, exclusiveMaximum: true}`, `1`, `v: 1 must be less than 1`},
		{`{type: number, exclusiveMinimum: 0.5}`, `0.5`, `v: 0.5 must be greater than 0.5`},
		{`{type: integer, maximum: 9007199254740992}`, `9007199254740993`, `v: 9007199254740993 is above the maximum of 9007199254740992`},
		{`{type: number, maximum: 5}`, `1e999999999`, `v: 1e999999999 is above the maximum of 5`},
		{`{type: string, enum: [1, 2]}`, `"1"`, ``},
		{`{type: string, enum: [010]}`, `"010"`, ``},
		{`{type: integer, enum: [00, 01]}`, `1`, ``},
		{`{type: file}`, `"x"`, ``},
		{`{type: string, minLength: "2", maxLength: -1}`, `"x"`, `v: minLength: got 1, want 2`},
		{`{pattern: "^(?!x)"}`, `"xy"`, `v: "xy" does not match the pattern ^(?!x)`},
		{`{pattern: "(["}`, `"xy"`, ``},
		{`{properties: {a: {type: string, required: true}}}`, `{}`, `v.a: is required (string)`},
		{`{$ref: "#/definitions/Base"}`, `{"nome": "x", "id": "7"}`, "v.name: is required (string); is \"nome\" a misspelling of it?\nv.id: want integer, got \"7\""},
		{`{properties: {title: {}}, additionalProperties: false}`, `{"titel": 1}`, `v.titel: unknown field; closest: title`},
		{`{allOf: [{$ref: "#/definitions/Base"}], additionalProperties: false}`, `{"id": 1, "name": "a", "nam": 1}`, `v.nam: unknown field; closest: name`},
		{`{allOf: [{properties: {a: {}}, additionalProperties: false}, {properties: {b: {type: string}}}]}`, `{"a": 1, "b": 2}`, `v.b: want string, got 2`},
		{`{properties: {a: {}, b: {}}, oneOf: [{properties: {a: {}}, additionalProperties: false}, {required: [c, d], properties: {b: {}}}]}`, `{"a": 1, "b": 2}`, `v.b: cannot be given together with the other fields`},
		{`{properties: {a: {}, b: {}}, if: {required: [a]}, then: {properties: {a: {}}, additionalProperties: false}}`, `{"a": 1, "b": 2}`, `v.b: cannot be given together with the other fields`},
		{`{$ref: "#/definitions/Node"}`, `{"name": "a", "kids": [{"name": "b", "kids": 7}]}`, `v.kids[0].kids: want array, got 7`},
		{`{required: [id], properties: {id: {readOnly: true}}}`, `{}`, ``},
		{`{required: [id], properties: {id: {writeOnly: true}}}`, `{}`, `v.id: is required`},
		{`{allOf: [{$ref: "#/definitions/Base"}, {properties: {id: {readOnly: true}}}]}`, `{"name": "a"}`, ``},
		{`{oneOf: [{type: string}, {type: integer}]}`, `true`, `v: want integer or string, got true`},
		{`{oneOf: [{type: string}, {$ref: "#/definitions/Base"}]}`, `{"id": 1}`, `v.name: is required (string)`},
		{`{oneOf: [{required: [a]}, {required: [b]}]}`, `{}`, `v: needs one of: a, b`},
		{`{oneOf: [{required: [a]}, {required: [b]}]}`, `{"a": 1, "b": 2}`, ``},
		{`{oneOf: [{allOf: [{properties: {a: {}}, additionalProperties: false}, {properties: {b: {}}}]}, {type: string}]}`, `{"a": 1, "b": 2}`, ``},
		{`{oneOf: [{allOf: [{properties: {a: {}}, additionalProperties: false}, {properties: {b: {}}}]}, {type: string}]}`, `{"c": 1}`, `v.c: unknown field; known: a, b`},
		{`{allOf: [{$ref: "#/definitions/Node"}, {oneOf: [{properties: {a: {}}, additionalProperties: false}, {type: string}]}]}`, `{"name": "n", "a": 1}`, ``},
		{`{allOf: [{properties: {a: {}}, additionalProperties: false}, {anyOf: [{properties: {b: {}}}, {properties: {c: {}}}]}]}`, `{"a": 1, "b": 2}`, ``},
		{`{allOf: [{additionalProperties: true}], unevaluatedProperties: false}`, `{"a": 1}`, ``},
		{`{allOf: [{$ref: "#/definitions/Gone"}], unevaluatedProperties: false}`, `{"a": 1}`, ``},
		{`{items: {$dynamicRef: "#t"}, $defs: {a: {$dynamicAnchor: t, not: true}, b: {$id: b, $dynamicAnchor: t}}}`, `[1]`, ``},
		{`{items: {$dynamicRef: "#t"}, $defs: {a: {$dynamicAnchor: t, type: string}}}`, `[1]`, `v[0]: want string, got 1`},
		{`{pattern: "/^[a-z]{3}$/i"}`, `"AbC"`, ``},
		{`{pattern: "/^[a-z]{3}$/"}`, `"AbC"`, `v: "AbC" does not match the pattern ^[a-z]{3}$`},
		{`{required: [a, b], properties: {a: {default: now()}}}`, `{}`, `v.b: is required`},
		{`{allOf: [{required: [a]}, {properties: {a: {default: 1}}}]}`, `{}`, ``},
		{`{properties: {newPassword: {pattern: "[0-9]"}}}`, `{"newPassword": "hunter"}`, `v.newPassword: a string does not match the pattern [0-9]`},
		{`{properties: {a: {type: string, format: password}}}`, `{"a": 4821}`, `v.a: want string, got a number`},
		{`{properties: {a: {enum: [x], writeOnly: true}}}`, `{"a": "hunter"}`, `v.a: a string is not one of x`},
		{`{type: object}`, `"user=ann&password=hunter"`, `v: want object, got a string`},
		{`{$ref: "#/definitions/Pet"}`, `{"kind": "cat", "lives": 9}`, ``},
		{`{$ref: "#/definitions/Pet"}`, `{"kind": "Dog", "bark": 9}`, `v.bark: want boolean, got 9`},
		{`{$ref: "#/definitions/Cat"}`, `{"lives": 9}`, `v.kind: is required (string)`},
		{`{$ref: "#/definitions/Loop"}`, `1`, ``},
		{`{$ref: "#/definitions/Gone"}`, `1`, ``},
		{`{items: [{type: string}], additionalItems: false}`, `["a", 1]`, `v[1]: is not allowed here`},
		{`{dependencies: {a: [b]}}`, `{"a": 1}`, `v: properties 'b' required, if 'a' exists`},
		{`{if: {required: [a]}, then: {required: [b]}}`, `{"a": 1}`, `v.b: is required`},
		{`{allOf: [{$ref: "#/definitions/Node"}], unevaluatedProperties: false}`, `{"name": "a", "x": 1}`, `v.x: is not allowed here`},
	} {
		var got []string
		for _, p := range load(t, jsonschema.Legacy, c.schema).Validate(value(t, c.value), jsonschema.Request, "v") {
			got = append(got, p.String())
		}
		if strings.Join(got, "\n") != c.want {
			t.Errorf("%s on %s:\ngot  %q\nwant %q", c.schema, c.value, got, c.want)
		}
	}
}

func TestPatchesAreParts(t *testing.T) {
	s := load(t, jsonschema.Legacy, `{$ref: "#/definitions/Node"}`)
	for _, c := range []struct {
		direction   jsonschema.Direction
		value, want string
	}{
		{jsonschema.MergePatch, `{}`, `[]`},
		{jsonschema.MergePatch, `{"name": null, "kids": null}`, `[]`},
		{jsonschema.MergePatch, `{"name": 7}`, `[v.name: want string, got 7]`},
		{jsonschema.MergePatch, `{"kids": [{}]}`, `[v.kids[0].name: is required (string)]`},
		{jsonschema.MergePatch, `{"kids": [{"name": null}]}`, `[v.kids[0].name: want string, got null]`},
		{jsonschema.ListMergePatch, `{"kids": [{"kids": null}]}`, `[]`},
	} {
		if got := fmt.Sprint(s.Validate(value(t, c.value), c.direction, "v")); got != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.value, got, c.want)
		}
	}
}

func TestSiblingsOfAReferenceFollowTheDialect(t *testing.T) {
	for dialect, want := range map[jsonschema.Dialect]int{jsonschema.Legacy: 0, jsonschema.Modern: 1} {
		s := load(t, dialect, `{$ref: "#/definitions/Text", maxLength: 1, description: near}`)
		if got := s.Validate(value(t, `"long"`), jsonschema.Request, "v"); len(got) != want || s.Shape().Description != "near" {
			t.Errorf("dialect %d: %v, %q", dialect, got, s.Shape().Description)
		}
	}
}

func TestRepair(t *testing.T) {
	s := load(t, jsonschema.Modern, `{properties: {n: {type: integer}, s: {type: string}, any: {}, either: {oneOf: [{type: string}, {type: integer}]},
    box: {oneOf: [{properties: {on: {type: boolean}}}, {type: array, items: {type: number}}]}}}`)
	for given, want := range map[string]string{
		`{"n": "9007199254740993", "s": "1", "any": "2", "either": "3", "other": "4"}`: `{"n":9007199254740993,"s":"1","any":"2","either":"3","other":"4"}`,
		`"{\"box\": \"{\\\"on\\\": \\\"true\\\"}\"}"`:                                  `{"box":{"on":true}}`,
		`{"box": "[\"1.50\"]", "n": "true"}`:                                           `{"box":[1.50],"n":"true"}`,
	} {
		if got := string(s.Repair(value(t, given))); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", given, got, want)
		}
	}
}

func TestShape(t *testing.T) {
	merged := load(t, jsonschema.Legacy, `{allOf: [{$ref: "#/definitions/Base"}, {required: [age], properties: {age: {}, name: {maxLength: 5}}}]}`).Shape()
	var fields []string
	for _, p := range merged.Properties {
		fields = append(fields, fmt.Sprint(p.Name, p.Required, p.Schema.Shape().Types.Names(), p.Schema.Shape().Limits))
	}
	if got, want := strings.Join(fields, "; "), "idtrue [integer] []; nametrue [string] [{maxLength 5}]; agetrue [] []"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}

	node := load(t, jsonschema.Modern, `{description: near, anyOf: [{$ref: "#/definitions/Node"}, {type: "null"}]}`).Shape()
	kid := node.Property("kids").Shape().Items.Shape()
	if node.Name != "Node" || !node.Nullable || node.Description != "near" || kid.ID != node.ID || kid.Nullable {
		t.Errorf("a nullable reference gave %+v", node)
	}

	pet := load(t, jsonschema.Legacy, `{$ref: "#/definitions/Pet"}`).Shape()
	cat := pet.Unions[0].Options[0]
	if fmt.Sprint(cat.Tags, pet.Unions[0].Options[1].Tags) != "[cat] [Dog]" || len(cat.Schema.Shape().Unions) != 0 || len(pet.Fields()) != 3 {
		t.Errorf("a discriminated union gave %+v", pet)
	}

	if gone := load(t, jsonschema.Legacy, `{$ref: "#/definitions/Gone"}`).Shape(); gone.Fault == nil || !strings.Contains(gone.Fault.Error(), "test.yaml:1") {
		t.Errorf("a dangling reference gave %v", gone.Fault)
	}
}

func BenchmarkValidate(b *testing.B) {
	s := load(b, jsonschema.Legacy, `{type: array, items: {$ref: "#/definitions/Base"}}`)
	rows := []byte("[" + strings.Repeat(`{"id": 12345, "name": "row-12", "note": "a short remark", "labels": ["a", "b"]},`, 200) + `{"id": 1, "name": ""}]`)
	b.SetBytes(int64(len(rows)))
	for b.Loop() {
		doc, _ := tree.ParseJSON("", rows)
		if problems := s.Validate(doc.Root(), jsonschema.Response, "body"); problems != nil {
			b.Fatal(problems)
		}
	}
}
