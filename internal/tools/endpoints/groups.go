package endpoints

import (
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/rank"
)

// A group is the operations with one tag, or the untagged ones below one path.
type group struct {
	API         string         `json:"api,omitempty"`
	Name        string         `json:"name"`
	Description string         `json:"description,omitempty"`
	Endpoints   int            `json:"endpoints"`
	Methods     map[string]int `json:"methods"`
	ByPath      bool           `json:"by_path,omitzero"`

	operations []*spec.Operation
}

type grouping struct {
	// all holds the largest first.
	all []*group
	// byName is keyed in lower case.
	byName map[string]*group
}

// TagCount counts the tags, with the groups that stand in for them among untagged operations.
func (a *Index) TagCount() int { return len(a.groups().all) }

func groupOperations(s *spec.Spec) *grouping {
	gs := &grouping{byName: map[string]*group{}}
	shared := sharedSegments(s.Operations())
	for _, op := range s.Operations() {
		for _, tag := range op.Tags {
			gs.add(tag, op).ByPath = false
		}
		if len(op.Tags) == 0 {
			gs.add(pathGroup(op, shared), op)
		}
	}
	for _, tag := range s.Tags {
		if g := gs.byName[strings.ToLower(tag.Name)]; g != nil {
			g.Description = prose.Summary(tag.Description, 100)
		}
	}
	slices.SortStableFunc(gs.all, func(a, b *group) int { return b.Endpoints - a.Endpoints })
	return gs
}

func (gs *grouping) add(name string, op *spec.Operation) *group {
	key := strings.ToLower(name)
	g := gs.byName[key]
	if g == nil {
		g = &group{Name: name, Methods: map[string]int{}, ByPath: true}
		gs.byName[key] = g
		gs.all = append(gs.all, g)
	}
	if g.Endpoints == 0 || g.operations[g.Endpoints-1] != op {
		g.operations = append(g.operations, op)
		g.Endpoints++
		g.Methods[op.Method]++
	}
	return g
}

// segments returns the parts of an operation's path that may name a resource.
func segments(op *spec.Operation) []string {
	path := op.Path
	if end := strings.IndexAny(path, "?#"); end >= 0 {
		path = path[:end]
	}
	return slices.DeleteFunc(strings.Split(path, "/"), func(segment string) bool {
		bare := strings.TrimPrefix(strings.ToLower(segment), "v")
		return segment == "" || segment == "api" || segment[0] == '{' || bare != "" && bare[0] >= '0' && bare[0] <= '9'
	})
}

// sharedSegments counts the leading segments that all untagged paths share, never counting a path's
// last. For /shop/pets and /shop/orders it is 1, so the groups are pets and orders.
func sharedSegments(operations []*spec.Operation) int {
	var shared []string
	first := true
	for _, op := range operations {
		if len(op.Tags) > 0 {
			continue
		}
		own := segments(op)
		own = own[:max(len(own)-1, 0)]
		if first {
			shared = own
			first = false
		}
		for len(shared) > len(own) || !slices.Equal(shared, own[:len(shared)]) {
			shared = shared[:len(shared)-1]
		}
	}
	return len(shared)
}

func pathGroup(op *spec.Operation, shared int) string {
	if own := segments(op); len(own) > shared {
		return own[shared]
	}
	// An RPC API has one path, and what follows the verb in a name such as DescribeVolumes is the resource.
	if words := rank.Words(op.Path[strings.LastIndexAny(op.Path, "=.")+1:]); strings.Contains(op.Path, "#") && len(words) > 1 {
		return rank.Singular(words[1])
	}
	return "/"
}
