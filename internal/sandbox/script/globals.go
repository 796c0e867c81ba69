package script

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/grafana/sobek"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

//go:embed prelude.js
var preludeSource string

var prelude = sync.OnceValue(func() *sobek.Program { return sobek.MustCompile("prelude", preludeSource, true) })

// addGlobals gives the runtime what a script can use. It returns the function that starts a script.
func (l *loop) addGlobals() (sobek.Callable, error) {
	api := l.NewObject()
	_ = api.Set("call", l.call) // A new object takes any property.
	_ = api.Set("result", func(call sobek.FunctionCall) sobek.Value { return l.request(nil, call.Argument(0).String()) })
	_ = api.SetPrototype(l.NewDynamicObject(missingMembers{l, "api has no %s; " + whatThereIs}))
	_ = l.Set("api", api)
	_ = l.Set("sleep", l.sleep)
	l.SetImportModuleDynamically(func(referrer any, specifier sobek.Value, promise any) {
		l.FinishLoadingImportModule(referrer, specifier, promise, nil, l.NewError("nothing can be imported; "+whatThereIs))
	})
	l.keepDigitsInParse()
	launch, err := l.runFunction(prelude(), l.ToValue(l.loadWeb))
	if err != nil {
		return nil, err
	}
	start, _ := sobek.AssertFunction(launch)
	return start, nil
}

// runFunction runs a program that is one function, and calls that.
func (l *loop) runFunction(program *sobek.Program, arguments ...sobek.Value) (sobek.Value, error) {
	value, err := l.RunProgram(program)
	if err != nil {
		return nil, err
	}
	function, _ := sobek.AssertFunction(value)
	return function(sobek.Undefined(), arguments...)
}

// call is api.call(endpoint, arguments), or api.call({endpoint, …}) as call_endpoint has it.
func (l *loop) call(call sobek.FunctionCall) sobek.Value {
	var endpoint sobek.Value
	rest := call.Arguments
	if sobek.IsString(call.Argument(0)) {
		endpoint = rest[0]
		rest = rest[1:]
	}
	arguments := jsontext.Value("{}")
	if len(rest) > 0 && !sobek.IsUndefined(rest[0]) && !sobek.IsNull(rest[0]) {
		var err error
		arguments, err = l.ToJSON(rest[0], l.sendable)
		if err != nil {
			panic(err)
		}
	}
	if len(rest) > 1 || arguments.Kind() != '{' {
		panic(l.NewTypeError(`write api.call("GET /pets/{id}", {path: {id}, query, header, body})`))
	}
	if endpoint == nil {
		return l.request(arguments, "")
	}
	if holdsMistake(endpoint.String()) {
		panic(l.NewTypeError("%.200q holds a value that is missing or an object, so nothing was sent; if that text is meant, give it in path or query", endpoint.String()))
	}
	named := rawjson.Quote([]byte(`{"endpoint":`), endpoint.String())
	if len(arguments) > len("{}") {
		named = append(named, ',')
	}
	return l.request(append(named, arguments[1:]...), "")
}

// holdsMistake reports whether a template has put undefined or an object into an endpoint, as in /pets?owner=undefined.
func holdsMistake(endpoint string) bool {
	parts := strings.FieldsFunc(endpoint, func(r rune) bool { return strings.ContainsRune("/?&=", r) })
	return slices.Contains(parts, "undefined") || strings.Contains(endpoint, "[object ")
}

// sendable refuses NaN and Infinity, which JSON would send as null.
func (l *loop) sendable(name, member sobek.Value) sobek.Value {
	if sobek.IsNaN(member) || sobek.IsInfinity(member) {
		panic(l.NewTypeError("the value of %s is %s, so nothing was sent", name, member))
	}
	return l.Readable(name, member)
}

// keepDigitsInParse makes JSON.parse read a long number as a response's would be read.
func (l *loop) keepDigitsInParse() {
	builtin := l.Global("JSON")
	parse, _ := sobek.AssertFunction(builtin.Get("parse"))
	_ = builtin.Set("parse", func(call sobek.FunctionCall) sobek.Value {
		if text := call.Argument(0).String(); len(call.Arguments) == 1 && rawjson.IsValue([]byte(text)) {
			return l.FromJSON(jsontext.Value(text))
		}
		value, err := parse(call.This, call.Arguments...)
		if err != nil {
			panic(err)
		}
		return value
	})
}

func (l *loop) newResponse(response Response) sobek.Value {
	body := l.FromJSON(response.Body)
	if response.Members == nil {
		return body
	}
	if l.responseProto == nil {
		l.responseProto = l.NewDynamicObject(missingMembers{l, "a response has no %s: write const {status, headers, body} = await api.call(…). " +
			"The body is already parsed, and a status other than 2xx throws"})
	}
	object := l.FromJSON(response.Members).ToObject(l.Runtime.Runtime)
	_ = object.DefineDataProperty("body", body, sobek.FLAG_TRUE, sobek.FLAG_TRUE, sobek.FLAG_TRUE) // It is a new object.
	_ = object.SetPrototype(l.responseProto)
	return object
}

// missingMembers is the prototype of api and of a response. It throws for api.get, response.data or response.length,
// which would otherwise be undefined and might silently give a wrong result.
type missingMembers struct {
	*loop
	// message has a %s for the member's name.
	message string
}

// optionalMembers may be missing. The language itself asks for the first two, and only some responses have the rest.
var optionalMembers = []string{"then", "toJSON", "next", "stoppedReason", "pagesFetched", "mode", "stream", "hints", "warnings", "validation", "redacted"}

func (m missingMembers) Get(name string) sobek.Value {
	if slices.Contains(optionalMembers, name) || m.NewObject().Get(name) != nil {
		return nil
	}
	panic(m.NewTypeError(m.message, name))
}

func (missingMembers) Set(string, sobek.Value) bool { return false }
func (missingMembers) Has(string) bool              { return false }
func (missingMembers) Delete(string) bool           { return true }
func (missingMembers) Keys() []string               { return nil }
