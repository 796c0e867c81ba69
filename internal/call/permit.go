package call

import (
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/httpclient"
	"github.com/apishelf/apishelf/internal/spec"
)

// permit is the one check of a request's final URL, be it a call's own, a next page or a redirect.
func (r *run) permit(req *http.Request) error {
	u := req.URL
	refuse := func(format string, args ...any) error {
		return fmt.Errorf("%w: %s %s%s %s", ErrRefused, req.Method, httpclient.OriginOf(u), u.EscapedPath(), fmt.Sprintf(format, args...))
	}
	if rule := r.Policy.bars(req.Method); rule != "" {
		return refuse("has a method that %s does not allow", rule)
	}
	if !httpclient.IsWeb(u) || len(r.hosts) > 0 && !r.hosts.Allows(u) {
		return refuse("is not on a host in --allow-hosts (%s)", r.hosts)
	}
	if len(r.prefixes) > 0 && (!r.allowsPath(u, u.EscapedPath()) || !r.allowsPath(u, laxPath(u))) {
		return refuse("is outside --allow-path-prefixes (%s)", strings.Join(r.Policy.PathPrefixes, ", "))
	}
	if slices.Contains(r.hiddenMethods(), req.Method) && r.reachesHidden(req) {
		return refuse("is an operation that this server does not offer")
	}
	return nil
}

// laxPath returns a path as some servers read it: with %2F decoded, ;parameters dropped, dot
// segments resolved and no final slash.
func laxPath(u *url.URL) string {
	segments := strings.Split(strings.ReplaceAll(u.Path, `\`, "/"), "/")
	for i, segment := range segments {
		segments[i], _, _ = strings.Cut(segment, ";")
	}
	return (&url.URL{Path: path.Clean("/" + strings.Join(segments, "/"))}).EscapedPath()
}

// reachesHidden reports whether a server could take a request for an operation that is not shown.
func (r *run) reachesHidden(req *http.Request) bool {
	hidden := func(reached []*spec.Operation) bool {
		return len(reached) > 0 && !slices.ContainsFunc(reached, r.offers)
	}
	written, lax := req.URL.EscapedPath(), laxPath(req.URL)
	exact := r.reaches(req, written)
	if hidden(exact) {
		return true
	}
	// A lax reading counts only where it turns a value into a path's own words. Otherwise
	// /pets/findByTag, in lower case, would pass for /pets/{id}.
	words := -1
	if len(exact) > 0 && !strings.Contains(req.URL.Path, "..") {
		words = literalLength(exact[0])
	}
	for _, reading := range slices.Compact([]string{written, lax, strings.ToLower(lax)})[1:] {
		for _, spelling := range []string{reading, reading + "/"} {
			if reached := r.reaches(req, spelling); hidden(reached) && literalLength(reached[0]) > words {
				return true
			}
		}
	}
	return false
}

func literalLength(op *spec.Operation) (n int) {
	for _, part := range op.Route().Path {
		n += len(part.Literal) - strings.Count(part.Literal, "/")
	}
	return n
}

// within returns the part of a path below the call's base URL, if the URL is the API's own.
func (r *run) within(u *url.URL, escapedPath string) (string, bool) {
	rest, ok := strings.CutPrefix(escapedPath, basePath(r.base))
	own := httpclient.OriginOf(u) == httpclient.OriginOf(r.base) || slices.Contains(r.origins(), httpclient.OriginOf(u))
	return rest, ok && own && (rest == "" || rest[0] == '/')
}

func (r *run) allowsPath(u *url.URL, escapedPath string) bool {
	prefixes := r.Policy.PathPrefixes
	if rest, ok := r.within(u, escapedPath); ok {
		escapedPath, prefixes = rest, r.prefixes
	}
	decoded, _ := url.PathUnescape(escapedPath) // It comes from a URL.
	return len(prefixes) == 0 || slices.ContainsFunc(prefixes, func(prefix string) bool {
		return strings.HasPrefix(decoded+"/", strings.TrimSuffix(prefix, "/")+"/")
	})
}

// reaches returns the operations that best describe a request, if its path is read in a given way.
func (r *run) reaches(req *http.Request, escapedPath string) []*spec.Operation {
	rest, ok := r.within(req.URL, escapedPath)
	if !ok {
		return nil
	}
	return r.spec.Reaches(req.Method, rest, req.URL.Query())
}

// offers is Shows, except that keys which differ only in their fragment are one request.
func (r *run) offers(op *spec.Operation) bool {
	key, _, _ := strings.Cut(op.Path, "#")
	own, _, _ := strings.Cut(r.op.Path, "#")
	return r.Shows(op) || key == own && op.Method == r.op.Method && key == op.Path
}
