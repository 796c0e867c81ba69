package auth

import (
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/wildcard"
)

// AnyName stands for the name of a scheme or, in [Options.Name], of a spec that is not known yet.
const AnyName = "ANY0NAME"

// VariablesAmong returns those of the names from which a spec's credentials may be read. A nil spec,
// which is one that is not at hand, may have schemes of any kind and name.
func VariablesAmong(names []string, s *spec.Spec, opts Options) []string {
	if s == nil {
		s = &spec.Spec{Schemes: []*spec.Scheme{
			{Name: AnyName}, {Name: AnyName, Type: spec.APIKey}, {Name: AnyName, Type: spec.OAuth2}, {Name: AnyName, HTTPScheme: "basic"},
		}}
	}
	var patterns []wildcard.Pattern
	for _, v := range Variables(s, opts) {
		patterns = append(patterns, wildcard.Whole(strings.ReplaceAll(v.Name, AnyName, "*")))
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		return name == serverToken || !slices.ContainsFunc(patterns, func(p wildcard.Pattern) bool { return p.Match(name) })
	})
}
