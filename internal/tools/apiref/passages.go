package apiref

import (
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

const (
	// A long comment is searched in passages, which end at the first empty line after shortestPassage bytes.
	shortestPassage = 300
	longestPassage  = 900
	excerptChars    = 160
)

// comments returns the prose of an item's declarations: everything but examples.
func (c *catalog) comments(it item) (texts []string) {
	for _, decl := range it.Decls {
		doc := c.doc(it, decl)
		texts = append(texts, doc.Text)
		for _, n := range doc.Notes {
			if n.Label != model.Example && n.Label != inheritedLabel {
				texts = append(texts, n.Text)
			}
		}
	}
	return texts
}

// passages cuts a comment between paragraphs, or between the lines of a long one.
func passages(comment string) (all []string) {
	start := 0
	end := 0
	for line := range strings.Lines(comment) {
		size := end - start
		if size > 0 && size+len(line) > longestPassage || size >= shortestPassage && line == "\n" {
			all = append(all, strings.Trim(comment[start:end], "\n"))
			start = end
		}
		end += len(line)
	}
	return append(all, strings.Trim(comment[start:], "\n"))
}

// excerptAt returns about width bytes of a comment, from the start of the line that holds an offset.
func excerptAt(comment string, offset, width int) string {
	start := strings.LastIndexByte(comment[:offset], '\n') + 1
	if earliest := offset - width/2; start < earliest {
		start = earliest + strings.IndexByte(comment[earliest:offset], ' ') + 1
	}
	text := prose.Clip(strings.ToValidUTF8(prose.HeadBytes(comment[start:], 4*width), ""), width)
	if start > 0 {
		return "…" + text
	}
	return text
}
