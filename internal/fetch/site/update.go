package site

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/sync/errgroup"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// The limits of one site.
const (
	maxPages     = 2000
	maxPageBytes = 50 << 20
	maxSiteBytes = 200 << 20
	maxRequests  = 8
	pageTimeout  = time.Minute
	maxFreshFor  = 15 * time.Minute
)

// An update is one pass over a site.
type update struct {
	*Mirror
	// earlier has the pages of the copy by key, and bytes is the size of the new one so far.
	earlier map[string]page
	bytes   atomic.Int64
}

// update fetches the index and then its pages. Only the failure of the index is an error, which leaves the copy as it is.
func (m *Mirror) update(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, updateTimeout)
	defer cancel()
	u := &update{Mirror: m, earlier: map[string]page{}}
	if saved := m.saved(); saved != nil {
		for _, p := range saved.Pages {
			u.earlier[p.Key] = p
		}
	}
	indexLink := link{url: m.index, name: fileName(m.index)}
	index, err := u.refresh(ctx, indexLink, 0)
	if err != nil {
		return err
	}
	text, err := os.ReadFile(m.pathOf(index.Name))
	if err != nil {
		return err
	}
	links, skipped := listedPages(indexLink, text)
	next := &manifest{Version: manifestVersion, Pages: append([]page{index}, u.refreshAll(ctx, links)...), Skipped: skipped}
	if ctx.Err() != nil {
		return ctx.Err()
	}
	data, err := json.Marshal(next, jsontext.AllowInvalidUTF8(true))
	if err == nil {
		err = m.store.Write(manifestFile, data)
	}
	if err != nil {
		return err
	}
	m.prune(next)
	m.latest.Store(next)
	return nil
}

func (u *update) refreshAll(ctx context.Context, links []link) []page {
	// Each shell command makes an update, which should not ask a public site for every page again.
	freshFor := min(u.opts.Interval/2, maxFreshFor)
	if httpclient.IsLoopback(u.index.Hostname()) {
		freshFor = 0
	}
	pages := make([]page, len(links))
	var group errgroup.Group
	group.SetLimit(maxRequests)
	for i, l := range links {
		group.Go(func() error {
			p, err := u.refresh(ctx, l, freshFor)
			if err != nil {
				p.Problem = prose.Clip(err.Error(), 200)
			}
			pages[i] = p
			return nil
		})
	}
	_ = group.Wait() // Each page has its own problem.
	return pages
}

// refresh brings one file up to date. If that fails, the page is as it was.
func (u *update) refresh(ctx context.Context, l link, freshFor time.Duration) (page, error) {
	key := cachedir.FileName(l.url.String())
	p := u.earlier[key]
	p.Problem = ""
	old, err := os.ReadFile(u.pathOf(l.name))
	if err != nil || p.Name != l.name {
		p = page{Name: l.name, Key: key}
		old = nil
	}
	tooLarge := fmt.Errorf("the site is larger than %d MB", maxSiteBytes>>20)
	if u.bytes.Add(int64(len(old))) > maxSiteBytes {
		return p, tooLarge
	}
	if time.Since(p.Checked) < freshFor {
		return p, nil
	}
	fresh, text, err := u.download(ctx, l.url, p)
	switch {
	case err != nil:
		return p, err
	case text == nil || old != nil && bytes.Equal(text, old):
		return fresh, nil
	case u.bytes.Add(int64(len(text)-len(old))) > maxSiteBytes:
		return p, tooLarge
	}
	if err := u.save(l.name, text); err != nil {
		return p, err
	}
	return fresh, nil
}

func (m *Mirror) save(name string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(m.pathOf(name)), 0o700); err != nil {
		return err
	}
	return m.store.Write(filepath.Join(pagesFolder, name), text)
}

// prune removes the files that are no longer listed, and old copies of the site for other credentials.
func (m *Mirror) prune(current *manifest) {
	listed := map[string]bool{}
	for _, p := range current.Pages {
		listed[p.Name] = !p.Checked.IsZero()
	}
	_ = fs.WalkDir(os.DirFS(m.pathOf(".")), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && !listed[name] {
			_ = os.Remove(m.pathOf(name))
		}
		return nil
	})
	m.store.Trim(cachedir.Bounds{})
	copies, _ := os.ReadDir(m.store.Path(".."))
	for _, other := range copies {
		if info, err := other.Info(); err == nil && time.Since(info.ModTime()) > keepUnusedFor {
			_ = os.RemoveAll(m.store.Path(filepath.Join("..", other.Name())))
		}
	}
}
