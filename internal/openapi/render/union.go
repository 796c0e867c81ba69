package render

import (
	"cmp"

	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

const maxSubtypes = 12

func (b *builder) unions(n *node, shape *jsonschema.Shape, at position) {
	// The only description that a subject has is not cut, as there is no other way to ask for it.
	sole := at.subject && at.described == "" && len(shape.DescribedOptions()) == 1
	for _, u := range shape.Unions {
		built := union{Kind: "anyOf"}
		if u.Exclusive {
			built.Kind = "oneOf"
		}
		options, more := window(b, u.Options, at)
		within := at
		built.More = more
		if len(u.Options) > b.members {
			within.skip = 0 // It counted options.
		}
		for _, option := range options {
			built.Options = append(built.Options, b.option(option, n, within, sole))
		}
		n.Unions = append(n.Unions, built)
	}
}

// subtypes names the schemas that may stand for a base. Each repeats the base, so none is opened.
func (b *builder) subtypes(n *node, shape *jsonschema.Shape, at position) {
	if at.typesOnly {
		return
	}
	subtypes := shape.Subtypes()
	if len(subtypes) == 0 {
		return
	}
	built := union{Kind: "subtypes"}
	most := b.members
	if !at.subject && len(subtypes) > maxSubtypes {
		most = maxSubtypes
		b.fold(foldedMembers, at.part)
	}
	built.More = max(len(subtypes)-most, 0)
	for _, subtype := range subtypes[:len(subtypes)-built.More] {
		name := subtype.Schema.Node().Name()
		built.Options = append(built.Options, &node{Ref: name, attributes: attributes{When: subtype.Tags}})
		b.charsLeft -= len(name)
	}
	n.Unions = append(n.Unions, built)
}

func (b *builder) option(option jsonschema.Option, parent *node, at position, sole bool) *node {
	shape := option.Schema.Shape()
	n := b.node(shape, at)
	n.When = option.Tags
	if len(shape.Unions) == 0 && len(n.Requires) == 0 {
		n.Type = cmp.Or(n.Type, parent.Type)
	}
	text := shape.Description
	if shape.Items != nil {
		text = shape.Explanation()
	}
	if len(shape.Enum) > 0 {
		text = cmp.Or(text, shape.Title)
	}
	// What a named schema says of itself can be read under its name, so it is not worth a line.
	isNamed := n.Ref != "" || n.Schema != "" && len(shape.Enum) == 0
	wouldBeLost := n.SameAs == "" && (!isNamed || shape.DescribedInPlace())
	isOpenObject := n.Schema != "" && len(shape.Properties) > 0
	if text != at.described && (wouldBeLost || isOpenObject) {
		at.level = max(at.level, 1)
		at.subject = sole && shape.DescribedInPlace()
		n.Description = b.describe(text, at)
		n.needsLine = wouldBeLost && n.Description != ""
	}
	return n
}
