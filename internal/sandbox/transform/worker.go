package transform

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/grafana/sobek"
	"github.com/grafana/sobek/parser"

	"github.com/apishelf/apishelf/internal/sandbox/js"
	"github.com/apishelf/apishelf/internal/sandbox/worker"
	"github.com/apishelf/apishelf/internal/text/prose"
)

const workerKind = "transform"

func init() { worker.Serve(workerKind, 16<<20, modules{}.serve) }

// A job names a module. The body of its message is the module's argument, or empty for just loading it.
type job struct {
	Name   string
	Digest [sha256.Size]byte
}

// A note is what a worker tells its parent during a job. One field is set.
type note struct {
	NeedsSource bool   `json:",omitzero"`
	Console     string `json:",omitzero"`
	Error       string `json:",omitzero"`
}

func tell(parent *worker.Parent, n note) {
	_ = parent.Send(worker.NewMessage(n, nil)) // A note is short.
	parent.Flush()
}

// modules are those that a worker has compiled.
type modules map[job]*sobek.SourceTextModuleRecord

func (known modules) serve(m worker.Message, parent *worker.Parent) (worker.Message, error) {
	var j job
	if err := m.Decode(&j); err != nil {
		return worker.Message{}, err
	}
	if known[j] == nil {
		tell(parent, note{NeedsSource: true})
		source, _ := parent.Receive(nil)
		record, err := sobek.ParseModule(j.Name, string(source.Body), refuseImport, parser.WithDisableSourceMaps)
		if err == nil {
			err = record.Link()
		}
		if err != nil {
			return worker.Message{}, err
		}
		known[j] = record
	}
	body, err := evaluate(known[j], m.Body, parent)
	return worker.Message{Body: body}, err
}

func refuseImport(_ any, specifier string) (sobek.ModuleRecord, error) {
	return nil, fmt.Errorf("cannot import %q: a transform is one file with no I/O; bundle what it needs into it", specifier)
}

// evaluate runs a module in a new runtime, and calls its default export if there is an argument.
func evaluate(record *sobek.SourceTextModuleRecord, argument jsontext.Value, parent *worker.Parent) (body jsontext.Value, err error) {
	defer func() {
		// Describing an exception runs the module's code, which may throw in its turn.
		if recover() != nil {
			err = errors.New("it threw a value that cannot be shown")
		}
	}()
	rt := js.New(func(line string) { tell(parent, note{Console: line}) })
	if _, err := settledValue(record.Evaluate(rt.Runtime)); err != nil {
		return nil, err
	}
	transform, ok := sobek.AssertFunction(rt.NamespaceObjectFor(record).Get("default"))
	if !ok {
		return nil, errors.New("the module must have a function as its default export: export default function ({operation, response}) {…}")
	}
	if argument == nil {
		return nil, nil
	}
	result, err := transform(sobek.Undefined(), rt.FromJSON(argument))
	if promise := js.AsPromise(result); promise != nil {
		result, err = settledValue(promise)
	}
	if err == nil {
		body, err = rt.ToJSON(result, nil)
	}
	if err != nil {
		return nil, errorForCaller(err, parent)
	}
	return body, nil
}

// errorForCaller sends the text of a built-in error such as a TypeError only to the log, since it may quote
// the body that a failed transform withholds. A plain Error is passed on as the module's author wrote it.
func errorForCaller(err error, parent *worker.Parent) error {
	kind, _, _ := strings.Cut(err.Error(), ":")
	if slices.Contains([]string{"TypeError", "SyntaxError", "RangeError", "URIError"}, kind) {
		tell(parent, note{Error: prose.Clip(err.Error(), 2000)})
		return fmt.Errorf("it threw a %s, whose text is in the server's log", kind)
	}
	if _, overflowed := errors.AsType[*sobek.StackOverflowError](err); overflowed {
		return fmt.Errorf("its %w", js.ErrTooDeep)
	}
	return errors.New(strings.TrimSpace(err.Error()))
}

// settledValue reads a promise after the runtime has run all its jobs. With no I/O, nothing can settle it later.
func settledValue(promise *sobek.Promise) (sobek.Value, error) {
	switch promise.State() {
	case sobek.PromiseStateFulfilled:
		return promise.Result(), nil
	case sobek.PromiseStateRejected:
		return nil, errors.New(promise.Result().String())
	default:
		return nil, fmt.Errorf("it %w", js.ErrStuck)
	}
}
