package inputschema

import (
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

// A node is one schema of the output. It starts folded, saying only what kind of value it takes, and
// gets its structure if there is room.
type node struct {
	shape  *jsonschema.Shape
	parent *node
	// depth counts the objects between the node and a parameter or top-level body field.
	depth int
	// direction tells a patch from a whole value.
	direction jsonschema.Direction

	// types is empty for a value of any type.
	types       jsonschema.Types
	description string
	// keywords are members that are ready to write, such as `"format":"date"`.
	keywords []string
	structure
}

type structure struct {
	properties        []member
	required          []string
	items, additional *node
	// unions each list options of which a value must match one.
	unions [][]*node
}

type member struct {
	name string
	*node
}

func (s *structure) add(name string, n *node, required bool) {
	s.properties = append(s.properties, member{name, n})
	if required {
		s.required = append(s.required, name)
	}
}

// children returns the nodes one level down.
func (s *structure) children() []*node {
	var children []*node
	for _, p := range s.properties {
		children = append(children, p.node)
	}
	for _, child := range []*node{s.items, s.additional} {
		if child != nil {
			children = append(children, child)
		}
	}
	for _, options := range s.unions {
		children = append(children, options...)
	}
	return children
}

// isRecursive reports whether the node's schema is also that of a node around it.
func (n *node) isRecursive() bool {
	for outer := n.parent; outer != nil; outer = outer.parent {
		if outer.shape != nil && outer.shape.ID == n.shape.ID {
			return true
		}
	}
	return false
}

func (n *node) size() int { return len(n.appendTo(nil)) }

func (n *node) appendTo(dst []byte) []byte {
	dst = n.appendTypes(append(dst, '{'))
	for _, keyword := range n.keywords {
		dst = append(rawjson.Separate(dst), keyword...)
	}
	if n.description != "" {
		dst = rawjson.Quote(rawjson.AppendName(dst, "description"), n.description)
	}
	if len(n.properties) > 0 {
		dst = append(rawjson.AppendName(dst, "properties"), '{')
		for _, p := range n.properties {
			dst = p.appendTo(rawjson.AppendName(dst, p.name))
		}
		dst = append(dst, '}')
	}
	if len(n.required) > 0 {
		dst = appendStrings(rawjson.AppendName(dst, "required"), n.required)
	}
	if n.items != nil {
		dst = n.items.appendTo(rawjson.AppendName(dst, "items"))
	} else if n.showsTypes() && n.types.Has(jsonschema.Array) {
		dst = append(rawjson.AppendName(dst, "items"), "{}"...) // Some clients reject an array without.
	}
	if n.additional != nil {
		dst = n.additional.appendTo(rawjson.AppendName(dst, "additionalProperties"))
	}
	return append(appendUnions(dst, n.unions), '}')
}

// showsTypes is false where a list of types would only repeat those of a union's options.
func (n *node) showsTypes() bool {
	several := n.types&(n.types-1) != 0
	return n.types != 0 && (!several || len(n.unions) == 0 || n.shape.Types != 0)
}

func (n *node) appendTypes(dst []byte) []byte {
	if !n.showsTypes() {
		return dst
	}
	dst = rawjson.AppendName(dst, "type")
	names := n.types.Names()
	if len(names) > 1 {
		return appendStrings(dst, names)
	}
	return rawjson.Quote(dst, names[0])
}

// appendUnions writes a oneOf as anyOf too, since folded options may no longer exclude each other.
func appendUnions(dst []byte, unions [][]*node) []byte {
	if len(unions) == 0 {
		return dst
	}
	dst = append(rawjson.AppendName(dst, "anyOf"), '[')
	for _, option := range unions[0] {
		dst = option.appendTo(rawjson.Separate(dst))
	}
	dst = append(dst, ']')
	if len(unions) > 1 {
		dst = append(rawjson.AppendName(dst, "allOf"), "[{"...)
		dst = append(appendUnions(dst, unions[1:]), "}]"...)
	}
	return dst
}

func appendStrings(dst []byte, texts []string) []byte {
	dst = append(dst, '[')
	for _, text := range texts {
		dst = rawjson.Quote(rawjson.Separate(dst), text)
	}
	return append(dst, ']')
}
