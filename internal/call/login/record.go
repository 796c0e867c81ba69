// Package login keeps what a user has signed in with, and gives it to the calls of that API. It renews an OAuth2
// token under a lock that processes share, and runs a token command.
package login

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"slices"
	"time"

	"golang.org/x/oauth2"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
)

// A Record is one API's login. Its tags are a stored format: see [formatVersion].
type Record struct {
	// ID is random, and stays the same when a token is renewed.
	ID string `json:"id"`
	// Origins are the only ones that get the keys.
	Origins []string `json:"origins"`
	// SpecOrigin gets them too. It is set for a spec that is behind the login.
	SpecOrigin string `json:"specOrigin,omitempty"`
	// Keys is empty where a token command gives the secret. With a Grant, the first holds the access token.
	Keys  []Key  `json:"keys,omitempty"`
	Grant *Grant `json:"grant,omitempty"`
}

// A Key is a secret and its place in a request.
type Key struct {
	auth.Place
	Secret string `json:"secret"`
}

// A GrantType is a way to get an OAuth2 token, by its name in OpenAPI.
type GrantType string

// The grants.
const (
	AuthorizationCode GrantType = "authorizationCode"
	Device            GrantType = "deviceAuthorization"
	Password          GrantType = "password"
	ClientCredentials GrantType = "clientCredentials"
)

// A Grant says how an OAuth2 token was got, so that it can be renewed and the user need not say it again.
type Grant struct {
	Type GrantType `json:"type"`
	// Scheme is the name of the spec's security scheme, if there was one.
	Scheme string `json:"scheme,omitempty"`
	// AuthorizationURL is the device authorization endpoint for the grant of that name.
	AuthorizationURL string     `json:"authorizationUrl,omitempty"`
	TokenURL         string     `json:"tokenUrl"`
	RefreshURL       string     `json:"refreshUrl,omitempty"`
	RedirectURL      string     `json:"redirectUrl,omitempty"`
	ClientID         string     `json:"clientId,omitempty"`
	ClientSecret     string     `json:"clientSecret,omitempty"`
	Scopes           []string   `json:"scopes,omitempty"`
	Params           url.Values `json:"params,omitempty"`
	Username         string     `json:"username,omitempty"`
	// Password is kept only if the provider gives no refresh token.
	Password     string `json:"password,omitempty"`
	RefreshToken string `json:"refreshToken,omitempty"`
	// RenewAt is zero for a token that lasts until the API refuses it.
	RenewAt time.Time `json:"renewAt,omitzero"`
}

// Allows reports whether the keys may go to an origin.
func (r *Record) Allows(origin httpclient.Origin) bool {
	return slices.Contains(r.Origins, origin.String()) || r.SpecOrigin == origin.String()
}

// kind says what the user signed in with, for a record that has keys.
func (r *Record) kind() string {
	switch {
	case r.Grant != nil:
		return "OAuth2 login"
	case r.Keys[0].IsBasic():
		return "password"
	default:
		return "token"
	}
}

// SetToken takes a newly issued token into a record that has a grant.
func (r *Record) SetToken(issued *oauth2.Token) {
	r.Keys[0].Secret = issued.AccessToken
	r.Grant.RenewAt = auth.RenewalTime(issued)
	r.Grant.RefreshToken = cmp.Or(issued.RefreshToken, r.Grant.RefreshToken)
	if r.Grant.RefreshToken != "" {
		r.Grant.Password = ""
	}
}

// secrets returns the values of a grant that must be masked.
func (r *Record) secrets() []string {
	if r == nil || r.Grant == nil {
		return nil
	}
	return []string{r.Keys[0].Secret, r.Grant.RefreshToken, r.Grant.ClientSecret, r.Grant.Password}
}

// isRenewable reports whether a new token can be had without the user.
func (g *Grant) isRenewable() bool {
	return g != nil && (g.RefreshToken != "" || g.Password != "" || g.Type == ClientCredentials)
}

// Request returns the request for a token, with some parameters beside the user's.
func (g *Grant) Request(params url.Values) auth.TokenRequest {
	all := url.Values{}
	maps.Copy(all, g.Params)
	maps.Copy(all, params)
	return auth.TokenRequest{URL: g.TokenURL, ClientID: g.ClientID, ClientSecret: g.ClientSecret, Scopes: g.Scopes, Params: all}
}

// Fetch gets a token without the user: by the client's own credentials, the password or the refresh token.
func (g *Grant) Fetch(ctx context.Context, issuer auth.Issuer) (*oauth2.Token, error) {
	if g.Type == ClientCredentials {
		return issuer.Exchange(ctx, g.Request(nil))
	}
	if g.RefreshToken == "" {
		return issuer.Exchange(ctx, g.Request(url.Values{"grant_type": {"password"}, "username": {g.Username}, "password": {g.Password}}))
	}
	refresh := g.Request(url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.RefreshToken}})
	refresh.URL = cmp.Or(g.RefreshURL, g.TokenURL)
	issued, err := issuer.Exchange(ctx, refresh)
	// Some providers need the scopes again. Others refuse any that the user did not grant.
	if refusal, ok := errors.AsType[*auth.RefusedError](err); ok && refusal.Code == "invalid_scope" {
		refresh.Scopes = nil
		return issuer.Exchange(ctx, refresh)
	}
	return issued, err
}
