package wire

import (
	"strconv"
	"strings"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

func delimiter(style spec.Style) string {
	switch style {
	case spec.SpaceDelimited:
		return " "
	case spec.PipeDelimited:
		return "|"
	case spec.TabDelimited:
		return "\t"
	default:
		return ","
	}
}

// A styler writes values in one style, for one part of a request.
type styler struct {
	spec.Serialization
	name, value escape
}

// list returns the items of an array, the names and values of an object, or a scalar alone.
func (s styler) list(value tree.Node) []string {
	if !value.IsComposite() {
		return []string{s.value(text(value))}
	}
	var texts []string
	for item := range value.Items() {
		if !item.IsUnset() {
			texts = append(texts, s.item(item))
		}
	}
	for name, member := range value.Members() {
		if !member.IsUnset() {
			texts = append(texts, s.value(name), s.value(text(member)))
		}
	}
	return texts
}

func (s styler) item(item tree.Node) string {
	if s.Items != nil {
		return styler{*s.Items, s.name, s.value}.joined(item)
	}
	return s.value(text(item))
}

func (s styler) joined(value tree.Node) string {
	separator := delimiter(s.Style)
	if separator != "," {
		separator = s.name(separator)
	}
	return strings.Join(s.list(value), separator)
}

// pairs writes a value for a query, a cookie or a form.
func (s styler) pairs(name string, value tree.Node) []pair {
	switch {
	case s.Style == spec.DeepObject:
		return s.deep(nil, name, value)
	case !s.Explode || !value.IsComposite():
		return []pair{{s.name(name), s.joined(value)}}
	case value.Kind() == '[':
		return s.repeated(nil, name, value)
	}
	var pairs []pair
	for key, member := range value.Members() {
		pairs = s.repeated(pairs, key, member)
	}
	return pairs
}

// repeated adds a pair for each item of an array, or one for any other value.
func (s styler) repeated(pairs []pair, name string, value tree.Node) []pair {
	for _, item := range itemsOf(value) {
		pairs = append(pairs, pair{s.name(name), s.item(item)})
	}
	return pairs
}

// itemsOf returns the items of an array, or else the value alone, without any null.
func itemsOf(value tree.Node) []tree.Node {
	if value.Kind() != '[' && !value.IsUnset() {
		return []tree.Node{value}
	}
	var items []tree.Node
	for item := range value.Items() {
		if !item.IsUnset() {
			items = append(items, item)
		}
	}
	return items
}

// deep writes the deepObject style. OpenAPI defines only one level, so deeper ones follow common practice:
// items[0][price].
func (s styler) deep(pairs []pair, name string, value tree.Node) []pair {
	if !value.IsComposite() {
		return append(pairs, pair{s.name(name), s.value(text(value))})
	}
	for key, member := range value.Members() {
		pairs = s.deep(pairs, name+"["+key+"]", member)
	}
	index := 0
	for item := range value.Items() {
		pairs = s.deep(pairs, name+"["+strconv.Itoa(index)+"]", item)
		index++
	}
	return pairs
}

// inline writes a value for a path or a header.
func (s styler) inline(name string, value tree.Node) string {
	if s.Style == spec.Matrix {
		var text strings.Builder
		for _, p := range s.pairs(name, value) {
			text.WriteString(";" + p.name)
			if p.value != "" {
				text.WriteString("=" + p.value)
			}
		}
		return text.String()
	}
	prefix := ""
	separator := ","
	if s.Style == spec.Label {
		prefix = "."
		separator = "."
	}
	switch {
	case !s.Explode:
		return prefix + s.joined(value)
	case value.Kind() == '{':
		return prefix + join(s.pairs(name, value), separator)
	default:
		return prefix + strings.Join(s.list(value), separator)
	}
}

// styled returns the styler and value of an argument. One that has a media type is a single string.
func (a argument) styled(name, value escape) (styler, tree.Node) {
	if a.MediaType == "" {
		return styler{a.Serialization, name, value}, a.value
	}
	return styler{name: name, value: value}, parsed(rawjson.Quote(nil, content(a.MediaType, a.Encodings, a.value)))
}

// content writes a value in a media type.
func content(mediaType string, encodings map[string]spec.Encoding, value tree.Node) string {
	switch {
	case spec.IsJSON(mediaType):
		return string(value.Compact())
	case spec.Essence(mediaType) == spec.FormType && value.Kind() == '{':
		return urlEncoded(encodings, value)
	default:
		return text(value)
	}
}

// A pair is a name and a value in a query, a cookie or a form.
type pair struct{ name, value string }

func join(pairs []pair, separator string) string {
	var text strings.Builder
	for i, p := range pairs {
		if i > 0 {
			text.WriteString(separator)
		}
		text.WriteString(p.name)
		text.WriteByte('=')
		text.WriteString(p.value)
	}
	return text.String()
}
