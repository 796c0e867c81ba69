package search

import (
	"cmp"
	"slices"
)

const (
	// maxQueryWords bounds the work that a pasted page of text can cause.
	maxQueryWords = 64
	maxGuesses    = 8

	literalWeight  = 0.15
	stopWordWeight = 0.05
	compoundWeight = 0.9
)

// Sense is what a caller knows about a word of a query.
type Sense struct {
	// Weight is the word's importance, where 1 is ordinary.
	Weight float64
	// Synonyms match in its place.
	Synonyms []Synonym
}

// Synonym is a word that can stand for another, and its worth beside it, up to 1.
type Synonym struct {
	Word   string
	Weight float64
}

// clause is one word of a query. A document scores by the best form that it has.
type clause struct {
	forms  []form
	weight float32 // the word's importance times its rarity
	// optional clauses add to the score of a document that others have matched.
	optional bool
}

// form is a term that satisfies a clause, and its worth there.
type form struct {
	term   termID
	weight float32
}

// queryWord is a word of a query, and the identifier that it is a part of.
type queryWord struct{ text, whole string }

func queryWords(query string) []queryWord {
	var words []queryWord
	for start, end := range tokens(query) {
		parts, whole := wordsOf(query[start:end]), ""
		if len(parts) > 1 {
			whole = joined(parts)
		}
		for _, part := range parts {
			words = append(words, queryWord{text: part, whole: whole})
		}
		if len(words) >= maxQueryWords {
			break
		}
	}
	return words
}

// parse turns a query into clauses, the optional ones last.
func (ix *Index) parse(query string, opts Options) []clause {
	words := queryWords(query)
	var required, optional []clause
	seen := map[string]bool{}
	for i, word := range words {
		if seen[word.text] {
			continue
		}
		seen[word.text] = true
		spelled := float32(stopWordWeight)
		if !IsStopWord(word.text) || word.whole != "" && ix.has(word.whole) {
			sense := Sense{Weight: 1}
			if opts.Interpret != nil {
				sense = opts.Interpret(word.text)
			}
			required = append(required, ix.clauseFor(words, i, sense, opts.Beside))
			spelled = literalWeight * float32(sense.Weight)
		}
		if id, ok := ix.lookup(literal(word.text)); ok {
			optional = append(optional, clause{forms: []form{{id, 1}}, weight: spelled * ix.rarities[id], optional: true})
		}
	}
	if len(required) == 0 { // only stop words, which may be a name such as "then"
		for i := range optional {
			optional[i].optional = false
		}
	}
	return append(required, optional...)
}

func (ix *Index) has(term string) bool {
	_, ok := ix.lookup(term)
	return ok
}

// clauseFor gathers the forms of words[i].
func (ix *Index) clauseFor(words []queryWord, i int, sense Sense, beside *Index) clause {
	var forms []form
	add := func(term string, weight float32) {
		if id, ok := ix.lookup(term); ok {
			forms = append(forms, form{id, weight})
		}
	}
	word := words[i]
	add(Stem(word.text), 1)
	add(word.whole, 1.5)
	for j := max(i-1, 0); j <= i && j+1 < len(words); j++ {
		add(joined([]string{words[j].text, words[j+1].text}), compoundWeight)
	}
	for _, synonym := range sense.Synonyms {
		add(Stem(synonym.Word), float32(synonym.Weight))
	}
	if len(forms) == 0 && (beside == nil || !beside.has(Stem(word.text))) {
		forms = ix.likeliest(ix.vocabulary.guesses(word.text))
	}
	// A word that nothing matches still counts as missed, so that scores from
	// different indexes can be compared. Otherwise all forms share one rarity:
	// a rare synonym or a rare misspelling must not outrank the word itself.
	frequency := 1
	if len(forms) > 0 {
		frequency = ix.frequency(forms[0].term)
	}
	return clause{forms: forms, weight: float32(sense.Weight) * ix.rarity(frequency)}
}

// likeliest keeps the best few guesses: the closest, and of those the commonest.
func (ix *Index) likeliest(guesses []form) []form {
	slices.SortFunc(guesses, func(a, b form) int {
		return cmp.Or(cmp.Compare(b.weight, a.weight), ix.frequency(b.term)-ix.frequency(a.term), cmp.Compare(a.term, b.term))
	})
	guesses = slices.Compact(guesses)
	return guesses[:min(len(guesses), maxGuesses)]
}
