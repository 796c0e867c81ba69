package signin

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/oauth2"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/login"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

func flowOf(scheme *spec.Scheme, grant login.GrantType) (spec.Flow, bool) {
	at := slices.IndexFunc(scheme.Flows, func(flow spec.Flow) bool { return flow.Name == string(grant) })
	if at < 0 {
		return spec.Flow{}, false
	}
	return scheme.Flows[at], true
}

func hasPasswordFlow(scheme *spec.Scheme) bool {
	_, ok := flowOf(scheme, login.Password)
	return ok
}

func isOpenID(scheme *spec.Scheme) bool { return scheme.Type == spec.OpenIDConnect }

// grantType returns the grant that the flags name, or else the scheme's best.
func (a *Attempt) grantType(scheme *spec.Scheme) login.GrantType {
	switch {
	case a.Device || a.DeviceURL != "":
		return login.Device
	case a.ClientCredentials:
		return login.ClientCredentials
	case a.wantsPassword():
		return login.Password
	case a.AuthURL != "" || a.RedirectURL != "":
		return login.AuthorizationCode
	}
	preferred := []login.GrantType{login.AuthorizationCode, login.Device, login.Password, login.ClientCredentials}
	hasBareSecret := a.ClientSecretStdin && !a.NoBrowser
	if hasBareSecret {
		preferred = slices.Insert(preferred, 0, login.ClientCredentials)
	}
	for _, grant := range preferred {
		if _, ok := flowOf(scheme, grant); ok {
			return grant
		}
	}
	if hasBareSecret && a.TokenURL != "" {
		return login.ClientCredentials
	}
	return login.AuthorizationCode
}

// planGrant settles the grant, its client and its endpoints. It returns nil if the user would rather paste a token.
func (a *Attempt) planGrant(ctx context.Context, scheme *spec.Scheme) (*login.Grant, error) {
	g := &login.Grant{Type: a.grantType(scheme), Scheme: scheme.Name, ClientID: a.ClientID, RedirectURL: a.RedirectURL, Scopes: a.neededScopes(scheme.Name)}
	var err error
	if g.ClientID == "" && g.Type != login.Password {
		question := Question{Label: "Client ID", Flag: "--client-id"}
		if !a.wantsOAuth() {
			question = Question{Label: "Client ID, or nothing to paste a token", Flag: "--client-id, or a token with --token-stdin", IsOptional: true}
		}
		g.ClientID, err = a.Ask(question)
		if err != nil || g.ClientID == "" {
			return nil, err
		}
	}
	if err := a.findEndpoints(ctx, scheme, g); err != nil {
		return nil, err
	}
	a.applySettings(g)
	if a.ClientSecretStdin || g.Type == login.ClientCredentials {
		g.ClientSecret, err = a.askForSecret(Question{Label: "Client secret", Flag: "--client-secret-stdin", IsOnStdin: a.ClientSecretStdin})
	}
	return g, err
}

// applySettings lets the API's settings win over what the spec says, or an earlier login did.
func (a *Attempt) applySettings(g *login.Grant) {
	if len(a.Scopes) > 0 {
		g.Scopes = a.Scopes
	}
	g.Params = a.Params
	if a.TokenURL != "" {
		g.TokenURL = a.TokenURL
		g.RefreshURL = ""
	}
}

// neededScopes returns the scopes with which the allowed operations can be called.
func (a *Attempt) neededScopes(scheme string) []string {
	var scopes []string
	for _, op := range a.Spec.Operations() {
		alternatives, _ := op.Security()
		grants := slices.Concat(alternatives...)
		if at := slices.IndexFunc(grants, func(grant spec.Grant) bool { return grant.Scheme.Name == scheme }); at >= 0 {
			scopes = append(scopes, grants[at].Scopes...)
		}
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

// runGrant gets the first token of a record.
func (a *Attempt) runGrant(ctx context.Context, record *login.Record) error {
	g := record.Grant
	endpoint, err := httpclient.ParseWeb(g.TokenURL)
	if err != nil {
		return err
	}
	// The spec has chosen who gets the password, so the user must see that first.
	a.Tell("Signing in at %s%s.", httpclient.OriginOf(endpoint), strings.TrimSuffix(" for "+suggest.List(g.Scopes, 20), " for "))
	var issued *oauth2.Token
	switch g.Type {
	case login.AuthorizationCode:
		issued, err = a.inBrowser(ctx, g)
	case login.Device:
		issued, err = a.onDevice(ctx, g)
	case login.Password:
		g.Username, g.Password, err = a.askForLogin(g.Username, false)
		if err == nil {
			issued, err = g.Fetch(ctx, a.Client)
		}
	default:
		issued, err = g.Fetch(ctx, a.Client)
	}
	refusal, isRefused := errors.AsType[*auth.RefusedError](err)
	if isRefused && strings.HasSuffix(refusal.Code, "_client") && g.ClientSecret == "" {
		return fmt.Errorf("%w; for a client that has a secret, pass --client-id and --client-secret-stdin", err)
	}
	if err != nil {
		return err
	}
	record.SetToken(issued)
	return nil
}

// configOf puts a client's secret in the body, where the request for a device code has it. To try a header too would
// double each poll, which providers refuse.
func configOf(g *login.Grant) *oauth2.Config {
	return &oauth2.Config{
		ClientID: g.ClientID, ClientSecret: g.ClientSecret, Scopes: g.Scopes,
		Endpoint: oauth2.Endpoint{AuthURL: g.AuthorizationURL, DeviceAuthURL: g.AuthorizationURL, TokenURL: g.TokenURL, AuthStyle: oauth2.AuthStyleInParams},
	}
}

func optionsOf(params url.Values) []oauth2.AuthCodeOption {
	var options []oauth2.AuthCodeOption
	for key := range params {
		options = append(options, oauth2.SetAuthURLParam(key, params.Get(key)))
	}
	return options
}
