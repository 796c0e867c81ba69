package wire

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"strconv"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/text/lazy"
)

var (
	xmlName = lazy.Regexp(`^[\pL_][\pL\pN\pM_.:-]*$`)
	// notInXML matches the characters that XML 1.0 cannot hold, even escaped.
	notInXML = lazy.Regexp(`[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]`)
)

// An xmlWriter writes a value by the "xml" hints of its schema.
type xmlWriter struct {
	*builder
	out bytes.Buffer
}

// An xmlValue is a value with its schema's shape, its place, and the name that it has unless a hint gives another.
type xmlValue struct {
	tree.Node
	shape      *jsonschema.Shape
	path, name string
}

func (v xmlValue) hint(name string) string { return v.shape.XML.Get(name).Text() }

// nodeType returns what OpenAPI 3.2 calls so, also from the hints of earlier versions.
func (v xmlValue) nodeType() string {
	switch {
	case v.hint("nodeType") != "":
		return v.hint("nodeType")
	case v.hint("attribute") == "true":
		return "attribute"
	case v.hint("x-text") == "true":
		return "text"
	case v.Kind() == '[' && v.hint("wrapped") != "true":
		return "none"
	default:
		return "element"
	}
}

// children returns the items of an array, or the members of an object in the schema's order, which XML may depend on.
func (v xmlValue) children() []xmlValue {
	var children []xmlValue
	itemName := v.name
	if v.nodeType() == "element" {
		itemName = cmp.Or(v.hint("name"), v.name)
	}
	for item := range v.Items() {
		children = append(children, xmlValue{item, v.shape.Items.Shape(), v.path + "[" + strconv.Itoa(len(children)) + "]", itemName})
	}
	taken := map[string]bool{}
	add := func(name string, member tree.Node) {
		if member.Exists() && !taken[name] {
			taken[name] = true
			children = append(children, xmlValue{member, fieldShape(v.shape, name), v.path + "." + name, name})
		}
	}
	for _, field := range v.shape.Fields() {
		add(field.Name, v.Get(field.Name))
	}
	for name, member := range v.Members() {
		add(name, member)
	}
	return children
}

func (b *builder) writeXML(s *jsonschema.Schema) {
	root := xmlValue{b.validated(s, b.inlineBinaries), s.Shape(), "body", s.Shape().Name}
	// A schema that is written in place and has one field describes the document, and the field its root.
	unnamed := root.name == "" && root.hint("name") == ""
	if children := root.children(); (unnamed || root.hint("nodeType") == "none") && len(children) == 1 && children[0].Kind() == '{' && root.Kind() == '{' {
		root = children[0]
	} else if unnamed {
		b.Refuse("body", "the spec does not name the root element; pass the XML document as a string")
		return
	}
	w := xmlWriter{builder: b}
	w.element(root)
	b.Body = w.out.Bytes()
}

func (w *xmlWriter) element(v xmlValue) {
	name := w.qualifiedName(v)
	w.out.WriteString("<" + name)
	declared := map[string]bool{}
	w.declare(v, declared)
	children := v.children()
	for _, child := range children {
		if child.nodeType() == "attribute" && !child.IsUnset() {
			if child.hint("prefix") != "" {
				w.declare(child, declared)
			}
			w.attribute(child.path, w.qualifiedName(child), text(child.Node))
		}
	}
	if v.Kind() == 'n' {
		w.out.WriteString(` xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"`)
	}
	w.out.WriteByte('>')
	w.content(v, children)
	w.out.WriteString("</" + name + ">")
}

func (w *xmlWriter) content(v xmlValue, children []xmlValue) {
	if !v.IsComposite() {
		w.escaped(v.path, text(v.Node))
	}
	for _, child := range children {
		switch child.nodeType() {
		case "attribute":
		case "text", "cdata", "none":
			w.content(child, child.children())
		default:
			w.element(child)
		}
	}
}

func (w *xmlWriter) qualifiedName(v xmlValue) string {
	name := cmp.Or(v.hint("name"), v.name)
	if prefix := v.hint("prefix"); prefix != "" {
		name = prefix + ":" + name
	}
	if !xmlName().MatchString(name) {
		w.Refuse(v.path, "%.60q cannot be a name in XML; pass the XML document as a string", name)
	}
	return name
}

// declare writes a value's namespace, unless the element has that prefix already.
func (w *xmlWriter) declare(v xmlValue, declared map[string]bool) {
	name := "xmlns"
	if prefix := v.hint("prefix"); prefix != "" {
		name += ":" + prefix
	}
	if v.hint("namespace") != "" && !declared[name] {
		declared[name] = true
		w.attribute(v.path, name, v.hint("namespace"))
	}
}

func (w *xmlWriter) attribute(path, name, value string) {
	w.out.WriteString(" " + name + `="`)
	w.escaped(path, value)
	w.out.WriteByte('"')
}

func (w *xmlWriter) escaped(path, text string) {
	if notInXML().MatchString(text) {
		w.Refuse(path, "XML cannot hold a control character")
	}
	_ = xml.EscapeText(&w.out, []byte(text)) // A buffer takes every write.
}
