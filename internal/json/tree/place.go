package tree

import (
	"fmt"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Document returns the document that holds the value, which must exist.
func (n Node) Document() *Document { return n.tape.doc }

// Parent returns the object or array that holds the value.
func (n Node) Parent() Node {
	if n.at == 0 {
		return Node{}
	}
	if parent := n.entry().parent; parent != 0 || !n.tape.origin.Exists() {
		return Node{n.tape, parent}
	}
	return n.tape.origin
}

// Name returns the value's name in its object, or its position in its array.
func (n Node) Name() string {
	switch {
	case n.at == 0:
		return ""
	case n.entry().keyEnd == 0:
		return strconv.Itoa(int(n.entry().key))
	default:
		return n.tape.doc.name(n.entry())
	}
}

// Pointer returns the JSON pointer from the document's root to the value.
func (n Node) Pointer() string {
	var names []string
	for ; n.Parent().Exists(); n = n.Parent() {
		names = append(names, n.Name())
	}
	var pointer jsontext.Pointer
	for _, name := range slices.Backward(names) {
		pointer = pointer.AppendToken(name)
	}
	return string(pointer)
}

// Line returns the line, counted from 1, on which the value or its name starts.
func (n Node) Line() int {
	if n.tape == nil {
		return 0
	}
	if e := n.entry(); e.keyEnd != 0 {
		return n.tape.doc.line(e.key)
	}
	return n.tape.doc.line(n.entry().start)
}

// Place returns "location:line", to begin a message about the value.
func (n Node) Place() string {
	if n.tape == nil {
		return ""
	}
	return fmt.Sprintf("%s:%d", n.tape.doc.Location, n.Line())
}

// Place is [Node.Place] from the folder of the bundle's root, for a message that a remote caller may see.
func (b *Bundle) Place(n Node) string {
	if relative, err := filepath.Rel(filepath.Dir(b.Root.Location), n.Place()); err == nil {
		return relative
	}
	return n.Place()
}

// At returns the value that a JSON pointer leads to from n.
func (n Node) At(pointer string) Node {
	if pointer != "" && !strings.HasPrefix(pointer, "/") {
		return Node{}
	}
	for name := range jsontext.Pointer(pointer).Tokens() {
		if n.Kind() == '[' {
			n = n.item(name)
		} else {
			n = n.Get(name)
		}
	}
	return n
}

func (n Node) item(position string) Node {
	if wanted, err := strconv.ParseUint(position, 10, 32); err == nil {
		for item := range n.Items() {
			if uint64(item.entry().key) == wanted {
				return item
			}
		}
	}
	return Node{}
}

// nodeAt returns the value that starts at offset.
func (d *Document) nodeAt(offset uint32) Node {
	n := d.Root()
	for {
		t := n.tape
		n.at = uint32(sort.Search(t.entries.Len(), func(i int) bool { return t.entries.At(uint32(i)).start > offset }) - 1)
		if e := n.entry(); !e.deferred || e.start == offset {
			return n
		}
		n = n.expanded()
	}
}
