package search

import (
	"maps"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/text/rank"
)

const (
	// maxRequestWords bounds the work that a pasted page of text can cause.
	maxRequestWords = 64
	// minAcronymUses is how many titles must contain a phrase before it expands an acronym that the spec also uses
	// as a word, perhaps with another meaning.
	minAcronymUses = 5
	longestAcronym = 4
)

// A wording is a query in the spec's own terms.
type wording struct {
	leadIn, words []string
	// original holds the words as they were typed.
	original []string
	asks     bool // It ends in a question mark.
	// typed maps each corrected word to its misspelling.
	typed map[string]string
}

// opensAs reports whether the query starts with a word of a set, then "I" or "we".
func (w wording) opensAs(set string) bool {
	return len(w.leadIn) > 1 && english().in(set, w.leadIn[0]) && (w.leadIn[1] == "i" || w.leadIn[1] == "we")
}

// reword replaces a query's idioms, corrects its misspellings and spells out its acronyms. An identifier that the
// spec has stays as it was typed, and so does text in a script without spaces.
func (f *Finder) reword(query string) wording {
	var words []string
	capitals := map[string]bool{}
	for token := range strings.FieldsFuncSeq(query, isPunctuation) {
		parts := rank.Words(token)
		switch {
		case len(parts) == 1:
			stem := strings.TrimSuffix(token, "s")
			capitals[parts[0]] = stem == strings.ToUpper(stem)
		case len(parts) > 1 && (f.index().Has(token) || utf8.RuneCountInString(token) < len(token)):
			parts = []string{token}
		}
		words = append(words, parts...)
		if len(words) >= maxRequestWords {
			break
		}
	}
	var normalised []string
	typed := map[string]string{}
	leadIn, rest := english().rephrase(words)
	for _, word := range rest {
		if english().has(word) || len(rank.Words(word)) != 1 {
			normalised = append(normalised, word)
		} else if phrase := f.spellOut(word, capitals[word]); phrase != nil {
			normalised = append(normalised, phrase...)
		} else {
			corrected := f.index().Correct(word)
			normalised = append(normalised, corrected)
			if corrected != word {
				typed[corrected] = word
			}
		}
	}
	return wording{leadIn: leadIn, words: normalised, original: words, asks: strings.HasSuffix(strings.TrimSpace(query), "?"), typed: typed}
}

func isPunctuation(r rune) bool {
	return r != '_' && r != '-' && (unicode.IsSpace(r) || unicode.IsPunct(r))
}

// spellOut returns the phrase in the spec's titles that word stands for, if it looks like an acronym.
func (f *Finder) spellOut(word string, capitals bool) []string {
	initials := rank.Singular(word)
	if len(initials) < 2 || len(initials) > longestAcronym || !capitals && strings.ContainsAny(initials, "aeiouy") {
		return nil
	}
	found := f.acronyms().of(initials)
	if found.uses == 0 || found.uses < minAcronymUses && f.index().Has(word) {
		return nil
	}
	phrase := strings.Fields(found.phrase)
	phrase[len(phrase)-1] += word[len(initials):]
	if f.index().Has(word) {
		return slices.Insert(phrase, 0, word)
	}
	return phrase
}

// An acronym is the commonest phrase with some initials.
type acronym struct {
	initials, phrase string
	uses             int
}

// acronyms are sorted by their initials.
type acronyms struct{ indexfile.Table[acronym] }

func (all *acronyms) code(c *indexfile.Coder) {
	all.Code(c, func(a *acronym, c *indexfile.Coder) {
		indexfile.Text(c, &a.initials)
		indexfile.Text(c, &a.phrase)
		indexfile.Number(c, &a.uses)
	})
}

func (all *acronyms) of(initials string) acronym {
	at, found := sort.Find(all.Len(), func(i int) int { return strings.Compare(initials, all.At(i).initials) })
	if !found {
		return acronym{}
	}
	return *all.At(at)
}

// findAcronyms returns the acronyms of the titles. It leaves out initials that the titles often use as a word.
func (f *Finder) findAcronyms() *acronyms {
	uses := map[string]int{}
	commonest := map[string]acronym{}
	for p := range f.catalog().all() {
		var run []string
		for _, word := range rank.Words(p.title()) {
			if v, _ := english().verb(word); v.generic || rank.IsStopWord(word) || word == "" {
				run = run[:0]
				continue
			}
			run = append(run, rank.Singular(word))
			uses[run[len(run)-1]]++
			initials := word[:1]
			for start := len(run) - 2; start >= max(0, len(run)-longestAcronym); start-- {
				phrase := strings.Join(run[start:], " ")
				initials = phrase[:1] + initials
				uses[phrase]++
				if uses[phrase] > commonest[initials].uses {
					commonest[initials] = acronym{initials, phrase, uses[phrase]}
				}
			}
		}
	}
	var kept []acronym
	for _, initials := range slices.Sorted(maps.Keys(commonest)) {
		if found := commonest[initials]; uses[initials]*minAcronymUses < found.uses {
			kept = append(kept, found)
		}
	}
	return &acronyms{indexfile.NewTable(kept)}
}
