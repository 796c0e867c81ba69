package rawjson

import (
	"bytes"
	"math"

	"github.com/go-json-experiment/json/jsontext"
)

// JSON has no words for these numbers, but Python writes them so, and jq and DuckDB read them.
const (
	nan           = "NaN"
	infinity      = "Infinity"
	minusInfinity = "-Infinity"
)

// NonFinite returns the word that b begins with, if that is NaN, Infinity or -Infinity, or else "".
func NonFinite(b []byte) string {
	for _, word := range [...]string{nan, infinity, minusInfinity} {
		if At(b, 0) == word[0] && scanWord(b, 0, word) > 0 {
			return word
		}
	}
	return ""
}

// NonFiniteWord returns the word for f, or "" if JSON can write it.
func NonFiniteWord(f float64) string {
	switch {
	case math.IsNaN(f):
		return nan
	case math.IsInf(f, 1):
		return infinity
	case math.IsInf(f, -1):
		return minusInfinity
	}
	return ""
}

// QuoteNonFinite makes JSON of what [ScanData] accepts: NaN becomes "NaN". It reports whether there was such a word.
func QuoteNonFinite(v jsontext.Value) (jsontext.Value, bool) {
	return replaceNonFinite(v, func(word string) string { return `"` + word + `"` })
}

// ClampNonFinite is like [QuoteNonFinite], but writes what jq does: null for NaN, and the largest double for Infinity.
func ClampNonFinite(v jsontext.Value) (jsontext.Value, bool) {
	const largest = "1.7976931348623157e+308"
	return replaceNonFinite(v, func(word string) string {
		switch word {
		case infinity:
			return largest
		case minusInfinity:
			return "-" + largest
		}
		return "null"
	})
}

// replaceNonFinite also takes a text that is cut short.
func replaceNonFinite(v jsontext.Value, spell func(word string) string) (jsontext.Value, bool) {
	if !bytes.Contains(v, []byte(nan)) && !bytes.Contains(v, []byte(infinity)) {
		return v, false
	}
	var replaced jsontext.Value
	copied := 0
	for i := 0; i >= 0 && i < len(v); {
		switch word := NonFinite(v[i:]); {
		case word != "":
			replaced = append(append(replaced, v[copied:i]...), spell(word)...)
			i += len(word)
			copied = i
		case v[i] == '"':
			i = ScanString(v, i)
		default:
			i++
		}
	}
	return append(replaced, v[copied:]...), copied > 0
}
