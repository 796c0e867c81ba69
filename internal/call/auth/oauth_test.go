package auth

import (
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// A cannedProvider answers every request alike, without a network.
type cannedProvider struct {
	status         int
	location, body string
}

func (p cannedProvider) Do(req *http.Request) (*http.Response, error) {
	header := http.Header{"Location": {p.location}}
	return &http.Response{StatusCode: p.status, Status: http.StatusText(p.status), Header: header, Body: io.NopCloser(strings.NewReader(p.body)), Request: req}, nil
}

func TestDiscovery(t *testing.T) {
	for _, c := range []struct {
		provider cannedProvider
		want     string
	}{
		{cannedProvider{status: 200, body: `{"token_endpoint": "/token"}`}, "https://login.test/token"},
		{cannedProvider{status: 200, body: `{"token_endpoint": "http://login.test/token"}`}, "is not https"},
		{cannedProvider{status: 302, location: "http://login.test/metadata"}, "is not https"},
		{cannedProvider{status: 200, body: `{}`}, "names no token_endpoint"},
		{cannedProvider{status: 404, body: `{"token_endpoint": "/token"}`}, "answered Not Found"},
	} {
		found, err := Issuer{Client: c.provider, Timeout: fixture.Patience}.Discover(t.Context(), fixture.Must(url.Parse("https://login.test/metadata")))
		var got string
		if err != nil {
			got = err.Error()
		} else {
			got = found.TokenURL
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s, want %s", c.provider, got, c.want)
		}
	}
}

func TestClientSecretNeedsATokenURL(t *testing.T) {
	issuer := &tokens{Issuer: Issuer{Base: *fixture.Must(url.Parse("https://api.test/v1"))}}
	for _, written := range []string{"", "ftp://login.test/token"} {
		if endpoint, err := issuer.endpoint(&spec.Scheme{TokenURL: written}); err == nil {
			t.Errorf("with the token URL %q, the secret would go to %s", written, endpoint)
		}
	}
}
