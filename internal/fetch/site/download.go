package site

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

var errHTML = errors.New("it is a web page, not Markdown")

// download returns a page's new state and its text, which is nil if the site confirms the old one.
func (m *Mirror) download(ctx context.Context, from *url.URL, old page) (page, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, pageTimeout)
	defer cancel()
	p, text, err := m.get(ctx, from, old)
	if errors.Is(err, errHTML) && !hasPageExtension(from.Path) {
		// The convention is to offer a web page's Markdown at its URL with .md added.
		twin := *from
		twin.RawPath = ""
		if strings.HasSuffix(twin.Path, "/") {
			twin.Path += "index"
		}
		twin.Path += ".md"
		if p, text, err := m.get(ctx, &twin, old); err == nil {
			return p, text, nil
		}
	}
	if httpclient.IsUntrusted(err) {
		err = fmt.Errorf("%w; trust its issuer with --ca-cert", err)
	}
	return p, text, err
}

func (m *Mirror) get(ctx context.Context, from *url.URL, p page) (page, []byte, error) {
	resp, err := m.send(ctx, from, p)
	if err != nil {
		return p, nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusNotModified && !p.Checked.IsZero() {
		p.Checked = time.Now()
		return p, nil, nil
	}
	text, err := readPage(resp)
	p.Checked = time.Now()
	p.ETag = resp.Header.Get("ETag")
	p.LastModified = source.LastModified(resp)
	return p, text, err
}

// send asks for a page, with the site's credentials. No redirect may leave the site's origin.
func (m *Mirror) send(ctx context.Context, from *url.URL, saved page) (*http.Response, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, from.String(), nil)
	if err != nil {
		return nil, errors.New("its URL is malformed")
	}
	req.Header.Set("Accept", "text/markdown, text/plain;q=0.9, */*;q=0.1")
	req.Header.Set("User-Agent", "apishelf")
	for name, value := range map[string]string{"If-None-Match": saved.ETag, "If-Modified-Since": saved.LastModified} {
		if value != "" {
			req.Header.Set(name, value)
		}
	}
	return httpclient.Follow(source.Signer{Access: m.opts.Access, User: m.index.User}, req, func(req *http.Request, leftOrigin bool) error {
		if leftOrigin {
			return fmt.Errorf("it redirects to another origin, which must be named as the source: %s", source.Redact(req.URL.String()))
		}
		return nil
	})
}

func readPage(resp *http.Response) ([]byte, error) {
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("HTTP %d %s", resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	body := &io.LimitedReader{R: resp.Body, N: maxPageBytes + 1}
	text, err := textfile.ReadText(body, min(resp.ContentLength, maxPageBytes))
	// Some servers call every file HTML, and Markdown may start with a tag. So the label counts only for other names.
	start := bytes.ToLower(bytes.TrimSpace(text[:min(len(text), 512)]))
	isLabelledHTML := strings.Contains(resp.Header.Get("Content-Type"), "html") && !hasPageExtension(resp.Request.URL.Path)
	switch {
	case err != nil:
		return nil, err
	case body.N == 0:
		return nil, fmt.Errorf("it is larger than %d MB", maxPageBytes>>20)
	case isLabelledHTML, bytes.HasPrefix(start, []byte("<!doctype html")), bytes.HasPrefix(start, []byte("<html")):
		return nil, errHTML
	case len(start) == 0:
		return nil, errors.New("it is empty")
	case bytes.IndexByte(text, 0) >= 0:
		return nil, errors.New("it is binary")
	case IsIndex(resp.Request.URL.Path) && !bytes.Contains(text, []byte("# ")) && !markdownLink().Match(text):
		return nil, errors.New("it has no heading and no link") // An error message must not empty a good copy.
	}
	return text, nil
}

func hasPageExtension(name string) bool {
	return slices.Contains([]string{".md", ".mdx", ".markdown", ".rst", ".adoc", ".txt"}, strings.ToLower(path.Ext(name)))
}
