package definitions

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/render"
)

// sourceAnswer is the JSON answer of get_definition: a definition exactly as its file has it.
type sourceAnswer struct {
	Schema     string         `json:"schema"`
	Name       string         `json:"name"`
	Definition jsontext.Value `json:"definition"`
	// PathParameters are those that an operation shares with its path.
	PathParameters jsontext.Value `json:"pathParameters,omitempty"`
	References     []reference    `json:"references,omitempty"`
	Omitted        int            `json:"referencesOmitted,omitzero"`
	Hint           string         `json:"hint,omitempty"`
}

// A reference has the value that it leads to, or why there is none.
type reference struct {
	Ref   string         `json:"ref"`
	Value jsontext.Value `json:"value,omitzero"`
	Error string         `json:"error,omitempty"`
}

// sourceJSON returns a definition's source, with as many of the values it refers to as fit, nearest first.
func sourceJSON(out render.Output, bundle *tree.Bundle, file string, def *definition, depth int) string {
	answer := sourceAnswer{Schema: file, Name: def.name, Definition: def.node.Raw()}
	starts := []tree.Node{def.node}
	if def.operation != nil {
		shared := def.node.Parent().Get("parameters")
		answer.PathParameters = shared.Raw()
		starts = append(starts, shared)
	}
	references := referencesFrom(bundle, starts, depth)
	withReferences := func(n int) string {
		answer.References = references[:n]
		answer.Omitted = len(references) - n
		answer.Hint = ""
		if answer.Omitted > 0 {
			answer.Hint = "pass a $ref as definition to read it"
		}
		return render.Write(out, answer, nil)
	}
	for room := int(out.Budget); !out.Budget.Fits(withReferences(0)) && room > 0; {
		room = room * 3 / 4
		answer.Definition, _ = rawjson.Preview(def.node.Compact(), room)
	}
	return out.Budget.Most(len(references), withReferences)
}

// referencesFrom follows references breadth first, to each place once.
func referencesFrom(bundle *tree.Bundle, level []tree.Node, depth int) []reference {
	var references []reference
	reached := map[tree.Node]bool{level[0]: true}
	dangling := map[string]bool{}
	for ; len(level) > 0 && depth > 0; depth-- {
		var next []tree.Node
		for _, n := range level {
			walk(n, func(name string, ref tree.Node) {
				if name != "$ref" || ref.Kind() != '"' {
					return
				}
				switch target, err := bundle.Resolve(ref); {
				case err != nil && !dangling[ref.Text()]:
					dangling[ref.Text()] = true
					references = append(references, reference{Ref: ref.Text(), Error: err.Error()})
				case err == nil && !reached[target]:
					reached[target] = true
					next = append(next, target)
					references = append(references, reference{Ref: ref.Text(), Value: target.Raw()})
				}
			})
		}
		level = next
	}
	return references
}

// walk visits the members below n, but not inside sample values, or inside
// nested definitions, which stand by themselves.
func walk(n tree.Node, visit func(name string, member tree.Node)) {
	for item := range n.Items() {
		walk(item, visit)
	}
	for name, member := range n.Members() {
		switch name {
		case "properties":
			visit(name, member)
			for _, property := range member.Members() {
				walk(property, visit)
			}
		case "$defs", "definitions", "example", "examples":
		default:
			visit(name, member)
			walk(member, visit)
		}
	}
}
