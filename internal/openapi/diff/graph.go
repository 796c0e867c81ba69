package diff

import (
	"fmt"
	"math/big"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

// A comparison holds the differences between two operations, or two schemas in one direction.
type comparison struct {
	// schema is the named schema that the comparison is or lies in, if any. The path starts from there, as
	// in "Pet.owner.address", or else from the operation.
	schema, path string
	// changes are placed relative to the comparison.
	changes []Change
	edges   []edge
	parents []*comparison
	// affected has a bit for each endpoint that reaches the comparison. It is nil if no change lies at or below it.
	affected *big.Int
}

// An edge leads to the comparison of a nested schema.
type edge struct {
	path string
	to   *comparison
}

type comparisonKey struct {
	versions[*jsonschema.Schema]
	direction jsonschema.Direction
}

// A graph holds every comparison. Schemas wait in a queue, so that neither cycles nor depth matter.
type graph struct {
	comparisons []*comparison
	byKey       map[comparisonKey]*comparison
	pending     []func()
}

func (g *graph) add(node *comparison) *comparison {
	g.comparisons = append(g.comparisons, node)
	return node
}

func (g *graph) finish() {
	for ; len(g.pending) > 0; g.pending = g.pending[1:] {
		g.pending[0]()
	}
}

// A cursor is a path within a comparison. Changes are recorded at its path.
type cursor struct {
	graph      *graph
	comparison *comparison
	direction  jsonschema.Direction
	path       string
}

func (s cursor) at(name string) cursor {
	s.path = join(s.path, name)
	return s
}

func join(path, name string) string {
	if path == "" || name == "" || strings.HasPrefix(name, "[]") {
		return path + name
	}
	return path + "." + name
}

// link adds an edge from the cursor to the comparison of two shapes, and queues that comparison if it is new.
func (s cursor) link(old, current *jsonschema.Shape) {
	key := comparisonKey{versions[*jsonschema.Schema]{old.ID, current.ID}, s.direction}
	to := s.graph.byKey[key]
	if to == nil {
		to = s.graph.add(&comparison{schema: s.comparison.schema, path: join(s.comparison.path, s.path)})
		// Where one side is written in place, the change is to that place and not to the named schema.
		if old.Name != "" && current.Name != "" {
			to.schema = current.Name
			to.path = current.Name
		}
		s.graph.byKey[key] = to
		s.graph.pending = append(s.graph.pending, func() { cursor{s.graph, to, s.direction, ""}.shapes(old, current) })
	}
	s.comparison.edges = append(s.comparison.edges, edge{s.path, to})
	to.parents = append(to.parents, s.comparison)
}

// An effect says what a change does to the set of messages that are allowed.
type effect int

const (
	harmless effect = 0
	// narrows allows fewer messages, which breaks senders. widens allows more, which breaks receivers.
	narrows effect = 1
	widens  effect = 2
	breaks         = narrows | widens
)

func (e effect) when(condition bool) effect {
	if condition {
		return e
	}
	return harmless
}

// note records a change that breaks clients or not depending on the direction. It puts "request-" or
// "response-" before the rule's id.
func (s cursor) note(kind Kind, rule string, e effect, format string, args ...any) {
	side := "request-"
	harm := narrows
	if s.direction == jsonschema.Response {
		side = "response-"
		harm = widens
	}
	s.record(kind, side+rule, e&harm != 0, format, args...)
}

func (s cursor) record(kind Kind, rule string, breaking bool, format string, args ...any) {
	s.comparison.changes = append(s.comparison.changes, Change{kind, rule, s.path, fmt.Sprintf(format, args...), breaking})
}
