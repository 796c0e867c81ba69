package jq

import (
	"encoding/json"
	"fmt"
	"math"
	"strconv"

	"github.com/itchyny/gojq"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// decode turns the valid JSON at b[i] into the values that gojq works on, and returns where it ends.
func decode(b []byte, i int) (v any, end int) {
	switch b[i] {
	case '{':
		object := map[string]any{}
		for i = rawjson.SkipSpace(b, i+1); rawjson.At(b, i) == '"'; i = rawjson.NextToken(b, i) {
			nameEnd := rawjson.ScanString(b, i)
			name := string(rawjson.Unquote(b[i:nameEnd]))
			object[name], i = decode(b, rawjson.NextToken(b, nameEnd))
		}
		return object, i + 1
	case '[':
		array := []any{}
		for i = rawjson.SkipSpace(b, i+1); rawjson.At(b, i) != ']'; i = rawjson.NextToken(b, i) {
			v, i = decode(b, i)
			array = append(array, v)
		}
		return array, i + 1
	}
	end = rawjson.SkipValue(b, i)
	switch b[i] {
	case '"':
		return string(rawjson.Unquote(b[i:end])), end
	case 't', 'f':
		return b[i] == 't', end
	case 'n':
		return nil, end
	}
	if word := rawjson.NonFinite(b[i:end]); word != "" {
		f, _ := strconv.ParseFloat(word, 64)
		return f, end
	}
	return json.Number(b[i:end]), end
}

// An encoder writes the values that gojq returns.
type encoder struct {
	*machine
	constructed shapes
	inexact     bool // whether it has met a number that does not survive as text
}

// roundTrips reports whether f, written as JSON and read again, computes as before. NaN and negative zero do not, and a
// large float would come back as an exact integer.
func roundTrips(f float64) bool {
	return math.Abs(f) < 1<<53 && (f != 0 || !math.Signbit(f))
}

func (e *encoder) append(dst []byte, v any, depth int) (_ []byte, err error) {
	if depth > rawjson.MaxDepth {
		return nil, fmt.Errorf("the result is nested deeper than the limit of %d", rawjson.MaxDepth)
	}
	switch v := v.(type) {
	case string:
		return rawjson.Quote(dst, v), nil
	case json.Number:
		return append(dst, v...), nil
	case float64:
		e.inexact = e.inexact || !roundTrips(v)
		if word := rawjson.NonFiniteWord(v); word != "" && e.isData {
			return append(dst, word...), nil
		}
	case []any:
		dst = append(dst, '[')
		for _, item := range v {
			dst, err = e.append(rawjson.Separate(dst), item, depth+1)
			if err != nil {
				return nil, err
			}
		}
		return append(dst, ']'), nil
	case map[string]any:
		dst = append(dst, '{')
		for _, name := range e.order.names(v, e.constructed, e.item) {
			dst, err = e.append(rawjson.AppendName(dst, name), v[name], depth+1)
			if err != nil {
				return nil, err
			}
		}
		return append(dst, '}'), nil
	}
	text, err := gojq.Marshal(v)
	return append(dst, text...), err
}
