package wire

import (
	"bytes"
	"math/big"
	"strconv"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

// maxExponent bounds the zeros that writing out a number may add.
const maxExponent = 400

// parsed returns the value of a JSON text, which is absent if the text is no JSON.
func parsed(text []byte) tree.Node {
	doc, err := tree.ParseJSON("", text)
	if err != nil {
		return tree.Node{}
	}
	return doc.Root()
}

// Unwrapped returns the object that a client has sent as JSON text, and any other value as it is.
// An empty string, with which some clients fill every optional argument, is absent.
func Unwrapped(value tree.Node) tree.Node {
	if value.Kind() == '"' {
		if inner := parsed([]byte(value.Text())); inner.Kind() == '{' || value.Text() == "" {
			return inner
		}
	}
	return value
}

// repaired decodes what a client has sent as a string where the schema allows none.
func repaired(s *jsonschema.Schema, value tree.Node) tree.Node {
	if s == nil || value.Kind() != '"' && !value.IsComposite() {
		return value
	}
	if fixed := s.Repair(value); !bytes.Equal(fixed, value.Raw()) {
		if node := parsed(fixed); node.Exists() {
			return node
		}
	}
	return value
}

// text returns a scalar as it is written outside JSON. An object or an array is JSON text.
func text(value tree.Node) string {
	switch value.Kind() {
	case '{', '[':
		return string(value.Compact())
	case '0':
		return withoutExponent(value.Text())
	default:
		return value.Text()
	}
}

// withoutExponent writes out a number such as 1e+21, which few servers would read in a URL.
func withoutExponent(number string) string {
	at := strings.IndexAny(number, "eE")
	if at < 0 {
		return number
	}
	if exponent, err := strconv.Atoi(number[at+1:]); err != nil || max(exponent, -exponent) > maxExponent {
		return number
	}
	exact, ok := new(big.Rat).SetString(number)
	if !ok {
		return number
	}
	digits, _ := exact.FloatPrec()
	return exact.FloatString(digits)
}
