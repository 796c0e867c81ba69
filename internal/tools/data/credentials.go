package data

import (
	"bytes"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/text/lazy"
	"github.com/apishelf/apishelf/internal/text/rank"
	"github.com/apishelf/apishelf/internal/text/sensitive"
)

// credentialIn describes the credential that it finds at the start of a file, or returns "". It looks
// for a private key, or a secret in an object. Arrays and JSONL records count as data, whatever their
// fields are called.
func credentialIn(head []byte, isLines bool) string {
	if bytes.Contains(head, []byte("PRIVATE KEY-----")) {
		return "a private key"
	}
	if isLines {
		return ""
	}
	head, _ = rawjson.QuoteNonFinite(head)
	dec := jsontext.NewDecoder(bytes.NewBuffer(head), rawjson.Lenient())
	name := ""
	for dec.PeekKind() != 0 {
		if dec.PeekKind() == '[' {
			if dec.SkipValue() != nil {
				break
			}
			continue
		}
		token, err := dec.ReadToken()
		if err != nil {
			break
		}
		_, count := dec.StackIndex(dec.StackDepth())
		switch {
		case token.Kind() != '"':
		case count%2 == 1:
			name = token.String()
		case isSecret(name, token.String()):
			return "in " + name
		}
	}
	return ""
}

// loginInText matches the password of a URL or of a connection string.
var loginInText = lazy.Regexp(`(?i)://[^/\s:@]*:[^/\s@]+@|;\s*(password|pwd|accountkey)=[^;\s]`)

// isSecret tells "api_key": "sk-4f9a1c77" from "sort_key": "created", "nextPageToken": "…" and
// "password": "Enter your password".
func isSecret(name, value string) bool {
	if strings.ContainsAny(value, "@;") && loginInText().MatchString(value) {
		return true
	}
	const shortest = 6
	value = strings.TrimPrefix(value, "Bearer ")
	if len(value) < shortest || strings.ContainsAny(value, " \n") || !strings.ContainsFunc(value, unicode.IsLetter) {
		return false
	}
	words := rank.Words(name)
	if len(words) == 0 || !sensitive.IsWord(words[len(words)-1]) || strings.EqualFold(value, name) {
		return false
	}
	has := func(list string) bool {
		return slices.ContainsFunc(strings.Fields(list), func(word string) bool { return slices.Contains(words, word) })
	}
	switch words[len(words)-1] {
	case "key":
		return has("api access private secret account master encryption signing client app subscription")
	case "session", "sid", "signature", "sig", "pin":
		return false
	case "auth":
		return len(value) >= 2*shortest // Not a method, such as "oauth2".
	default:
		return !has("next page continuation sync prev previous")
	}
}
