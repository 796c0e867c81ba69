package diff

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// credentials are one way to authenticate a call. The key says what is sent, such as "http bearer", and the
// value holds its scopes.
type credentials map[string][]string

func credentialsOf(op *spec.Operation) []credentials {
	requirements, _ := op.Security()
	if len(requirements) == 0 {
		return []credentials{{}}
	}
	alternatives := make([]credentials, len(requirements))
	for i, requirement := range requirements {
		alternatives[i] = credentials{}
		for _, grant := range requirement {
			scheme := grant.Scheme
			parameter := scheme.Parameter
			if scheme.In == spec.InHeader {
				parameter = strings.ToLower(parameter)
			}
			sent := []string{cmp.Or(string(scheme.Type), scheme.Name), scheme.HTTPScheme, string(scheme.In), parameter}
			key := strings.Join(slices.DeleteFunc(sent, func(word string) bool { return word == "" }), " ")
			alternatives[i][key] = append(alternatives[i][key], grant.Scopes...)
		}
	}
	return alternatives
}

// satisfies reports whether a caller who has held has all that required asks for.
func (held credentials) satisfies(required credentials) bool {
	for key, scopes := range required {
		heldScopes, ok := held[key]
		if !ok || slices.ContainsFunc(scopes, func(scope string) bool { return !slices.Contains(heldScopes, scope) }) {
			return false
		}
	}
	return true
}

// locksOut reports whether one of the held alternatives satisfies none of the required ones.
func locksOut(required, held []credentials) bool {
	return slices.ContainsFunc(held, func(one credentials) bool { return !slices.ContainsFunc(required, one.satisfies) })
}

func (s cursor) security(old, current []credentials) {
	if locksOut(current, old) {
		s.record(Changed, "security-tightened", true, "%s → %s", describeCredentials(old), describeCredentials(current))
	} else if locksOut(old, current) {
		s.record(Changed, "security-relaxed", false, "%s → %s", describeCredentials(old), describeCredentials(current))
	}
}

func describeCredentials(alternatives []credentials) string {
	described := make([]string, len(alternatives))
	for i, alternative := range alternatives {
		keys := slices.Sorted(maps.Keys(alternative))
		for j, key := range keys {
			if len(alternative[key]) > 0 {
				keys[j] += " (" + strings.Join(alternative[key], ", ") + ")"
			}
		}
		described[i] = cmp.Or(strings.Join(keys, " + "), "none")
	}
	return strings.Join(described, " or ")
}
