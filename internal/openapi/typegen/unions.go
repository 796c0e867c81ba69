package typegen

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

// withUnions returns a shape that has oneOf or anyOf, perhaps beside keywords of its own.
func (m *modeller) withUnions(shape *jsonschema.Shape, name string) *expr {
	if m.nominal {
		return m.nominalUnion(shape, name)
	}
	var parts []*expr
	ownStructure := len(shape.Properties) > 0 || shape.Items != nil
	if ownStructure {
		parts = append(parts, m.ofTypes(shape, name))
	}
	for _, u := range shape.Unions {
		parts = append(parts, m.union(shape, u, name))
	}
	if t := combine(intersection, parts); t.kind != unknown || ownStructure {
		return t
	}
	return m.ofTypes(shape, name)
}

// nominalUnion is withUnions for Go, which has no intersections: an object gets its options' fields as
// optional fields of its own.
func (m *modeller) nominalUnion(shape *jsonschema.Shape, name string) *expr {
	if scalar := scalarOf(shape); scalar != 0 {
		return m.ofType(shape, scalar, name)
	}
	if len(shape.Properties) > 0 || len(shape.Unions) > 1 && shape.Allowed()&^jsonschema.Null == jsonschema.Object {
		return m.object(shape, mergedFields(shape), name)
	}
	if shape.Items == nil {
		if t := m.union(shape, shape.Unions[0], name); t.kind != unknown {
			return t
		}
	}
	return m.ofTypes(shape, name)
}

// scalarOf returns the one type without structure that all of a shape's values have, or 0.
func scalarOf(shape *jsonschema.Shape) jsonschema.Types {
	switch allowed := shape.Allowed() &^ jsonschema.Null; allowed {
	case jsonschema.String, jsonschema.Integer, jsonschema.Boolean:
		return allowed
	case jsonschema.Number, jsonschema.Number | jsonschema.Integer:
		return jsonschema.Number
	default:
		return 0
	}
}

// mergedFields returns the fields of all variants. One that options describe differently allows anything.
func mergedFields(shape *jsonschema.Shape) []jsonschema.Property {
	fields := slices.Clone(shape.Fields())
	for i := len(shape.Properties); i < len(fields); i++ {
		first := fields[i].Schema.Shape()
		for _, variant := range shape.Variants() {
			other := variant.Property(fields[i].Name)
			if other != nil && other.Shape().ID != first.ID && (scalarOf(first) == 0 || scalarOf(first) != scalarOf(other.Shape())) {
				fields[i].Schema = nil
			}
		}
	}
	return fields
}

// union returns one of a shape's unions. If that leads back to the shape with no object or array in
// between, which neither language can write, it allows anything.
func (m *modeller) union(shape *jsonschema.Shape, u jsonschema.Union, name string) *expr {
	for _, option := range u.Options {
		variants := option.Schema.Shape().Variants()
		if slices.ContainsFunc(variants, func(v *jsonschema.Shape) bool { return v.ID == shape.ID }) {
			return &expr{}
		}
	}
	var members []*expr
	for i, option := range u.Options {
		variant := option.Schema.Shape()
		label := "Option" + strconv.Itoa(i+1)
		if len(variant.Title) <= maxLabelBytes {
			label = cmp.Or(pascal(variant.Title), label)
		}
		member := m.use(variant, name+label)
		if variant.Name == "" && len(variant.Properties) > 0 {
			member.target.doc = docOf(variant) // No field holds this type, so its own comment describes it.
		}
		// An option whose own property lists its values needs no help to be told apart.
		if len(option.Tags) > 0 && (m.nominal || len(variant.Property(shape.Discriminator).Shape().Enum) == 0) {
			member.discriminator = shape.Discriminator
			member.tags = option.Tags
		}
		members = append(members, member)
	}
	return combine(union, members)
}

// maxLabelBytes tells a title that names an option from one that describes it.
const maxLabelBytes = 40
