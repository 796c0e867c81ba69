package search

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// What a guess at an unknown word is worth, beside a match of the word itself.
const (
	oneSlipWeight  = 0.85
	twoSlipsWeight = 0.6
	fragmentWeight = 0.6
)

// spelling is a word of the indexed text.
type spelling struct {
	word    string
	letters uint32
	term    termID
}

// letterSet sums up which characters word has. One slip changes at most two
// bits, which rules out nearly all words without computing a distance.
func letterSet(word string) uint32 {
	var set uint32
	for _, r := range word {
		set |= 1 << (r % 32)
	}
	return set
}

// guesses returns the terms that an unknown word most likely stands for: the
// nearest spellings, and words that it abbreviates or ends.
func (v *vocabulary) guesses(word string) []form {
	length := utf8.RuneCountInString(word)
	if length < 3 || strings.ContainsFunc(word, unicode.IsDigit) {
		return nil
	}
	slips := min(length/4, 2)
	letters := letterSet(word)
	near, far := v.transpositions(word), []form(nil)
	for _, s := range v.spellings {
		if letters&^s.letters == 0 && (strings.HasPrefix(s.word, word) || length > 3 && strings.HasSuffix(s.word, word)) {
			near = append(near, form{term: s.term, weight: fragmentWeight})
		}
		if bits.OnesCount32(letters^s.letters) > 2*slips || abs(utf8.RuneCountInString(s.word)-length) > slips {
			continue
		}
		switch distance := levenshtein.ComputeDistance(word, s.word); {
		case distance == 1:
			near = append(near, form{term: s.term, weight: oneSlipWeight})
		case distance <= slips && word[0] == s.word[0]:
			far = append(far, form{term: s.term, weight: twoSlipsWeight})
		}
	}
	if len(near) > 0 {
		return near
	}
	return far
}

// transpositions finds the words that differ from word by two swapped
// neighbours: one slip of the fingers, though two edits.
func (v *vocabulary) transpositions(word string) []form {
	var found []form
	runes := []rune(word)
	for i := 1; i < len(runes); i++ {
		runes[i-1], runes[i] = runes[i], runes[i-1]
		if id, known := v.ids[Stem(string(runes))]; known {
			found = append(found, form{term: id, weight: oneSlipWeight})
		}
		runes[i-1], runes[i] = runes[i], runes[i-1]
	}
	return found
}

func abs(n int) int { return max(n, -n) }
