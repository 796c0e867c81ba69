package auth

import (
	"context"
	"math"
	"net/http"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/httpclient"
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
	if p.alternatives, stated = op.Security(); !stated && !k.declared {
		p.alternatives = []spec.Requirement{{{Scheme: &spec.Scheme{}}}}
	}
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
	return p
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

// Apply puts the credentials on a request, in place of anything of the same name. It may fetch a token.
func (p *Plan) Apply(ctx context.Context, req *http.Request) error {
	for i := range p.chosen.uses {
		u := &p.chosen.uses[i]
		value := u.value
		if value == "" {
			var err error
			if u.token, err = p.keyring.tokens.get(ctx, u.Grant, u.client); err != nil {
				return err
			}
			value = "Bearer " + u.token.value
		}
		put(req, u.Scheme, value)
	}
	for _, header := range p.headers {
		for name, values := range header {
			putHeader(req, name, values)
		}
	}
	return nil
}

// Mask is Apply for a request that will only be shown: it writes a mark for each secret, and fetches nothing.
func (p *Plan) Mask(req *http.Request) {
	for _, u := range p.chosen.uses {
		value := mark
		if u.value == "" {
			value = "Bearer " + mark
		} else if word, _, _ := strings.Cut(u.value, " "); u.Scheme.Type != spec.APIKey {
			value = word + " " + mark
		}
		put(req, u.Scheme, value)
	}
	for _, header := range p.headers {
		for name, values := range header {
			if !isPublic(name) {
				values = []string{mark}
			}
			putHeader(req, name, values)
		}
	}
}

func put(req *http.Request, scheme *spec.Scheme, value string) {
	switch in, name := slotOf(scheme); in {
	case spec.InQuery:
		httpclient.SetQuery(req.URL, name, value)
	case spec.InCookie:
		putCookie(req.Header, name+"="+value)
	default:
		req.Header.Set(name, value)
	}
}

func putHeader(req *http.Request, name string, values []string) {
	switch name = http.CanonicalHeaderKey(name); name {
	case "Host":
		req.Host = strings.Join(values, "")
	case "Cookie":
		for _, pair := range cookies(http.Header{name: values}) {
			putCookie(req.Header, pair)
		}
	default:
		req.Header[name] = slices.Clip(values)
	}
}

func putCookie(header http.Header, pair string) {
	name, _, _ := strings.Cut(pair, "=")
	others := slices.DeleteFunc(cookies(header), func(other string) bool { return strings.HasPrefix(other, name+"=") })
	header.Set("Cookie", strings.Join(append(others, pair), "; "))
}

// cookies returns the pairs as written. The parser of net/http drops those that it finds odd.
func cookies(header http.Header) []string {
	var pairs []string
	for _, line := range header["Cookie"] {
		for pair := range strings.SplitSeq(line, ";") {
			pairs = append(pairs, strings.TrimSpace(pair))
		}
	}
	return pairs
}

// Renew forgets the tokens that the API has just refused, and reports whether there were any.
func (p *Plan) Renew() bool {
	renewed := false
	for _, u := range p.chosen.uses {
		if u.token != nil {
			u.token.refused.Store(true)
			renewed = true
		}
	}
	return renewed
}
