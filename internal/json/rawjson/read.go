package rawjson

import (
	"bytes"
	"iter"
	"math"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// The functions in this file read JSON that is known to be valid, if only for [ScanData], and has no space around it.

// Children yields the quoted names and the values of an object, or the items of an array with nil names.
func Children(v jsontext.Value) iter.Seq2[jsontext.Value, jsontext.Value] {
	return func(yield func(name, value jsontext.Value) bool) {
		if v[0] != '{' && v[0] != '[' {
			return
		}
		for i := SkipSpace(v, 1); i < len(v)-1; {
			var name jsontext.Value
			if v[0] == '{' {
				end := ScanString(v, i)
				name = v[i:end]
				i = NextToken(v, end)
			}
			end := SkipValue(v, i)
			if !yield(name, v[i:end]) {
				return
			}
			i = NextToken(v, end)
		}
	}
}

// SkipValue returns the end of the value at b[i]. It ignores [MaxDepth], as a query may nest its input deeper.
func SkipValue(b []byte, i int) int { return ScanData(b, i, math.MinInt32, nil) }

// NextToken passes over space and a comma or colon.
func NextToken(b []byte, i int) int {
	i = SkipSpace(b, i)
	if At(b, i) == ',' || At(b, i) == ':' {
		return SkipSpace(b, i+1)
	}
	return i
}

// Compact returns a copy of v, which must be valid JSON, without the space between its tokens.
func Compact(v jsontext.Value) jsontext.Value {
	out := make(jsontext.Value, 0, len(v))
	for i := SkipSpace(v, 0); i < len(v); i = SkipSpace(v, i) {
		start := i
		for i < len(v) && v[i] > ' ' {
			if v[i] == '"' {
				i = ScanString(v, i)
			} else {
				i++
			}
		}
		out = append(out, v[start:i]...)
	}
	return out
}

// Unquote returns the text of a JSON string, which may share its memory.
func Unquote(s jsontext.Value) []byte {
	if !hasBackslash(s) {
		return s[1 : len(s)-1]
	}
	text, _ := jsontext.AppendUnquote(nil, s) // half a surrogate pair becomes U+FFFD
	return text
}

func hasBackslash(s []byte) bool {
	const short = 16 // For most names and many values, a loop is quicker than a call into assembly.
	if len(s) <= short {
		return slices.Contains(s, '\\')
	}
	return bytes.IndexByte(s, '\\') >= 0
}

// Array returns the JSON array of the items.
func Array(items []jsontext.Value) jsontext.Value {
	size := len("[]")
	for _, item := range items {
		size += len(item) + len(",")
	}
	array := append(make([]byte, 0, size), '[')
	for _, item := range items {
		array = append(Separate(array), item...)
	}
	return append(array, ']')
}
