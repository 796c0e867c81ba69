package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

const (
	// eagerLevels reaches the members of an operation: paths, a path, a method, its summary.
	eagerLevels = 4
	// smallDocument is the size below which indexing everything at once is cheaper than twice in part.
	smallDocument = 256 << 10
	// bytesPerTopValue sizes the top tape. It is set low, to allocate too much: capacity that is never touched costs no
	// memory, while a tape that grows leaves four times its size as garbage.
	bytesPerTopValue = 128
	// largeObject is the number of members from which names are hashed instead of compared in turn.
	largeObject = 24
)

// A tape lists the values of a span of the text, each before its children.
type tape struct {
	doc     *Document
	entries indexfile.Array[entry]
	// origin is the deferred value whose children this tape holds. It is absent for a document's top tape.
	origin Node
}

type entry struct {
	// key and keyEnd span a member's quoted name. An array item has its position and 0.
	key, keyEnd uint32
	start, end  uint32
	// next is the entry that follows this value's children.
	next, parent uint32
	size         uint32
	// deferred marks an object or array whose children are indexed on first use, on another tape.
	deferred bool
	// shadowed marks a member whose name comes again later in its object.
	shadowed bool
	_        uint16
}

var decoders = sync.Pool{New: func() any { return new(jsontext.Decoder) }}

type indexer struct {
	*tape
	// entries are those of the tape, while it grows.
	entries   []entry
	dec       *jsontext.Decoder
	base, end uint32
	// Values at the depth deferAt are deferred; -1 defers none. Depths count from the document's root.
	deferAt int
}

// index checks the whole text and builds the top tape.
func (d *Document) index() (err error) {
	if d.Size() > 4*textfile.MaxBytes {
		return fmt.Errorf("%s: %w", d.Location, textfile.ErrTooLarge)
	}
	deferAt := eagerLevels
	if d.Size() < smallDocument {
		deferAt = -1
	}
	d.top, err = d.newTape(Node{}, 0, uint32(d.Size()), 0, deferAt)
	return err
}

// expand returns the tape of a deferred value.
func (d *Document) expand(deferred Node) (*tape, error) {
	e := deferred.entry()
	if known, ok := d.expanded.Load(e.start); ok {
		return known.(*tape), nil
	}
	t, err := d.newTape(deferred, e.start, e.end, eagerLevels, -1)
	if err != nil {
		return nil, err
	}
	known, _ := d.expanded.LoadOrStore(e.start, t)
	return known.(*tape), nil
}

func (d *Document) newTape(origin Node, start, end uint32, depth, deferAt int) (*tape, error) {
	dec := decoders.Get().(*jsontext.Decoder)
	defer func() {
		dec.Reset(new(bytes.Buffer)) // A pooled decoder must not keep the document alive.
		decoders.Put(dec)
	}()
	// A bytes.Buffer is the one reader whose content the decoder does not copy.
	dec.Reset(bytes.NewBuffer(d.json.Range(start, end)), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	x := indexer{tape: &tape{doc: d, origin: origin}, dec: dec, base: start, end: end, deferAt: deferAt}
	if deferAt < 0 {
		x.entries = make([]entry, 0, estimateValues(d.text(start, end)))
	} else {
		x.entries = make([]entry, 0, (end-start)/bytesPerTopValue)
	}
	if err := x.value(entry{}, depth); err != nil {
		return nil, err
	}
	after := x.offset()
	if _, err := dec.ReadToken(); !errors.Is(err, io.EOF) {
		return nil, syntaxErrorAt(d.Location, d.JSON(), int(after), "invalid JSON: more text follows the first value")
	}
	x.tape.entries = indexfile.NewArray(x.entries)
	return x.tape, nil
}

// estimateValues bounds the number of values from above, so that a tape is allocated once.
func estimateValues(text string) int {
	return min(1+strings.Count(text, ",")+countOpeners(text), len(text)/8+1)
}

func countOpeners(text string) int { return strings.Count(text, "{") + strings.Count(text, "[") }

func (x *indexer) offset() uint32 { return x.base + uint32(x.dec.InputOffset()) }

// add appends an entry. A full tape grows at once to what the rest of the text needs, if that is as dense as the start.
func (x *indexer) add(e entry) {
	if len(x.entries) == cap(x.entries) {
		unread := float64(x.end-e.start) / float64(e.start-x.base+1)
		const margin, mostGrowth = 1.1, 8
		x.entries = slices.Grow(x.entries, int(min(margin*unread, mostGrowth)*float64(len(x.entries))))
	}
	x.entries = append(x.entries, e)
}

func (x *indexer) value(e entry, depth int) error {
	kind := x.dec.PeekKind()
	nests := kind == '{' || kind == '['
	if nests && depth != x.deferAt {
		return x.container(e, kind, depth)
	}
	raw, err := x.dec.ReadValue()
	if err != nil {
		return err
	}
	e.end = x.offset()
	e.next = uint32(len(x.entries)) + 1
	e.deferred = nests
	e.start = e.end - uint32(len(raw))
	x.add(e)
	// Only a value with this many brackets can be too deep. Expanding it finds out.
	if room := MaxDepth - depth; nests && len(raw) > 2*room && countOpeners(x.doc.text(e.start, e.end)) > room {
		x.tape.entries = indexfile.NewArray(x.entries)
		_, err = x.doc.expand(Node{x.tape, e.next - 1})
	}
	return err
}

func (x *indexer) container(e entry, kind jsontext.Kind, depth int) error {
	if _, err := x.dec.ReadToken(); err != nil {
		return err
	}
	e.start = x.offset() - 1
	if depth >= MaxDepth {
		return syntaxErrorAt(x.doc.Location, x.doc.JSON(), int(e.start), tooDeep)
	}
	at := uint32(len(x.entries))
	x.add(e)
	for next := x.dec.PeekKind(); next != '}' && next != ']'; next = x.dec.PeekKind() {
		child := entry{parent: at, key: e.size}
		if kind == '{' {
			name, err := x.dec.ReadValue()
			if err != nil {
				return err
			}
			child.keyEnd = x.offset()
			child.key = child.keyEnd - uint32(len(name))
		}
		if err := x.value(child, depth+1); err != nil {
			return err
		}
		e.size++
	}
	if _, err := x.dec.ReadToken(); err != nil {
		return err
	}
	e.end = x.offset()
	e.next = uint32(len(x.entries))
	x.entries[at] = e
	if kind == '{' && e.size > 1 {
		x.shadowDuplicates(at)
	}
	return nil
}

const tooDeep = "values nest deeper than the limit of 1000 levels"

// shadowDuplicates hides every member of an object whose name comes again.
func (x *indexer) shadowDuplicates(at uint32) {
	object := &x.entries[at]
	shadow := func(i uint32) {
		x.entries[i].shadowed = true
		object.size--
	}
	if object.size >= largeObject {
		seen := make(map[string]uint32, object.size)
		for i := at + 1; i < object.next; i = x.entries[i].next {
			name := x.doc.name(&x.entries[i])
			if earlier, ok := seen[name]; ok {
				shadow(earlier)
			}
			seen[name] = i
		}
		return
	}
	var names [largeObject]string
	var places [largeObject]uint32
	n := 0
	for i := at + 1; i < object.next; i = x.entries[i].next {
		names[n] = x.doc.name(&x.entries[i])
		places[n] = i
		for earlier := n - 1; earlier >= 0; earlier-- {
			if names[earlier] == names[n] {
				shadow(places[earlier])
				break
			}
		}
		n++
	}
}

func (d *Document) name(member *entry) string { return unquote(d.text(member.key, member.keyEnd)) }

func unquote(quoted string) string {
	if strings.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	// The only error left is half a surrogate pair, which becomes the replacement character.
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted)
	return string(text)
}
