package source

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// stallAfter is how long a source may take before the last good copy stands in for it.
	stallAfter = 3 * time.Second
	// debounce is how long a changed file must stay unchanged, as an editor may save in several steps.
	debounce = 50 * time.Millisecond
	// Forever is the maxWait of a caller that cannot go on without a copy.
	Forever = time.Duration(math.MaxInt64 / 2)
)

// A Feed is a configured document that is refreshed in the background, with conditional requests,
// so that whoever has a copy never waits long for the source. It is safe for concurrent use.
type Feed[T any] struct {
	cache     *Cache[T]
	target    *target
	refresher *Refresher
	restore   sync.Once
	latest    atomic.Pointer[Loaded[T]]
	// hasAsked is false while a copy from an earlier run has not been checked.
	hasAsked bool
	// logged is the last failure logged, so that an outage takes one line.
	logged string
}

// Feed starts to fetch the document that req names, as a configured source.
// The caller must call Close.
func (c *Cache[T]) Feed(req Request) (*Feed[T], error) {
	req.Configured = true
	t, err := req.target()
	if err != nil {
		return nil, err
	}
	t.receiving = new(atomic.Bool)
	f := &Feed[T]{cache: c, target: t}
	f.refresher = NewRefresher(f.update)
	return f, nil
}

// Latest returns the last good copy, or nil. It is marked stale while the source fails or stalls.
func (f *Feed[T]) Latest() *Loaded[T] {
	f.restoreSaved()
	latest := f.latest.Load()
	if latest == nil || latest.Stale != nil || f.refresher.Running() < stallAfter {
		return latest
	}
	stalled := *latest
	stalled.Stale = fmt.Errorf("fetch %s: no answer within %s", f.target, stallAfter)
	return &stalled
}

// Trigger starts a refresh, unless one is under way or began less than gap ago. An edited overlay does not wait for a URL's turn.
func (f *Feed[T]) Trigger(gap time.Duration) {
	if latest := f.latest.Load(); f.target.url != nil && latest != nil && latest.HasChangedFiles() {
		gap = 0
	}
	f.refresher.Trigger(gap)
}

// Wait returns the last good copy after the refresh under way, if there is one. With a copy it waits
// three seconds at most, and with none up to maxWait.
func (f *Feed[T]) Wait(ctx context.Context, maxWait time.Duration) (*Loaded[T], error) {
	if f.Latest() != nil {
		maxWait = stallAfter
	}
	err := f.refresher.Wait(ctx, maxWait)
	// A single command cannot finish a download in the background, so it waits while bytes keep arriving.
	for f.cache.opts.Once && ctx.Err() == nil && f.refresher.Running() > 0 && f.target.receiving.Swap(false) {
		err = f.refresher.Wait(ctx, f.refresher.Running()+stallAfter)
	}
	if latest := f.Latest(); latest != nil {
		return latest, nil
	}
	return nil, err
}

// Err returns why the last refresh failed, or nil.
func (f *Feed[T]) Err() error { return f.refresher.Err() }

// Close ends the background work.
func (f *Feed[T]) Close() {
	f.refresher.Cancel()
	// Nothing can interrupt the reading of a named pipe.
	if f.target.url != nil {
		f.refresher.Close()
	}
}

// restoreSaved starts from the copy that an earlier run left on disk.
func (f *Feed[T]) restoreSaved() {
	f.restore.Do(func() {
		if saved := f.cache.readNewerRecord(f.target, nil); saved != nil {
			loaded, _ := f.cache.build(context.Background(), f.target, nil, saved, onlySaved)
			f.latest.Store(loaded)
		}
	})
}

func (f *Feed[T]) update(ctx context.Context) error {
	f.restoreSaved()
	cached := f.latest.Load()
	isFile := f.target.url == nil
	if isFile && f.hasAsked && cached.isCurrent() {
		return cached.Stale
	}
	f.hasAsked = true
	loaded, err := f.cache.update(ctx, f.target, cached, f.cache.newestRecord(f.target, cached))
	for cached != nil && err == nil && len(loaded.watched) > 0 && loaded.Bundle != cached.Bundle && !hasSettled(loaded.watched) {
		loaded, err = f.cache.update(ctx, f.target, cached, f.cache.newestRecord(f.target, cached))
	}
	if loaded != nil {
		f.latest.Store(loaded)
		err = cmp.Or(err, loaded.Stale)
	}
	text := fmt.Sprint(err)
	if text != f.logged && loaded != nil && err != nil && ctx.Err() == nil {
		f.cache.opts.Logger.Warn("keeping the last good copy", "source", f.target.String(), "error", err)
	}
	f.logged = text
	return err
}

func hasSettled(files map[string]fileVersion) bool {
	time.Sleep(debounce)
	return unchanged(files)
}
