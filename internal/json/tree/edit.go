package tree

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A splice puts text in place of a span of a document's JSON.
type splice struct {
	start, end uint32
	text       []byte
}

// A Patch turns the JSON of one document into an edited version. Its splices are in order.
type Patch []splice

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
	return splices
}

// Apply returns the edited version of the JSON that the patch was made for.
func (p Patch) Apply(data []byte) []byte {
	size := len(data)
	for _, s := range p {
		size += len(s.text)
	}
	edited := make([]byte, 0, size)
	var done uint32
	for _, s := range p {
		if s.start >= done { // Otherwise it lies within a value that has been replaced.
			edited = append(edited, data[done:s.start]...)
			edited = append(edited, s.text...)
			done = s.end
		}
	}
	return append(edited, data[done:]...)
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
