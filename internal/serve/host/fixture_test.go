package host_test

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/serve/host"
	"github.com/apishelf/apishelf/internal/serve/mcpserver"
	"github.com/apishelf/apishelf/internal/tool"
)

const (
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
	whoami     = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"whoami"}}`
)

func TestMain(m *testing.M) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	os.Exit(m.Run())
}

// A running server is one with four tools: whoami, api, script, and wait, which
// returns when release is closed.
type running struct {
	t   *testing.T
	url string
	mcp *mcpserver.Server
	// stop begins the shutdown, and result waits for the end of it.
	stop   func()
	result func() error

	waiting, release chan struct{}
	// cancelled says of each cancelled call whether its client had left.
	cancelled chan bool

	mu    sync.Mutex
	audit bytes.Buffer
}

func listening(l config.Listening) host.Options {
	return host.Options{Hosting: config.Hosting{Listening: l}}
}

func withSessions(s config.Sessions) host.Options { return listening(config.Listening{Sessions: s}) }

func withOIDC(issuer, audience string, scopes ...string) host.Options {
	return host.Options{Hosting: config.Hosting{OIDCIssuer: issuer, OIDCAudience: audience, OIDCScopes: scopes}}
}

func start(t *testing.T, opts host.Options) *running { return startDraining(t, opts, 0) }

func startDraining(t *testing.T, opts host.Options, timeout time.Duration) *running {
	t.Helper()
	f := &running{t: t, waiting: make(chan struct{}, 10), cancelled: make(chan bool, 10), release: make(chan struct{})}
	limits := config.Protocol{MaxRequestBytes: 10_000, DrainTimeout: timeout}
	f.mcp = fixture.Must(mcpserver.New(f.tools(), mcpserver.Options{Version: "1.2.3", Protocol: limits}))
	opts.Audit = f
	opts.Port = new(0)
	server := fixture.Must(host.Listen(t.Context(), f.mcp, opts))
	ctx, stop := context.WithCancel(context.WithoutCancel(t.Context()))
	served := make(chan error, 1)
	go func() { served <- server.Serve(ctx) }()
	f.url = server.URL()
	f.stop = stop
	f.result = sync.OnceValue(func() error { return <-served })
	t.Cleanup(func() {
		stop()
		_ = f.result()
	})
	return f
}

func (f *running) tools() tool.Set {
	newTool := func(name string, run func(context.Context) (tool.Answer, error)) tool.Tool {
		return tool.Tool{Name: name, Input: jsontext.Value(`{"type":"object"}`), Run: func(ctx context.Context, _ jsontext.Value) (tool.Answer, error) {
			return run(ctx)
		}}
	}
	return tool.Set{Tools: []tool.Tool{
		newTool("whoami", func(ctx context.Context) (tool.Answer, error) {
			request := tool.RequestFrom(ctx)
			if request.Log != nil {
				request.Log.Info("asked")
			}
			return tool.Text(fmt.Sprint(request.Caller, " ", request.Forward)), nil
		}),
		newTool("api", func(ctx context.Context) (tool.Answer, error) {
			tool.RequestFrom(ctx).Observe(tool.Exchange{Method: "GET", Path: "/pets/7", Status: 503, Retries: 2})
			return tool.Result{Text: "private body", IsError: true}, nil
		}),
		newTool("script", runScript),
		newTool("wait", func(ctx context.Context) (tool.Answer, error) {
			if progress := tool.RequestFrom(ctx).Progress; progress != nil {
				progress(0, 0, "waiting")
			}
			f.waiting <- struct{}{}
			select {
			case <-f.release:
				return tool.Text("released"), nil
			case <-ctx.Done():
				f.cancelled <- tool.RequestFrom(ctx).IsAbandoned()
				return nil, ctx.Err()
			}
		}),
	}}
}

const scriptCalls = 20

// runScript reports calls side by side, as a script does. Every other one fails.
func runScript(ctx context.Context) (tool.Answer, error) {
	request := tool.RequestFrom(ctx)
	var calls sync.WaitGroup
	for i := range scriptCalls {
		calls.Go(func() {
			if request.Throttle != nil && request.Throttle(ctx) != nil {
				return
			}
			status := []int{200, 404}[i%2]
			request.Observe(tool.Exchange{
				Method: "GET", Path: "/pets", Status: status, Retries: 1, InScript: true, Duration: 2 * time.Millisecond, Failed: status != 200,
			})
		})
	}
	calls.Wait()
	return tool.Text(fmt.Sprint("throttled: ", request.Throttle != nil)), ctx.Err()
}

func (f *running) Write(line []byte) (int, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.audit.Write(line)
}

func (f *running) auditLines() string {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.audit.String()
}

// open sends a request, a POST if it has a body, with headers like "Name: value".
func (f *running) open(path, body string, headers ...string) *http.Response {
	method := http.MethodGet
	if body != "" {
		method = http.MethodPost
	}
	r := fixture.Must(http.NewRequestWithContext(f.t.Context(), method, f.url+path, strings.NewReader(body)))
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json, text/event-stream")
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	r.Host = r.Header.Get("Host")
	response := fixture.Must(http.DefaultClient.Do(r))
	f.t.Cleanup(func() { _ = response.Body.Close() })
	return response
}

// expect checks the status of a request and that its answer holds want.
func (f *running) expect(status int, want, path, body string, headers ...string) (http.Header, string) {
	f.t.Helper()
	response := f.open(path, body, headers...) //nolint:bodyclose // open sees to it.
	text := string(fixture.Must(io.ReadAll(response.Body)))
	if response.StatusCode != status || !strings.Contains(text, want) {
		f.t.Errorf("%s %.60s %q: got %d %q, want %d %q", path, body, headers, response.StatusCode, text, status, want)
	}
	return response.Header, text
}

// session opens a session on /mcp and returns the header that names it.
func (f *running) session(headers ...string) string {
	f.t.Helper()
	header, _ := f.expect(http.StatusOK, "serverInfo", "/mcp", initialize, headers...)
	return "Mcp-Session-Id: " + header.Get("Mcp-Session-Id")
}

// connect returns a client of the SDK. The revision "sse" means the legacy transport.
func (f *running) connect(revision string, opts *mcp.ClientOptions) *mcp.ClientSession {
	var transport mcp.Transport = &mcp.StreamableClientTransport{Endpoint: f.url + "/mcp", MaxRetries: -1}
	if revision == "sse" {
		transport = &mcp.SSEClientTransport{Endpoint: f.url + "/sse"}
		revision = ""
	}
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, opts)
	session := fixture.Must(client.Connect(f.t.Context(), transport, &mcp.ClientSessionOptions{ProtocolVersion: revision}))
	f.t.Cleanup(func() { _ = session.Close() })
	return session
}

func eachRevision(t *testing.T, test func(t *testing.T, revision string)) {
	t.Parallel()
	for _, revision := range append(mcp.SupportedProtocolVersions(), "sse") {
		t.Run(revision, func(t *testing.T) {
			t.Parallel()
			test(t, revision)
		})
	}
}

func callText(ctx context.Context, session *mcp.ClientSession, name string) string {
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: name})
	if err != nil {
		return err.Error()
	}
	return result.Content[0].(*mcp.TextContent).Text
}
