package call

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/paging"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// fetch asks for one URL until it has an answer worth returning, and returns the last attempt.
func (r *run) fetch(ctx context.Context, target paging.Request) *attempt {
	r.page++
	renewed := false
	interrupted := false
	for retries := 0; ; r.out.Retries++ {
		r.notifyProgress(target.URL)
		a := r.try(ctx, target)
		// A 401 says that nothing was done, so any method may be sent again.
		if a.status == http.StatusUnauthorized && a.hasCredentials && !renewed && r.plan.Renew(a.header.Get("WWW-Authenticate")) {
			renewed = true
			continue
		}
		if isSuccess(a.status) {
			r.plan.Accepted()
		}
		retries++
		wait, again := a.retryIn(retries)
		if again && ctx.Err() == nil {
			r.notifyRetry(ctx, a, wait)
		}
		if !again || !sleep(ctx, wait) {
			a.explain(interrupted)
			return a
		}
		interrupted = interrupted || a.isOutcomeUnknown()
	}
}

// retryIn says whether to make the nth retry, and after what wait.
func (a *attempt) retryIn(n int) (time.Duration, bool) {
	if n > *a.Retries || a.noRetries || !a.isTransient() || !a.mayRepeat() {
		return 0, false
	}
	header := a.header
	if busy, ok := errors.AsType[*auth.BusyError](a.err); ok {
		header = busy.Header
	}
	switch limit := rateLimitIn(header, time.Now()); {
	case limit.hasWait:
		return limit.wait, limit.wait <= a.longestWait()
	case limit.isQuotaUsedUp:
		return 0, false
	default:
		return *a.RetryDelay * time.Duration(n), true
	}
}

// longestWait is the longest Retry-After that we wait for. With a longer one the caller gets the response at
// once.
func (set *settings) longestWait() time.Duration { return max(set.Timeout, 20*time.Second) }

func (a *attempt) isTransient() bool {
	switch {
	case a.isPermanent || a.out.IsPrinted || httpclient.IsUntrusted(a.err) || errors.Is(a.err, httpclient.ErrRedirect):
		return false
	case a.asksForStream() && (errors.Is(a.err, errTimeout) || errors.Is(a.err, errEnoughSeconds)):
		return false // The caller has waited long enough, even if the headers are held back until a first event.
	case a.status == 0 || a.err != nil && a.op.Safe() && isSuccess(a.status):
		return true
	default:
		return httpclient.IsBusy(a.status) || a.isRateLimited()
	}
}

// mayRepeat reports whether sending the request again cannot do its work twice.
func (a *attempt) mayRepeat() bool {
	return a.op.Safe() || a.op.Method == http.MethodPut || a.op.Method == http.MethodDelete ||
		!a.delivered() || a.isRateLimited() || a.hasIdempotencyKey()
}

// hasIdempotencyKey counts only a key that the operation declares. Any other may be ignored.
func (r *run) hasIdempotencyKey() bool {
	return slices.ContainsFunc(r.op.Detail().Parameters, func(p *spec.Parameter) bool {
		return p.In == spec.InHeader && prose.IsOneOf(p.Name, "Idempotency-Key", "X-Idempotency-Key") && r.request.Header.Get(p.Name) != ""
	})
}

// isOutcomeUnknown reports whether the attempt was a write that may or may not have been applied.
func (a *attempt) isOutcomeUnknown() bool {
	return !a.op.Safe() && a.delivered() && (a.status == 0 && !a.isPermanent || a.status >= http.StatusInternalServerError)
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
