package auth

import (
	"fmt"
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
	contentType    string
}

func (p cannedProvider) Do(req *http.Request) (*http.Response, error) {
	header := http.Header{"Location": {p.location}, "Content-Type": {p.contentType}}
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

// A strictProvider takes a client's secret in one place only, and one password.
type strictProvider struct{ inBody bool }

func (p strictProvider) Do(req *http.Request) (*http.Response, error) {
	switch {
	case (req.FormValue("client_secret") != "") != p.inBody:
		return cannedProvider{status: 401, body: `{"error": "invalid_client"}`}.Do(req)
	case req.FormValue("password") == "right":
		return cannedProvider{status: 200, body: `{"access_token": "issued"}`}.Do(req)
	case req.FormValue("password") == "page":
		return cannedProvider{status: 200, body: `<html>`}.Do(req)
	}
	return cannedProvider{status: 400, body: `{"error": "invalid_grant"}`}.Do(req)
}

func TestExchangeNamesTheCauseWhereverTheSecretGoes(t *testing.T) {
	for _, inBody := range []bool{false, true} {
		for password, want := range map[string]string{"right": "<nil>", "wrong": "invalid_grant", "page": "https://login.test gave no usable answer"} {
			request := TokenRequest{URL: "https://login.test", ClientID: "desk", ClientSecret: "s", Params: url.Values{"password": {password}}}
			_, err := Issuer{Client: strictProvider{inBody}}.Exchange(t.Context(), request)
			if !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("in the body: %t, password %s: got %v, want %s", inBody, password, err, want)
			}
		}
	}
}

func TestTokenAnswerUnderTextPlainMayBeJSONOrAForm(t *testing.T) {
	for body, want := range map[string]string{
		` {"access_token": "issued"}`: "issued",
		`access_token=issued`:         "issued",
		`{"error": "invalid_grant"}`:  "invalid_grant",
	} {
		issuer := Issuer{Client: cannedProvider{status: 200, contentType: "text/plain; charset=utf-8", body: body}}
		issued, err := issuer.Exchange(t.Context(), TokenRequest{URL: "https://login.test"})
		got := fmt.Sprint(err)
		if err == nil {
			got = issued.AccessToken
		}
		if !strings.HasSuffix(got, want) {
			t.Errorf("%s: got %s, want %s", body, got, want)
		}
	}
}
