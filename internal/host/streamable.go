package host

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/guard"
	"github.com/apishelf/apishelf/internal/mcpserver"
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

// serveMCP serves Streamable HTTP. The older revisions get a session if they
// ask for one with initialize; every other request stands alone.
func (s *Server) serveMCP(w http.ResponseWriter, r *http.Request) {
	older := r.Header.Get("Mcp-Protocol-Version") < mcpserver.SessionlessRevision
	mayHaveSession := older && !s.opts.Stateless
	id := r.Header.Get(sessionHeader)
	if !mayHaveSession {
		id = ""
	}
	if id != "" {
		session, ok := s.sessions.use(w, r, id)
		if !ok {
			return
		}
		defer s.sessions.done(id, session)
	}
	body, ok := s.admit(w, r, id)
	if !ok {
		return
	}
	r.Body = io.NopCloser(bytes.NewReader(body))
	if r.Method == http.MethodGet || r.Header.Get("Mcp-Method") == "subscriptions/listen" {
		var release func()
		r, release = s.untilDrain(r)
		defer release()
	}
	answer := &streamWriter{ResponseWriter: w, closing: w.Header().Get("Connection") == "close"}
	switch {
	case id != "" && r.Method == http.MethodDelete:
		s.sessions.end(id)
		w.WriteHeader(http.StatusNoContent)
	case id != "":
		s.stateful.ServeHTTP(answer, r)
	case mayHaveSession && isInitialize(body):
		s.openSession(answer, r)
	case older:
		s.stateless.ServeHTTP(answer, r.WithContext(context.WithValue(r.Context(), noLogLevel{}, true)))
	default:
		s.stateless.ServeHTTP(answer, r)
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
func (s *Server) openSession(w *streamWriter, r *http.Request) {
	if !s.sessions.reserve(w) {
		return
	}
	var id string
	w.onStart = func() {
		if id = w.Header().Get(sessionHeader); id != "" {
			s.sessions.add(id, &session{owner: guard.Subject(r), end: func() { s.closeSession(id) }})
		}
	}
	s.stateful.ServeHTTP(w, r)
	w.start() // The client may have left before the answer.
	if id == "" {
		s.sessions.free()
	}
}

func (s *Server) closeSession(id string) {
	for session := range s.mcp.SDK().Sessions() {
		if session.ID() == id {
			_ = session.Close() // Closing it cannot fail.
		}
	}
}

// readBody returns the request's body, or answers that it cannot be had.
func (s *Server) readBody(w http.ResponseWriter, r *http.Request) ([]byte, bool) {
	limit := int64(s.mcp.Options().MaxRequestBytes)
	if r.ContentLength <= limit {
		body, err := io.ReadAll(document.Text(http.MaxBytesReader(w, r.Body, limit)))
		if err == nil {
			return body, true
		}
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); !tooLarge {
			http.Error(w, "the request's body did not arrive whole", http.StatusBadRequest)
			return nil, false
		}
	}
	http.Error(w, s.mcp.TooLarge().Error(), http.StatusRequestEntityTooLarge)
	return nil, false
}
