package spec

import (
	"slices"

	"github.com/apishelf/apishelf/internal/json/tree"
)

// findVisibleDefinitions leaves out the definitions that only filtered-out operations refer to.
func (s *Spec) findVisibleDefinitions() []Definition {
	if s.kept == nil {
		return s.definitions()
	}
	reached := map[tree.Node]bool{}
	s.markReachable(nodesOf(s.Operations()), reached, true)
	s.markReachable(nodesOf(s.list.all()), reached, false)
	return slices.DeleteFunc(slices.Clone(s.definitions()), func(d Definition) bool {
		isVisible, used := reached[d.Schema.Node()]
		return used && !isVisible
	})
}

// Needed returns the nodes of the spec's operations, of all that they refer to, and of the subtypes of those
// schemas. Filtered-out operations do not count.
func (s *Spec) Needed() map[tree.Node]bool {
	needed := map[tree.Node]bool{}
	for roots := nodesOf(s.Operations()); len(roots) > 0; {
		s.markReachable(roots, needed, true)
		roots = nil
		for _, d := range s.definitions() {
			if !needed[d.Schema.Node()] {
				continue
			}
			for _, subtype := range d.Schema.Shape().Subtypes() {
				if !needed[subtype.Schema.Node()] {
					roots = append(roots, subtype.Schema.Node())
				}
			}
		}
	}
	return needed
}

func nodesOf(operations []*Operation) []tree.Node {
	var nodes []tree.Node
	for _, o := range operations {
		nodes = append(nodes, o.Node(), o.item().parameters)
	}
	return nodes
}

// markReachable sets marks[n] to mark for the roots and all that they refer to, directly or not. A node that
// is already in marks keeps its value.
func (src *source) markReachable(roots []tree.Node, marks map[tree.Node]bool, mark bool) {
	var stack []tree.Node
	visit := func(n tree.Node) {
		if _, marked := marks[n]; !marked {
			marks[n] = mark
			stack = append(stack, n)
		}
	}
	for _, root := range roots {
		visit(root)
	}
	for len(stack) > 0 {
		n := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		stack = slices.AppendSeq(stack, n.Items())
		for name, value := range n.Members() {
			if value.IsComposite() {
				stack = append(stack, value)
			} else if name == "$ref" || name == "$dynamicRef" {
				target, _ := src.Bundle.Resolve(value) // A dangling reference reaches nothing.
				visit(target)
			}
		}
	}
}
