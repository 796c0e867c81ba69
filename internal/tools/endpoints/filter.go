package endpoints

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/httpmethod"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/text/wildcard"
)

// filter holds the arguments that narrow a list or a search.
type filter struct {
	Tag    string `json:"tag"`
	Method string `json:"method" doc:"HTTP method"`
}

// accepts returns the test of an operation, or nil if all pass. An unknown tag or method is an error, as an empty
// list would not tell the caller what went wrong.
func (f filter) accepts(apis []*Index) (func(*spec.Operation) bool, error) {
	withTag, err := Tagged(apis, f.Tag)
	if err != nil {
		return nil, err
	}
	method := strings.ToUpper(strings.TrimSpace(f.Method))
	if err := checkMethod(apis, method); err != nil {
		return nil, err
	}
	if withTag == nil && method == "" {
		return nil, nil
	}
	return func(op *spec.Operation) bool {
		return (withTag == nil || withTag[op]) && (method == "" || strings.EqualFold(op.Method, method))
	}, nil
}

// checkMethod refuses a method that is neither a usual one nor used by a spec.
func checkMethod(apis []*Index, method string) error {
	if method == "" || slices.Contains(httpmethod.Usual, method) {
		return nil
	}
	for _, a := range apis {
		if slices.ContainsFunc(a.Spec.Operations(), func(op *spec.Operation) bool { return strings.EqualFold(op.Method, method) }) {
			return nil
		}
	}
	return fmt.Errorf("method: no endpoint uses %.40q%s", method, suggest.Hint(method, httpmethod.Usual))
}

// Tagged returns the operations that have a tag in any letter case, or nil for no tag.
func Tagged(apis []*Index, tag string) (map[*spec.Operation]bool, error) {
	if strings.TrimSpace(tag) == "" {
		return nil, nil
	}
	operations := map[*spec.Operation]bool{}
	key := strings.ToLower(tag)
	for _, a := range apis {
		for _, spelling := range []string{key, strings.Trim(key, " /")} {
			if g := a.groups().byName[spelling]; g != nil {
				for _, op := range g.operations {
					operations[op] = true
				}
				break
			}
		}
	}
	if len(operations) > 0 {
		return operations, nil
	}
	groups, _ := groupsOf(apis)
	names := make([]string, len(groups))
	for i, g := range groups {
		names[i] = g.Name
	}
	return nil, fmt.Errorf("no tag %.100q%s", tag, suggest.Hint(tag, names))
}

// pathMatcher reads a pattern as a regular expression if it plainly is one, as a glob if it has a
// star, and else as text to find. Letter case does not count.
func pathMatcher(pattern string) (func(path string) bool, error) {
	pattern = strings.TrimSpace(pattern)
	switch {
	case strings.HasPrefix(pattern, "^") || strings.HasSuffix(pattern, "$") || strings.Contains(pattern, ".*") || strings.Contains(pattern, "|"):
	case strings.Contains(pattern, "*"):
		glob := wildcard.Expr(pattern, wildcard.Any) + "$"
		if pattern[0] == '/' {
			glob = "^" + glob
		}
		pattern = glob
	default:
		pattern = strings.ToLower(pattern)
		return func(path string) bool { return pattern == "" || strings.Contains(strings.ToLower(path), pattern) }, nil
	}
	compiled, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		return nil, fmt.Errorf("%w; pass part of a path, a glob such as /pets/*, or a regular expression", err)
	}
	return compiled.MatchString, nil
}
