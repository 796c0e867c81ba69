package jq

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

const (
	// maxExpression is the length in bytes of the longest expression.
	maxExpression = 32 << 10
	// maxWildcards is how often [*] may stand for [] outside the leading path. Each costs a parse.
	maxWildcards = 50
)

// A Query is a compiled expression. It is safe for concurrent use.
type Query struct {
	source string
	stages []stage
	whole  *program
	// maxSize is the bound of [Query.Bounded], or 0.
	maxSize int
}

// Compile checks an expression, so that a mistake in it shows before there is any input. An empty one means ".".
func Compile(expr string) (*Query, error) {
	if len(expr) > maxExpression {
		return nil, fmt.Errorf("invalid jq expression: it is longer than the limit of %d KB", maxExpression>>10)
	}
	tree, err := parse(cmp.Or(strings.TrimSpace(expr), "."))
	if err != nil {
		return nil, err
	}
	if _, err := compileWithGojq(tree); err != nil {
		return nil, fmt.Errorf("invalid jq expression: %w", err)
	}
	q := newQuery(stagesOf(tree))
	q.source = expr
	return q, nil
}

// String returns the expression that [Compile] was given.
func (q *Query) String() string { return q.source }

func newQuery(stages []stage) *Query {
	return &Query{stages: stages, whole: newProgram(stages)}
}

// Items returns a query for the items that q stands for: those of the array that it gives, or, if it iterates
// or gives something else, its own outputs. So $.orders and $.orders[*] have the same items.
func (q *Query) Items() *Query {
	if slices.ContainsFunc(q.stages, func(s stage) bool { return s.kind == iterate }) {
		return q
	}
	last := stage{mustParse(`if type == "array" then .[] end`), step{kind: iterateIfArray, to: toEnd}}
	return newQuery(append(slices.Clip(q.stages), last))
}

// Listing returns [Query.Items] if q is only a path, so that a large array is streamed instead of loaded whole.
func (q *Query) Listing() *Query {
	if !isPath(q.stages) {
		return q
	}
	return q.Items()
}

// Then returns the query q | next.
func (q *Query) Then(next *Query) *Query { return newQuery(slices.Concat(q.stages, next.stages)) }

// Run applies the query to one JSON value and returns its outputs as compact JSON.
func (q *Query) Run(input []byte) ([]jsontext.Value, error) {
	return q.run(&machine{ctx: context.Background()}, input)
}

// RunLinear is [Query.Run] within a small multiple of the input's size, in both time and memory.
// It returns false if the query needs more than that, or fails.
func (q *Query) RunLinear(input []byte) ([]jsontext.Value, bool) {
	const baseFuel, passes = 1 << 20, 32
	outputs, err := q.run(&machine{isLinear: true, fuel: baseFuel + passes*len(input)}, input)
	return outputs, err == nil
}

func (q *Query) run(m *machine, input []byte) ([]jsontext.Value, error) {
	input = validUTF8(input)
	if !rawjson.IsValue(input) {
		end := rawjson.ScanValue(input, rawjson.SkipSpace(input, 0), 0, nil)
		return nil, fmt.Errorf("the input is not JSON: %s", diagnose(input, end))
	}
	m.item = bytes.TrimSpace(input)
	if err := q.whole.run(m, m.item); err != nil && !errors.Is(err, errStop) {
		return nil, err
	}
	if !m.spendOn(m.out) {
		return nil, errNotLinear
	}
	for i, v := range m.out {
		m.out[i] = rawjson.Compact(v)
	}
	return m.out, nil
}

// validUTF8 replaces invalid bytes instead of failing, since the caller cannot correct an API's response.
func validUTF8(b []byte) []byte {
	if utf8.Valid(b) {
		return b
	}
	return bytes.ToValidUTF8(b, []byte(string(utf8.RuneError)))
}
