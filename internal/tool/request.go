package tool

import (
	"context"
	"log/slog"
	"net/http"
	"time"
)

// A Request says who calls a tool and how to reach them. Whoever takes the call puts it in the
// context. The zero value is one local caller with no budget and no notifications.
type Request struct {
	// Caller identifies whose stored results and defaults these are.
	Caller   string
	Budget   Budget
	Audience Audience
	// Forward holds the caller's own credentials for all APIs. Only config.ForwardedTo may turn it into
	// headers to send, as that picks those of one API.
	Forward http.Header
	// IsAbandoned, if set, reports that nobody can receive the answer any more. The contexts of a client's
	// calls end one by one, so a call may learn it here a moment before its own does.
	IsAbandoned func() bool
	// KeepSession, if set, keeps the session that is the Caller from expiring for at least so long.
	KeepSession func(time.Duration)
	// Progress, if set, tells the caller how far the call has got. A total of 0 is unknown.
	Progress func(done, total float64, message string)
	// Log, if set, sends the caller log notifications. Nothing secret may be given to it.
	Log *slog.Logger
	// Observe, if set, is told of each call to an API, for audit lines and metrics. A script calls it
	// once for each of its calls, concurrently, and never after the tool has returned.
	Observe func(Exchange)
	// Throttle, if set, waits until the caller's rate limit allows one more call. A script calls it
	// before each of its calls.
	Throttle func(context.Context) error
}

// AddressCaller starts the Caller of a request that has no session and no identity. Several people may share its address.
const AddressCaller = "address:"

// An Exchange sums up a call to an API, without secrets or bodies.
type Exchange struct {
	Method string
	Path   string
	// Status is 0 when no response arrived.
	Status  int
	Retries int
	// InScript marks one of a script's calls, and Duration and Failed then say how it went.
	InScript bool
	Duration time.Duration
	Failed   bool
}

type requestKey struct{}

// WithRequest returns a context that carries r.
func WithRequest(ctx context.Context, r Request) context.Context {
	return context.WithValue(ctx, requestKey{}, r)
}

// RequestFrom returns the request that ctx carries, or the zero one.
func RequestFrom(ctx context.Context) Request {
	r, _ := ctx.Value(requestKey{}).(Request)
	return r
}
