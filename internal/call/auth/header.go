package auth

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/rank"
	"github.com/apishelf/apishelf/internal/text/sensitive"
)

// minKeyLength is the length from which a Basic user name is treated as an API key.
const minKeyLength = 20

// ParseHeaders reads lines of the form "Name: value", in which ${NAME} stands for a variable, and
// learns their secrets. Its errors never quote a value.
func (s *Secrets) ParseHeaders(lines []string, lookup func(string) (string, bool)) (http.Header, error) {
	header := http.Header{}
	for _, line := range lines {
		name, written, ok := strings.Cut(line, ":")
		name = strings.TrimSpace(name)
		if !ok || !httpguts.ValidHeaderFieldName(name) {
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
			s.addSentAs(name, expansions...)
		}
		header.Add(name, strings.TrimSpace(value))
	}
	s.AddHeader(header)
	return header, nil
}

// ParseParams is [Secrets.ParseHeaders] for pairs of the form KEY=VALUE.
func (s *Secrets) ParseParams(pairs []string, lookup func(string) (string, bool)) (url.Values, error) {
	params := url.Values{}
	for _, pair := range pairs {
		key, written, _ := strings.Cut(pair, "=")
		value, _, err := expand(written, Options{Lookup: lookup})
		if err != nil {
			return nil, fmt.Errorf("%s: %w", key, err)
		}
		if IsSecretName(key) {
			s.Add(value)
		}
		params.Add(key, value)
	}
	return params, nil
}

// HoldsLiteralSecret reports whether "Name: value" or KEY=VALUE spells out what looks like a credential.
func HoldsLiteralSecret(line string) bool {
	at := strings.IndexAny(line, ":=")
	if at < 0 || strings.Contains(line, "${") {
		return false
	}
	name := strings.TrimSpace(line[:at])
	value := strings.TrimSpace(line[at+1:])
	if line[at] == '=' {
		return IsSecretName(name)
	}
	word, _, isSpaced := strings.Cut(value, " ")
	return IsSecretName(name) || isSpaced && prose.IsOneOf(word, "Bearer", "Basic") || !isPublic(name) && len(value) >= longSecret
}

// IsSecretName reports whether the name of a header or a parameter says that it holds a credential.
func IsSecretName(name string) bool {
	return sensitive.IsName(name) && !strings.HasSuffix(name, "_type") || strings.HasSuffix(name, "assertion")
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
		expanded += before + value
		text = after
		values = append(values, value)
	}
}

// AddHeader learns the values of all headers but those that are known to hold no secret.
func (s *Secrets) AddHeader(header http.Header) {
	for name, values := range header {
		for _, value := range values {
			word, _, _ := strings.Cut(value, " ")
			if !isPublic(name) || prose.IsOneOf(word, "Bearer", "Basic") && word != value {
				s.addField(name, value)
			}
		}
	}
}

// AddQuery is AddHeader for a URL's query.
func (s *Secrets) AddQuery(query url.Values) {
	for name, values := range query {
		for _, value := range values {
			s.addPair(name, value)
		}
	}
}

// AddCookies is AddHeader for cookies.
func (s *Secrets) AddCookies(cookies []*http.Cookie) {
	for _, cookie := range cookies {
		s.addPair(cookie.Name, cookie.Value)
	}
}

// addPair learns a value of a query or a cookie, where a short one such as v=1 is rarely a secret.
func (s *Secrets) addPair(name, value string) {
	if sensitive.IsName(name) || !isPublic(name) && len(value) >= shortSecret {
		s.addSentAs(name, value)
	}
}

// isPublic reports whether a header's value must not be cut out of results: an everyday one such as a
// media type or a date, or the name of a tenant or the like, which the API's data is full of.
func isPublic(name string) bool {
	const (
		everyday = "accept content agent version apiversion language locale timezone date timestamp prefer cache origin referer host " +
			"request correlation trace traceparent"
		owners = "tenant account project org organization organisation workspace team company customer merchant business shop store site " +
			"namespace realm space region zone location environment env stage domain subdomain database schema profile branch instance " +
			"cluster group subscription partner channel brand market marketplace country currency user username email sudo"
	)
	lower := strings.ToLower(name)
	hasCredentialWord := slices.ContainsFunc(strings.Fields("key auth sign hash hmac assertion ticket licen access"), func(word string) bool { return strings.Contains(lower, word) })
	if hasCredentialWord || isSensitive(name) {
		return false
	}
	known := strings.Fields(everyday + " " + owners)
	return slices.ContainsFunc(rank.Words(name), func(word string) bool {
		// A header's name loses its capitals, so "TenantId" arrives as "Tenantid".
		return slices.Contains(known, word) || slices.ContainsFunc([]string{"id", "name", "code", "slug"}, func(ending string) bool {
			return slices.Contains(known, strings.TrimSuffix(word, ending))
		})
	})
}

// addField learns the secret parts of a header's value, as in "Bearer abc" or "session=abc; id=def".
func (s *Secrets) addField(name, value string) {
	word, rest, spaced := strings.Cut(value, " ")
	if !spaced || strings.ContainsFunc(word, func(r rune) bool { return !prose.IsAlphanumeric(r) && r != '-' }) {
		rest = value
	} else if len(rest) < shortSecret {
		s.addSentAs(name, value)
	}
	s.addSentAs(name, rest)
	for _, part := range strings.FieldsFunc(rest, func(r rune) bool { return r == ';' || r == ',' }) {
		if partName, assigned, _ := strings.Cut(part, "="); strings.Trim(assigned, "=") != "" {
			s.addPair(strings.TrimSpace(partName), strings.Trim(assigned, `" `))
		}
	}
	if login, err := base64.StdEncoding.DecodeString(rest); err == nil && strings.EqualFold(word, "Basic") {
		user, password, _ := strings.Cut(string(login), ":")
		s.Add(string(login))
		// Many APIs take their key as the user name, with an empty or a dummy password.
		isDummy := len(password) <= 1
		if !isDummy {
			s.Add(password)
		}
		if isDummy || len(user) >= minKeyLength && !strings.Contains(user, "@") {
			s.Add(user)
		}
	}
}
