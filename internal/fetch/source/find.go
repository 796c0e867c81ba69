package source

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/viewer"
	"github.com/apishelf/apishelf/internal/json/tree"
)

const (
	// maxSearchRequests bounds one search, not counting redirects.
	maxSearchRequests = 60
	// findingTTL is how long the place of a spec is trusted, since a page may come to name a newer one.
	findingTTL = 24 * time.Hour
)

// A finding says where a search found the spec, so that a later load goes straight there.
type finding struct {
	URL string `json:"url"`
	// IsInline says that the URL is that of a page or script with the spec inside it.
	IsInline bool `json:"inline,omitzero"`
	// IsGuess says that the search got there by trying the usual paths.
	IsGuess bool      `json:"guess,omitzero"`
	Time    time.Time `json:"time"`
}

// A hit is a spec as it was received. Its doc is nil if the saved copy is current.
type hit struct {
	download
	doc *tree.Document
}

// A search looks for the spec behind the URL of a request.
type search struct {
	*bundleReader
	// lastCopy is the saved copy of the spec, or nil.
	lastCopy *download
	// asked holds the URLs that were requested, and pages the hash of each page that was read.
	asked, pages map[string]bool
	// denial is the first sign that the spec is behind a login.
	denial error
}

// A noSpecError is for a response that holds no spec, and that does not show where one is.
type noSpecError struct{ error }

// A namedSpecError is the failure of the spec that a page names. No other spec may stand in for that.
type namedSpecError struct{ error }

func (e namedSpecError) Unwrap() error { return e.error }

// find is [bundleReader.fetch] for a root that may have to be looked for.
func (b *bundleReader) find(ctx context.Context, saved *download) (*download, *tree.Document, error) {
	s := &search{bundleReader: b, lastCopy: saved, asked: map[string]bool{}, pages: map[string]bool{}}
	var found *hit
	var err error
	switch {
	case saved == nil || saved.Found == nil || b.target.Refresh:
		found, err = s.run(ctx)
	case time.Since(saved.Found.Time) < findingTTL:
		found, err = s.revisit(ctx)
		if isMissing(err) {
			found, err = s.run(ctx)
		}
	default:
		found, err = s.run(ctx)
		if err != nil {
			found, err = s.revisit(ctx)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	return &found.download, found.doc, nil
}

// revisit fetches the spec from where an earlier search found it.
func (s *search) revisit(ctx context.Context) (*hit, error) {
	place := s.lastCopy.Found
	u, err := webURL(place.URL)
	if err != nil {
		return nil, err
	}
	got, err := s.receive(ctx, rootKey, u, s.lastCopy)
	if err != nil {
		return nil, err
	}
	var found *hit
	if place.IsInline && !got.isConfirmed {
		found, err = s.inline(got, viewer.Read(got.url, got.text))
	} else {
		found, err = s.document(u, got)
	}
	if err == nil {
		found.Found = place
	}
	return found, err
}

// run starts from the URL that was named.
func (s *search) run(ctx context.Context) (*hit, error) {
	named := s.target.url
	found, err := s.at(ctx, named)
	if err == nil {
		if !found.Found.IsInline && found.Found.URL == named.String() {
			found.Found = nil
		}
		return found, nil
	}
	// A URL that has led to its spec before, or that reads like a spec's, must not turn into another spec.
	hadSpec := s.lastCopy != nil && (s.lastCopy.Found == nil || !s.lastCopy.Found.IsGuess) && !s.target.Refresh
	if !hadSpec && !namesDocument(named) && s.mayGuessAfter(err) {
		guessed, guessErr := s.atUsualPaths(ctx)
		if guessed != nil || guessErr != nil {
			return guessed, guessErr
		}
		switch {
		case errors.Is(err, ErrNeedsLogin):
		case s.denial != nil:
			return nil, fmt.Errorf("found no spec at %s or at the usual paths of its origin; %w", s.target, s.denial)
		default:
			err = fmt.Errorf("%w; no spec is at the usual paths of its origin either, so pass the URL or file of the spec itself", err)
		}
	}
	if found != nil {
		return found, nil // It is a document of another kind, which the parser will name.
	}
	return nil, err
}

// at returns the spec at a URL, or behind the page there.
func (s *search) at(ctx context.Context, u *url.URL) (*hit, error) {
	got, err := s.request(ctx, u)
	if err != nil {
		return nil, err
	}
	if viewer.IsHTML(got.text) {
		return s.inPage(ctx, u, got)
	}
	return s.document(u, got)
}

// namesDocument reports whether a URL is meant for one spec, such as /openapi.json or /v3/api-docs/orders.
func namesDocument(u *url.URL) bool {
	return IsDocumentName(u.Path) || regexp.MustCompile(`/(openapi|api-docs)/[^.]+$`).MatchString(u.Path)
}

// mayGuessAfter reports whether the spec may be elsewhere after the named URL has failed.
func (s *search) mayGuessAfter(err error) bool {
	if !errors.Is(err, ErrNeedsLogin) {
		return isMissing(err)
	}
	// An API may want a login while its spec does not, but a page or a spec that wants one is the spec that is meant.
	isPage := regexp.MustCompile(`(?i)doc|swagger|openapi|scalar|reference|spec|schema|\.html?$`).MatchString(s.target.url.Path)
	_, isNamed := errors.AsType[namedSpecError](err)
	return !isPage && !isNamed && !s.isRejected(err)
}

// isRejected reports whether the server refused the user's credentials. To send them again could lock the account.
func (s *search) isRejected(err error) bool {
	return s.target.hasCredentials() && errors.Is(err, statusError(http.StatusUnauthorized))
}

// isMissing reports whether err only says that there is no spec at a URL.
func isMissing(err error) bool {
	if _, isNamed := errors.AsType[namedSpecError](err); isNamed || errors.Is(err, ErrNeedsLogin) {
		return false
	}
	status, _ := errors.AsType[statusError](err)
	_, isNoSpec := errors.AsType[noSpecError](err)
	return isNoSpec || status/100 == 4 && status != http.StatusTooManyRequests
}

// atUsualPaths returns the first spec at a usual path. If there is none, the error is nil unless the search was cut short.
func (s *search) atUsualPaths(ctx context.Context) (*hit, error) {
	for _, u := range usualURLs(s.target.url) {
		found, err := s.at(ctx, u)
		status, _ := errors.AsType[statusError](err)
		_, isNamed := errors.AsType[namedSpecError](err)
		switch {
		case err == nil:
			found.Found.IsGuess = true
			s.opts.Logger.Warn("using the spec at a usual path", "named", s.target.String(), "spec", found.Location)
			return found, nil
		case isNamed || s.isRejected(err):
			return nil, err
		case errors.Is(err, ErrNeedsLogin):
			s.denial = cmp.Or(s.denial, err)
		case !isMissing(err) && status != http.StatusInternalServerError: // Some servers answer any unknown path with 500.
			return nil, err
		}
	}
	return nil, nil
}

// usualURLs returns where frameworks put a spec or its viewer: below the named URL, beside it, and at the root.
func usualURLs(named *url.URL) []*url.URL {
	anywhere := []string{"openapi.json", "openapi.yaml", "swagger.json", "v3/api-docs", "swagger/v1/swagger.json", "docs"}
	atRoot := []string{
		"openapi.yml", "swagger.yaml", "v2/api-docs", "swagger.v1.json", "openapi/v1.json", "openapi/v2", "openapi", "q/openapi",
		"swagger/doc.json", "api/openapi.json", "api/swagger.json", "api/v1/openapi.json", "api/schema/", "api-json",
		"api-docs", "api/docs", "swagger", "swagger-ui/index.html", "redoc",
	}
	folder := path.Clean("/" + named.Path)
	if strings.HasSuffix(folder, ".html") {
		folder = path.Dir(folder)
	}
	var urls []*url.URL
	for _, folder := range slices.Compact([]string{folder, path.Dir(folder), "/"}) {
		names := anywhere
		if folder == "/" {
			names = slices.Concat(anywhere, atRoot)
		}
		for _, name := range names {
			urls = append(urls, &url.URL{Scheme: named.Scheme, Host: named.Host, Path: strings.TrimSuffix(folder, "/") + "/" + name})
		}
	}
	return urls
}

// request fetches a URL, unless the search has done so before or has reached its limit.
func (s *search) request(ctx context.Context, u *url.URL) (*response, error) {
	if s.asked[u.String()] {
		return nil, noSpecError{fmt.Errorf("%s is no spec", redactURL(u))}
	}
	if len(s.asked) == maxSearchRequests {
		return nil, fmt.Errorf("found no spec at %s within the limit of %d requests; pass the spec's own URL", s.target, maxSearchRequests)
	}
	s.asked[u.String()] = true
	if s.lastCopy != nil && s.lastCopy.Found != nil && s.lastCopy.Found.IsInline {
		return s.receive(ctx, rootKey, u, nil) // The search needs the text around the spec too.
	}
	return s.receive(ctx, rootKey, u, s.lastCopy)
}

// document parses the response to a request for u. A document of another kind is returned with a noSpecError.
func (s *search) document(u *url.URL, got *response) (*hit, error) {
	got.Found = &finding{URL: u.String(), Time: time.Now()}
	if got.isConfirmed {
		return &hit{download: got.download}, nil
	}
	if viewer.IsHTML(got.text) {
		return nil, explainPage(u, got, viewer.Read(got.url, got.text))
	}
	doc, err := s.decode(rootKey, got.Location, got.text)
	isBrokenSpec := err != nil && (namesDocument(u) || bytes.Contains(got.text, []byte("paths")))
	switch {
	case isBrokenSpec:
		return nil, err
	case err != nil:
		return nil, noSpecError{err}
	case !s.target.Recognizes(doc):
		got.Found = nil
		return &hit{got.download, doc}, noSpecError{fmt.Errorf("%s is not an OpenAPI or Swagger spec", got.Location)}
	}
	return &hit{got.download, doc}, nil
}
