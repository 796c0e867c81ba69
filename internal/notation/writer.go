package notation

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"
)

// wideObject is the number of fields from which those of one type share a line, which saves a third.
const wideObject = 300

// A writer writes nodes as indented lines.
type writer struct{ strings.Builder }

// line writes one line. No text from a spec can start another.
func (w *writer) line(indent int, pieces ...string) {
	for range indent {
		w.WriteString("  ")
	}
	for _, piece := range pieces {
		w.WriteString(OneLine(piece))
	}
	w.WriteByte('\n')
}

// OneLine escapes the line ends and other control characters of a name, so that it stays on its line.
func OneLine(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

// entry writes a line that ends in a node's type and description, and what belongs below it.
func (w *writer) entry(indent int, label string, n *node) {
	w.line(indent, label, n.expression(), dash(n.Description))
	w.below(indent+1, n)
}

func (w *writer) below(indent int, n *node) {
	w.fields(indent, n.Fields)
	if len(n.Fields) > 0 && n.More > 0 {
		w.line(indent, more(n.More))
	}
	for i, element := range n.elements() {
		if i < len(n.Tuple) && element.hasLines() {
			w.entry(indent, "["+strconv.Itoa(i)+"]: ", element)
		} else {
			w.below(indent, element)
		}
	}
	for _, u := range n.Unions {
		w.union(indent, n, u)
	}
}

func (w *writer) fields(indent int, fields []field) {
	var types []string
	names := map[string][]string{}
	for _, f := range fields {
		name := f.Name + star(f.Required)
		if len(fields) < wideObject || f.Description != "" || f.hasLines() {
			w.entry(indent, name+": ", f.node)
			continue
		}
		expression := f.expression()
		if names[expression] = append(names[expression], name); len(names[expression]) == 1 {
			types = append(types, expression)
		}
	}
	for _, expression := range types {
		w.line(indent, strings.Join(names[expression], ", "), ": ", expression)
	}
}

func (w *writer) union(indent int, n *node, u union) {
	switch {
	case n.isInlineUnion():
		for _, option := range u.Options {
			w.below(indent, option)
		}
	case u.fitsOneLine(0):
		w.line(indent, u.Kind, ": ", u.expression())
	default:
		w.line(indent, u.Kind, ":")
		for _, option := range u.Options {
			w.entry(indent+1, "- ", option)
		}
		if u.More > 0 {
			w.line(indent+1, more(u.More))
		}
	}
}

// hasLines reports whether anything is written below the node's own line.
func (n *node) hasLines() bool {
	if len(n.Fields) > 0 || slices.ContainsFunc(n.elements(), (*node).hasLines) {
		return true
	}
	return len(n.Unions) > 0 && (len(n.Unions) > 1 || len(n.Enum)+len(n.elements()) > 0 || !n.Unions[0].fitsOneLine(0))
}

// isInlineUnion reports whether the node is just "a | b". Lines below it then belong to the one option that has any.
func (n *node) isInlineUnion() bool {
	return len(n.Unions) == 1 && n.Unions[0].Kind != "subtypes" && len(n.Fields)+len(n.Enum)+len(n.elements()) == 0 && n.Unions[0].fitsOneLine(1)
}

// fitsOneLine reports whether at most so many options have lines of their own, and no value needs describing.
func (u union) fitsOneLine(withLines int) bool {
	for _, option := range u.Options {
		if len(option.Enum) > 0 && option.Description != "" {
			return false
		}
		if option.hasLines() {
			withLines--
		}
	}
	return withLines >= 0
}

func (u union) expression() string {
	var options []string
	for _, option := range u.Options {
		options = append(options, option.expression())
	}
	if options = slices.Compact(options); u.More > 0 {
		options = append(options, more(u.More))
	}
	return strings.Join(options, " | ")
}

// expression returns the node's type with its facts, such as "[]string (maxItems 3)".
func (n *node) expression() string {
	text, notes := n.typeName(), n.notes()
	if n.Nullable && text != "any" {
		text += " | null"
	}
	switch {
	case len(notes) == 0:
		return text
	case text == "any" && len(n.Requires) > 0:
		return "(" + strings.Join(notes, ", ") + ")"
	case n.isInlineUnion():
		text = "(" + text + ")"
	}
	return text + " (" + strings.Join(notes, ", ") + ")"
}

func (n *node) typeName() string {
	var text string
	switch {
	case n.Ref != "":
		return "$ref(" + n.Ref + ")"
	case n.SameAs != "":
		return "same as " + n.SameAs
	case n.Folded && len(n.FieldNames) == 0:
		return "object{…}"
	case n.Folded:
		return "object{" + list(n.FieldNames, n.More) + "}"
	case len(n.Enum) > 0:
		values := make([]string, len(n.Enum))
		for i, value := range n.Enum {
			values[i] = literal(value)
		}
		text = "enum(" + list(values, n.More) + ")"
	case n.isInlineUnion():
		text = n.Unions[0].expression()
	case len(n.Unions) > 0 && n.Type == "", len(n.Fields)+len(n.Unions) > 0 && n.Type == "object":
		return cmp.Or(n.Schema, n.Type, "union")
	default:
		text = n.types()
	}
	if n.Schema != "" {
		return n.Schema + " = " + text
	}
	return text
}

func (n *node) types() string {
	names := strings.Split(cmp.Or(n.Type, "any"), "|")
	for i, name := range names {
		switch {
		case name == "array" && len(n.Tuple) > 0:
			items := make([]string, len(n.Tuple))
			for j, item := range n.Tuple {
				items[j] = item.expression()
			}
			if n.Items != nil && n.Items.Type != "never" {
				items = append(items, "…"+n.Items.element())
			}
			names[i] = "[" + strings.Join(items, ", ") + "]"
		case name == "array":
			names[i] = "[]" + n.Items.element()
		case name == "object" && n.Values != nil:
			names[i] = "map[string]" + n.Values.element()
		case n.Format != "" && n.Format != name && i == 0:
			names[i] += "(" + n.Format + ")"
		}
	}
	return strings.Join(names, " | ")
}

// element returns the expression of an array's items or a map's values, in brackets if it has several parts.
func (n *node) element() string {
	if n == nil {
		return "any"
	}
	text := n.expression()
	if strings.Contains(text, " | ") || strings.Contains(text, " (") || strings.Contains(text, " = ") {
		return "(" + text + ")"
	}
	return text
}

func (f facts) notes() []string {
	var notes []string
	note := func(applies bool, label, value string) {
		if applies {
			notes = append(notes, label+value)
		}
	}
	note(len(f.When) > 0, "when ", strings.Join(f.When, " or "))
	note(f.Discriminator != "", "discriminator ", f.Discriminator)
	note(f.Deprecated, "deprecated", "")
	note(f.ReadOnly, "read-only", "")
	note(f.WriteOnly, "write-only", "")
	for _, limit := range f.Limits {
		notes = append(notes, strings.TrimSuffix(limit.Keyword+" "+limit.Value, " true"))
	}
	note(f.Pattern != "", "pattern ", f.Pattern)
	note(f.Default != nil, "default ", literal(f.Default))
	note(len(f.Requires) > 0, "requires ", strings.Join(f.Requires, " and "))
	note(f.Fault != "", "unresolved: ", f.Fault)
	return notes
}

// literal returns a JSON value as text, with quotes only around a string that could be misread without them.
func literal(value jsontext.Value) string {
	if value.Kind() != '"' {
		return string(value)
	}
	text := string(value[1 : len(value)-1])
	if text == "" || strings.ContainsAny(text, `,()|\`) || strings.TrimSpace(text) != text || jsontext.Value(text).IsValid() {
		return string(value)
	}
	return text
}

func list(items []string, rest int) string {
	if rest > 0 {
		items = append(slices.Clip(items), more(rest))
	}
	return strings.Join(items, ", ")
}

func more(n int) string { return "… " + strconv.Itoa(n) + " more" }

func star(required bool) string {
	if required {
		return "*"
	}
	return ""
}

func dash(description string) string {
	if description == "" {
		return ""
	}
	return " — " + description
}
