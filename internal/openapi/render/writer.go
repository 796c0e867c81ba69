package render

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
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

// Labelled writes pairs of a label and a value, one a line, leaving out those without a value.
func Labelled(pairs ...string) string {
	var w writer
	w.labelled(pairs...)
	return strings.TrimSuffix(w.String(), "\n")
}

func (w *writer) labelled(pairs ...string) {
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			w.line(0, pair[0], ": ", pair[1])
		}
	}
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
		names[expression] = append(names[expression], name)
		if len(names[expression]) == 1 {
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

// fitsOneLine reports whether at most so many options have lines of their own, and none needs one for its description.
func (u union) fitsOneLine(withLines int) bool {
	for _, option := range u.Options {
		if option.needsLine {
			return false
		}
		if option.hasLines() {
			withLines--
		}
	}
	return withLines >= 0
}

func (u union) expression() string {
	options := slices.Compact(texts(u.Options, (*node).expression))
	if u.More > 0 {
		options = append(options, more(u.More))
	}
	return strings.Join(options, " | ")
}

// texts returns the text of each item.
func texts[T any](items []T, text func(T) string) []string {
	result := make([]string, len(items))
	for i, item := range items {
		result[i] = text(item)
	}
	return result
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
