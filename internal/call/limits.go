package call

import (
	"cmp"
	"context"
	"time"
)

// The limits that apply where none is set.
const (
	DefaultTimeout          = 20 * time.Second
	DefaultRetries          = 2
	DefaultRetryDelay       = 500 * time.Millisecond
	DefaultMaxResponseBytes = 2_000_000
	DefaultConcurrency      = 8
)

// Limits bound each call. A zero or nil field has its default.
type Limits struct {
	// Timeout is for one attempt, from connecting to the last byte of the body.
	Timeout time.Duration
	Retries *int
	// RetryDelay is multiplied by the number of the attempt.
	RetryDelay *time.Duration
	// MaxResponseBytes bounds one response's body, after decompression.
	MaxResponseBytes int64
}

func (l *Limits) fill() {
	l.Timeout = cmp.Or(l.Timeout, DefaultTimeout)
	l.Retries = cmp.Or(l.Retries, new(DefaultRetries))
	l.RetryDelay = cmp.Or(l.RetryDelay, new(DefaultRetryDelay))
	l.MaxResponseBytes = cmp.Or(l.MaxResponseBytes, DefaultMaxResponseBytes)
}

// longestWait bounds a Retry-After. Past it the caller, whose own patience is limited, gets the answer.
func (l *Limits) longestWait() time.Duration { return max(l.Timeout, DefaultTimeout) }

// Slots caps the requests in flight. Further ones wait their turn; a call that is waiting to retry
// holds none.
type Slots struct{ taken chan struct{} }

// NewSlots returns n slots, or the default number if n is not positive.
func NewSlots(n int) *Slots {
	return &Slots{make(chan struct{}, cmp.Or(max(n, 0), DefaultConcurrency))}
}

func (s *Slots) take(ctx context.Context) error {
	select {
	case s.taken <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

func (s *Slots) release() { <-s.taken }
