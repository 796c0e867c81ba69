package jq

import (
	"bytes"
	"cmp"
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/itchyny/gojq"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// compileOperator returns nil if there is no filter for the operator of q.
func compileOperator(q *gojq.Query) filter {
	if holds, ok := comparisonOf(q.Op); ok {
		return pairwise(q, func(m *machine, l, r []byte) bool {
			order, ok := m.compare(l, r)
			return ok && m.emit(boolText(holds[order+1]))
		})
	}
	switch q.Op {
	case gojq.OpComma:
		left, right := compile(q.Left), compile(q.Right)
		return func(m *machine, v []byte) bool { return left(m, v) && right(m, v) }
	case gojq.OpAnd, gojq.OpOr:
		return logical(compile(q.Left), compile(q.Right), q.Op == gojq.OpOr)
	case gojq.OpAlt:
		return alternative(compile(q.Left), compile(q.Right))
	case gojq.OpAdd, gojq.OpSub, gojq.OpMul, gojq.OpDiv, gojq.OpMod:
		calculate := delegate(mustParse(".[0] " + q.Op.String() + " .[1]"))
		return pairwise(q, func(m *machine, l, r []byte) bool {
			if f, ok := arithmetic(q.Op, l, r); ok {
				return m.emit(strconv.AppendFloat(nil, f, 'f', -1, 64))
			}
			return calculate(m, rawjson.Array([]jsontext.Value{l, r}))
		})
	}
	return nil
}

// comparisonOf returns whether op holds when its left side is less, equal and greater, and whether it compares at all.
func comparisonOf(op gojq.Operator) (holds [3]bool, ok bool) {
	holds = [3]bool{
		op == gojq.OpNe || op == gojq.OpLt || op == gojq.OpLe,
		op == gojq.OpEq || op == gojq.OpLe || op == gojq.OpGe,
		op == gojq.OpNe || op == gojq.OpGt || op == gojq.OpGe,
	}
	return holds, holds != [3]bool{}
}

// arithmetic covers the numbers for which gojq would use a float64, or get the same from integers.
func arithmetic(op gojq.Operator, l, r []byte) (f float64, ok bool) {
	x, xOK := shortNumber(l)
	y, yOK := shortNumber(r)
	switch op {
	case gojq.OpAdd:
		f = x + y
	case gojq.OpSub:
		f = x - y
	case gojq.OpMul:
		f = x * y
	case gojq.OpDiv:
		f = x / y
	default:
		return 0, false
	}
	return f, xOK && yOK && plainNumber(f)
}

// plainNumber reports whether gojq writes f exactly and without an exponent.
func plainNumber(f float64) bool { return roundTrips(f) && (f == 0 || math.Abs(f) >= 1e-6) }

// pairwise applies an operator to every pair of outputs of its operands, in jq's order.
func pairwise(q *gojq.Query, apply func(m *machine, l, r []byte) bool) filter {
	left, right := compile(q.Left), compile(q.Right)
	return func(m *machine, v []byte) bool {
		return m.each(right, v, func(r []byte) bool {
			return m.each(left, v, func(l []byte) bool { return m.spend(len(l)+len(r)) && apply(m, l, r) })
		})
	}
}

// logical implements "or" if decisive is true, and "and" if it is false.
func logical(left, right filter, decisive bool) filter {
	return func(m *machine, v []byte) bool {
		return m.each(left, v, func(l []byte) bool {
			if truthy(l) == decisive {
				return m.emit(boolText(decisive))
			}
			return m.each(right, v, func(r []byte) bool { return m.emit(boolText(truthy(r))) })
		})
	}
}

func alternative(left, right filter) filter {
	return func(m *machine, v []byte) bool {
		base := len(m.out)
		if !m.each(left, v, func(l []byte) bool { return !truthy(l) || m.emit(l) }) {
			return false
		}
		return len(m.out) > base || right(m, v)
	}
}

// compare orders two values as gojq does, and returns -1, 0 or 1. A linear run refuses to decode long ones.
func (m *machine) compare(l, r []byte) (order int, ok bool) {
	const longestDecoded = 1000
	if l[0] == '"' && r[0] == '"' {
		return bytes.Compare(rawjson.Unquote(l), rawjson.Unquote(r)), true
	}
	if x, ok := shortNumber(l); ok {
		if y, ok := shortNumber(r); ok {
			return cmp.Compare(x, y), true
		}
	}
	if order := cmp.Compare(typeRank(l), typeRank(r)); order != 0 {
		return order, true
	}
	if m.isLinear && len(l)+len(r) > longestDecoded {
		return 0, false
	}
	x, _ := decode(l, 0)
	y, _ := decode(r, 0)
	return gojq.Compare(x, y), true
}

func typeRank(v []byte) int {
	switch v[0] {
	case 'n':
		return 0
	case 'f':
		return 1
	case 't':
		return 2
	case '"':
		return 4
	case '[':
		return 5
	case '{':
		return 6
	}
	return 3
}

// shortNumber returns the value of a number that has too few digits for a float64 to confuse it with another.
func shortNumber(v []byte) (float64, bool) {
	if len(v) > 15 || v[0] > '9' || v[0] == '"' {
		return 0, false
	}
	n := int64(0)
	for _, c := range v {
		if c-'0' > 9 {
			f, err := strconv.ParseFloat(string(v), 64)
			return f, err == nil
		}
		n = n*10 + int64(c-'0')
	}
	return float64(n), true
}
