package tool

import (
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/text/indexfile"
)

// A Middleware returns a handler that takes the place of a tool's own, and usually calls that.
// It wraps the tool itself, and so applies however a call arrives.
type Middleware func(Tool) Handler

// With returns the set with each tool wrapped in the middleware, the last outermost.
func (s Set) With(middleware ...Middleware) Set {
	s.Tools = slices.Clone(s.Tools)
	for _, wrap := range middleware {
		for i, t := range s.Tools {
			s.Tools[i].Run = wrap(t)
		}
	}
	return s
}

// Recover turns a panic into the call's error. Only the log gets its cause, which may hold anything.
func Recover(log *slog.Logger) Middleware {
	return func(t Tool) Handler {
		return func(ctx context.Context, arguments jsontext.Value) (answer Answer, err error) {
			defer func() {
				if cause := recover(); cause != nil {
					log.ErrorContext(ctx, "tool panicked", "tool", t.Name, "cause", cause, "stack", string(debug.Stack()))
					err = fmt.Errorf("%s failed on an internal error, which is in the server's log", t.Name)
				}
			}()
			defer indexfile.Recover(&err)
			return t.Run(ctx, arguments)
		}
	}
}
