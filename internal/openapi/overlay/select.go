package overlay

import (
	"slices"
	"strconv"
	"strings"

	"github.com/theory/jsonpath"
	syntax "github.com/theory/jsonpath/spec"

	"github.com/apishelf/apishelf/internal/text/lazy"
)

// A reach says which references a target passes through.
type reach int

const (
	toOtherFiles reach = iota
	everywhere
)

// filterReferenceDepth is how far below the value that it tests a filter sees through references, which may form cycles.
const filterReferenceDepth = 3

// A selection evaluates a JSONPath on a draft. The library parses it and decides the filters. The walk is done here,
// since the library's needs the whole spec as Go maps, which is slow and has no order.
type selection struct {
	*draft
	reach   reach
	segment *syntax.Segment
	filters map[*syntax.FilterSelector]*filter
	found   []*node
}

// selectNodes returns each node that a path selects, once.
func (d *draft) selectNodes(path *jsonpath.Path, r reach) []*node {
	s := &selection{draft: d, reach: r, filters: map[*syntax.FilterSelector]*filter{}, found: []*node{d.root()}}
	for _, segment := range path.Query().Segments() {
		from := s.found
		s.found = nil
		s.segment = segment
		d.pass++
		for _, n := range from {
			s.visit(n)
		}
	}
	d.pass++
	return slices.DeleteFunc(s.found, func(n *node) bool { return !d.isNew(n) })
}

// isNew reports whether this pass meets a node for the first time.
func (d *draft) isNew(n *node) bool {
	isNew := n.seenIn != d.pass
	n.seenIn = d.pass
	return isNew
}

func (s *selection) visit(n *node) {
	if !n.isComposite() || !s.isNew(n) {
		return
	}
	children := n.open()
	if target := s.follow(n, s.reach); target != nil {
		s.visit(target)
		// The reference stands for its target, so only its name selects it.
		children = slices.DeleteFunc(slices.Clone(children), func(child *node) bool { return child.name == "$ref" })
	}
	for _, selector := range s.segment.Selectors() {
		s.pick(n, children, selector)
	}
	if s.segment.IsDescendant() {
		for _, child := range children {
			s.visit(child)
		}
	}
}

func (s *selection) pick(n *node, children []*node, selector syntax.Selector) {
	switch selector := selector.(type) {
	case syntax.Name:
		if member := n.member(string(selector)); member != nil {
			s.found = append(s.found, member)
		}
	case syntax.WildcardSelector:
		s.found = append(s.found, children...)
	case *syntax.FilterSelector:
		f := s.filterOf(selector)
		for _, child := range children {
			if selector.Eval(s.decode(child, f, 0), f.root) {
				s.found = append(s.found, child)
			}
		}
	default: // An index or a slice.
		if n.kind != '[' {
			return
		}
		items := make([]any, len(children))
		for i, child := range children {
			items[i] = child
		}
		for _, item := range selector.Select(items, nil) {
			s.found = append(s.found, item.(*node))
		}
	}
}

// follow returns the node that n refers to, or nil if n is no reference within reach.
func (d *draft) follow(n *node, r reach) *node {
	if n.isOpen && !n.hasRef {
		return nil
	}
	ref := n.member("$ref")
	if ref == nil || ref.value != ref.origin || ref.value.Kind() != '"' {
		return nil
	}
	if r == toOtherFiles && ref.value.Document() == d.spec.Root && strings.HasPrefix(ref.value.Text(), "#") {
		return nil // The common case needs no look-up.
	}
	origin, err := d.spec.Resolve(ref.value)
	if err != nil || r == toOtherFiles && origin.Document() == d.spec.Root {
		return nil
	}
	if target := d.locate(origin); !target.isGone() {
		return target
	}
	return nil
}

// resolve returns the node at the end of the references that start at n, or n itself.
func (d *draft) resolve(n *node, r reach) *node {
	const maxChain = 32
	for range maxChain {
		target := d.follow(n, r)
		if target == nil {
			break
		}
		n = target
	}
	return n
}

// A filter says how much of a value a filter selector can look at.
type filter struct {
	// names, unless nil, are the only members that matter.
	names []string
	// root is the whole spec, if the filter refers to that.
	root any
}

var (
	quoted = lazy.Regexp(`"(?:[^"\\]|\\.)*"`)
	// readsUnnamedMembers matches a wildcard, a nested filter, a descent, a function or a comparison of two queries.
	readsUnnamedMembers = lazy.Regexp(`[*?]|\.\.|(length|value)\(|[=<>] [@$]`)
)

func (s *selection) filterOf(selector *syntax.FilterSelector) *filter {
	if f := s.filters[selector]; f != nil {
		return f
	}
	f := &filter{}
	text := strings.TrimPrefix(selector.String(), "?")
	operators := quoted().ReplaceAllString(text, `""`)
	if !readsUnnamedMembers().MatchString(operators) {
		f.names = []string{}
		for _, literal := range quoted().FindAllString(text, -1) {
			name, _ := strconv.Unquote(literal) // The library has quoted it.
			f.names = append(f.names, name)
		}
	}
	if strings.Contains(operators, "$") {
		f.root = s.decode(s.root(), f, 0)
	}
	s.filters[selector] = f
	return f
}

// decode returns as much of a node's value as a filter needs, in the form that the library takes.
func (s *selection) decode(n *node, f *filter, depth int) any {
	switch n.kind {
	case '{':
		return s.decodeObject(n, f, depth)
	case '[':
		items := make([]any, len(n.open()))
		for i, item := range n.children {
			items[i] = s.decode(item, f, depth+1)
		}
		return items
	case '"':
		return n.value.Text()
	case '0':
		number, _ := strconv.ParseFloat(n.value.Text(), 64) // One that is too large compares as infinity.
		return number
	case 'n':
		return nil
	}
	return n.value.Bool()
}

func (s *selection) decodeObject(n *node, f *filter, depth int) map[string]any {
	var members map[string]any
	holders := []*node{n}
	if depth < filterReferenceDepth && s.follow(n, s.reach) != nil {
		holders = []*node{s.resolve(n, s.reach), n}
	}
	for _, holder := range holders {
		for _, child := range holder.open() {
			if f.names != nil && !slices.Contains(f.names, child.name) {
				continue
			}
			if members == nil {
				members = map[string]any{}
			}
			members[child.name] = s.decode(child, f, depth+1)
		}
	}
	return members
}
