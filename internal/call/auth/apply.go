package auth

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// Apply puts the credentials on a request, in place of anything of the same name. It may fetch a token.
func (p *Plan) Apply(ctx context.Context, req *http.Request) error {
	for i := range p.chosen.credentials {
		u := &p.chosen.credentials[i]
		value := u.prefix() + u.value
		if u.fetch != nil {
			var err error
			u.sent, err = u.fetch(ctx, u.Grant, u.refused)
			if err != nil {
				return err
			}
			value = withWord(strings.TrimSpace(value), u.sent)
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
	for _, u := range p.chosen.credentials {
		value := u.prefix() + Mark
		if word, _, _ := strings.Cut(u.value, " "); u.Scheme.Type != spec.APIKey {
			value = word + " " + Mark
		}
		put(req, u.Scheme, value)
	}
	for _, header := range p.headers {
		for name, values := range header {
			if !isPublic(name) {
				values = []string{Mark}
			}
			putHeader(req, name, values)
		}
	}
}

func put(req *http.Request, scheme *spec.Scheme, value string) {
	switch in, name := locationOf(scheme); in {
	case spec.InQuery:
		httpclient.SetQuery(req.URL, name, value)
	case spec.InCookie:
		putCookie(req.Header, name+"="+value)
	default:
		req.Header.Set(name, value)
	}
}

func putHeader(req *http.Request, name string, values []string) {
	name = http.CanonicalHeaderKey(name)
	switch name {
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
