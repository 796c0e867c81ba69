// Package call is the HTTP engine. It takes an operation and a call's arguments, checks them against
// the spec and the policy, sends the request with its credentials, retries and pages, and returns an
// [Outcome] that holds no secret.
package call

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/apishelf/apishelf/internal/auth"
	"github.com/apishelf/apishelf/internal/call/wire"
	"github.com/apishelf/apishelf/internal/httpclient"
	"github.com/apishelf/apishelf/internal/spec"
)

// Options configure the calls to one API. The zero value calls the spec's own servers with the
// default limits and no credentials.
type Options struct {
	// BaseURL overrides the spec's servers at every level.
	BaseURL string
	Policy  Policy
	Limits  Limits
	// Slots caps the requests in flight. Give every client of a server the same; nil makes its own.
	Slots *Slots
	Auth  auth.Options

	// WarnRequests sends a request that breaks the spec where it can, and lists the problems.
	WarnRequests bool
	// StrictResponses makes a response that breaks its schema a failure.
	StrictResponses bool
	// KeepSlashes names path parameters whose slashes are sent as they are.
	KeepSlashes []string
	// UploadDir is the folder below which a binary value may name a file. Empty allows none.
	UploadDir string

	// HTTP sends the requests. An [http.Client] is kept from following redirects; any other Doer must
	// not follow them, or they escape the policy. It is used for every origin, so credentials belong
	// in Edit and not in its transport.
	HTTP httpclient.Doer
	// Edit may change each request to the API's own origin just before it is sent, retries and pages
	// included. An error ends the call. Headers that it sets are secrets.
	Edit func(context.Context, *http.Request) error
	// Observe sees each attempt's final response before its body is read, and may replace that.
	// An error withholds the body.
	Observe func(context.Context, *http.Response) error
	// UserAgent defaults to "apishelf".
	UserAgent string
	// Log gets a line for each retry, and at debug level for each call. It may be nil.
	Log *slog.Logger
}

// A Client calls the operations of one version of a spec. It is safe for concurrent use.
type Client struct {
	*settings
	spec     *spec.Spec
	toolName func(*spec.Operation) string
	keyring  *auth.Keyring
	prefixes []string
	// reloaded says that the spec may name servers which it did not at start-up.
	reloaded bool
	// hiddenMethods returns those of the operations that are not shown. A request with any other
	// cannot reach one, and is spared the search.
	hiddenMethods func() []string
}

// settings are what a client keeps through every reload.
type settings struct {
	Options
	limits  limits
	base    *url.URL
	hosts   httpclient.Hosts
	webhook *webhook
	// home sends to the API's own origins, and abroad to any other.
	home, abroad httpclient.Doer
	// accept and contentType are configured headers that arguments may override.
	accept, contentType string
	// origins returns those that the spec had at start-up, which alone get credentials.
	origins   func() []httpclient.Origin
	resumeKey func() string
}

// New returns a client for a whole spec, hidden operations included: it has to know them to keep
// calls away from them. ToolName names an operation for the policy and the log, and is only called
// when a name is needed.
func New(s *spec.Spec, toolName func(*spec.Operation) string, opts Options) (*Client, error) {
	set := &settings{Options: opts, limits: opts.Limits.filled(), resumeKey: newResumeKey()}
	set.Slots = cmp.Or(set.Slots, NewSlots(0))
	set.Log = cmp.Or(set.Log, slog.New(slog.DiscardHandler))
	set.UserAgent = cmp.Or(set.UserAgent, "apishelf")
	set.Auth.Secrets = cmp.Or(set.Auth.Secrets, &auth.Secrets{})
	set.home, set.abroad = doers(opts.HTTP)
	set.takeHeaders()
	if err := errors.Join(set.parseBase(), set.parsePolicy(), set.findUploadDir()); err != nil {
		return nil, err
	}
	set.origins = sync.OnceValue(func() []httpclient.Origin { return set.originsOf(s) })
	issuer := auth.Issuer{Client: set.home, Timeout: set.limits.timeout}
	if base, err := set.baseAmong(s.Servers); err == nil {
		issuer.Base = *base
	}
	keyring, err := auth.New(s, set.Auth, issuer)
	if err != nil {
		return nil, err
	}
	return set.client(s, toolName, keyring), nil
}

// Reload returns a client for a new version of the spec. It shares c's tokens and verdicts, and still
// gives credentials only to the origins of the first version.
func (c *Client) Reload(s *spec.Spec, toolName func(*spec.Operation) string) (*Client, error) {
	c.origins() // This lets go of the first version.
	keyring, err := c.keyring.Reload(s)
	if err != nil {
		return nil, err
	}
	next := c.client(s, toolName, keyring)
	next.reloaded = true
	return next, nil
}

func (set *settings) client(s *spec.Spec, toolName func(*spec.Operation) string, keyring *auth.Keyring) *Client {
	c := &Client{settings: set, spec: s, toolName: toolName, keyring: keyring, prefixes: set.prefixesFor(s)}
	c.hiddenMethods = sync.OnceValue(func() (methods []string) {
		for _, op := range s.Operations {
			if !slices.Contains(methods, op.Method) && !c.Shows(op) {
				methods = append(methods, op.Method)
			}
		}
		return methods
	})
	return c
}

// Supplies reports whether a parameter is set by a credential, a configured header or HTTP itself.
// A tool should not show it: an argument for it is ignored.
func (c *Client) Supplies(op *spec.Operation, p *spec.Parameter) bool {
	return wire.IsAutomatic(p) || c.keyring.For(op, nil).Supplies(p.In, p.Name)
}

// doers returns clients that follow no redirect. A client certificate stays with the API's own origins.
func doers(given httpclient.Doer) (home, abroad httpclient.Doer) {
	switch client := given.(type) {
	case nil:
		return doers(httpclient.Default())
	case *httpclient.Client:
		return client, client.Anonymous()
	case *http.Client:
		still := *client
		still.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		return &still, &still
	default:
		return given, given
	}
}

// takeHeaders turns the configured media types into defaults, so that a call can still pick its own.
func (set *settings) takeHeaders() {
	header := http.Header{}
	for name, values := range set.Auth.Header {
		header[http.CanonicalHeaderKey(name)] = values
	}
	set.accept, set.contentType = header.Get("Accept"), header.Get("Content-Type")
	header.Del("Accept")
	header.Del("Content-Type")
	set.Auth.Header = header
}

func (set *settings) findUploadDir() (err error) {
	if set.UploadDir == "" {
		return nil
	}
	if info, err := os.Stat(set.UploadDir); err != nil || !info.IsDir() {
		return fmt.Errorf("--upload-dir: %s is not a folder", set.UploadDir)
	}
	set.UploadDir, err = filepath.Abs(set.UploadDir)
	return err
}
