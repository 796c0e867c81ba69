// Package call is the HTTP engine. It takes an operation and a call's arguments, checks them against
// the spec and the policy, sends the request with its credentials, retries and pages, and returns an
// [Outcome] that holds no secret.
package call

import (
	"net/http"
	"slices"
	"sync"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/paging"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// A Client calls the operations of one version of a spec. It is safe for concurrent use.
type Client struct {
	*settings
	// ListedName may be replaced before the first use, if clients see shorter names than the policy does.
	ListedName func(*spec.Operation) string

	spec     *spec.Spec
	toolName func(*spec.Operation) string
	keyring  *auth.Keyring
	prefixes []string
	// reloaded says that the spec may name servers which it did not at start-up.
	reloaded bool
	// hiddenMethods returns the HTTP methods of the hidden operations. A request with any other method cannot
	// reach one, so it needs no route lookup.
	hiddenMethods func() []string
	pagingMemory  paging.Memory
}

// New returns a client for a whole spec, hidden operations included: it has to know them to keep
// calls away from them. ToolName names an operation for the policy and the log, and is only called
// when a name is needed.
func New(s *spec.Spec, toolName func(*spec.Operation) string, api config.API, shared Shared) (*Client, error) {
	set, err := newSettings(api, shared)
	if err != nil {
		return nil, err
	}
	set.origins = sync.OnceValue(func() []httpclient.Origin { return set.originsOf(s) })
	issuer := auth.Issuer{Client: set.ownClient, Timeout: set.Timeout}
	if base, err := set.baseAmong(s.Servers); err == nil {
		issuer.Base = *base
	}
	keyring, err := auth.New(s, set.auth, issuer)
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
	c := &Client{settings: set, spec: s, toolName: toolName, ListedName: toolName, keyring: keyring, prefixes: set.prefixesFor(s)}
	c.hiddenMethods = sync.OnceValue(func() (methods []string) {
		for _, op := range s.Operations() {
			if !slices.Contains(methods, op.Method) && !c.Shows(op) {
				methods = append(methods, op.Method)
			}
		}
		return methods
	})
	return c
}

// planFor chooses the credentials for a call. Forward holds the caller's own for all APIs, if any.
func (c *Client) planFor(op *spec.Operation, forward http.Header) *auth.Plan {
	return c.keyring.For(op, config.ForwardedTo(c.Name, forward), func() httpclient.Origin {
		base, err := c.baseAmong(op.Servers)
		if err != nil {
			return httpclient.Origin{} // The call will fail for that.
		}
		return httpclient.OriginOf(base)
	})
}

// Variables returns the environment variables from which the API's credentials are read.
func (c *Client) Variables() []auth.Variable {
	all := auth.Variables(c.spec, c.auth)
	if len(c.Names) > 1 || c.ScopedEnv {
		return all
	}
	// A spec that is served alone needs no variable with its name in it, so only those in use are shown.
	plain := auth.Variables(c.spec, auth.Options{Lookup: c.auth.Lookup, Scopes: c.auth.Scopes})
	return slices.DeleteFunc(all, func(v auth.Variable) bool { return !v.Set && !slices.Contains(plain, v) })
}
