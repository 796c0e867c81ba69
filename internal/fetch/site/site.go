// Package site keeps a copy of a site's llms.txt, and of the pages that it lists, as a folder in the cache.
// See https://llmstxt.org.
package site

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"path/filepath"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

const (
	// maxWait is how long a call waits for a first copy: less than MCP clients wait for the call.
	maxWait = 45 * time.Second
	// retryAfter spaces the attempts at a site of which there is no copy.
	retryAfter    = 5 * time.Second
	updateTimeout = 15 * time.Minute
	// keepUnusedFor is how long the copy for other credentials stays after its last refresh.
	keepUnusedFor = 7 * 24 * time.Hour

	manifestFile    = "site.json"
	manifestVersion = 1
	pagesFolder     = "pages"
)

// Options configure a [Mirror].
type Options struct {
	// CacheDir is the cache's folder, as an absolute path.
	CacheDir string
	// Access has the client and the credentials for the site's origin.
	Access source.Access
	// Interval is the age at which a call starts a refresh.
	Interval time.Duration
	// Logger is told of each failed refresh.
	Logger *slog.Logger
}

// A Mirror is the copy of one site. Its files are replaced one by one, each by renaming, so an unchanged
// page keeps its place in a search index, and processes share the copy without locks. It is safe for concurrent use.
type Mirror struct {
	index     *url.URL
	opts      Options
	store     cachedir.Store
	refresher *source.Refresher
	// latest is nil while there is no copy.
	latest atomic.Pointer[manifest]
	// logged is the last failure logged, so that an outage takes one line.
	logged error
}

// A manifest describes a copy. It is written last, and holds no URL, since one may have a secret in it.
type manifest struct {
	Version int `json:"version"`
	// Pages are the index, and then what it lists.
	Pages []page `json:"pages"`
	// Skipped says which listed pages were never asked for, and why.
	Skipped []string `json:"skipped,omitempty"`
}

// A page is the state of one file of a copy.
type page struct {
	// Name is its path in the folder, and Key a hash of its URL.
	Name string `json:"name"`
	Key  string `json:"key"`
	// Checked is when the site last confirmed the file. It is zero if there is none.
	Checked      time.Time `json:"checked,omitzero"`
	ETag         string    `json:"etag,omitempty"`
	LastModified string    `json:"lastModified,omitempty"`
	// Problem is why the last request failed.
	Problem string `json:"problem,omitempty"`
}

// Open starts to copy the site whose llms.txt, or single page, is at index. The caller must call Close.
func Open(index *url.URL, opts Options) *Mirror {
	m := newMirror(index, opts)
	m.refresher = source.NewRefresher(func(ctx context.Context) error {
		err := m.update(ctx)
		if err != nil && ctx.Err() == nil && fmt.Sprint(m.logged) != err.Error() {
			opts.Logger.Warn("cannot update a site", "source", source.Redact(index.String()), "error", err)
		}
		m.logged = err
		return err
	})
	return m
}

func newMirror(index *url.URL, opts Options) *Mirror {
	opts.Access.Client = cmp.Or(opts.Access.Client, httpclient.Default())
	// A copy is served only for the credentials that fetched it.
	credentials := fmt.Sprintf("%q %q %q %t", index, opts.Access.Header, opts.Access.Client.Identity(), opts.Access.SelfSigned)
	folder := filepath.Join("sites", cachedir.FileName(source.Redact(index.String()))[:24], cachedir.FileName(credentials)[:24])
	m := &Mirror{index: index, opts: opts, store: cachedir.NewStore(opts.CacheDir, folder)}
	m.latest.Store(m.saved())
	return m
}

// saved returns the manifest of the copy on disk, or nil if there is none that this release can read.
func (m *Mirror) saved() *manifest {
	var saved manifest
	data, err := os.ReadFile(m.store.Path(manifestFile))
	if err != nil || json.Unmarshal(data, &saved) != nil || saved.Version != manifestVersion || len(saved.Pages) == 0 {
		return nil
	}
	return &saved
}

func (m *Mirror) pathOf(name string) string { return m.store.Path(filepath.Join(pagesFolder, name)) }

func (m *Mirror) has(name string) bool {
	_, err := os.Stat(m.pathOf(name))
	return err == nil
}

// current returns the manifest, unless there is no copy or someone has deleted it.
func (m *Mirror) current() *manifest {
	if latest := m.latest.Load(); latest != nil && m.has(latest.Pages[0].Name) {
		return latest
	}
	return nil
}

// Locate returns the folder of the copy, and starts a refresh if one is due. It waits only if there is no copy.
func (m *Mirror) Locate(ctx context.Context) (dir, folder string, err error) {
	if m.current() != nil {
		m.refresher.Trigger(m.opts.Interval)
		return m.pathOf("."), "", nil
	}
	m.refresher.Trigger(min(retryAfter, m.opts.Interval))
	err = m.refresher.Wait(ctx, maxWait)
	if m.current() == nil {
		return "", "", cmp.Or(err, errors.New("its copy has gone from the cache; ask again shortly"))
	}
	return m.pathOf("."), "", nil
}

// Wait waits for the update under way, if any, and returns the outcome of the latest one.
func (m *Mirror) Wait(ctx context.Context) error {
	if m.current() == nil {
		return m.refresher.Wait(ctx, updateTimeout)
	}
	return m.refresher.Wait(ctx, maxWait)
}

// Err returns why the last update failed, or nil.
func (m *Mirror) Err() error { return m.refresher.Err() }

// Stale is Err for a mirror that has an earlier copy to serve.
func (m *Mirror) Stale() error {
	err := m.Err()
	if latest := m.latest.Load(); err != nil && latest != nil {
		return fmt.Errorf("fetched %s ago; %w", time.Since(latest.Pages[0].Checked).Round(time.Second), err)
	}
	return nil
}

// Missing names the listed pages whose request failed, and those that were skipped. Either may be nil.
func (m *Mirror) Missing() (failed, skipped error) {
	latest := m.latest.Load()
	if latest == nil {
		return nil, nil
	}
	var failures []string
	for _, p := range latest.Pages {
		switch {
		case p.Problem == "":
		case p.Checked.IsZero():
			failures = append(failures, fmt.Sprintf("%s (%s)", p.Name, p.Problem))
		default:
			failures = append(failures, fmt.Sprintf("%s (%s; a stale copy is served)", p.Name, p.Problem))
		}
	}
	if failures != nil {
		failed = fmt.Errorf("could not fetch %s", suggest.List(failures, 5))
	}
	if latest.Skipped != nil {
		skipped = fmt.Errorf("did not fetch %s", suggest.List(latest.Skipped, 3))
	}
	return failed, skipped
}

// Close ends the background work. The copy stays in the cache.
func (m *Mirror) Close() { m.refresher.Close() }
