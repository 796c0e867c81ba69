package mcphttp

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/serve/mcphttp/guard"
	"github.com/apishelf/apishelf/internal/tool"
)

// These headers carry facts through the SDK, which passes a tool only the headers of its
// HTTP request. Whatever a client sends in them is dropped.
const (
	callerHeader = "Apishelf-Caller"
	// requestHeader holds a key of Handler.requests.
	requestHeader = "Apishelf-Request"
)

// sessionCaller starts the name of a caller who is known only by a session.
const sessionCaller = "session:"

// admit names the caller of a request that has passed the guard, applies the
// limits and returns the body. If it returns false, it has answered the request.
func (h *Handler) admit(w http.ResponseWriter, r *http.Request, sessionID string) ([]byte, bool) {
	credentials := h.forwarded(r.Header)
	if containsToken(credentials, guard.BearerToken(r)) {
		http.Error(w, "a forwarded header holds your token for this server, which never goes to an API; send the API's own credential", http.StatusBadRequest)
		return nil, false
	}
	caller := h.callerOf(r, credentials, sessionID)
	r.Header.Set(callerHeader, caller)
	r.Header.Del(requestHeader)
	body, ok := h.readBody(w, r)
	// Ending a session cancels its calls, and can be done only once.
	endsSession := sessionID != "" && r.Method == http.MethodDelete
	return body, ok && (endsSession || h.limiter.admit(w, caller, body))
}

// callerOf names whose stored results, defaults and rate limit a request uses.
// The name goes into audit lines, so it holds a secret only as a digest.
func (h *Handler) callerOf(r *http.Request, credentials http.Header, sessionID string) string {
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
		return sessionCaller + digest(sessionID)
	}
	return tool.AddressCaller + h.clientAddress(r)
}

func digest(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:12])
}

func (h *Handler) clientAddress(r *http.Request) string {
	if h.opts.TrustProxy {
		// The proxy adds the last entry; the client may have written the others.
		hops := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
		if addr, err := netip.ParseAddr(strings.TrimSpace(hops[strings.LastIndexByte(hops, ',')+1:])); err == nil {
			return addr.String()
		}
	}
	address, _, _ := net.SplitHostPort(r.RemoteAddr) // A TCP peer always has a port.
	return address
}
