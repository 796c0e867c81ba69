package jq

import (
	"math"
	"slices"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

type stepKind int

const (
	notStep        stepKind = iota
	byName                  // .name
	byIndex                 // .[from]
	bySlice                 // .[from:to]
	iterate                 // .[]
	iterateIfArray          // the items of an array, and any other value as it is
	iterateKeys             // the keys or indexes of a container; only a plan has this step
)

// toEnd is the upper bound of a slice that has none.
const toEnd = math.MaxInt

// A step is one move along a path.
type step struct {
	kind     stepKind
	name     string
	from, to int
	optional bool
}

// single reports whether a walker that takes the step arrives at one value.
func (s step) single() bool { return s.kind == byName || s.kind == byIndex }

// leadsToOne reports whether each of the steps is single.
func leadsToOne(steps []step) bool {
	return !slices.ContainsFunc(steps, func(s step) bool { return !s.single() })
}

// apply is the filter for one step of a path.
func (s step) apply(m *machine, v []byte) bool {
	switch {
	case s.kind == byName && v[0] == '{':
		if value := m.field(v, s.name); value != nil {
			return m.emit(value)
		}
		return m.emit(nullText)
	case s.kind != byName && v[0] == '[':
		return s.applyToArray(m, v)
	case s.kind == iterateIfArray, s.kind != iterate && v[0] == 'n':
		return m.emit(v)
	}
	// gojq can also iterate over an object and index a string; all else is an error.
	return s.optional && (s.kind == byName || s.kind == iterate && v[0] != '{')
}

func (s step) applyToArray(m *machine, v []byte) bool {
	base := len(m.out)
	for _, item := range rawjson.Children(v) {
		m.emit(item)
		if s.kind == byIndex && len(m.out)-base == s.to {
			break
		}
	}
	items := m.out[base:]
	position := func(i int) int {
		if i < 0 {
			return i + len(items)
		}
		return i
	}
	from, to := position(s.from), min(position(s.to), len(items))
	switch {
	case s.kind == bySlice:
		to = max(to, 0)
		m.out = append(m.out[:base], rawjson.Array(items[min(max(from, 0), to):to]))
	case s.kind == byIndex && from >= 0 && from < len(items):
		m.out = append(m.out[:base], items[from])
	case s.kind == byIndex:
		m.out = append(m.out[:base], nullText)
	}
	return true
}

// descend follows names from v, as .a.b does. It returns nil where a filter would return false.
func (m *machine) descend(v []byte, names []string) []byte {
	for _, name := range names {
		if v[0] == 'n' {
			break
		}
		if v[0] != '{' || !m.spend(len(v)) {
			return nil
		}
		v = m.field(v, name)
		if v == nil {
			return nullText
		}
	}
	return v
}

// field returns the value of the last member of object that has the name, or nil.
func (m *machine) field(object []byte, name string) (value []byte) {
	const maxIndexed = 4 << 10 // An index is quicker, but may take more memory than its object.
	members := m.members
	switch {
	case len(members) > 0 && &object[0] == &m.item[0]:
	case len(object) <= maxIndexed:
		m.innerMembers = m.innerMembers[:0]
		rawjson.ScanData(object, 0, math.MinInt32, &m.innerMembers)
		members = m.innerMembers
	default:
		for quoted, v := range rawjson.Children(object) {
			if isName(quoted, name) {
				value = v
			}
		}
		return value
	}
	for i := len(members) - 1; i >= 0; i-- {
		if f := &members[i]; isName(object[f.Name:f.NameEnd], name) {
			return object[f.Value:f.ValueEnd]
		}
	}
	return nil
}

// isName reports whether a JSON string has the text name. Nearly every other one is too short or begins differently,
// and need not be unquoted.
func isName(quoted []byte, name string) bool {
	return len(quoted) >= len(name)+len(`""`) && (name == "" || quoted[1] == name[0] || quoted[1] == '\\') &&
		string(rawjson.Unquote(quoted)) == name
}
