package rank

import (
	"strings"

	"github.com/apishelf/apishelf/internal/text/indexfile"
)

// termID numbers a stem or a [literal].
type termID uint32

// A vocabulary holds the terms of an index, and how each distinct token of its texts was analysed.
type vocabulary struct {
	ids       indexfile.Map[termID]
	tokens    indexfile.Map[analysis]
	terms     indexfile.Array[termID] // the storage that each analysis points into
	spellings indexfile.Array[spelling]
	words     indexfile.Array[byte] // the storage that each spelling points into
}

func (v *vocabulary) code(c *indexfile.Coder) {
	v.ids.Code(c)
	v.tokens.Code(c)
	v.terms.Code(c)
	v.spellings.Code(c)
	v.words.Code(c)
}

// analysis locates a token's terms: the stems of its words, then the stem of the whole if it has several, then
// their literals.
type analysis struct {
	start                     uint32
	stems, whole, literals, _ uint8
}

// A learner collects a vocabulary. It folds and stems a word once, however often that occurs.
type learner struct {
	ids       map[string]termID
	tokens    map[string]analysis
	stems     map[string]termID // by folded word
	terms     []termID
	spellings []spelling
	words     []byte
}

func newLearner() *learner {
	return &learner{ids: map[string]termID{}, tokens: map[string]analysis{}, stems: map[string]termID{}}
}

func (v *learner) vocabulary() vocabulary {
	return vocabulary{
		ids: indexfile.NewMap(v.ids), tokens: indexfile.NewMap(v.tokens), terms: indexfile.NewArray(v.terms),
		spellings: indexfile.NewArray(v.spellings), words: indexfile.NewArray(v.words),
	}
}

// learn returns the analysis of token, adding what is new to the vocabulary.
func (v *learner) learn(token string) analysis {
	a, known := v.tokens[token]
	if known {
		return a
	}
	token = strings.Clone(token) // or the index would keep each whole text alive
	words := wordsOf(token)
	a = analysis{start: uint32(len(v.terms)), literals: uint8(len(words))}
	for _, word := range words {
		if !IsStopWord(word) {
			v.terms = append(v.terms, v.stemID(word))
			a.stems++
		}
	}
	if len(words) > 1 {
		v.terms = append(v.terms, v.id(joined(words)))
		a.whole = 1
	}
	for _, word := range words {
		v.terms = append(v.terms, v.id(literal(word)))
	}
	v.tokens[token] = a
	return a
}

// termsOf returns the three groups of terms that a locates.
func (v *learner) termsOf(a analysis) (stems, whole, literals []termID) {
	rest := v.terms[a.start:]
	stems, rest = rest[:a.stems], rest[a.stems:]
	return stems, rest[:a.whole], rest[a.whole:][:a.literals]
}

func (v *learner) stemID(word string) termID {
	id, known := v.stems[word]
	if !known {
		id = v.id(Stem(word))
		v.stems[word] = id
		start := uint32(len(v.words))
		v.words = append(v.words, word...)
		v.spellings = append(v.spellings, spelling{start: start, end: uint32(len(v.words)), letters: letterSet(word), term: id})
	}
	return id
}

func (v *learner) id(term string) termID {
	id, known := v.ids[term]
	if !known {
		id = termID(len(v.ids))
		v.ids[term] = id
	}
	return id
}

// stemsOf returns the terms by which a token of the indexed texts is found, but for its literals.
func (v *vocabulary) stemsOf(token string) []termID {
	a, _ := v.tokens.Get(token)
	return v.terms.Range(a.start, a.start+uint32(a.stems)+uint32(a.whole))
}

// joined returns the term for words written as one, so that webHook, web_hook and webhook match each other.
func joined(words []string) string {
	return Stem(strings.Join(words, ""))
}
