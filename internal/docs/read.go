package docs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/apishelf/apishelf/internal/docs/markdown"
	"github.com/apishelf/apishelf/internal/prose"
	"github.com/apishelf/apishelf/internal/suggest"
	"github.com/apishelf/apishelf/internal/tool"
)

const (
	// tocPageChars keeps the outline of a long changelog from costing as much as a chapter.
	tocPageChars = 12_000
	leadChars    = 200
	trailMark    = " > "
)

func (c *corpus) read(ctx context.Context, in fileInput) (string, error) {
	f, warning, err := c.open(in.FilePath)
	if err != nil {
		return "", err
	}
	return tool.RequestFrom(ctx).Budget.Page(cmp.Or(f.page().Text, f.Name+" is empty")+warning, in.Page)
}

func (c *corpus) toc(ctx context.Context, in tocInput) (string, error) {
	f, warning, err := c.open(in.FilePath)
	if err != nil {
		return "", err
	}
	page := f.page()
	var out strings.Builder
	fmt.Fprintf(&out, "%s: %s, %s", f.Name, prose.Count(len(page.Sections)-1, "heading"), prose.Count(lineCount(page.Text), "line"))
	for i, s := range page.Sections {
		if i > 0 {
			out.WriteString("\n" + strings.Repeat("#", s.Level) + " " + s.Heading)
		} else if page.Title != "" && (len(page.Sections) == 1 || page.Title != page.Sections[1].Heading) {
			out.WriteString("\ntitle: " + page.Title)
		}
		if in.IncludeAbstracts && s.Lead != "" {
			out.WriteString("\n  " + prose.Clip(markdown.Plain(s.Lead), leadChars))
		}
	}
	return tool.RequestFrom(ctx).Budget.Within(tocPageChars).Page(out.String()+warning, in.Page)
}

func lineCount(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}

func (c *corpus) chapters(ctx context.Context, in chaptersInput) (string, error) {
	f, warning, err := c.open(in.FilePath)
	if err != nil {
		return "", err
	}
	page := f.page()
	var parts, misses []string
	var shown []int
	for _, heading := range in.Headings {
		found := findSections(page, heading)
		if len(found) == 0 {
			misses = append(misses, fmt.Sprintf("no heading %q in %s%s", heading, f.Name, headingHint(page, heading)))
		}
		shown = append(shown, found...)
	}
	for _, i := range outermost(page, shown) {
		text := strings.TrimSpace(page.Chapter(i))
		if len(shown) > len(in.Headings)-len(misses) { // a heading occurs twice, so say which is which
			text = "[" + strings.Join(page.Trail(i), trailMark) + "]\n" + text
		}
		parts = append(parts, text)
	}
	if len(parts) == 0 {
		return "", errors.New("headings: " + cmp.Or(strings.Join(misses, "\n"), "name at least one; get_file_toc lists them"))
	}
	// Misses come first, where no page break can hide them.
	return tool.RequestFrom(ctx).Budget.Page(strings.Join(append(misses, parts...), "\n\n")+warning, in.Page)
}

// outermost drops the sections that are repeated, or are part of another one in the list.
func outermost(page *markdown.Page, sections []int) (kept []int) {
	listed, done := map[int]bool{}, map[int]bool{}
	for _, i := range sections {
		listed[i] = true
	}
	for _, i := range sections {
		for up := page.Sections[i].Parent; up != 0; up = page.Sections[up].Parent {
			done[i] = done[i] || listed[up]
		}
		if !done[i] {
			kept, done[i] = append(kept, i), true
		}
	}
	return kept
}

// findSections returns every section that a heading, an anchor or a trail of
// headings names, by the strictest comparison that finds any.
func findSections(page *markdown.Page, name string) []int {
	name = strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(name), "#"))
	plain, loose, trail := markdown.Plain(name), letters(name), strings.Split(name, trailMark)
	for _, named := range []func(i int, heading string) bool{
		func(_ int, heading string) bool {
			return strings.EqualFold(heading, name) || strings.EqualFold(heading, plain)
		},
		func(i int, _ string) bool { return len(trail) > 1 && endsTrail(page.Trail(i), trail) },
		func(_ int, heading string) bool { return loose != "" && letters(heading) == loose },
		// "connect" finds "connect(url, options)", and "Setup" finds "2.1 Setup".
		func(_ int, heading string) bool {
			heading, _, _ = strings.Cut(heading, "(")
			return loose != "" && strings.TrimLeftFunc(letters(heading), unicode.IsDigit) == loose
		},
	} {
		var found []int
		for i, s := range page.Sections {
			if i > 0 && named(i, s.Heading) {
				found = append(found, i)
			}
		}
		if found != nil {
			return found
		}
	}
	if page.Title != "" && letters(page.Title) == loose { // a title from the front matter
		return []int{0}
	}
	return nil
}

// endsTrail reports whether wanted has the last heading of trail, and others of its headings in order.
func endsTrail(trail, wanted []string) bool {
	for i, heading := range slices.Backward(trail) {
		if last := len(wanted) - 1; last >= 0 && letters(heading) == letters(wanted[last]) {
			wanted = wanted[:last]
		} else if i == len(trail)-1 {
			return false
		}
	}
	return len(wanted) == 0
}

// letters reduces a heading and its anchor to the same text.
func letters(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, looseKey(heading))
}

func headingHint(page *markdown.Page, name string) string {
	var headings []string
	for _, s := range page.Sections[1:] {
		headings = append(headings, s.Heading)
	}
	return cmp.Or(suggest.Hint(name, headings), "; it has none, so use read_doc_file")
}
