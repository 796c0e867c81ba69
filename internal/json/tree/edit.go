package tree

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A splice puts text in place of a span of a document's JSON.
type splice struct {
	start, end uint32
	text       []byte
}

// A Patch turns the JSON of one document into an edited version. Each of its steps is three varints and a text: how many
// bytes to keep, how many to drop, and the length of the text to insert.
type Patch []byte

// Edit returns the document's JSON with each node in edits replaced by its value. A nil value removes a member from its
// object, or an item from its array. Everything else stays as written. Edits of other documents, and inside a value that
// is itself edited, are ignored.
func (d *Document) Edit(edits map[Node]jsontext.Value) []byte {
	return newPatch(d.splices(edits, nil)).Apply(d.JSON())
}

// Patch is like [Document.Edit], but every value stays on its line, provided that the new ones have no line break. It
// also appends to objects and arrays; an addition to an object starts with its name and a colon.
func (d *Document) Patch(edits map[Node]jsontext.Value, additions map[Node][]jsontext.Value) Patch {
	splices := d.splices(edits, additions)
	for i, s := range splices {
		breaks := bytes.Count(d.json.Range(s.start, s.end), []byte("\n"))
		splices[i].text = slices.Concat(s.text, bytes.Repeat([]byte("\n"), breaks))
	}
	return newPatch(splices)
}

func newPatch(splices []splice) Patch {
	slices.SortFunc(splices, func(a, b splice) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	var p Patch
	var done uint32
	for _, s := range splices {
		if s.start >= done {
			p = binary.AppendUvarint(p, uint64(s.start-done))
			p = binary.AppendUvarint(p, uint64(s.end-s.start))
			p = binary.AppendUvarint(p, uint64(len(s.text)))
			p = append(p, s.text...)
			done = s.end
		}
	}
	return p
}

// Apply returns the edited version of the JSON that the patch was made for.
func (p Patch) Apply(data []byte) []byte {
	edited := make([]byte, 0, len(data)+len(p))
	next := func() uint64 {
		number, size := binary.Uvarint(p)
		p = p[size:]
		return number
	}
	for len(p) > 0 {
		kept := next()
		dropped := next()
		inserted := next()
		edited = append(edited, data[:kept]...)
		edited = append(edited, p[:inserted]...)
		data = data[kept+dropped:]
		p = p[inserted:]
	}
	return append(edited, data...)
}

func (d *Document) splices(edits map[Node]jsontext.Value, additions map[Node][]jsontext.Value) []splice {
	var splices []splice
	resized := map[Node]bool{}
	for n := range additions {
		resized[n] = true
	}
	for n, value := range edits {
		switch {
		case n.Document() != d:
		case value != nil:
			splices = append(splices, splice{n.entry().start, n.entry().end, value})
		default:
			resized[n.Parent()] = true
		}
	}
	for parent := range resized {
		splices = append(splices, d.resize(parent, edits, additions[parent])...)
	}
	return splices
}

// resize cuts out the children of a value that the edits remove, each with the comma before it, and appends others.
func (d *Document) resize(parent Node, edits map[Node]jsontext.Value, added []jsontext.Value) []splice {
	isRemoved := func(n Node) bool {
		if n.entry().shadowed {
			n = parent.Get(n.Name()) // Otherwise it would take the place of the member that hides it.
		}
		value, isEdited := edits[n]
		return isEdited && value == nil
	}
	var splices []splice
	from := parent.entry().start + 1
	isEmpty := true
	for child := range parent.children() {
		if isRemoved(child) {
			splices = append(splices, splice{start: from, end: child.entry().end})
		} else {
			if isEmpty && len(splices) > 0 {
				splices = append(splices, splice{start: from, end: from + uint32(bytes.IndexByte(d.JSON()[from:], ',')) + 1})
			}
			isEmpty = false
		}
		from = child.entry().end
	}
	var text []byte
	for _, value := range added {
		if !isEmpty {
			text = append(text, ',')
		}
		text = append(text, value...)
		isEmpty = false
	}
	return append(splices, splice{from, from, text})
}
