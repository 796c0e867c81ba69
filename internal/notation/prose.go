package notation

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/prose"
	"github.com/apishelf/apishelf/internal/schema"
)

const (
	longestSentence = 160
	longestExample  = 600
)

// descriptionOf returns a shape's description, or else that of its nameless items.
func descriptionOf(shape *schema.Shape) string {
	if shape.Description == "" && shape.Items != nil && shape.Items.Shape().Name == "" {
		return shape.Items.Shape().Description
	}
	return shape.Description
}

// shortens reports whether prose is cut at a place. What was asked for by name is cut only as a last resort.
func (b *builder) shortens(at place) bool { return b.sentences && (!at.subject || b.members < all) }

// describe returns as much of a description as the style shows at a place.
func (b *builder) describe(text string, at place) string {
	switch {
	case text == "" || b.room < 0:
		return ""
	case at.level > at.described:
		b.fold(foldedDescriptions, at.part)
		return ""
	case b.shortens(at):
		var whole bool
		if text, whole = firstSentence(text, longestSentence); !whole {
			b.fold(foldedDescriptions, at.part)
		}
	default:
		text = prose.Clip(prose.Plain(text), all)
	}
	b.room -= utf8.RuneCountInString(text)
	return text
}

// example returns an example as JSON, or as the text that it is.
func (b *builder) example(value document.Node, at place) string {
	if !value.Exists() {
		return ""
	}
	text := cmp.Or(value.Text(), string(value.Compact()))
	if utf8.RuneCountInString(text) > longestExample && b.shortens(at) {
		text = prose.Clip(text, longestExample)
		b.fold(foldedRequestFields, at.part)
	}
	b.room -= utf8.RuneCountInString(text)
	return text
}

// firstSentence also reports whether that is all of the text.
func firstSentence(text string, limit int) (sentence string, whole bool) {
	start := strings.ToValidUTF8(text[:min(len(text), 6*limit)], "") // enough for a sentence full of links
	plain := prose.Plain(start)
	sentence = prose.Sentence(plain, limit)
	return sentence, len(start) == len(text) && len(sentence) >= len(plain)
}
