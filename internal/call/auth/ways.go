package auth

import (
	"cmp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/sensitive"
)

// maxSampled is how many operations are read to learn which schemes a spec mostly uses.
const maxSampled = 300

// A Way is the schemes that are needed together to sign in. Most ways have one.
type Way []*spec.Scheme

// String names the schemes.
func (w Way) String() string {
	var names []string
	for _, scheme := range w {
		names = append(names, scheme.Name)
	}
	return strings.Join(names, "+")
}

// IsOAuth reports whether the way needs a token from an OAuth2 or OpenID Connect provider.
func (w Way) IsOAuth() bool { return slices.ContainsFunc(w, IsOAuth) }

// IsBasic reports whether the way needs a user name and a password.
func (w Way) IsBasic() bool { return slices.ContainsFunc(w, IsBasic) }

// IsCredential reports whether the way is likely to sign anyone in.
func (w Way) IsCredential() bool {
	return slices.ContainsFunc(w, func(scheme *spec.Scheme) bool { return costOf(scheme) < notACredential })
}

// IsOAuth reports whether a scheme is of OAuth2 or OpenID Connect.
func IsOAuth(scheme *spec.Scheme) bool { return kindOf(scheme) == oauth }

// IsBasic reports whether a scheme is basic authentication.
func IsBasic(scheme *spec.Scheme) bool { return kindOf(scheme) == basic }

// Ways returns the ways to sign in to a spec's API, best first: those that most operations take before
// the rest, and among them the safest and simplest. A spec that declares none has a bearer token.
func Ways(s *spec.Spec) []Way {
	var ways []Way
	uses := map[string]int{}
	note := func(way Way, count int) {
		way = slices.DeleteFunc(way, func(scheme *spec.Scheme) bool { return scheme.Type == spec.MutualTLS })
		if _, known := uses[way.String()]; !known && len(way) > 0 {
			ways = append(ways, way)
		}
		uses[way.String()] += count
	}
	for i := 0; i < s.Count(); i += 1 + s.Count()/maxSampled {
		alternatives, _ := s.OperationAt(i).Security()
		for _, requirement := range alternatives {
			var way Way
			for _, grant := range requirement {
				way = append(way, grant.Scheme)
			}
			note(way, 1)
		}
	}
	for _, scheme := range s.Schemes {
		note(Way{scheme}, 0)
	}
	if len(ways) == 0 {
		return []Way{{{}}}
	}
	most := 0
	for _, way := range ways {
		most = max(most, uses[way.String()])
	}
	const rare = 100
	cost := func(way Way) int {
		total := 0
		for _, scheme := range way {
			total += costOf(scheme)
		}
		if 2*uses[way.String()] < most {
			total += rare
		}
		return total
	}
	slices.SortStableFunc(ways, func(a, b Way) int {
		return cmp.Or(cmp.Compare(cost(a), cost(b)), cmp.Compare(uses[b.String()], uses[a.String()]))
	})
	return ways
}

// notACredential is the cost of a scheme that is unlikely to sign anyone in by itself.
const notACredential = 8

// costOf ranks a scheme, where lower is better. A token can be revoked where a password cannot, OAuth2 needs a registered client, a cookie
// expires soon, and a query ends up in access logs.
func costOf(scheme *spec.Scheme) int {
	in, name := locationOf(scheme)
	switch {
	case kindOf(scheme) == oauth:
		return 3
	case kindOf(scheme) == basic:
		return 4
	case !sensitive.IsName(name) && !sensitive.IsName(scheme.Name), strings.Contains(strings.ToLower(name), "otp"):
		return notACredential // Specs also declare headers that name a tenant, a user to act as or a second factor.
	case kindOf(scheme) == otherHTTP:
		return 7
	case in == spec.InQuery:
		return 5
	case in == spec.InCookie:
		return 6
	case strings.EqualFold(name, "Authorization"):
		return 1
	default:
		return 2
	}
}

// TokenPlace returns where a spec's API takes a single token.
func TokenPlace(s *spec.Spec) Place {
	for _, way := range Ways(s) {
		if len(way) == 1 && !way.IsBasic() && way.IsCredential() {
			return PlaceOf(way[0])
		}
	}
	return PlaceOf(&spec.Scheme{})
}
