package tree

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

// withLikelyCause adds to a syntax error the mistake that its line shows, where the parser's own words do not name it.
func withLikelyCause(e *SyntaxError, text []byte) *SyntaxError {
	var above []byte
	for range e.Line - 1 {
		above, text, _ = bytes.Cut(text, []byte("\n"))
	}
	line, _, _ := bytes.Cut(text, []byte("\n"))
	at := text
	if runes := bytes.Runes(line[:min(len(line), 4*max(e.Column, 0))]); e.Column > 0 && e.Column <= len(runes) {
		at = text[min(len(string(runes[:e.Column-1])), len(text)):]
	}
	isJSON := strings.HasPrefix(e.Problem, "invalid JSON")
	switch {
	case strings.Contains(e.Problem, "exceeded max depth"):
		e.Problem = tooDeep // The parsers' own limit, which is further off, was met first.
	case bytes.HasPrefix(line, []byte("```")):
		e.Problem += "; remove the Markdown fence (```) around the text"
	case isJSON && regexp.MustCompile(`^,\s*[]}]`).Match(at):
		e.Problem += "; remove the comma after the last item"
	case isJSON && regexp.MustCompile(`^(//|/\*|#)`).Match(at):
		e.Problem += "; JSON has no comments"
	case !isJSON && bytes.HasPrefix(bytes.TrimLeft(line, " "), []byte("\t")):
		e.Problem += "; indent with spaces, not tabs"
	case !isJSON && bytes.Contains(slices.Concat(above, line), []byte(":\u00a0")):
		e.Problem += "; a colon on this line or the one above is followed by a no-break space (U+00A0), not a space"
	}
	return e
}
