package auth

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

type oauthClient struct{ id, secret string }

type token struct {
	value string
	// renewAt is zero for a token that lasts until the API refuses it.
	renewAt time.Time
	// previous may still be in the answer to a call in flight, so it stays a secret.
	previous string
}

// usable reports whether the token is worth sending, given the one that the API has just refused.
func (t *token) usable(refused string) bool {
	return t != nil && t.value != refused && (t.renewAt.IsZero() || time.Now().Before(t.renewAt))
}

// tokens exchanges client credentials for access tokens, and keeps those in memory.
type tokens struct {
	Issuer
	override string
	// scopes, if set, replace those that an operation names.
	scopes  []string
	params  url.Values
	secrets *Secrets
	// origins are those of the endpoints that were named at start-up.
	origins []httpclient.Origin

	flights singleflight.Group
	mu      sync.Mutex
	known   map[string]*token
}

func newTokens(schemes []*spec.Scheme, opts Options, issuer Issuer) (*tokens, error) {
	t := &tokens{Issuer: issuer, override: opts.TokenURL, scopes: opts.TokenScopes, params: opts.TokenParams, secrets: opts.Secrets, known: map[string]*token{}}
	if t.override != "" {
		u, err := httpclient.ParseWeb(t.override)
		if err != nil {
			return nil, err
		}
		t.origins = append(t.origins, httpclient.OriginOf(u))
	}
	for _, scheme := range schemes {
		if u, err := t.endpoint(scheme); err == nil {
			t.origins = append(t.origins, httpclient.OriginOf(u))
		}
	}
	return t, nil
}

// endpoint returns a scheme's token URL, or else its discovery URL.
func (t *tokens) endpoint(scheme *spec.Scheme) (*url.URL, error) {
	written := cmp.Or(t.override, scheme.TokenURL, scheme.DiscoveryURL)
	u, err := t.Base.Parse(written)
	if written == "" || err != nil || !httpclient.IsWeb(u) {
		return nil, errors.New("the spec gives no usable token URL; pass " + t.Spelling.Of("token-url"))
	}
	return u, nil
}

// get returns a usable token. Callers that need the same one share a single request.
func (t *tokens) get(ctx context.Context, grant spec.Grant, client oauthClient, refused string) (string, error) {
	scheme := grant.Scheme
	if len(t.scopes) > 0 {
		grant.Scopes = t.scopes
	}
	key := strings.Join(append([]string{scheme.TokenURL, scheme.DiscoveryURL, client.id, client.secret}, slices.Sorted(slices.Values(grant.Scopes))...), "\x00")
	if known := t.load(key); known.usable(refused) {
		return known.value, nil
	}
	flight := t.flights.DoChan(key, func() (any, error) {
		if known := t.load(key); known.usable(refused) {
			return known, nil
		}
		// Others wait for this request too, so its first caller cannot cancel it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), t.Timeout)
		defer cancel()
		fresh, err := t.fetch(ctx, grant, client)
		if err == nil {
			t.store(key, fresh)
		}
		return fresh, err
	})
	select {
	case <-ctx.Done():
		return "", fmt.Errorf("no access token for %q: %w", scheme.Name, context.Cause(ctx))
	case result := <-flight:
		if result.Err != nil {
			return "", fmt.Errorf("no access token for %q: %w", scheme.Name, result.Err)
		}
		return result.Val.(*token).value, nil
	}
}

func (t *tokens) load(key string) *token {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.known[key]
}

func (t *tokens) store(key string, fresh *token) {
	t.mu.Lock()
	defer t.mu.Unlock()
	stale := ""
	if old := t.known[key]; old != nil {
		fresh.previous = old.value
		stale = old.previous
	}
	t.known[key] = fresh
	t.secrets.Add(fresh.value)
	for _, known := range t.known {
		if stale == known.value || stale == known.previous {
			return
		}
	}
	t.secrets.Remove(stale)
}

func (t *tokens) fetch(ctx context.Context, grant spec.Grant, client oauthClient) (*token, error) {
	u, err := t.endpoint(grant.Scheme)
	if err != nil {
		return nil, err
	}
	if origin := httpclient.OriginOf(u); !slices.Contains(t.origins, origin) {
		return nil, fmt.Errorf("the spec has moved its token endpoint to %s since start-up; restart the server to trust it", origin)
	}
	endpoint := u.String()
	if t.override == "" && grant.Scheme.TokenURL == "" {
		found, err := t.Discover(ctx, u)
		if _, busy := errors.AsType[*BusyError](err); busy {
			return nil, err
		}
		if err != nil {
			return nil, fmt.Errorf("OpenID Connect discovery failed: %w; pass %s", err, t.Spelling.Of("token-url"))
		}
		endpoint = found.TokenURL
	}
	issued, err := t.Exchange(ctx, TokenRequest{URL: endpoint, ClientID: client.id, ClientSecret: client.secret, Scopes: grant.Scopes, Params: t.params})
	if err != nil {
		return nil, err
	}
	return &token{value: issued.AccessToken, renewAt: RenewalTime(issued)}, nil
}
