package generate

import (
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// A credential tells the reader of the output how to supply one security scheme.
type credential struct {
	// Scheme is text from the spec. It is empty for the token of a spec that declares none.
	Scheme string
	Kind   string
	// Ways holds each variable, or pair of them, that the engine reads, in the order of its preference.
	Ways [][]string
}

// credentialsOf asks the engine for the variables, so that the output cannot name others than it reads.
func credentialsOf(s *spec.Spec, name string, scoped bool) []credential {
	var opts auth.Options
	if scoped {
		opts = auth.Options{Name: name, Scoped: true}
	}
	var all []credential
	for _, v := range auth.Variables(s, opts) {
		if len(all) == 0 || all[len(all)-1].Scheme != v.Scheme {
			all = append(all, credential{Scheme: v.Scheme, Kind: kindOf(s, v.Scheme)})
		}
		c := &all[len(all)-1]
		if isSecondHalf := slices.ContainsFunc(c.Ways, func(way []string) bool { return way[0] == v.With }); !isSecondHalf {
			c.Ways = append(c.Ways, strings.Fields(v.Name+" "+v.With))
		}
	}
	return all
}

func kindOf(s *spec.Spec, schemeName string) string {
	at := slices.IndexFunc(s.Schemes, func(scheme *spec.Scheme) bool { return scheme.Name == schemeName })
	if at < 0 {
		return "A bearer token, if the API wants one"
	}
	switch scheme := s.Schemes[at]; {
	case scheme.Type == spec.APIKey:
		return "an API key"
	case auth.IsOAuth(scheme):
		return "an access token, or a client's id and secret"
	case auth.IsBasic(scheme):
		return "a login, as user:password or in two variables"
	default:
		return "a token"
	}
}

// Usual returns the variables to suggest: those that are named after the scheme and nothing else.
func (c credential) Usual() []string {
	at := slices.IndexFunc(c.Ways, func(way []string) bool { return !strings.HasPrefix(way[0], "MCP_OPENAPI_") })
	return c.Ways[max(at, 0)]
}
