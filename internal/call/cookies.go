package call

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/apishelf/apishelf/internal/openapi/spec"
)

const (
	// maxJars bounds how many callers' cookies are kept. The caller who has been idle longest loses theirs.
	maxJars = 4096
	// maxMaskedCookies bounds how many of a caller's latest cookies are masked on top of those that a call sends.
	maxMaskedCookies = 32
)

// jars holds the cookies of one API, for each caller apart.
type jars struct{ byCaller *lru.Cache[string, *jar] }

type jar struct {
	*cookiejar.Jar
	mu sync.Mutex
	// latest may come back in the answer to a request that they were not sent with.
	latest []*http.Cookie
}

func newJars() *jars {
	byCaller, _ := lru.New[string, *jar](maxJars) // It fails only for a size below one.
	return &jars{byCaller}
}

func (j *jars) of(caller string) *jar {
	if known, ok := j.byCaller.Get(caller); ok {
		return known
	}
	// Only the API's own origins use the jar, so it needs no list of public suffixes.
	cookies, _ := cookiejar.New(nil) // It never fails.
	fresh := &jar{Jar: cookies}
	if known, ok, _ := j.byCaller.PeekOrAdd(caller, fresh); ok {
		return known
	}
	return fresh
}

// supplies reports whether a parameter is set without an argument: by a credential, a header or a kept cookie.
func (r *run) supplies(in spec.Location, name string) bool {
	if r.plan.Supplies(in, name) {
		return true
	}
	if r.jar == nil || in != spec.InCookie {
		return false
	}
	base, err := r.baseAmong(r.op.Servers)
	return err == nil && slices.ContainsFunc(r.jar.Cookies(joinURL(base, r.op.Path, "")), func(c *http.Cookie) bool { return c.Name == name })
}

// addCookies gives a request to the API's own origin the caller's cookies, but for those that it has already.
func (a *attempt) addCookies(req *http.Request) {
	if a.jar == nil {
		return
	}
	a.jar.mu.Lock()
	latest := a.jar.latest
	a.jar.mu.Unlock()
	kept := a.jar.Cookies(req.URL)
	a.secrets.AddCookies(slices.Concat(latest, kept))
	given := req.Cookies()
	for _, cookie := range kept {
		if !slices.ContainsFunc(given, func(other *http.Cookie) bool { return other.Name == cookie.Name }) {
			req.AddCookie(cookie)
		}
	}
}

func (a *attempt) keepCookies(from *url.URL, resp *http.Response) {
	if a.jars == nil {
		return
	}
	cookies := resp.Cookies()
	a.secrets.AddCookies(cookies)
	if a.jar == nil {
		if len(cookies) > 0 {
			a.hint("the API's cookies were not kept, as this server cannot tell you from other callers; connect with a session or with a login of your own")
		}
		return
	}
	a.jar.SetCookies(from, cookies)
	a.jar.mu.Lock()
	defer a.jar.mu.Unlock()
	latest := slices.Concat(a.jar.latest, cookies)
	a.jar.latest = latest[max(0, len(latest)-maxMaskedCookies):]
}
