package auth

import (
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// Advice says what to do about a 401 or 403: which variables to set, or which ones were used.
func (p *Plan) Advice() string {
	if p.saved != nil {
		return p.saved.Advice + p.adviceOnWord()
	}
	var used []string
	for _, u := range p.chosen.credentials {
		used = append(used, u.source.String())
	}
	if len(used) > 0 && p.chosen.missing == 0 {
		return "the credential in " + strings.Join(slices.Compact(used), " and ") + " was sent; check that it is valid and allows this operation" +
			p.adviceOnWord()
	}
	var ways []string
	for _, requirement := range slices.Concat(p.alternatives, p.fallback) {
		if way := p.missingFor(requirement); way != "" && !slices.Contains(ways, way) {
			ways = append(ways, way)
		}
	}
	switch {
	case p.chosen.rank < 0 && p.chosen.missing == 0:
		return "the credential in a configured or forwarded header was sent; check that it is valid and allows this operation"
	case len(ways) == 0:
		return "the spec asks for no credential here; if the API wants one, start with " + p.setting("header") + " 'Authorization: Bearer ${TOKEN}'"
	case p.keyring.opts.Lookup == nil:
		return "a credential is missing, and this server reads none from its environment"
	default:
		return "a credential is missing; set " + strings.Join(ways, ", or set ") + ", and start again"
	}
}

// missingFor names what must be set to meet a requirement.
func (p *Plan) missingFor(requirement spec.Requirement) string {
	var lacks []string
	for _, grant := range requirement {
		if grant.Scheme.Type == spec.MutualTLS {
			lacks = append(lacks, p.setting("client-cert"))
		} else if p.choiceFor(spec.Requirement{grant}).missing > 0 {
			lacks = append(lacks, p.variablesFor(grant.Scheme))
		}
	}
	return strings.Join(lacks, " and ")
}

// variablesFor names a scheme's variables under the one prefix that suits the call.
func (p *Plan) variablesFor(scheme *spec.Scheme) string {
	if _, declared := p.keyring.found[credentialKey{scheme.Name, p.tagPrefix}]; !declared {
		scheme = &spec.Scheme{}
	}
	opts := p.keyring.opts
	if !opts.scoped() {
		opts.Name = ""
	}
	var general, specific []string
	for _, src := range opts.sources(scheme, p.keyring.schemes, p.tagPrefix) {
		switch {
		case src.rank > 1: // It has a later prefix.
		case src.general:
			general = append(general, src.String())
		default:
			specific = append(specific, src.String())
		}
	}
	names := slices.Concat(general, specific)
	switch len(names) {
	case 0:
		return p.setting("header")
	case 1:
		return names[0]
	default:
		return names[0] + " (or " + strings.Join(names[1:], ", or ") + ")"
	}
}

func (p *Plan) setting(id string) string { return p.keyring.opts.Spelling.Of(id) }
