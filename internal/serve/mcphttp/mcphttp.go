// Package mcphttp serves an MCP server over HTTP: Streamable HTTP in every revision, and the legacy
// SSE transport. It keeps the sessions, names each request's caller and applies the limits. Who may
// reach its handlers at all is for package guard to say.
package mcphttp

import (
	"context"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/serve/mcpserver"
	"github.com/apishelf/apishelf/internal/tool"
)

// A Handler serves one MCP server on both transports.
type Handler struct {
	opts    config.Sessions
	mcp     *mcpserver.Server
	limiter *limiter // nil without a rate limit
	// draining ends when the HTTP server has begun to stop.
	draining context.Context

	// The SDK needs one handler for requests in a session and one for the rest.
	stateful, stateless   http.Handler
	sessions, sseSessions *sessions

	// requests holds the openRequest of each request in progress on Streamable HTTP.
	requests    sync.Map
	lastRequest atomic.Int64
}

// New returns a Handler, which identifies the callers of server's tools, and wraps those in the middleware.
// When draining ends, so do the streams that would hold up a shutdown for ever; calls in flight go on.
func New(draining context.Context, server *mcpserver.Server, opts config.Sessions, middleware ...tool.Middleware) *Handler {
	config.SetDefaults(&opts)
	h := &Handler{
		opts:        opts,
		mcp:         server,
		limiter:     newLimiter(opts.RateLimit, opts.RateBurst),
		draining:    draining,
		stateful:    newStreamable(server, false),
		stateless:   newStreamable(server, true),
		sessions:    newSessions(opts.MaxSessions, "--max-sessions", opts.SessionTTL),
		sseSessions: newSessions(opts.SSEMaxSessions, "--sse-max-sessions", opts.SSESessionTTL),
	}
	server.Use(h.identify, middleware...)
	return h
}

func (h *Handler) identify(ctx context.Context, header http.Header, request *tool.Request) context.Context {
	caller := header.Get(callerHeader)
	request.Caller = caller
	request.Forward = h.forwarded(header)
	if strings.HasPrefix(caller, sessionCaller) {
		request.KeepSession = func(d time.Duration) {
			h.sessions.keep(header.Get(sessionHeader), d)
			h.sseSessions.keep(header.Get(sessionHeader), d)
		}
	}
	if h.limiter != nil {
		request.Throttle = func(ctx context.Context) error { return h.limiter.throttle(ctx, caller) }
	}
	if ctx.Value(noLogLevel{}) != nil {
		request.Log = nil
	}
	key := header.Get(requestHeader)
	if key == "" {
		return nil // On the legacy transport, the answer goes to the session's stream.
	}
	carrier := h.requestOf(key)
	request.IsAbandoned = carrier.hasEnded
	return carrier.ctx
}

// Routes returns the handler of each path at which MCP is served.
func (h *Handler) Routes() map[string]http.HandlerFunc {
	return map[string]http.HandlerFunc{"/mcp": h.ServeHTTP, "/sse": h.ServeSSE, "/messages": h.ServeMessage}
}

// EndSessions closes the sessions of Streamable HTTP. That cancels their calls, and waits for them to return.
func (h *Handler) EndSessions() { h.sessions.endAll() }
