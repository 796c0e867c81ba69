package definitions

import (
	"slices"
	"strings"
	"unicode"

	"github.com/apishelf/apishelf/internal/text/rank"
	"github.com/apishelf/apishelf/internal/text/wildcard"
)

// A strategy is one way to search for a keyword.
type strategy func(*searcher) []hit

// strategiesFor returns the strategies for a keyword without "|", the strictest first.
func strategiesFor(keyword string) []strategy {
	ranked := func(s *searcher) []hit { return s.rank(keyword) }
	lower := strings.ToLower(keyword)
	severalWords := strings.ContainsFunc(lower, unicode.IsSpace)
	switch {
	case strings.ContainsAny(lower, "*?") && severalWords:
		return []strategy{wildcards(lower, true).find, wildcards(lower, false).find, ranked} // It may be a question.
	case strings.ContainsAny(lower, "*?"):
		return []strategy{wildcards(lower, true).find, wildcards(lower, false).find}
	case severalWords && !strings.Contains(lower, "/"):
		return []strategy{ranked}
	}
	return []strategy{substring(lower).find, ranked}
}

// A matcher looks for literal text or a pattern in what a definition says, all
// in lower case.
type matcher struct {
	// name grades a name or a field, from 0 for no match to 1.
	name  func(string) float64
	prose func(string) bool
}

// substring matches a word or its singular. The more of a name the word covers, the higher the grade.
func substring(word string) matcher {
	forms := slices.Compact([]string{word, rank.Singular(word)})
	contains := func(text string) bool {
		return slices.ContainsFunc(forms, func(form string) bool { return strings.Contains(text, form) })
	}
	return matcher{prose: contains, name: func(name string) float64 {
		if !contains(name) {
			return 0
		}
		return float64(len(forms[len(forms)-1])) / float64(max(len(name), len(word)))
	}}
}

// wildcards matches a pattern in which * is any text and ? one character: if
// whole, against a whole name or word of prose, and else anywhere.
func wildcards(pattern string, whole bool) matcher {
	inName := wildcard.Between("", pattern, wildcard.Any, "")
	inProse := wildcard.Between("", pattern, `\S`, "")
	if whole {
		inName = wildcard.Whole(pattern)
		inProse = wildcard.Between(`(?:^|[^\pL\pN])`, pattern, `[\pL\pN_-]`, `(?:$|[^\pL\pN])`)
	}
	return matcher{
		prose: inProse.Match,
		name: func(name string) float64 {
			if name == "" || !inName.Match(name) {
				return 0
			}
			return min(1, float64(len(pattern))/float64(len(name)))
		},
	}
}

// find puts a match in a name before one in a field, and that before one in prose.
func (m matcher) find(s *searcher) []hit {
	var hits []hit
	for _, text := range s.texts {
		if grade, _ := m.best(text.names); grade > 0 {
			hits = append(hits, hit{definition: text.definition, score: 2 + grade})
		} else if grade, i := m.best(text.lowerFields); grade > 0 {
			hits = append(hits, hit{definition: text.definition, score: 1 + grade, field: text.fields[i]})
		} else if m.prose(text.prose) {
			hits = append(hits, hit{definition: text.definition, score: 0.5})
		}
	}
	return hits
}

func (m matcher) best(names []string) (best float64, at int) {
	for i, name := range names {
		if grade := m.name(name); grade > best {
			best = grade
			at = i
		}
	}
	return best, at
}
