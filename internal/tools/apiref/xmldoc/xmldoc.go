// Package xmldoc reads the XML documentation file that a .NET compiler writes
// beside an assembly. The file holds names and comments only: it says nothing
// of return types, base types or whether a type is a class or an interface.
package xmldoc

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// Read converts an XML documentation file that is already UTF-8, whatever it
// declares. The package takes fallbackName when the file names no assembly.
func Read(data []byte, fallbackName string) (*model.Package, error) {
	assembly, entries, err := decode(data)
	if err != nil {
		return nil, err
	}
	r := reader{
		pkg:         &model.Package{Name: cmp.Or(assembly, fallbackName), Language: model.CSharp},
		typeEntries: map[string]entry{},
		types:       map[string]*declaredType{},
		members:     map[string]*model.Symbol{},
	}
	for _, e := range entries {
		if e.id.kind == 'T' {
			r.typeEntries[e.id.path] = e
			continue
		}
		owner, _ := cutLast(e.id.path)
		if _, known := r.typeEntries[owner]; e.isMember() && !known {
			r.typeEntries[owner] = entry{} // a type without a comment is known by its members
		}
	}
	for _, e := range entries {
		if e.id.kind == 'T' {
			r.typeAt(e.id.path)
		} else if e.isMember() {
			r.addMember(e)
		}
	}
	for _, member := range r.members {
		// The plainest overload goes first, as it stands for the rest in short lists.
		slices.SortStableFunc(member.Decls, func(a, b model.Decl) int { return len(parseID(a.ID).params) - len(parseID(b.ID).params) })
	}
	return r.pkg, nil
}

// entry is one <member> element.
type entry struct {
	id                 id
	decl               model.Decl
	params, typeParams []string
}

func (e entry) isMember() bool { return strings.IndexByte("MPFE", e.id.kind) >= 0 }

func decode(data []byte) (assembly string, entries []entry, err error) {
	dec := xml.NewDecoder(bytes.NewReader(data))
	dec.Entity = xml.HTMLEntity
	dec.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	root := ""
	for {
		token, err := dec.Token()
		switch {
		case err == nil:
		case root == "" && bytes.HasPrefix(data, []byte("<?xml ")) && !bytes.Contains(data, []byte("<doc>")):
			return "", nil, model.ErrOtherFormat // such as XML 1.1, which the decoder refuses before the root
		case root == "":
			return "", nil, errors.New("does not start as XML does; build the project again to replace it")
		case errors.Is(err, io.EOF):
			return assembly, entries, nil
		default:
			return "", nil, err
		}
		start, isStart := token.(xml.StartElement)
		root = cmp.Or(root, start.Name.Local)
		if isStart && root != "doc" {
			return "", nil, model.ErrOtherFormat
		}
		if start.Name.Local != "member" && start.Name.Local != "assembly" {
			continue
		}
		e, err := readElement(dec, start, 0)
		if err != nil {
			return "", nil, err
		}
		if e.name == "assembly" {
			assembly = strings.Trim(e.markdown(), `"`)
			continue
		}
		decl := model.Decl{ID: e.attr("name")}
		decl.Doc, decl.Inherit = e.doc()
		entries = append(entries, entry{parseID(decl.ID), decl, e.nameAttrs("param"), e.nameAttrs("typeparam")})
	}
}

type reader struct {
	pkg         *model.Package
	typeEntries map[string]entry // by type path
	types       map[string]*declaredType
	members     map[string]*model.Symbol // by type path and name, to gather overloads
}

type declaredType struct {
	*model.Symbol
	// params lists its type parameters after those of the types around it, as IDs count them.
	params []string
}

// typeAt returns the type with the given path, adding it on first use.
func (r *reader) typeAt(path string) *declaredType {
	if t := r.types[path]; t != nil {
		return t
	}
	parent, last := cutLast(path)
	name, arity := cutArity(last)
	t := &declaredType{Symbol: &model.Symbol{Kind: model.Type, Namespace: parent, Name: name}}
	if _, isType := r.typeEntries[parent]; parent != "" && (isType || strings.Contains(parent, "`")) {
		outer := r.typeAt(parent)
		t.Namespace = outer.Namespace
		t.Name = outer.Name + "." + name
		t.params = outer.params
	}
	e := r.typeEntries[path]
	own := e.typeParamNames(arity)
	t.params = slices.Concat(t.params, own)
	t.TypeParams = model.TypeList(own)
	e.decl.Signature = t.Name + t.TypeParams
	e.decl.OverrideKey = "T"
	t.Decls = []model.Decl{e.decl}
	r.types[path] = t
	r.pkg.Symbols = append(r.pkg.Symbols, t.Symbol)
	return t
}

// typeParamNames names the entry's own type parameters. The comment of a
// nested type may list those of the outer type first.
func (e entry) typeParamNames(arity int) []string {
	if len(e.typeParams) < arity {
		return placeholders(arity)
	}
	return e.typeParams[len(e.typeParams)-arity:]
}

func (r *reader) addMember(e entry) {
	path, last := cutLast(e.id.path)
	owner := r.typeAt(path)
	name, arity := cutArity(last)
	g := generics{ofType: owner.params, ofMethod: e.typeParamNames(arity)}
	kind, name, signature := describe(e, g, name, owner.Name)
	e.decl.Signature = signature
	e.decl.OverrideKey = string(e.id.kind) + last[strings.LastIndexByte(last, '#')+1:] + "(" + strings.Join(e.id.params, ",")

	key := path + " " + name
	member := r.members[key]
	if member == nil {
		member = &model.Symbol{Kind: kind, Name: name}
		r.members[key] = member
		owner.Members = append(owner.Members, member)
	}
	member.Decls = append(member.Decls, e.decl)
}

// describe returns a member's kind, the name to find it by, and its signature.
func describe(e entry, g generics, idName, owner string) (kind model.Kind, name, signature string) {
	params := make([]string, len(e.id.params))
	for i, p := range e.id.params {
		params[i] = g.write(p)
		if len(e.params) == len(params) { // with some undocumented, the positions are unknown
			params[i] += " " + e.params[i]
		}
	}
	list := strings.Join(params, ", ")
	name = idName
	if at := strings.LastIndexByte(idName, '#'); at > 0 { // an explicit interface implementation
		name = g.write(strings.NewReplacer("#", ".", "@", ",").Replace(idName[:at])) + "." + idName[at+1:]
	}
	switch _, typeName := cutLast(owner); {
	case name == "#ctor":
		return model.Constructor, "constructor", typeName + "(" + list + ")"
	case name == "#cctor":
		return model.Constructor, "constructor", "static " + typeName + "()"
	case e.id.kind == 'F':
		return model.Field, name, name
	case e.id.kind == 'E':
		return model.Event, name, name
	case e.id.kind == 'P' && list != "":
		return model.Property, name, name + "[" + list + "]"
	case e.id.kind == 'P':
		return model.Property, name, name
	case e.id.result != "":
		return model.Method, name, name + "(" + list + "): " + g.write(e.id.result)
	}
	return model.Method, name, name + model.TypeList(g.ofMethod) + "(" + list + ")"
}
