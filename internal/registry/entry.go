package registry

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/subset"
)

const (
	// pollInterval is how often the state of a URL or a library's folder is read.
	pollInterval = 500 * time.Millisecond
	// Calls to unknown endpoints may recheck a source three times in a row, then once in five seconds.
	recheckBurst    = 3
	recheckInterval = 5 * time.Second
)

// A Source has the versions of one spec: a [Feed], or a file in a library's folder.
type Source interface {
	// State returns the newest good version. It is cheap enough to ask several times a second.
	State(context.Context) State
}

// A State is what a source has at one moment.
type State struct {
	// Spec stays the same pointer while the content does. It is nil while the source has never been
	// up, and once its file is gone.
	Spec *spec.Spec
	// Notice, if set, returns the sentence that says that the spec is a stale copy, or "".
	Notice func() string
}

// An Entry is a spec that is called, under its name.
type Entry struct {
	name   string
	source Source
	// feed is set if the source is a Feed.
	feed     *Feed
	rechecks *rate.Limiter

	updating sync.Mutex
	seen     atomic.Pointer[State]
	// refusal is why the version that was last seen is not the one in use.
	refusal atomic.Pointer[error]
	inUse   *spec.Spec
}

// Apply puts a new version of a spec to use. If it returns an error, the earlier version stays in use.
type Apply func(name string, s *spec.Spec) error

// Add registers a source under a name, and returns its entry with the version to start from.
func (r *Registry) Add(ctx context.Context, name string, from Source) (*Entry, *spec.Spec) {
	state := from.State(ctx)
	e := &Entry{name: name, source: from, inUse: state.Spec, rechecks: rate.NewLimiter(rate.Every(recheckInterval), recheckBurst)}
	e.feed, _ = from.(*Feed)
	e.seen.Store(&state)
	r.entries = append(r.entries, e)
	return e, state.Spec
}

// Stale returns a notice if the version in use may be older than the source's, or else "".
func (e *Entry) Stale() string {
	if refusal := e.refusal.Load(); refusal != nil {
		return "stale copy, since the newer one was refused: " + prose.Clip((*refusal).Error(), 200)
	}
	if notice := e.seen.Load().Notice; notice != nil {
		return notice()
	}
	return ""
}

// Watch has apply called with each new version of an entry, one at a time, until the registry is closed.
func (r *Registry) Watch(apply Apply) {
	ctx, stop := context.WithCancel(context.Background())
	r.apply = apply
	r.stop = stop
	for _, e := range r.entries {
		interval := pollInterval
		if e.feed != nil && !e.feed.isURL {
			interval = fileInterval
		}
		// A URL that is not watched may still answer late, or come back from an outage.
		if e.feed == nil || e.feed.isWatched || e.feed.isURL {
			r.watchers.Go(func() { r.poll(ctx, e, interval) })
		}
	}
	r.watchers.Go(func() { r.replaceLost(ctx) })
}

// replaceLost loads the specs again, watched or not, whenever a version in use can no longer be read from its index.
// It goes on asking a file that fails, as nothing else would. A URL that fails is polled anyway.
func (r *Registry) replaceLost(ctx context.Context) {
	var pending []*Entry
	for {
		var retry <-chan time.Time
		if len(pending) > 0 {
			retry = time.After(pollInterval)
		}
		select {
		case <-ctx.Done():
			return
		case <-retry:
		case <-r.Indexes.Lost():
			pending = subset.Of(r.entries, func(e *Entry) bool { return e.feed != nil })
		}
		for _, e := range pending {
			e.feed.refreshNow(ctx)
			r.update(ctx, e)
		}
		pending = subset.Of(pending, func(e *Entry) bool { return !e.feed.isURL && e.feed.Err() != nil })
	}
}

func (r *Registry) poll(ctx context.Context, e *Entry, interval time.Duration) {
	for ticks := time.Tick(interval); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			r.update(ctx, e)
		}
	}
}

// Recheck asks the URL of each entry for a newer version, and applies any that it gets: a service may
// gain endpoints as it runs. It does nothing before Watch.
func (r *Registry) Recheck(ctx context.Context) {
	var refreshes sync.WaitGroup
	for _, e := range r.entries {
		if r.apply != nil && e.feed != nil && e.feed.isURL && e.rechecks.Allow() {
			refreshes.Go(func() {
				e.feed.refreshNow(ctx)
				r.update(ctx, e)
			})
		}
	}
	refreshes.Wait()
}

func (r *Registry) update(ctx context.Context, e *Entry) {
	e.updating.Lock()
	defer e.updating.Unlock()
	state := e.source.State(ctx)
	if ctx.Err() != nil || e.seen.Swap(&state).Spec == state.Spec {
		return
	}
	next := cmp.Or(state.Spec, spec.Empty())
	var err error
	if state.Spec != nil && next.Count() == 0 && e.inUse != nil && e.inUse.Count() > 0 {
		err = errors.New("it has no operations") // YAML that is cut short is still YAML.
	} else {
		err = r.applyVersion(e.name, next)
	}
	if err != nil {
		e.refusal.Store(&err)
		r.log.Warn("keeping the last good spec", "spec", e.name, "error", err)
		return
	}
	e.inUse = next
	e.refusal.Store(nil)
	r.log.Info("reloaded the spec", "spec", e.name, "operations", next.Count())
}

func (r *Registry) applyVersion(name string, s *spec.Spec) (err error) {
	defer indexfile.Recover(&err)
	return r.apply(name, s)
}
