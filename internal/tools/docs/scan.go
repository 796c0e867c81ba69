package docs

import (
	"context"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/cores"
	"github.com/apishelf/apishelf/internal/text/grep"
)

// A match of an expression is scored as BM25 scores a word, from the lines that have it.
const (
	// mostLines are counted. More would add little.
	mostLines = 6
	// A match in the heading or in the page's title counts as so many more lines.
	headingLines = 3
	titleLines   = 1
	// usualBytes is the size of a passage in which one line earns a third of the highest score.
	usualBytes = 1000
)

// scan scores the passages with a line that matches pattern, and returns at least the best limit of them.
// It needs no index, so that a single search from the shell does not wait for one.
func (s *scope) scan(ctx context.Context, pattern *grep.Pattern, limit int, weightOf func(genre) float64) (found results) {
	type match struct {
		passage
		score float64
	}
	matches := make([][]match, len(s.files))
	cores.EachWith(len(s.files), func() func(int) {
		scanner := pattern.Scanner()
		var passages []passage
		return func(i int) {
			if ctx.Err() != nil || !slices.ContainsFunc(s.files[i].sketches(), pattern.MayMatch) {
				return
			}
			passages = appendPassages(passages[:0], s.files[i])
			for _, p := range passages {
				if pattern.MayMatch(p.file.sketches()[p.section]) && scanner.Match(p.text()) {
					matches[i] = append(matches[i], match{p, matchScore(p, scanner)})
				}
			}
		}
	})
	floor := 0.0
	for i, inFile := range matches {
		if len(inFile) == 0 {
			continue
		}
		found.total += len(inFile)
		weight := weightOf(s.corpus.survey().genres[s.files[i]])
		for _, m := range inFile {
			if score := m.score * weight; score > floor {
				found.hits = append(found.hits, hit{passage: m.passage, scope: s, score: score})
			}
		}
		if len(found.hits)/2 > limit {
			sortByScore(found.hits)
			found.hits = found.hits[:limit]
			floor = found.hits[limit-1].score
		}
	}
	return found
}

func matchScore(p passage, scanner *grep.Scanner) float64 {
	lines := 0.0
	for line := range strings.Lines(p.text()) {
		if scanner.Match(line) {
			lines++
		}
		if lines == mostLines {
			break
		}
	}
	count := max(lines, 1) / (0.5 + 0.5*float64(len(p.text()))/usualBytes)
	if scanner.Match(p.chapter().heading()) {
		count += headingLines
	}
	if scanner.Match(p.file.page().Title) {
		count += titleLines
	}
	return count / (count + 2)
}
