// Package guard decides who may reach an HTTP handler. It checks the Host and
// Origin headers, which keeps web pages away from a local server, and then the
// bearer token.
package guard

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
)

// Options says whom a [Guard] admits. The zero value admits programs and
// loopback web pages that address the server as localhost or by an IP address.
type Options struct {
	// PublicHosts are the names under which clients reach the server, such as
	// a reverse proxy's. Each is a host, which implies https, or an origin.
	PublicHosts []string
	// Origins are further web origins whose pages may call the server.
	Origins []string
	// Token, if set, is a bearer token that admits a request.
	Token string
	// Verify, if set, admits the other bearer tokens for which it returns no
	// error. The error's text is shown to the client.
	Verify func(ctx context.Context, token string) (subject string, err error)
	// Scopes are those that a refusal tells the client to ask its provider for.
	Scopes []string
}

// ErrScope is wrapped by the error of [Options.Verify] for a token that is valid but allows too little.
var ErrScope = errors.New("the token lacks a scope")

// MetadataPath is where a server that sets [Options.Verify] must publish its
// RFC 9728 metadata, followed by the guarded path: refusals point there.
const MetadataPath = "/.well-known/oauth-protected-resource"

// A Guard applies one set of [Options] to any number of handlers.
type Guard struct {
	public   []httpclient.Origin
	origins  []httpclient.Origin
	tokenSum []byte // nil without a token
	verify   func(context.Context, string) (string, error)
	scopes   string
}

// New returns a Guard, or an error that names the malformed option.
func New(opts Options) (*Guard, error) {
	g := &Guard{verify: opts.Verify, scopes: strings.Join(opts.Scopes, " ")}
	for _, host := range opts.PublicHosts {
		origin := host
		if !strings.Contains(host, "://") {
			origin = "https://" + host
		}
		u, ok := parseOrigin(origin)
		if !ok {
			return nil, fmt.Errorf("public host %q: want a name such as mcp.example.com, with no path or wildcard", host)
		}
		g.public = append(g.public, u)
	}
	for _, origin := range opts.Origins {
		u, ok := parseOrigin(origin)
		if !ok {
			return nil, fmt.Errorf("origin %q: want a scheme and a host such as https://app.example.com, with no path or wildcard", origin)
		}
		g.origins = append(g.origins, u)
	}
	if opts.Token != "" {
		// A token read from a file often ends in a newline, which no header can carry.
		token := strings.TrimSpace(opts.Token)
		if token == "" {
			return nil, errors.New("the bearer token is only white space")
		}
		sum := sha256.Sum256([]byte(token))
		g.tokenSum = sum[:]
	}
	return g, nil
}

// Wrap returns a handler that passes the admitted requests to next. It answers
// CORS preflights for the accepted origins itself.
func (g *Guard) Wrap(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := g.checkSite(r); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
			return
		}
		if preflight := setCORSHeaders(w, r); preflight {
			w.WriteHeader(http.StatusNoContent)
			return
		}
		subject, err := g.authenticate(r)
		if err != nil {
			g.refuse(w, r, err)
			return
		}
		if subject != "" {
			r = r.WithContext(context.WithValue(r.Context(), subjectKey{}, subject))
		}
		next.ServeHTTP(w, r)
	})
}

type subjectKey struct{}

// Subject returns whom [Options.Verify] found behind an admitted request, or "".
func Subject(r *http.Request) string {
	subject, _ := r.Context().Value(subjectKey{}).(string)
	return subject
}

// BearerToken returns the token in the request's Authorization header, or "".
func BearerToken(r *http.Request) string {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

func (g *Guard) authenticate(r *http.Request) (subject string, err error) {
	if g.tokenSum == nil && g.verify == nil {
		return "", nil
	}
	token := BearerToken(r)
	if token == "" {
		return "", errors.New("this server needs a token: send Authorization: Bearer TOKEN")
	}
	// Comparing digests hides the token's length as well as its content.
	if sum := sha256.Sum256([]byte(token)); subtle.ConstantTimeCompare(sum[:], g.tokenSum) == 1 {
		return "", nil
	}
	if g.verify == nil {
		return "", errors.New("the bearer token is wrong")
	}
	return g.verify(r.Context(), token)
}

// refuse answers with the challenge of RFC 6750 and RFC 9728.
func (g *Guard) refuse(w http.ResponseWriter, r *http.Request, cause error) {
	status := http.StatusUnauthorized
	challenge := `Bearer realm="mcp"`
	if errors.Is(cause, ErrScope) {
		status = http.StatusForbidden
		challenge += `, error="insufficient_scope"`
	} else if BearerToken(r) != "" {
		challenge += `, error="invalid_token"`
	}
	if g.scopes != "" {
		challenge += fmt.Sprintf(", scope=%q", g.scopes)
	}
	if g.verify != nil {
		challenge += fmt.Sprintf(", resource_metadata=%q", g.BaseURL(r)+MetadataPath+r.URL.EscapedPath())
	}
	w.Header().Set("WWW-Authenticate", challenge)
	http.Error(w, cause.Error(), status)
}
