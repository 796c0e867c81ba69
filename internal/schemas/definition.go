package schemas

import (
	"cmp"
	"context"
	"math"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/jsonq"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/notation"
	"github.com/apishelf/apishelf/internal/schema"
	"github.com/apishelf/apishelf/internal/tool"
)

const (
	// A definition is opened to the greatest depth if it then stays this small.
	smallAnswer   = 6000
	greatestDepth = 10
)

type getDefinitionInput struct {
	inSchema
	Definition string `json:"definition" required:"true" doc:"A type's name, or an operation such as GET /pets"`
	Depth      *int   `json:"resolve_depth" min:"0" max:"10" doc:"Levels of references to open"`
	Part       string `json:"part" doc:"Open one folded piece"`
	common
}

func (s shelves) getDefinition(ctx context.Context, lib *library.Library, in getDefinitionInput) (tool.Result, error) {
	file, err := s.view(ctx, lib).find(in.Schema)
	if err != nil {
		return tool.Result{}, err
	}
	bundle, err := file.Bundle(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	def, err := file.within(bundle).lookUp(in.Definition)
	if err != nil {
		return tool.Result{}, err
	}
	out := in.output(ctx, file.Notice)
	if out.JSON && in.Part == "" {
		return tool.Text(asWritten(out, bundle, file.Name, def, *cmp.Or(in.Depth, new(math.MaxInt)))), nil
	}
	opts := notation.Options{Output: out, Depth: cmp.Or(in.Depth, new(greatestDepth)), Part: in.Part, SchemaTool: "get_definition"}
	text, err := def.write(opts)
	if in.Depth == nil && len(text) > smallAnswer {
		opts.Depth = nil
		text, err = def.write(opts)
	}
	return tool.Text(text), err
}

// within returns a JSON Schema's definitions bound to its bundle, with those
// that it takes from other files, since an answer may show them as $ref(Name).
func (s schemaFile) within(bundle *document.Bundle) schemaFile {
	if s.api != nil {
		return s
	}
	root := bundle.Root.Root()
	set, own := schema.NewSet(bundle, schema.DialectOf(root)), schemaDefinitions(root, s.Name)
	taken := map[string]bool{"": true}
	for _, d := range own {
		d.schema, taken[d.name] = set.At(d.node), true
	}
	for _, doc := range bundle.Documents() {
		for ref := range doc.References() {
			if target, err := bundle.Resolve(ref); err == nil && target.Document() != bundle.Root && !taken[set.NameOf(target)] {
				name := set.NameOf(target)
				own, taken[name] = append(own, &definition{name: name, node: target, schema: set.At(target)}), true
			}
		}
	}
	return schemaFile{s.Document, &catalog{root: root, definitions: func() []*definition { return own }}}
}

func (d *definition) write(opts notation.Options) (string, error) {
	if d.operation != nil {
		return notation.Endpoint(d.operation, notation.Context{}, opts)
	}
	return notation.Schema(d.name, d.schema, opts)
}

// written is a definition in its source's own words.
type written struct {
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

// asWritten gives a definition and, nearest first, as much as fits of what it refers to.
func asWritten(out notation.Output, bundle *document.Bundle, file string, def *definition, depth int) string {
	answer := written{Schema: file, Name: def.name, Definition: def.node.Raw()}
	starts := []document.Node{def.node}
	if def.operation != nil {
		shared := def.node.Parent().Get("parameters")
		answer.PathParameters, starts = shared.Raw(), append(starts, shared)
	}
	references := referencesFrom(bundle, starts, depth)
	render := func(n int) string {
		answer.References, answer.Omitted, answer.Hint = references[:n], len(references)-n, ""
		if answer.Omitted > 0 {
			answer.Hint = "pass a $ref as definition to read it"
		}
		return notation.Write(out, answer, nil)
	}
	for room := int(out.Budget); !out.Budget.Fits(render(0)) && room > 0; {
		room = room * 3 / 4
		answer.Definition, _ = jsonq.Preview(def.node.Raw(), room)
	}
	return out.Budget.Most(len(references), render)
}

// referencesFrom follows references breadth first, to each place once.
func referencesFrom(bundle *document.Bundle, level []document.Node, depth int) []reference {
	var references []reference
	reached, dangling := map[document.Node]bool{level[0]: true}, map[string]bool{}
	for ; len(level) > 0 && depth > 0; depth-- {
		var next []document.Node
		for _, n := range level {
			walk(n, func(name string, ref document.Node) {
				if name != "$ref" || ref.Kind() != '"' {
					return
				}
				switch target, err := bundle.Resolve(ref); {
				case err != nil && !dangling[ref.Text()]:
					dangling[ref.Text()] = true
					references = append(references, reference{Ref: ref.Text(), Error: err.Error()})
				case err == nil && !reached[target]:
					reached[target], next = true, append(next, target)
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
func walk(n document.Node, visit func(name string, member document.Node)) {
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
