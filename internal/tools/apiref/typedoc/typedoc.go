// Package typedoc reads the JSON that `typedoc --json` writes.
package typedoc

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// Read converts a TypeDoc project. The package takes fallbackName when the
// project has no name of its own.
func Read(data []byte, fallbackName string) (*model.Package, error) {
	var project reflection
	r := reader{byID: map[int]*declaration{}}
	remember := json.UnmarshalFromFunc(func(_ *jsontext.Decoder, t *typeNode) error {
		r.types = append(r.types, t)
		return errors.ErrUnsupported // The decoder goes on as usual.
	})
	if err := json.Unmarshal(data, &project, jsontext.AllowDuplicateNames(true), json.WithUnmarshalers(remember)); err != nil {
		return nil, explain(err, &project, data)
	}
	if !project.isProject() {
		return nil, model.ErrOtherFormat
	}
	if project.Name == "Documentation" { // TypeDoc's own default
		project.Name = ""
	}
	pkg := &model.Package{Name: cmp.Or(project.Name, project.PackageName, fallbackName), Language: model.TypeScript, Doc: project.doc()}
	r.packageName = cmp.Or(project.PackageName, pkg.Name)
	r.scope(&project, "", "")
	r.followReferences()
	r.nameDefaults()
	r.ownHiddenBaseMembers()
	for _, d := range r.declarations {
		for _, node := range d.nodes {
			if s := exported(node, d.exports[0].Name); s != nil {
				s.Namespace = d.exports[0].Namespace
				s.Aliases = d.exports[1:]
				pkg.Symbols = append(pkg.Symbols, s)
			}
		}
	}
	pkg.Doc.Notes = append(pkg.Doc.Notes, r.modules.Notes...)
	return pkg, nil
}

// exported converts a declaration at the top of a module or namespace.
func exported(node *reflection, name string) *model.Symbol {
	s := &model.Symbol{Name: name}
	s.TypeParams = model.TypeList(writeEach(node.typeParameters(), func(p *reflection) string { return p.Name }))
	head := name + node.typeParameterList()
	switch node.kind() {
	case kindFunction:
		s.Kind = model.Function
		s.Decls = overloads(node, "function "+name)
		return s
	case kindNamespace:
		s.Kind = model.Namespace
		s.Decls = []model.Decl{declare(node, "namespace "+name)}
		return s
	case kindClass:
		s.Kind = model.Class
		head = node.Flags.modifiers() + "class " + head + heritage(node)
	case kindInterface:
		s.Kind = model.Interface
		head = "interface " + head + heritage(node)
	case kindEnum:
		s.Kind = model.Enum
		head = "enum " + head
	case kindTypeAlias:
		s.Kind = model.Type
		head = "type " + head + " = " + shortType(node)
	case kindVariable:
		s.Kind = model.Variable
		head = "let " + name + ": " + shortType(node) + node.initializer()
		if node.Flags.Const {
			s.Kind = model.Constant
			head = "const" + strings.TrimPrefix(head, "let")
		}
	default:
		return nil
	}
	s.Decls = []model.Decl{declare(node, head)}
	s.Members = slices.Concat(members(node), inlineMembers(node.Type))
	for _, m := range s.Members {
		for i := range m.Decls {
			m.Decls[i].ID = name + "." + m.Name
		}
	}
	for _, base := range slices.Concat(node.ExtendedTypes, intersected(node.Type)) {
		if base != nil && base.Type == "reference" {
			s.Bases = append(s.Bases, base.Name)
		}
	}
	return s
}

func heritage(node *reflection) string {
	return when(len(node.ExtendedTypes) > 0, " extends "+join(node.ExtendedTypes, (*typeNode).String, ", ")) +
		when(len(node.ImplementedTypes) > 0, " implements "+join(node.ImplementedTypes, (*typeNode).String, ", "))
}

// intersected returns the parts of "A & B", or else the type itself.
func intersected(t *typeNode) []*typeNode {
	if t != nil && t.Type == "intersection" {
		return t.Types
	}
	return []*typeNode{t}
}

func isObject(t *typeNode) bool {
	return t != nil && t.Declaration != nil && len(t.Declaration.Children) > 0
}

// shortType writes the type of an alias or variable, without the object members
// that inlineMembers lists one by one.
func shortType(node *reflection) string {
	const object = "{…}"
	if node.Type == nil {
		return object
	}
	parts := intersected(node.Type)
	return join(parts, func(t *typeNode) string {
		switch {
		case isObject(t):
			return object
		case len(parts) > 1:
			return t.operand()
		}
		return t.String()
	}, " & ")
}

func inlineMembers(t *typeNode) (all []*model.Symbol) {
	for _, part := range intersected(t) {
		if isObject(part) {
			all = append(all, members(part.Declaration)...)
		}
	}
	return all
}
