package auth

import (
	"bytes"
	"encoding/hex"
	"html"
	"iter"
	"slices"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/apishelf/apishelf/internal/text/prose"
)

const maxReadings = 16

// A secret is a text to find however an API has escaped it. Encoders disagree on which characters to
// escape and how, so each character is matched in any of its spellings.
type secret struct {
	text []byte
	// first is its first character.
	first []byte
	// anchor is the longest run of letters and digits, which encoders leave alone.
	anchor []byte
	// original is the secret as it was added. Text is either that or its base64.
	original string
	// sentAs names the header, parameter or cookie that carries it. It may be empty.
	sentAs string
}

func newSecret(text, original, sentAs string) secret {
	s := secret{text: []byte(text), original: original, sentAs: sentAs}
	_, size := utf8.DecodeRune(s.text)
	s.first = s.text[:size]
	for run := range bytes.FieldsFuncSeq(s.text, func(r rune) bool { return !prose.IsAlphanumeric(r) }) {
		if len(run) > len(s.anchor) {
			s.anchor = run
		}
	}
	return s
}

// replace returns a copy of a field's value with a mark for each occurrence that counts, or nil if there is none.
func (s secret) replace(field string, data []byte) []byte {
	var out []byte
	copied := 0
	for start, end := range s.occurrences(data) {
		if s.isRealMatch(field, data[:start], data[end:]) {
			out = append(out, data[copied:start]...)
			out = append(out, Mark...)
			copied = end
		}
	}
	if out == nil {
		return nil
	}
	return append(out, data[copied:]...)
}

// occurrences yields the start and end of each spelling of the secret in data.
func (s secret) occurrences(data []byte) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		// JSON may escape even letters, and then no anchor shows.
		if !bytes.Contains(data, s.anchor) && !bytes.Contains(data, []byte(`\u00`)) {
			return
		}
		for i := 0; i < len(data); i++ {
			if c := data[i]; c != s.text[0] && c != '\\' && c != '%' && c != '&' && c != '+' {
				continue
			}
			n := s.lengthAt(data[i:])
			if n > 0 && !yield(i, i+n) {
				return
			}
			i += max(n-1, 0)
		}
	}
}

// occursIn reports whether data holds any spelling of the secret, whether that counts or not.
func (s secret) occursIn(data []byte) bool {
	for range s.occurrences(data) {
		return true
	}
	return false
}

// lengthAt returns the length of the occurrence that data starts with, or 0.
func (s secret) lengthAt(data []byte) int {
	if bytes.HasPrefix(data, s.text) {
		return len(s.text)
	}
	if charLengths(data, s.first) == [2]int{} {
		return 0
	}
	// A backslash or a percent sign may be itself or start an escape, so a few readings are followed at once.
	var buffers [2][maxReadings]int
	ends := append(buffers[0][:0], 0)
	next := buffers[1][:0]
	for rest := s.text; len(rest) > 0; {
		_, size := utf8.DecodeRune(rest)
		for _, end := range ends {
			for _, n := range charLengths(data[end:], rest[:size]) {
				if n > 0 && len(next) < maxReadings && !slices.Contains(next, end+n) {
					next = append(next, end+n)
				}
			}
		}
		rest = rest[size:]
		if len(next) == 0 {
			return 0
		}
		ends, next = next, ends[:0]
	}
	return slices.Max(ends)
}

// charLengths returns how many bytes one character takes at the start of data: unescaped, and escaped. A form
// that does not match has length 0.
func charLengths(data, char []byte) (lengths [2]int) {
	if bytes.HasPrefix(data, char) {
		lengths[0] = len(char)
	}
	if len(data) == 0 {
		return lengths
	}
	switch data[0] {
	case '%':
		lengths[1] = percentEncoded(data, char)
	case '\\':
		lengths[1] = backslashed(data, char)
	case '&':
		end := bytes.IndexByte(data[:min(len(data), len("&#x10FFFF;"))], ';') + 1
		if html.UnescapeString(string(data[:end])) == string(char) {
			lengths[1] = end
		}
	case '+':
		if char[0] == ' ' {
			lengths[1] = 1
		}
	}
	return lengths
}

func percentEncoded(data, char []byte) int {
	n := 0
	for _, c := range char {
		if !bytes.HasPrefix(data[n:], []byte("%")) {
			return 0
		}
		// A URL within a URL is encoded twice.
		n++
		if c != '%' && bytes.HasPrefix(data[n:], []byte("25")) {
			n += 2
		}
		if !startsWithHex(data[n:], c) {
			return 0
		}
		n += 2
	}
	return n
}

func backslashed(data, char []byte) int {
	// JSON within JSON has up to three backslashes where JSON has one.
	head := data[:min(len(data), 3)]
	n := len(head) - len(bytes.TrimLeft(head, `\`))
	r, _ := utf8.DecodeRune(char)
	switch {
	case r == '\\' && n > 1:
		return 2
	case strings.ContainsRune(`/"'`, r) && bytes.HasPrefix(data[n:], char):
		return n + 1
	}
	n--
	for _, unit := range utf16.AppendRune(make([]uint16, 0, 2), r) {
		if !bytes.HasPrefix(data[n:], []byte(`\u`)) || !startsWithHex(data[n+2:], byte(unit>>8)) || !startsWithHex(data[n+4:], byte(unit)) {
			return 0
		}
		n += len(`\u0000`)
	}
	return n
}

func startsWithHex(data []byte, want byte) bool {
	var got [1]byte
	n, _ := hex.Decode(got[:], data[:min(len(data), 2)]) // A fault decodes nothing.
	return n == 1 && got[0] == want
}
