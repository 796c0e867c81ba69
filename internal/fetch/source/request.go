package source

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/sensitive"
)

// A Request names a document to load.
type Request struct {
	// Location is an http or https URL, a file path or a file URL.
	Location string
	// Refresh reads the source anew, whatever is cached.
	Refresh bool
	// Configured marks a source that the user set up, unlike one that a model
	// named. It is checked at each start, its last good copy is never evicted,
	// and that copy stands in after a failure of any kind.
	Configured bool
	// MaxAge, if set, has the source asked again if it has not confirmed the copy for that long.
	MaxAge time.Duration
	// Accept, if set, refuses a document of the wrong kind, which then never replaces a good copy.
	Accept func(*tree.Bundle) error
	// Recognizes, if set, tells a spec from other documents. If a URL holds none, the spec is then looked for: in the
	// page that the URL shows, and at the usual paths of its origin.
	Recognizes func(*tree.Document) bool
	Access
}

// Access says how a document is reached and what it may refer to. With the zero
// value, a local document may refer to JSON and YAML files in its git work tree
// (else its folder), and a remote one to its own origin.
//
// A cached copy is served only to requests with the same access.
type Access struct {
	// Client makes the requests; nil means the default settings.
	Client *httpclient.Client
	// Header is sent to the origin of Location only.
	Header http.Header
	// Login, if set, signs the requests to the origin of Location.
	Login Login
	// SelfSigned accepts any certificate from the origin of Location only.
	SelfSigned bool
	// RefRoot is one more folder that a local document may refer into.
	RefRoot string
	// Root, if set, is the only folder that may be read, for Location too.
	Root string
	// Copies maps URLs to local files that a reference to them reads instead.
	Copies map[string]string
	// RefHosts are further hosts that a document may refer to.
	RefHosts httpclient.Hosts
	// Restricted forbids files, and every host but those in Hosts, for
	// redirects and references too.
	Restricted bool
	Hosts      httpclient.Hosts
	// Overlays are the files that change the document, in order. They need ApplyOverlays.
	Overlays      []string
	ApplyOverlays OverlayFunc
}

// A Login is a credential that may change from one request to the next.
type Login interface {
	// ID stays the same while the user stays signed in. It is a secret, which encrypts the cached copy.
	ID() string
	// Advice says what to do when an origin refuses to give the document.
	Advice(httpclient.Origin) string
	// Do sends a request with the credential.
	Do(client httpclient.Doer, req *http.Request) (*http.Response, error)
}

// IsURL reports whether location is fetched rather than read from disk.
func IsURL(location string) bool {
	scheme, _, found := strings.Cut(location, "://")
	return found && !strings.EqualFold(scheme, "file")
}

// Redact returns location without the parts of a URL that may hold a secret.
func Redact(location string) string {
	if !IsURL(location) {
		return location
	}
	u, err := url.Parse(location)
	if err != nil {
		return "the URL"
	}
	return redactURL(u)
}

func redactURL(u *url.URL) string {
	return (&url.URL{Scheme: u.Scheme, Host: u.Host, Path: u.Path, RawPath: u.RawPath}).String()
}

// A target is a request that has been checked and normalized.
type target struct {
	Request
	// Either url or path is set.
	url  *url.URL
	path string
	// key differs between requests that may get different content. It holds secrets. It names and encrypts the record
	// on disk, so changing how it is built changes the cache's format.
	key string
	// resultKey is key with the overlays, which change what is loaded but not what is downloaded.
	resultKey string
	// receiving, if not nil, is set to true whenever bytes of the document arrive.
	receiving *atomic.Bool
}

func (r Request) target() (*target, error) {
	t := &target{Request: r}
	location := strings.TrimSpace(r.Location)
	var err error
	switch {
	case location == "":
		return nil, errors.New("no spec was named; give a URL or a file path")
	case IsURL(location):
		t.url, err = webURL(location)
		if err != nil {
			return nil, err
		}
		location = t.url.String()
		err = r.checkHost(t.url)
	case r.Restricted:
		err = errors.New("this server reads no file that a caller names; give a URL on a host in --allow-spec-hosts")
	default:
		t.path = Abs("", location)
		location = t.path
	}
	t.key = fmt.Sprintf("%q %q %q %s %q %q %q %q %t %t %t", location, r.Header, r.Client.Identity(), cachedir.FileName(fmt.Sprint(r.Copies)),
		r.RefRoot, r.Root, r.RefHosts, r.Hosts, r.Restricted, r.SelfSigned, r.Configured)
	if r.Login != nil {
		t.key += r.Login.ID()
	}
	t.resultKey = t.key
	for _, path := range r.Overlays {
		t.resultKey += " " + strconv.Quote(path)
	}
	return t, err
}

func (t *target) String() string {
	if t.url != nil {
		return redactURL(t.url)
	}
	return t.path
}

// identity is the same for all the requests of one document, whatever their credentials and rules.
func (t *target) identity() string {
	if t.url == nil {
		return t.path
	}
	query := t.url.Query()
	maps.DeleteFunc(query, func(name string, _ []string) bool { return sensitive.IsName(name) })
	return redactURL(t.url) + "?" + query.Encode()
}

// hasCredentials reports whether each request to the named origin is signed.
func (t *target) hasCredentials() bool {
	return len(t.Header) > 0 || t.Login != nil && t.Login.ID() != "" || t.url != nil && t.url.User != nil
}

// mayHoldSecret reports whether the request carries what could be a credential.
func (t *target) mayHoldSecret() bool {
	return t.hasCredentials() || t.url != nil && t.url.RawQuery != ""
}

func (a Access) checkHost(u *url.URL) error {
	if a.Restricted && !a.Hosts.Allows(u) {
		return accessError{fmt.Errorf("%s is not in --allow-spec-hosts", httpclient.OriginOf(u))}
	}
	return nil
}

// An accessError means that the access rules forbid a URL, so a retry cannot help.
type accessError struct{ error }

func webURL(location string) (*url.URL, error) {
	u, err := url.Parse(location)
	if err != nil {
		// The error of url.Parse quotes the URL, secrets and all.
		return nil, accessError{errors.New("the URL is malformed; check its port, and percent-encode special characters")}
	}
	if !httpclient.IsWeb(u) {
		return nil, accessError{fmt.Errorf("%s is not an http or https URL", redactURL(u))}
	}
	u.Fragment, u.RawFragment = "", ""
	return u, nil
}

// Abs returns the absolute form of a path that is relative to dir, which may be
// "" for the working directory. It also takes a file URL and a leading ~/, as
// neither a config file nor an MCP client has a shell to expand that.
func Abs(dir, path string) string {
	if u, err := url.Parse(path); err == nil && u.Scheme == "file" {
		path = u.Path
		if withDrive := strings.TrimPrefix(path, "/"); filepath.VolumeName(withDrive) != "" {
			path = withDrive
		}
	}
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		path = filepath.Join(home, path[2:])
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	// This fails only without a working directory, and then so will any use of the path.
	absolute, _ := filepath.Abs(path)
	return cmp.Or(absolute, path)
}
