package search

import (
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// A route is a path key as its literal segments and its parameters, in order.
type route []spec.Part

func routeOf(op *spec.Operation) route {
	var r route
	for _, part := range op.Route().Path {
		if part.Parameter != "" {
			r = append(r, part)
		}
		for segment := range strings.SplitSeq(part.Literal, "/") {
			segment = strings.Trim(withoutFormat(segment), ".:()'=,")
			if segment != "" {
				r = append(r, spec.Part{Literal: segment})
			}
		}
	}
	// In an RPC API, only a fragment or a query such as #Action=RunJob tells the operations apart.
	if at := strings.IndexAny(op.Path, "#?"); at >= 0 && len(r) == 0 {
		suffix := op.Path[at+1:]
		r = append(r, spec.Part{Literal: suffix[strings.LastIndexAny(suffix, "=.")+1:]})
	}
	return r
}

// withoutFormat drops what only says how a resource is written, which includes OData's $ref and $value.
func withoutFormat(segment string) string {
	if segment == "json" || segment == "$ref" || segment == "$value" {
		return ""
	}
	return strings.TrimSuffix(strings.TrimSuffix(segment, ".json"), ".xml")
}

// resource returns the last literal segment, and the others.
func (r route) resource() (last string, others []string) {
	for _, part := range r {
		if part.Literal != "" {
			others = append(others, part.Literal)
		}
	}
	if len(others) == 0 {
		return "", nil
	}
	return others[len(others)-1], others[:len(others)-1]
}

// item reports whether the route ends in a parameter, and so names one thing.
func (r route) item() bool { return len(r) > 0 && r[len(r)-1].Parameter != "" }

// parameters returns the names of the route's parameters.
func (r route) parameters() (names []string) {
	for _, part := range r {
		if part.Parameter != "" {
			names = append(names, part.Parameter)
		}
	}
	return names
}

// key is the same for routes that differ only in the names of their parameters.
func (r route) key() string {
	var key strings.Builder
	for _, part := range r {
		key.WriteString("/" + part.Literal)
	}
	return key.String()
}
