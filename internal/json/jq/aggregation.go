package jq

import (
	"slices"

	"github.com/itchyny/gojq"
)

// An aggregation collects streamed outputs into an array, for a query such as map(f) | g.
type aggregation struct {
	// after is how many steps lead to the container. If the walker cannot enter it, as with null, one program runs the
	// rest of the query and nothing is collected.
	after int
	// first and last, if positive, are how many outputs are needed from that end.
	first, last int
	// sorted is whether first and last apply after sorting. Each output is then a pair of a sort key and a value.
	sorted bool
	// count is whether only the number of outputs is needed.
	count bool
	// then runs the rest of the query on the array, or on the count.
	then *program
	// whole is whether every record is collected because nothing in the query streams.
	whole bool
}

// split rewrites stages as [inner] | rest, so that inner can stream: map(f) | g becomes [.[] | f] | g. The two must
// agree on every container that the first step of inner accepts. inner is nil if there is no such form.
func (a *aggregation) split(stages []stage) (inner, rest []stage) {
	first, rest := stages[0], stages[1:]
	const everyItem = ".[0:][]" // unlike .[], not of an object
	_, a.last = first.itemsNeeded()
	key, _, _ := topK(stages)
	everyName := []stage{{first.tree, step{kind: iterateKeys, to: toEnd}}}
	switch {
	case first.optional:
		return nil, nil
	case first.kind == bySlice && first.from >= 0 && first.to >= 0:
		return slices.Concat(stages[:1], parseStages(".[]")), rest
	case a.last > 0 || key != nil:
		return parseStages(everyItem), stages
	}
	if first.isCall("length") {
		return everyName, stages
	}
	if first.isCall("first") {
		return parseStages(".[0:1][]"), stages
	}
	if first.isCall("keys") || first.isCall("keys_unsorted") {
		return everyName, parseStages("unique", rest...)
	}
	if args, ok := callOf(first.tree, "map", 1); ok {
		return parseStages(".[]", stagesOf(args[0])...), rest
	}
	if inner := a.splitLimit(first.tree); inner != nil {
		return inner, parseStages(".[]", rest...)
	}
	if t := plainTerm(first.tree, gojq.TermTypeArray); t != nil && t.Array.Query != nil {
		if inner := a.splitLimit(t.Array.Query); inner != nil {
			return inner, rest
		}
		return stagesOf(t.Array.Query), rest
	}
	return nil, nil
}

// splitLimit returns the stages of f if q is first(f) or limit(n; f).
func (a *aggregation) splitLimit(q *gojq.Query) []stage {
	if args, ok := callOf(q, "first", 1); ok {
		a.first = 1
		return stagesOf(args[0])
	}
	if args, ok := callOf(q, "limit", 2); ok {
		if n, ok := constantInt(args[0], 0); ok && n > 0 {
			a.first = n
			return stagesOf(args[1])
		}
	}
	return nil
}

// pushDown moves what it can of rest into inner, so that less is collected, or nothing at all.
func (a *aggregation) pushDown(inner, rest []stage) (newInner, newRest []stage, collects bool) {
	for ; len(rest) > 0 && a.first == 0 && a.last == 0; rest = rest[1:] {
		if rest[0].kind == iterate || rest[0].kind == iterateIfArray {
			return slices.Concat(inner, rest[1:]), nil, false
		}
		a.count = rest[0].isCall("length")
		if a.count {
			return inner, rest[1:], true
		}
		if key, first, last := topK(rest); key != nil {
			a.first = first
			a.last = last
			a.sorted = true
			return slices.Concat(inner, parseStages("[["+key.String()+"], .]")), parseStages("map(.[1])", rest...), true
		}
		args, ok := callOf(rest[0].tree, "map", 1)
		if !ok {
			break
		}
		inner = slices.Concat(inner, stagesOf(args[0]))
	}
	return inner, rest, true
}

// topK recognizes stages that use only one end of sort_by(f). It returns f, and how many items from which end.
func topK(stages []stage) (key *gojq.Query, first, last int) {
	if args, ok := callOf(stages[0].tree, "min_by", 1); ok {
		return args[0], 1, 0
	}
	if args, ok := callOf(stages[0].tree, "max_by", 1); ok {
		return args[0], 0, 1
	}
	args, ok := callOf(stages[0].tree, "sort_by", 1)
	if !ok {
		return nil, 0, 0
	}
	reversed := false
	for _, s := range stages[1:] {
		if s.isCall("reverse") {
			reversed = !reversed
			continue
		}
		first, last = s.itemsNeeded()
		if first+last == 0 {
			break
		}
		if reversed {
			first, last = last, first
		}
		return args[0], first, last
	}
	return nil, 0, 0
}

// itemsNeeded returns how many items from the start or else the end of an array decide the result of s, or zeros.
func (s stage) itemsNeeded() (first, last int) {
	switch {
	case s.isCall("first"):
		first = 1
	case s.isCall("last"):
		last = 1
	case s.kind != byIndex && s.kind != bySlice:
	case s.from >= 0 && s.to > 0 && s.to != toEnd:
		first = s.to
	case s.from < 0 && (s.kind == byIndex || s.to == toEnd):
		last = -s.from
	}
	return first, last
}

// parseStages returns the stages of expr and then those of tail.
func parseStages(expr string, tail ...stage) []stage {
	return slices.Concat(stagesOf(mustParse(expr)), tail)
}
