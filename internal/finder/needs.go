package finder

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/search"
	"github.com/apishelf/apishelf/internal/spec"
)

// maxNeeds keeps to the nearest look-ups: each of those names its own in turn.
const maxNeeds = 2

// Needs returns the list or search operations that yield the ids which op requires, the one for its
// innermost id first. It goes by the shape of paths and the names of parameters, and names nothing
// where those give no answer.
func (f *Finder) Needs(op *spec.Operation) []*spec.Operation {
	l, r := f.lookUps(), routeOf(op)
	var needs []*spec.Operation
	add := func(found *profile) {
		if found != nil && found.op != op && len(needs) < maxNeeds && !slices.Contains(needs, found.op) {
			needs = append(needs, found.op)
		}
	}
	for at, part := range slices.Backward(r) {
		if part.Parameter != "" {
			add(l.forPathParameter(r, at))
		}
	}
	for _, name := range requiredInputs(op) {
		if noun, isID := nounOf(name); isID {
			add(l.named(noun, r))
		}
	}
	return needs
}

// lookUps holds the operations that list or search something.
type lookUps struct {
	byCollection map[string]*profile // by the key of the path that they list
	byNoun       map[string][]*profile
}

func findLookUps(profiles []profile) *lookUps {
	l := &lookUps{byCollection: map[string]*profile{}, byNoun: map[string][]*profile{}}
	for i := range profiles {
		p := &profiles[i]
		if !p.action.reads() || p.route.item() || len(p.route) == 0 {
			continue
		}
		collection := p.route
		if len(p.resource) == 0 { // a verb, as in /pets/search
			collection = collection[:len(collection)-1]
		}
		if known := l.byCollection[collection.key()]; known == nil || byDirectness(p, known) < 0 {
			l.byCollection[collection.key()] = p
		}
		if last, _ := collection.resource(); p.action != read {
			noun, _ := nounOf(last)
			l.byNoun[noun] = append(l.byNoun[noun], p)
		}
	}
	return l
}

// byDirectness orders look-ups: current ones first, then those that ask for least.
func byDirectness(a, b *profile) int {
	cost := func(p *profile) int {
		if p.op.Deprecated {
			return 100 + len(p.route)
		}
		return len(p.route)
	}
	return cmp.Or(cost(a)-cost(b), strings.Compare(a.op.Method, b.op.Method))
}

// forPathParameter finds the look-up for r[at]: the collection above it, or one of the same name elsewhere.
func (l *lookUps) forPathParameter(r route, at int) *profile {
	above := r[:at]
	if p := l.byCollection[above.key()]; p != nil && !above.item() && at > 0 {
		return p
	}
	noun, _ := nounOf(r[at].Parameter)
	if p := l.named(noun, above); p != nil || above.item() {
		return p
	}
	last, _ := above.resource()
	noun, _ = nounOf(last)
	return l.named(noun, above)
}

// named finds a look-up of noun that takes no parameter which a caller of r would lack.
func (l *lookUps) named(noun string, r route) *profile {
	var best *profile
	for _, p := range l.byNoun[noun] {
		lacks := slices.ContainsFunc(p.route, func(part spec.Part) bool {
			return part.Parameter != "" && !slices.Contains(r, part)
		})
		if noun != "" && !lacks && (best == nil || cmp.Or(best.route.parameters()-p.route.parameters(), byDirectness(p, best)) < 0) {
			best = p
		}
	}
	return best
}

// nounOf returns the kind of thing that a name stands for, as "checkrun" for check_run_id,
// listCheckRuns or check-runs, and whether the name says that it is an id.
func nounOf(name string) (noun string, isID bool) {
	for _, word := range search.Words(name) {
		v, _ := english().verb(word)
		switch singular := search.Singular(word); {
		case singular == "id", singular == "uuid", singular == "gid", singular == "sid":
			isID = true
		case !v.plain || singular != word:
			noun += singular
		}
	}
	return noun, isID
}

// requiredInputs returns the names of the query parameters and body fields that op cannot do without.
func requiredInputs(op *spec.Operation) []string {
	var names []string
	detail := op.Detail()
	for _, p := range detail.Parameters {
		if p.Required && p.In == spec.InQuery {
			names = append(names, p.Name)
		}
	}
	if detail.Body != nil {
		names = append(names, detail.Body.Content.Preferred().Schema.Shape().Required...)
	}
	return names
}
