package docs

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/apishelf/apishelf/internal/text/rank"
)

const (
	// shortlist is how many of the best hits are read and ranked again. It does
	// not grow with the offset, so that the pages of one search neither overlap nor leave a gap.
	shortlist = 30
	// pageShare is how much of a passage's score is that of its whole page.
	pageShare = 0.3
	// entryWeight offsets the advantage of an entry, which is short and has its term for a heading.
	entryWeight = 0.85
)

// A hit is a passage that a search has found.
type hit struct {
	passage
	scope *scope
	score float64
	// result is that of the index, and nil for a match of an expression.
	result *rank.Result
}

type results struct {
	total int
	hits  []hit
}

func (r *results) add(more results) {
	r.total += more.total
	r.hits = append(r.hits, more.hits...)
}

func sortByScore(hits []hit) {
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
}

// run ranks the passages of all scopes together, and returns the hits of one answer from the offset on.
func (r request) run(ctx context.Context, scopes []*scope, offset int) (all results) {
	limit := max(shortlist, min(offset, math.MaxInt32-hitsPerAnswer)+hitsPerAnswer)
	weightOf := genreWeights(r.words)
	if r.pattern != nil {
		for _, s := range scopes {
			all.add(s.scan(ctx, r.pattern, limit, weightOf))
		}
	} else {
		opts := rank.Options{Limit: limit, GroupShare: pageShare, MaxPrior: 1, Interpret: senseOf}
		for _, s := range scopes {
			opts.Beside = append(opts.Beside, s.corpus.ranking().base.index, s.corpus.ranking().edits.index)
		}
		for _, s := range scopes {
			all.add(s.search(s.corpus.ranking().base, r.words, opts, weightOf))
			all.add(s.search(s.corpus.ranking().edits, r.words, opts, weightOf))
		}
	}
	sortByScore(all.hits)
	rerank(all.hits[:min(shortlist, len(all.hits))], r.words)
	all.hits = all.hits[min(offset, len(all.hits)):]
	all.hits = all.hits[:min(hitsPerAnswer, len(all.hits))]
	return all
}

// search ranks the passages of one segment that have some of the words.
func (s *scope) search(seg *segment, words string, opts rank.Options, weightOf func(genre) float64) results {
	if ranking := s.corpus.ranking(); ranking.stale || len(s.files) < ranking.current {
		opts.Filter = seg.filter(s.files)
	}
	genres := s.corpus.survey().genres
	opts.Prior = func(doc int) float64 {
		p := seg.passage(doc)
		weight := weightOf(genres[p.file])
		if p.term != noTerm {
			weight *= entryWeight
		}
		return weight
	}
	result := seg.index.Search(words, opts)
	found := results{total: result.Total}
	for _, h := range result.Hits {
		found.hits = append(found.hits, hit{seg.passage(h.Doc), s, h.Score, &result})
	}
	return found
}
