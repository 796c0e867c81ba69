package docs

import (
	"math"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/subset"
)

// The bonuses are shares of a hit's score.
const (
	// closeBonus is for all words of the query within closeBytes, which is about a paragraph.
	closeBonus = 0.8
	closeBytes = 350
	// verbatimBonus is for the query's text, or its names, just as they were typed.
	verbatimBonus = 1
	// headingBonus is for a heading that is the query.
	headingBonus = 0.6
	// openingBonus is for the start of a page, which says what all of it is about.
	openingBonus = 0.15
	// linksPenalty is for a passage that only lists links.
	linksPenalty = 0.4
	// preambleWeight is for front matter and imports above a page's title.
	preambleWeight = 0.5
	// supportShare is what a page's second hit adds to its first. Each further one adds half as much.
	supportShare = 0.2
	// repeatWeight lowers each further hit of a page, so that an answer offers several pages.
	repeatWeight = 0.6
	// twinWeight is for a text that a better hit has too, as when many pages include it.
	twinWeight = 0.05
	// rerankBytes bounds how much of a passage is read. Looking for the query's text
	// is cheaper, and has to reach the end of a long table of options.
	rerankBytes   = 8 << 10
	verbatimBytes = 128 << 10
)

// rerank orders hits by what only their text can tell, and then spreads them over pages.
func rerank(hits []hit, query string) {
	var spellings, keys []string
	for choice := range strings.SplitSeq(strings.ToLower(query), "|") {
		choice = call().ReplaceAllString(choice, "$1")
		spellings = append(spellings, spellingsOf(choice)...)
		keys = append(keys, headingKey(choice))
	}
	for i := range hits {
		h := &hits[i]
		text := h.text()
		lower := strings.ToLower(prose.HeadBytes(text, verbatimBytes))
		if h.result != nil {
			// Of a long passage, read the part that has the query.
			from := min(max(strings.Index(lower, spellings[0])-rerankBytes/2, 0), len(text))
			h.score *= 1 + closeBonus*h.result.Closeness(prose.HeadBytes(text[from:], rerankBytes), closeBytes)
		}
		h.score *= 1 + verbatimBonus*shareWithin(lower, spellings)
		h.score *= 1 - linksPenalty*shareOfLinks(prose.HeadBytes(h.body(), rerankBytes))
		heading := h.chapter().heading()
		if isOneOf(heading, keys) {
			h.score *= 1 + headingBonus
		}
		if h.section <= 1 && h.term == noTerm {
			h.score *= 1 + openingBonus
		}
		if heading == openingName && h.file.page().Sections[0].Lead == "" {
			h.score *= preambleWeight
		}
	}
	sortByScore(hits)
	spread(hits)
	sortByScore(hits)
}

// isOneOf reports whether a heading has one of the keys. That of server.listen(port) is also "listen".
func isOneOf(heading string, keys []string) bool {
	name, _, _ := strings.Cut(heading, "(")
	whole := headingKey(name)
	last := headingKey(name[strings.LastIndexAny(name, ".:#")+1:])
	return whole != "" && slices.Contains(keys, whole) || last != "" && !strings.Contains(name, " ") && slices.Contains(keys, last)
}

// spellingsOf returns the texts whose punctuation and order the index does not see:
// the whole query, and parts such as server.port, --force or 2.1.
func spellingsOf(query string) []string {
	spellings := []string{strings.Trim(query, " .?()")}
	for word := range strings.FieldsSeq(query) {
		word = strings.Trim(word, ".,;:?!\"'`()[]")
		if strings.ContainsAny(word, ".-_/@$") && word != spellings[0] {
			spellings = append(spellings, word)
		}
	}
	return spellings
}

func shareWithin(text string, parts []string) float64 {
	found := subset.Of(parts, func(part string) bool { return strings.Contains(text, part) })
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
