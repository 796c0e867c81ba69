package call

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

func (set *settings) parseBase() error {
	if set.BaseURL == "" {
		return nil
	}
	base, err := httpclient.ParseWeb(set.BaseURL)
	if err != nil {
		return &config.Error{Setting: set.setting("server-url"), Err: err}
	}
	// A login in the URL is a credential like any other.
	if base.User != nil && set.auth.Header.Get("Authorization") == "" {
		password, _ := base.User.Password()
		(&http.Request{Header: set.auth.Header}).SetBasicAuth(base.User.Username(), password)
	}
	set.Secrets.AddQuery(base.Query()) // The query may hold a key too.
	base.User = nil
	set.base = base
	return nil
}

// baseAmong returns the configured base URL, or else the first of the servers that can be called.
func (set *settings) baseAmong(servers func() []string) (*url.URL, error) {
	if set.base != nil {
		return set.base, nil
	}
	listed := servers()
	for _, server := range listed {
		if base, err := url.Parse(server); err == nil && httpclient.IsWeb(base) && !strings.Contains(server, "{") {
			base.User = nil
			return base, nil
		}
	}
	if listed[0] == "" {
		return nil, fmt.Errorf("the spec names no server; start with %s", set.setting("server-url"))
	}
	return nil, fmt.Errorf("the spec's server %q is not a whole http or https URL; start with %s", listed[0], set.setting("server-url"))
}

// BaseURLs returns where the operations that are offered would be sent, without any query. The error
// says why some of them cannot be called.
func (c *Client) BaseURLs() (bases []string, err error) {
	hasUsual := false
	for _, op := range c.spec.Filter(c.Shows).Operations() {
		if isUsual := c.base != nil || !op.HasOwnServers(); isUsual {
			if hasUsual {
				continue
			}
			hasUsual = true
		}
		base, missing := c.baseAmong(op.Servers)
		if missing != nil {
			err = missing
		} else if shown := base.Scheme + "://" + base.Host + basePath(base); !slices.Contains(bases, shown) {
			bases = append(bases, shown)
		}
	}
	return bases, err
}

func (set *settings) originsOf(s *spec.Spec) []httpclient.Origin {
	if set.base != nil {
		return []httpclient.Origin{httpclient.OriginOf(set.base)}
	}
	servers := map[string]bool{}
	for _, op := range s.Operations() {
		for _, server := range op.Servers() {
			servers[server] = true
		}
	}
	var origins []httpclient.Origin
	for server := range servers {
		if u, err := url.Parse(server); err == nil && !slices.Contains(origins, httpclient.OriginOf(u)) {
			origins = append(origins, httpclient.OriginOf(u))
		}
	}
	return origins
}

func basePath(base *url.URL) string { return strings.TrimRight(base.EscapedPath(), "/") }

// joinURL returns the URL of an escaped path and query under a base URL, which may have a query too.
func joinURL(base *url.URL, path, query string) *url.URL {
	u := &url.URL{Scheme: base.Scheme, Host: base.Host, RawPath: basePath(base) + path, RawQuery: query}
	u.Path, _ = url.PathUnescape(u.RawPath) // Both parts are escaped.
	if base.RawQuery != "" {
		u.RawQuery = strings.TrimSuffix(base.RawQuery+"&"+query, "&")
	}
	return u
}

// withoutQuery returns a URL without the part that may hold a key.
func withoutQuery(u *url.URL) string { return httpclient.OriginOf(u).String() + u.EscapedPath() }
