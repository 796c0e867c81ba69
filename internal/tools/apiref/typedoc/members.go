package typedoc

import (
	"cmp"
	"strings"

	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// members converts the members of a class, interface, enum or object type.
func members(owner *reflection) (all []*model.Symbol) {
	if len(nonNil(owner.Signatures)) > 0 {
		all = append(all, &model.Symbol{Kind: model.Method, Name: "()", Decls: overloads(owner, "")})
	}
	for _, index := range nonNil(owner.IndexSignatures, owner.IndexSignature) {
		signature := "[" + join(nonNil(index.Parameters), (*reflection).parameter, ", ") + "]: " + index.Type.String()
		all = append(all, &model.Symbol{Kind: model.Property, Name: "[]", Decls: []model.Decl{declare(index, signature)}})
	}
	for _, node := range nonNil(owner.Children) {
		if !node.Flags.Private {
			all = append(all, member(node))
		}
	}
	return all
}

func member(node *reflection) *model.Symbol {
	s := &model.Symbol{Kind: model.Property, Name: node.Name}
	head := node.Flags.modifiers() + node.Name + when(node.Flags.Optional, "?")
	switch node.kind() {
	case kindConstructor:
		s.Kind = model.Constructor
		s.Decls = overloads(node, head)
	case kindMethod, kindFunction:
		s.Kind = model.Method
		s.Decls = overloads(node, head)
	case kindEnumMember:
		value := cmp.Or(node.Type.withPrefix(" = "), node.initializer())
		s.Kind = model.Constant
		s.Decls = []model.Decl{declare(node, node.Name+value)}
	case kindAccessor:
		s.Decls = []model.Decl{accessor(node)}
	default:
		s.Decls = []model.Decl{declare(node, head+node.Type.withPrefix(": ")+node.initializer())}
	}
	if from := node.InheritedFrom; from != nil && s.Kind != model.Constructor {
		s.From = cmp.Or(strings.TrimSuffix(from.Name, "."+node.Name), "a base type")
	}
	return s
}

// accessor shows a getter and its setter as the one property that callers see. A field that is declared with
// the keyword accessor has neither, and its type is its own.
func accessor(node *reflection) model.Decl {
	var read, written *typeNode
	doc := node.doc()
	for _, getter := range nonNil(node.GetSignature) {
		read = getter.Type
	}
	for _, setter := range nonNil(node.SetSignature) {
		for _, p := range nonNil(setter.Parameters) {
			written = p.Type
		}
	}
	for _, half := range nonNil(node.GetSignature, node.SetSignature) {
		if doc.Empty() {
			doc = half.doc()
		} else if text := half.Comment.text(); text != doc.Text {
			doc.Note("set", "", text)
		}
	}
	flags := node.Flags
	flags.Readonly = len(node.GetSignature) > 0 && len(node.SetSignature) == 0
	valueType := cmp.Or(read, written, node.Type).withPrefix(": ")
	signature := flags.modifiers() + node.Name + valueType
	if read != nil && written != nil {
		if accepted := written.withPrefix(": "); accepted != valueType {
			signature += " (set" + accepted + ")"
		}
	}
	decl := declare(node, signature)
	decl.Doc = doc
	return decl
}

// overloads returns one declaration for each signature of node.
func overloads(node *reflection, head string) (decls []model.Decl) {
	for _, s := range nonNil(node.Signatures) {
		var signature string
		if node.kind() == kindConstructor { // TypeDoc repeats the type parameters of the class on it.
			signature = head + s.valueParameterList()
		} else {
			signature = head + s.parameterList() + s.Type.withPrefix(": ")
		}
		decl := declare(s, signature)
		if s.Comment == nil && node.Comment != nil {
			shared := *s
			shared.Comment = node.Comment
			decl.Doc = shared.doc()
		}
		decl.Inherit = cmp.Or(decl.Inherit, inherit(node))
		decls = append(decls, decl)
	}
	if decls == nil {
		return []model.Decl{declare(node, head+"()")}
	}
	return decls
}

func declare(node *reflection, signature string) model.Decl {
	decl := model.Decl{Signature: signature, Doc: node.doc(), Inherit: inherit(node)}
	if t := node.Type; t != nil && t.Declaration.isArrow() {
		// The comment of a function-valued property or alias is partly on the function type.
		inner := t.Declaration.Signatures[0].doc()
		decl.Doc.Text = cmp.Or(decl.Doc.Text, inner.Text)
		decl.Doc.Notes = append(inner.Notes, decl.Doc.Notes...)
	}
	return decl
}

// inherit points an uncommented member at the one that it overrides or implements.
func inherit(node *reflection) *model.Inherit {
	base := cmp.Or(node.InheritedFrom, node.Overwrites, node.ImplementationOf)
	if base == nil || base.Name == "" || node.Comment != nil {
		return nil
	}
	return &model.Inherit{ID: base.Name}
}
