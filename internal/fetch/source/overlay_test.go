package source

import (
	"bytes"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
)

// A retitler is the tests' kind of overlay. It appends the overlay's title to that of each file, and counts its runs.
type retitler struct{ runs int }

func (r *retitler) apply(spec *tree.Bundle, overlays []*tree.Document) (map[*tree.Document]tree.Patch, []string, error) {
	r.runs++
	suffix := overlays[0].Root().Get("title").Text()
	if suffix == "" {
		return nil, nil, errors.New("a bad overlay")
	}
	patches := map[*tree.Document]tree.Patch{}
	for _, doc := range spec.Documents() {
		title := doc.Root().Get("title")
		patches[doc] = doc.Patch(map[tree.Node]jsontext.Value{title: rawjson.Quote(nil, title.Text()+suffix)}, nil)
	}
	return patches, []string{"a warning"}, nil
}

func (r *retitler) request(location, overlay string) Request {
	return Request{Location: location, Configured: true, Access: Access{Overlays: []string{overlay}, ApplyOverlays: r.apply}}
}

func TestSavedOverlayServesOnlyTheSameContent(t *testing.T) {
	dir, cacheDir := t.TempDir(), t.TempDir()
	spec, overlay := filepath.Join(dir, "spec.json"), filepath.Join(dir, "fix.json")
	// An edit keeps the file's size and time, as copying with cp -p may.
	write := func(path, title string) {
		fixture.Write(t, path, titled(title)+strings.Repeat(" ", largeSpec))
		if err := os.Chtimes(path, time.Unix(1, 0), time.Unix(1, 0)); err != nil {
			t.Fatal(err)
		}
		fixture.Settle(t, path)
	}
	var r retitler
	start := func(want string, runs int) {
		t.Helper()
		var log bytes.Buffer
		cache := New(Options{Dir: cacheDir, Logger: slog.New(slog.NewTextHandler(&log, nil))}, describe)
		expect(t, cache, r.request(spec, overlay), want)
		cache.Indexes.Flush()
		if r.runs != runs || strings.Count(log.String(), "a warning") != 1 {
			t.Errorf("%d runs, want %d; logged %q", r.runs, runs, &log)
		}
	}
	write(spec, "private")
	write(overlay, "+a")
	start("private+a", 1)
	start("private+a", 1)
	write(overlay, "+b")
	start("private+b", 2)
	write(spec, "changed")
	start("changed+b", 3)
	for _, file := range entries(cacheDir) {
		if bytes.Contains(fixture.Must(os.ReadFile(file)), []byte("private")) {
			t.Errorf("%s quotes the spec", file)
		}
		fixture.Write(t, file, "damaged")
	}
	start("changed+b", 4)
}

func TestPatchOfASplitSpecIsNotSaved(t *testing.T) {
	dir := t.TempDir()
	fixture.Write(t, filepath.Join(dir, "spec.json"), titled("root", "part.json")+strings.Repeat(" ", largeSpec))
	fixture.Write(t, filepath.Join(dir, "part.json"), titled("part"))
	fixture.Write(t, filepath.Join(dir, "fix.json"), titled("+"))
	req := new(retitler).request(filepath.Join(dir, "spec.json"), filepath.Join(dir, "fix.json"))
	for range 2 {
		cache := New(Options{Dir: filepath.Join(dir, "cache")}, describe)
		expect(t, cache, req, "root+ | part+")
		cache.Indexes.Flush()
	}
}

func TestOverlayOfADownload(t *testing.T) {
	site := serve(t, plain, "/spec", titled("root", "part"), "/part", titled("part"))
	overlay := filepath.Join(t.TempDir(), "fix.json")
	fixture.Write(t, overlay, titled("+"))
	opts := Options{Dir: t.TempDir()}
	cache := New(opts, describe)
	var r retitler
	req := r.request(site.URL+"/spec", overlay)
	first := expect(t, cache, req, "root+ | part+")
	expect(t, cache, Request{Location: req.Location, Configured: true}, "root | part")
	req.MaxAge = time.Nanosecond
	if again := expect(t, cache, req, "root+ | part+"); again.Bundle != first.Bundle || r.runs != 1 {
		t.Errorf("nothing has changed, but there were %d runs", r.runs)
	}
	req.MaxAge = 0
	fixture.Write(t, overlay, "{}")
	expect(t, cache, req, "stale root+ | part+", "a bad overlay")
	// No start goes without its overlay, and the last good copy takes a new one.
	expect(t, New(opts, describe), req, "error: a bad overlay")
	site.Close()
	fixture.Write(t, overlay, titled("++"))
	expect(t, New(opts, describe), req, "stale root++ | part++")
}

func TestEditedOverlayDoesNotWaitForTheURL(t *testing.T) {
	site := serve(t, plain, "/spec", titled("root"))
	overlay := filepath.Join(t.TempDir(), "fix.json")
	fixture.Write(t, overlay, titled("+"))
	feed := fixture.Must(New(Options{}, describe).Feed(new(retitler).request(site.URL+"/spec", overlay)))
	defer feed.Close()
	fixture.Must(feed.Wait(t.Context(), Forever))
	fixture.Write(t, overlay, titled("++"))
	feed.Trigger(time.Hour)
	if got := outcome(feed.Wait(t.Context(), Forever)); got != "root++" {
		t.Errorf("got %q", got)
	}
}
