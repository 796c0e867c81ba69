package typegen

import (
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// addOperation declares NamePathParams, NameQueryParams and so on, NameRequest, NameResponse for
// success and NameResponse404 and so on for the other statuses.
func (m *modeller) addOperation(op *spec.Operation) {
	name := typeName(op.ID, typeName(strings.ToLower(op.Method)+" "+op.Path, "Operation"))
	about := func(what string) doc {
		return doc{commentText(what + " of " + op.String() + "."), op.Deprecated}
	}
	detail := op.Detail()
	for _, in := range []spec.Location{spec.InPath, spec.InQuery, spec.InHeader, spec.InCookie} {
		m.addParameters(name+pascal(string(in))+"Params", about("The "+string(in)+" parameters"), detail, in)
	}
	if detail.Body != nil {
		m.addContent(name+"Request", about("The request body"), detail.Body.Content)
	}
	for _, response := range detail.Responses {
		suffix := pascal(response.Status)
		if response == detail.Success() {
			suffix = ""
		}
		m.addContent(name+"Response"+suffix, about("The "+response.Status+" response"), response.Content)
	}
}

func (m *modeller) addParameters(name string, about doc, detail *spec.Detail, in spec.Location) {
	parameters := slices.DeleteFunc(slices.Clone(detail.Parameters), func(p *spec.Parameter) bool { return p.In.Group() != in })
	if len(parameters) == 0 {
		return
	}
	name = m.names.claim(name)
	m.declare(name, about, func() *expr {
		t := &expr{kind: object}
		for _, p := range parameters {
			shape := p.Schema.Shape()
			about := docOf(shape)
			if p.Description != "" {
				about = newDoc(p.Description, false)
			}
			about.deprecated = p.Deprecated
			t.fields = append(t.fields, field{name: p.Name, optional: !p.Required, value: m.use(shape, name+pascal(p.Name)), doc: about})
		}
		return t
	})
}

func (m *modeller) addContent(name string, about doc, content spec.Content) {
	media := content.Preferred()
	if media == nil || media.Schema == nil {
		return
	}
	name = m.names.claim(name)
	shape := media.Schema.Shape()
	if shape.Name == "" && m.declared[shape.ID] == nil {
		m.declared[shape.ID] = m.declare(name, about, func() *expr { return m.body(shape, name) })
		return
	}
	m.declare(name, about, func() *expr { return m.use(shape, name) })
}
