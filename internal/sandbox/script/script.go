// Package script runs a caller's JavaScript in a worker process. The script can reach nothing but its
// [Host], which makes its calls in the parent.
package script

import (
	"context"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/sandbox/worker"
)

// maxWait is the longest wait for a worker. With the usual time limit it stays under the 60 s that clients wait.
const maxWait = 8 * time.Second

// A Script is code to run once.
type Script struct {
	// Code is the body of an async function, a lone expression, or a function.
	Code   string
	Limits worker.Limits
	// Window is how many requests the host is given at a time, up to [worker.MaxUnanswered]. Further ones
	// wait in the worker, where they count toward the script's memory, and are dropped if it fails.
	Window int
	Host   Host
	// Log gets each line that the script writes to its console.
	Log func(line string)
}

// A Host answers a script's requests. It is called for each in order, and must not block: it calls
// respond once, from another goroutine.
type Host func(request Request, respond func(Response))

// A Request is one api.call or, if Arguments is nil, one api.result.
type Request struct {
	// Arguments are those of call_endpoint.
	Arguments jsontext.Value
	Handle    string
}

// A Response settles a request.
type Response struct {
	// Error, if set, is the message of an error to throw.
	Error string `json:",omitzero"`
	// Members is a JSON object such as {status, headers}. The script's response or error gets its members, and Body
	// as "body". With neither Members nor Error, the script gets Body itself.
	Members jsontext.Value `json:",omitzero"`
	Body    jsontext.Value `json:"-"`
	// CanWait says that more responses are about to follow.
	CanWait bool `json:"-"`
}

// An Outcome is how a script ended.
type Outcome struct {
	// Result is nil if the script failed or returned nothing.
	Result jsontext.Value `json:"-"`
	// Thrown is what the script threw, or its syntax error.
	Thrown    *Error `json:",omitzero"`
	HasLogged bool   `json:"-"`
}

// An Error is a script's failure, as its author reads it.
type Error struct {
	Message string `json:"message"`
	// Line counts from 1, and is 0 if it is not known.
	Line int `json:"line,omitzero"`
	// Status and Body are those of the response that was thrown.
	Status int            `json:"status,omitzero"`
	Body   jsontext.Value `json:"body,omitzero"`
}

// A Runner is safe for concurrent use.
type Runner struct{ pool *worker.Pool }

// NewRunner returns a runner with at most so many worker processes.
func NewRunner(workers int) *Runner { return &Runner{worker.NewPool(workerKind, workers)} }

// job is the head of a worker's input, whose body is the code.
type job struct {
	Window int
	// Seconds is the time after which the script will be killed.
	Seconds float64
}

// A note is the head of what a worker sends during a job. With a Number, the message is a request. Without one, its body
// is a line of the log.
type note struct {
	Number int    `json:",omitzero"`
	Handle string `json:",omitzero"`
}

// replyHead is the head of the reply to a request.
type replyHead struct {
	Number   int
	Response Response `json:",embed"`
}

// Run runs a script to its end. The error says that it was stopped.
func (r *Runner) Run(ctx context.Context, s Script) (Outcome, error) {
	var outcome Outcome
	listen := func(m worker.Message, reply func(worker.Message)) {
		var n note
		_ = m.Decode(&n) // The worker is this same program.
		if n.Number == 0 {
			outcome.HasLogged = true
			s.Log(string(m.Body))
			return
		}
		s.Host(Request{m.Body, n.Handle}, func(response Response) {
			settled := worker.NewMessage(replyHead{n.Number, response}, response.Body)
			settled.CanWait = response.CanWait
			reply(settled)
		})
	}
	input := worker.NewMessage(job{s.Window, s.Limits.Time.Seconds()}, []byte(s.Code))
	result, err := r.pool.Run(ctx, worker.Job{Subject: "the script", Limits: s.Limits, MaxWait: maxWait, Input: input, Listen: listen})
	if err != nil {
		return outcome, err
	}
	err = result.Decode(&outcome)
	outcome.Result = result.Body
	return outcome, err
}
