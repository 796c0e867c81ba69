package inputschema

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// maxValueBytes bounds a default, an example or a pattern.
const maxValueBytes = 120

// A detail says how much the schema shows of each value.
type detail struct {
	// prose is the most characters of a description, and enumBytes the most bytes of an enum.
	prose, enumBytes int
	// constraints adds formats, limits, patterns and defaults to the types.
	constraints, types bool
}

// fold returns the node of a schema without its structure.
func (b *builder) fold(s *jsonschema.Schema, parent *node, depth int, description string) *node {
	shape := s.Shape()
	d := b.detail
	if depth > 0 {
		d.prose = min(d.prose, nestedProse)
		d.enumBytes = min(d.enumBytes, nestedEnumBytes)
	}
	n := &node{shape: shape, parent: parent, depth: depth}
	if parent != nil {
		n.direction = parent.direction
	}
	n.description = shorten(cmp.Or(description, shape.Description), d.prose)
	if !d.types {
		return n
	}
	if shape.Format == "binary" && b.takesFiles {
		n.makeBinary(b.opts.Files)
		return n
	}
	if _, known := b.types[shape]; !known {
		b.types[shape] = typesOf(shape)
	}
	n.types = b.types[shape]
	if n.types != 0 && n.direction.IsPatch() {
		n.types |= jsonschema.Null // It removes a member.
	}
	n.addEnum(d)
	if d.constraints {
		n.addConstraints()
	}
	return n
}

// shorten keeps all of a short text, and of a long one what fits.
func shorten(text string, limit int) string {
	switch {
	case limit == 0:
		return ""
	case limit <= nestedProse && len(text) > limit:
		return prose.Sentence(text, limit)
	default:
		return prose.Clip(text, limit)
	}
}

func (n *node) set(keyword string, value []byte) {
	n.keywords = append(n.keywords, `"`+keyword+`":`+string(value))
}

func (n *node) note(text string) {
	if n.description != "" {
		text = n.description + " (" + text + ")"
	}
	n.description = text
}

// makeBinary describes the ways to give bytes, which have no structure to unfold.
func (n *node) makeBinary(files bool) {
	forms := "{base64|text, filename, contentType}"
	if files {
		forms = "{base64|text|file, filename, contentType}"
	}
	n.shape = nil
	n.types = jsonschema.String | jsonschema.Object
	n.note("binary: the content as a string, or " + forms)
}

// typesOf returns the types worth naming, which are none if any will do.
func typesOf(shape *jsonschema.Shape) jsonschema.Types {
	const all = jsonschema.String | jsonschema.Number | jsonschema.Boolean | jsonschema.Array | jsonschema.Object
	switch types := shape.Allowed(); {
	case types&all == all:
		return 0
	case types.Has(jsonschema.Number):
		return types &^ jsonschema.Integer
	default:
		return types
	}
}

func (n *node) addEnum(d detail) {
	values := n.shape.Enum
	if len(values) == 0 {
		return
	}
	list := []byte{'['}
	for _, value := range values {
		list = append(rawjson.Separate(list), value...)
		if len(list) >= d.enumBytes || !isPlain(value) {
			if d.prose > 0 {
				n.note(fmt.Sprintf("one of %d values, such as %.60s", len(values), string(values[0])))
			}
			return
		}
	}
	if n.types.Has(jsonschema.Null) || n.shape.Nullable {
		list = append(rawjson.Separate(list), "null"...)
	}
	n.set("enum", append(list, ']'))
}

func (n *node) addConstraints() {
	shape := n.shape
	// The width of a number tells a model nothing.
	if shape.Format != "" && len(shape.Format) <= maxValueBytes && !slices.Contains([]string{"int32", "int64", "float", "double"}, shape.Format) {
		n.set("format", rawjson.Quote(nil, shape.Format))
	}
	for _, limit := range shape.Limits {
		if isWorthShowing(limit) {
			n.set(limit.Keyword, []byte(limit.Value))
		}
	}
	if pattern := jsonschema.Undelimited(shape.Pattern); isPortable(pattern) {
		n.set("pattern", rawjson.Quote(nil, pattern))
	}
	if value := shortValue(shape.Default); value != nil {
		n.set("default", value)
	} else if value := shortValue(shape.Example); value != nil && n.description == "" && len(shape.Enum) == 0 && n.depth == 0 {
		n.set("examples", rawjson.Array([]jsontext.Value{value}))
	}
	if shape.Deprecated {
		n.set("deprecated", []byte("true"))
	}
}

// isWorthShowing is false for limits too large for a caller to reach, and those that would make the schema invalid.
func isWorthShowing(limit jsonschema.Limit) bool {
	switch {
	case limit.Keyword == "uniqueItems":
		return true
	case strings.HasSuffix(limit.Keyword, "imum") || limit.Keyword == "multipleOf":
		bound, err := strconv.ParseFloat(limit.Value, 64)
		return err == nil && max(bound, -bound) < 1<<31-1 && (bound > 0 || limit.Keyword != "multipleOf")
	default:
		count, err := strconv.Atoi(limit.Value)
		return err == nil && count > 0 && (count < 1000 || !limit.Upper())
	}
}

// portableEscapes may follow a backslash in every dialect.
const portableEscapes = `dDwWsSbBnrt^$\.*+?()[]{}|/`

// isPortable reports whether the regular expressions of JavaScript and Python can be expected to take a pattern.
func isPortable(pattern string) bool {
	if pattern == "" || len(pattern) > maxValueBytes || strings.Contains(strings.ReplaceAll(pattern, "(?:", ""), "(?") {
		return false
	}
	for i := 0; i < len(pattern)-1; i++ {
		if pattern[i] == '\\' {
			i++
			if !strings.ContainsRune(portableEscapes, rune(pattern[i])) {
				return false
			}
		}
	}
	_, err := syntax.Parse(pattern, syntax.Perl)
	return err == nil
}

// shortValue returns a value that is short enough to show, or nil.
func shortValue(n tree.Node) jsontext.Value {
	if n.IsUnset() || len(n.Raw()) > maxValueBytes || !isPlain(n.Raw()) {
		return nil
	}
	return n.Compact()
}

// isPlain reports whether every client can read a value, and will not take it for a reference.
func isPlain(value jsontext.Value) bool {
	return !bytes.Contains(value, []byte(`"$ref"`)) && value.IsValid()
}
