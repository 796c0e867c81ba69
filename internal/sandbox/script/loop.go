package script

import (
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/grafana/sobek"

	"github.com/apishelf/apishelf/internal/sandbox/js"
	"github.com/apishelf/apishelf/internal/sandbox/worker"
)

const workerKind = "script"

// windowBytes bounds the memory that one script's requests take in the parent. Once their arguments have
// that many bytes, further requests wait in the worker.
const windowBytes = 16 << 20

// The headroom lets a script build the objects of some megabytes of JSON without a collection.
func init() { worker.Serve(workerKind, 80<<20, serve) }

// A loop is the event loop of one script, in its worker.
type loop struct {
	*js.Runtime
	job
	parent  *worker.Parent
	started time.Time

	requests int
	// queued requests wait for room in the window, and sent ones for their replies.
	queued    []*pending
	sent      map[int]*pending
	sentBytes int
	// sleepers are in the order of their times.
	sleepers []sleeper
	// unhandled holds the rejected promises that nothing has caught, each with its place in the order of rejection.
	unhandled  map[*sobek.Promise]int
	rejections int
	// responseProto is made on first use.
	responseProto *sobek.Object
}

// pending is a request that has not been answered.
type pending struct {
	note
	arguments       []byte
	line            int
	resolve, reject func(any) error
}

type sleeper struct {
	until time.Time
	wake  func(any) error
}

func serve(input worker.Message, parent *worker.Parent) (worker.Message, error) {
	l := &loop{parent: parent, started: time.Now(), sent: map[int]*pending{}, unhandled: map[*sobek.Promise]int{}}
	if err := input.Decode(&l.job); err != nil {
		return worker.Message{}, err
	}
	outcome := l.run(string(input.Body))
	return worker.NewMessage(outcome, outcome.Result), nil
}

func (l *loop) run(code string) Outcome {
	program, refusal := compile(code)
	if refusal != nil {
		return Outcome{Thrown: refusal}
	}
	l.Runtime = js.New(func(line string) {
		_ = l.parent.Send(worker.NewMessage(note{}, []byte(line))) // The console has a lower limit.
		l.parent.Flush()
	})
	l.SetPromiseRejectionTracker(l.track)
	main, err := l.start(program)
	// Calls that were not awaited are waited for, but a failure ends everything at once.
	for err == nil && main.State() != sobek.PromiseStateRejected && l.hasWork(main) {
		err = l.step()
	}
	switch {
	case err != nil:
		return Outcome{Thrown: l.describeError(err)}
	case main.State() == sobek.PromiseStateRejected:
		return Outcome{Thrown: l.describe(main.Result())}
	case len(l.unhandled) > 0:
		first := slices.MinFunc(slices.Collect(maps.Keys(l.unhandled)), func(a, b *sobek.Promise) int { return l.unhandled[a] - l.unhandled[b] })
		thrown := l.describe(first.Result())
		thrown.Message = "a promise that was not awaited failed: " + thrown.Message
		return Outcome{Thrown: thrown}
	case main.State() == sobek.PromiseStatePending:
		return Outcome{Thrown: &Error{Message: "the script " + js.ErrStuck.Error()}}
	}
	result, err := l.ToJSON(main.Result(), l.Readable)
	if err != nil {
		return Outcome{Thrown: l.describeError(err)}
	}
	return Outcome{Result: result}
}

// start runs the script up to its first wait.
func (l *loop) start(program *sobek.Program) (*sobek.Promise, error) {
	launch, err := l.addGlobals()
	if err != nil {
		return nil, err
	}
	function, err := l.RunProgram(program)
	if err != nil {
		return nil, err
	}
	main, err := launch(sobek.Undefined(), function)
	return js.AsPromise(main), err
}

func (l *loop) track(promise *sobek.Promise, operation sobek.PromiseRejectionOperation) {
	if operation == sobek.PromiseRejectionHandle {
		delete(l.unhandled, promise)
		return
	}
	l.rejections++
	l.unhandled[promise] = l.rejections
}

// hasWork reports whether a request or a sleep is left to wait for. After the script has returned, a sleep that would
// end past the time limit does not count, such as a long timeout that lost a Promise.race.
func (l *loop) hasWork(main *sobek.Promise) bool {
	if len(l.queued)+len(l.sent) > 0 {
		return true
	}
	return len(l.sleepers) > 0 && (main.State() == sobek.PromiseStatePending || l.sleepers[0].until.Sub(l.started).Seconds() < l.Seconds)
}

// step sends what the window has room for, waits for a reply or the end of a sleep, and runs what follows from it.
func (l *loop) step() error {
	for len(l.queued) > 0 && len(l.sent) < l.Window && l.sentBytes < windowBytes {
		next := l.queued[0]
		if err := l.parent.Send(worker.NewMessage(next.note, next.arguments)); err != nil {
			return err
		}
		l.sentBytes += len(next.arguments)
		l.queued = l.queued[1:]
		l.sent[next.Number] = next
	}
	var alarm <-chan time.Time
	if len(l.sleepers) > 0 {
		alarm = time.After(time.Until(l.sleepers[0].until))
	}
	if reply, ok := l.parent.Receive(alarm); ok {
		return l.settle(reply)
	}
	woken := l.sleepers[0]
	l.sleepers = l.sleepers[1:]
	return woken.wake(sobek.Undefined())
}

func (l *loop) settle(reply worker.Message) error {
	var s replyHead
	if err := reply.Decode(&s); err != nil {
		return err
	}
	request := l.sent[s.Number]
	delete(l.sent, s.Number)
	l.sentBytes -= len(request.arguments)
	s.Response.Body = reply.Body
	if s.Response.Error != "" {
		return request.reject(l.newFailure(s.Response, request.line))
	}
	return request.resolve(l.newResponse(s.Response))
}

// request queues a request, and returns the promise of its answer.
func (l *loop) request(arguments []byte, handle string) sobek.Value {
	promise, resolve, reject := l.NewPromise()
	l.requests++
	l.queued = append(l.queued, &pending{note{l.requests, handle}, arguments, l.currentLine(), resolve, reject})
	return l.ToValue(promise)
}

func (l *loop) sleep(call sobek.FunctionCall) sobek.Value {
	const longest = 24 * time.Hour
	milliseconds := min(max(call.Argument(0).ToInteger(), 0), longest.Milliseconds())
	promise, resolve, _ := l.NewPromise()
	next := sleeper{time.Now().Add(time.Duration(milliseconds) * time.Millisecond), resolve}
	at, _ := slices.BinarySearchFunc(l.sleepers, next.until, func(s sleeper, until time.Time) int { return s.until.Compare(until) })
	l.sleepers = slices.Insert(l.sleepers, at, next)
	return l.ToValue(promise)
}

// describeError is for an error that came from the runtime to Go.
func (l *loop) describeError(err error) *Error {
	if overflow, ok := errors.AsType[*sobek.StackOverflowError](err); ok {
		return &Error{Message: "the script's " + js.ErrTooDeep.Error(), Line: lineOf(overflow.Stack())}
	}
	if exception, ok := errors.AsType[*sobek.Exception](err); ok {
		return l.describe(exception.Value())
	}
	return &Error{Message: err.Error()}
}
