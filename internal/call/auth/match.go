package auth

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/apishelf/apishelf/internal/text/lazy"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/rank"
	"github.com/apishelf/apishelf/internal/text/sensitive"
)

// isRealMatch reports whether a match is really the secret, and not data that happens to hold the same characters.
// Field names the value that it is in, and before and after are the text around it.
func (s secret) isRealMatch(field string, before, after []byte) bool {
	switch {
	case len(s.text) >= longSecret:
		return true
	case s.continuesFrom(before) || s.continuesInto(after):
		return false
	case len(s.text) >= shortSecret:
		return true
	default:
		return s.isNamedBy(field) || s.isNamedBy(lastName(before))
	}
}

// finalEscape matches an escape that ends in a letter or digit, as \n and %20 do.
var finalEscape = lazy.Regexp(`(\\[bfnrt]|\\u[0-9a-fA-F]{4}|%(25)?[0-9a-fA-F]{2})$`)

// continuesFrom reports whether the secret would be the end of a longer word or number.
func (s secret) continuesFrom(before []byte) bool {
	if len(before) == 0 || !prose.IsAlphanumeric(rune(s.text[0])) {
		return false
	}
	before = before[max(0, len(before)-len(`\u0000`)):]
	if whole, isFraction := bytes.CutSuffix(before, []byte(".")); isFraction && len(whole) > 0 {
		return s.isNumber() && unicode.IsDigit(rune(whole[len(whole)-1]))
	}
	return prose.IsAlphanumeric(rune(before[len(before)-1])) && !finalEscape().Match(before)
}

// continuesInto reports whether the secret would be the start of a longer word or number.
func (s secret) continuesInto(after []byte) bool {
	if len(after) == 0 || !prose.IsAlphanumeric(rune(s.text[len(s.text)-1])) {
		return false
	}
	if len(after) > 1 && after[0] == '.' {
		return s.isNumber() && unicode.IsDigit(rune(after[1]))
	}
	return prose.IsAlphanumeric(rune(after[0]))
}

func (s secret) isNumber() bool { return prose.IsDigits(string(s.text)) }

func (s secret) isNamedBy(name string) bool {
	if name == "" {
		return false
	}
	// Servers echo "X-Pin" as "x_pin" or "HTTP_X_PIN".
	words := rank.Words(name)
	own := rank.Words(s.sentAs)
	echoes := len(own) > 0 && (slices.Equal(words, own) || slices.Equal(words, slices.Concat([]string{"http"}, own)))
	return echoes || strings.EqualFold(name, s.sentAs) || sensitive.IsName(name)
}

var escapedPunctuation = strings.NewReplacer("%3D", "=", "%3d", "=", "&quot;", `"`, "&#34;", `"`)

// lastName returns the name that text ends with, as the "pin" of `pin=`, `"pin": ["` and `<pin>`.
func lastName(text []byte) string {
	const lookBack = 80
	tail := string(text[max(0, len(text)-lookBack):])
	tail = escapedPunctuation.Replace(tail)
	tail = strings.TrimRight(tail, ` "'\:=>[`)
	start := strings.LastIndexFunc(tail, func(r rune) bool { return !prose.IsAlphanumeric(r) && r != '-' && r != '_' })
	return tail[start+1:]
}
