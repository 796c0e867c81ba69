package rank

import (
	"math"
	"sync"

	"github.com/apishelf/apishelf/internal/text/indexfile"
)

// Index is a searchable set of documents. It is safe for concurrent use.
type Index struct {
	vocabulary vocabulary
	documents  int
	postings   indexfile.Array[posting] // each term's documents, in order, one term after another
	starts     indexfile.Array[uint32]  // by term: where its postings begin
	titles     []title
	groups     indexfile.Array[uint32] // by document
	groupSizes indexfile.Array[uint32] // in documents
	boards     sync.Pool               // of *scoreboard
}

// Code stores the index. A stored one reads only the words and documents that a query needs.
func (ix *Index) Code(c *indexfile.Coder) {
	ix.vocabulary.code(c)
	indexfile.Number(c, &ix.documents)
	ix.postings.Code(c)
	ix.starts.Code(c)
	indexfile.List(c, &ix.titles, (*title).code)
	ix.groups.Code(c)
	ix.groupSizes.Code(c)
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
	idfSums indexfile.Array[float32] // by document: the summed IDF of the field's words
}

func (t *title) code(c *indexfile.Coder) {
	indexfile.Number(c, &t.field)
	indexfile.Float(c, &t.bonus)
	t.idfSums.Code(c)
}

func (ix *Index) postingsOf(term termID) []posting {
	return ix.postings.Range(*ix.starts.At(uint32(term)), *ix.starts.At(uint32(term) + 1))
}

func (ix *Index) frequency(term termID) int {
	return int(*ix.starts.At(uint32(term) + 1) - *ix.starts.At(uint32(term)))
}

func (ix *Index) idfOf(term termID) float32 { return ix.idf(ix.frequency(term)) }

// idf is BM25's inverse document frequency, with a floor: a word that most documents have still tells them from the
// rest.
func (ix *Index) idf(frequency int) float32 {
	n := float64(frequency)
	return float32(0.5 + math.Log(1+(float64(ix.documents)-n+0.5)/(n+0.5)))
}

// lookup finds a term that some document has.
func (ix *Index) lookup(term string) (termID, bool) {
	id, known := ix.vocabulary.ids.Get(term)
	return id, known && ix.frequency(id) > 0
}
