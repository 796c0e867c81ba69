package jq

import (
	"slices"

	"github.com/itchyny/gojq"
)

// A stage is one link of a pipeline: .a[] | f has the three stages .a, .[] and f.
type stage struct {
	tree *gojq.Query
	step // of kind notStep unless the stage is a constant step of a path
}

// isCall reports whether s is the named function, with no arguments.
func (s stage) isCall(name string) bool {
	_, ok := callOf(s.tree, name, 0)
	return ok
}

// stagesOf flattens the pipes, parentheses and constant paths at the top of q. The identity has no stages.
func stagesOf(q *gojq.Query) []stage {
	if selfContained(q) && q.Op == gojq.OpPipe {
		return append(stagesOf(q.Left), stagesOf(q.Right)...)
	}
	if selfContained(q) && q.Term != nil {
		if stages, ok := termStages(*q.Term); ok {
			return stages
		}
	}
	return []stage{{tree: q}}
}

// isPath reports whether all the stages are steps.
func isPath(stages []stage) bool {
	return !slices.ContainsFunc(stages, func(s stage) bool { return s.kind == notStep })
}

// leadingNames returns the names of the steps such as .a.b that stages begin with, and the stages after them.
func leadingNames(stages []stage) (names []string, rest []stage) {
	for len(stages) > 0 && stages[0].kind == byName && !stages[0].optional {
		names = append(names, stages[0].name)
		stages = stages[1:]
	}
	return names, stages
}

// selfContained reports whether the parts of q mean the same outside it, as it defines no name for them.
func selfContained(q *gojq.Query) bool {
	return len(q.FuncDefs) == 0 && len(q.Patterns) == 0 && len(q.Imports) == 0
}

func termStages(base gojq.Term) (stages []stage, ok bool) {
	suffixes := base.SuffixList
	base.SuffixList = nil
	switch base.Type {
	case gojq.TermTypeIdentity:
	case gojq.TermTypeIndex:
		suffixes = append([]*gojq.Suffix{{Index: base.Index}}, suffixes...)
	case gojq.TermTypeQuery:
		stages = stagesOf(base.Query)
	default:
		stages = []stage{{tree: &gojq.Query{Term: &base}}}
	}
	for len(suffixes) > 0 {
		s := stepOf(suffixes[0])
		n := 1
		if s.kind == notStep {
			return nil, false
		}
		if len(suffixes) > 1 && suffixes[1].Optional {
			s.optional = true
			n = 2
		}
		term := &gojq.Term{Type: gojq.TermTypeIdentity, SuffixList: suffixes[:n]}
		stages = append(stages, stage{&gojq.Query{Term: term}, s})
		suffixes = suffixes[n:]
	}
	return stages, true
}

func stepOf(suffix *gojq.Suffix) step {
	x := suffix.Index
	switch {
	case suffix.Iter:
		return step{kind: iterate, to: toEnd}
	case x == nil:
	case x.Name != "":
		return step{kind: byName, name: x.Name}
	case x.Str != nil && x.Str.Queries == nil:
		return step{kind: byName, name: x.Str.Str}
	case x.IsSlice:
		from, fromOK := constantInt(x.Start, 0)
		to, toOK := constantInt(x.End, toEnd)
		if fromOK && toOK {
			return step{kind: bySlice, from: from, to: to}
		}
	case x.Start != nil:
		if name, ok := constantString(x.Start); ok {
			return step{kind: byName, name: name}
		}
		if i, ok := constantInt(x.Start, 0); ok {
			return step{kind: byIndex, from: i, to: i + 1}
		}
	}
	return step{}
}

// join is the inverse of stagesOf.
func join(stages []stage) *gojq.Query {
	q := &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeIdentity}}
	for _, s := range stages {
		q = piped(q, s.tree)
	}
	return q
}
