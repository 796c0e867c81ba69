// Package outline finds the structure of a page in Markdown, MDX, reStructuredText or AsciiDoc: its title,
// its sections, and the names by which a site links to them. The text itself is served as written.
package outline

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
)

// A Format is a markup language.
type Format int

// The formats of a page.
const (
	Markdown Format = iota
	MDX
	ReStructuredText
	AsciiDoc //nolint:revive // That is how the language spells its name.
)

// FormatOf returns the format that a file's extension shows, and whether it shows one.
func FormatOf(name string) (Format, bool) {
	switch strings.ToLower(path.Ext(name)) {
	case ".md", ".markdown", ".mdown", ".mkd":
		return Markdown, true
	case ".mdx":
		return MDX, true
	case ".rst", ".rest":
		return ReStructuredText, true
	case ".adoc", ".asciidoc":
		return AsciiDoc, true
	}
	return Markdown, false
}

// Page is a parsed file.
type Page struct {
	Format Format
	// Text is the whole file, with "\n" line ends.
	Text string
	// Title is that of the front matter, else the first heading.
	Title string
	// Description is that of the front matter, or of an AsciiDoc header.
	Description string
	// Slugs are the names that the page asks its site for, as written: its slug, id, URL and aliases.
	Slugs []string
	// Keywords are the front matter's keywords, tags and titles for menus, joined by spaces.
	Keywords string
	// Sections cover Text from end to end. The first has level 0 and holds
	// whatever precedes the first heading, which may be nothing.
	Sections []Section
	// Terms are in the order of the text. One may lie within another, but none spans two sections.
	Terms []Term
}

// Section is a heading with the text up to the next heading of any level.
type Section struct {
	Level   int
	Heading string
	// IDs are the anchors that the author gave to the heading, and then those in the section's text.
	IDs []string
	// Line is the line of Start, from 1.
	Line int
	// Parent indexes the section that this one is part of; 0 at the top.
	Parent int
	// Start, Body and End are offsets in Page.Text: of the heading (or of the anchors just
	// above it, or the front matter), of what follows it, and of the next section.
	Start, Body, End int
	// Lead is the first paragraph, as written.
	Lead string
}

// A Term is an entry of a definition list, or an object that a Sphinx directive describes.
type Term struct {
	Name string
	// Start, Body and End are offsets in Page.Text: of the term, of its definition, and of what follows that.
	Start, Body, End int
}

// Parse outlines a page. Any text is a valid page.
func Parse(source string, format Format) *Page {
	source = prose.UnixLines(source)
	front, bodyStart := frontMatter(source)
	p := &Page{Format: format, Text: source, Sections: []Section{{Line: 1, Body: bodyStart}}}
	b := &builder{Page: p, front: front}
	switch format {
	case ReStructuredText:
		b.readRST(splitLines(source, bodyStart))
	case AsciiDoc:
		b.readAdoc(splitLines(source, bodyStart))
	default:
		b.readMarkdown(bodyStart)
	}
	b.attachAnchors()
	b.endSection(len(source))
	p.Sections = slices.Clone(p.Sections) // without room to grow, since pages are kept
	p.Title = b.front.title
	p.Description = b.front.description
	p.Slugs = b.front.slugs
	p.Keywords = strings.Join(b.front.keywords, " ")
	if len(p.Sections) > 1 {
		p.Title = cmp.Or(p.Title, p.Sections[1].Heading)
	}
	return p
}

// Chapter returns section i with its subsections. All sections are part of the first.
func (p *Page) Chapter(i int) string {
	end := p.Sections[i].End
	for _, s := range p.Sections[i+1:] {
		if s.Level <= p.Sections[i].Level {
			break
		}
		end = s.End
	}
	return p.Text[p.Sections[i].Start:end]
}

// Breadcrumb returns the headings from the top of the page down to section i.
func (p *Page) Breadcrumb(i int) []string {
	if i == 0 {
		return nil
	}
	return append(p.Breadcrumb(p.Sections[i].Parent), p.Sections[i].Heading)
}

// Abstract returns the description, else the page's first paragraph.
func (p *Page) Abstract() string {
	abstract := p.Description
	for _, s := range p.Sections[:min(len(p.Sections), 3)] {
		abstract = cmp.Or(abstract, s.Lead)
	}
	return abstract
}
