package rank

import (
	"cmp"
	"slices"
)

// Options refine a search. The zero value ranks every matching document.
type Options struct {
	// Limit is the most hits to return; 0 means all.
	Limit int
	// Filter, if set, says which documents may match.
	Filter func(doc int) bool
	// Prior, if set, gives a factor for a matching document's score, where 1 is neutral.
	Prior func(doc int) float64
	// MaxPrior, if set, is the most that Prior gives. Prior is then not asked about a document that cannot be a hit.
	MaxPrior float64
	// Interpret, if set, is asked about each of the query's [Words].
	Interpret func(word string) Sense
	// Beside are indexes whose hits will be merged with these. A word that one
	// of them has is no misspelling, so this index does not guess at it.
	Beside []*Index
	// GroupShare is how much of a document's score, from 0 to 1, is that of its group.
	// If it is set, every document must be in a group; see [Builder.EndGroup].
	GroupShare float64
}

// Hit is a matching document.
type Hit struct {
	// Doc is the document's number, in the order of [Builder.Add].
	Doc int
	// Score is relative to the most that the query's words could earn: near 1,
	// plus bonuses, for a document about them all. So hits of one query on
	// several indexes with the same fields can be merged by score.
	Score float64
}

// Result is the outcome of a search.
type Result struct {
	// Hits are the best documents, best first; equals keep their order.
	Hits []Hit
	// Total counts the documents that pass the filter and match any word.
	Total int
	// Unmatched holds the query's words that no document has, in any form or as a synonym.
	Unmatched []string

	index   *Index
	clauses []clause
}

// Search ranks the documents that match any word of query.
func (ix *Index) Search(query string, opts Options) Result {
	result := Result{index: ix, clauses: ix.parse(query, opts)}
	board := ix.scoreboard()
	for _, c := range result.clauses {
		board.add(c)
		if c.unmatched != "" {
			result.Unmatched = append(result.Unmatched, c.unmatched)
		}
	}
	var groupScores []float32
	if opts.GroupShare > 0 && len(board.matched) > 0 {
		groupScores = ix.groupScores(result.clauses, board.weight)
	}
	best := topHits{limit: opts.Limit}
	for _, doc := range board.matched {
		if opts.Filter != nil && !opts.Filter(int(doc)) {
			continue
		}
		hit := Hit{Doc: int(doc), Score: board.score(doc)}
		if groupScores != nil {
			hit.Score += opts.GroupShare * (float64(groupScores[*ix.groups.At(doc)]) - hit.Score)
		}
		result.Total++
		if opts.MaxPrior > 0 && hit.Score*opts.MaxPrior < best.floor {
			continue
		}
		if opts.Prior != nil {
			hit.Score *= opts.Prior(hit.Doc)
		}
		best.add(hit)
	}
	board.release()
	best.trim()
	result.Hits = best.hits
	return result
}

// topHits keeps the best hits without sorting them all: it sorts only when it
// holds twice its limit, and from then on turns away all below the last kept.
type topHits struct {
	limit int
	hits  []Hit
	// floor is the score of the last hit that was kept.
	floor float64
}

func (t *topHits) add(hit Hit) {
	if hit.Score < t.floor || t.floor > 0 && byRank(hit, t.hits[t.limit-1]) > 0 {
		return
	}
	t.hits = append(t.hits, hit)
	if t.limit > 0 && len(t.hits)/2 >= t.limit {
		t.trim()
	}
}

func (t *topHits) trim() {
	slices.SortFunc(t.hits, byRank)
	if t.limit > 0 && len(t.hits) > t.limit {
		t.hits = t.hits[:t.limit]
		t.floor = t.hits[t.limit-1].Score
	}
}

func byRank(a, b Hit) int {
	return cmp.Or(cmp.Compare(b.Score, a.Score), a.Doc-b.Doc)
}
