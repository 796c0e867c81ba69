package registry_test

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/registry"
)

// events receives log lines, and the first operationId of each applied version.
type events chan string

func (e events) Write(line []byte) (int, error) {
	e <- string(line)
	return len(line), nil
}

func (e events) expect(t *testing.T, want string) {
	t.Helper()
	select {
	case got := <-e:
		if !strings.Contains(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	case <-time.After(time.Minute):
		t.Fatalf("never got %q", want)
	}
}

// serve adds the spec at location to a new registry and calls Watch, as a server does at its start.
func serve(t *testing.T, location string, watch bool) (*registry.Registry, *registry.Entry, events) {
	t.Helper()
	seen := make(events, 100)
	r := registry.New(source.Options{Logger: slog.New(slog.NewTextHandler(seen, &slog.HandlerOptions{Level: slog.LevelWarn}))})
	t.Cleanup(r.Close)
	feed, err := r.FollowSpec(source.Request{Location: location}, watch)
	fixture.Check(t, err)
	_, err = feed.Wait(t.Context(), source.Forever)
	fixture.Check(t, err)
	entry, _ := r.Add(t.Context(), "api", feed)
	r.Watch(func(_ string, s *spec.Spec) error {
		seen <- "applied " + s.Operations()[0].ID
		return nil
	})
	return r, entry, seen
}

// A site serves one spec with an ETag, and reports the status of each answer.
type site struct {
	url string
	// id is the spec's only operationId.
	id       atomic.Value
	statuses events
}

func newSite(t *testing.T) *site {
	s := &site{statuses: make(events, 100)}
	s.id.Store("first")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		id := s.id.Load().(string)
		etag := `"` + id + `"`
		w.Header().Set("ETag", etag)
		if r.Header.Get("If-None-Match") == etag {
			s.statuses <- "304"
			w.WriteHeader(http.StatusNotModified)
			return
		}
		s.statuses <- "200"
		fmt.Fprint(w, document(id))
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

func saveByRename(t *testing.T, path, text string) {
	t.Helper()
	fixture.Write(t, path+".tmp", text)
	if err := os.Rename(path+".tmp", path); err != nil {
		t.Fatal(err)
	}
}

func document(id string) string {
	return fmt.Sprintf(`{"openapi":"3.1.0","paths":{"/a":{"get":{"operationId":%q}}}}`, id)
}

func TestBadSaveKeepsTheLastGoodSpec(t *testing.T) {
	path := filepath.Join(t.TempDir(), "api.json")
	saveByRename(t, path, document("first"))
	_, entry, seen := serve(t, path, true)
	saveByRename(t, path, document("second"))
	seen.expect(t, "applied second")
	saveByRename(t, path, `{"openapi": `)
	seen.expect(t, "keeping the last good copy")
	saveByRename(t, path, "openapi: 3.1.0\npaths:")
	seen.expect(t, "no operations")
	if notice := entry.Stale(); !strings.Contains(notice, "refused") {
		t.Errorf("the notice is %q", notice)
	}
	saveByRename(t, path, document("the-third"))
	seen.expect(t, "applied the-third")
}

func TestReferencedFileIsFollowed(t *testing.T) {
	dir := t.TempDir()
	root, item := filepath.Join(dir, "api.yaml"), filepath.Join(dir, "item.yaml")
	saveByRename(t, root, "openapi: 3.1.0\npaths:\n  /a: {$ref: item.yaml}\n")
	saveByRename(t, item, "get: {operationId: first}")
	_, _, seen := serve(t, root, true)
	saveByRename(t, item, "get: {operationId: [")
	seen.expect(t, "item.yaml")
	saveByRename(t, item, "get: {operationId: second}")
	seen.expect(t, "applied second")
}

func TestURLIsPolledConditionally(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	_, _, seen := serve(t, s.url, true)
	s.statuses.expect(t, "200")
	s.statuses.expect(t, "304")
	s.id.Store("second")
	seen.expect(t, "applied second")
}

func TestRecheckAsksAtOnceAndThenAtABoundedRate(t *testing.T) {
	t.Parallel()
	s := newSite(t)
	r, _, seen := serve(t, s.url, false)
	s.id.Store("second")
	r.Recheck(t.Context())
	if len(seen) == 0 {
		t.Fatal("the first recheck returned without the new version")
	}
	seen.expect(t, "applied second")

	const misses = 50
	for range misses {
		r.Recheck(t.Context())
	}
	if requests := len(s.statuses); requests > misses/2 {
		t.Errorf("%d misses made %d requests", misses, requests)
	}

	s.id.Store("third")
	for deadline := time.Now().Add(time.Minute); len(seen) == 0 && time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		r.Recheck(t.Context())
	}
	seen.expect(t, "applied third")
}
