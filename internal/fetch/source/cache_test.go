package source

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// expired returns a cache, as of a new process, for which all on disk is old.
func expired(dir string) *Cache[string] { return New(Options{Dir: dir, DiskTTL: -1}, describe) }

func TestLevels(t *testing.T) {
	dir := t.TempDir()
	api := serve(t, plain, "/spec", titled("one", "part"), "/part", "title: part")
	req := Request{Location: api.URL + "/spec"}
	cache := New(Options{Dir: dir}, describe)

	first := expect(t, cache, req, "one | part")
	api.answered(t, 200, 200)
	expect(t, cache, req, "one | part")
	expect(t, New(Options{Dir: dir}, describe), req, "one | part")
	api.answered(t)

	expect(t, expired(dir), req, "one | part")
	api.answered(t, 304, 304)
	expect(t, New(Options{Dir: dir, DiskTTL: -1, Unconditional: true}, describe), req, "one | part")
	api.answered(t, 200, 200)

	req.Refresh = true
	if same := expect(t, cache, req, "one | part"); same.Bundle != first.Bundle {
		t.Error("unchanged content was parsed again")
	}
	api.answered(t, 200, 200)
	api.set("/part", "title: edited")
	if changed := expect(t, cache, req, "one | edited"); changed.Fingerprint() == first.Fingerprint() {
		t.Error("a change in a referenced file left the fingerprint as it was")
	}
}

func TestFreshness(t *testing.T) {
	r := New(Options{}, describe).reader
	for location, want := range map[string]time.Duration{"https://api.test/spec": 24 * time.Hour, "http://localhost/spec": shortTTL} {
		if target, _ := (Request{Location: location}).target(); r.diskTTL(target) != want {
			t.Errorf("%s is fresh for %s, want %s", location, r.diskTTL(target), want)
		}
	}
}

func TestFallbacks(t *testing.T) {
	for _, tc := range []struct {
		path, doc  string
		configured bool
		want       []string
	}{
		{"/spec", "!503", false, []string{"stale good | part", "HTTP 503"}},
		{"/spec", "!404", false, []string{"error", "HTTP 404"}},
		{"/spec", "!404", true, []string{"stale good | part", "HTTP 404"}},
		{"/spec", `{"message":"log in"}`, false, []string{"stale good | part", "no title"}},
		{"/spec", `{"title":"cut`, false, []string{"stale good | part", "invalid JSON"}},
		{"/part", "!500", false, []string{"stale good | part", "HTTP 500"}},
	} {
		dir := t.TempDir()
		api := serve(t, plain, "/spec", titled("good", "part"), "/part", titled("part"))
		req := Request{Location: api.URL + "/spec", Configured: tc.configured}
		expect(t, expired(dir), req, "good")
		api.set(tc.path, tc.doc)
		expect(t, expired(dir), req, tc.want...)
		api.Close()
		expect(t, expired(dir), req, "stale good | part", "stale copy from")
		expect(t, expired(t.TempDir()), req, "error: fetch "+req.Location)
	}
}

func TestDamagedEntryHeals(t *testing.T) {
	dir := t.TempDir()
	api := serve(t, plain, "/spec", titled("good"))
	req := Request{Location: api.URL + "/spec"}
	expect(t, New(Options{Dir: dir}, describe), req, "good")
	api.answered(t, 200)
	file := entries(dir)[0]
	intact, _ := os.ReadFile(file)
	for _, damaged := range []string{"", "garbage", string(intact[:len(intact)/2]), strings.Replace(string(intact), "good", "evil", 1)} {
		fixture.Fill(t, "", file, damaged)
		expect(t, New(Options{Dir: dir}, describe), req, "good")
		expect(t, New(Options{Dir: dir}, describe), req, "good")
		api.answered(t, 200)
	}
	if info, _ := os.Stat(file); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the entry has mode %v", info.Mode())
	}
}

func TestUnreadableEntryIsKept(t *testing.T) {
	dir := t.TempDir()
	req := Request{Location: serve(t, plain, "/spec", titled("good")).URL + "/spec"}
	expect(t, New(Options{Dir: dir}, describe), req, "good")
	// A folder stands in for a file that cannot be read, as root can read any file.
	file := entries(dir)[0]
	fixture.Check(t, errors.Join(os.Remove(file), os.Mkdir(file, 0o700)))
	fixture.Must(New(Options{Dir: dir}, describe).Status(req))
	if _, err := os.Stat(file); err != nil {
		t.Error(err)
	}
}

func TestUnusableFolderLeavesMemory(t *testing.T) {
	dir := t.TempDir()
	api := serve(t, plain, "/spec", titled("good"))
	fixture.Fill(t, dir, "file", "in the way")
	cache := New(Options{Dir: filepath.Join(dir, "file")}, describe)
	req := Request{Location: api.URL + "/spec"}
	expect(t, cache, req, "good")
	expect(t, cache, req, "good")
	api.answered(t, 200)
}

func TestConcurrentLoadsFetchOnce(t *testing.T) {
	dir := t.TempDir()
	api := serve(t, plain, "/spec", titled("good"))
	cache := New(Options{Dir: dir}, describe)
	req := Request{Location: api.URL + "/spec"}
	var loads sync.WaitGroup
	for range 20 {
		loads.Go(func() { expect(t, cache, req, "good") })
	}
	loads.Wait()
	api.answered(t, 200)

	// Caches of their own stand for processes that share the folder.
	for i := range 20 {
		loads.Go(func() {
			api.set("/spec", titled(fmt.Sprint("good ", i)))
			expect(t, expired(dir), req, "good")
		})
	}
	loads.Wait()
	api.Close()
	expect(t, expired(dir), req, "stale good ")
}

func TestBounds(t *testing.T) {
	dir := t.TempDir()
	api := serve(t, plain)
	doc := titled("good")
	cache := New(Options{Dir: dir, MaxDiskEntries: 3, MaxMemoryBytes: 2 * len(doc)}, describe)
	var requests []Request
	for i := range 6 {
		api.set(fmt.Sprint("/", i), doc)
		requests = append(requests, Request{Location: fmt.Sprint(api.URL, "/", i), Configured: i == 0})
		expect(t, cache, requests[i], "good")
	}
	api.answered(t, 200, 200, 200, 200, 200, 200)
	var got []string
	for _, req := range requests {
		status, _ := cache.Status(req)
		got = append(got, fmt.Sprint(status.InMemory, status.OnDisk))
		if status.OnDisk && (status.ETag == "" || len(status.Fingerprint) != 64 || status.Bytes != len(doc)) {
			t.Errorf("status %+v", status)
		}
	}
	if want := "true true,false false,false false,false true,true true,true true"; strings.Join(got, ",") != want {
		t.Errorf("in memory and on disk: %v, want %s", got, want)
	}
	api.answered(t)
}

func TestLimitsAndProgress(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/huge":
			w.Header().Set("Content-Length", fmt.Sprint(textfile.MaxBytes+1))
		case "/drip":
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		default:
			fmt.Fprint(w, "title: ten")
		}
	}))
	defer api.Close()
	expect(t, New(Options{}, describe), Request{Location: api.URL + "/huge"}, "error", "limit of 200 MB")
	expect(t, New(Options{Timeout: 20 * time.Millisecond}, describe), Request{Location: api.URL + "/drip"}, "error", "timed out after 20ms")

	var last string
	cache := New(Options{Progress: func(location string, done, total int64) { last = fmt.Sprint(location, " ", done, total) }}, describe)
	expect(t, cache, Request{Location: api.URL + "/spec?key=secret"}, "ten")
	if last != api.URL+"/spec 10 10" {
		t.Errorf("the last progress was %q", last)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := New(Options{Timeout: time.Second / 10}, describe).Load(ctx, Request{Location: api.URL + "/drip"}); err == nil {
		t.Error("a cancelled load succeeded")
	}
}

func TestPanicInParseIsAnError(t *testing.T) {
	dir := t.TempDir()
	fixture.Fill(t, dir, "spec.json", "{}")
	cache := New(Options{}, func(*tree.Bundle) (string, error) { panic("oops") })
	expect(t, cache, Request{Location: filepath.Join(dir, "spec.json")}, "error", "oops")
}

func TestSupersededCopiesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	api := serve(t, plain, "/spec", titled("good"), "/other", titled("other"))
	other := Request{Location: api.URL + "/other", Configured: true}
	expect(t, expired(dir), other, "other")
	req := Request{Location: api.URL + "/spec", Configured: true}
	for i := range 5 {
		req.Header = http.Header{"Authorization": {fmt.Sprint("Bearer ", i)}}
		expect(t, expired(dir), req, "good")
	}
	if copies := entries(filepath.Join(dir, "v1", "configured")); len(copies) != 3 {
		t.Errorf("want the last two tokens' copies and the other spec's, got %v", copies)
	}
	api.Close()
	expect(t, expired(dir), req, "stale good")
	expect(t, expired(dir), other, "stale other")
}

func TestSupersededConversionsAreRemoved(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(t.TempDir(), "spec.yaml")
	for i := range 5 {
		fixture.Write(t, path, fmt.Sprintf("title: version %d\npadding: %s", i, strings.Repeat("x", largeYAML)))
		expect(t, expired(dir), Request{Location: path}, fmt.Sprint("version ", i))
	}
	if conversions := entries(filepath.Join(dir, "v1", "yaml")); len(conversions) != 2 {
		t.Errorf("want the last two conversions, got %v", conversions)
	}
}

func TestAbandonedPartialFilesAreRemoved(t *testing.T) {
	dir := t.TempDir()
	for _, store := range []string{"yaml", "configured", "git/repo"} {
		fixture.Fill(t, filepath.Join(dir, "v1", store), ".partial-old", "cut", ".partial-new", "cut")
		fixture.Check(t, os.Chtimes(filepath.Join(dir, "v1", store, ".partial-old"), time.Time{}, time.Now().Add(-24*time.Hour)))
	}
	api := serve(t, plain, "/spec", titled("good"))
	expect(t, expired(dir), Request{Location: api.URL + "/spec"}, "good")
	left := strings.Join(entries(dir), "\n")
	if strings.Contains(left, ".partial-old") || strings.Count(left, ".partial-new") != 3 {
		t.Errorf("want only the partial files that may still have a writer, got\n%s", left)
	}
}
