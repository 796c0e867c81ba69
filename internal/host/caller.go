package host

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"math"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/apishelf/apishelf/internal/guard"
)

// callerHeader takes the caller's name through the SDK, which hands a tool
// nothing else of its own request. Whatever a client sends in it is overwritten.
const callerHeader = "Apishelf-Caller"

// A forward passes a caller's header to the API under another name.
type forward struct{ from, to string }

func parseForwards(pairs []string) ([]forward, error) {
	var forwards []forward
	for _, pair := range pairs {
		from, to, _ := strings.Cut(pair, ":")
		f := forward{http.CanonicalHeaderKey(strings.TrimSpace(from)), http.CanonicalHeaderKey(strings.TrimSpace(to))}
		switch {
		case !httpguts.ValidHeaderFieldName(f.from) || !httpguts.ValidHeaderFieldName(f.to):
			return nil, fmt.Errorf("--forward-header %q: want two header names, such as X-Upstream-Authorization:Authorization", pair)
		case f.from == "Authorization":
			return nil, fmt.Errorf("--forward-header %q: Authorization holds the caller's token for this server, which never goes to an API; "+
				"have callers send a separate header, as in X-Upstream-Authorization:%s", pair, f.to)
		}
		forwards = append(forwards, f)
	}
	return forwards, nil
}

// forwarded returns the headers for the API among those of a request, or nil.
func (s *Server) forwarded(header http.Header) http.Header {
	var out http.Header
	for _, f := range s.forwards {
		if value := header.Get(f.from); value != "" {
			if out == nil {
				out = http.Header{}
			}
			out.Set(f.to, value)
		}
	}
	return out
}

// admit names the caller of a request that has passed the guard, applies the
// limits and returns the body. If it returns false, it has answered the request.
func (s *Server) admit(w http.ResponseWriter, r *http.Request, sessionID string) ([]byte, bool) {
	credentials := s.forwarded(r.Header)
	if holds(credentials, guard.BearerToken(r)) {
		http.Error(w, "a forwarded header holds your token for this server, which never goes to an API; send the API's own credential", http.StatusBadRequest)
		return nil, false
	}
	caller := s.callerOf(r, credentials, sessionID)
	if wait := s.limiter.wait(caller); wait > 0 {
		seconds := int(math.Ceil(wait.Seconds()))
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
		http.Error(w, fmt.Sprintf("over the limit of %g requests a second (--rate-limit); try again in %d s", s.opts.RateLimit, seconds), http.StatusTooManyRequests)
		return nil, false
	}
	r.Header.Set(callerHeader, caller)
	return s.readBody(w, r)
}

// holds reports whether token is a word of any header.
func holds(header http.Header, token string) bool {
	for name := range header {
		if slices.Contains(strings.Fields(header.Get(name)), token) {
			return true
		}
	}
	return false
}

// callerOf names whose stored results, defaults and rate limit a request uses.
// The name goes into audit lines, so it holds a secret only as a digest.
func (s *Server) callerOf(r *http.Request, credentials http.Header, sessionID string) string {
	if subject := guard.Subject(r); subject != "" {
		return "oidc:" + subject
	}
	if credentials != nil {
		var lines []string
		for _, name := range slices.Sorted(maps.Keys(credentials)) {
			lines = append(lines, name, credentials.Get(name))
		}
		return "credential:" + digest(strings.Join(lines, "\n"))
	}
	if sessionID != "" {
		return "session:" + digest(sessionID)
	}
	return "address:" + s.clientAddress(r)
}

func digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:12])
}

func (s *Server) clientAddress(r *http.Request) string {
	if s.opts.TrustProxy {
		// The proxy adds the last entry; the client may have written the others.
		hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
		if addr, err := netip.ParseAddr(strings.TrimSpace(hops[strings.LastIndexByte(hops, ',')+1:])); err == nil {
			return addr.String()
		}
	}
	address, _, _ := net.SplitHostPort(r.RemoteAddr) // A TCP peer always has a port.
	return address
}
