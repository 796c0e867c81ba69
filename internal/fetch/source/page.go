package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fetch/viewer"
	"github.com/apishelf/apishelf/internal/text/sensitive"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// maxFollowed is how many of a page's scripts are read, and how many of its addresses of each kind are tried.
const maxFollowed = 5

// inPage returns the spec that the page at u holds or names.
func (s *search) inPage(ctx context.Context, u *url.URL, got *response) (*hit, error) {
	page := viewer.Read(got.url, got.text)
	failure := explainPage(u, got, page)
	// A single-page application answers every path with the same page.
	hash := cachedir.FileName(string(got.text))
	if s.pages[hash] || !page.NamesSpec() && (errors.Is(failure, ErrNeedsLogin) || IsDocumentName(u.Path)) {
		return nil, failure
	}
	s.pages[hash] = true
	found, err := s.followPage(ctx, got, page)
	switch {
	case err == nil && found != nil:
		return found, nil
	case err == nil || errors.Is(failure, ErrNeedsLogin):
		return nil, failure
	}
	return nil, namedSpecError{fmt.Errorf("the page %s: %w", got.Location, err)}
}

// followPage returns the spec of a page, or neither a spec nor an error if the page does not say where that is.
func (s *search) followPage(ctx context.Context, got *response, page *viewer.Page) (*hit, error) {
	isElsewhere := func(address string) bool {
		return httpclient.OriginOf(page.Resolve(address)) != httpclient.OriginOf(got.url)
	}
	last, err := s.readScripts(ctx, got, page, slices.DeleteFunc(page.Scripts, isElsewhere))
	if err != nil {
		return nil, err
	}
	switch menu := page.Menu(); {
	case len(menu) == 1:
		return s.follow(ctx, page, menu[0])
	case len(menu) > 1:
		return nil, errSeveral(page, menu)
	case len(page.Specs) > 0:
		return s.inline(last, page)
	}
	isUnlikely := func(address string) bool { return isElsewhere(address) && !viewer.SuggestsSpec(address) }
	found, err := s.only(ctx, page, slices.DeleteFunc(page.Named, isUnlikely))
	if found != nil || err != nil {
		return found, err
	}
	found, err = s.only(ctx, page, slices.DeleteFunc(page.Mentioned, isElsewhere))
	if isMissing(err) {
		return nil, nil // The string may be only a part of the address.
	}
	return found, err
}

// readScripts adds scripts to a page until it names a spec, and then its settings. It returns the last file that it read.
func (s *search) readScripts(ctx context.Context, last *response, page *viewer.Page, scripts []string) (*response, error) {
	// The script that sets a viewer up comes after those that it needs.
	for _, address := range slices.Backward(scripts[max(len(scripts)-maxFollowed, 0):]) {
		if page.NamesSpec() {
			break
		}
		got, err := s.request(ctx, page.Resolve(address))
		if err == nil {
			page.ReadScript(got.text)
			last = got
		} else if !isMissing(err) {
			return nil, err
		}
	}
	if page.Settings == "" || len(page.Specs) > 0 {
		return last, nil
	}
	got, err := s.request(ctx, page.Resolve(page.Settings))
	if isMissing(err) {
		return last, nil
	}
	if err != nil {
		return nil, err
	}
	if viewer.IsHTML(got.text) {
		return nil, explainPage(page.Resolve(page.Settings), got, viewer.Read(got.url, got.text))
	}
	page.ReadSettings(got.text)
	return got, nil
}

// inline returns the spec that is written into a page or script.
func (s *search) inline(got *response, page *viewer.Page) (*hit, error) {
	if len(page.Specs) == 0 {
		return nil, noSpecError{fmt.Errorf("%s no longer holds a spec", got.Location)}
	}
	if len(page.Specs) > 1 {
		return nil, fmt.Errorf("%d specs are written into it; save the one that you want as a file, and pass that", len(page.Specs))
	}
	doc, err := s.decode(rootKey, got.Location, page.Specs[0].Text())
	if err != nil {
		return nil, err
	}
	holder := *got.url
	holder.User = nil
	got.Found = &finding{URL: holder.String(), IsInline: true, Time: time.Now()}
	return &hit{got.download, doc}, nil
}

// only returns the spec among a page's addresses, if there is just one. With none, it returns the first failure
// that matters, if any.
func (s *search) only(ctx context.Context, page *viewer.Page, addresses []string) (*hit, error) {
	var found *hit
	var specs []string
	var failure error
	for _, address := range addresses[:min(len(addresses), maxFollowed)] {
		if len(specs) > 0 && TrimExtension(address) == TrimExtension(specs[0]) {
			continue // The same spec as JSON and as YAML.
		}
		next, err := s.follow(ctx, page, address)
		if err == nil {
			found = next
			specs = append(specs, address)
		} else if viewer.SuggestsSpec(address) || errors.Is(err, ErrNeedsLogin) {
			failure = cmp.Or(failure, err)
		}
	}
	switch len(specs) {
	case 0:
		return nil, failure
	case 1:
		return found, nil
	}
	return nil, errSeveral(page, specs)
}

// follow returns the spec at an address in a page. Some viewers take a relative one from the root of the site.
func (s *search) follow(ctx context.Context, page *viewer.Page, address string) (*hit, error) {
	u := page.Resolve(address)
	got, err := s.request(ctx, u)
	if relative, _ := url.Parse(address); isMissing(err) && relative.Host == "" && !path.IsAbs(address) {
		fromRoot := page.Resolve("/" + address)
		if there, rootErr := s.request(ctx, fromRoot); rootErr == nil {
			return s.document(fromRoot, there)
		}
	}
	if err != nil {
		return nil, err
	}
	return s.document(u, got)
}

func errSeveral(page *viewer.Page, addresses []string) error {
	var urls []string
	for _, address := range addresses {
		u := page.Resolve(address)
		httpclient.DropQuery(u, func(name, _ string) bool { return sensitive.IsName(name) })
		urls = append(urls, u.String())
	}
	return fmt.Errorf("it offers %d specs; pass the one that you want: %s", len(urls), suggest.List(urls, 20))
}

// explainPage returns the error for a page that came in answer to a request for u, and leads to no spec.
func explainPage(u *url.URL, got *response, page *viewer.Page) error {
	signIn := regexp.MustCompile(`(?i)\b(log[-_]?[io]n|sign[-_]?in|sso|saml2?|authorize)\b|/auth$`)
	isRedirected := got.Location != redactURL(u)
	switch {
	case isRedirected && (page.AsksPassword || signIn.MatchString(got.Location) && !signIn.MatchString(redactURL(u))):
		return fmt.Errorf("%s redirects to a sign-in page, %s; %w", redactURL(u), got.Location, ErrNeedsLogin)
	case page.AsksPassword:
		return fmt.Errorf("%s shows a sign-in page; %w", got.Location, ErrNeedsLogin)
	case namesDocument(u):
		return noSpecError{fmt.Errorf("%s is a web page (HTML), not JSON or YAML; pass the URL of the raw file", got.Location)}
	}
	return noSpecError{fmt.Errorf("%s is a web page (HTML) that names no spec", got.Location)}
}
