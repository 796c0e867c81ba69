package call

import (
	"context"
	"crypto/tls"
	"errors"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/apishelf/apishelf/internal/httpclient"
)

// fetch asks for one URL until it has an answer worth returning, and returns the last attempt.
func (r *run) fetch(ctx context.Context, target *url.URL) *attempt {
	renewed, interrupted := false, false
	for retries := 0; ; r.out.Retries++ {
		r.notifyProgress(target)
		a := r.try(ctx, target)
		// A 401 says that nothing was done, so any method may be sent again.
		if a.status == http.StatusUnauthorized && a.trusted && !renewed && r.plan.Renew() {
			renewed = true
			continue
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
		interrupted = interrupted || a.inDoubt()
	}
}

// retryIn says whether to make the nth retry, and after what wait.
func (a *attempt) retryIn(n int) (time.Duration, bool) {
	if n > *a.Limits.Retries || !a.isTransient() || !a.mayRepeat() {
		return 0, false
	}
	wait, asked := retryAfter(a.header, time.Now())
	if !asked {
		return *a.Limits.RetryDelay * time.Duration(n), true
	}
	return wait, wait <= a.Limits.longestWait()
}

func (a *attempt) isTransient() bool {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](a.err)
	switch {
	case a.stopped || untrusted || errors.Is(a.err, httpclient.ErrRedirect):
		return false
	case a.status == 0 || a.err != nil && a.op.Safe() && isSuccess(a.status):
		return true
	default:
		return a.status == http.StatusRequestTimeout || a.status == http.StatusTooManyRequests || a.status >= http.StatusInternalServerError
	}
}

// mayRepeat reports whether sending the request again cannot do its work twice.
func (a *attempt) mayRepeat() bool {
	return a.op.Safe() || a.op.Method == http.MethodPut || a.op.Method == http.MethodDelete ||
		!a.delivered() || a.status == http.StatusTooManyRequests ||
		a.request.Header.Get("Idempotency-Key") != "" || a.request.Header.Get("X-Idempotency-Key") != ""
}

// inDoubt reports whether the attempt was a write that may or may not have been applied.
func (a *attempt) inDoubt() bool {
	return !a.op.Safe() && a.delivered() && (a.status == 0 && !a.stopped || a.status >= http.StatusInternalServerError)
}

// retryAfter reads the header in both its forms, seconds and a date.
func retryAfter(header http.Header, now time.Time) (time.Duration, bool) {
	value := header.Get("Retry-After")
	if seconds, err := strconv.ParseFloat(value, 64); err == nil && seconds >= 0 {
		const year = 365 * 24 * 60 * 60 // More would overflow.
		return time.Duration(min(seconds, year) * float64(time.Second)), true
	}
	date, err := http.ParseTime(value)
	return max(date.Sub(now), 0), err == nil
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
