package source

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/apishelf/apishelf/internal/json/tree"
)

func specTitled(title string) string { return `{"openapi":"3.1.0","title":"` + title + `","paths":{}}` }

func viewerOf(settings string) string {
	return `<div id="swagger-ui"></div><script>SwaggerUIBundle(` + settings + `)</script>`
}

func specRequest(location string) Request {
	return Request{Location: location, Recognizes: func(doc *tree.Document) bool { return doc.Root().Get("openapi").Exists() }}
}

const (
	scriptedPage = `<div id="swagger-ui"></div><script src="swagger-ui-bundle.js"></script><script src="./init.js"></script>`
	signInPage   = `<form><input type="password"></form>`
)

func TestSpecIsFound(t *testing.T) {
	right, wrong := specTitled("right"), specTitled("wrong")
	for title, c := range map[string]struct {
		named, found string
		site         []string
	}{
		"named by the page": {"/docs", "/a", []string{"/docs", viewerOf(`{url: "/a"}`), "/a", right, "/openapi.json", wrong}},
		"after a redirect":  {"/docs", "/docs/a", []string{"/docs", "->/docs/", "/docs/", viewerOf(`{url: "a"}`), "/docs/a", right}},
		"from the root":     {"/ui/v1", "/x/a", []string{"/ui/v1", viewerOf(`{sources: [{url: "x/a"}]}`), "/x/a", right}},
		"in the page":       {"/docs", "/docs", []string{"/docs", viewerOf(`{spec: ` + right + `}`)}},
		"in a script":       {"/docs/", "/docs/init.js", []string{"/docs/", scriptedPage, "/docs/init.js", `o = {"swaggerDoc": ` + right + `};`}},
		"by the settings": {"/ui/", "/a", []string{
			"/ui/", scriptedPage, "/ui/init.js", `ui({url: "/b.json", configUrl: "/c"})`, "/c", `{"url": "/a"}`, "/a", right, "/b.json", wrong,
		}},
		"among other settings":    {"/docs", "/a", []string{"/docs", viewerOf(`{logo: {url: "/logo"}, url: "/a"}`), "/a", right}},
		"from a bare origin":      {"", "/v3/api-docs", []string{"/", "Hello: you: there", "/v3/api-docs", right}},
		"from a base URL":         {"/shop/v1", "/shop/v1/openapi.json", []string{"/shop/v1", `{"up":true}`, "/shop/v1/openapi.json", right, "/openapi.json", wrong}},
		"from a guarded base URL": {"/v1", "/openapi.json", []string{"/v1", "!401", "/v1/openapi.json", "!401", "/openapi.json", right}},
		"from a missing page":     {"/help", "/a", []string{"/api-docs", viewerOf(`{url: "/a"}`), "/a", right}},
	} {
		t.Run(title, func(t *testing.T) {
			site := serve(t, plain, c.site...)
			loaded := expect(t, New(Options{}, describe), specRequest(site.URL+c.named), "right")
			if loaded != nil && (loaded.FoundAt() != site.URL+c.found || loaded.Bundle.Root.Location != site.URL+c.found) {
				t.Errorf("found at %s, want %s", loaded.FoundAt(), c.found)
			}
		})
	}
}

func TestNoOtherSpecStandsIn(t *testing.T) {
	for title, c := range map[string]struct {
		named, want string
		needsLogin  bool
		site        []string
	}{
		"a missing file":    {"/v2.json", "HTTP 404", false, nil},
		"a missing group":   {"/v3/api-docs/orders", "HTTP 404", false, nil},
		"a page for a file": {"/v2.yaml", "raw file", false, []string{"/v2.yaml", `<a href="/openapi.json">`}},
		"a broken spec":     {"/spec", "cut short", false, []string{"/spec", `{"paths": {`}},
		"an outage":         {"/docs", "HTTP 503", false, []string{"/docs", "!503"}},
		"a lost spec":       {"/docs", "/v2.json: HTTP 404", false, []string{"/docs", viewerOf(`{url: "/v2.json"}`)}},
		"a menu":            {"/docs", "/b?group=2", false, []string{"/docs", viewerOf(`{urls: [{url: "/a"}, {url: "/b?group=2"}]}`)}},
		"two viewers":       {"/docs", "offers 2 specs", false, []string{"/docs", `<redoc spec-url="/a"><redoc spec-url="/b">`, "/a", specTitled("a"), "/b", specTitled("b")}},
		"a guarded page":    {"/docs", "HTTP 401", true, []string{"/docs", "!401"}},
		"a guarded spec":    {"/", "/a: HTTP 403", true, []string{"/", viewerOf(`{url: "/a"}`), "/a", "!403"}},
		"a sign-in form":    {"/docs", "redirects to a sign-in page", true, []string{"/docs", "->/enter", "/enter", signInPage}},
		"single sign-on":    {"/a.json", "redirects to a sign-in page", true, []string{"/a.json", "->/sso/start", "/sso/start", "<p>Wait"}},
	} {
		t.Run(title, func(t *testing.T) {
			site := serve(t, plain, append(c.site, "/openapi.json", specTitled("wrong"))...)
			loaded, err := New(Options{}, describe).Load(t.Context(), specRequest(site.URL+c.named))
			if got := outcome(loaded, err); !strings.Contains(got, c.want) || errors.Is(err, ErrNeedsLogin) != c.needsLogin {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestFruitlessSearch(t *testing.T) {
	site := serve(t, plain, "/a/b/c", "<p>Welcome")
	cache := New(Options{}, describe)
	req := specRequest(site.URL + "/a/b/c")
	expect(t, cache, req, "error", "names no spec", "usual paths")
	if len(site.statuses) > maxSearchRequests {
		t.Errorf("%d requests", len(site.statuses))
	}
	site.set("/openapi/v2", "!403")
	if _, err := cache.Load(t.Context(), req); !errors.Is(err, ErrNeedsLogin) {
		t.Errorf("got %v for a guarded usual path", err)
	}
	site.set("/a/b/c", "!401")
	site.statuses = nil
	req.Header = http.Header{"Authorization": {"Basic wrong"}}
	expect(t, cache, req, "error", "HTTP 401")
	site.answered(t, 401)
}

func TestPageLeadsOnlyWhereARedirectMay(t *testing.T) {
	other := serve(t, plain, "/a.json", specTitled("right"), "/init.js", `ui({url: "/b.json"})`)
	site := serve(t, plain, "/docs", viewerOf(`{url: "`+other.URL+`/a.json"}`), "/ui", `<redoc><script src="`+other.URL+`/init.js"></script>`)
	cache := New(Options{}, describe)
	req := specRequest(site.URL + "/docs")
	req.Header = http.Header{"X-Key": {"secret"}}
	expect(t, cache, req, "right")
	if site.headers[0].Get("X-Key") == "" || other.headers[0].Get("X-Key") != "" {
		t.Error("the key must go to the named origin, and only there")
	}
	other.answered(t, 200)
	req.Restricted = true
	req.Hosts = hostsOf(t, site)
	expect(t, cache, req, "error", "--allow-spec-hosts")
	site.set("/docs", "")
	expect(t, cache, specRequest(site.URL+"/ui"), "error", "names no spec")
	other.answered(t)
}

func TestFoundSpecIsKeptLikeAnyOther(t *testing.T) {
	for title, wrap := range map[string]func(string) string{
		"a file":   func(spec string) string { return spec },
		"a script": func(spec string) string { return "ui({spec: " + spec + "})" },
	} {
		t.Run(title, func(t *testing.T) {
			page := map[string]string{"a file": viewerOf(`{url: "/init.js"}`), "a script": scriptedPage}[title]
			site := serve(t, plain, "/docs", page, "/init.js", wrap(specTitled("one")))
			dir := t.TempDir()
			req := specRequest(site.URL + "/docs")
			req.Configured = true
			start := func(want ...string) { t.Helper(); expect(t, New(Options{Dir: dir}, describe), req, want...) }
			start("one")
			site.answered(t, 200, 200)
			start("one")
			site.answered(t, 304)
			site.set("/init.js", wrap(specTitled("two")))
			start("two")
			site.answered(t, 200)
			site.set("/init.js", "!503")
			start("stale two")
			site.answered(t, 503)
			site.set("/init.js", "", "/docs", viewerOf(`{url: "/moved"}`), "/moved", specTitled("three"))
			start("three")
		})
	}
}

func TestPageIsReadAgainAfterADay(t *testing.T) {
	site := serve(t, plain, "/docs", viewerOf(`{url: "/v1"}`), "/v1", specTitled("one"), "/v2", specTitled("two"))
	cache := New(Options{}, describe)
	req := specRequest(site.URL + "/docs")
	req.MaxAge = time.Nanosecond
	age := func(loaded *Loaded[string]) { loaded.record.find(rootKey).Found.Time = time.Now().Add(-findingTTL) }
	age(expect(t, cache, req, "one"))
	age(expect(t, cache, req, "one"))
	site.answered(t, 200, 200, 200, 304)
	site.set("/docs", "!503")
	expect(t, cache, req, "one")
	site.set("/docs", viewerOf(`{url: "/v2"}`))
	expect(t, cache, req, "two")
}

func TestSpecThatVanishesIsReplacedOnlyIfItWasAGuess(t *testing.T) {
	for named, want := range map[string]string{"/swagger.json": "stale one", "/spec": "stale one", "/help": "stale one", "/": "two"} {
		site := serve(t, plain, "/spec", specTitled("one"), "/swagger.json", specTitled("one"), "/help", viewerOf(`{url: "/spec"}`))
		cache := New(Options{}, describe)
		req := specRequest(site.URL + named)
		req.Configured = true
		req.MaxAge = time.Nanosecond
		if loaded := expect(t, cache, req, "one"); named == "/spec" && loaded.FoundAt() != "" {
			t.Errorf("found at %s", loaded.FoundAt())
		}
		site.set("/spec", "", "/swagger.json", "", "/help", "", "/openapi.json", specTitled("two"))
		expect(t, cache, req, want)
	}
}

// Earlier releases wrote no "found", and ignore it.
func TestStoredFindingStillOpens(t *testing.T) {
	const stored = `{"location":"https://api.test/a.js","size":2,"found":{"url":"https://api.test/a.js?v=1","inline":true,"guess":true,"time":"2026-01-02T03:04:05Z"}}`
	var d download
	want := finding{URL: "https://api.test/a.js?v=1", IsInline: true, IsGuess: true, Time: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)}
	if err := json.Unmarshal([]byte(stored), &d); err != nil || d.Found == nil || *d.Found != want {
		t.Errorf("got %+v, %v", d.Found, err)
	}
}
