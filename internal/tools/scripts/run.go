package scripts

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/apishelf/apishelf/internal/sandbox/script"
	"github.com/apishelf/apishelf/internal/sandbox/worker"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/api"
)

const (
	// writeGrace is how long past the time limit a write that has been sent may take to tell its outcome.
	writeGrace = 500 * time.Millisecond
	// progressInterval keeps the clients waiting that give up on a silent call.
	progressInterval = 500 * time.Millisecond
)

// errEnded refuses whatever is still waiting to be sent when a script ends.
var errEnded = errors.New("the script had ended")

// A run is one script under way.
type run struct {
	Options
	gateway api.Gateway
	request tool.Request
	// running ends with the script, and cancels its reads. finishing ends later, and cancels the writes that are under way.
	running, finishing context.Context
	calls              sync.WaitGroup
	// queue holds the requests that wait for one of the senders, of which there are as many as an API has slots.
	queue   chan func()
	senders int

	mu sync.Mutex
	// started counts the script's calls, and extraPages the further requests that paging made.
	started, extraPages int
	quotas              []*quota
	writes              []*Write
	hints               hints
	log                 []string
}

func (r *run) execute(ctx context.Context, runner *script.Runner, code string) *Answer {
	// The client gets no progress or log of each call, and errors name arguments, not flags, in a shell too.
	ctx = tool.WithRequest(ctx, tool.Request{Caller: r.request.Caller, Forward: r.request.Forward, IsAbandoned: r.request.IsAbandoned})
	started := time.Now()
	running, end := context.WithCancelCause(ctx)
	finishing, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	// A script that may write hands over only as many requests as can be sent at once, so that none is still queued
	// here if it throws. One that only reads hands over many, which takes less CPU.
	window := worker.MaxUnanswered
	if len(r.quotas) > 0 {
		window = min(window, r.gateway.Concurrency())
	}
	r.queue = make(chan func(), window)
	r.running = running
	r.finishing = finishing
	if r.request.Progress != nil {
		r.calls.Go(r.reportProgress)
	}
	outcome, err := runner.Run(running, script.Script{
		Code: code, Limits: worker.Limits{Time: r.Timeout, Memory: int64(r.MemoryMB) << 20},
		Window: window, Host: r.serve, Log: r.addToLog,
	})
	end(errEnded)
	lastChance := time.AfterFunc(max(r.Timeout-time.Since(started), 0)+writeGrace, func() { giveUp(errEnded) })
	defer lastChance.Stop()
	close(r.queue)
	r.calls.Wait()
	answer := &Answer{
		Result: outcome.Result, Error: outcome.Thrown, Calls: r.started, Writes: r.sentWrites(), Log: r.log, Hints: r.hints.lines(),
		results: r.gateway.Results,
	}
	switch {
	case errors.Is(err, worker.ErrTime):
		answer.Error = &script.Error{Message: err.Error() + " (--script-timeout-ms); do less in one script, or use Promise.all"}
	case errors.Is(err, worker.ErrMemory):
		answer.Error = &script.Error{Message: err.Error() + " (--script-memory-mb); keep less, or give api.call a select"}
	case err != nil:
		answer.Error = &script.Error{Message: err.Error()}
	case answer.Error == nil && answer.Result == nil && len(answer.Writes) == 0 && !outcome.HasLogged:
		answer.Error = &script.Error{Message: "the script returned nothing; end it with return and the value that you want"}
	}
	return answer
}

func (r *run) addToLog(line string) {
	if r.Console != nil {
		r.Console(line)
		return
	}
	r.log = append(r.log, line)
}

// reportProgress reports seconds, since progress must rise and a script may make no call for a while.
func (r *run) reportProgress() {
	start := time.Now()
	ticks := time.Tick(progressInterval)
	for {
		r.mu.Lock()
		message := prose.Count(r.started, "call")
		r.mu.Unlock()
		r.request.Progress(time.Since(start).Seconds(), 0, message)
		select {
		case <-ticks:
		case <-r.running.Done():
			return
		}
	}
}

// serve is the script's [script.Host].
func (r *run) serve(request script.Request, respond func(script.Response)) {
	var answer func() script.Response
	if request.Arguments == nil {
		answer = func() script.Response { return r.storedResult(request.Handle) }
	} else if c, err := r.admit(request); err != nil {
		answer = func() script.Response { return script.Response{Error: err.Error()} }
	} else {
		answer = func() script.Response { return r.send(c) }
	}
	r.queue <- func() {
		if r.running.Err() == nil {
			response := answer()
			response.CanWait = len(r.quotas) == 0 && len(r.queue) > 0 && response.Error == ""
			respond(response)
		}
	}
	if r.senders < r.gateway.Concurrency() {
		r.senders++
		r.calls.Go(func() {
			for send := range r.queue {
				send()
			}
		})
	}
}

func (r *run) storedResult(handle string) script.Response {
	body, err := r.gateway.Results.Get(r.request.Caller, handle)
	if err != nil {
		return script.Response{Error: err.Error()}
	}
	return script.Response{Body: body}
}

// admit finds a request's operation, and counts it against the script's limit.
func (r *run) admit(request script.Request) (api.Call, error) {
	c, err := r.gateway.Prepare(request.Arguments)
	if err == nil && !c.Operation.Safe() {
		err = r.checkDeclared(c)
	}
	if err != nil {
		return c, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	c.MaxPages = r.MaxCalls - r.started - r.extraPages
	if c.MaxPages <= 0 {
		return c, fmt.Errorf("the script passed its limit of %s, pages included (--script-max-calls), so nothing was sent; "+
			"do the rest in another", prose.Count(r.MaxCalls, "call"))
	}
	r.started++
	return c, nil
}
