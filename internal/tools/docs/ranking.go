package docs

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/apishelf/apishelf/internal/text/rank"
)

const (
	// shortlist is how many of the index's best hits are read and ranked again. It does
	// not grow with the offset, so that the pages of one search neither overlap nor leave a gap.
	shortlist = 30
	// pageShare is how much of a passage's score is that of its whole page.
	pageShare = 0.35
	// entryWeight offsets the advantage of an entry, which is short and has its term for a heading.
	entryWeight = 0.85
	// wordlessScore is for a match of an expression that has none of the expression's words.
	wordlessScore = 1e-9
)

// A hit is a passage that a search has found.
type hit struct {
	passage
	scope  *scope
	score  float64
	result *rank.Result
}

type results struct {
	total int
	hits  []hit
}

func sortByScore(hits []hit) {
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
}

// run ranks the passages of all scopes together, and returns the hits of one answer from the offset on.
func (r request) run(ctx context.Context, scopes []*scope, offset int) results {
	opts := rank.Options{
		Limit:      max(shortlist, min(offset, math.MaxInt32-hitsPerAnswer)+hitsPerAnswer),
		GroupShare: pageShare,
		Interpret:  senseOf,
	}
	for _, s := range scopes {
		opts.Beside = append(opts.Beside, s.corpus.ranking().base.index, s.corpus.ranking().edits.index)
	}
	var all results
	for _, s := range scopes {
		for _, seg := range []*segment{s.corpus.ranking().base, s.corpus.ranking().edits} {
			if len(seg.passages) > 0 {
				found := r.searchSegment(ctx, s, seg, opts)
				all.total += found.total
				all.hits = append(all.hits, found.hits...)
			}
		}
	}
	sortByScore(all.hits)
	rerank(all.hits[:min(shortlist, len(all.hits))], r.words)
	all.hits = all.hits[min(offset, len(all.hits)):]
	all.hits = all.hits[:min(hitsPerAnswer, len(all.hits))]
	return all
}

func (r request) searchSegment(ctx context.Context, s *scope, seg *segment, opts rank.Options) results {
	ranking := s.corpus.ranking()
	var admitted []bool
	if r.pattern != nil {
		admitted = seg.scan(ctx, r.pattern, s.files)
	} else if ranking.stale || len(s.files) < ranking.current {
		admitted = seg.admit(s.files)
	}
	if admitted != nil {
		opts.Filter = func(doc int) bool { return admitted[doc] }
	}
	weightOf := genreWeights(r.words)
	opts.Prior = func(doc int) float64 {
		p := &seg.passages[doc]
		weight := weightOf(ranking.genres[p.file])
		if p.term != noTerm {
			weight *= entryWeight
		}
		return weight
	}
	result := seg.index.Search(r.words, opts)
	found := results{total: result.Total}
	for _, h := range result.Hits {
		found.hits = append(found.hits, hit{seg.passages[h.Doc], s, h.Score, &result})
	}
	if r.pattern == nil {
		return found
	}
	for _, h := range result.Hits {
		admitted[h.Doc] = false
	}
	found.total = len(result.Hits)
	for doc, isLeft := range admitted {
		if isLeft {
			found.total++
		}
		if isLeft && len(result.Hits) < opts.Limit {
			found.hits = append(found.hits, hit{seg.passages[doc], s, wordlessScore * opts.Prior(doc), &result})
		}
	}
	return found
}
