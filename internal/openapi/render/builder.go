package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

const (
	maxFieldNames = 12
	// shortEnum is the most values of a named enum that are repeated wherever it is used.
	shortEnum = 12
)

// A builder turns shapes into nodes, in one style.
type builder struct {
	style
	// charsLeft is the characters left. Once it is negative the result is dropped, so any work may be skipped.
	charsLeft int
	// opened holds the part at which each schema is shown.
	opened map[*jsonschema.Schema]string
	// pending holds the objects whose fields are still to be built.
	pending []func()
	// folds holds, by kind, the first part at which something was left out.
	folds       [foldKinds]string
	foldedNamed bool
}

// A position says where in an answer a node is, and which style applies there.
type position struct {
	*schemaStyle
	part string
	// level counts the objects around the node.
	level int
	// nested is the kind of fold to report when nested fields are left out here.
	nested fold
	// inRequest marks a request, in which a read-only field is not required.
	inRequest bool
	// inEvents marks server-sent events, whose data a call parses. It is shown by its contentSchema.
	inEvents bool
	// subject marks the node that the caller asked for by name. It is never folded, and its first skip members are
	// left out, which is how a long list is paged.
	subject bool
	skip    int
	// described is the description on the line of the field, which the options of its unions need not repeat.
	described string
}

func (at position) field(name string) position {
	at.part = strings.TrimPrefix(at.part+"."+name, ".")
	at.level++
	at.subject = false
	at.skip = 0
	return at
}

func (b *builder) fold(kind fold, part string) {
	b.folds[kind] = cmp.Or(b.folds[kind], part)
}

// tree builds a shape level by level, so that a schema that occurs twice is opened where it is least deep.
func (b *builder) tree(shape *jsonschema.Shape, at position) *node {
	root := b.node(shape, at)
	for i := 0; i < len(b.pending) && b.charsLeft >= 0; i++ {
		b.pending[i]()
	}
	b.pending = b.pending[:0]
	return root
}

func (b *builder) node(shape *jsonschema.Shape, at position) *node {
	n := &node{attributes: attributesOf(shape, at), Type: strings.Join(shape.Types.Names(), "|")}
	b.charsLeft -= len("x: any\n") + at.level
	if b.charsLeft < 0 {
		return n
	}
	if shape.Never {
		n.Type = "never"
	}
	if !isSimple(shape) && !b.open(n, shape, at) {
		return n
	}
	n.Format = shape.Format
	b.enum(n, shape, at)
	if hasFields(shape) {
		b.pending = append(b.pending, func() { b.fields(n, shape, at) })
	}
	for _, item := range shape.Tuple {
		n.Tuple = append(n.Tuple, b.node(item.Shape(), at))
	}
	if shape.Items != nil {
		n.Items = b.node(shape.Items.Shape(), at)
	}
	if shape.Additional != nil && !hasFields(shape) {
		n.Values = b.node(shape.Additional.Shape(), at)
	}
	b.unions(n, shape, at)
	b.subtypes(n, shape, at)
	return n
}

// open reports whether the contents of a shape are shown here. If not, it turns n into a reference or a folded
// object.
func (b *builder) open(n *node, shape *jsonschema.Shape, at position) bool {
	first, repeated := b.opened[shape.ID]
	tooDeep := at.level >= at.depth && !at.subject && len(shape.Enum) == 0
	switch {
	case shape.Name != "" && (repeated || tooDeep):
		n.Ref = shape.Name
		n.attributes = n.perUse()
		if !repeated {
			b.fold(at.nested, at.part)
			b.foldedNamed = true
		}
		b.charsLeft -= len(n.Ref)
		return false
	case repeated:
		n.SameAs = cmp.Or(first, "the root")
		n.attributes = n.perUse()
		return false
	case tooDeep && at.level > 0 && hasFields(shape):
		b.foldObject(n, shape, at)
		return false
	}
	b.opened[shape.ID] = at.part
	n.Schema = shape.Name
	return true
}

func (b *builder) foldObject(n *node, shape *jsonschema.Shape, at position) {
	n.Folded = true
	b.fold(at.nested, at.part)
	if !at.names {
		return
	}
	for _, p := range shape.Properties {
		if len(n.FieldNames) >= maxFieldNames && !p.Required {
			n.More++
			continue
		}
		n.FieldNames = append(n.FieldNames, p.Name+star(p.Required))
		b.charsLeft -= len(p.Name)
	}
}

func (b *builder) fields(n *node, shape *jsonschema.Shape, at position) {
	properties, more := window(b, propertiesOf(shape), at)
	n.More = more
	for _, p := range properties {
		b.charsLeft -= len(p.Name)
		if b.charsLeft < 0 {
			return
		}
		child := p.Schema.Shape()
		if at.inEvents && p.Name == "data" {
			child = cmp.Or(p.Schema.Content(), p.Schema).Shape()
		}
		below := at.field(p.Name)
		below.described = child.Explanation()
		f := field{p.Name, p.Required && (!at.inRequest || !child.ReadOnly), b.node(child, below)}
		f.Description = b.describe(below.described, below)
		n.Fields = append(n.Fields, f)
	}
}

// window returns the members of a list that the style shows, and counts those after them.
func window[T any](b *builder, members []T, at position) (shown []T, more int) {
	members = members[min(at.skip, len(members)):]
	if len(members) <= b.members {
		return members, 0
	}
	b.fold(foldedMembers, fmt.Sprintf("%s[%d:]", at.part, at.skip+b.members))
	return members[:b.members], len(members) - b.members
}

func (b *builder) enum(n *node, shape *jsonschema.Shape, at position) {
	if !at.subject && len(shape.Enum) > at.enum {
		n.Enum = shape.Enum[:at.enum]
		n.More = len(shape.Enum) - at.enum
		b.fold(foldedValues, at.part)
	} else {
		n.Enum, n.More = window(b, shape.Enum, at)
	}
	for _, value := range n.Enum {
		b.charsLeft -= len(value)
	}
}
