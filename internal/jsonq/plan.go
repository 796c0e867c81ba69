package jsonq

import (
	"slices"

	"github.com/itchyny/gojq"
)

// maxHops is how many steps of a path a walker follows; a program takes the rest.
const maxHops = 16

// A plan divides a query between the walker and the programs that run on what it finds.
type plan struct {
	// hops are the steps that the walker takes. For it a slice leads to each of its items.
	hops []step
	// programs[i] finishes the query from a value that is i hops along the path. All but the last are for values
	// at which the walker cannot go on, such as null.
	programs []*program
	// gather is nil when the outputs of the programs are those of the query.
	gather *gather
}

// A gather collects outputs into an array, for a query such as map(f) | g.
type gather struct {
	// after is how many hops lead to the container. A value that stops short of its items finishes the query alone.
	after int
	// first and last, if positive, are how many outputs are needed from that end.
	first, last int
	// count is whether only the number of outputs is needed; then runs on it instead of on the array.
	count bool
	then  *program
	// whole is whether every record is collected because nothing in the query streams.
	whole bool
}

func newPlan(stages []stage) *plan {
	p := &plan{}
	for len(stages) > 0 && len(p.hops) < maxHops && stages[0].single() && stages[0].from >= 0 {
		p.addHop(stages)
		stages = stages[1:]
	}
	if streams(stages) || len(stages) == 0 {
		p.follow(stages)
		return p
	}
	g := &gather{after: len(p.hops)}
	inner, rest := g.open(stages)
	// After an optional step there may be no container, and so nothing to gather.
	if !streams(inner) || slices.ContainsFunc(p.hops, func(s step) bool { return s.optional }) {
		p.programs = append(p.programs, newProgram(stages))
		return p
	}
	inner, rest, gathers := g.absorb(inner, rest)
	if gathers {
		p.gather, g.then = g, newProgram(rest)
	}
	p.follow(inner)
	p.programs[g.after] = newProgram(stages)
	return p
}

// newLinesPlan is for a stream of records. Unlike a document, it cannot be loaded as one value.
func newLinesPlan(stages []stage) *plan {
	if p := newPlan(stages); len(p.hops) > 0 {
		return p
	}
	p := &plan{gather: &gather{then: newProgram(stages), whole: true}}
	p.follow(stagesOf(mustParse(".[]")))
	return p
}

func (p *plan) addHop(stages []stage) {
	p.hops, p.programs = append(p.hops, stages[0].step), append(p.programs, newProgram(stages))
}

// follow makes hops of the leading steps, up to the last one that iterates.
func (p *plan) follow(stages []stage) {
	for len(p.hops) < 2*maxHops && streams(stages) {
		p.addHop(stages)
		if stages[0].kind == bySlice {
			stages = stages[1:]
		}
		stages = stages[1:]
	}
	p.programs = append(p.programs, newProgram(stages))
}

// streams reports whether stages begin with a path that a walker can follow to many items.
func streams(stages []stage) bool {
	for i, s := range stages {
		switch {
		case s.kind == notStep || s.from < 0 || s.to < 0:
			return false
		case s.kind == bySlice:
			return i+1 < len(stages) && (stages[i+1].kind == iterate || stages[i+1].kind == spread)
		case !s.single():
			return true
		}
	}
	return false
}

// open rewrites stages as [inner] | rest, which must hold for every container that the first step of inner
// accepts. inner is nil if there is no such form.
func (g *gather) open(stages []stage) (inner, rest []stage) {
	first, rest := stages[0], stages[1:]
	with := func(expr string, tail []stage) []stage { return slices.Concat(stagesOf(mustParse(expr)), tail) }
	everyName := []stage{{first.tree, step{kind: names, to: toEnd}}}
	switch {
	case first.optional:
		return nil, nil
	case first.kind == bySlice && first.from >= 0 && first.to >= 0:
		return slices.Concat(stages[:1], with(".[]", nil)), rest
	case first.from < 0 && (first.kind == byIndex || first.to == toEnd):
		g.last = -first.from
		return with(".[0:][]", nil), stages
	}
	if _, ok := callOf(first.tree, "length", 0); ok {
		return everyName, stages
	}
	if _, ok := callOf(first.tree, "keys", 0); ok {
		return everyName, with("unique", rest)
	}
	if args, ok := callOf(first.tree, "map", 1); ok {
		return with(".[]", stagesOf(args[0])), rest
	}
	if inner := g.openLimit(first.tree); inner != nil {
		return inner, with(".[]", rest)
	}
	if t := plainTerm(first.tree, gojq.TermTypeArray); t != nil && t.Array.Query != nil {
		if inner := g.openLimit(t.Array.Query); inner != nil {
			return inner, rest
		}
		return stagesOf(t.Array.Query), rest
	}
	return nil, nil
}

// openLimit returns the stages of f if q is first(f) or limit(n; f).
func (g *gather) openLimit(q *gojq.Query) []stage {
	if args, ok := callOf(q, "first", 1); ok {
		g.first = 1
		return stagesOf(args[0])
	}
	if args, ok := callOf(q, "limit", 2); ok {
		if n, ok := constantInt(args[0], 0); ok && n > 0 {
			g.first = n
			return stagesOf(args[1])
		}
	}
	return nil
}

// absorb moves what it can of rest into inner, so that less is collected, or nothing at all.
func (g *gather) absorb(inner, rest []stage) (_, _ []stage, gathers bool) {
	for ; len(rest) > 0 && g.first == 0 && g.last == 0; rest = rest[1:] {
		if rest[0].kind == iterate || rest[0].kind == spread {
			return slices.Concat(inner, rest[1:]), nil, false
		}
		if _, g.count = callOf(rest[0].tree, "length", 0); g.count {
			return inner, rest[1:], true
		}
		args, ok := callOf(rest[0].tree, "map", 1)
		if !ok {
			break
		}
		inner = slices.Concat(inner, stagesOf(args[0]))
	}
	return inner, rest, true
}
