package rank

// offTopicWeight is for a document whose titles lack the topic of the query.
const offTopicWeight = 0.8

// scoreboard accumulates one query's scores. Boards are pooled because
// allocating a cell for each document would cost more than the search.
type scoreboard struct {
	index    *Index
	cells    []cell
	covered  []float32 // by document and title: the summed IDF of the words that the query has
	matched  []uint32
	clauses  uint32
	weight   float32 // of the required clauses
	hasTopic bool
}

type cell struct {
	score   float32
	found   float32 // the weight of the required clauses that the document satisfies
	clause  uint32  // the last clause to match, from 1
	best    float32 // what that clause has earned
	onTopic bool
}

func (ix *Index) scoreboard() *scoreboard {
	if board, ok := ix.boards.Get().(*scoreboard); ok {
		return board
	}
	return &scoreboard{index: ix, cells: make([]cell, ix.documents), covered: make([]float32, ix.documents*len(ix.titles))}
}

func (b *scoreboard) release() {
	clear(b.cells)
	clear(b.covered)
	b.matched = b.matched[:0]
	b.clauses = 0
	b.weight = 0
	b.hasTopic = false
	b.index.boards.Put(b)
}

func (b *scoreboard) add(c clause) {
	b.clauses++
	b.hasTopic = b.hasTopic || c.topic
	if !c.optional {
		b.weight += c.weight
	}
	for _, f := range c.forms {
		b.addForm(c, f)
	}
}

func (b *scoreboard) addForm(c clause, f form) {
	scale := c.weight * f.weight / fullStrength
	share := min(f.weight, 1)
	idf := b.index.idfOf(f.term)
	var titleFields uint16
	for _, t := range b.index.titles {
		titleFields |= 1 << t.field
	}
	for _, p := range b.index.postingsOf(f.term) {
		cell := &b.cells[p.doc]
		if cell.clause == 0 {
			if c.optional {
				continue
			}
			b.matched = append(b.matched, p.doc)
		}
		if cell.clause != b.clauses {
			cell.clause = b.clauses
			cell.best = 0
			if !c.optional {
				cell.found += c.weight * share
			}
		}
		if earned := scale * float32(p.strength); earned > cell.best {
			cell.score += earned - cell.best
			cell.best = earned
		}
		if p.fields&titleFields != 0 {
			cell.onTopic = cell.onTopic || c.topic
			b.cover(p, share*idf)
		}
	}
}

func (b *scoreboard) cover(p posting, idf float32) {
	titles := b.index.titles
	for i := range titles {
		if p.fields&(1<<titles[i].field) != 0 {
			b.covered[int(p.doc)*len(titles)+i] += idf
		}
	}
}

// score combines a document's BM25F score with its two coverages: how much of
// the query it has, and how much of its titles the query has.
func (b *scoreboard) score(doc uint32) float64 {
	cell := b.cells[doc]
	titles := b.index.titles
	bonus := float32(1)
	for i := range titles {
		if covered := b.covered[int(doc)*len(titles)+i]; covered > 0 {
			share := min(covered / *titles[i].idfSums.At(doc), 1)
			bonus += titles[i].bonus * share * share
		}
	}
	if b.hasTopic && !cell.onTopic {
		bonus *= offTopicWeight
	}
	return float64(cell.score / b.weight * (1 + cell.found/b.weight) / 2 * bonus)
}
