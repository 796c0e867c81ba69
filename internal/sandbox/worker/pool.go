// Package worker runs jobs in child processes of the same program, where they can be killed and where
// their memory is their own. Go can neither stop a goroutine nor survive its stack overflow.
//
// The program hands jobs to a [Pool]. The package that does those jobs calls [Serve] from its init
// function, so any program that links it can be its own worker, with nothing to add to main.
package worker

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/apishelf/apishelf/internal/tool"
)

// The error of a job that was stopped wraps one of these.
var (
	ErrTime   = errors.New("passed its time limit")
	ErrMemory = errors.New("passed its memory limit")
)

var errBusy = errors.New("no worker came free for this caller (--max-workers); call again when another job has ended")

// idleTime is how long a worker with no job is kept.
const idleTime = 10 * time.Minute

// Limits bound one job. The wait for a worker does not count.
type Limits struct {
	Time time.Duration
	// Memory is the number of bytes that the job may add to its process, garbage and stack included.
	Memory int64
}

// A Job is one piece of work for a worker.
type Job struct {
	// Subject names the job in errors, as in "the query".
	Subject string
	Limits
	// MaxWait, if set, is the longest wait for a free worker.
	MaxWait time.Duration
	Input   Message
	// Listen, if set, gets each message that the job sends before its result. It must not block, so it
	// calls reply from another goroutine unless the job is waiting for just that. A late reply is dropped.
	Listen func(m Message, reply func(Message))
}

// A Pool has the workers of one kind. It starts them when they are needed, and is safe for concurrent use.
type Pool struct {
	kind  string
	slots *tool.Slots

	mu   sync.Mutex
	idle []*process // most recently used last
}

// NewPool returns a pool of at most size workers, which the [Serve] of the same kind runs. One caller gets up to
// a quarter of them, and the last half go to callers who have none.
func NewPool(kind string, size int) *Pool {
	return &Pool{kind: kind, slots: tool.NewSlots(size, tool.Share{Most: max(size/4, 1), Reserved: size / 2})}
}

// Run does a job for the caller in ctx (see [tool.Request]). The worker is killed when ctx ends.
func (p *Pool) Run(ctx context.Context, job Job) (Message, error) {
	caller := tool.RequestFrom(ctx).Caller
	if err := p.takeSlot(ctx, caller, job); err != nil {
		return Message{}, err
	}
	defer p.slots.Release(caller)
	w, err := p.take(ctx)
	if err != nil {
		return Message{}, err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, job.Time, ErrTime)
	defer cancel()
	cancelKill := context.AfterFunc(ctx, w.kill)
	last, err := w.run(job)
	if cancelKill() && err == nil {
		p.keep(w)
	} else {
		w.stop()
	}
	switch {
	case err == nil && last.kind == errorFrame:
		return Message{}, errors.New(string(last.Body))
	case err == nil:
		return last.Message, nil
	case errors.Is(context.Cause(ctx), ErrTime):
		return Message{}, fmt.Errorf("%s %w of %s", job.Subject, ErrTime, job.Time)
	case ctx.Err() != nil:
		return Message{}, context.Cause(ctx)
	case w.ranOutOfMemory():
		return Message{}, fmt.Errorf("%s %w of %d MB", job.Subject, ErrMemory, job.Memory>>20)
	default:
		return Message{}, fmt.Errorf("%s lost its worker process (%s)", job.Subject, w.cmd.ProcessState)
	}
}

func (p *Pool) takeSlot(ctx context.Context, caller string, job Job) error {
	if job.MaxWait > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, job.MaxWait, errBusy)
		defer cancel()
	}
	if err := p.slots.Take(ctx, caller); err != nil {
		return fmt.Errorf("%s did not start: %w", job.Subject, err)
	}
	return nil
}

// take returns an idle worker that is still alive, or else a new one.
func (p *Pool) take(ctx context.Context) (*process, error) {
	p.mu.Lock()
	for len(p.idle) > 0 {
		w := p.idle[len(p.idle)-1]
		p.idle = p.idle[:len(p.idle)-1]
		if w.killTimer.Stop() && !w.hasExited() {
			p.mu.Unlock()
			return w, nil
		}
	}
	p.mu.Unlock()
	return start(ctx, p.kind)
}

func (p *Pool) keep(w *process) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.idle = slices.DeleteFunc(p.idle, (*process).hasExited)
	p.idle = append(p.idle, w)
	w.killTimer.Reset(idleTime)
}
