package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/login"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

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
