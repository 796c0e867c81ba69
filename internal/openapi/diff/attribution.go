package diff

import (
	"cmp"
	"math/big"
	"slices"
)

const (
	// A change to a named schema is listed under each endpoint that it affects, up to maxRepeats endpoints, and
	// beyond that once for all. For a change outside a named schema the limit is maxUnnamedRepeats.
	maxRepeats, maxUnnamedRepeats = 3, 10
	// maxSharedNames is how many groups of shared changes an endpoint names.
	maxSharedNames = 3
	// longestPath is the length past which a change's path starts from its named schema, not from the operation.
	longestPath = 300
)

// A finding is a change whose path does not depend on the endpoint that reaches it, so that equal changes can
// be counted.
type finding struct {
	// schema is the named schema that it lies in, if any.
	schema string
	Change
}

func (node *comparison) finding(c Change) finding {
	c.At = join(node.path, c.At)
	return finding{node.schema, c}
}

func (f finding) isShared(endpoints int) bool {
	return f.schema != "" && endpoints > maxRepeats || f.At != "" && endpoints > maxUnnamedRepeats
}

// assignChanges gives each endpoint its own changes, and returns those that many share. Roots[i] is the
// comparison of endpoints[i].
func assignChanges(comparisons, roots []*comparison, endpoints []*Endpoint) []*Shared {
	markAffected(comparisons, roots)
	var findings []finding
	affected := map[finding]*big.Int{}
	for _, node := range comparisons {
		for _, c := range node.changes {
			f := node.finding(c)
			if affected[f] == nil {
				findings = append(findings, f)
				affected[f] = new(big.Int)
			}
			affected[f].Or(affected[f], node.affected)
		}
	}
	own := make([]map[finding]bool, len(roots))
	findings = slices.DeleteFunc(findings, func(f finding) bool {
		if f.isShared(size(affected[f])) {
			return false
		}
		for i := range members(affected[f]) {
			if own[i] == nil {
				own[i] = map[finding]bool{}
			}
			own[i][f] = true
		}
		return true
	})
	for i, e := range endpoints {
		e.Changes = breakingFirst(trace(roots[i], own[i]))
		e.Breaking = len(e.Changes) > 0 && e.Changes[0].Breaking
	}
	return groupShared(findings, affected, endpoints)
}

// markAffected works out which endpoints reach each comparison that leads to a change.
func markAffected(comparisons, roots []*comparison) {
	queue := slices.DeleteFunc(slices.Clone(comparisons), func(node *comparison) bool { return len(node.changes) == 0 })
	for ; len(queue) > 0; queue = queue[1:] {
		if node := queue[0]; node.affected == nil {
			node.affected = new(big.Int)
			queue = append(queue, node.parents...)
		}
	}
	queued := map[*comparison]bool{}
	for i, root := range roots {
		if root.affected != nil {
			root.affected.SetBit(root.affected, i, 1)
			queue = append(queue, root)
		}
	}
	var merged big.Int
	for ; len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		queued[node] = false
		for _, e := range node.edges {
			if e.to.affected == nil || merged.Or(e.to.affected, node.affected).Cmp(e.to.affected) == 0 {
				continue
			}
			e.to.affected.Set(&merged)
			if !queued[e.to] {
				queued[e.to] = true
				queue = append(queue, e.to)
			}
		}
	}
}

// trace returns the wanted changes, each at its shortest path from an operation.
func trace(root *comparison, wanted map[finding]bool) []Change {
	var changes []Change
	seen := map[*comparison]bool{}
	for queue := []edge{{to: root}}; len(queue) > 0 && len(wanted) > 0; queue = queue[1:] {
		path, node := queue[0].path, queue[0].to
		for _, c := range node.changes {
			if f := node.finding(c); wanted[f] {
				delete(wanted, f)
				c.At = join(path, c.At)
				if len(path) > longestPath {
					c.At = f.At
				}
				changes = append(changes, c)
			}
		}
		for _, e := range node.edges {
			if e.to.affected != nil && !seen[e.to] {
				e.path = join(path, e.path)
				if len(path) > longestPath {
					e.path = path
				}
				seen[e.to] = true
				queue = append(queue, e)
			}
		}
	}
	return changes
}

// groupShared groups findings by subject, and names each group on the endpoints that it affects.
func groupShared(findings []finding, affected map[finding]*big.Int, endpoints []*Endpoint) []*Shared {
	type group struct {
		*Shared
		affected, broken big.Int
	}
	var groups []*group
	bySubject := map[string]*group{}
	for _, f := range findings {
		subject := cmp.Or(f.schema, f.At)
		g := bySubject[subject]
		if g == nil {
			g = &group{Shared: &Shared{Name: subject}}
			groups = append(groups, g)
			bySubject[subject] = g
		}
		g.Changes = append(g.Changes, f.Change)
		g.Breaking = g.Breaking || f.Breaking
		g.affected.Or(&g.affected, affected[f])
		if f.Breaking {
			g.broken.Or(&g.broken, affected[f])
		}
	}
	for _, g := range groups {
		g.Changes = breakingFirst(g.Changes)
		g.Endpoints = size(&g.affected)
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Or(trueFirst(a.Breaking, b.Breaking), b.Endpoints-a.Endpoints) })
	shared := make([]*Shared, len(groups))
	for i, g := range groups {
		shared[i] = g.Shared
		for at := range members(&g.affected) {
			endpoints[at].addShared(g.Name, g.broken.Bit(at) == 1)
		}
	}
	return shared
}

// addShared adds the name of a group of shared changes. The first group that breaks the endpoint goes first.
func (e *Endpoint) addShared(group string, breaking bool) {
	if breaking && !e.Breaking {
		e.Breaking = true
		e.Shared = slices.Insert(e.Shared, 0, group)
	} else {
		e.Shared = append(e.Shared, group)
	}
	if len(e.Shared) > maxSharedNames {
		e.Shared = e.Shared[:maxSharedNames]
		e.MoreShared++
	}
}

func breakingFirst(changes []Change) []Change {
	slices.SortStableFunc(changes, func(a, b Change) int { return trueFirst(a.Breaking, b.Breaking) })
	return changes
}
