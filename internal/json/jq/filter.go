package jq

import (
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/itchyny/gojq"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// A filter runs part of an expression on the bytes of v and appends its outputs to m.out. It returns false for
// anything out of the ordinary, such as a type error; the program then starts again in gojq.
type filter func(m *machine, v []byte) bool

// The texts that filters emit. Like every output they are never written to.
var (
	nullText  = jsontext.Value("null")
	trueText  = jsontext.Value("true")
	falseText = jsontext.Value("false")
)

func (m *machine) emit(v []byte) bool {
	m.out = append(m.out, v)
	return true
}

func boolText(b bool) []byte {
	if b {
		return trueText
	}
	return falseText
}

func truthy(v []byte) bool { return v[0] != 'n' && v[0] != 'f' }

// each runs f on v, and calls then with each output. What then emits takes the place of those outputs.
func (m *machine) each(f filter, v []byte, then func(output []byte) bool) bool {
	base := len(m.out)
	if !f(m, v) {
		return false
	}
	top := len(m.out)
	if top == base+1 { // by far the usual case, and it needs nothing moved
		output := m.out[base]
		m.out = m.out[:base]
		return then(output)
	}
	for i := base; i < top; i++ {
		if !then(m.out[i]) {
			return false
		}
	}
	m.out = append(m.out[:base], m.out[top:]...)
	return true
}

func compile(q *gojq.Query) filter { return compilePipeline(stagesOf(q)) }

// compilePipeline hands everything from the first stage without a filter to gojq, which then decodes only what
// reaches that stage.
func compilePipeline(stages []stage) filter {
	if len(stages) == 0 {
		return metered((*machine).emit)
	}
	if names, rest := leadingNames(stages); len(names) > 0 {
		then := compilePipeline(rest)
		return func(m *machine, v []byte) bool {
			v = m.descend(v, names)
			return v != nil && then(m, v)
		}
	}
	first := compileStage(stages[0])
	if first == nil {
		return delegate(join(stages))
	}
	if len(stages) == 1 {
		return metered(first)
	}
	return pipe(metered(first), compilePipeline(stages[1:]))
}

// metered charges a linear run for the value that f reads.
func metered(f filter) filter {
	return func(m *machine, v []byte) bool { return m.spend(len(v)) && f(m, v) }
}

func pipe(first, second filter) filter {
	return func(m *machine, v []byte) bool {
		return m.each(first, v, func(output []byte) bool { return second(m, output) })
	}
}

func delegate(q *gojq.Query) filter {
	in := newInterpreter(q)
	return func(m *machine, v []byte) bool {
		exact, err := in.run(m, v)
		return exact && err == nil
	}
}

// compileStage returns nil if there is no filter for s.
func compileStage(s stage) filter {
	q := s.tree
	switch {
	case s.kind != notStep:
		return s.apply
	case !selfContained(q):
		return nil
	case q.Term == nil:
		return compileOperator(q)
	case len(q.Term.SuffixList) > 0:
		return nil
	}
	if text := constantText(q); text != nil {
		return func(m *machine, _ []byte) bool { return m.emit(text) }
	}
	switch t := q.Term; t.Type {
	case gojq.TermTypeArray:
		if t.Array.Query != nil {
			return collect(compile(t.Array.Query))
		}
	case gojq.TermTypeObject:
		return compileObject(t.Object)
	case gojq.TermTypeFunc:
		return compileCall(t.Func)
	}
	return nil
}

// constantText returns the JSON of a literal that gojq would write back as it is, or nil.
func constantText(q *gojq.Query) []byte {
	if text, ok := constantString(q); ok {
		return rawjson.Quote(nil, text)
	}
	if q.Term == nil || plainTerm(q, q.Term.Type) == nil {
		return nil
	}
	switch q.Term.Type {
	case gojq.TermTypeNull, gojq.TermTypeTrue, gojq.TermTypeFalse:
		return []byte(q.Term.String())
	case gojq.TermTypeNumber, gojq.TermTypeUnary:
		literal := q.Term.String()
		if f, err := strconv.ParseFloat(literal, 64); err == nil && plainNumber(f) && strconv.FormatFloat(f, 'f', -1, 64) == literal {
			return []byte(literal)
		}
	}
	return nil
}

// collect is [f].
func collect(f filter) filter {
	return func(m *machine, v []byte) bool {
		base := len(m.out)
		if !f(m, v) || !m.spendOn(m.out[base:]) {
			return false
		}
		m.out = append(m.out[:base], rawjson.Array(m.out[base:]))
		return true
	}
}

// compileObject covers the objects whose keys are constant and distinct.
func compileObject(object *gojq.Object) filter {
	keys, ok := constantKeys(object)
	if !ok {
		return nil
	}
	labels := make([][]byte, len(keys))
	values := make([]filter, len(keys))
	for i, key := range keys {
		labels[i] = append(rawjson.Quote(nil, key), ':')
		values[i] = metered(step{kind: byName, name: key}.apply)
		if value := object.KeyVals[i].Val; value != nil {
			values[i] = compile(value)
		}
	}
	return func(m *machine, v []byte) bool {
		text := append(make([]byte, 0, 64), '{')
		base := len(m.out)
		for i, value := range values {
			if !value(m, v) || len(m.out) != base+1 || !m.spend(len(labels[i])+len(m.out[base])) {
				return false
			}
			text = append(append(rawjson.Separate(text), labels[i]...), m.out[base]...)
			m.out = m.out[:base]
		}
		return m.emit(append(text, '}'))
	}
}

func constantKeys(object *gojq.Object) (keys []string, ok bool) {
	for _, entry := range object.KeyVals {
		key := entry.Key
		if s := entry.KeyString; s != nil && s.Queries == nil {
			key = s.Str
		} else if key == "" || key[0] == '$' {
			return nil, false
		}
		if slices.Contains(keys, key) {
			return nil, false
		}
		keys = append(keys, key)
	}
	return keys, true
}
