package auth

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// ParseScopes reads pairs of the form TAG=PREFIX, for [Options.Scopes].
func ParseScopes(pairs []string) map[string]string {
	prefixes := map[string]string{}
	for _, pair := range pairs {
		tag, prefix, _ := strings.Cut(pair, "=")
		prefixes[tag] = prefix
	}
	return prefixes
}

// checkScoped refuses a credential that does not say which of several specs it is for.
func (o Options) checkScoped(schemes []*spec.Scheme) error {
	if len(o.Names) < 2 {
		return nil
	}
	// A nameless scheme of each kind stands for the general variables, whichever spec might read them.
	schemes = slices.Concat(schemes, []*spec.Scheme{{}, {Type: spec.APIKey}, {Type: spec.OAuth2}, {HTTPScheme: "basic"}})
	unscoped := map[string]error{}
	for _, prefix := range o.tagPrefixes() {
		prefix = cmp.Or(prefix, usualPrefix)
		for _, scheme := range schemes {
			for _, src := range sourcesUnder(prefix, scheme) {
				for _, name := range src.names {
					unscoped[name] = o.refuseUnscoped(prefix, name)
				}
			}
		}
	}
	var problems []error
	for _, name := range slices.Sorted(maps.Keys(unscoped)) {
		problems = append(problems, unscoped[name])
	}
	return errors.Join(problems...)
}

func (o Options) refuseUnscoped(prefix, variable string) error {
	if o.get(variable) == "" {
		return nil
	}
	var scoped []string
	for _, name := range o.Names {
		scope := prefix + "_" + identifier(name) + "_"
		if variable == scope+bearerToken || variable == scope+"OAUTH2_ACCESS_TOKEN" {
			return nil // It only looks like the token of a scheme that is named after a spec.
		}
		scoped = append(scoped, scope+strings.TrimPrefix(variable, prefix+"_"))
	}
	return fmt.Errorf("%s does not say which of the %d specs it is for; unset it and set %s", variable, len(o.Names), strings.Join(scoped, " or "))
}
