package host_test

import (
	"bufio"
	"context"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf/internal/call/results"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/serve/host"
	"github.com/apishelf/apishelf/internal/serve/mcpserver"
	"github.com/apishelf/apishelf/internal/tool"
)

func TestCallsListChangesAndCancellation(t *testing.T) {
	eachRevision(t, func(t *testing.T, revision string) {
		f := start(t, host.Options{})
		changed := make(chan struct{}, 1000)
		session := f.connect(revision, &mcp.ClientOptions{
			ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
		})
		want := "session:"
		if revision == mcpserver.SessionlessRevision {
			want = "address:127.0.0.1"
		}
		if got := callText(t.Context(), session, "whoami"); !strings.HasPrefix(got, want) {
			t.Errorf("the caller is %q, want %s", got, want)
		}

		// The client may still be opening the stream that carries the change.
		fixture.Eventually(t, "a list change", func() bool {
			err := f.mcp.Swap(f.tools())
			time.Sleep(30 * time.Millisecond)
			return err == nil && len(changed) > 0
		})

		ctx, cancel := context.WithCancel(t.Context())
		go func() { <-f.waiting; cancel() }()
		callText(ctx, session, "wait")
		<-f.cancelled
		fixture.Eventually(t, "an audit line", func() bool { return strings.Contains(f.auditLines(), `"outcome":"cancelled"`) })
	})
}

func TestNotificationsArriveWhileTheCallRuns(t *testing.T) {
	eachRevision(t, func(t *testing.T, revision string) {
		f := start(t, host.Options{})
		session := f.connect(revision, &mcp.ClientOptions{
			ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { close(f.release) },
		})
		if result := fixture.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: "wait", Meta: mcp.Meta{"progressToken": 1}})); result.IsError {
			t.Errorf("got %+v", result.Content[0])
		}
	})
}

func TestStoppingDrainsCalls(t *testing.T) {
	t.Parallel()
	f := startDraining(t, host.Options{}, time.Hour)
	for _, revision := range []string{"sse", "2025-06-18", mcpserver.SessionlessRevision} {
		// An idle stream must not hold the server up.
		f.connect(revision, &mcp.ClientOptions{ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) {}})
	}
	wait := strings.Replace(whoami, "whoami", "wait", 1)
	session := f.session()
	var calls sync.WaitGroup
	calls.Go(func() { f.expect(http.StatusOK, "released", "/mcp", wait, session) })
	calls.Go(func() { f.expect(http.StatusOK, "released", "/mcp", wait) })
	endpoint, events := f.sse()
	f.expect(http.StatusAccepted, "", endpoint, initialize)
	f.expect(http.StatusAccepted, "", endpoint, wait)
	for range 3 {
		<-f.waiting
	}

	f.stop()
	fixture.Eventually(t, "the port closing", func() bool {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", strings.TrimPrefix(f.url, "http://"))
		return err != nil || conn.Close() != nil
	})
	close(f.release)
	calls.Wait()
	if rest := string(fixture.Must(io.ReadAll(events))); !strings.Contains(rest, "released") {
		t.Errorf("the legacy stream ended with %q", rest)
	}
	if err := f.result(); err != nil {
		t.Error(err)
	}
}

func TestDrainTimeout(t *testing.T) {
	t.Parallel()
	f := startDraining(t, host.Options{}, time.Millisecond)
	defer close(f.release)
	f.beginWait(waitCall, f.session())
	f.stop()
	if err := f.result(); err == nil || !strings.Contains(err.Error(), "--drain-timeout-ms") {
		t.Errorf("got %v", err)
	}
}

func TestStateless(t *testing.T) {
	t.Parallel()
	f := start(t, withSessions(config.Sessions{Stateless: true}))
	if header := f.session(); header != "Mcp-Session-Id: " {
		t.Errorf("got %s", header)
	}
	_, answer := f.expect(http.StatusOK, "address:127.0.0.1", "/mcp", whoami, "Mcp-Session-Id: from-another-replica")
	if strings.Contains(answer, "notifications/") {
		t.Errorf("the client asked for no notifications: %s", answer)
	}
	f.expect(http.StatusNotFound, "--stateless", "/sse", "")
	for _, revision := range mcp.SupportedProtocolVersions() {
		if got := callText(t.Context(), f.connect(revision, nil), "whoami"); !strings.HasPrefix(got, "address:") {
			t.Errorf("%s: got %q", revision, got)
		}
	}
}

// sse opens a legacy session and returns its endpoint and events.
func (f *running) sse(headers ...string) (string, *bufio.Reader) {
	events := bufio.NewReader(f.open("/sse", "", headers...).Body) //nolint:bodyclose // open sees to it.
	return nextData(events), events
}

func nextData(events *bufio.Reader) string {
	for {
		if data, ok := strings.CutPrefix(fixture.Must(events.ReadString('\n')), "data: "); ok {
			return strings.TrimSpace(data)
		}
	}
}

func TestFailedHandshakeAndClosedSessionHoldNoSlot(t *testing.T) {
	t.Parallel()
	f := start(t, withSessions(config.Sessions{MaxSessions: 1}))
	f.expect(http.StatusUnsupportedMediaType, "", "/mcp", initialize, "Content-Type: text/plain")
	f.deleteSession(f.session())
	f.session()
}

func TestIdleSessionsExpire(t *testing.T) {
	t.Parallel()
	f := start(t, withSessions(config.Sessions{SSESessionTTL: 20 * time.Millisecond, SessionTTL: 20 * time.Millisecond}))
	session := f.session()
	endpoint, events := f.sse()
	fixture.Must(io.ReadAll(events))
	fixture.Eventually(t, "the sessions closing", func() bool { return len(slices.Collect(f.mcp.SDK().Sessions())) == 0 })
	f.expect(http.StatusNotFound, "expired", endpoint, initialize)
	f.expect(http.StatusNotFound, "expired", "/mcp", whoami, session)
}

func TestSSESessionDoesNotExpireDuringACall(t *testing.T) {
	t.Parallel()
	f := start(t, withSessions(config.Sessions{SSESessionTTL: time.Second}))
	session := f.connect("sse", nil)
	answer := make(chan string)
	go func() { answer <- callText(t.Context(), session, "wait") }()
	<-f.waiting
	f.outwaitIdleSSESession()
	if got := callText(t.Context(), session, "whoami"); !strings.HasPrefix(got, "session:") {
		t.Errorf("during the call, the session answered %q", got)
	}
	close(f.release)
	<-answer
}

func TestSessionLastsAsLongAsItsResults(t *testing.T) {
	t.Parallel()
	f := start(t, withSessions(config.Sessions{SSESessionTTL: time.Second, SessionTTL: time.Second}))
	store := results.New(results.Options{TTL: time.Hour, MaxBytes: 1000})
	set := f.tools()
	set.Tools = append(set.Tools, tool.Tool{Name: "store", Input: set.Tools[0].Input, Run: func(ctx context.Context, body jsontext.Value) (tool.Answer, error) {
		return tool.Text(store.Put(tool.RequestFrom(ctx), body)), nil
	}})
	fixture.Check(t, f.mcp.Swap(set))
	streamable := f.session()
	f.expect(http.StatusOK, `"text":"r`, "/mcp", strings.Replace(whoami, "whoami", "store", 1), streamable)
	sse := f.connect("sse", nil)
	callText(t.Context(), sse, "store")

	f.outwaitIdleSSESession()
	f.expect(http.StatusOK, "session:", "/mcp", whoami, streamable)
	if got := callText(t.Context(), sse, "whoami"); !strings.HasPrefix(got, "session:") {
		t.Errorf("the session on SSE answered %q", got)
	}
}

// outwaitIdleSSESession returns when a session that it opens has expired.
func (f *running) outwaitIdleSSESession() {
	_, events := f.sse()
	fixture.Must(io.ReadAll(events))
}

func TestBadRequests(t *testing.T) {
	t.Parallel()
	f := start(t, host.Options{})
	endpoint, events := f.sse()
	for _, path := range []string{"/mcp", endpoint} {
		f.expect(http.StatusRequestEntityTooLarge, "--max-request-bytes", path, whoami+strings.Repeat(" ", 10_000))
		f.expect(http.StatusBadRequest, "", path, "not json")
		f.expect(http.StatusUnsupportedMediaType, "application/json", path, whoami, "Content-Type: text/plain")
	}
	unsized := fixture.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, f.url+"/mcp", io.MultiReader(strings.NewReader(strings.Repeat(" ", 10_001)))))
	response, err := http.DefaultClient.Do(unsized)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusRequestEntityTooLarge {
		t.Errorf("a long body of unstated length got %s", response.Status)
	}
	f.expect(http.StatusBadRequest, "sessionId", "/messages", whoami)
	f.expect(http.StatusMethodNotAllowed, "/mcp", "/sse", initialize)
	f.expect(http.StatusRequestHeaderFieldsTooLarge, "", "/health", "", "X-Long: "+strings.Repeat("x", 80<<10))
	f.expect(http.StatusOK, "address:", "/mcp", "\ufeff"+whoami)

	f.expect(http.StatusAccepted, "", endpoint, initialize)
	if refusal, answer := nextData(events), nextData(events); !strings.Contains(refusal, "-32700") || !strings.Contains(answer, "serverInfo") {
		t.Errorf("the session did not survive: %s %s", refusal, answer)
	}
}

func TestCancelledRequestOfASessionGetsNoAnswer(t *testing.T) {
	f := start(t, host.Options{})
	session := f.session()
	cancelled := make(chan struct{})
	go func() {
		defer close(cancelled)
		<-f.waiting
		f.expect(http.StatusAccepted, "", "/mcp", `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"w"}}`, session)
	}()
	_, answer := f.expect(http.StatusOK, "", "/mcp", `{"jsonrpc":"2.0","id":"w","method":"tools/call","params":{"name":"wait"}}`, session)
	<-cancelled
	if strings.Contains(answer, `"id":"w"`) {
		t.Errorf("got %s", answer)
	}
}
