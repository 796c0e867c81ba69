package auth

import (
	"bytes"
	"encoding/base64"
	"io"
	"slices"
	"sync"
)

const (
	// Mark stands in place of a secret.
	Mark = "[REDACTED]"
	// shortSecret is the length below which a value is too often ordinary data. It is masked only
	// after a name that says what it is.
	shortSecret = 8
	// longSecret is the length from which a value is masked even inside a longer word or number.
	longSecret = 16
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

// Add learns values. An empty one is ignored.
func (s *Secrets) Add(values ...string) { s.addSentAs("", values...) }

// addSentAs learns values that travel in a header, parameter or cookie of the given name.
func (s *Secrets) addSentAs(name string, values ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, value := range values {
		if value == "" || slices.ContainsFunc(s.list, func(known secret) bool { return known.original == value && known.sentAs == name }) {
			continue
		}
		forms := []secret{newSecret(value, value, name)}
		if len(value) >= shortSecret {
			forms = append(forms, newSecret(base64.RawStdEncoding.EncodeToString([]byte(value)), value, name))
		}
		s.list = slices.Concat(s.list, forms)
		slices.SortStableFunc(s.list, func(a, b secret) int { return len(b.text) - len(a.text) })
	}
}

// Remove forgets a value that no API can send back any more.
func (s *Secrets) Remove(value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list = slices.DeleteFunc(slices.Clone(s.list), func(known secret) bool { return known.original == value })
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

// Bytes returns text with a mark in place of each secret, and whether there was one.
func (s *Secrets) Bytes(data []byte) ([]byte, bool) { return scrub("", data, s.all()) }

// scrub masks the value of a field. The field's name may be empty.
func scrub(field string, data []byte, secrets []secret) (_ []byte, found bool) {
	for _, secret := range secrets {
		if scrubbed := secret.replace(field, data); scrubbed != nil {
			data = scrubbed
			found = true
		}
	}
	return data, found
}

// Text returns text with a mark in place of each secret.
func (s *Secrets) Text(text string) string { return s.Field("", text) }

// Field is Text for the value of a header or parameter.
func (s *Secrets) Field(name, value string) string {
	if secrets := s.all(); len(secrets) > 0 {
		if scrubbed, found := scrub(name, []byte(value), secrets); found {
			return string(scrubbed)
		}
	}
	return value
}

// AreIn reports whether binary data holds a secret. Unlike in text, a match need not be a whole word.
func (s *Secrets) AreIn(data []byte) bool {
	return slices.ContainsFunc(s.all(), func(known secret) bool {
		return len(known.text) >= shortSecret && bytes.Contains(data, known.text) || known.replace("", data) != nil
	})
}

// HoldsMark reports whether data holds the [Mark], in any of the spellings that a secret may have.
func HoldsMark(data []byte) bool {
	mark := newSecret(Mark, Mark, "")
	return mark.replace("", data) != nil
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
