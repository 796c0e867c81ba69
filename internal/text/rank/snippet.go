package rank

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// match is a token that satisfies a clause.
type match struct{ start, end, clause int }

// Snippet returns about width bytes of text on one line, from the part with the most words of the query, with "…" at
// each cut. The text should be one that was indexed; if nothing in it matches, the snippet is its beginning.
func (r Result) Snippet(text string, width int) string {
	first, last, _ := r.densest(r.matches(text), width)
	// Less of the spare room goes before the matches than after them.
	start := max(0, min(first-max(width-(last-first), 0)/3, len(text)-width))
	end := min(len(text), max(start+width, last))
	if start > 0 {
		start += strings.IndexAny(text[start:first], " \t\n") + 1
	}
	if space := strings.LastIndexAny(text[last:end], " \t\n"); end < len(text) && space >= 0 {
		end = last + space
	}
	for start < end && !utf8.RuneStart(text[start]) {
		start++
	}
	for start < end && end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	snippet := strings.Join(strings.Fields(text[start:end]), " ")
	if strings.TrimSpace(text[:start]) != "" {
		snippet = "…" + snippet
	}
	if strings.TrimSpace(text[end:]) != "" {
		snippet += "…"
	}
	return snippet
}

// Closeness returns the largest share of the query, from 0 to 1, that some width bytes of an indexed text hold.
func (r Result) Closeness(text string, width int) float64 {
	_, _, weight := r.densest(r.matches(text), width)
	if weight == 0 {
		return 0
	}
	var total float32
	for _, c := range r.clauses {
		if !c.optional {
			total += c.weight
		}
	}
	return float64(weight / total)
}

func (r Result) matches(text string) []match {
	if len(r.clauses) == 0 {
		return nil
	}
	var wanted [256]bool // by the low byte of a term, which rules out most tokens at once
	for _, c := range r.clauses {
		for _, f := range c.forms {
			wanted[uint8(f.term)] = true
		}
	}
	mayMatch := func(term termID) bool { return wanted[uint8(term)] }
	var found []match
	for start, end := range tokens(text) {
		stems := r.index.vocabulary.stemsOf(text[start:end])
		if !slices.ContainsFunc(stems, mayMatch) {
			continue
		}
		for i, c := range r.clauses {
			if slices.ContainsFunc(c.forms, func(f form) bool { return slices.Contains(stems, f.term) }) {
				found = append(found, match{start, end, i})
			}
		}
	}
	return found
}

// densest returns the first stretch of at most width bytes whose distinct
// clauses weigh the most, and that weight.
func (r Result) densest(matches []match, width int) (start, end int, best float32) {
	counts := make([]int, len(r.clauses))
	left := 0
	for right, m := range matches {
		counts[m.clause]++
		// Drop from the left what is too far, or occurs again further on.
		for left < right && (m.end-matches[left].start > width || counts[matches[left].clause] > 1) {
			counts[matches[left].clause]--
			left++
		}
		var weight float32
		for i, count := range counts {
			if count > 0 {
				weight += r.clauses[i].weight
			}
		}
		if weight > best {
			best = weight
			start = matches[left].start
			end = m.end
		}
	}
	return start, end, best
}
