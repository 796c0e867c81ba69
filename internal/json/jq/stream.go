package jq

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// An Input is UTF-8 JSON to be read once. As in jq, NaN, Infinity and -Infinity are numbers in it.
type Input struct {
	Reader io.Reader
	Layout Layout
	// Reopen, if set, returns the same text again, for a look at whether a [Document] really is one.
	Reopen func() io.Reader
}

// maxBroken is how many broken lines are described.
const maxBroken = 5

// Broken reports the lines of an input that are not JSON and were left out.
type Broken struct {
	Count int      `json:"count"`
	First []string `json:"first"` // each with its line number and fault
}

func (b *Broken) add(more Broken) {
	b.Count += more.Count
	b.First = append(b.First, more.First[:min(len(more.First), maxBroken-len(b.First))]...)
}

// A Row is one output of a streamed query. Its values are spaced as in the input, must not be changed,
// and last only until the function that receives them returns. They may hold NaN, Infinity and -Infinity.
type Row struct {
	Value jsontext.Value
	// Columns holds, for each column, its outputs for Value.
	Columns [][]jsontext.Value
	// IsAbridged is whether Value was past the bound of [Query.Bounded].
	IsAbridged bool
}

// Stream runs the query on an input of any size and calls visit with each output, in order, until it returns false.
// It returns the lines that it had to leave out, or nil.
// Columns are further queries to run on each output, which is cheapest while it is in a core's cache.
func (q *Query) Stream(in Input, columns []*Query, visit func(Row) bool) (*Broken, error) {
	s := stream{columns: columns, visit: visit}
	if in.Layout == Document {
		s.plan = newPlan(q.stages)
	} else {
		s.plan = newLinesPlan(q.stages)
	}
	if isPath(q.stages) {
		s.maxSize = q.maxSize
	}
	err := s.consume(in)
	if errors.Is(err, errPathEnd) {
		err = verifyDocument(in, nil)
	} else if err != nil && !s.isStopped {
		err = verifyDocument(in, err)
	}
	if s.plan.aggregation != nil && !s.bypassed && (err == nil || errors.Is(err, errEnough)) {
		// The usual mistake is to write for one record, as one would for the jq command.
		err = s.finish()
		if err != nil && s.plan.aggregation.whole {
			err = fmt.Errorf("%w; the records act as one array, so begin with $[*] | to work on each record", err)
		}
	}
	if errors.Is(err, errStop) {
		err = nil
	}
	if s.broken.Count == 0 {
		return nil, err
	}
	return &s.broken, err
}

// A stream is one run of a plan.
type stream struct {
	plan    *plan
	columns []*Query
	visit   func(Row) bool
	broken  Broken
	maxSize int
	// isStopped is whether visit has returned false.
	isStopped bool

	collector
	bypassed bool // whether there have been outputs that did not need the plan's aggregation
}

// consume takes the batches in the order of the input, while later ones are being read and evaluated.
func (s *stream) consume(in Input) error {
	const maxInFlight = 32
	ctx, cancel := context.WithCancel(context.Background())
	inFlight := min(2*runtime.GOMAXPROCS(0), maxInFlight)
	// Besides those in flight, one batch is being read and one delivered.
	ordered := make(chan *batch, inFlight)
	free := make(chan *batch, inFlight+2)
	var readErr error
	go func() {
		defer close(ordered)
		readErr = s.produce(ctx, in, ordered, free)
	}()
	defer func() {
		cancel()
		for b := range ordered { // waits until nothing is read or evaluated any more
			<-b.done
		}
	}()
	for b := range ordered {
		<-b.done
		if err := s.deliver(b); err != nil {
			return err
		}
		if len(free) < cap(free) && cap(b.data) < 2*batchSize {
			free <- b
		}
	}
	return readErr
}

func (s *stream) produce(ctx context.Context, in Input, ordered chan<- *batch, free <-chan *batch) error {
	handOff := func(b *batch) (empty *batch) {
		// The next batch is chosen first: the reader still copies from the end of this one.
		select {
		case empty = <-free:
			empty.reset()
		default:
			empty = &batch{}
		}
		b.done = make(chan struct{})
		go func() {
			defer close(b.done)
			b.evaluate(ctx, s.plan, s.columns)
		}()
		ordered <- b
		return empty
	}
	w := walker{reader: newReader(ctx, in.Reader), steps: s.plan.steps, hasColumns: len(s.columns) > 0}
	if s.plan.aggregation == nil && s.plan.programs[len(w.steps)].isIdentity {
		w.maxSize = s.maxSize
	}
	w.handOff = handOff
	err := w.walkInput(in.Layout)
	handOff(w.batch)
	return err
}

func (s *stream) deliver(b *batch) error {
	s.broken.add(b.broken)
	if s.plan.aggregation != nil && !b.final {
		err := cmp.Or(s.collect(s.plan.aggregation, b), b.err)
		if err == nil && s.maxSize > 0 && s.size > s.maxSize && s.plan.aggregation.then.isIdentity {
			return ErrTooLarge
		}
		return err
	}
	s.bypassed = true
	row := Row{Columns: make([][]jsontext.Value, len(s.columns)), IsAbridged: b.startsAbridged}
	for spans := range slices.Chunk(b.spans, 1+len(s.columns)) {
		row.Value = b.out[spans[0].from]
		for i, column := range spans[1:] {
			row.Columns[i] = b.out[column.from:column.to]
		}
		if !s.visit(row) {
			s.isStopped = true
			return errStop
		}
		row.IsAbridged = false
	}
	return b.err
}

// finish runs the rest of the query on what was collected.
func (s *stream) finish() error {
	b := &batch{items: []item{{value: s.result(s.plan.aggregation)}}}
	b.evaluate(context.Background(), &plan{programs: []*program{s.plan.aggregation.then}}, s.columns)
	return s.deliver(b)
}
