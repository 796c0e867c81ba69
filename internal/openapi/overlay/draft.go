package overlay

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
)

// A draft is a spec while actions change it. It has nodes only for the values that an action has looked at.
type draft struct {
	spec *tree.Bundle
	// located holds the node of each file's root, and of each value that a reference has led to.
	located map[tree.Node]*node
	// pass numbers the walks over the nodes, so that a walk can mark those that it has seen.
	pass uint32
	// addedBytes is the size of all that was merged in.
	addedBytes int
}

// A node is a value that can be changed.
type node struct {
	// origin is where the spec has the value. It is absent for one that an action has added.
	origin tree.Node
	// value is the origin, or what an action has put there. Once the node is open, children has its current
	// members or items, and those in value may be outdated.
	value    tree.Node
	name     string
	parent   *node
	children []*node
	seenIn   uint32
	// kind is that of the value, and hasRef says that the children had a $ref at first. Filters ask for both all the time.
	kind    jsontext.Kind
	hasRef  bool
	isOpen  bool
	removed bool
}

func newDraft(spec *tree.Bundle) *draft { return &draft{spec: spec, located: map[tree.Node]*node{}} }

func (d *draft) root() *node { return d.locate(d.spec.Root.Root()) }

// locate returns the node of one of the spec's own values, or nil if an action has removed that.
func (d *draft) locate(origin tree.Node) *node {
	n, known := d.located[origin]
	if known {
		return n
	}
	if !origin.Parent().Exists() {
		n = &node{origin: origin, value: origin, kind: origin.Kind()}
	} else if parent := d.locate(origin.Parent()); parent != nil {
		n = parent.find(func(child *node) bool { return child.origin == origin })
	}
	d.located[origin] = n
	return n
}

// open returns an object's members or an array's items.
func (n *node) open() []*node {
	if n.isOpen {
		return n.children
	}
	n.isOpen = true
	nodes := make([]node, 0, n.value.Len())
	n.children = make([]*node, 0, n.value.Len())
	add := func(name string, value tree.Node) {
		child := node{value: value, kind: value.Kind(), name: name, parent: n}
		n.hasRef = n.hasRef || name == "$ref"
		if n.value == n.origin {
			child.origin = value
		}
		nodes = append(nodes, child)
		n.children = append(n.children, &nodes[len(nodes)-1])
	}
	for name, value := range n.value.Members() {
		add(name, value)
	}
	for item := range n.value.Items() {
		add("", item)
	}
	return n.children
}

func (n *node) find(test func(*node) bool) *node {
	if i := slices.IndexFunc(n.open(), test); i >= 0 {
		return n.children[i]
	}
	return nil
}

// member returns the member of an object with a name, or nil.
func (n *node) member(name string) *node {
	if n.kind != '{' {
		return nil
	}
	return n.find(func(child *node) bool { return child.name == name })
}

func (n *node) add(name string, value tree.Node) {
	n.children = append(n.open(), &node{value: value, kind: value.Kind(), name: name, parent: n})
}

func (n *node) isComposite() bool { return n.kind == '{' || n.kind == '[' }

// isGone reports whether the node, or one that holds it, has been removed.
func (n *node) isGone() bool { return n != nil && (n.removed || n.parent.isGone()) }

// document returns the file that the node is in.
func (n *node) document() *tree.Document {
	for n.parent != nil {
		n = n.parent
	}
	return n.origin.Document()
}

// appendJSON writes the node's present value on one line.
func (n *node) appendJSON(out []byte) []byte {
	if !n.isOpen || !n.isComposite() {
		return append(out, n.value.Compact()...)
	}
	raw := n.value.Raw()
	out = append(out, raw[0])
	for i, child := range n.children {
		if i > 0 {
			out = append(out, ',')
		}
		out = child.appendEntry(out)
	}
	return append(out, raw[len(raw)-1])
}

// appendEntry is appendJSON with the name first, for a member of an object.
func (n *node) appendEntry(out []byte) []byte {
	if n.parent.kind == '{' {
		out = append(rawjson.Quote(out, n.name), ':')
	}
	return n.appendJSON(out)
}

// patches returns the changes to each file that has any.
func (d *draft) patches() map[*tree.Document]tree.Patch {
	patches := map[*tree.Document]tree.Patch{}
	for _, doc := range d.spec.Documents() {
		c := changes{edits: map[tree.Node]jsontext.Value{}, additions: map[tree.Node][]jsontext.Value{}}
		c.collect(d.locate(doc.Root()))
		if len(c.edits)+len(c.additions) > 0 {
			patches[doc] = doc.Patch(c.edits, c.additions)
		}
	}
	return patches
}

// changes are the arguments of [tree.Document.Patch].
type changes struct {
	edits     map[tree.Node]jsontext.Value
	additions map[tree.Node][]jsontext.Value
}

// collect notes how a node differs from its origin.
func (c changes) collect(n *node) {
	if n.value != n.origin {
		c.edits[n.origin] = n.appendJSON(nil)
		return
	}
	if !n.isOpen {
		return
	}
	// The origin's remaining children are still in their order, and the added ones come after them.
	rest := n.children
	visit := func(origin tree.Node) {
		if len(rest) > 0 && rest[0].origin == origin {
			c.collect(rest[0])
			rest = rest[1:]
		} else {
			c.edits[origin] = nil
		}
	}
	for _, member := range n.origin.Members() {
		visit(member)
	}
	for item := range n.origin.Items() {
		visit(item)
	}
	for _, added := range rest {
		c.additions[n.origin] = append(c.additions[n.origin], added.appendEntry(nil))
	}
}
