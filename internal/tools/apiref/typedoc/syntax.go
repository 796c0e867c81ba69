package typedoc

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// String writes the type in TypeScript syntax.
func (t *typeNode) String() string {
	if t == nil {
		return "any"
	}
	switch t.Type {
	case "array":
		return t.ElementType.operand() + "[]"
	case "union":
		return join(t.Types, (*typeNode).alternative, " | ")
	case "intersection":
		return join(t.Types, (*typeNode).operand, " & ")
	case "literal":
		return string(t.Value)
	case "tuple":
		return "[" + join(t.Elements, (*typeNode).String, ", ") + "]"
	case "namedTupleMember", "named-tuple-member":
		return t.Name + when(t.IsOptional, "?") + ": " + t.Element.String()
	case "optional":
		return t.ElementType.operand() + "?"
	case "rest":
		return "..." + t.ElementType.operand()
	case "conditional":
		return t.CheckType.alternative() + " extends " + t.ExtendsType.alternative() +
			" ? " + t.TrueType.String() + " : " + t.FalseType.String()
	case "indexedAccess":
		return t.ObjectType.operand() + "[" + t.IndexType.String() + "]"
	case "inferred":
		return "infer " + t.Name + t.Constraint.withPrefix(" extends ")
	case "query":
		return "typeof " + t.QueryType.String()
	case "predicate":
		return when(t.Asserts, "asserts ") + t.Name + t.TargetType.withPrefix(" is ")
	case "typeOperator":
		return t.Operator + " " + t.Target.node.operand()
	case "templateLiteral", "template-literal":
		return t.template()
	case "mapped":
		return "{ " + modifier(t.ReadonlyModifier, "readonly ") + "[" + t.Parameter + " in " + t.ParameterType.String() +
			t.NameType.withPrefix(" as ") + "]" + modifier(t.OptionalModifier, "?") + ": " + t.TemplateType.String() + " }"
	case "reflection":
		return t.Declaration.literalType()
	}
	return cmp.Or(t.Name, "unknown") + model.TypeList(writeEach(t.TypeArguments, (*typeNode).String))
}

// withPrefix writes the type behind prefix, or nothing if there is no type.
func (t *typeNode) withPrefix(prefix string) string {
	if t == nil {
		return ""
	}
	return prefix + t.String()
}

// alternative writes the type as one arm of a union.
func (t *typeNode) alternative() string {
	if t != nil && (t.Type == "conditional" || t.Declaration.isArrow()) {
		return "(" + t.String() + ")"
	}
	return t.String()
}

// operand writes the type where it must bind tightly, as before "[]".
func (t *typeNode) operand() string {
	if t != nil && slices.Contains([]string{"union", "intersection", "typeOperator", "inferred"}, t.Type) {
		return "(" + t.String() + ")"
	}
	return t.alternative()
}

func (t *typeNode) template() string {
	return "`" + t.Head + join(slices.Concat(t.Tail...), func(p tailPart) string {
		if p.node == nil {
			return p.text
		}
		return "${" + p.node.String() + "}"
	}, "") + "`"
}

// isArrow reports whether an anonymous type is nothing but one function.
func (r *reflection) isArrow() bool {
	return r != nil && len(r.Signatures) == 1 && r.Signatures[0] != nil && len(r.Children) == 0
}

// literalType writes an anonymous object or function type.
func (r *reflection) literalType() string {
	if r == nil {
		return "object"
	}
	if r.isArrow() {
		s := r.Signatures[0]
		return when(s.Kind == kindConstructorSignature, "new ") + s.parameterList() + " => " + s.Type.String()
	}
	var parts []string
	for _, m := range members(r) {
		for _, d := range m.Decls {
			parts = append(parts, d.Signature)
		}
	}
	if len(parts) == 0 {
		return "{}"
	}
	return "{ " + strings.Join(parts, "; ") + " }"
}

func (r *reflection) typeParameters() []*reflection {
	return nonNil(r.TypeParameters, r.TypeParameter)
}

// typeParameterList writes "<T extends U = V>", or nothing.
func (r *reflection) typeParameterList() string {
	return model.TypeList(writeEach(r.typeParameters(), func(p *reflection) string {
		return p.Name + p.Type.withPrefix(" extends ") + p.Default.withPrefix(" = ")
	}))
}

// parameterList writes a signature's type parameters and parameters.
func (r *reflection) parameterList() string {
	return r.typeParameterList() + r.valueParameterList()
}

func (r *reflection) valueParameterList() string {
	return "(" + join(nonNil(r.Parameters), (*reflection).parameter, ", ") + ")"
}

func (r *reflection) parameter() string {
	initial := r.initializer()
	optional := initial == "" && (r.Flags.Optional || r.DefaultValue != "")
	return when(r.Flags.Rest, "...") + r.Name + when(optional, "?") + r.Type.withPrefix(": ") + initial
}

// initializer writes " = value". TypeDoc puts "..." for all but simple values.
func (r *reflection) initializer() string {
	return when(r.DefaultValue != "" && r.DefaultValue != "...", " = "+r.DefaultValue)
}

func (f flags) modifiers() string {
	return when(f.Protected, "protected ") + when(f.Static, "static ") +
		when(f.Abstract, "abstract ") + when(f.Readonly, "readonly ")
}

// modifier writes a mapped type's modifier, which is added ("+") or removed ("-").
func modifier(sign, word string) string {
	return when(sign != "", strings.TrimPrefix(sign, "+")+word)
}

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func join[T any](items []T, write func(T) string, separator string) string {
	return strings.Join(writeEach(items, write), separator)
}

func writeEach[T any](items []T, write func(T) string) []string {
	parts := make([]string, len(items))
	for i, item := range items {
		parts[i] = write(item)
	}
	return parts
}

// nonNil concatenates lists, leaving out the nulls of a damaged file.
func nonNil(lists ...[]*reflection) []*reflection {
	return slices.DeleteFunc(slices.Concat(lists...), func(r *reflection) bool { return r == nil })
}
