package definitions

import (
	"cmp"
	"context"
	"math"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/render"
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
	inLibrary
}

func (t toolset) getDefinition(ctx context.Context, lib *library.Library, in getDefinitionInput) (tool.Result, error) {
	file, err := t.view(ctx, lib).find(in.Schema)
	if err != nil {
		return tool.Result{}, err
	}
	bundle, err := file.Bundle(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	def, err := file.withBundle(bundle).lookUp(in.Definition)
	if err != nil {
		return tool.Result{}, err
	}
	out := in.Output(ctx, t.jsonByDefault, file.Notice)
	if out.JSON && in.Part == "" {
		return tool.Text(sourceJSON(out, bundle, file.Name, def, *cmp.Or(in.Depth, new(math.MaxInt)))), nil
	}
	opts := render.Options{Output: out, Depth: cmp.Or(in.Depth, new(greatestDepth)), Part: in.Part, SchemaTool: "get_definition"}
	text, err := def.write(opts)
	if in.Depth == nil && len(text) > smallAnswer {
		opts.Depth = nil
		text, err = def.write(opts)
	}
	return tool.Text(text), err
}

// withBundle returns a JSON Schema's definitions with their references resolved in the bundle. It adds the
// definitions that it uses from other files, since an answer may show them as $ref(Name).
func (s schemaFile) withBundle(bundle *tree.Bundle) schemaFile {
	if s.api != nil {
		return s
	}
	root := bundle.Root.Root()
	set := jsonschema.NewSet(bundle, jsonschema.DialectOf(root))
	own := schemaDefinitions(set, root, s.Name)
	taken := map[string]bool{"": true}
	for _, d := range own {
		taken[d.name] = true
	}
	for _, doc := range bundle.Documents() {
		for ref := range doc.References() {
			if target, err := bundle.Resolve(ref); err == nil && target.Document() != bundle.Root && !taken[set.NameOf(target)] {
				name := set.NameOf(target)
				own = append(own, &definition{name: name, node: target, schema: set.At(target)})
				taken[name] = true
			}
		}
	}
	return schemaFile{Document: s.Document, catalog: &catalog{root: root, definitions: func() []*definition { return own }}}
}

func (d *definition) write(opts render.Options) (string, error) {
	if d.operation != nil {
		return render.Endpoint(d.operation, render.Context{}, opts)
	}
	return render.Schema(d.name, d.schema, opts)
}
