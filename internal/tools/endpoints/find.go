package endpoints

import (
	"fmt"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// EndpointArgs name an endpoint.
type EndpointArgs struct {
	Method string `json:"method" doc:"HTTP method, unless in path"`
	Path   string `json:"path" doc:"Path, \"GET /path\" or operationId"`
}

// Find returns the operation that a call names.
func (a *Index) Find(at EndpointArgs) (*spec.Operation, error) {
	endpoint := at.Path
	if first, _, _ := strings.Cut(at.Path, " "); !strings.EqualFold(first, at.Method) {
		endpoint = at.Method + " " + at.Path
	}
	match, err := a.Spec.Find(endpoint)
	if err != nil && a.byTool != nil {
		if op := a.byTool(strings.TrimSpace(at.Path)); op != nil {
			return op, nil
		}
	}
	return match.Operation, err
}

// findInOne runs find on each spec and returns the one match. No match, or several, is an error.
func findInOne[T any](apis []*Index, find func(*Index) (T, error)) (owner *Index, found T, err error) {
	var owners []string
	var misses []error
	for _, a := range apis {
		value, err := find(a)
		if len(apis) == 1 && a.name == "" {
			return a, value, err
		}
		if err != nil {
			misses = append(misses, fmt.Errorf("%s%w", a.label(), err))
			continue
		}
		owner = a
		found = value
		owners = append(owners, a.name)
	}
	switch len(owners) {
	case 0:
		err = spec.JoinMisses(misses)
	case 1:
	default:
		err = fmt.Errorf("api: is required, as several have a match: %s", strings.Join(owners, ", "))
	}
	return owner, found, err
}
