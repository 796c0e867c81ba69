package auth

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
)

// Metadata is what an OpenID Connect or OAuth2 provider says of itself. A URL that it lacks is empty.
type Metadata struct {
	TokenURL         string   `json:"token_endpoint"`
	AuthorizationURL string   `json:"authorization_endpoint"`
	DeviceURL        string   `json:"device_authorization_endpoint"`
	Scopes           []string `json:"scopes_supported"`
}

// MetadataURLs returns where an issuer may describe itself. OpenID Connect puts the well-known
// part after the issuer's path, and RFC 8414 before it.
func MetadataURLs(issuer *url.URL) []string {
	const openID, oauth = "/.well-known/openid-configuration", "/.well-known/oauth-authorization-server"
	origin := issuer.Scheme + "://" + issuer.Host
	path := strings.TrimSuffix(issuer.EscapedPath(), "/")
	return slices.Compact([]string{origin + path + openID, origin + openID + path, origin + oauth + path, origin + path + oauth})
}

// Discover reads a provider's metadata, which must name a token endpoint.
func (i Issuer) Discover(ctx context.Context, u *url.URL) (Metadata, error) {
	ctx, cancel := context.WithTimeout(ctx, i.Timeout)
	defer cancel()
	var m Metadata
	req := (&http.Request{Method: http.MethodGet, URL: u, Header: http.Header{"Accept": {"application/json"}}}).WithContext(ctx)
	resp, err := httpclient.Follow(&provider{Doer: i.Client}, req, func(next *http.Request, _ bool) error { return keepsTLS(u, next.URL) })
	if err != nil {
		return m, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return m, fmt.Errorf("%s answered %s", u.Redacted(), resp.Status)
	}
	if err := json.UnmarshalRead(io.LimitReader(resp.Body, maxAnswerBytes), &m); err != nil || m.TokenURL == "" {
		return m, fmt.Errorf("%s names no token_endpoint", u.Redacted())
	}
	for _, written := range []*string{&m.TokenURL, &m.AuthorizationURL, &m.DeviceURL} {
		if *written == "" {
			continue
		}
		endpoint, err := u.Parse(*written)
		if err == nil {
			err = keepsTLS(u, endpoint)
		}
		if err != nil {
			return Metadata{}, err
		}
		*written = endpoint.String()
	}
	return m, nil
}

func keepsTLS(from, to *url.URL) error {
	if from.Scheme == "https" && to.Scheme != "https" {
		return fmt.Errorf("%s leads to %s, which is not https", from.Redacted(), to.Redacted())
	}
	return nil
}
