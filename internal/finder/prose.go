package finder

import "strings"

const (
	// maxSentenceBytes cuts a first sentence that never ends.
	maxSentenceBytes = 200
	// maxDescriptionBytes leaves out the tail of a long description, which is mostly examples and boilerplate.
	maxDescriptionBytes = 2000
)

func firstSentence(text string) string {
	text, _, _ = strings.Cut(strings.TrimSpace(text[:min(len(text), maxSentenceBytes)]), "\n\n")
	text, _, _ = strings.Cut(text, ". ")
	text, _, _ = strings.Cut(text, ".\n")
	text, _, _ = strings.Cut(text, "。")
	return text
}

// plainText returns the head of a description without its HTML tags and the targets of its Markdown
// links, whose words say nothing.
func plainText(text string) string {
	text = text[:min(len(text), maxDescriptionBytes)]
	var plain strings.Builder
	for {
		at := strings.IndexAny(text, "<]")
		if at < 0 {
			break
		}
		plain.WriteString(text[:at])
		end := 0
		if text[at] == '<' {
			end = strings.IndexByte(text[at:], '>')
		} else if strings.HasPrefix(text[at:], "](") {
			end = strings.IndexByte(text[at:], ')')
		}
		plain.WriteByte(' ')
		text = text[at+max(end, 0)+1:]
	}
	if plain.Len() == 0 {
		return text
	}
	plain.WriteString(text)
	return strings.TrimSpace(plain.String())
}
