package docs

import (
	"math"
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
)

// The bonuses are shares of a hit's score.
const (
	// closeBonus is for all words of the query within the length of a snippet.
	closeBonus = 0.5
	// verbatimBonus is for the query's text, or its names, just as they were typed.
	verbatimBonus = 0.5
	// headingBonus is for a heading that is the query.
	headingBonus = 0.3
	// linksPenalty is for a passage that only lists links.
	linksPenalty = 0.4
	// supportShare is what a page's second hit adds to its first. Each further one adds half as much.
	supportShare = 0.15
	// repeatWeight lowers each further hit of a page, so that an answer offers several pages.
	repeatWeight = 0.6
	// twinWeight is for a text that a better hit has too, as when many pages include it.
	twinWeight = 0.05
	// rerankBytes bounds how much of a passage is read.
	rerankBytes = 8 << 10
)

// rerank orders hits by what only their text can tell, and then spreads them over pages.
func rerank(hits []hit, query string) {
	phrase := call().ReplaceAllString(strings.ToLower(query), "$1")
	spellings := spellingsOf(phrase)
	key := headingKey(phrase)
	for i := range hits {
		h := &hits[i]
		text := prose.HeadBytes(h.text(), rerankBytes)
		h.score *= 1 + closeBonus*h.result.Closeness(text, snippetBytes)
		h.score *= 1 + verbatimBonus*shareWithin(strings.ToLower(text), spellings)
		h.score *= 1 - linksPenalty*shareOfLinks(prose.HeadBytes(h.body(), rerankBytes))
		if name, _, _ := strings.Cut(h.chapter().heading(), "("); key != "" && headingKey(name) == key {
			h.score *= 1 + headingBonus
		}
	}
	sortByScore(hits)
	spread(hits)
	sortByScore(hits)
}

// spellingsOf returns the texts whose punctuation and order the index does not see:
// the whole query, and parts such as server.port, --force or 2.1.
func spellingsOf(query string) []string {
	spellings := []string{strings.Trim(query, " .?")}
	for word := range strings.FieldsSeq(query) {
		word = strings.Trim(word, ".,;:?!\"'`()[]")
		if strings.ContainsAny(word, ".-_/@$") && word != spellings[0] {
			spellings = append(spellings, word)
		}
	}
	return spellings
}

func shareWithin(text string, parts []string) float64 {
	found := filter(parts, func(part string) bool { return strings.Contains(text, part) })
	return float64(len(found)) / float64(len(parts))
}

// shareOfLinks returns the share of lines that are a link and little else, as in a generated index.
func shareOfLinks(text string) float64 {
	lines := 0
	links := 0
	for line := range strings.Lines(text) {
		line = strings.TrimLeft(line, " \t\n*-+|.0123456789")
		if line == "" {
			continue
		}
		lines++
		if line[0] == '[' && strings.Contains(line, "](") || strings.HasPrefix(line, "xref:") ||
			strings.HasPrefix(line, ":doc:") || strings.HasPrefix(line, ":ref:") {
			links++
		}
	}
	return float64(links) / float64(max(lines, 1))
}

// spread raises the best hit of each page by the page's other hits, and lowers those. Hits are best first.
func spread(hits []hit) {
	leaders := map[*file]*hit{}
	repeats := map[*file]float64{}
	seen := map[string]bool{}
	for i := range hits {
		h := &hits[i]
		text := strings.TrimSpace(h.text())
		leader := leaders[h.file]
		switch {
		case seen[text]:
			h.score *= twinWeight
		case leader == nil:
			leaders[h.file] = h
		default:
			leader.score += h.score * supportShare / math.Exp2(repeats[h.file])
			repeats[h.file]++
			h.score *= math.Pow(repeatWeight, repeats[h.file])
		}
		seen[text] = true
	}
}
