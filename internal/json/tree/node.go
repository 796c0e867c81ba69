package tree

import (
	"iter"
	"maps"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// A Node is one value of a document. Equal nodes are the same place, so a Node can key a map.
//
// The zero Node is an absent value. Every method is lenient, as real documents need: asking an
// absent value, or one of another kind, gives the zero answer. Strings share the document's memory.
type Node struct {
	tape *tape
	at   uint32
}

func (n Node) entry() *entry { return n.tape.entries.At(n.at) }

// Exists reports whether the value is present. A null is.
func (n Node) Exists() bool { return n.tape != nil }

// Kind returns '{', '[', '"', '0', 't', 'f' or 'n', and 0 for an absent value.
func (n Node) Kind() jsontext.Kind {
	if n.tape == nil {
		return 0
	}
	start := n.entry().start
	return jsontext.Value(n.tape.doc.json.Range(start, start+1)).Kind()
}

// IsUnset reports whether the value is absent or null.
func (n Node) IsUnset() bool { return !n.Exists() || n.Kind() == 'n' }

// IsComposite reports whether the value is an object or an array.
func (n Node) IsComposite() bool { return n.Kind() == '{' || n.Kind() == '[' }

// Raw returns the value's JSON as written. The caller must not change it.
func (n Node) Raw() jsontext.Value {
	if n.tape == nil {
		return nil
	}
	e := n.entry()
	return n.tape.doc.json.Range(e.start, e.end)
}

// Compact returns the value's JSON without white space. The caller must not change it.
func (n Node) Compact() jsontext.Value {
	if !n.IsComposite() {
		return n.Raw()
	}
	compact := n.Raw().Clone()
	_ = compact.Compact() // The document has been checked.
	return compact
}

// Text returns a string's content, or a number or boolean as written.
func (n Node) Text() string {
	switch n.Kind() {
	case '"':
		return unquote(n.tape.doc.text(n.entry().start, n.entry().end))
	case '0', 't', 'f':
		return n.tape.doc.text(n.entry().start, n.entry().end)
	default:
		return ""
	}
}

// Texts returns the Text of each item of an array, or of a lone scalar, leaving out empty ones.
func (n Node) Texts() []string {
	if text := n.Text(); text != "" {
		return []string{text}
	}
	if n.Kind() == '[' && n.entry().deferred {
		// Every operation has a list of tags that is read once, so the tape is not cached.
		t, _ := n.tape.doc.newTape(n, n.entry().start, n.entry().end, eagerLevels, -1) // Parsing has checked the text.
		n = Node{tape: t}
	}
	var texts []string
	for item := range n.Items() {
		if text := item.Text(); text != "" {
			texts = append(texts, text)
		}
	}
	return texts
}

// Bool reports whether the value is true, or a string that says so.
func (n Node) Bool() bool { return strings.EqualFold(n.Text(), "true") }

// Len returns the number of an object's members or an array's items.
func (n Node) Len() int {
	if n.tape == nil {
		return 0
	}
	return int(n.expanded().entry().size)
}

// Members yields an object's names and values in the order written.
func (n Node) Members() iter.Seq2[string, Node] {
	return func(yield func(string, Node) bool) {
		if n.Kind() != '{' {
			return
		}
		for child := range n.children() {
			if e := child.entry(); !e.shadowed && !yield(n.tape.doc.name(e), child) {
				return
			}
		}
	}
}

// Items yields an array's values.
func (n Node) Items() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.Kind() == '[' {
			n.children()(yield)
		}
	}
}

// Get returns an object's member.
func (n Node) Get(name string) Node {
	if n.Kind() != '{' {
		return Node{}
	}
	object := n.expanded()
	if object.entry().size >= largeObject {
		return n.member(name)
	}
	for child := range object.children() {
		if e := child.entry(); !e.shadowed && n.tape.doc.name(e) == name {
			return child
		}
	}
	return Node{}
}

// member is Get for a large object.
func (n Node) member(name string) Node {
	d := n.tape.doc
	if n.tape.entries.IsStored() && !n.entry().deferred {
		if at, found := d.members.Get(memberKey(n.at, name)); found {
			return Node{n.tape, at}
		}
		return Node{}
	}
	known, ok := d.named.Load(n)
	if !ok {
		members := make(map[string]Node, n.Len())
		maps.Insert(members, n.Members())
		known, _ = d.named.LoadOrStore(n, members)
	}
	return known.(map[string]Node)[name]
}

// Duplicates returns every member below n that a later one of the same name hides.
func (n Node) Duplicates() []Node {
	var hidden []Node
	for child := range n.children() {
		if child.entry().shadowed {
			hidden = append(hidden, child)
		} else {
			hidden = append(hidden, child.Duplicates()...)
		}
	}
	return hidden
}

func (n Node) children() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		if n.tape == nil {
			return
		}
		parent := n.expanded()
		end := parent.entry().next
		for i := parent.at + 1; i < end; i = parent.tape.entries.At(i).next {
			if !yield(Node{parent.tape, i}) {
				return
			}
		}
	}
}

// expanded returns the same value on a tape that also holds its children.
func (n Node) expanded() Node {
	if !n.entry().deferred {
		return n
	}
	t, _ := n.tape.doc.expand(n) // Parsing has already expanded any value that could fail.
	return Node{tape: t}
}
