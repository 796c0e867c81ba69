package jq

import (
	"errors"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// ErrTooLarge is the error of a [Query.Bounded] that has met a value which it may neither hold nor abridge.
var ErrTooLarge = errors.New("the path leads to a large array or object; end it with [*] to take its items")

// Bounded returns q with a bound on the bytes of an array or object that its path ends at. A larger one is abridged
// as it is read: its arrays and objects end early, with notes that [rawjson.PreviewAgain] reads.
//
// Where the path ends at just one value, there are better ways. So [Query.Stream] returns [ErrTooLarge], before any
// output, if that value is an array, whose items can be listed instead, or if there are columns to compute from it.
func (q *Query) Bounded(size int) *Query {
	bounded := *q
	bounded.maxSize = size
	return &bounded
}

// abridgedShare is how many times smaller than its bound an abridged value is.
const abridgedShare = 16

// takeBounded takes a value that is an output as it is.
func (w walker) takeBounded(n int) error {
	isOnly := leadsToOne(w.steps[:n])
	if w.maxSize == 0 || w.hasColumns && !isOnly {
		return w.take(n)
	}
	it, err := w.loadAtMost(w.maxSize)
	switch {
	case err == nil:
		it.stepsTaken = n
		w.items = append(w.items, it)
		return nil
	case !errors.Is(err, ErrTooLarge), isOnly && (w.hasColumns || w.data[w.pos] == '['):
		return err
	}
	value, err := w.abridge(nil, w.maxSize/abridgedShare)
	if err == nil {
		w.add(n, value)
		w.startsAbridged = true // Reading so much has handed off all earlier items.
	}
	return err
}

// abridge consumes the value at pos and appends about room bytes of its compact form to dst.
func (w walker) abridge(dst []byte, room int) ([]byte, error) {
	open := rawjson.At(w.data, w.pos)
	if open != '{' && open != '[' {
		it, err := w.load()
		return append(dst, rawjson.EscapeNotes(it.value)...), err
	}
	end := len(dst) + room
	dst = append(dst, open)
	var shown, total int
	err := w.children(func(_ int, name []byte) (err error) {
		total++
		if len(dst) > end {
			return w.skip()
		}
		shown++
		dst = rawjson.Separate(dst)
		if name != nil {
			dst = append(append(dst, name...), ':')
		}
		dst, err = w.abridge(dst, (end-len(dst))/4) // The rest is for the keys after a long array.
		return err
	})
	return rawjson.EndPreview(dst, open, shown, total), err
}
