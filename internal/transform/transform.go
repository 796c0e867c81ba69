// Package transform runs a user's JavaScript module on each response body.
//
// The module gets no files, network, timers or imports, and a new runtime for every response, so
// nothing passes from one call or caller to the next.
package transform

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/grafana/sobek"
	"github.com/grafana/sobek/parser"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/proxy"
)

// DefaultTimeout is how long one response may take.
const DefaultTimeout = 2 * time.Second

const maxCallDepth = 4000

// Options configure a Module. The zero value is usable.
type Options struct {
	Timeout time.Duration
	// Logger, if set, gets what the module writes to its console.
	Logger *slog.Logger
}

// A Module is a compiled transform. It is safe for concurrent use.
type Module struct {
	opts   Options
	record *sobek.SourceTextModuleRecord
}

// Load compiles the ES module in a file and runs its top level once, so that a mistake shows at start-up.
func Load(ctx context.Context, path string, opts Options) (*Module, error) {
	opts.Timeout = cmp.Or(opts.Timeout, DefaultTimeout)
	opts.Logger = cmp.Or(opts.Logger, slog.New(slog.DiscardHandler))
	m := &Module{opts: opts}
	err := m.compile(path)
	if err == nil {
		err = m.run(ctx, func(*sobek.Runtime, sobek.Callable) error { return nil })
	}
	if err != nil {
		return nil, fmt.Errorf("--response-transform %s: %w", path, err)
	}
	return m, nil
}

func (m *Module) compile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := document.ReadText(file, 0)
	if err != nil {
		return err
	}
	// A source map comment would make the parser read a file.
	if m.record, err = sobek.ParseModule(filepath.Base(path), string(text), refuseImport, parser.WithDisableSourceMaps); err != nil {
		return err
	}
	return m.record.Link()
}

func refuseImport(_ any, specifier string) (sobek.ModuleRecord, error) {
	return nil, fmt.Errorf("cannot import %q: a transform is one file with no I/O; bundle what it needs into it", specifier)
}

// Apply is a [proxy.Transform]: it returns what the module's default export makes of a response.
func (m *Module) Apply(ctx context.Context, in proxy.TransformInput) (body jsontext.Value, err error) {
	encoded, err := json.Marshal(in, jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return nil, err
	}
	doc, err := document.ParseJSON("response", encoded)
	if err != nil {
		return nil, err
	}
	err = m.run(ctx, func(rt *sobek.Runtime, transform sobek.Callable) error {
		values := newBridge(rt)
		result, err := transform(sobek.Undefined(), values.toJS(doc.Root()))
		if err != nil {
			return err
		}
		if promise, ok := asPromise(result); ok {
			if result, err = outcome(promise); err != nil {
				return err
			}
		}
		if body, err = values.toJSON(result); body == nil && err == nil && in.Response.Body != nil {
			return errors.New("it returned nothing; return response.body to leave a response as it is")
		}
		return err
	})
	return body, err
}

// run evaluates the module in a new runtime and hands its default export to use, within the time limit.
func (m *Module) run(ctx context.Context, use func(*sobek.Runtime, sobek.Callable) error) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, m.opts.Timeout, fmt.Errorf("it passed its time limit of %s", m.opts.Timeout))
	defer cancel()
	rt := sobek.New()
	defer context.AfterFunc(ctx, func() { rt.Interrupt(context.Cause(ctx)) })()
	defer func() {
		// Describing an exception runs the module's code, which may throw in its turn.
		if cause := recover(); cause != nil {
			err = errors.New("it threw a value that cannot be shown")
		}
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
	}()
	rt.SetMaxCallStackSize(maxCallDepth)
	rt.SetParserOptions(parser.WithDisableSourceMaps)
	m.addConsole(rt)
	if _, err := outcome(m.record.Evaluate(rt)); err != nil {
		return err
	}
	transform, ok := sobek.AssertFunction(rt.NamespaceObjectFor(m.record).Get("default"))
	if !ok {
		return errors.New("the module must have a function as its default export: export default function ({operation, response}) {…}")
	}
	return plain(use(rt, transform))
}

// plain turns an exception into text, which can outlive its runtime.
func plain(err error) error {
	if _, overflowed := errors.AsType[*sobek.StackOverflowError](err); overflowed {
		return fmt.Errorf("its calls nest deeper than %d", maxCallDepth)
	}
	if err != nil {
		return errors.New(strings.TrimSpace(err.Error()))
	}
	return nil
}

func asPromise(value sobek.Value) (*sobek.Promise, bool) {
	if object, ok := value.(*sobek.Object); !ok || object.ExportType() != reflect.TypeFor[*sobek.Promise]() {
		return nil, false
	}
	promise, ok := value.Export().(*sobek.Promise)
	return promise, ok
}

// outcome reads a promise after the runtime has run all its jobs. With no I/O, nothing can settle it later.
func outcome(promise *sobek.Promise) (sobek.Value, error) {
	switch promise.State() {
	case sobek.PromiseStateFulfilled:
		return promise.Result(), nil
	case sobek.PromiseStateRejected:
		return nil, errors.New(promise.Result().String())
	default:
		return nil, errors.New("it awaits something that never happens")
	}
}

func (m *Module) addConsole(rt *sobek.Runtime) {
	write := func(call sobek.FunctionCall) sobek.Value {
		words := make([]string, len(call.Arguments))
		for i, argument := range call.Arguments {
			words[i] = argument.String()
		}
		m.opts.Logger.Info("response transform", "console", strings.Join(words, " "))
		return sobek.Undefined()
	}
	console := rt.NewObject()
	for _, method := range []string{"debug", "log", "info", "warn", "error"} {
		_ = console.Set(method, write) // A new object takes any property.
	}
	_ = rt.Set("console", console)
}
