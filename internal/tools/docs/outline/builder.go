package outline

import (
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
)

// A builder fills a page with what the reader of a format finds, from top to bottom.
type builder struct {
	*Page
	front metadata
	// anchors stand on lines of their own, from the offset anchorsStart. They belong to whatever comes next.
	anchors      []string
	anchorsStart int
	// ended is the number of terms whose End is set.
	ended int
}

func (b *builder) current() *Section { return &b.Sections[len(b.Sections)-1] }

func (b *builder) addAnchor(id string, start int) {
	if b.anchors == nil {
		b.anchorsStart = start
	}
	b.anchors = append(b.anchors, id)
}

// attachAnchors gives the waiting anchors to the current section. Call it for any text but a heading.
func (b *builder) attachAnchors() {
	b.current().IDs = append(b.current().IDs, b.anchors...)
	b.anchors = nil
}

// addSection opens a section at a heading whose lines span start:body.
func (b *builder) addSection(level int, heading string, start, body int) {
	if b.anchors != nil {
		start = min(start, b.anchorsStart)
	}
	b.endSection(start)
	line := b.current().Line + strings.Count(b.Text[b.current().Start:start], "\n")
	parent := len(b.Sections) - 1
	for b.Sections[parent].Level >= level {
		parent = b.Sections[parent].Parent
	}
	b.Sections = append(b.Sections, Section{Level: level, Heading: heading, Line: line, Parent: parent, Start: start, Body: body})
	b.attachAnchors()
}

func (b *builder) endSection(end int) {
	b.current().End = end
	b.endTerms(b.Terms[b.ended:], end)
	b.ended = len(b.Terms)
}

func (b *builder) addTerm(name string, start, body int) {
	b.Terms = append(b.Terms, Term{Name: name, Start: start, Body: body})
}

// endTerms ends each term of a section at the first term or paragraph that is indented no more than itself.
func (b *builder) endTerms(terms []Term, sectionEnd int) {
	type openTerm struct{ index, indent int }
	var open []openTerm
	endAt := func(offset, indent int) {
		for len(open) > 0 && open[len(open)-1].indent >= indent {
			terms[open[len(open)-1].index].End = offset
			open = open[:len(open)-1]
		}
	}
	for i, term := range terms {
		indent := prose.Indent(b.Text[term.Start:])
		endAt(term.Start, indent)
		open = append(open, openTerm{i, indent})
		next := sectionEnd
		if i+1 < len(terms) {
			next = terms[i+1].Start
		}
		offset := term.Body
		afterBlank := false
		for line := range strings.Lines(b.Text[offset:next]) {
			blank := strings.TrimSpace(line) == ""
			if afterBlank && !blank && !hasAnyPrefix(line, ": ", ":\t", "+\n") {
				endAt(offset, prose.Indent(line))
			}
			afterBlank = blank && b.Text[offset-1] == '\n' // The rest of the term's own line does not count.
			offset += len(line)
		}
	}
	endAt(sectionEnd, 0)
}

// addParagraph makes the text from start to the next blank line the section's lead, if it has none.
func (b *builder) addParagraph(start int) {
	if b.current().Lead == "" {
		paragraph, _, _ := strings.Cut(b.Text[start:min(len(b.Text), start+maxInlineBytes)], "\n\n")
		b.current().Lead = strings.TrimSpace(paragraph)
	}
}

// A line is one line of a page. Its text lacks the indentation and any space at the end.
type line struct {
	text   string
	indent int
	// start and end are offsets in the page: of the line, and of the next.
	start, end int
}

// splitLines returns the lines of source from an offset on, and two empty ones, so that a reader can look ahead.
func splitLines(source string, start int) []line {
	lines := make([]line, 0, strings.Count(source, "\n")+3)
	for whole := range strings.Lines(source[start:]) {
		text := strings.TrimLeft(whole, " \t")
		lines = append(lines, line{strings.TrimRight(text, " \t\n"), len(whole) - len(text), start, start + len(whole)})
		start += len(whole)
	}
	return append(lines, line{start: start, end: start}, line{start: start, end: start})
}

// repeats reports whether the line is at the margin, and made of just one of the marks.
func (l line) repeats(marks string) bool {
	return l.indent == 0 && l.text != "" && strings.Contains(marks, l.text[:1]) && strings.Trim(l.text, l.text[:1]) == ""
}

// nextLine returns the start of the line after the one that holds offset.
func nextLine(text string, offset int) int {
	if n := strings.IndexByte(text[offset:], '\n'); n >= 0 {
		return offset + n + 1
	}
	return len(text)
}

// lineStart returns the start of the line that holds offset.
func lineStart(text string, offset int) int { return strings.LastIndexByte(text[:offset], '\n') + 1 }

func hasAnyPrefix(text string, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(text, prefix) {
			return true
		}
	}
	return false
}
