package mcphttp

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf/internal/serve/mcphttp/guard"
	"github.com/apishelf/apishelf/internal/serve/mcpserver"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

const sessionHeader = "Mcp-Session-Id"

func newStreamable(server *mcpserver.Server, stateless bool) http.Handler {
	return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server.SDK() }, &mcp.StreamableHTTPOptions{
		Stateless:                    stateless,
		PropagateRequestCancellation: true,
		// The guard checks Host, and knows the public names. readBody bounds the body.
		DisableLocalhostProtection: true,
		MaxRequestBodyBytes:        -1,
	})
}

// ServeHTTP serves Streamable HTTP. The older revisions get a session if they
// ask for one with initialize; every other request stands alone.
func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	isOlderRevision := r.Header.Get("Mcp-Protocol-Version") < mcpserver.SessionlessRevision
	mayHaveSession := isOlderRevision && !h.opts.Stateless
	id := r.Header.Get(sessionHeader)
	if !mayHaveSession {
		id = ""
	}
	var session *session
	if id != "" {
		var ok bool
		session, ok = h.sessions.use(w, r, id)
		if !ok {
			return
		}
		defer h.sessions.done(r, session)
	}
	body, ok := h.admit(w, r, id)
	if !ok {
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	r = r.WithContext(ctx)
	if r.Method == http.MethodGet || r.Header.Get("Mcp-Method") == "subscriptions/listen" {
		// Unlike a call, these streams never finish by themselves.
		defer context.AfterFunc(h.draining, cancel)()
	}
	key := strconv.FormatInt(h.lastRequest.Add(1), 10)
	r.Header.Set(requestHeader, key)
	h.requests.Store(key, openRequest{ctx, session})
	defer h.requests.Delete(key)
	answer := &streamWriter{ResponseWriter: w, request: body, closing: w.Header().Get("Connection") == "close"}
	switch {
	case id != "" && r.Method == http.MethodDelete:
		h.sessions.end(id)
		w.WriteHeader(http.StatusNoContent)
	case id != "":
		defer context.AfterFunc(session.alive, cancel)()
		session.handleCancellation(body)
		session.answers.Store(answer, nil)
		defer session.answers.Delete(answer)
		h.stateful.ServeHTTP(answer, r)
	case mayHaveSession && isInitialize(body):
		h.openSession(answer, r)
	case isOlderRevision:
		h.stateless.ServeHTTP(answer, r.WithContext(context.WithValue(r.Context(), noLogLevel{}, true)))
	default:
		h.stateless.ServeHTTP(answer, r)
	}
}

// An openRequest is an HTTP request that carries calls. They are cancelled when it ends.
//
// Before 2026-07-28 the protocol advises against taking a disconnection as a cancellation, since the client may
// resume the stream. This server resumes none, so going on would only send writes that nobody hears of.
type openRequest struct {
	ctx     context.Context
	session *session // nil for a request that stands alone
}

func (r openRequest) hasEnded() bool {
	return r.ctx.Err() != nil || r.session != nil && r.session.alive.Err() != nil
}

func (h *Handler) requestOf(key string) openRequest {
	if request, ok := h.requests.Load(key); ok {
		return request.(openRequest)
	}
	// The request ended before its call began.
	ended, end := context.WithCancel(context.Background())
	end()
	return openRequest{ctx: ended}
}

// handleCancellation drops the response to a request if the message is a notification that cancels it.
// The SDK does that only on other transports.
func (s *session) handleCancellation(message []byte) {
	id := cancelledID(message)
	if id == nil {
		return
	}
	for answer := range s.answers.Range {
		answer.(*streamWriter).cancel(id)
	}
}

// noLogLevel marks a request whose client has no way to ask for log
// notifications. The SDK would send them regardless.
type noLogLevel struct{}

func isInitialize(body []byte) bool {
	var request struct {
		Method string `json:"method"`
	}
	return json.Unmarshal(body, &request) == nil && request.Method == "initialize"
}

// openSession lets the SDK answer initialize, and records the session before
// the client can learn its id.
func (h *Handler) openSession(w *streamWriter, r *http.Request) {
	if !h.sessions.reserve(w) {
		return
	}
	var id string
	w.onStart = func() {
		id = w.Header().Get(sessionHeader)
		if id != "" {
			alive, cancelCalls := context.WithCancel(context.Background())
			h.sessions.add(id, &session{owner: guard.Subject(r), alive: alive, end: func() {
				cancelCalls()
				h.closeSession(id)
			}})
		}
	}
	h.stateful.ServeHTTP(w, r)
	w.start() // The client may have left before the answer.
	if id == "" {
		h.sessions.free()
	}
}

func (h *Handler) closeSession(id string) {
	for session := range h.mcp.SDK().Sessions() {
		if session.ID() == id {
			_ = session.Close() // Closing it cannot fail.
		}
	}
}

// readBody returns the request's body. If it returns false, it has answered with an error.
func (h *Handler) readBody(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	limit := int64(h.mcp.Options().MaxRequestBytes)
	if r.ContentLength <= limit {
		body, err := io.ReadAll(textfile.Text(http.MaxBytesReader(w, r.Body, limit)))
		if err == nil {
			return body, true
		}
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); !tooLarge {
			http.Error(w, "the request's body did not arrive whole", http.StatusBadRequest)
			return nil, false
		}
	}
	http.Error(w, h.mcp.TooLarge().Error(), http.StatusRequestEntityTooLarge)
	return nil, false
}
