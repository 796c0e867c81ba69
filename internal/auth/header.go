package auth

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/apishelf/apishelf/internal/prose"
)

// keyLike is the length from which a user name is taken for a key.
const keyLike = 20

// ParseHeaders reads lines of the form "Name: value", in which ${NAME} stands for a variable, and
// learns their secrets. Its errors never quote a value.
func (s *Secrets) ParseHeaders(lines []string, lookup func(string) (string, bool)) (http.Header, error) {
	header := http.Header{}
	for _, line := range lines {
		name, written, ok := strings.Cut(line, ":")
		if name = strings.TrimSpace(name); !ok || !httpguts.ValidHeaderFieldName(name) {
			return nil, errors.New("a header must be written as 'Name: value'")
		}
		value, expansions, err := expand(written, Options{Lookup: lookup})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		if !httpguts.ValidHeaderFieldValue(value) {
			return nil, fmt.Errorf("%s: the value holds a line break or another control character", name)
		}
		if !isPublic(name) {
			s.Add(expansions...)
		}
		header.Add(name, strings.TrimSpace(value))
	}
	s.AddHeader(header)
	return header, nil
}

// expand replaces each ${NAME}. Unlike [os.Expand] it leaves a lone $ alone, as passwords have them.
func expand(text string, variables Options) (expanded string, values []string, err error) {
	for {
		before, rest, opened := strings.Cut(text, "${")
		name, after, closed := strings.Cut(rest, "}")
		if !opened || !closed {
			return expanded + text, values, nil
		}
		value := variables.get(name)
		if value == "" {
			return "", nil, fmt.Errorf("the variable %s is not set", name)
		}
		expanded, text, values = expanded+before+value, after, append(values, value)
	}
}

// AddHeader learns the values of all headers but those that are known to hold no secret.
func (s *Secrets) AddHeader(header http.Header) {
	for name, values := range header {
		if !isPublic(name) {
			for _, value := range values {
				s.addField(value)
			}
		}
	}
}

// isPublic reports whether a header's value is an everyday one, such as a media type or a date, that
// must not be cut out of results.
func isPublic(name string) bool {
	name = strings.ToLower(name)
	everyday := []string{
		"accept", "content", "agent", "version", "apiversion", "language", "locale", "timezone", "date", "timestamp",
		"prefer", "cache", "origin", "referer", "host", "request", "correlation", "trace", "traceparent",
	}
	if isSensitive(name) || strings.Contains(name, "key") || strings.Contains(name, "auth") || strings.Contains(name, "sign") {
		return false
	}
	return slices.ContainsFunc(strings.FieldsFunc(name, func(r rune) bool { return !prose.IsAlphanumeric(r) }),
		func(word string) bool { return slices.Contains(everyday, word) })
}

// addField learns the secret parts of a header's value, as in "Bearer abc" or "session=abc; id=def".
func (s *Secrets) addField(value string) {
	word, rest, spaced := strings.Cut(value, " ")
	if !spaced || strings.ContainsFunc(word, func(r rune) bool { return !prose.IsAlphanumeric(r) && r != '-' }) {
		rest = value
	} else if len(rest) < shortestSecret {
		s.Add(value)
	}
	s.Add(rest)
	for _, part := range strings.FieldsFunc(rest, func(r rune) bool { return r == ';' || r == ',' }) {
		if _, assigned, _ := strings.Cut(part, "="); strings.Trim(assigned, "=") != "" {
			s.Add(strings.Trim(assigned, `" `))
		}
	}
	if login, err := base64.StdEncoding.DecodeString(rest); err == nil && strings.EqualFold(word, "Basic") {
		user, password, _ := strings.Cut(string(login), ":")
		// Many APIs take their key as the user name, with an empty or a dummy password.
		if s.Add(string(login), password); len(password) <= 1 || len(user) >= keyLike && !strings.Contains(user, "@") {
			s.Add(user)
		}
	}
}
