package mcphttp

import (
	"context"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/apishelf/apishelf/internal/serve/mcphttp/guard"
	"github.com/apishelf/apishelf/internal/serve/mcpserver"
)

// sessions bounds the number and idle time of one transport's sessions, and
// keeps each to the subject who opened it.
type sessions struct {
	slots     chan struct{}
	limitFlag string
	ttl       time.Duration

	mu   sync.Mutex
	byID map[string]*session
}

type session struct {
	owner string
	// end closes the protocol session.
	end func()
	// stream is set on the legacy transport.
	stream *mcpserver.Stream
	// alive is set on Streamable HTTP, and ends with the session.
	alive context.Context

	requests int // in progress; a session with any does not expire
	posts    int // those of the requests that carry a message, and do not just listen
	lastUsed time.Time
	// keptUntil is the earliest time at which the session may expire. expiry checks it.
	keptUntil time.Time
	expiry    *time.Timer
	// answers holds the *streamWriter of each request in progress on Streamable HTTP.
	answers sync.Map
}

func (s *session) hasCallInFlight() bool {
	return s.posts > 0 || s.stream != nil && s.stream.OwesAnswer()
}

func (s *session) keepFor(d time.Duration) {
	if until := time.Now().Add(d); until.After(s.keptUntil) {
		s.keptUntil = until
	}
}

func newSessions(limit int, limitFlag string, ttl time.Duration) *sessions {
	return &sessions{slots: make(chan struct{}, limit), limitFlag: limitFlag, ttl: ttl, byID: map[string]*session{}}
}

// reserve takes a slot, which the caller must fill with add or give back with free. At the limit it takes
// that of the longest idle session. If none is idle, it answers the request.
func (t *sessions) reserve(w http.ResponseWriter) bool {
	select {
	case t.slots <- struct{}{}:
		return true
	default:
	}
	if idle := t.removeLongestIdle(); idle != nil {
		idle.end()
		return true
	}
	w.Header().Set("Retry-After", "5")
	http.Error(w, fmt.Sprintf("the server has reached its limit of %d sessions (%s), and all are busy; try again shortly", cap(t.slots), t.limitFlag), http.StatusServiceUnavailable)
	return false
}

// removeLongestIdle forgets a session without freeing its slot. It returns nil if all have a call in flight.
func (t *sessions) removeLongestIdle() *session {
	t.mu.Lock()
	defer t.mu.Unlock()
	var idle *session
	var idleID string
	for id, s := range t.byID {
		if (idle == nil || s.lastUsed.Before(idle.lastUsed)) && !s.hasCallInFlight() {
			idle = s
			idleID = id
		}
	}
	if idle != nil {
		idle.expiry.Stop()
		delete(t.byID, idleID)
	}
	return idle
}

func (t *sessions) free() { <-t.slots }

func (t *sessions) add(id string, s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.byID[id] = s
	s.lastUsed = time.Now()
	s.expiry = time.AfterFunc(t.ttl, func() { t.expire(id, s) })
}

// expire ends a session whose time is up, and otherwise checks again when it may be.
func (t *sessions) expire(id string, s *session) {
	t.mu.Lock()
	if s.requests > 0 || s.hasCallInFlight() {
		s.keepFor(t.ttl)
	}
	if left := time.Until(s.keptUntil); left > 0 && t.byID[id] == s {
		s.expiry.Reset(left)
		t.mu.Unlock()
		return
	}
	t.endAndUnlock(id)
}

// use returns the session, which cannot expire until the caller passes it to
// done. If the request's subject has no such session, it answers the request.
func (t *sessions) use(w http.ResponseWriter, r *http.Request, id string) (*session, bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := t.byID[id]
	if s == nil || s.owner != guard.Subject(r) {
		http.Error(w, "no such session: it may have expired, made room for a newer one, or be on another replica; connect again", http.StatusNotFound)
		return nil, false
	}
	s.requests++
	if r.Method == http.MethodPost {
		s.posts++
	}
	return s, true
}

func (t *sessions) done(r *http.Request, s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	s.requests--
	if r.Method == http.MethodPost {
		s.posts--
		s.lastUsed = time.Now()
	}
	s.keepFor(t.ttl)
}

// keep stops a session, if there is one with that id, from expiring for at least d.
func (t *sessions) keep(id string, d time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s := t.byID[id]; s != nil {
		s.keepFor(d)
	}
}

// end forgets a session and closes it, if it is still there.
func (t *sessions) end(id string) {
	t.mu.Lock()
	t.endAndUnlock(id)
}

// endAndUnlock is end for a caller who holds mu. It lets go of that before closing, which waits for the session's calls.
func (t *sessions) endAndUnlock(id string) {
	s := t.byID[id]
	delete(t.byID, id)
	t.mu.Unlock()
	if s != nil {
		s.expiry.Stop()
		t.free()
		s.end()
	}
}

func (t *sessions) endAll() {
	t.mu.Lock()
	ids := slices.Collect(maps.Keys(t.byID))
	t.mu.Unlock()
	for _, id := range ids {
		t.end(id)
	}
}
