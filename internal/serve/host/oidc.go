package host

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"path"
	"slices"
	"strings"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/apishelf/apishelf/internal/serve/mcphttp/guard"
)

// discoverOIDC reads the provider's metadata and returns a check of its access
// tokens, which must be JWTs: signature, issuer, audience, validity period and scopes.
func discoverOIDC(ctx context.Context, opts Options, log *slog.Logger) (func(context.Context, string) (string, error), error) {
	keys, err := discoverKeys(ctx, opts.OIDCClient, opts.OIDCIssuer)
	if err != nil {
		return nil, fmt.Errorf("--oidc-issuer %s: %w", opts.OIDCIssuer, err)
	}
	// No metadata says how access tokens are signed, so any algorithm with a public key will do.
	algorithms := []string{oidc.RS256, oidc.RS384, oidc.RS512, oidc.PS256, oidc.PS384, oidc.PS512, oidc.ES256, oidc.ES384, oidc.ES512, oidc.EdDSA}
	verifier := oidc.NewVerifier(opts.OIDCIssuer, keys, &oidc.Config{ClientID: opts.OIDCAudience, SupportedSigningAlgs: algorithms})
	scopes := opts.Scopes()
	return func(ctx context.Context, raw string) (string, error) {
		token, err := verifier.Verify(ctx, raw)
		if _, expired := errors.AsType[*oidc.TokenExpiredError](err); expired {
			return "", errors.New("the token has expired")
		}
		if err != nil {
			// The cause may quote the provider, which is for the operator to read.
			log.WarnContext(ctx, "refused a token", "cause", fmt.Sprintf("%.300s", err.Error()))
			return "", fmt.Errorf("the token is not a JWT that %s signed for the audience %s", opts.OIDCIssuer, opts.OIDCAudience)
		}
		if token.Subject == "" {
			return "", errors.New("the token names no subject")
		}
		return token.Subject, checkScopes(token, scopes)
	}, nil
}

func checkScopes(token *oidc.IDToken, required []string) error {
	if len(required) == 0 {
		return nil
	}
	var granted grants
	if err := token.Claims(&granted); err != nil {
		return errors.New("the token's scopes are neither text nor a list of texts")
	}
	missing := slices.DeleteFunc(slices.Clone(required), granted.cover)
	if len(missing) > 0 {
		return fmt.Errorf("%w: sign in again and ask for %s", guard.ErrScope, strings.Join(missing, " "))
	}
	return nil
}

// grants are the claims in which providers list a token's scopes.
type grants struct {
	Scope scopeList `json:"scope"`
	Scp   scopeList `json:"scp"`
}

func (g grants) cover(scope string) bool {
	// Entra is asked for api://app/name, and puts api://app in the audience and name in scp.
	name := scope
	if strings.Contains(scope, "://") {
		name = path.Base(scope)
	}
	// These two tell the provider what to issue. They are no permission, and need not be in the token.
	if scope == "offline_access" || name == ".default" {
		return true
	}
	return slices.Contains(g.Scope, scope) || slices.Contains(g.Scp, scope) || slices.Contains(g.Scp, name)
}

// A scopeList is written as an array, or as one string with spaces.
type scopeList []string

func (l *scopeList) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		return json.Unmarshal(data, (*[]string)(l))
	}
	*l = strings.Fields(text)
	return nil
}

// resourceMetadata serves the RFC 9728 document that tells a client where to
// get a token for path.
func (s *Server) resourceMetadata(path string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		auth.ProtectedResourceMetadataHandler(&oauthex.ProtectedResourceMetadata{
			Resource:               s.guard.BaseURL(r) + path,
			ResourceName:           s.mcp.Options().Name,
			AuthorizationServers:   []string{s.opts.OIDCIssuer},
			ScopesSupported:        s.opts.Scopes(),
			BearerMethodsSupported: []string{"header"},
		}).ServeHTTP(w, r)
	}
}
