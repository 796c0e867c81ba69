package render

import (
	"cmp"
	"unicode/utf8"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/prose"
)

const (
	longestSentence = 160
	longestExample  = 600
)

// shortens reports whether prose is cut at a position. What was asked for by name is cut only as a last resort.
func (b *builder) shortens(at position) bool {
	return b.sentences && (!at.subject || b.members < unlimited)
}

// describe returns as much of a description as the style shows at a position.
func (b *builder) describe(text string, at position) string {
	switch {
	case text == "" || b.charsLeft < 0:
		return ""
	case at.level > at.descriptionDepth:
		b.fold(foldedDescriptions, at.part)
		return ""
	case b.shortens(at):
		sentence := prose.Summary(text, longestSentence)
		if b.folds[foldedDescriptions] == "" && len(sentence) < len(prose.Plain(text)) {
			b.fold(foldedDescriptions, at.part)
		}
		text = sentence
	default:
		text = prose.Clip(prose.Plain(text), unlimited)
	}
	b.charsLeft -= len(text)
	return text
}

// example returns an example as JSON, or as the text that it is.
func (b *builder) example(value tree.Node, at position) string {
	if !value.Exists() {
		return ""
	}
	text := cmp.Or(value.Text(), string(value.Compact()))
	if utf8.RuneCountInString(text) > longestExample && b.shortens(at) {
		text = prose.Clip(text, longestExample)
		b.fold(foldedRequestFields, at.part)
	}
	b.charsLeft -= len(text)
	return text
}
