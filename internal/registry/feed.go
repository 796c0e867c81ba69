package registry

import (
	"context"
	"fmt"
	"net/url"
	"sync/atomic"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// How often a watched spec's source is asked. A file costs one stat; unlike file system events, that
// behaves the same for a save by rename, a swapped symbolic link and a network drive.
const (
	fileInterval     = 200 * time.Millisecond
	loopbackInterval = 2 * time.Second
	remoteInterval   = 30 * time.Second
)

// firstLoadTimeout is how long a call waits for a library's source of which there is no copy.
const firstLoadTimeout = 5 * time.Second

// A Feed is one configured file or URL. It is a [Source].
type Feed struct {
	*source.Feed[*Document]
	isURL bool
	// interval is the least time between two refreshes. Only a watched or stale feed is refreshed.
	interval  time.Duration
	isWatched bool
	// login is nil unless the spec is a saved API's. loginID is that of the latest refresh.
	login   source.Login
	loginID atomic.Value
}

// FollowSpec starts to load a spec that the user has named.
func (r *Registry) FollowSpec(req source.Request, watch bool) (*Feed, error) {
	req.Accept = requireSpec
	req.Recognizes = spec.Is
	return r.follow(req, intervalFor(req.Location), watch)
}

// FollowSchema starts to load a library's url source, which is refreshed at an interval while it is used.
func (r *Registry) FollowSchema(req source.Request, interval time.Duration) (*Feed, error) {
	req.Accept = AcceptSchemas
	req.Recognizes = isSpecOrSchema
	return r.follow(req, interval, true)
}

func (r *Registry) follow(req source.Request, interval time.Duration, watch bool) (*Feed, error) {
	feed, err := r.Feed(req)
	if err != nil {
		return nil, err
	}
	r.feeds = append(r.feeds, feed)
	return &Feed{Feed: feed, isURL: source.IsURL(req.Location), interval: interval, isWatched: watch, login: req.Login}, nil
}

func intervalFor(location string) time.Duration {
	if !source.IsURL(location) {
		return fileInterval
	}
	if u, err := url.Parse(location); err == nil && httpclient.IsLoopback(u.Hostname()) {
		return loopbackInterval
	}
	return remoteInterval
}

// Current returns the last good copy at once, and starts a refresh if one is due. Only with no copy
// at all does it wait, for five seconds at most.
func (f *Feed) Current(ctx context.Context) (*Version, error) {
	latest := f.Latest()
	if f.isWatched || latest == nil || latest.Stale != nil {
		f.Trigger(f.interval)
	}
	if latest != nil {
		return latest, nil
	}
	latest, err := f.Wait(ctx, firstLoadTimeout)
	if err != nil {
		return nil, fmt.Errorf("no copy yet: %w", err)
	}
	return latest, nil
}

// Settle waits for the refresh under way, for a process that would end before it does.
func (f *Feed) Settle(ctx context.Context) { _, _ = f.Wait(ctx, firstLoadTimeout) }

// State implements [Source].
func (f *Feed) State(ctx context.Context) State {
	// A server may show a new user its spec, or more of it.
	if f.login != nil {
		id := f.login.ID()
		earlier := f.loginID.Swap(id)
		if earlier != nil && earlier != id {
			f.refreshNow(ctx)
		}
	}
	if _, err := f.Current(ctx); err != nil {
		return State{}
	}
	if !f.isURL {
		f.Settle(ctx) // A file is read at once, so an edit need not wait for the next poll.
	}
	return State{Spec: f.Latest().Value.Spec, Notice: func() string { return f.Latest().Notice() }}
}

// refreshNow refreshes the feed and waits for that. It first lets any refresh under way end, since that
// may have begun before the source changed.
func (f *Feed) refreshNow(ctx context.Context) {
	f.Settle(ctx)
	f.Trigger(0)
	f.Settle(ctx)
}
