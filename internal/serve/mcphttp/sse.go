package mcphttp

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"mime"
	"net/http"
	"sync"
	"time"

	"github.com/apishelf/apishelf/internal/serve/mcphttp/guard"
	"github.com/apishelf/apishelf/internal/serve/mcpserver"
)

// heartbeat is well under the minute after which proxies cut a silent stream,
// and with it the session.
const heartbeat = 25 * time.Second

// lastEventPause follows the last answer of a stopping server: some clients drop
// one that comes together with the end of the stream.
const lastEventPause = 200 * time.Millisecond

// acceptsSSE reports whether a request may use its half of the HTTP+SSE transport
// of revision 2024-11-05. If not, it answers the request.
func (h *Handler) acceptsSSE(w http.ResponseWriter, r *http.Request, method string) bool {
	switch {
	case h.opts.Stateless:
		http.Error(w, "this server runs with --stateless and so has no SSE transport; use /mcp", http.StatusNotFound)
	case r.Method != method:
		w.Header().Set("Allow", method)
		http.Error(w, r.URL.Path+" takes only "+method+"; Streamable HTTP is at /mcp", http.StatusMethodNotAllowed)
	default:
		return true
	}
	return false
}

// ServeSSE opens a legacy session and carries everything that the server sends in it.
func (h *Handler) ServeSSE(w http.ResponseWriter, r *http.Request) {
	if !h.acceptsSSE(w, r, http.MethodGet) {
		return
	}
	if _, ok := h.admit(w, r, ""); !ok || !h.sseSessions.reserve(w) {
		return
	}
	id := rand.Text()
	events := &eventWriter{w: w, first: "event: endpoint\ndata: /messages?sessionId=" + id + "\n\n"}
	defer events.close()
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache, no-transform")
	disableProxyBuffering(w)
	stream, err := h.mcp.Open(r.Context(), events, mcpserver.Framing{Prefix: "event: message\ndata: ", Suffix: "\n\n", Legacy: true})
	if err != nil {
		h.sseSessions.free()
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	h.sseSessions.add(id, &session{owner: guard.Subject(r), end: stream.Finish, stream: stream})
	defer h.sseSessions.end(id)
	defer context.AfterFunc(h.draining, stream.Finish)()
	go events.keepAlive(r.Context())
	_ = stream.Wait(r.Context()) // An error means that the client has gone.
	if h.draining.Err() != nil {
		time.Sleep(lastEventPause)
	}
}

// ServeMessage takes one message for a session of [Handler.ServeSSE]. It belongs at /messages.
func (h *Handler) ServeMessage(w http.ResponseWriter, r *http.Request) {
	if !h.acceptsSSE(w, r, http.MethodPost) {
		return
	}
	id := r.URL.Query().Get("sessionId")
	if id == "" {
		http.Error(w, "sessionId is missing: post to the endpoint that /sse announces", http.StatusBadRequest)
		return
	}
	session, ok := h.sseSessions.use(w, r, id)
	if !ok {
		return
	}
	defer h.sseSessions.done(r, session)
	if mediaType, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); mediaType != "application/json" {
		http.Error(w, "Content-Type must be application/json", http.StatusUnsupportedMediaType)
		return
	}
	r.Header.Set(sessionHeader, id) // As on Streamable HTTP, for identify.
	body, ok := h.admit(w, r, id)
	if !ok {
		return
	}
	switch err := session.stream.Receive(body, r.Header); {
	case errors.Is(err, io.ErrClosedPipe):
		http.Error(w, "the session is closing; connect again", http.StatusNotFound)
	case err != nil:
		http.Error(w, err.Error(), http.StatusBadRequest)
	default:
		w.WriteHeader(http.StatusAccepted)
	}
}

// An eventWriter sends each write at once, and none after its request has ended.
type eventWriter struct {
	mu sync.Mutex
	w  http.ResponseWriter // nil once closed
	// first goes out before anything else, even a list change that comes early.
	first string
}

func (e *eventWriter) Write(event []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.w == nil {
		return 0, io.ErrClosedPipe
	}
	_, _ = io.WriteString(e.w, e.first) // A failure recurs below.
	e.first = ""
	n, err := e.w.Write(event)
	if err != nil {
		return n, err
	}
	return n, http.NewResponseController(e.w).Flush()
}

func (e *eventWriter) close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.w = nil
}

// keepAlive opens the stream and then writes a comment now and then. A dead
// connection ends ctx, so errors need no handling.
func (e *eventWriter) keepAlive(ctx context.Context) {
	_, _ = e.Write(nil)
	for {
		select {
		case <-ctx.Done():
			return
		case <-time.After(heartbeat):
			_, _ = e.Write([]byte(": alive\n\n"))
		}
	}
}
