package docs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
)

const (
	// tocPageChars keeps the outline of a long changelog from costing as much as a chapter.
	tocPageChars = 12_000
	leadChars    = 200
)

func (c *corpus) read(ctx context.Context, in fileInput) (string, error) {
	f, warning, err := c.open(in.FilePath)
	if err != nil {
		return "", err
	}
	return tool.RequestFrom(ctx).Budget.Page(cmp.Or(f.page().Text, f.Name+" is empty")+warning+f.includeWarning(f.page().Text), in.Page)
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
			out.WriteString("\n  " + prose.Clip(page.Plain(s.Lead), leadChars))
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
	var shown []chapter
	if _, anchor, _ := strings.Cut(in.FilePath, "#"); len(in.Headings) == 0 && anchor != "" {
		in.Headings = []string{"#" + anchor}
	}
	for _, heading := range in.Headings {
		found := findChapters(page, heading)
		if len(found) == 0 {
			misses = append(misses, fmt.Sprintf("no heading %q in %s%s", heading, f.Name, headingHint(page, heading)))
		}
		shown = append(shown, found...)
	}
	for _, part := range outermost(shown) {
		start, end := part.span()
		text := strings.TrimSpace(page.Text[start:end])
		if len(shown) > len(in.Headings)-len(misses) { // a heading occurs twice, so say which is which
			text = "[" + part.name() + "]\n" + text
		}
		parts = append(parts, text)
	}
	if len(parts) == 0 {
		return "", errors.New("headings: " + cmp.Or(strings.Join(misses, "\n"), "name at least one; get_file_toc lists them"))
	}
	warning += f.includeWarning(strings.Join(parts, "\n"))
	// Misses come first, where no page break can hide them.
	return tool.RequestFrom(ctx).Budget.Page(strings.Join(append(misses, parts...), "\n\n")+warning, in.Page)
}
