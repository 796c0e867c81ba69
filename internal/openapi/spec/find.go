package spec

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/text/subset"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// A Match is an operation, with the values that a filled-in endpoint gave it.
type Match struct {
	Operation *Operation
	// Path holds the decoded values of path parameters. One left as {name} has none.
	Path map[string]string
	// Query holds the query's values, without those that the path key itself fixes.
	Query url.Values
	// WithSlashes names the path parameter, if any, whose value was written as several segments.
	WithSlashes string
}

// A MissError says that a spec has no such endpoint.
type MissError struct {
	endpoint string
	// nearest also says how far the endpoint is from the nearest one that the spec has. That reads every
	// operation, so it waits until someone asks.
	nearest func() (hint string, distance float64)
}

// JoinMisses joins the errors of [Spec.Find] on several specs, that of the spec which came nearest first.
func JoinMisses(misses []error) error {
	distance := func(err error) float64 {
		if miss, ok := errors.AsType[*MissError](err); ok {
			_, distance := miss.nearest()
			return distance
		}
		return 0 // The spec has several matches.
	}
	return errors.Join(slices.SortedStableFunc(slices.Values(misses), func(a, b error) int { return cmp.Compare(distance(a), distance(b)) })...)
}

func (e *MissError) Error() string {
	hint, _ := e.nearest()
	return fmt.Sprintf("no endpoint %.200s%s", e.endpoint, hint)
}

// IsPath reports whether the endpoint was given by its path, and so cannot be the name of something else.
func (e *MissError) IsPath() bool {
	return strings.HasPrefix(e.endpoint, "/") || strings.Contains(e.endpoint, " ")
}

// Find returns the operation that a person or a model means by an operationId, by "GET /pets/{id}",
// or by a filled-in "GET /pets/7?full=true". The method is in any letter case, and may be left out
// where the path has only one; the path may start with the server's URL. A miss suggests the closest.
func (s *Spec) Find(endpoint string) (Match, error) {
	endpoint = strings.TrimSpace(endpoint)
	if endpoint == "" {
		return Match{}, errors.New(`no endpoint given; pass an operationId or a method and path, as in "GET /pets"`)
	}
	method, target := splitEndpoint(endpoint)
	by := func(name string, accept func(*Operation) bool) func() []Match {
		return func() []Match { return s.where(name, accept) }
	}
	for _, find := range []func() []Match{
		by(endpoint, func(o *Operation) bool { return o.ID == endpoint }),
		by(target, func(o *Operation) bool { return (o.Path == target || o.ID == target) && o.hasMethod(method) }),
		by(endpoint, func(o *Operation) bool { return strings.EqualFold(o.ID, endpoint) }),
		by(target, func(o *Operation) bool { return strings.EqualFold(o.ID, target) && o.hasMethod(method) }),
		func() []Match { return s.visible(s.matchURL(method, target)) },
	} {
		switch matches := find(); len(matches) {
		case 0:
		case 1:
			return matches[0], nil
		default:
			return Match{}, fmt.Errorf("%.200q could be %s", endpoint, suggest.List(endpointsOf(matches), 10))
		}
	}
	return Match{}, &MissError{endpoint, sync.OnceValues(func() (string, float64) { return s.hint(method, target) })}
}

func splitEndpoint(endpoint string) (method, target string) {
	first, rest, found := strings.Cut(endpoint, " ")
	if !found || strings.Contains(first, "/") {
		return "", endpoint
	}
	return first, strings.TrimSpace(rest)
}

func (o *Operation) hasMethod(method string) bool {
	return method == "" || strings.EqualFold(o.Method, method)
}

// Named returns the operations with a path, or with an operationId in any letter case.
func (s *Spec) Named(name string) []*Operation {
	candidates := s.kept
	if candidates == nil {
		candidates = s.list.named(name)
	}
	return subset.Of(candidates, func(o *Operation) bool { return o.Path == name || strings.EqualFold(o.ID, name) })
}

func (s *Spec) where(name string, accept func(*Operation) bool) []Match {
	var matches []Match
	for _, o := range subset.Of(s.Named(name), accept) {
		matches = append(matches, Match{Operation: o})
	}
	return matches
}

// visible drops the matches that a filter hides. Hidden operations take part in matching first, so that a
// hidden "/users/me" is not mistaken for "/users/{id}".
func (s *Spec) visible(matches []Match) []Match {
	return slices.DeleteFunc(matches, func(m Match) bool { return s.kept != nil && !slices.Contains(s.kept, m.Operation) })
}

func endpointsOf(matches []Match) []string {
	endpoints := make([]string, len(matches))
	for i, m := range matches {
		endpoints[i] = m.Operation.String()
	}
	return endpoints
}

// hint names the path's other methods, or else the endpoints that are spelled most alike.
func (s *Spec) hint(method, target string) (hint string, distance float64) {
	if why := s.WhyEmpty(); why != "" {
		return "; " + why, 0
	}
	if len(s.matchURL(method, target)) > 0 {
		return "; it is not offered here", 0
	}
	path, _, _ := strings.Cut(target, "?")
	if bare, hasSlash := strings.CutSuffix(path, "/"); hasSlash {
		if whole := s.visible(s.matchURL(method, bare)); len(whole) > 0 {
			return "; is a name missing after the last slash? If you do mean " + whole[0].Operation.String() + ", leave that slash out", 0
		}
	}
	if others := s.visible(s.matchURL("", target)); len(others) > 0 {
		return "; that path has " + suggest.List(endpointsOf(others), 10), others[0].Operation.looseness(path)
	}
	var names []string
	endpoints := map[string]*Operation{}
	for _, o := range s.Operations() {
		name := o.ID
		if strings.HasPrefix(path, "/") {
			name = fillLike(o.Path, path)
		}
		if known, ok := endpoints[name]; !ok {
			names = append(names, name)
			endpoints[name] = o
		} else if !known.hasMethod(method) && o.hasMethod(method) {
			endpoints[name] = o
		}
	}
	closest := suggest.Closest(path, names, 3)
	if len(closest) == 0 {
		return "; search the spec to find it", math.Inf(1)
	}
	distance = suggest.Distance(path, closest[0])
	if strings.HasPrefix(path, "/") {
		distance += endpoints[closest[0]].looseness(closest[0])
	}
	for i, name := range closest {
		closest[i] = endpoints[name].String()
		if name == endpoints[name].ID {
			closest[i] = name + " (" + closest[i] + ")"
		}
	}
	return "; closest: " + strings.Join(closest, ", "), distance
}

// looseness is the distance that a filled-in path gains for the text in its parameters. They fit anything, so
// /{mount}/{path} is little evidence that a path was meant for its spec.
func (o *Operation) looseness(filled string) float64 {
	const perCharacter = 0.3
	loose := len(filled)
	for _, part := range o.Route().Path {
		loose -= len(part.Literal)
	}
	return perCharacter * float64(max(loose, 0))
}

// fillLike copies a path's segments into a path key's parameters, so that spelling suggestions compare only
// the fixed text: "/pets/{id}" and "/pet/7" give "/pets/7".
func fillLike(key, path string) string {
	segments, given := strings.Split(key, "/"), strings.Split(path, "/")
	for i, segment := range segments[:min(len(segments), len(given))] {
		if strings.HasPrefix(segment, "{") {
			segments[i] = given[i]
		}
	}
	return strings.Join(segments, "/")
}
