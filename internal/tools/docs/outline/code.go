package outline

import (
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
)

// Code finds the lines of a page in which markup means nothing: those of code samples in Markdown,
// of literal blocks and comments in reStructuredText, and of comment blocks in AsciiDoc.
type Code struct {
	Format Format
	// closer ends the block that we are in.
	closer string
	// directives counts the open fences of MyST, which hold more Markdown.
	directives int
	// depth is the least indentation of the literal block that we are in, or 0.
	depth int
}

// Holds reports whether a line is one of them. Call it for each line in turn.
func (c *Code) Holds(whole string) bool {
	l := line{text: strings.TrimSpace(whole), indent: prose.Indent(whole)}
	if c.Format == ReStructuredText {
		return c.holdsLiteral(l)
	}
	marks := string(fenceMarks([]byte(l.text)))
	if c.Format == AsciiDoc {
		marks = ""
		if strings.HasPrefix(delimiter(l), "/") {
			marks = l.text
		}
	}
	info := strings.TrimSpace(l.text[len(marks):])
	switch {
	case c.closer != "":
		if info == "" && strings.HasPrefix(marks, c.closer) {
			c.closer = ""
		}
		return true
	case marks == "":
	case strings.HasPrefix(info, "{") && strings.Contains(info, "}") && !hasAnyPrefix(info, "{code", "{.", "{ "):
		c.directives++
	case info == "" && c.directives > 0:
		c.directives--
	default:
		c.closer = marks
	}
	return false
}

func (c *Code) holdsLiteral(l line) bool {
	if l.text == "" || c.depth > 0 && l.indent >= c.depth {
		return c.depth > 0
	}
	c.depth = 0
	name, _ := directive(l.text)
	switch {
	case name != "":
		if isAmong(name, literalDirectives) {
			c.depth = l.indent + 1
		}
	case l.text == ".." || strings.HasPrefix(l.text, ".. ") && !strings.HasPrefix(l.text, ".. _"):
		c.depth = l.indent + 1
	case strings.HasSuffix(l.text, "::"):
		c.depth = l.indent + 1
		if isListItem(l.text) { // The item's next paragraph is indented too.
			c.depth += strings.IndexByte(l.text, ' ') + 1
		}
	}
	return false
}
