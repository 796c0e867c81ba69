package finder

import (
	"strings"

	"github.com/apishelf/apishelf/internal/schema"
	"github.com/apishelf/apishelf/internal/search"
	"github.com/apishelf/apishelf/internal/spec"
)

// maxDescriptionBytes leaves out the tail of a long description, which is mostly examples and boilerplate.
const maxDescriptionBytes = 2000

func buildIndex(profiles []profile) *search.Index {
	builder := search.NewBuilder(
		search.Field{Weight: 2, Cover: 0.5},
		search.Field{Weight: 1.5, Cover: 0.3},
		search.Field{Weight: 0.7, Cover: 0.3},
		search.Field{Weight: 1, Cover: 0.2},
		search.Field{Weight: 1},
		search.Field{Weight: 0.5},
		search.Field{Weight: 0.5},
		search.Field{Weight: 0.4},
		search.Field{Weight: 0.1},
		search.Field{Weight: 0.1},
	)
	names := schemaNames{}
	for _, p := range profiles {
		resource, others := p.route.resource()
		description := p.op.Description()
		detail := p.op.Detail()
		inputs, explanations := names.inputs(detail)
		builder.Add(
			p.title,
			resource,
			strings.Join(append(others, resource), " "),
			p.op.ID,
			actionNames[p.action]+" "+p.op.Method,
			strings.Join(p.op.Tags, " "),
			plainText(description[:min(len(description), maxDescriptionBytes)]),
			inputs, explanations,
			names.outputs(detail),
		)
	}
	return builder.Build()
}

type schemaNames map[namesKey][2]string

type namesKey struct {
	id    *schema.Schema
	depth int
}

func (n schemaNames) inputs(detail *spec.Detail) (string, string) {
	var text, desc strings.Builder
	for _, p := range detail.Parameters {
		if p.In == spec.InHeader && !p.Required {
			continue
		}
		text.WriteString(p.Name + " " + n.of(p.Schema, 1)[0] + " ")
		desc.WriteString(firstSentence(p.Description) + " ")
	}
	if detail.Body != nil {
		x := n.of(detail.Body.Content.Preferred().Schema, 2)
		text.WriteString(x[0])
		desc.WriteString(x[1])
	}
	return text.String(), desc.String()
}

func (n schemaNames) outputs(detail *spec.Detail) string {
	if success := detail.Success(); success != nil && len(success.Content) > 0 {
		return n.of(success.Content.Preferred().Schema, 1)[0]
	}
	return ""
}

func (n schemaNames) of(s *schema.Schema, depth int) [2]string {
	shape := s.Shape()
	if shape.Items != nil {
		shape = shape.Items.Shape()
	}
	key := namesKey{shape.ID, depth}
	if known, ok := n[key]; ok {
		return known
	}
	var text, desc strings.Builder
	for _, value := range shape.Enum[:min(len(shape.Enum), 30)] {
		text.Write(value)
	}
	for _, p := range shape.Fields() {
		text.WriteString(p.Name + " ")
		if depth > 1 {
			text.WriteString(n.of(p.Schema, depth-1)[0])
			desc.WriteString(firstSentence(p.Schema.Shape().Description) + " ")
		}
	}
	n[key] = [2]string{text.String(), desc.String()}
	return n[key]
}
