package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// A statusError is a response that holds no document.
type statusError int

func (s statusError) Error() string {
	text := fmt.Sprintf("HTTP %d %s", int(s), http.StatusText(int(s)))
	if s.Is(ErrNeedsLogin) {
		text += "; " + ErrNeedsLogin.Error()
	}
	return text
}

func (s statusError) Is(target error) bool {
	return target == ErrNeedsLogin && httpclient.IsRefusal(int(s))
}

// ErrNeedsLogin matches the error for a document that its server shows only to those who are signed in.
var ErrNeedsLogin = errors.New("the spec is behind a login")

// withLoginAdvice adds the step to take to an error that matches [ErrNeedsLogin].
func (t *target) withLoginAdvice(err error) error {
	switch {
	case !errors.Is(err, ErrNeedsLogin):
		return err
	case t.Login != nil && t.url != nil:
		return fmt.Errorf("%w; %s", err, t.Login.Advice(httpclient.OriginOf(t.url)))
	}
	return fmt.Errorf("%w; save it with 'apishelf add NAME URL', or pass --spec-header", err)
}

// isFinal reports whether a retry cannot help: the access rules refused, or the server answered 4xx.
func isFinal(err error) bool {
	status, answered := errors.AsType[statusError](err)
	_, refused := errors.AsType[accessError](err)
	return refused || answered && status/100 == 4
}

func (b *bundleReader) readReferencedURL(ctx context.Context, location string) (*tree.Document, error) {
	u, err := webURL(location)
	if err == nil {
		err = b.checkURL(location, u)
	}
	if err != nil {
		return nil, err
	}
	return b.readURL(ctx, location, u)
}

// checkURL applies the rules to a URL, whether named or redirected to, from
// which the document for key would come.
func (b *bundleReader) checkURL(key string, u *url.URL) error {
	origin := httpclient.OriginOf(u)
	if key != rootKey && origin != b.rootOrigin && !b.isNamedOrigin(u) && !b.target.RefHosts.Allows(u) {
		return accessError{fmt.Errorf("%s is not the document's own origin; allow it with --allow-ref-hosts %s", origin, u.Host)}
	}
	return b.target.checkHost(u)
}

// isNamedOrigin reports whether u is where the request's credentials belong.
func (b *bundleReader) isNamedOrigin(u *url.URL) bool {
	return b.target.url != nil && httpclient.OriginOf(u) == httpclient.OriginOf(b.target.url)
}

// readURL returns the document at u, from the saved copy or the network as the
// policy says, and notes the download.
func (b *bundleReader) readURL(ctx context.Context, key string, u *url.URL) (doc *tree.Document, err error) {
	d := b.saved.find(key)
	switch {
	case d == nil && b.policy == onlySaved:
		err = fmt.Errorf("%s is not in the cache", redactURL(u))
	case d == nil || b.policy == askSource:
		d, doc, err = b.fetch(ctx, key, u, d)
	}
	if err != nil {
		return nil, err
	}
	if doc == nil {
		doc = d.doc
	}
	noted := *d
	noted.Size = doc.Size()
	b.mu.Lock()
	defer b.mu.Unlock()
	b.downloads[key] = &noted
	return doc, nil
}

// fetch downloads u. If the server confirms saved, it returns that and no document.
func (b *bundleReader) fetch(ctx context.Context, key string, u *url.URL, saved *download) (*download, *tree.Document, error) {
	if key == rootKey && b.target.Recognizes != nil {
		return b.find(ctx, saved)
	}
	got, err := b.receive(ctx, key, u, saved)
	if err != nil {
		return nil, nil, err
	}
	if got.isConfirmed {
		return saved, nil, nil
	}
	doc, err := b.decode(key, got.Location, got.text)
	return &got.download, doc, err
}

// A response is a download that has not been parsed.
type response struct {
	download
	// url is where it came from after redirects, query included.
	url  *url.URL
	text []byte
	// isConfirmed says that the saved copy is current, so that there is no text.
	isConfirmed bool
}

func (b *bundleReader) receive(ctx context.Context, key string, u *url.URL, saved *download) (*response, error) {
	ctx, cancel := context.WithTimeout(ctx, b.opts.Timeout)
	defer cancel()
	if b.opts.Unconditional || b.target.Refresh {
		saved = nil
	}
	resp, err := b.get(ctx, key, u, saved)
	if err != nil {
		return nil, b.explain(u, err)
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusNotModified && saved != nil {
		return &response{download: *saved, isConfirmed: true}, nil
	}
	if resp.StatusCode/100 != 2 {
		return nil, b.explain(u, statusError(resp.StatusCode))
	}
	text, err := b.readBody(key, resp)
	if err != nil {
		return nil, b.explain(u, err)
	}
	d := download{Location: redactURL(resp.Request.URL), ETag: resp.Header.Get("ETag"), LastModified: LastModified(resp)}
	return &response{download: d, url: resp.Request.URL, text: text}, nil
}

func (b *bundleReader) get(ctx context.Context, key string, u *url.URL, saved *download) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Accept", "application/json, application/yaml;q=0.9, */*;q=0.8")
	req.Header.Set("User-Agent", "apishelf")
	// Each request of a chain of redirects has its own TLS settings and credentials.
	var client struct{ httpclient.Doer }
	return httpclient.Follow(&client, req, func(req *http.Request, leftOrigin bool) error {
		access := b.target.Access
		access.Client = cmp.Or(access.Client, b.client)
		if leftOrigin || !b.isNamedOrigin(req.URL) {
			client.Doer = access.Client.Anonymous()
		} else {
			client.Doer = Signer{access, b.target.url.User}
		}
		// If a redirect leads to another document, the saved one's date could get a false 304.
		if saved != nil && saved.Location == redactURL(req.URL) {
			saved.addValidators(req.Header)
		}
		return b.checkURL(key, req.URL)
	})
}

// A Signer sends requests to the origin that the user named, with its credentials. Its Client must be set.
type Signer struct {
	Access
	// User is the login in the URL, if any.
	User *url.Userinfo
}

// Do implements [httpclient.Doer].
func (s Signer) Do(req *http.Request) (*http.Response, error) {
	client := s.Client
	if s.SelfSigned {
		client = client.Unverified()
	}
	if s.User != nil {
		password, _ := s.User.Password()
		req.SetBasicAuth(s.User.Username(), password)
	}
	maps.Copy(req.Header, s.Header)
	if s.Login != nil {
		return s.Login.Do(client, req)
	}
	return client.Do(req)
}

// LastModified returns the date by which to ask again, or "". Dates have whole seconds, so with that of the response
// itself, a second edit within that second would get a 304 for ever.
func LastModified(resp *http.Response) string {
	if modified := resp.Header.Get("Last-Modified"); modified != resp.Header.Get("Date") {
		return modified
	}
	return ""
}

func (b *bundleReader) readBody(key string, resp *http.Response) ([]byte, error) {
	location := b.target.String()
	isShown := key == rootKey && b.opts.Progress != nil
	body := &countingReader{Reader: resp.Body, report: func(done int64) {
		if b.target.receiving != nil {
			b.target.receiving.Store(true)
		}
		if isShown && done != resp.ContentLength {
			b.opts.Progress(location, done, resp.ContentLength)
		}
	}}
	if isShown {
		defer func() { b.opts.Progress(location, body.done, body.done) }()
	}
	return textfile.ReadText(body, resp.ContentLength)
}

// countingReader reports how much has been read, ten times a second at most.
type countingReader struct {
	io.Reader
	report   func(done int64)
	done     int64
	reported time.Time
}

func (r *countingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	r.done += int64(n)
	if time.Since(r.reported) > 100*time.Millisecond {
		r.reported = time.Now()
		r.report(r.done)
	}
	return n, err
}

func (b *bundleReader) explain(u *url.URL, err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("fetch %s: timed out after %s", redactURL(u), b.opts.Timeout)
	}
	if httpclient.IsUntrusted(err) {
		return fmt.Errorf("fetch %s: %w; trust its issuer with --ca-cert", redactURL(u), err)
	}
	return fmt.Errorf("fetch %s: %w", redactURL(u), err)
}
