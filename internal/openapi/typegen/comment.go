package typegen

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

// maxDocBytes keeps a manual that is pasted into a description out of the code.
const maxDocBytes = 600

// A doc is what a comment says. Its text is safe on one line of either language's comments.
type doc struct {
	text       string
	deprecated bool
}

// docOf describes a shape, and then those options of its unions that have no declaration to do so.
func docOf(shape *jsonschema.Shape) doc {
	explanation := shape.Explanation()
	text := firstParagraph(cmp.Or(explanation, shape.Title))
	for _, option := range shape.DescribedOptions() {
		if len(text) > maxDocBytes {
			break
		}
		if option.Description != explanation && (option.Name != "" || len(option.Properties) == 0) {
			text += " [" + labelOf(option) + "] " + firstParagraph(option.Description)
		}
	}
	return newDoc(text, shape.Deprecated)
}

// labelOf tells an option from the others in a comment: by its name, its values or its type.
func labelOf(option *jsonschema.Shape) string {
	values := spellEach(option.Enum, func(value jsontext.Value) string { return string(value) })
	return cmp.Or(option.Name, strings.Join(values, ", "), strings.Join(option.Types.Names(), " or "), "any")
}

func firstParagraph(text string) string {
	paragraph, _, _ := strings.Cut(strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")), "\n\n")
	return paragraph
}

// newDoc keeps the first paragraph of a description.
func newDoc(description string, deprecated bool) doc {
	paragraph := firstParagraph(description)
	if len(paragraph) > maxDocBytes {
		paragraph = strings.ToValidUTF8(paragraph[:maxDocBytes], "") + "…"
	}
	return doc{commentText(paragraph), deprecated}
}

// commentText leaves nothing that could end a comment, hide in it or make it a directive.
func commentText(text string) string {
	text = strings.TrimSpace(strings.Map(func(r rune) rune {
		if (r < ' ' || r > '~') && (unicode.IsSpace(r) || !unicode.IsGraphic(r)) {
			return ' '
		}
		return r
	}, text))
	if strings.Contains(text, "  ") {
		text = strings.Join(strings.Fields(text), " ")
	}
	for _, active := range []string{"*/", "+build", "@ts-"} {
		text = strings.ReplaceAll(text, active, active[:1]+" "+active[1:])
	}
	return text
}
