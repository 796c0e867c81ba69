package jq

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/itchyny/gojq"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// compileCall returns nil if there is no filter for the function.
func compileCall(call *gojq.Func) filter {
	everyItem := step{kind: iterate}.apply
	switch call.Name + "/" + strconv.Itoa(len(call.Args)) {
	case "select/1":
		return selector(call.Args[0])
	case "map/1":
		return collect(pipe(everyItem, compile(call.Args[0])))
	case "any/1", "all/1":
		return quantifier(pipe(everyItem, compile(call.Args[0])), call.Name == "any")
	case "any/2", "all/2":
		// A filter takes every output before it answers, so the generator must be one that is sure to end.
		if path := stagesOf(call.Args[0]); isPath(path) {
			return quantifier(pipe(compilePipeline(path), compile(call.Args[1])), call.Name == "any")
		}
	case "not/0":
		return func(m *machine, v []byte) bool { return m.emit(boolText(!truthy(v))) }
	case "length/0":
		return length
	case "has/1", "startswith/1", "endswith/1", "contains/1", "test/1":
		if argument, ok := constantString(call.Args[0]); ok {
			return compileTest(call.Name, argument)
		}
	}
	return nil
}

// selector implements select.
func selector(q *gojq.Query) filter {
	if test := compileCondition(q); test != nil {
		return func(m *machine, v []byte) bool {
			holds, ok := test(m, v)
			return ok && (!holds || m.emit(v))
		}
	}
	verdicts := compile(q)
	return func(m *machine, v []byte) bool {
		return m.each(verdicts, v, func(verdict []byte) bool { return !truthy(verdict) || m.emit(v) })
	}
}

// compileTest covers the functions that test their input against a string.
func compileTest(name, argument string) filter {
	part := []byte(argument)
	var holds func(text []byte) bool
	switch name {
	case "has":
		return func(m *machine, v []byte) bool { return v[0] == '{' && m.emit(boolText(m.field(v, argument) != nil)) }
	case "startswith":
		holds = func(text []byte) bool { return bytes.HasPrefix(text, part) }
	case "endswith":
		holds = func(text []byte) bool { return bytes.HasSuffix(text, part) }
	case "contains":
		holds = func(text []byte) bool { return bytes.Contains(text, part) }
	default:
		return matcher(argument)
	}
	return func(m *machine, v []byte) bool { return v[0] == '"' && m.emit(boolText(holds(rawjson.Unquote(v)))) }
}

// matcher implements test. A linear run does not even compile the pattern, which alone can take 100 MB.
func matcher(pattern string) filter {
	compiled := sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(pattern) })
	return func(m *machine, v []byte) bool {
		if m.isLinear || v[0] != '"' {
			return false
		}
		re, err := compiled()
		return err == nil && m.emit(boolText(re.Match(rawjson.Unquote(v))))
	}
}

// quantifier implements any if decisive is true, and all if it is false.
func quantifier(verdicts filter, decisive bool) filter {
	return func(m *machine, v []byte) bool {
		base := len(m.out)
		if !verdicts(m, v) {
			return false
		}
		decided := slices.ContainsFunc(m.out[base:], func(verdict jsontext.Value) bool { return truthy(verdict) == decisive })
		m.out = append(m.out[:base], boolText(decided == decisive))
		return true
	}
}

func length(m *machine, v []byte) bool {
	n := 0
	switch v[0] {
	case 'n':
	case '"':
		n = utf8.RuneCount(rawjson.Unquote(v))
	case '[':
		for range rawjson.Children(v) {
			n++
		}
	default:
		return false
	}
	return m.emit(strconv.AppendInt(nil, int64(n), 10))
}
