package auth

import (
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/spec"
)

// A Plan is the credentials of one call. It is not safe for concurrent use.
type Plan struct {
	// Secrets holds the shared secrets and those of this call alone.
	Secrets *Secrets

	keyring   *Keyring
	tagPrefix string
	// headers are the configured ones and then the caller's own. Each wins over what is before it.
	headers [2]http.Header
	// alternatives are the operation's requirements, and chosen is what is sent for the best of them.
	alternatives []spec.Requirement
	chosen       choice
	// reserve holds the spec's schemes for an operation that says nothing of security, in case the API asks.
	reserve []spec.Requirement
}

// A choice is a requirement with the credentials that there are for it.
type choice struct {
	uses    []use
	missing int
	// rank is that of the most specific credential.
	rank int
}

type use struct {
	spec.Grant
	*credential
	// token is the one that was last sent for client credentials.
	token *token
}

// For chooses the credentials for a call. Forward holds the caller's own, as headers.
func (k *Keyring) For(op *spec.Operation, forward http.Header) *Plan {
	p := &Plan{Secrets: &Secrets{parent: k.opts.Secrets}, keyring: k, tagPrefix: k.tagPrefix(op), headers: [2]http.Header{k.opts.Header, forward}}
	for _, values := range forward {
		for _, value := range values {
			p.Secrets.addField(value)
		}
	}
	var stated bool
	switch p.alternatives, stated = op.Security(); {
	case stated:
	case len(k.schemes) == 0:
		p.alternatives = []spec.Requirement{{{Scheme: &spec.Scheme{}}}}
	default:
		for _, scheme := range k.schemes {
			p.reserve = append(p.reserve, spec.Requirement{{Scheme: scheme}})
		}
	}
	p.choose()
	return p
}

// choose picks the alternative that is best met.
func (p *Plan) choose() {
	anonymous, found := false, false
	for _, requirement := range p.alternatives {
		if len(requirement) == 0 {
			anonymous = true
		} else if c := p.meet(requirement); c.missing < len(requirement) && (!found || c.beats(p.chosen)) {
			p.chosen, found = c, true
		}
	}
	if anonymous && p.chosen.missing > 0 {
		p.chosen = choice{}
	}
}

func (c choice) beats(other choice) bool {
	return c.missing < other.missing || c.missing == other.missing && c.rank < other.rank
}

func (p *Plan) meet(requirement spec.Requirement) choice {
	c := choice{rank: math.MaxInt}
	for _, grant := range requirement {
		found, declared := p.keyring.found[place{grant.Scheme.Name, p.tagPrefix}]
		if !declared {
			found = p.keyring.found[place{"", p.tagPrefix}]
		}
		switch {
		case grant.Scheme.Type == spec.MutualTLS:
		case p.inHeaders(slotOf(grant.Scheme)):
			c.rank = -1
		case found == nil:
			c.missing++
		default:
			c.uses, c.rank = append(c.uses, use{Grant: grant, credential: found}), min(c.rank, found.source.rank)
		}
	}
	return c
}

// slotOf returns where in a request a scheme's credential goes.
func slotOf(s *spec.Scheme) (spec.Location, string) {
	if s.Type == spec.APIKey {
		return s.In, s.Parameter
	}
	return spec.InHeader, "Authorization"
}

func (p *Plan) inHeaders(in spec.Location, name string) bool {
	return slices.ContainsFunc(p.headers[:], func(h http.Header) bool {
		if in == spec.InCookie {
			return slices.ContainsFunc(cookies(h), func(pair string) bool { return strings.HasPrefix(pair, name+"=") })
		}
		return in == spec.InHeader && len(h) > 0 && h.Get(name) != ""
	})
}

// Supplies reports whether [Plan.Apply] sets a parameter, so that no argument need or can.
func (p *Plan) Supplies(in spec.Location, name string) bool {
	return p.inHeaders(in, name) || slices.ContainsFunc(p.chosen.uses, func(u use) bool {
		ownIn, own := slotOf(u.Scheme)
		return ownIn == in && (own == name || in == spec.InHeader && strings.EqualFold(own, name))
	})
}

// IsSecret reports whether a pair of a URL's query is the API key, however short, or holds any secret.
func (p *Plan) IsSecret(name, value string) bool {
	return p.Secrets.Text(value) != value ||
		slices.ContainsFunc(p.chosen.uses, func(u use) bool { return u.Scheme.Parameter == name && u.value == value })
}

// Renew answers a 401, and reports whether another request would carry something new: a token in place
// of the one that was refused, or a credential that the spec declares but forgot to ask for.
func (p *Plan) Renew() bool {
	if len(p.reserve) > 0 {
		p.alternatives, p.reserve = p.reserve, nil
		p.choose()
		return len(p.chosen.uses) > 0
	}
	renewed := false
	for _, u := range p.chosen.uses {
		if u.token != nil {
			u.token.refused.Store(true)
			renewed = true
		}
	}
	return renewed
}
