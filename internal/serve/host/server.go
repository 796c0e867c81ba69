// Package host serves an MCP server to a team over HTTP: the transports of
// package mcphttp behind a guard, with OIDC, audit lines, metrics, a console and
// a shutdown that loses no call.
package host

import (
	"context"
	"io"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/apishelf/apishelf/internal/serve/mcphttp"
	"github.com/apishelf/apishelf/internal/serve/mcphttp/guard"
	"github.com/apishelf/apishelf/internal/serve/mcpserver"
)

// Further limits on a connection. Neither bounds how long a call may run.
const (
	maxHeaderBytes = 64 << 10
	// writeTimeout applies to each write, so only a client that stops reading meets it.
	writeTimeout = 30 * time.Second
)

// A Server is an MCP server that has been bound to a TCP port.
type Server struct {
	opts       Options
	mcp        *mcpserver.Server
	guard      *guard.Guard
	transports *mcphttp.Handler
	metrics    *metrics
	audit      *slog.Logger

	listener *listener
	http     *http.Server
	// draining ends when the server has begun to stop.
	draining   context.Context
	startDrain context.CancelFunc
	requests   atomic.Int64
}

// Listen checks the options, discovers the OIDC provider if there is one, and
// binds the port. The caller must then call [Server.Serve].
func Listen(ctx context.Context, server *mcpserver.Server, opts Options) (*Server, error) {
	opts = opts.withDefaults()
	if err := opts.Check(); err != nil {
		return nil, err
	}
	s := &Server{
		opts:    opts,
		mcp:     server,
		metrics: newMetrics(server.Options().Version),
		audit:   slog.New(slog.NewJSONHandler(opts.Audit, nil)),
	}
	var err error
	s.guard, err = newGuard(ctx, opts, server.Options().Logger)
	if err != nil {
		return nil, err
	}
	tcp, err := mcphttp.Listen(ctx, opts.Address())
	if err != nil {
		return nil, err
	}
	s.listener = &listener{TCPListener: tcp}
	s.draining, s.startDrain = context.WithCancel(context.Background())
	s.transports = mcphttp.New(s.draining, server, opts.Sessions, s.record)
	server.SDK().AddReceivingMiddleware(searchTools)
	s.http = mcphttp.NewServer(s.drainAware(s.routes()), server.Options().Logger)
	s.http.MaxHeaderBytes = maxHeaderBytes
	closeUnusedOnShutdown(s.http)
	return s, nil
}

func newGuard(ctx context.Context, opts Options, log *slog.Logger) (*guard.Guard, error) {
	admit := guard.Options{PublicHosts: opts.PublicHosts, Origins: opts.Origins, Token: opts.Token, Scopes: opts.Scopes()}
	if opts.OIDCIssuer != "" {
		var err error
		admit.Verify, err = discoverOIDC(ctx, opts, log)
		if err != nil {
			return nil, err
		}
	}
	return guard.New(admit)
}

// URL returns where this machine reaches the server, without a path.
func (s *Server) URL() string {
	addr := *s.listener.Addr().(*net.TCPAddr)
	if addr.IP.IsUnspecified() {
		addr.IP = net.IPv4(127, 0, 0, 1)
	}
	return "http://" + addr.String()
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	for path, handler := range s.transports.Routes() {
		mux.Handle(path, s.guard.Wrap(handler))
		if s.opts.OIDCIssuer != "" {
			mux.Handle(guard.MetadataPath+path, s.resourceMetadata(path))
		}
	}
	if s.opts.OIDCIssuer != "" {
		mux.Handle(guard.MetadataPath, s.resourceMetadata(""))
	}
	mux.HandleFunc("GET /health", s.serveHealth)
	mux.Handle("GET /metrics", promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{}))
	console := newConsole(s.opts.Sessions.Forwards)
	mux.Handle("GET /test/streamable", console)
	mux.Handle("GET /test/sse", console)
	mux.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "the MCP endpoint is /mcp, and the console is /test/streamable", http.StatusNotFound)
	})
	return mux
}

func (s *Server) serveHealth(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Content-Type", "application/json")
	status := "ok"
	if s.draining.Err() != nil {
		status = "draining"
		w.WriteHeader(http.StatusServiceUnavailable)
	}
	_, _ = io.WriteString(w, `{"status":"`+status+`"}`+"\n")
}
