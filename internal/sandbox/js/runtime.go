// Package js is the JavaScript runtime that transforms and scripts have in common: no I/O, a console,
// and JSON that keeps every digit. It has no limits of its own, so it belongs in a worker process.
package js

import (
	"errors"
	"fmt"
	"reflect"
	"strings"

	"github.com/grafana/sobek"
	"github.com/grafana/sobek/parser"

	"github.com/apishelf/apishelf/internal/text/prose"
)

const (
	maxCallDepth = 4000
	// maxLogBytes is how much one job may write to its console.
	maxLogBytes = 200_000
)

// A Runtime serves one job.
type Runtime struct {
	*sobek.Runtime
	stringify, rawJSON sobek.Callable
	objectProto        *sobek.Object
	// interned is keyed by the string as JSON.
	interned map[string]internedString
	// large holds the numbers past maxSafe that were given as numbers, such as 1e18.
	large map[float64]bool
}

// New returns a runtime that gives log each line that is written to its console.
func New(log func(line string)) *Runtime {
	rt := &Runtime{Runtime: sobek.New(), interned: map[string]internedString{}, large: map[float64]bool{}}
	rt.SetMaxCallStackSize(maxCallDepth)
	// A source map comment would make the parser read a file.
	rt.SetParserOptions(parser.WithDisableSourceMaps)
	builtin := rt.Global("JSON")
	rt.objectProto = builtin.Prototype()
	rt.stringify, _ = sobek.AssertFunction(builtin.Get("stringify"))
	rt.rawJSON, _ = sobek.AssertFunction(builtin.Get("rawJSON"))
	// With this, the code's own calls of JSON.stringify take a BigInt too.
	prototype := rt.Global("BigInt").Get("prototype").ToObject(rt.Runtime)
	_ = prototype.Set("toJSON", func(call sobek.FunctionCall) sobek.Value { return rt.raw(call.This.String()) })
	rt.addConsole(log)
	return rt
}

// Global returns a built-in object.
func (rt *Runtime) Global(name string) *sobek.Object { return rt.Get(name).ToObject(rt.Runtime) }

// NewError returns an Error, whose stack is that of the code that is running.
func (rt *Runtime) NewError(message string) *sobek.Object {
	made, err := rt.New(rt.Get("Error"), rt.ToValue(message))
	if err != nil {
		return rt.NewTypeError("%s", message) // The code has replaced Error.
	}
	return made
}

func (rt *Runtime) addConsole(log func(string)) {
	room := maxLogBytes
	write := rt.ToValue(func(call sobek.FunctionCall) sobek.Value {
		if room <= 0 {
			return sobek.Undefined()
		}
		words := make([]string, len(call.Arguments))
		for i, argument := range call.Arguments {
			words[i] = rt.Print(argument)
		}
		line := strings.Join(words, " ")
		log(prose.HeadBytes(line, room))
		const lineCost = 20
		room -= len(line) + lineCost
		if room <= 0 {
			log(fmt.Sprintf("… the log ends here, at its limit of %d KB", maxLogBytes/1000))
		}
		return sobek.Undefined()
	})
	console := rt.NewObject()
	for _, method := range []string{"debug", "log", "info", "warn", "error"} {
		_ = console.Set(method, write) // A new object takes any property.
	}
	_ = rt.Set("console", console)
}

// Print shows a plain object or an array as JSON, where JavaScript's own text says nothing of it.
func (rt *Runtime) Print(value sobek.Value) string {
	if object, ok := value.(*sobek.Object); ok && object.ClassName() != "Error" {
		if text, err := rt.ToJSON(object, rt.Readable); err == nil && text != nil {
			return string(text)
		}
	}
	return value.String()
}

// AsPromise returns nil if a value is no promise.
func AsPromise(value sobek.Value) *sobek.Promise {
	if object, ok := value.(*sobek.Object); !ok || object.ExportType() != reflect.TypeFor[*sobek.Promise]() {
		return nil
	}
	promise, _ := value.Export().(*sobek.Promise)
	return promise
}

// ErrStuck is for code whose promise nothing is left to settle.
var ErrStuck = errors.New("awaits something that never happens")

// ErrTooDeep is for code that has overflowed its stack, which JavaScript cannot catch.
var ErrTooDeep = fmt.Errorf("calls nest deeper than %d", maxCallDepth)
