package source

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"time"

	"golang.org/x/sync/singleflight"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/json/tree"
)

const (
	// memoryTTL is how long a download is served without a look at the disk,
	// where another process may have put a newer one.
	memoryTTL = 5 * time.Minute
	// shortTTL replaces it for sources that are cheap to check or likely to change, such as loopback URLs.
	shortTTL = 10 * time.Second
	// maxNamedDocuments is how many of the documents that a model has named stay in memory.
	maxNamedDocuments = 20
	// maxLibraryFiles is high, since a folder may hold many small documents.
	maxLibraryFiles = 10_000
)

// Options configure a [Cache]. The zero value keeps nothing on disk.
type Options struct {
	// Dir is the cache's folder, such as [cachedir.DefaultDir].
	Dir string
	// DiskTTL is how long a download on disk is fresh: 24 hours by default,
	// and not at all if negative.
	DiskTTL time.Duration
	// MaxDiskEntries bounds the downloads on disk, not counting those of
	// configured sources; 50 by default.
	MaxDiskEntries int
	// Unconditional turns conditional requests off.
	Unconditional bool
	// MaxMemoryBytes (256 MB of JSON by default) bounds the documents that a model has named. The files of libraries
	// get as much again. The latest entry is kept whatever its size.
	MaxMemoryBytes int
	// Once says that the process ends after one answer, so that a download cannot finish in the background.
	Once bool
	// Timeout bounds each download; 30 seconds by default.
	Timeout time.Duration
	// Progress, if set, is told how many bytes of a root document have arrived.
	// The total is negative while unknown, and equals done on the last call.
	Progress func(location string, done, total int64)
	// Logger, if set, is told of failures that no caller sees.
	Logger *slog.Logger
}

// A Cache loads documents and keeps what its parse function makes of them. It
// is safe for concurrent use, and processes may share its folder.
type Cache[T any] struct {
	*reader
	parse func(*tree.Bundle) (T, error)
	// Documents that a model names are kept apart, so that they cannot evict a configured source's last good copy.
	named, configured *memory[T]
	// newest holds the latest load of each document while it is in use, so that equal content is parsed once.
	newest  weakMap[Loaded[T]]
	flights singleflight.Group
}

// New returns an empty cache. An error from parse marks a document as bad, and a bad one never replaces a good copy.
// Call Indexes.Flush before the process ends.
func New[T any](opts Options, parse func(*tree.Bundle) (T, error)) *Cache[T] {
	opts.DiskTTL = cmp.Or(opts.DiskTTL, 24*time.Hour)
	opts.MaxDiskEntries = cmp.Or(opts.MaxDiskEntries, 50)
	opts.Timeout = cmp.Or(opts.Timeout, 30*time.Second)
	opts.Logger = cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))
	opts.MaxMemoryBytes = cmp.Or(opts.MaxMemoryBytes, 256<<20)
	indexes := cachedir.NewIndexes(opts.Dir, opts.Logger)
	if opts.Once {
		indexes.Flush() // No file then waits for a better moment.
	}
	return &Cache[T]{
		reader:     &reader{Indexes: indexes, opts: opts, client: httpclient.Default()},
		parse:      parse,
		named:      newMemory[T](maxNamedDocuments, opts.MaxMemoryBytes),
		configured: newMemory[T](maxLibraryFiles, opts.MaxMemoryBytes),
	}
}

func (c *Cache[T]) memory(t *target) *memory[T] {
	if t.Configured || t.Root != "" {
		return c.configured
	}
	return c.named
}

// isRecentEnough reports whether the request accepts a copy that the source last confirmed at that time.
func (r Request) isRecentEnough(checked time.Time) bool {
	return !r.Refresh && (r.MaxAge == 0 || time.Since(checked) < r.MaxAge)
}

// Load returns the document that req names, parsed. Concurrent loads of one
// document share one fetch. A changed local file is noticed at once.
func (c *Cache[T]) Load(ctx context.Context, req Request) (*Loaded[T], error) {
	t, err := req.target()
	if err != nil {
		return nil, err
	}
	if cached := c.memory(t).get(t.resultKey); cached.isCurrent() && t.isRecentEnough(cached.Checked) {
		return cached, nil
	}
	flight := c.flights.DoChan(fmt.Sprint(req.Refresh, req.MaxAge, t.resultKey), func() (any, error) {
		// Others may wait for this load, so its first caller cannot cancel it.
		return c.load(context.WithoutCancel(ctx), t)
	})
	select {
	case result := <-flight:
		loaded, _ := result.Val.(*Loaded[T])
		return loaded, result.Err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func (c *Cache[T]) load(ctx context.Context, t *target) (*Loaded[T], error) {
	cached := c.memory(t).get(t.resultKey)
	if cached.isCurrent() && t.isRecentEnough(cached.Checked) {
		return cached, nil // Another load finished just before this one began.
	}
	saved := c.newestRecord(t, cached)
	if saved != nil && t.isRecentEnough(saved.Checked) && time.Since(saved.Checked) < c.diskTTL(t) {
		if loaded, err := c.build(ctx, t, cached, saved, preferSaved); err == nil {
			return c.memory(t).put(t.resultKey, loaded), nil
		}
	}
	loaded, err := c.update(ctx, t, cached, saved)
	if err != nil {
		return nil, err
	}
	return c.memory(t).put(t.resultKey, loaded), nil
}

// update asks the source, and falls back on the last good copy where it may.
func (c *Cache[T]) update(ctx context.Context, t *target, cached *Loaded[T], saved *record) (*Loaded[T], error) {
	var tried map[string]fileVersion
	if cached != nil {
		tried = currentVersions(cached.files)
	}
	loaded, err := c.build(ctx, t, cached, saved, askSource)
	if err == nil || !t.fallsBackOn(err) {
		return loaded, err
	}
	good := cached
	if saved != nil {
		if rebuilt, err := c.build(ctx, t, cached, saved, onlySaved); err == nil {
			good = rebuilt
		}
	}
	if good == nil {
		return nil, err
	}
	stale := *good
	stale.Stale = err
	stale.watched = tried
	stale.expires = time.Now().Add(min(shortTTL, c.opts.DiskTTL))
	return &stale, nil
}

// build reads the bundle, and parses it unless the cached copy has the same content.
func (c *Cache[T]) build(ctx context.Context, t *target, cached *Loaded[T], saved *record, policy policy) (loaded *Loaded[T], err error) {
	defer recoverAs(&err, t.String())
	losses := c.Indexes.Losses()
	var earlier snapshot
	if cached != nil && !cached.mayBeLost() {
		earlier = cached.snapshot
	}
	snap, err := c.gather(ctx, t, earlier, saved, policy)
	if err != nil {
		return nil, t.withLoginAdvice(err)
	}
	if t.Accept != nil {
		if err := t.Accept(snap.Bundle); err != nil {
			return nil, err
		}
	}
	loaded = &Loaded[T]{snapshot: *snap, mayBeLost: func() bool { return c.Indexes.Losses() > losses }}
	if cached != nil && cached.Bundle == snap.Bundle {
		loaded.Value = cached.Value
	} else if !loaded.reuse(c.newest.get(t.identity(), fileVersion{})) {
		loaded.Value, err = c.parse(snap.Bundle)
		if err != nil {
			return nil, err
		}
	}
	c.newest.put(t.identity(), fileVersion{}, loaded)
	if policy != onlySaved {
		c.save(t, snap.record, saved)
	}
	return loaded, nil
}

// newestRecord returns the downloads of t from disk or memory, or nil.
func (c *Cache[T]) newestRecord(t *target, cached *Loaded[T]) *record {
	var inMemory *record
	if cached != nil {
		inMemory = cached.record
	}
	return cmp.Or(c.readNewerRecord(t, inMemory), inMemory)
}

// recoverAs turns a panic over a hostile document into an error. Loads run on
// goroutines of their own, where nothing else would catch it.
func recoverAs(err *error, location string) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s: internal error while reading it: %v", location, cause)
	}
}
