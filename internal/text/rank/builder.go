package rank

import (
	"fmt"
	"math"
	"slices"

	"github.com/apishelf/apishelf/internal/text/indexfile"
)

const (
	maxFields = 16
	// saturation (BM25's k1) is the weighted count of a word that earns half of what any count can.
	saturation = 1.2
	// lengthBias (BM25's b) is how far a long field dilutes its words.
	lengthBias = 0.6
)

// Field says how one part of every document counts.
type Field struct {
	// Weight is how much one occurrence of a word counts, above 0: 1 for running text, about 3 for a title.
	Weight float64
	// Cover marks a name or title, and is the bonus for a query that holds all
	// of its words; 0.5 is a fair value. In such a field stop words can be found
	// too, and a word's own spelling counts for more than another inflection.
	Cover float64
	// List marks a field of separate items, so that its length does not dilute them.
	List bool
}

// Builder collects documents for an [Index]. It is not safe for concurrent use.
type Builder struct {
	fields      []Field
	vocabulary  *learner
	occurrences []packed     // by document
	lengths     []uint32     // in words, by document and field
	pending     []occurrence // of the document being added
	slots       []uint32     // by term: where it last stood in pending
	packing     packed       // the storage that each document is first packed in
	groups      []uint32     // by document
	groupSizes  []uint32     // in documents
}

// NewBuilder returns a builder of documents with the given fields, at most 16.
func NewBuilder(fields ...Field) *Builder {
	if len(fields) > maxFields {
		panic(fmt.Sprintf("rank: %d fields, more than %d", len(fields), maxFields))
	}
	return &Builder{fields: fields, vocabulary: newLearner()}
}

// Add adds a document with one text for each field, in order; trailing fields
// may be left out. Documents are numbered from 0 as they are added. The texts
// are not kept.
func (b *Builder) Add(texts ...string) {
	b.pending = b.pending[:0]
	var lengths [maxFields]uint32
	for field, text := range texts {
		for start, end := range tokens(text) {
			stems, whole, literals := b.vocabulary.termsOf(b.vocabulary.learn(text[start:end]))
			lengths[field] += uint32(len(stems))
			b.count(stems, uint8(field), true)
			b.count(whole, uint8(field), false)
			if b.fields[field].Cover > 0 {
				b.count(literals, uint8(field), false)
			}
		}
	}
	b.lengths = append(b.lengths, lengths[:len(b.fields)]...)
	b.packing = b.packing[:0].add(b.pending)
	b.occurrences = append(b.occurrences, slices.Clone(b.packing))
}

func (b *Builder) count(terms []termID, field uint8, word bool) {
	for _, term := range terms {
		for int(term) >= len(b.slots) {
			b.slots = append(b.slots, 0)
		}
		slot := int(b.slots[term])
		if slot >= len(b.pending) || b.pending[slot].term != term || b.pending[slot].field != field {
			slot = len(b.pending)
			b.slots[term] = uint32(slot)
			b.pending = append(b.pending, occurrence{term: term, field: field})
		}
		o := &b.pending[slot]
		o.count = min(o.count, math.MaxUint16-1) + 1
		o.word = o.word || word
	}
}

// Build returns the index of the documents added. The builder must not be used again.
func (b *Builder) Build() *Index {
	ix := &Index{
		vocabulary: b.vocabulary.vocabulary(), documents: len(b.occurrences), starts: indexfile.NewArray(b.postingStarts()),
		groups: indexfile.NewArray(b.groups), groupSizes: indexfile.NewArray(b.groupSizes),
	}
	b.fillPostings(ix)
	return ix
}

// postingStarts counts each term's documents and lays their lists end to end.
func (b *Builder) postingStarts() []uint32 {
	terms := len(b.vocabulary.ids)
	starts := make([]uint32, terms+1)
	seenIn := make([]int, terms)
	var occurrences []occurrence
	for doc, p := range b.occurrences {
		occurrences = p.appendTo(occurrences[:0])
		for _, o := range occurrences {
			if seenIn[o.term] != doc+1 {
				seenIn[o.term] = doc + 1
				starts[o.term+1]++
			}
		}
	}
	for term := range terms {
		starts[term+1] += starts[term]
	}
	return starts
}

// fillPostings does all of BM25F that does not depend on the query.
func (b *Builder) fillPostings(ix *Index) {
	type tally struct {
		count  float32
		fields uint16
	}
	idfs := make([]float32, len(b.vocabulary.ids))
	for term := range idfs {
		idfs[term] = ix.idfOf(termID(term))
	}
	titleSums := make([][]float32, len(b.fields))
	for field, f := range b.fields {
		if f.Cover > 0 {
			titleSums[field] = make([]float32, ix.documents)
			ix.titles = append(ix.titles, title{uint8(field), float32(f.Cover), indexfile.NewArray(titleSums[field])})
		}
	}
	tallies := make([]tally, len(idfs))
	next := slices.Clone(ix.starts.All())
	postings := make([]posting, next[len(idfs)])
	ix.postings = indexfile.NewArray(postings)
	averages := b.averageLengths()
	var occurrences []occurrence
	for doc, p := range b.occurrences {
		occurrences = p.appendTo(occurrences[:0])
		var scale, idfSums [maxFields]float32
		for field, f := range b.fields {
			length := float64(b.lengths[doc*len(b.fields)+field])
			scale[field] = float32(f.Weight / (1 - lengthBias + lengthBias*length/averages[field]))
			if f.List {
				scale[field] = float32(f.Weight)
			}
		}
		for _, o := range occurrences {
			tallies[o.term].count += float32(o.count) * scale[o.field]
			if o.word {
				tallies[o.term].fields |= 1 << o.field
				idfSums[o.field] += idfs[o.term]
			}
		}
		for _, o := range occurrences {
			if t := tallies[o.term]; t.count > 0 {
				strength := uint16(t.count / (t.count + saturation) * fullStrength)
				postings[next[o.term]] = posting{doc: uint32(doc), strength: strength, fields: t.fields}
				next[o.term]++
				tallies[o.term] = tally{}
			}
		}
		for _, t := range ix.titles {
			titleSums[t.field][doc] = idfSums[t.field]
		}
		b.occurrences[doc] = nil
	}
}

// averageLengths leaves out empty fields, or a field that is rarely filled would always count as long.
func (b *Builder) averageLengths() [maxFields]float64 {
	var sums, filled [maxFields]float64
	for i, length := range b.lengths {
		sums[i%len(b.fields)] += float64(length)
		filled[i%len(b.fields)] += float64(min(length, 1))
	}
	for field := range sums {
		sums[field] = max(sums[field], 1) / max(filled[field], 1)
	}
	return sums
}
