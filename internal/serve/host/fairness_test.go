package host_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/serve/host"
	"github.com/apishelf/apishelf/internal/serve/mcpserver"
)

const (
	// waitCall asks for progress, so that its response begins while it waits.
	waitCall   = `{"jsonrpc":"2.0","id":"w","method":"tools/call","params":{"name":"wait","_meta":{"progressToken":1}}}`
	cancelWait = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"w"}}`
)

// beginWait returns the response of a call that is waiting.
func (f *running) beginWait(call string, headers ...string) io.ReadCloser {
	body := f.open("/mcp", call, headers...).Body
	<-f.waiting
	return body
}

func (f *running) expectAbandoned() {
	f.t.Helper()
	if !<-f.cancelled {
		f.t.Error("the cancelled call does not know that its client has left")
	}
}

func (f *running) deleteSession(session string) {
	r := fixture.Must(http.NewRequestWithContext(f.t.Context(), http.MethodDelete, f.url+"/mcp", nil))
	r.Header.Set("Mcp-Session-Id", strings.TrimPrefix(session, "Mcp-Session-Id: "))
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		f.t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusNoContent {
		f.t.Fatalf("ending the session: %s", response.Status)
	}
}

func TestHangingUpCancelsTheCall(t *testing.T) {
	t.Parallel()
	for _, stateless := range []bool{false, true} {
		f := start(t, withSessions(config.Sessions{Stateless: stateless}))
		session := f.session()
		for _, revision := range mcp.SupportedProtocolVersions() {
			call := waitCall
			if revision == mcpserver.SessionlessRevision {
				call = strings.Replace(call, `"progressToken"`,
					`"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{},"progressToken"`, 1)
			}
			call = strings.Replace(call, `"w"`, `"`+revision+`"`, 1)
			_ = f.beginWait(call, session, "Mcp-Protocol-Version: "+revision, "Mcp-Method: tools/call", "Mcp-Name: wait").Close()
			f.expectAbandoned()
		}
		f.expect(http.StatusOK, "map[]", "/mcp", whoami, session)
	}
}

func TestClosingALegacyStreamCancelsItsCalls(t *testing.T) {
	t.Parallel()
	f := start(t, host.Options{})
	events := f.open("/sse", "").Body
	endpoint := nextData(bufio.NewReader(events))
	f.expect(http.StatusAccepted, "", endpoint, initialize)
	f.expect(http.StatusAccepted, "", endpoint, waitCall)
	<-f.waiting
	_ = events.Close()
	f.expectAbandoned()
}

func TestClientCannotTieACallToAnotherRequest(t *testing.T) {
	t.Parallel()
	f := start(t, host.Options{})
	endpoint, events := f.sse()
	f.expect(http.StatusAccepted, "", endpoint, initialize)
	nextData(events)
	f.expect(http.StatusAccepted, "", endpoint, strings.Replace(whoami, "whoami", "script", 1), "Apishelf-Request: 1")
	if got := nextData(events); !strings.Contains(got, "throttled: false") {
		t.Errorf("got %s", got)
	}
}

func TestEndingASessionCancelsItsCallsDespiteTheRateLimit(t *testing.T) {
	t.Parallel()
	f := start(t, withSessions(config.Sessions{RateLimit: 0.001, RateBurst: 1}))
	session := f.session()
	f.beginWait(waitCall, session)
	f.deleteSession(session)
	f.expectAbandoned()
}

func TestOnlyCancellationsPassTheRateLimit(t *testing.T) {
	t.Parallel()
	f := start(t, withSessions(config.Sessions{RateLimit: 0.001, RateBurst: 1}))
	session := f.session()
	f.beginWait(waitCall, session)
	for _, disguised := range []string{
		"[" + cancelWait + "," + whoami + "]",
		strings.Replace(cancelWait, "{", `{"id":1,`, 1),
		strings.Replace(whoami, "{", `{"method":"notifications/cancelled",`, 1),
	} {
		f.expect(http.StatusTooManyRequests, "--rate-limit", "/mcp", disguised, session)
	}
	f.expect(http.StatusAccepted, "", "/mcp", cancelWait, session)
	<-f.cancelled
	f.expect(http.StatusTooManyRequests, "--rate-limit", "/mcp", cancelWait, session)
}

func batchOf(calls int) string {
	members := make([]string, calls)
	for i := range members {
		members[i] = strings.Replace(whoami, `"id":1`, fmt.Sprintf(`"id":%d`, i+1), 1)
	}
	return "[" + strings.Join(members, ",") + "]"
}

func TestEachCallOfABatchCounts(t *testing.T) {
	t.Parallel()
	f := start(t, withSessions(config.Sessions{RateLimit: 0.001, RateBurst: 4}))
	session := f.session()
	endpoint, _ := f.sse()
	for path, accepted := range map[string]int{"/mcp": http.StatusOK, endpoint: http.StatusAccepted} {
		f.expect(http.StatusTooManyRequests, "smaller batches", path, batchOf(5), session)
		f.expect(http.StatusTooManyRequests, "smaller batches", path, batchOf(5)+" trailing", session)
		f.expect(accepted, "", path, batchOf(3), session)
		f.expect(http.StatusTooManyRequests, "try again", path, batchOf(2), session)
		// On SSE the batch may still be running, so its ids are taken.
		f.expect(accepted, "", path, strings.Replace(whoami, `"id":1`, `"id":9`, 1), session)
	}
}

func TestLongestIdleSessionMakesRoom(t *testing.T) {
	t.Parallel()
	f := start(t, withSessions(config.Sessions{MaxSessions: 3}))
	busy := f.session()
	f.beginWait(waitCall, busy)
	recent := f.session()
	idle := f.session()
	listening := f.open("/mcp", "", idle).Body //nolint:bodyclose // open sees to it.
	f.expect(http.StatusOK, "session:", "/mcp", whoami, recent)

	newest := f.session()
	fixture.Must(io.ReadAll(listening))
	f.expect(http.StatusNotFound, "connect again", "/mcp", whoami, idle)
	f.beginWait(waitCall, recent)
	f.beginWait(waitCall, newest)
	f.expect(http.StatusServiceUnavailable, "--max-sessions", "/mcp", initialize)
	f.expect(http.StatusOK, "session:", "/mcp", whoami, busy)
	close(f.release)
}

func TestLongestIdleLegacySessionMakesRoom(t *testing.T) {
	t.Parallel()
	f := start(t, withSessions(config.Sessions{SSEMaxSessions: 1}))
	_, idle := f.sse()
	endpoint, _ := f.sse()
	fixture.Must(io.ReadAll(idle))
	f.expect(http.StatusAccepted, "", endpoint, initialize)
	f.expect(http.StatusAccepted, "", endpoint, waitCall)
	<-f.waiting
	if refused := f.open("/sse", ""); refused.StatusCode != http.StatusServiceUnavailable { //nolint:bodyclose // open sees to it.
		t.Errorf("got %s", refused.Status)
	}
	close(f.release)
}

func TestEachCallOfAScriptIsRecordedAndCounted(t *testing.T) {
	t.Parallel()
	script := strings.Replace(whoami, "whoami", "script", 1)
	f := start(t, withSessions(config.Sessions{RateLimit: 0.001, RateBurst: 1 + scriptCalls + 1}))
	f.expect(http.StatusOK, "throttled: true", "/mcp", script)
	lines := f.auditLines()
	for line, want := range map[string]int{
		`"tool":"script","method":"GET","path":"/pets","status":200,"outcome":"ok","duration_ms":2}`:    scriptCalls / 2,
		`"tool":"script","method":"GET","path":"/pets","status":404,"outcome":"error","duration_ms":2}`: scriptCalls / 2,
		`"tool":"script","outcome":"ok"`: 1,
	} {
		if strings.Count(lines, line) != want {
			t.Errorf("want %d of %s in:\n%s", want, line, lines)
		}
	}
	for _, line := range []string{"tool_calls_total 1", "tool_calls_failed_total 0", `tool_calls_by_status_total{status="404"} 10`, "retries_total 20"} {
		f.expect(http.StatusOK, "\nmcp_openapi_"+line+"\n", "/metrics", "")
	}
	f.expect(http.StatusOK, "", "/mcp", whoami)
	f.expect(http.StatusTooManyRequests, "", "/mcp", whoami)
	start(t, host.Options{}).expect(http.StatusOK, "throttled: false", "/mcp", script)
}
