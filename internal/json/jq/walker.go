package jq

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// errPathEnd stops the reading early, when the rest of the input cannot be on the path.
var errPathEnd = errors.New("end of the path")

// A walker follows the steps of a plan through the input and adds what it finds to the reader's batch.
type walker struct {
	*reader
	steps []step
	// maxSize bounds what is held of a value at the end of the path, unless it is 0.
	maxSize    int
	hasColumns bool
}

// walkInput consumes all of the input that may be on the path.
func (w walker) walkInput(layout Layout) error {
	switch {
	case layout == Document:
		return w.document(func() error { return w.walk(0) })
	case w.steps[0].kind == byName && w.steps[0].optional:
		return nil
	case w.steps[0].kind == byName:
		return fmt.Errorf("the records of the file act as one array: "+nameOfArray, w.steps[0].name)
	case layout == Sequence:
		return w.walkChildren(0, w.sequence)
	}
	return w.walkLines()
}

// walk consumes the value at pos, which is n steps along the path.
func (w walker) walk(n int) error {
	if n == len(w.steps) {
		return w.takeBounded(n)
	}
	next := w.steps[n]
	c := rawjson.At(w.data, w.pos)
	switch {
	case c != '{' && c != '[':
		return w.take(n)
	case c == '{' && next.kind == iterateIfArray && n == len(w.steps)-1:
		return w.takeBounded(n)
	case c == '{' && next.kind == iterateIfArray:
		return w.take(n)
	case c == '{' && next.kind == byName:
		return w.walkToName(n)
	case c == '[' && next.kind != byName, next.kind == iterate, next.kind == iterateKeys:
		return w.walkChildren(n, w.children)
	case next.optional:
		return w.skip()
	case c == '[':
		return w.errorf(nameOfArray, next.name)
	}
	return w.errorf("cannot index an object with a number; name a key, or take every value with [*]")
}

const nameOfArray = "cannot index an array with %q; take its items with [*] first"

func (w walker) take(n int) error {
	it, err := w.load()
	if err == nil {
		it.stepsTaken = n
		w.items = append(w.items, it)
	}
	return err
}

// add adds an item that is not in the input, such as the null of a missing key.
func (w walker) add(n int, value []byte) {
	w.items = append(w.items, item{value: value, stepsTaken: n, line: w.lineAt(w.pos)})
}

// findMember locates the member with a name in the object at pos, and the object's end. It fails unless the object
// is valid, has been read to its end, and has the name once.
func (w walker) findMember(name string) (value, end int, ok bool) {
	from := len(w.members)
	end = rawjson.ScanData(w.data, w.pos, w.depth, &w.members)
	found := 0
	for _, member := range w.members[from:] {
		if isName(w.data[member.Name:member.NameEnd], name) {
			value = member.Value
			found++
		}
	}
	w.members = w.members[:from]
	return value, end, end >= 0 && found == 1
}

func (w walker) walkToName(n int) error {
	value, end, ok := w.findMember(w.steps[n].name)
	if !ok {
		return w.readToName(n)
	}
	w.pos = value
	err := w.walk(n + 1)
	w.pos = end
	return err
}

// readToName is walkToName for any object, at the cost of reading it name by name.
func (w walker) readToName(n int) error {
	const maxListed = 400 // bytes of names in a message
	want := w.steps[n].name
	found := false
	required := n+1 < len(w.steps) && w.steps[n+1].kind == iterate && !w.steps[n+1].optional
	var others []byte
	err := w.children(func(_ int, name []byte) error {
		if !isName(name, want) {
			if required && len(others) < maxListed {
				others = append(append(others, ' '), name...)
			}
			return w.skip()
		}
		if found {
			return w.errorf("the key %q occurs twice in one object, so the path is ambiguous", want)
		}
		found = true
		return w.walk(n + 1)
	})
	switch {
	case err != nil || found:
		return err
	case required && others != nil:
		return w.errorf("cannot iterate over %q: the object that ends here has no such key; its keys include%s", want, others)
	}
	w.add(n+1, nullText)
	return nil
}

func (w walker) walkChildren(n int, children func(childVisitor) error) error {
	next := w.steps[n]
	count := 0
	isLastContainer := leadsToOne(w.steps[:n])
	err := children(func(i int, name []byte) error {
		count++
		switch {
		case i >= next.to && isLastContainer:
			return errPathEnd
		case i < next.from || i >= next.to:
			return w.skip()
		case next.kind != iterateKeys:
			return w.walk(n + 1)
		case name == nil:
			w.add(n+1, strconv.AppendInt(nil, int64(i), 10))
		default:
			w.add(n+1, slices.Clone(name))
		}
		return w.skip()
	})
	if err == nil && next.kind == byIndex && count <= next.from {
		w.add(n+1, nullText)
	}
	return err
}

// walkLines takes the first step through a stream of records, and leaves the others to a program.
func (w walker) walkLines() error {
	next := w.steps[0]
	count := 0
	if next.kind != iterateKeys && next.from == 0 && next.to == toEnd {
		// Positions do not matter, so each batch is split on the core that evaluates it.
		return w.lines(func() error { return nil })
	}
	err := w.lines(func() error {
		w.split()
		kept := w.items[:0]
		for _, it := range w.items {
			if next.kind == iterateKeys {
				it.value = strconv.AppendInt(nil, int64(count), 10)
				it.members = span{}
			}
			count++
			if count > next.from && count <= next.to {
				kept = append(kept, it)
			}
		}
		w.items = kept
		if count >= next.to {
			return errPathEnd
		}
		return nil
	})
	if err == nil && next.kind == byIndex {
		w.add(1, nullText)
	}
	return err
}
