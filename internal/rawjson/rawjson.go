// Package rawjson writes JSON from pieces that are passed on as they came.
//
// Specs and responses hold repeated names and broken UTF-8, and neither may cost a caller its answer.
package rawjson

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Lenient returns the options that accept repeated names and replace what is not UTF-8.
func Lenient() json.Options {
	return json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// Marshal writes a value leniently, with the keys of its maps in order.
func Marshal(value any) (jsontext.Value, error) {
	return json.Marshal(value, json.Deterministic(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// MustMarshal is [Marshal] for a value that holds nothing which cannot be written.
func MustMarshal(value any) jsontext.Value {
	encoded, err := Marshal(value)
	if err != nil {
		panic("rawjson: " + err.Error())
	}
	return encoded
}

// Quote appends text as a JSON string. What is not UTF-8 becomes U+FFFD.
func Quote[Text ~string | ~[]byte](dst []byte, text Text) jsontext.Value {
	dst, _ = jsontext.AppendQuote(dst, text) // The error only says that it replaced something.
	return dst
}

// Separate appends a comma, unless dst has just opened an array or an object.
func Separate(dst []byte) []byte {
	if last := dst[len(dst)-1]; last == '[' || last == '{' {
		return dst
	}
	return append(dst, ',')
}
