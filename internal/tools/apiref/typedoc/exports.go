package typedoc

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// defaultName is what TypeDoc calls a default export, whatever its source does.
const defaultName = "default"

// A reader works out under which names a project exports what.
type reader struct {
	packageName  string
	declarations []*declaration
	// byID finds a declaration by the id of one of its nodes, or of their members.
	byID       map[int]*declaration
	references []reference
	// types are all the types that the file mentions.
	types []*typeNode
	// modules has a note for each module with a comment.
	modules model.Doc
}

// A declaration is what one name stands for. It has several nodes if, say, an interface and a variable have that name.
type declaration struct {
	nodes []*reflection
	// exports are its names, the one to show first.
	exports []model.Export
}

// A reference exports again what is declared elsewhere.
type reference struct {
	model.Export
	target int
}

// scope gathers what a project, module or namespace exports.
func (r *reader) scope(parent *reflection, module, prefix string) {
	byName := map[string]*declaration{}
	for _, node := range nonNil(parent.Children) {
		export := model.Export{Namespace: module, Name: prefix + node.Name}
		switch node.kind() {
		case kindModule:
			name := strings.TrimPrefix(module+"/"+node.Name, "/")
			r.modules.Note("module", name, node.Comment.text())
			r.scope(node, name, "")
			continue
		case kindReference:
			r.references = append(r.references, reference{export, node.Target})
			continue
		}
		d := byName[node.Name]
		if d == nil {
			d = &declaration{exports: []model.Export{export}}
			byName[node.Name] = d
			r.declarations = append(r.declarations, d)
		}
		d.nodes = append(d.nodes, node)
		r.byID[node.ID] = d
		if node.kind() == kindNamespace {
			r.scope(node, module, export.Name+".")
			continue
		}
		for _, member := range nonNil(node.Children) {
			r.byID[member.ID] = d
		}
	}
}

// followReferences gives each declaration the names of its re-exports, and puts first the one that a user
// would import. A namespace stays where it is declared, since the names of its contents start with its own.
func (r *reader) followReferences() {
	for _, ref := range r.references {
		if d := r.byID[ref.target]; d != nil {
			d.alias(ref.Export)
		}
	}
	for _, d := range r.declarations {
		if !d.is(kindNamespace) {
			declared := d.nodes[0].Name
			slices.SortStableFunc(d.exports, func(a, b model.Export) int { return importCost(a, declared) - importCost(b, declared) })
		}
	}
}

// importCost ranks the names of one declaration. The best is its declared name at the top of the main module. Each folder
// or namespace adds one, another name adds more, and "default" most.
func importCost(export model.Export, declared string) int {
	const renamed, unnamed = 100, 200
	distance := strings.Count(export.Name, ".") + len(strings.FieldsFunc(moduleFolder(export.Namespace), func(r rune) bool { return r == '/' }))
	name := model.LastName(export.Name)
	switch {
	case name == defaultName:
		return unnamed + distance
	case name != declared:
		return renamed + distance
	}
	return distance
}

// moduleFolder returns the path by which a module is imported, which is empty for the main one.
func moduleFolder(module string) string {
	return strings.Trim(strings.TrimSuffix("/"+module, "/index"), "/.")
}

func (d *declaration) alias(export model.Export) {
	if export.Name != "" && !slices.Contains(d.exports, export) {
		d.exports = append(d.exports, export)
	}
}

func (d *declaration) is(kind int) bool {
	return slices.ContainsFunc(d.nodes, func(node *reflection) bool { return node.kind() == kind })
}

// nameDefaults names a default export after its package or module: p-queue's class is PQueue. The types that
// refer to it get the new name too.
func (r *reader) nameDefaults() {
	taken := map[model.Export]bool{}
	for _, d := range r.declarations {
		for _, export := range d.exports {
			taken[export] = true
		}
	}
	for _, d := range r.declarations {
		at := slices.IndexFunc(d.exports, func(export model.Export) bool { return export.Name == defaultName })
		if at < 0 {
			continue
		}
		module := d.exports[at].Namespace
		origin := path.Base(cmp.Or(moduleFolder(module), r.packageName))
		export := model.Export{Namespace: module, Name: identifier(origin, d.is(kindClass) || d.is(kindInterface))}
		switch {
		case taken[export] || export.Name == "":
		case at == 0 && !d.is(kindNamespace):
			d.exports = slices.Insert(d.exports, 0, export)
		default:
			d.alias(export)
		}
		if moduleFolder(module) == "" {
			d.alias(model.Export{Namespace: module, Name: r.packageName})
		}
	}
	for _, t := range r.types {
		r.rename(t)
	}
}

// rename mends a type that names a default export, or one of its members as "default.member".
func (r *reader) rename(t *typeNode) {
	owner, member, isMember := strings.Cut(t.Name, ".")
	d := r.byID[t.Target.id]
	switch {
	case t.Type != "reference":
		return
	case d != nil && d.nodes[0].Name == defaultName && (owner == defaultName || t.QualifiedName == defaultName):
		// TypeDoc sometimes gives the name that the source uses in place of "default". That becomes an alias.
		d.alias(model.Export{Namespace: d.exports[0].Namespace, Name: owner})
		owner = d.exports[0].Name
	case owner == defaultName && d != nil:
		owner = d.exports[0].Name
	case owner == defaultName && t.Package != "" && t.Package != r.packageName:
		owner = identifier(path.Base(t.Package), true)
	default:
		return
	}
	t.Name = owner + when(isMember, "."+member)
}

// ownHiddenBaseMembers shows a member as the type's own if it is inherited from a base that the package does not
// export. It would otherwise be described nowhere.
func (r *reader) ownHiddenBaseMembers() {
	exported := map[string]bool{}
	for _, d := range r.declarations {
		for _, export := range d.exports {
			exported[model.LastName(export.Name)] = true
		}
	}
	for _, d := range r.declarations {
		for _, node := range d.nodes {
			for _, member := range nonNil(node.Children) {
				from := member.InheritedFrom
				if from != nil && !member.Flags.External && !exported[model.LastName(strings.TrimSuffix(from.Name, "."+member.Name))] {
					member.InheritedFrom = nil
				}
			}
		}
	}
}

// identifier writes a name such as "p-queue" in camel case, with a capital first for a type.
func identifier(name string, isType bool) string {
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	for i, word := range words {
		if i > 0 || isType {
			letters := []rune(word)
			words[i] = string(unicode.ToUpper(letters[0])) + string(letters[1:])
		}
	}
	return strings.Join(words, "")
}
