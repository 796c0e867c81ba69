package search

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/apishelf/apishelf/internal/text/rank"
)

// A subject is what a question about the caller asks for, and names the lexicon's set of words for it.
//
// Such a question shares no word with its answer: "who am I" is GET /me or GetCallerIdentity. So these
// operations are found by the form of their names, and not through the index.
type subject string

const (
	identity subject = "identity"
	rights   subject = "rights"
)

// leastCallerFit turns away a name that is mostly about something else.
const leastCallerFit = 0.3

// findSubject tells "who am I" and "can I delete it" from other requests. "Can I see it" is an ordinary
// one, as the read is its own answer.
func (r *request) findSubject(w wording) subject {
	l := english()
	mayI := w.opensAs("may") || w.opensAs("polar") && l.anyIn("allowed", w.leadIn)
	switch {
	case asksWhoIAm(w.original):
		return identity
	case mayI && !r.action.reads(), r.verb == "" && r.own && l.anyIn("allowed", w.words):
		return rights
	}
	return ""
}

// asksWhoIAm reports whether some words mean only the current user, as "which account am I using" does.
func asksWhoIAm(words []string) bool {
	l := english()
	for _, word := range words {
		isFiller := rank.IsStopWord(word) || l.in("vague", word) || l.verbs[word] == verb{read, true}
		if !isFiller && !identity.covers(word) {
			return false
		}
	}
	hasNoun := l.anyIn(string(identity), words) || slices.Contains(words, "who")
	return l.anyIn("self", words) || l.anyIn("own", words) && hasNoun
}

func (s subject) covers(word string) bool {
	l := english()
	return l.in("self", word) || l.in("own", word) || l.in("detail", word) || l.in(string(s), word)
}

// aboutCaller returns the operations that answer a request about the caller, best first.
func (f *Finder) aboutCaller(r *request, accepts func(doc int) bool) []Hit {
	if r.subject == "" || len(r.named) > 0 {
		return nil
	}
	var hits []Hit
	for p := range f.catalog().all() {
		if fit := r.callerFit(p); fit >= leastCallerFit && accepts(int(p.number)) {
			hits = append(hits, Hit{p.operation(), fit * depthFit(p), int(p.number)})
		}
	}
	if len(hits) == 0 {
		return nil
	}
	slices.SortStableFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	best := hits[0].Score
	hits = slices.DeleteFunc(hits, func(h Hit) bool { return h.Score < 0.7*best })
	// Among several specs, any current user comes first, but a check of rights only where the spec knows the object.
	scale := 0.01
	if r.subject == identity {
		scale = namedBoost
	}
	for i := range hits {
		hits[i].Score *= scale
	}
	return hits
}

func (r *request) callerFit(p *profile) float64 {
	if p.isItem || !p.namesCaller {
		return 0
	}
	last, _ := p.route().resource()
	name, title := rank.Words(last), rank.Words(p.title())
	// Some APIs take such a question by POST. Their name for it then says "self", and no other verb.
	isPosted := p.method == http.MethodPost && slices.Contains(slices.Concat(name, title), "self") && (p.action == create || p.verb == "")
	if !isPosted && (!p.action.reads() || p.action == list && r.subject == identity) {
		return 0
	}
	fit := r.subject.fit(name, p.details().above) + r.subject.fit(title, nil)
	if slices.Contains(r.mainWords, p.object) { // "My profile" may be another operation than "my account".
		fit *= 1.5
	}
	return fit / float64(1+len(p.details().parameters))
}

// namesCaller reports whether a name has any of the words without which its [subject.fit] is 0.
func namesCaller(name []string) bool {
	l := english()
	return l.anyIn("self", name) || l.anyIn("own", name) || l.anyIn(string(identity), name)
}

// fit says, from 0 to 1, how purely a name is about the caller's subject, which the path above it may give.
func (s subject) fit(name, above []string) float64 {
	l := english()
	var fit float64
	hasSubject := l.anyIn(string(s), name) || l.anyIn(string(s), above)
	switch {
	case l.anyIn("self", name) && (hasSubject || s == identity), l.anyIn("own", name) && hasSubject:
		fit = 1
	case s == identity && l.anyIn(string(s), name): // as in GET /account
		fit = 0.5
	default:
		return 0
	}
	var covered, others float64
	for _, word := range name {
		if v, _ := l.verb(word); s.covers(word) {
			covered++
		} else if !v.generic && !rank.IsStopWord(word) {
			others++
		}
	}
	share := covered / (covered + others)
	return fit * share * share
}
