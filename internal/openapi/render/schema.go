package render

import (
	"cmp"

	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

// Schema writes a schema under a name, with the schemas that it refers to. Its own fields are always
// shown, and the depth counts the levels below them. It fails only for a part that does not exist.
func Schema(name string, s *jsonschema.Schema, opts Options) (string, error) {
	path, skip := parsePart(opts.Part)
	found, err := descend(target{shape: s.Shape(), description: s.Shape().Description}, path)
	if err != nil {
		return "", opts.partError(err)
	}
	label := name
	if found.part != "" {
		label += "." + found.part
	}
	return writeSubject(label, found, skip, opts), nil
}

// A subject is a schema, or a piece of one or of an endpoint, that was asked for by name.
type subject struct {
	field
	footer
}

func writeSubject(label string, t target, skip int, opts Options) string {
	opts.extraDepth = 1
	return fit(opts, tokensForSubject, func(b *builder) *subject {
		at := position{schemaStyle: &b.request, part: t.part, nested: foldedFields, inRequest: t.inRequest, subject: true, skip: skip}
		at.described = cmp.Or(t.description, t.shape.Explanation())
		n := b.tree(t.shape, at)
		n.Description = b.describe(at.described, at)
		return &subject{field: field{label, t.required, n}}
	})
}

func (s *subject) write(w *writer) {
	root := *s.node
	if root.Schema == s.Name {
		root.Schema = ""
	}
	w.entry(0, s.Name+star(s.Required)+": ", &root)
	s.footer.write(w)
}
