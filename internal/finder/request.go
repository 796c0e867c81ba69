package finder

import (
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/search"
)

// A request is a query, read as a sentence about an API.
type request struct {
	text   string
	words  []string
	verb   string
	action action
	// plain is set when the verb says no more than the action, which is then certain.
	plain bool
	// object is the word for what is acted on: "label" in "add a new label to an issue".
	object string
	// objects holds the object and its synonyms, in the singular.
	objects []string
	plural  bool
}

func parseRequest(query string) request {
	r := request{text: query, words: search.Words(query)}
	if words := english().rephrase(r.words); !slices.Equal(words, r.words) {
		r.text, r.words = strings.Join(words, " "), words
	}
	if len(r.words) == 0 {
		return r
	}
	r.findObject(r.findVerb())
	if r.action == read && r.plural {
		r.action = list
	}
	return r
}

// findVerb sets the verb and the action, and returns the words that are left.
func (r *request) findVerb() []string {
	first, last := r.words[0], len(r.words)-1
	if asks(first) {
		r.action = read
		return r.words[1:]
	}
	for _, at := range []int{0, last, 1} {
		if at > last {
			continue
		}
		word := r.words[at]
		// Away from the front, only a plain verb is more likely a verb than a noun.
		if v, ok := english().verb(word); ok && word == search.Singular(word) && (at == 0 || v.plain && !search.IsStopWord(r.words[at-1])) {
			if at == 0 && !v.plain && last > 0 {
				if w, _ := english().verb(r.words[last]); w.plain && !search.IsStopWord(r.words[last-1]) {
					continue
				}
			}
			r.verb, r.action, r.plain = word, v.action, v.plain
			return slices.Delete(slices.Clone(r.words), at, at+1)
		}
	}
	if last > 1 && isDeterminer(r.words[1]) {
		r.verb, r.action = first, write
		return r.words[1:]
	}
	return r.words
}

// findObject takes the last word of the first run of words that mean something.
func (r *request) findObject(words []string) {
	if len(words) > 0 && r.verb != "" && !r.plain && (words[0] == "on" || words[0] == "to") {
		words = []string{r.verb} // "comment on an issue" makes a comment
	}
	for _, word := range words {
		switch {
		case !search.IsStopWord(word) && !english().vague[word] && word != "new":
			r.object = word
		case r.object != "" && word != "s":
			words = nil
		}
		if words == nil {
			break
		}
	}
	r.objects = []string{search.Singular(r.object)}
	r.plural = r.objects[0] != r.object
	for _, synonym := range english().synonyms[search.Stem(r.object)] {
		r.objects = append(r.objects, synonym.Word)
	}
}

func asks(word string) bool {
	switch word {
	case "what", "which", "who", "whose", "when", "where", "how", "is", "are", "was", "has", "have", "do", "does", "did":
		return true
	}
	return false
}

func isDeterminer(word string) bool {
	switch word {
	case "a", "an", "the", "my", "this", "all", "me", "someone":
		return true
	}
	return false
}

// interpret tells the index what a word of the request is worth and what may stand for it.
func (r request) interpret(word string) search.Sense {
	sense := search.Sense{Weight: 1, Synonyms: english().synonyms[search.Stem(word)]}
	v, _ := english().verb(word)
	switch {
	case english().vague[word]:
		sense.Weight = 0.25
	case word == r.verb && r.plain:
		sense.Weight = 0.5
	case word == r.verb:
		sense.Weight = 1
	case word == r.object:
		sense.Weight = 1.2
	case v.plain && word == search.Singular(word):
		sense.Weight = 0.6
	}
	if undone := english().undone(word); undone != "" {
		sense.Synonyms = append(slices.Clip(sense.Synonyms), search.Synonym{Word: undone, Weight: 0.7})
	}
	return sense
}

// prior says how well an operation fits the request, apart from the words that they share.
func (r request) prior(p *profile) float64 {
	sway := 0.4
	if r.plain {
		sway = 0.5
	}
	fit := 1 - sway*(1-r.action.suits(p.action))
	if r.verb != "" && r.verb == p.verb && !r.plain {
		fit = 1
	}
	if r.verb != "" && p.verb != "" && (english().opposed(r.verb, p.verb) || english().opposed(p.verb, r.verb)) {
		fit *= 0.6
	}
	if len(p.resource) > 0 && slices.Contains(r.objects, p.resource[len(p.resource)-1]) {
		fit *= 1.15
	}
	if r.action == unstated && p.action.reads() && r.plural != (p.action == list) {
		fit *= 0.9
	}
	if p.op.Deprecated {
		fit *= 0.85
	}
	return fit / (1 + 0.03*float64(len(p.route)))
}
