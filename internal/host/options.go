package host

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"
	"time"

	"github.com/apishelf/apishelf/internal/httpclient"
)

// Defaults of [Options].
const (
	DefaultHost           = "127.0.0.1"
	DefaultMaxSessions    = 10_000
	DefaultSessionTTL     = 30 * time.Minute
	DefaultSSEMaxSessions = 100
	DefaultSSESessionTTL  = 5 * time.Minute
	DefaultDrainTimeout   = 30 * time.Second
)

// Options configures a [Server]. The zero value serves this machine alone, on
// a free port.
type Options struct {
	// Host and Port are the address to listen on.
	Host string
	Port int
	// Stateless keeps no sessions, so that any replica can answer any request.
	Stateless bool

	// PublicHosts, Origins and Token are those of guard.Options.
	PublicHosts []string
	Origins     []string
	Token       string
	// OIDCIssuer and OIDCAudience admit the holders of that provider's tokens.
	OIDCIssuer, OIDCAudience string
	// OIDCClient fetches the provider's metadata and keys.
	OIDCClient *httpclient.Client
	// NoAuth allows listening beyond loopback with neither a token nor OIDC.
	NoAuth bool

	// ForwardHeaders are From:To pairs: a caller's header From goes to the API as To.
	ForwardHeaders []string
	// TrustProxy takes a client's address from the end of X-Forwarded-For.
	TrustProxy bool
	// RateLimit is the requests per second allowed to each caller, or 0 for any
	// number. RateBurst is how many may come at once.
	RateLimit float64
	RateBurst int

	// MaxSessions and SessionTTL bound the sessions of /mcp and their idle time.
	MaxSessions int
	SessionTTL  time.Duration
	// SSEMaxSessions and SSESessionTTL do the same for /sse.
	SSEMaxSessions int
	SSESessionTTL  time.Duration
	// DrainTimeout is how long calls in flight may take once the server stops.
	DrainTimeout time.Duration

	// Audit receives one line of JSON for each tool call.
	Audit io.Writer
}

func (o Options) withDefaults() Options {
	o.Host = cmp.Or(strings.Trim(o.Host, "[]"), DefaultHost)
	o.MaxSessions = cmp.Or(o.MaxSessions, DefaultMaxSessions)
	o.SessionTTL = cmp.Or(o.SessionTTL, DefaultSessionTTL)
	o.SSEMaxSessions = cmp.Or(o.SSEMaxSessions, DefaultSSEMaxSessions)
	o.SSESessionTTL = cmp.Or(o.SSESessionTTL, DefaultSSESessionTTL)
	o.DrainTimeout = cmp.Or(o.DrainTimeout, DefaultDrainTimeout)
	if o.OIDCClient == nil {
		o.OIDCClient = httpclient.Default()
	}
	if o.Audit == nil {
		o.Audit = io.Discard
	}
	return o
}

// Check reports options that contradict each other or would leave the server open.
func (o Options) Check() error {
	o = o.withDefaults()
	authenticates := o.Token != "" || o.OIDCIssuer != ""
	switch {
	case (o.OIDCIssuer == "") != (o.OIDCAudience == ""):
		return errors.New("--oidc-issuer and --oidc-audience go together: without an audience, tokens meant for any other service would get in")
	case o.NoAuth && authenticates:
		return errors.New("--no-auth contradicts the token or --oidc-issuer that is also set; drop one of them")
	case !httpclient.IsLoopback(o.Host) && !authenticates && !o.NoAuth:
		return fmt.Errorf("--host %s would let other machines use these tools and credentials: "+
			"set MCP_OPENAPI_HTTP_AUTH_TOKEN or --oidc-issuer, or pass --no-auth if something else guards the port", o.Host)
	case o.RateLimit < 0 || math.IsNaN(o.RateLimit) || o.RateLimit > math.MaxInt32:
		return fmt.Errorf("--rate-limit %g: want a number of requests a second, or 0 for no limit", o.RateLimit)
	case o.RateBurst > 0 && o.RateLimit == 0:
		return errors.New("--rate-burst needs --rate-limit")
	}
	return nil
}
