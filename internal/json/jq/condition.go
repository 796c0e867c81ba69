package jq

import "github.com/itchyny/gojq"

// A condition is a filter whose one output is true or false. It returns that directly, which saves the commonest
// selects, such as select(.status == "open" and .total > 100), most of their work. ok is a filter's result.
type condition func(m *machine, v []byte) (holds, ok bool)

// compileCondition covers comparisons of a field with a constant, joined by "and" and "or". It returns nil for all else.
func compileCondition(q *gojq.Query) condition {
	stages := stagesOf(q) // without its parentheses
	if len(stages) != 1 || !selfContained(stages[0].tree) {
		return nil
	}
	q = stages[0].tree
	if q.Op == gojq.OpAnd || q.Op == gojq.OpOr {
		return joinConditions(compileCondition(q.Left), compileCondition(q.Right), q.Op == gojq.OpOr)
	}
	holds, isComparison := comparisonOf(q.Op)
	if !isComparison {
		return nil
	}
	names, rest := leadingNames(stagesOf(q.Left))
	constant := constantText(q.Right)
	if len(rest) > 0 || constant == nil {
		return nil
	}
	return func(m *machine, v []byte) (bool, bool) {
		v = m.descend(v, names)
		if v == nil || !m.spend(len(v)+len(constant)) {
			return false, false
		}
		order, ok := m.compare(v, constant)
		return holds[order+1], ok
	}
}

// joinConditions implements "or" if decisive is true, and "and" if it is false.
func joinConditions(left, right condition, decisive bool) condition {
	if left == nil || right == nil {
		return nil
	}
	return func(m *machine, v []byte) (bool, bool) {
		if holds, ok := left(m, v); !ok || holds == decisive {
			return holds, ok
		}
		return right(m, v)
	}
}
