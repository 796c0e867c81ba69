package auth

import (
	"cmp"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/openapi/spec"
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
	// fallback holds the spec's schemes for an operation that declares no security. They are tried after a 401.
	fallback []spec.Requirement
	// saved is set if the call's credentials are up to the login.
	saved *Saved
}

// A choice is a requirement with the credentials that there are for it.
type choice struct {
	credentials []chosenCredential
	missing     int
	// rank is that of the most specific credential: lower is better, and -1 is a configured or forwarded header.
	rank int
	// inURL counts the credentials that go in the query, which access logs keep.
	inURL int
}

type chosenCredential struct {
	spec.Grant
	*credential
	// sent is what fetch last returned, and refused the same once the API has answered it with 401.
	sent, refused string
	// asked is the word, such as Bearer, that a WWW-Authenticate challenge wants before the key.
	asked string
}

// For chooses the credentials for a call. Forward holds the caller's own, as headers. Origin says where the
// call goes, and is asked only for a login.
func (k *Keyring) For(op *spec.Operation, forward http.Header, origin func() httpclient.Origin) *Plan {
	p := &Plan{Secrets: &Secrets{parent: k.opts.Secrets}, keyring: k, tagPrefix: k.tagPrefix(op), headers: [2]http.Header{k.opts.Header, forward}}
	p.Secrets.AddHeader(forward)
	k.learnSchemeHeaders(p.Secrets, forward)
	var stated bool
	p.alternatives, stated = op.Security()
	switch {
	case stated:
	case len(k.schemes) == 0:
		p.alternatives = []spec.Requirement{{{Scheme: &spec.Scheme{}}}}
	default:
		for _, scheme := range k.schemes {
			p.fallback = append(p.fallback, spec.Requirement{{Scheme: scheme}})
		}
	}
	p.choose()
	if k.opts.Login != nil && p.wantsLogin(forward) {
		p.useLogin(k.opts.Login.For(origin(), k.spec))
	}
	return p
}

// choose picks the alternative that is best met.
func (p *Plan) choose() {
	anonymous := false
	found := false
	for _, requirement := range p.alternatives {
		if len(requirement) == 0 {
			anonymous = true
		} else if c := p.choiceFor(requirement); c.missing < len(requirement) && (!found || c.isBetterThan(p.chosen)) {
			p.chosen = c
			found = true
		}
	}
	if anonymous && p.chosen.missing > 0 {
		p.chosen = choice{}
	}
}

func (c choice) isBetterThan(other choice) bool {
	return cmp.Or(cmp.Compare(c.missing, other.missing), cmp.Compare(c.rank, other.rank), cmp.Compare(c.inURL, other.inURL)) < 0
}

func (p *Plan) choiceFor(requirement spec.Requirement) choice {
	c := choice{rank: math.MaxInt}
	for _, grant := range requirement {
		found, declared := p.keyring.found[credentialKey{grant.Scheme.Name, p.tagPrefix}]
		if !declared {
			found = p.keyring.found[credentialKey{"", p.tagPrefix}]
		}
		switch {
		case grant.Scheme.Type == spec.MutualTLS:
		case p.inHeaders(locationOf(grant.Scheme)):
			// A header such as Sudo goes beside a credential, and must not displace it.
			if (Way{grant.Scheme}).IsCredential() || !Way(p.keyring.schemes).IsCredential() {
				c.rank = -1
			}
		case found == nil:
			c.missing++
		default:
			c.credentials = append(c.credentials, chosenCredential{Grant: grant, credential: found})
			c.rank = min(c.rank, found.source.rank)
			if grant.Scheme.In == spec.InQuery {
				c.inURL++
			}
		}
	}
	return c
}

// locationOf returns where in a request a scheme's credential goes.
func locationOf(s *spec.Scheme) (spec.Location, string) {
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
	return p.inHeaders(in, name) || slices.ContainsFunc(p.chosen.credentials, func(u chosenCredential) bool {
		ownIn, own := locationOf(u.Scheme)
		return ownIn == in && (own == name || in == spec.InHeader && strings.EqualFold(own, name))
	})
}

// Has reports whether there is a credential for a grant.
func (p *Plan) Has(grant spec.Grant) bool {
	return p.sendsLogin() || p.choiceFor(spec.Requirement{grant}).missing == 0
}

// Sends reports whether the call carries any credential or configured header.
func (p *Plan) Sends() bool { return len(p.chosen.credentials)+len(p.headers[0])+len(p.headers[1]) > 0 }

// IsSigned is [Plan.Sends] without the headers that no scheme names.
func (p *Plan) IsSigned() bool { return len(p.chosen.credentials) > 0 || p.chosen.rank < 0 }

// HeaderNames returns the headers that the spec's schemes name, as the spec spells them.
func (p *Plan) HeaderNames() []string {
	var names []string
	for _, scheme := range p.keyring.schemes {
		if scheme.In == spec.InHeader {
			names = append(names, scheme.Parameter)
		}
	}
	return names
}

// Renew answers a 401, and reports whether another request would carry something new: a token in place
// of the one that was refused, a credential that the spec declares but forgot to ask for, or the word
// that the response's challenge wants before a key.
func (p *Plan) Renew(challenge string) bool {
	if len(p.fallback) > 0 {
		p.alternatives = p.fallback
		p.fallback = nil
		p.choose()
		return len(p.chosen.credentials) > 0
	}
	renewed := false
	for i := range p.chosen.credentials {
		u := &p.chosen.credentials[i]
		if u.sent != "" {
			u.refused = u.sent
			renewed = true
		}
		if u.takeChallengeWord(challenge) {
			renewed = true
		}
	}
	return renewed
}
