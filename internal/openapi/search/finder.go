// Package search finds the operations of a spec that answer a request in plain words, offline and
// with no model, and the look-ups that must come before an operation.
//
// Package rank scores the words. This package chooses the fields, reads the request for its verb
// and object, and brings the general API vocabulary of lexicon.txt.
package search

import (
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/text/rank"
)

// A Finder searches one spec. It is safe for concurrent use.
type Finder struct {
	spec     *spec.Spec
	catalog  func() *catalog
	index    func() *rank.Index
	acronyms func() *acronyms
}

// New returns a finder of the spec's operations; pass a filtered view to keep some out of every
// answer. It costs nothing until first used, so keep it for as long as the spec.
func New(s *spec.Spec) *Finder {
	f := &Finder{spec: s}
	slot := sync.OnceValue(s.Slot)
	f.catalog = sync.OnceValue(func() *catalog {
		return indexfile.Get(slot().Part("catalog"), f.codeCatalog, func() *catalog { return newCatalog(s) })
	})
	f.index = sync.OnceValue(func() *rank.Index {
		return indexfile.Get(slot().Part("words"), (*rank.Index).Code, f.buildIndex)
	})
	f.acronyms = sync.OnceValue(func() *acronyms {
		return indexfile.Get(slot().Part("acronyms"), (*acronyms).code, f.findAcronyms)
	})
	return f
}

// Options refine a search.
type Options struct {
	// Limit is the most hits to return; 0 means all.
	Limit int
	// Filter, if set, says which operations may match, such as those with some tag or method.
	Filter func(*spec.Operation) bool
}

// A Hit is an operation that matches a query.
type Hit struct {
	Operation *spec.Operation
	// Score orders hits, also those of one query on several specs. Higher is better.
	Score float64
	// number is the operation's position in the spec.
	number int
}

// A Result holds the best hits, best first, and counts all the operations that match.
type Result struct {
	Hits  []Hit
	Total int
	// Unknown holds the query's main words that the spec has in no form, nor any synonym of.
	Unknown []Unknown
}

// An Unknown is a word of a query that matches nothing.
type Unknown struct {
	Word string
	// ReadAs is set if the word was taken for a misspelling of this one.
	ReadAs string
}

// Search ranks operations for a query: keywords, a sentence, a field name, an operationId or a path.
func (f *Finder) Search(query string, opts Options) Result {
	r := parseRequest(f.reword(query))
	r.named = f.named(query)
	// Leading holds the hits that come first whatever their words score.
	var leading []Hit
	accepts := func(doc int) bool {
		isLeading := slices.ContainsFunc(leading, func(h Hit) bool { return h.number == doc })
		return !isLeading && (opts.Filter == nil || opts.Filter(f.spec.OperationAt(doc)))
	}
	leading = f.aboutCaller(&r, accepts)
	foundCaller := r.subject == identity && len(leading) > 0
	if r.onlyAsks {
		profiles := f.catalog().profiles.Cursor()
		bestRead := f.rank(&r, 1, func(doc int) bool { return profiles.At(doc).action.reads() && accepts(doc) })
		leading = append(leading, bestRead.Hits...)
	}
	result := f.rank(&r, opts.Limit, accepts)
	result.Hits = append(leading, result.Hits...)
	result.Total += len(leading)
	// Scores must give the same order, as the hits of several specs are merged by them.
	for i := min(len(leading), len(result.Hits)-1) - 1; i >= 0; i-- {
		result.Hits[i].Score = max(result.Hits[i].Score, result.Hits[i+1].Score)
	}
	if opts.Limit > 0 {
		result.Hits = result.Hits[:min(len(result.Hits), opts.Limit)]
	}
	if foundCaller || len(r.named) > 0 {
		result.Unknown = nil
	}
	return result
}

// rank scores the accepted operations by their words and their fit.
func (f *Finder) rank(r *request, limit int, accepts func(doc int) bool) Result {
	profiles := f.catalog().profiles.Cursor()
	found := f.index().Search(r.text, rank.Options{
		Limit:     limit,
		Interpret: r.interpret,
		Filter:    accepts,
		MaxPrior:  r.maxPrior(),
		Prior:     func(doc int) float64 { return r.prior(profiles.At(doc)) },
	})
	result := Result{Total: found.Total, Unknown: r.unknown(found.Unmatched)}
	// Among the hits of several specs, one that has the words as they were typed comes first.
	certainty := math.Pow(correctedWeight, float64(len(r.typed)))
	for _, hit := range found.Hits {
		result.Hits = append(result.Hits, Hit{f.spec.OperationAt(hit.Doc), certainty * hit.Score, hit.Doc})
	}
	return result
}

// unknown returns those of the request's main words that are unmatched, or were typed otherwise.
func (r *request) unknown(unmatched []string) []Unknown {
	var unknown []Unknown
	for _, word := range r.mainWords {
		switch {
		case r.typed[word] != "":
			unknown = append(unknown, Unknown{r.typed[word], word})
		case english().in("light", word) || !slices.Contains(r.original, word):
		case slices.Contains(unmatched, word) && strings.ContainsFunc(word, unicode.IsLetter):
			unknown = append(unknown, Unknown{Word: word})
		}
	}
	return unknown
}

// namedBoost puts an operation that the query names ahead of any that only shares its words.
const namedBoost = 20

// named returns the operations that a query gives by path, filled in or not, or by an operationId.
// One that is a plain word, such as "list", is taken as a word.
func (f *Finder) named(query string) []*spec.Operation {
	fields := strings.Fields(query)
	if len(fields) == 0 || len(fields) > 2 {
		return nil
	}
	target := fields[len(fields)-1]
	var named []*spec.Operation
	if len(fields) == 1 && len(rank.Words(target)) > 1 {
		named = f.spec.Named(target)
	}
	if len(named) > 0 || !strings.HasPrefix(target, "/") && !strings.Contains(target, "://") {
		return named
	}
	if match, err := f.spec.Find(query); err == nil {
		return []*spec.Operation{match.Operation}
	}
	return f.spec.Reaches("", target, nil)
}
