package docs

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/grep"
	"github.com/apishelf/apishelf/internal/text/prose"
)

const (
	snippetBytes = 160
	// linesPerHit is how many of a passage's matching lines are shown.
	linesPerHit = 3
	// The first sureSnippets hits have a snippet. The others have none if the first has its text,
	// which they pay for, or if their score is below weakShare of the best.
	sureSnippets = 3
	weakShare    = 0.3
)

// itemsOf writes each hit: its file, its line and a label that get_chapters accepts, and below them an excerpt.
// The first has its whole chapter instead if that is at most room bytes, or else its own text if that is.
func itemsOf(hits []hit, pattern *grep.Pattern, room int) (items []string, isWhole bool) {
	hasText := false
	for i, h := range hits {
		var lines []string
		start, end := h.chapter().span()
		switch {
		case i == 0 && end-start <= room && (end > int(h.end) || strings.TrimSpace(h.body()) != ""):
			isWhole = true
			hasText = true
			lines = h.lines(start, end, pattern)
		case i == 0 && len(h.text()) <= room && strings.TrimSpace(h.body()) != "":
			hasText = true
			lines = append(h.lines(int(h.start), int(h.end), pattern), "[get_chapters has the rest of this section]")
		case pattern != nil:
			lines = matchingLines(h.passage, pattern)
		case i < sureSnippets, !hasText && h.score >= weakShare*hits[0].score:
			lines = h.snippet()
		}
		var item strings.Builder
		fmt.Fprintf(&item, "%s%s:%d %s", library.Label(h.scope.library), h.file.Name, h.line(), h.chapter().label())
		for _, line := range lines {
			item.WriteString(strings.TrimRight("\n  "+line, " "))
		}
		items = append(items, item.String())
	}
	return items, isWhole
}

// lines returns a part of the page that holds the passage. Lines that match a pattern have their numbers.
func (p passage) lines(start, end int, pattern *grep.Pattern) []string {
	text := p.file.page().Text
	first := p.line() - strings.Count(text[start:p.start], "\n")
	lines := strings.Split(strings.TrimRight(text[start:end], " \t\n"), "\n")
	for i, line := range lines {
		if pattern != nil && pattern.MatchString(line) {
			lines[i] = fmt.Sprintf("%d: %s", first+i, line)
		}
	}
	if warning := p.file.includeWarning(text[start:end]); warning != "" {
		lines = append(lines, strings.Split(strings.TrimSpace(warning), "\n")...)
	}
	return lines
}

func (h hit) snippet() []string {
	text := h.body()
	if h.start == 0 {
		text = h.file.page().Description + "\n" + text
	}
	if snippet := h.result.Snippet(text, snippetBytes); snippet != "" {
		return []string{snippet}
	}
	return nil
}

// matchingLines returns the first few lines of a passage that match, with their numbers.
func matchingLines(p passage, pattern *grep.Pattern) (lines []string) {
	scanner := pattern.Scanner()
	count := 0
	number := p.line()
	for line := range strings.Lines(p.text()) {
		if scanner.Match(line) {
			count++
			if count <= linesPerHit {
				lines = append(lines, fmt.Sprintf("%d: %s", number, excerpt(strings.TrimSuffix(line, "\n"), pattern)))
			}
		}
		number++
	}
	if count > linesPerHit {
		lines = append(lines, "and "+prose.Count(count-linesPerHit, "more line"))
	}
	return lines
}

// excerpt returns a line, or of a long one the part around the match.
func excerpt(line string, pattern *grep.Pattern) string {
	if len(line) > snippetBytes {
		if match := pattern.FindStringIndex(line); match != nil && match[0] > snippetBytes/2 {
			start := match[0] - snippetBytes/3
			for !utf8.RuneStart(line[start]) {
				start--
			}
			line = "…" + line[start:]
		}
	}
	return prose.Clip(line, snippetBytes)
}
