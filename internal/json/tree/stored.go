package tree

import (
	"bytes"
	"strconv"

	"github.com/apishelf/apishelf/internal/text/indexfile"
)

// Code stores the document with its index. A stored document reads only the parts that are asked for.
func (d *Document) Code(c *indexfile.Coder) {
	members := &d.members
	if c.IsReading() {
		d.indexing.Do(func() { d.top = &tape{doc: d} })
		d.marking.Do(func() {})
	} else {
		members = new(indexfile.NewMap(d.largeMembers()))
	}
	indexfile.Text(c, &d.Location)
	indexfile.Text(c, &d.Version)
	d.json.Code(c)
	d.Root().tape.entries.Code(c)
	members.Code(c)
	indexfile.Slice(c, &d.marked().ids)
	indexfile.Slice(c, &d.marked().anchors)
	indexfile.Slice(c, &d.marked().foreignRefs)
}

// largeMembers returns the entries of the members of the top tape's large objects, by [memberKey]. Their
// names lie all over the text, so finding one by comparing would read most of it.
func (d *Document) largeMembers() map[string]uint32 {
	members := map[string]uint32{}
	top := d.Root().tape
	for at, e := range top.entries.All() {
		if e.size >= largeObject {
			for name, member := range (Node{top, uint32(at)}).Members() {
				members[memberKey(uint32(at), name)] = member.at
			}
		}
	}
	return members
}

func memberKey(object uint32, name string) string { return strconv.Itoa(int(object)) + "/" + name }

// Same reports whether two documents, either of which may be nil, are known to have the same location and content.
// It does not read a stored document.
func Same(a, b *Document) bool {
	switch {
	case a == nil || b == nil:
		return a == b
	case a.Location != b.Location:
		return false
	case a.Version != "" && a.Version == b.Version:
		return true
	}
	return !a.json.IsStored() && !b.json.IsStored() && bytes.Equal(a.JSON(), b.JSON())
}

// marks are the offsets of the strings that a [Bundle] needs. Finding them takes a search of the whole text.
type marks struct {
	ids, anchors []uint32
	// foreignRefs are the references that may lead to another file.
	foreignRefs []uint32
}

func (d *Document) marked() *marks {
	d.marking.Do(func() {
		var dynamicAnchors []uint32
		for name, offset := range d.stringsNamed("$ref", "$id", "$anchor", "$dynamicAnchor") {
			switch {
			case name == "$id":
				d.marks.ids = append(d.marks.ids, offset)
			case name == "$anchor":
				d.marks.anchors = append(d.marks.anchors, offset)
			case name == "$dynamicAnchor":
				dynamicAnchors = append(dynamicAnchors, offset)
			case *d.json.At(offset + 1) != '#':
				d.marks.foreignRefs = append(d.marks.foreignRefs, offset)
			}
		}
		d.marks.anchors = append(d.marks.anchors, dynamicAnchors...)
	})
	return &d.marks
}

func (d *Document) nodesAt(offsets []uint32) []Node {
	nodes := make([]Node, len(offsets))
	for i, offset := range offsets {
		nodes[i] = d.nodeAt(offset)
	}
	return nodes
}
