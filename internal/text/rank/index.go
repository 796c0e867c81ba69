package rank

import (
	"math"
	"sync"
)

// Index is a searchable set of documents. It is safe for concurrent use.
type Index struct {
	vocabulary *vocabulary
	documents  int
	postings   []posting // each term's documents, in order, one term after another
	starts     []uint32  // by term: where its postings begin
	idfs       []float32 // by term
	titles     []title
	groups     []uint32  // by document
	groupSizes []uint32  // in documents
	boards     sync.Pool // of *scoreboard
}

// fullStrength is the strength that a posting approaches as its count grows.
const fullStrength = math.MaxUint16

// posting records that a document has a term, with the term's saturated BM25 frequency as its strength.
type posting struct {
	doc      uint32
	strength uint16
	fields   uint16 // a bit for each field that has the term as a word
}

// title is a field that earns a bonus when the query has most of its words.
type title struct {
	field   uint8
	bonus   float32
	idfSums []float32 // by document: the summed IDF of the field's words
}

func (ix *Index) postingsOf(term termID) []posting {
	return ix.postings[ix.starts[term]:ix.starts[term+1]]
}

func (ix *Index) frequency(term termID) int {
	return len(ix.postingsOf(term))
}

// idf is BM25's inverse document frequency, with a floor: a word that most documents have still tells them from the
// rest.
func (ix *Index) idf(frequency int) float32 {
	n := float64(frequency)
	return float32(0.5 + math.Log(1+(float64(ix.documents)-n+0.5)/(n+0.5)))
}

// lookup finds a term that some document has.
func (ix *Index) lookup(term string) (termID, bool) {
	id, known := ix.vocabulary.ids[term]
	return id, known && ix.frequency(id) > 0
}
