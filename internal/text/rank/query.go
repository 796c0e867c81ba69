package rank

import "slices"

const (
	// maxQueryWords bounds the work that a pasted page of text can cause.
	maxQueryWords = 64

	literalWeight  = 0.15
	stopWordWeight = 0.05
	compoundWeight = 0.9
	// identifierWeight is the weight of a whole identifier, for each of its parts.
	identifierWeight = 1.5
)

// Sense is what a caller knows about a word of a query.
type Sense struct {
	// Weight is the word's importance, where 1 is ordinary.
	Weight float64
	// Topic marks the word that the query is about. A document counts for less unless a title has it.
	Topic bool
	// Synonyms match in its place.
	Synonyms []Synonym
}

// Synonym is a word that can stand for another. Its weight is relative to that word's, and at most 1.
type Synonym struct {
	Word   string
	Weight float64
}

// clause is one word of a query. A document scores by the best form that it has.
type clause struct {
	forms  []form
	weight float32 // the word's importance times its IDF
	// optional clauses add to the score of a document that others have matched.
	optional bool
	topic    bool
	// unmatched is the word, if no document has it or a synonym. The forms are then guesses.
	unmatched string
}

// form is a term that satisfies a clause, such as a stem or a synonym, with its relative weight.
type form struct {
	term   termID
	weight float32
}

// parse turns a query into clauses, the optional ones last.
func (ix *Index) parse(query string, opts Options) []clause {
	words, required := ix.scan(query)
	var optional []clause
	for i, word := range words {
		if slices.Index(words, word) < i {
			continue
		}
		exactWeight := float32(stopWordWeight)
		if !IsStopWord(word) {
			sense := Sense{Weight: 1}
			if opts.Interpret != nil {
				sense = opts.Interpret(word)
			}
			required = append(required, ix.clauseFor(words, i, sense, opts.Beside))
			exactWeight = literalWeight * float32(sense.Weight)
		}
		if id, ok := ix.lookup(literal(word)); ok {
			optional = append(optional, clause{forms: []form{{id, 1}}, weight: exactWeight * ix.idfOf(id), optional: true})
		}
	}
	if len(required) == 0 { // only stop words, which may be a name such as "then"
		for i := range optional {
			optional[i].optional = false
		}
	}
	return append(required, optional...)
}

// scan returns the words of a query, and a clause for each identifier in it that
// some document has whole. That outweighs its parts, which many others share.
func (ix *Index) scan(query string) (words []string, identifiers []clause) {
	for start, end := range tokens(query) {
		parts := wordsOf(query[start:end])
		if id, ok := ix.lookup(joined(parts)); ok && len(parts) > 1 {
			weight := identifierWeight * float32(len(parts)) * ix.idfOf(id)
			identifiers = append(identifiers, clause{forms: []form{{id, 1}}, weight: weight})
		}
		words = append(words, parts...)
		if len(words) >= maxQueryWords {
			break
		}
	}
	return words, identifiers
}

// clauseFor gathers the forms of words[i].
func (ix *Index) clauseFor(words []string, i int, sense Sense, beside []*Index) clause {
	var forms []form
	add := func(term string, weight float32) {
		if id, ok := ix.lookup(term); ok && !slices.ContainsFunc(forms, func(f form) bool { return f.term == id }) {
			forms = append(forms, form{id, weight})
		}
	}
	add(Stem(words[i]), 1)
	for j := max(i-1, 0); j <= i && j+1 < len(words); j++ {
		if !IsStopWord(words[j]) {
			add(joined(words[j:j+2]), compoundWeight)
		}
	}
	for _, synonym := range sense.Synonyms {
		add(Stem(synonym.Word), float32(synonym.Weight))
	}
	unmatched := ""
	if len(forms) == 0 && !slices.ContainsFunc(beside, func(other *Index) bool { return other.Has(words[i]) }) {
		unmatched = words[i]
		for _, guess := range ix.guesses(words[i]) {
			forms = append(forms, guess.form)
		}
	}
	// All forms share one IDF, so that a rare synonym cannot outrank the word itself. A word that nothing matches still
	// counts as missed, so that scores from different indexes can be compared.
	frequency := 1
	if len(forms) > 0 {
		frequency = ix.frequency(forms[0].term)
	}
	return clause{forms: forms, weight: float32(sense.Weight) * ix.idf(frequency), topic: sense.Topic && unmatched == "", unmatched: unmatched}
}
