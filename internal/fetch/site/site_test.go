package site

import (
	"fmt"
	"io/fs"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/fixture"
)

// A fakeSite serves pages by path. A page that starts with "->" redirects.
type fakeSite struct {
	*httptest.Server
	mu    sync.Mutex
	pages map[string]string
	// sent counts the bodies, and headers has that of the last request.
	sent   int
	header http.Header
}

func serve(t *testing.T, pages map[string]string) *fakeSite {
	s := &fakeSite{pages: pages}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.header = r.Header
		text, found := s.pages[r.URL.Path]
		etag := `"` + cachedir.FileName(text) + `"`
		w.Header().Set("ETag", etag)
		switch target, redirects := strings.CutPrefix(text, "->"); {
		case !found:
			http.NotFound(w, r)
		case redirects:
			http.Redirect(w, r, target, http.StatusFound)
		case r.Header.Get("If-None-Match") == etag:
			w.WriteHeader(http.StatusNotModified)
		default:
			s.sent++
			fmt.Fprint(w, text)
		}
	}))
	t.Cleanup(s.Close)
	return s
}

func open(t *testing.T, cache, index string, header http.Header) *Mirror {
	m := Open(fixture.Must(url.Parse(index)), Options{
		CacheDir: cache, Access: source.Access{Header: header}, Interval: time.Hour, Logger: slog.New(slog.DiscardHandler),
	})
	t.Cleanup(m.Close)
	_ = m.Wait(t.Context())
	return m
}

// contents returns each file of a copy with its first line, and then what is missing.
func contents(t *testing.T, m *Mirror) string {
	dir, _, err := m.Locate(t.Context())
	if err != nil {
		return err.Error()
	}
	var out strings.Builder
	fixture.Check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			first, _, _ := strings.Cut(string(fixture.Must(os.ReadFile(filepath.Join(dir, name)))), "\n")
			fmt.Fprintf(&out, "%s=%s ", name, first)
		}
		return err
	}))
	failed, skipped := m.Missing()
	return fmt.Sprint(out.String(), failed, " | ", skipped)
}

func TestOnlyPagesOfTheOwnOriginAreCopied(t *testing.T) {
	other := serve(t, map[string]string{"/x.md": "foreign"})
	s := serve(t, map[string]string{
		"/d/llms.txt": "# Site\n- [a](a.md#top) [again](/d/a.md) [moved](/moved.md) [twin](twin) [web](web) [gone](gone.md)\n" +
			"[away](away.md) [x](" + other.URL + "/x.md) [home](" + other.URL + ") ![logo](logo.png) [mail](mailto:a@b.c)\n",
		"/d/a.md": "[deeper](b.md)", "/d/b.md": "unlisted", "/moved.md": "->/new.md", "/new.md": "new",
		"/d/twin": "<!DOCTYPE html>", "/d/twin.md": "twin", "/d/web": "<html>", "/d/away.md": "->" + other.URL + "/x.md",
	})
	got := contents(t, open(t, t.TempDir(), s.URL+"/d/llms.txt", http.Header{"X-Key": {"k"}}))
	want := "d/a.md=[deeper](b.md) d/llms.txt=# Site d/twin.md=twin moved.md=new " +
		"could not fetch d/web.md (it is a web page, not Markdown), d/gone.md (HTTP 404 Not Found), " +
		"d/away.md (it redirects to another origin, which must be named as the source: " + other.URL + "/x.md) | " +
		"did not fetch " + other.URL + "/x.md (on another origin)"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if other.header != nil || s.header.Get("X-Key") != "k" {
		t.Errorf("the other origin got %v, and the own one %v", other.header, s.header)
	}
}

func TestRefreshKeepsTheLastGoodCopy(t *testing.T) {
	s := serve(t, map[string]string{"/llms.txt": "# Site\n[a](a.md) [b](b.md) [c](c.md) [d](d.md)", "/a.md": "a", "/b.md": "b", "/c.md": "c", "/d.md": "d"})
	cache := t.TempDir()
	index := s.URL + "/llms.txt"
	open(t, cache, index, nil)

	s.mu.Lock()
	s.pages = map[string]string{"/llms.txt": "# Site\n[a](a.md) [b](b.md) [c](c.md)", "/a.md": "a", "/b.md": "edited"}
	s.sent = 0
	s.mu.Unlock()
	const want = "a.md=a b.md=edited c.md=c llms.txt=# Site could not fetch c.md (HTTP 404 Not Found; a stale copy is served) | <nil>"
	if m := open(t, cache, index, nil); contents(t, m) != want || s.sent != 2 || m.Stale() != nil {
		t.Errorf("after an edit: %s; %d bodies sent; stale: %v", contents(t, m), s.sent, m.Stale())
	}

	for _, bad := range []string{"", "<html>", "Service unavailable", "# a\x00", strings.Repeat("# ", maxPageBytes/2+1)} {
		s.mu.Lock()
		s.pages["/llms.txt"] = bad
		s.mu.Unlock()
		if m := open(t, cache, index, nil); contents(t, m) != want || m.Stale() == nil {
			t.Errorf("after the index %.20q: %s; stale: %v", bad, contents(t, m), m.Stale())
		}
	}

	s.Close()
	if got := contents(t, open(t, cache, index, http.Header{"X-Key": {"other"}})); strings.Contains(got, "a.md") {
		t.Errorf("other credentials got the copy: %s", got)
	}
}

func TestFileNamesAreSafe(t *testing.T) {
	index := link{fixture.Must(url.Parse("https://docs.test/llms.txt")), "llms.txt"}
	links, _ := listedPages(index, []byte(`[](/%2e%2e/%2e%2e/up.md) [](/a%5C..%5Cb:c%00.md) [](/.git/config) [](/node_modules/.../) [](/)
[](<My Page.MD>) [](my%20page.md?v=2) [](f(x).html "title") [](notes.txt) [](llms-full.txt) [](llms.txt) [](/`+strings.Repeat("é", 200)+`)
[label]: ref.rst`))
	var names []string
	for _, l := range links {
		names = append(names, l.name)
	}
	want := "up.md a_.._b_c_.md _.git/config.md _node_modules/_/index.md index.md My_Page.MD my_page~2.md f(x).html.md notes.txt.md llms-full.txt " +
		strings.Repeat("é", 75) + ".md ref.rst"
	if got := strings.Join(names, " "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestPagesAreLimited(t *testing.T) {
	var text []byte
	for i := range maxPages + 3 {
		text = fmt.Appendf(text, "[](%d.md)\n", i)
	}
	links, skipped := listedPages(link{url: fixture.Must(url.Parse("https://docs.test/llms.txt"))}, text)
	if len(links) != maxPages || len(skipped) != 1 || !strings.HasPrefix(skipped[0], "the last 3 pages") {
		t.Errorf("%d links, skipped %v", len(links), skipped)
	}
	if links, _ := listedPages(link{url: fixture.Must(url.Parse("https://docs.test/llms-full.txt"))}, text); links != nil {
		t.Error("the links of llms-full.txt were followed")
	}
}

// The cache may hold the only copy of a site, so these files are never written anew:
// a change that fails here needs a new manifestVersion and a migration.
func TestStoredCopyStillOpens(t *testing.T) {
	cache := t.TempDir()
	fixture.Check(t, os.CopyFS(cache, os.DirFS("testdata/cache")))
	m := newMirror(fixture.Must(url.Parse("https://docs.test/llms.txt")), Options{CacheDir: cache})
	if m.current() == nil {
		t.Fatal("the stored copy was not found at", m.store.Path("."))
	}
	failed, skipped := m.Missing()
	care := m.current().Pages[1]
	got := fmt.Sprintln(care.Name, m.has(care.Name), care.Key == cachedir.FileName("https://docs.test/guide/care.md"), care.ETag, care.LastModified, care.Checked.Year(), failed, skipped)
	want := `guide/care.md true true "c1" Mon, 02 Mar 2026 10:00:00 GMT 2026 could not fetch gone.md (HTTP 404 Not Found) ` +
		"did not fetch https://other.test/x.md (on another origin)\n"
	if got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}
