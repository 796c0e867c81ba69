package typedoc

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

// doc converts the comment of a declaration or signature, with those of its parameters.
func (r *reflection) doc() model.Doc {
	doc := model.Doc{Text: r.Comment.text()}
	for _, p := range r.typeParameters() {
		doc.Note(model.TypeParam, p.Name, p.Comment.text())
	}
	for _, p := range nonNil(r.Parameters) {
		doc.Note(model.Param, p.Name, p.Comment.text())
		p.Type.noteParts(&doc, model.Param, p.Name+".")
	}
	for _, t := range intersected(r.Type) {
		// The fields of an alias or variable that is an object are listed as its members.
		if !isObject(t) || r.kind() != kindTypeAlias && r.kind() != kindVariable {
			t.noteParts(&doc, "field", "")
		}
	}
	if r.Comment == nil {
		return doc
	}
	doc.Note(model.Returns, "", strings.TrimSpace(r.Comment.Returns))
	for _, t := range slices.Concat(r.Comment.BlockTags, r.Comment.Tags) {
		doc.Note(label(t.Tag), t.Name, strings.TrimSpace(textOf(t.Content)+t.Text))
	}
	doc.Note("tags", "", strings.Join(r.Comment.ModifierTags, " "))
	return doc
}

// noteParts adds the comments inside a type that is written in place: on the fields of its objects, and on
// the options of its unions.
func (t *typeNode) noteParts(doc *model.Doc, label, prefix string) {
	const longestPrefix = 200 // Ends the walk in a type that is nested beyond reason.
	if t == nil || len(prefix) > longestPrefix {
		return
	}
	for i, option := range t.Types[:min(len(t.ElementSummaries), len(t.Types))] {
		if option != nil {
			doc.Note("option", cmp.Or(string(option.Value), option.Name, strconv.Itoa(i+1)), textOf(t.ElementSummaries[i]))
		}
	}
	if t.Declaration != nil {
		for _, field := range nonNil(t.Declaration.Children) {
			doc.Note(label, prefix+field.Name, field.Comment.text())
			field.Type.noteParts(doc, label, prefix+field.Name+".")
		}
	}
	for _, inner := range slices.Concat(t.Types, t.TypeArguments, []*typeNode{t.ElementType, t.Target.node}) {
		inner.noteParts(doc, label, prefix)
	}
}

// label gives a block tag the name that the other languages use for it.
func label(tag string) string {
	tag = strings.TrimPrefix(tag, "@")
	switch tag {
	case "return":
		return model.Returns
	case "defaultValue":
		return "default"
	case "typeParam", "template":
		return model.TypeParam
	}
	return tag
}

func (c *comment) text() string {
	if c == nil {
		return ""
	}
	return strings.TrimSpace(textOf(c.Summary) + c.ShortText + "\n\n" + c.Text)
}

func textOf(parts []part) string {
	return prose.UnixLines(join(parts, func(p part) string { return p.Text }, ""))
}
