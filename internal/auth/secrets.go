package auth

import (
	"encoding/base64"
	"io"
	"slices"
	"sync"
)

const (
	// Mark stands in place of a secret.
	Mark = "[REDACTED]"
	// shortestSecret is the length below which a value would too often be found in ordinary data.
	shortestSecret = 8
)

// Secrets is a set of values that must not be shown. It finds them as they are, in base64, and with
// the escapes of JSON, URLs and HTML. The zero value is empty, and it is safe for concurrent use.
type Secrets struct {
	parent *Secrets

	mu sync.RWMutex
	// list has the longest first, so that a secret within another leaves no part of that one behind.
	// It is replaced, never changed.
	list []secret
}

// Add learns values of 8 characters or more.
func (s *Secrets) Add(values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if len(value) >= shortestSecret && !slices.ContainsFunc(s.list, func(known secret) bool { return known.origin == value }) {
			encoded := base64.RawStdEncoding.EncodeToString([]byte(value))
			s.list = slices.Concat(s.list, []secret{newSecret(value, value), newSecret(encoded, value)})
			slices.SortStableFunc(s.list, func(a, b secret) int { return len(b.text) - len(a.text) })
		}
	}
}

func (s *Secrets) remove(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = slices.DeleteFunc(slices.Clone(s.list), func(known secret) bool { return known.origin == value })
}

func (s *Secrets) all() []secret {
	if s == nil {
		return nil
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	if len(s.list) == 0 {
		return s.parent.all()
	}
	return append(slices.Clip(s.list), s.parent.all()...)
}

// Bytes returns data with a mark in place of each secret, and whether there was one.
func (s *Secrets) Bytes(data []byte) ([]byte, bool) { return scrub(data, s.all()) }

func scrub(data []byte, secrets []secret) (_ []byte, found bool) {
	for _, secret := range secrets {
		if scrubbed := secret.replace(data); scrubbed != nil {
			data, found = scrubbed, true
		}
	}
	return data, found
}

// Text returns text with a mark in place of each secret.
func (s *Secrets) Text(text string) string {
	if secrets := s.all(); len(secrets) > 0 {
		if scrubbed, found := scrub([]byte(text), secrets); found {
			return string(scrubbed)
		}
	}
	return text
}

// Writer returns a writer that scrubs each write on its way to w. The handlers of [log/slog] make one
// write for each record.
func (s *Secrets) Writer(w io.Writer) io.Writer { return scrubbingWriter{s, w} }

type scrubbingWriter struct {
	secrets *Secrets
	to      io.Writer
}

func (w scrubbingWriter) Write(p []byte) (int, error) {
	scrubbed, _ := w.secrets.Bytes(p)
	if _, err := w.to.Write(scrubbed); err != nil {
		return 0, err
	}
	return len(p), nil
}
