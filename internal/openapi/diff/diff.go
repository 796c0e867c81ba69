// Package diff compares two specs of one API, and tells which changes break its clients.
//
// It compares what travels on the wire, so the names of components and path parameters, the way in
// which schemas are split up, and the version of OpenAPI make no difference. Each pair of schemas is
// compared once for requests and once for responses. The pairs form a graph, through which a change
// is then traced back to the endpoints that it affects.
package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// A Kind says whether something was added, removed or changed.
type Kind string

// The kinds, as their prefixes in text.
const (
	Added   Kind = "+"
	Removed Kind = "-"
	Changed Kind = "~"
)

// A Change is one difference.
type Change struct {
	Kind Kind `json:"kind"`
	// Rule is a stable id, such as "request-field-became-required".
	Rule string `json:"rule"`
	// At is the place, such as "query.limit" or "responses.200.owner.name". It is empty for the endpoint itself.
	At       string `json:"at,omitempty"`
	Message  string `json:"message"`
	Breaking bool   `json:"breaking"`
}

// An Endpoint is an operation or a webhook that differs.
type Endpoint struct {
	Kind Kind
	// Operation is that of the new spec, unless it was removed.
	Operation *spec.Operation
	// Breaking is set if any of its changes, shared ones included, breaks clients.
	Breaking bool
	// Changes are those that few other endpoints have, the breaking ones first.
	Changes []Change
	// Shared names the first few [Shared] groups that affect it, and MoreShared counts the others.
	Shared     []string
	MoreShared int
}

// Shared holds the changes to one schema, parameter or response that many endpoints have.
type Shared struct {
	Name      string
	Breaking  bool
	Endpoints int
	Changes   []Change
}

// A Report lists how two specs differ.
type Report struct {
	Endpoints []*Endpoint
	Shared    []*Shared
	// BasePath says how the path of the base URL moved, if it did. It counts against no endpoint, as
	// two versions of an API often stand side by side.
	BasePath string
}

// Compare reports how the new spec differs from the old.
func Compare(old, current *spec.Spec) Report {
	removed, added, kept := pair(old.Operations(), current.Operations(), (*spec.Operation).String, wireKey)
	removedHooks, addedHooks, keptHooks := pair(old.Webhooks(), current.Webhooks(), (*spec.Operation).String)
	g := &graph{byKey: map[comparisonKey]*comparison{}}
	var roots []*comparison
	var changed []*Endpoint
	for i, ops := range slices.Concat(kept, keptHooks) {
		root := cursor{graph: g, comparison: g.add(&comparison{})}
		if i < len(kept) {
			root.endpoint(ops.old, ops.current)
		} else {
			root.exchange(ops.old, ops.current, jsonschema.Response)
		}
		roots = append(roots, root.comparison)
		changed = append(changed, &Endpoint{Kind: Changed, Operation: ops.current})
	}
	g.finish()

	report := Report{Shared: assignChanges(g.comparisons, roots, changed)}
	was, is := basePath(old), basePath(current)
	if was != is {
		report.BasePath = was + " → " + is
	}
	for i, op := range slices.Concat(removed, removedHooks) {
		gone := Change{Kind: Removed, Rule: "endpoint-removed", Message: "endpoint removed", Breaking: true}
		if i >= len(removed) {
			gone.Rule = "webhook-removed"
			gone.Message = "webhook removed"
		}
		report.Endpoints = append(report.Endpoints, &Endpoint{Kind: Removed, Operation: op, Breaking: true, Changes: []Change{gone}})
	}
	for _, op := range slices.Concat(added, addedHooks) {
		report.Endpoints = append(report.Endpoints, &Endpoint{Kind: Added, Operation: op})
	}
	report.Endpoints = append(report.Endpoints, slices.DeleteFunc(changed, func(e *Endpoint) bool { return len(e.Changes)+len(e.Shared) == 0 })...)
	return report
}

func basePath(s *spec.Spec) string {
	path := s.Servers()[0]
	if _, address, absolute := strings.Cut(path, "://"); absolute {
		_, path, _ = strings.Cut(address, "/")
	}
	return "/" + strings.TrimPrefix(path, "/")
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// wireKey is the same for operations whose paths differ only in the names of their parameters.
func wireKey(op *spec.Operation) string {
	key := []string{op.Method, " "}
	route := op.Route()
	for _, part := range slices.Concat(route.Path, spec.Template{{Literal: "?"}}, route.Query) {
		key = append(key, cmp.Or(part.Literal, "{}"))
	}
	_, fragment, _ := strings.Cut(op.Path, "#")
	return strings.Join(key, "") + "#" + fragment
}
