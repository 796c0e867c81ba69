package signin

import (
	"cmp"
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
	for _, op := range a.Spec.Operations {
		alternatives, _ := op.Security()
		grants := slices.Concat(alternatives...)
		if at := slices.IndexFunc(grants, func(grant spec.Grant) bool { return grant.Scheme.Name == scheme }); at >= 0 {
			scopes = append(scopes, grants[at].Scopes...)
		}
	}
	slices.Sort(scopes)
	return slices.Compact(scopes)
}

// findEndpoints takes each URL from the flags, else from the spec, else from the provider's metadata.
func (a *Attempt) findEndpoints(ctx context.Context, scheme *spec.Scheme, g *login.Grant) error {
	if a.Issuer != "" {
		scheme = &spec.Scheme{}
	}
	flow, _ := flowOf(scheme, g.Type)
	g.AuthorizationURL = cmp.Or(a.AuthURL, a.DeviceURL, flow.AuthorizationURL)
	g.TokenURL = cmp.Or(a.TokenURL, flow.TokenURL, scheme.TokenURL)
	g.RefreshURL = flow.RefreshURL
	if implicit, ok := flowOf(scheme, "implicit"); ok && g.Type == login.AuthorizationCode {
		g.AuthorizationURL = cmp.Or(g.AuthorizationURL, implicit.AuthorizationURL)
	}
	if len(missingFlags(g)) > 0 {
		provider, err := a.discover(ctx, scheme)
		g.TokenURL = cmp.Or(g.TokenURL, provider.TokenURL)
		switch g.Type {
		case login.AuthorizationCode:
			g.AuthorizationURL = cmp.Or(g.AuthorizationURL, provider.AuthorizationURL)
		case login.Device:
			g.AuthorizationURL = cmp.Or(g.AuthorizationURL, provider.DeviceURL)
		}
		if missing := missingFlags(g); len(missing) > 0 {
			return errors.Join(fmt.Errorf("the spec does not say where to sign in; pass --issuer, or %s", strings.Join(missing, " and ")), err)
		}
		// Without this scope, most providers that know it give no refresh token.
		if slices.Contains(provider.Scopes, "offline_access") && g.Type != login.ClientCredentials {
			g.Scopes = append(g.Scopes, "offline_access")
		}
	}
	if isOpenID(scheme) && g.Type != login.ClientCredentials && !slices.Contains(g.Scopes, "openid") {
		g.Scopes = append(g.Scopes, "openid")
	}
	for _, written := range []*string{&g.AuthorizationURL, &g.TokenURL, &g.RefreshURL} {
		if *written == "" {
			continue
		}
		// Any other kind of URL would have the browser start a program of the spec's choice.
		u, err := a.Client.Base.Parse(*written)
		if err != nil || !httpclient.IsWeb(u) {
			return fmt.Errorf("%q is no http or https URL to sign in at; pass --issuer, or --auth-url and --token-url", *written)
		}
		*written = u.String()
	}
	return nil
}

func missingFlags(g *login.Grant) []string {
	var flags []string
	if g.AuthorizationURL == "" && g.Type == login.AuthorizationCode {
		flags = append(flags, "--auth-url")
	}
	if g.AuthorizationURL == "" && g.Type == login.Device {
		flags = append(flags, "--device-url")
	}
	if g.TokenURL == "" {
		flags = append(flags, "--token-url")
	}
	return flags
}

// discover reads the metadata of the provider that the flags or the spec name, or else of the API's own origin.
func (a *Attempt) discover(ctx context.Context, scheme *spec.Scheme) (auth.Metadata, error) {
	addresses := []string{scheme.DiscoveryURL}
	if scheme.DiscoveryURL == "" {
		issuer, err := httpclient.ParseWeb(cmp.Or(a.Issuer, httpclient.OriginOf(&a.Client.Base).String()))
		if err != nil {
			return auth.Metadata{}, err
		}
		addresses = auth.MetadataURLs(issuer)
	}
	var failures []error
	for _, address := range addresses {
		u, err := a.Client.Base.Parse(address)
		if err != nil {
			return auth.Metadata{}, err
		}
		provider, err := a.Client.Discover(ctx, u)
		if err == nil {
			return provider, nil
		}
		failures = append(failures, err)
	}
	return auth.Metadata{}, errors.Join(failures...)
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

// onDevice shows a code, and waits until the user has entered it at the provider.
func (a *Attempt) onDevice(ctx context.Context, g *login.Grant) (*oauth2.Token, error) {
	config := configOf(g)
	code, err := auth.Ask(ctx, a.Client, g.AuthorizationURL, func(ctx context.Context) (*oauth2.DeviceAuthResponse, error) {
		options := optionsOf(g.Params)
		if g.ClientSecret != "" {
			options = append(options, oauth2.SetAuthURLParam("client_secret", g.ClientSecret))
		}
		return config.DeviceAuth(ctx, options...)
	})
	if err != nil {
		return nil, err
	}
	if code.DeviceCode == "" || code.VerificationURI == "" {
		return nil, fmt.Errorf("%s gave no code to enter; check the client ID, or pass --device-url", g.AuthorizationURL)
	}
	a.Tell("Open %s and enter the code %s", code.VerificationURI, code.UserCode)
	a.openBrowser(cmp.Or(code.VerificationURIComplete, code.VerificationURI))
	// The user may be entering the code, so a few polls that fail do not end the wait.
	const maxFailedPolls = 5
	for polls := 1; ; polls++ {
		issued, err := auth.Ask(ctx, a.Client, g.TokenURL, func(ctx context.Context) (*oauth2.Token, error) {
			return config.DeviceAccessToken(ctx, code, optionsOf(g.Params)...)
		})
		_, isBusy := errors.AsType[*auth.BusyError](err)
		if !isBusy && errors.Is(err, context.DeadlineExceeded) {
			return nil, errors.New("the code has expired; run the command again")
		}
		if !isBusy || polls == maxFailedPolls {
			return issued, err
		}
	}
}
