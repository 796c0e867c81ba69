package docs

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tools/docs/outline"
)

const (
	breadcrumbSeparator = " > "
	// openingName stands for the text above the first heading, in a page with no title of its own.
	openingName = "(top)"
	// noTerm marks a passage that is not an entry.
	noTerm = -1
)

// A passage is what a search finds: an entry of a definition list, or the text of a section
// before, between or after such entries. Most sections are one passage.
type passage struct {
	file *file
	// section and term index the page's Sections and Terms, and start and end its Text.
	section, term, start, end int32
}

// appendPassages cuts a file into passages, from top to bottom.
func appendPassages(passages []passage, f *file) []passage {
	page := f.page()
	add := func(section, term, start, end int) {
		if strings.TrimSpace(page.Text[start:end]) != "" {
			passages = append(passages, passage{f, int32(section), int32(term), int32(start), int32(end)})
		}
	}
	term := 0
	for i, s := range page.Sections {
		done := s.Start
		for ; term < len(page.Terms) && page.Terms[term].Start < s.End; term++ {
			entry := page.Terms[term]
			add(i, noTerm, done, entry.Start)
			done = entry.End
			if term+1 < len(page.Terms) { // The next may lie within this one.
				done = min(done, page.Terms[term+1].Start)
			}
			add(i, term, entry.Start, done)
		}
		add(i, noTerm, done, s.End)
	}
	return passages
}

func (p passage) text() string { return p.file.page().Text[p.start:p.end] }

// body returns the text without its heading, term or front matter.
func (p passage) body() string {
	page := p.file.page()
	start := page.Sections[p.section].Body
	if p.term != noTerm {
		start = page.Terms[p.term].Body
	}
	return page.Text[min(max(int32(start), p.start), p.end):p.end]
}

// line returns the number of the first line.
func (p passage) line() int {
	page := p.file.page()
	section := page.Sections[p.section]
	return section.Line + strings.Count(page.Text[section.Start:p.start], "\n")
}

func (p passage) chapter() chapter { return chapter{p.file.page(), int(p.section), int(p.term)} }

// A chapter is what get_chapters opens: an entry, or a section with its subsections.
type chapter struct {
	page          *outline.Page
	section, term int
}

// chaptersOf returns a page's sections, and then its entries.
func chaptersOf(page *outline.Page) []chapter {
	chapters := make([]chapter, 0, len(page.Sections)+len(page.Terms))
	for i := range page.Sections {
		chapters = append(chapters, chapter{page, i, noTerm})
	}
	for i, term := range page.Terms {
		section := sort.Search(len(page.Sections), func(i int) bool { return page.Sections[i].End > term.Start })
		chapters = append(chapters, chapter{page, section, i})
	}
	return chapters
}

// heading returns the heading or the term.
func (c chapter) heading() string {
	switch {
	case c.term != noTerm:
		return c.page.Terms[c.term].Name
	case c.section > 0:
		return c.page.Sections[c.section].Heading
	case c.page.Title == "", len(c.page.Sections) > 1 && c.page.Title == c.page.Sections[1].Heading:
		return openingName
	}
	return c.page.Title
}

func (c chapter) breadcrumb() []string {
	above := c.section
	if c.term == noTerm {
		above = c.page.Sections[c.section].Parent
	}
	return append(c.page.Breadcrumb(above), c.heading())
}

// span returns the offsets of the chapter in the page's text.
func (c chapter) span() (start, end int) {
	if c.term == noTerm {
		section := c.page.Sections[c.section]
		if c.section == 0 && c.heading() == openingName {
			return 0, section.End
		}
		return section.Start, section.Start + len(c.page.Chapter(c.section))
	}
	// Terms such as -v and --verbose stand one below the other, and share a definition.
	terms := c.page.Terms
	last := c.term
	for last+1 < len(terms) && terms[last+1].Start == terms[last].End &&
		strings.TrimSpace(c.page.Text[terms[last].Body:terms[last].End]) == "" {
		last++
	}
	return terms[c.term].Start, terms[last].End
}

// name returns the breadcrumb on one short line.
func (c chapter) name() string {
	breadcrumb := c.breadcrumb()
	for i, heading := range breadcrumb {
		breadcrumb[i] = prose.Clip(heading, titleChars)
	}
	return strings.TrimSpace(strings.Join(breadcrumb, breadcrumbSeparator))
}

// label returns the name, which is numbered if the page has it several times.
func (c chapter) label() string {
	name := c.name()
	heading := c.heading()
	namesakes := slices.DeleteFunc(chaptersOf(c.page), func(other chapter) bool {
		return other.heading() != heading || other.name() != name
	})
	if len(namesakes) == 1 {
		return name
	}
	return fmt.Sprintf("%s (%d of %d)", name, slices.Index(namesakes, c)+1, len(namesakes))
}
