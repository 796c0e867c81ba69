package rank

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// The weights of a guess at an unknown word, where a match of the word itself has 1.
const (
	oneTypoWeight  = 0.85
	fragmentWeight = 0.65
	twoTyposWeight = 0.6
)

const maxGuesses = 8

// spelling is a word of the indexed text.
type spelling struct {
	start, end uint32 // in vocabulary.words
	letters    uint32
	term       termID
}

func (v *vocabulary) word(s spelling) string { return string(v.words.Range(s.start, s.end)) }

// letterSet sums up which characters word has. One typo changes at most two
// bits, which rules out nearly all words without computing a distance.
func letterSet(word string) uint32 {
	var set uint32
	for _, r := range word {
		set |= 1 << (r % 32)
	}
	return set
}

// guess is a word that an unknown one may stand for.
type guess struct {
	form
	word string
}

// Has reports whether some document has a word, in any inflection, or a whole identifier.
func (ix *Index) Has(token string) bool {
	_, ok := ix.lookup(joined(Words(token)))
	return ok
}

// Correct returns the indexed word that one of [Words] is a misspelling of, or else the word itself.
func (ix *Index) Correct(word string) string {
	if !ix.Has(word) {
		if guesses := ix.guesses(word); len(guesses) > 0 && guesses[0].weight != fragmentWeight {
			return guesses[0].word
		}
	}
	return word
}

// guesses returns the few terms that an unknown word most likely stands for:
// the closest, and of those the commonest.
func (ix *Index) guesses(word string) []guess {
	all := ix.vocabulary.similarWords(word)
	if singular := Singular(word); len(all) == 0 && singular != word {
		all = ix.vocabulary.similarWords(singular)
	}
	slices.SortStableFunc(all, func(a, b guess) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), ix.frequency(b.term)-ix.frequency(a.term))
	})
	var best []guess
	for _, g := range all {
		distant := g.weight == twoTyposWeight && all[0].weight != twoTyposWeight
		if len(best) < maxGuesses && !distant && !slices.ContainsFunc(best, func(b guess) bool { return b.term == g.term }) {
			best = append(best, g)
		}
	}
	return best
}

// similarWords returns the words spelled nearly as word is, and those that start or end with it.
func (v *vocabulary) similarWords(word string) []guess {
	length := utf8.RuneCountInString(word)
	if length < 3 || strings.ContainsFunc(word, unicode.IsDigit) {
		return v.expandNumeronym(word)
	}
	typos := min(length/4, 2)
	letters := letterSet(word)
	var found []guess
	for _, s := range v.spellings.All() {
		hasLetters := letters&^s.letters == 0
		isClose := bits.OnesCount32(letters^s.letters) <= 2*typos
		if !hasLetters && !isClose {
			continue
		}
		known := v.word(s)
		var weight float32
		if hasLetters && (strings.HasPrefix(known, word) || length > 3 && strings.HasSuffix(known, word)) {
			weight = fragmentWeight
		}
		if isClose && abs(utf8.RuneCountInString(known)-length) <= typos {
			weight = max(weight, typoWeight(word, known, typos))
		}
		if weight > 0 {
			found = append(found, guess{form{s.term, weight}, known})
		}
	}
	return found
}

func typoWeight(typed, known string, typos int) float32 {
	switch distance := levenshtein.ComputeDistance(typed, known); {
	case distance == 2 && transposed(typed, known):
		return oneTypoWeight
	case typed[0] != known[0] && len(typed) < 6: // in a short word that makes another word
		return 0
	case distance == 1:
		return oneTypoWeight
	case distance <= typos && typed[0] == known[0]:
		return twoTyposWeight
	}
	return 0
}

// transposed reports whether two neighbours are swapped: one typo, though two edits.
func transposed(typed, known string) bool {
	runes := []rune(typed)
	for i := 1; i < len(runes); i++ {
		runes[i-1], runes[i] = runes[i], runes[i-1]
		if string(runes) == known {
			return true
		}
		runes[i-1], runes[i] = runes[i], runes[i-1]
	}
	return false
}

// expandNumeronym returns the words that a numeronym such as i18n abbreviates.
func (v *vocabulary) expandNumeronym(word string) []guess {
	last := len(word) - 1
	if last < 2 {
		return nil
	}
	omitted, err := strconv.Atoi(word[1:last])
	if err != nil {
		return nil
	}
	var found []guess
	for _, s := range v.spellings.All() {
		if known := v.words.Range(s.start, s.end); len(known) == omitted+2 && known[0] == word[0] && known[omitted+1] == word[last] {
			found = append(found, guess{form{s.term, oneTypoWeight}, string(known)})
		}
	}
	return found
}

func abs(n int) int { return max(n, -n) }
