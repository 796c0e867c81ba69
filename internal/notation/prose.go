package notation

import (
	"strings"
	"unicode/utf8"

	"github.com/apishelf/apishelf/internal/schema"
	"github.com/apishelf/apishelf/internal/tool"
)

const longestSentence = 160

// descriptionOf returns a shape's description, or else that of its nameless items.
func descriptionOf(shape *schema.Shape) string {
	if shape.Description == "" && shape.Items != nil && shape.Items.Shape().Name == "" {
		return shape.Items.Shape().Description
	}
	return shape.Description
}

// describe returns as much of a description as the style shows at a place.
func (b *builder) describe(text string, at place) string {
	switch {
	case text == "" || b.room < 0:
		return ""
	case at.level > at.described:
		b.fold(foldedDescriptions, at.part)
		return ""
	case b.sentences && (!at.subject || b.members < all):
		var whole bool
		if text, whole = firstSentence(text, longestSentence); !whole {
			b.fold(foldedDescriptions, at.part)
		}
	default:
		text = tool.Clip(tool.Plain(text), all)
	}
	b.room -= utf8.RuneCountInString(text)
	return text
}

// firstSentence also reports whether that is all of the text.
func firstSentence(text string, limit int) (sentence string, whole bool) {
	start := strings.ToValidUTF8(text[:min(len(text), 6*limit)], "") // enough for a sentence full of links
	plain := tool.Plain(start)
	sentence = tool.Sentence(plain, limit)
	return sentence, len(start) == len(text) && len(sentence) >= len(plain)
}
