package document

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrTooLarge is the refusal of a text past [MaxBytes].
var ErrTooLarge = fmt.Errorf("larger than the limit of %d MB", MaxBytes>>20)

// Text returns r as UTF-8: a byte order mark is dropped, and UTF-16 that starts with one is converted.
func Text(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadText reads all of r through [Text], or returns [ErrTooLarge]. The size, if known (else 0 or
// less), lets it refuse at once and allocate once.
func ReadText(r io.Reader, size int64) ([]byte, error) {
	if size > MaxBytes {
		return nil, ErrTooLarge
	}
	// Buffer.Grow would clear the memory first, which costs more than the read.
	text := bytes.NewBuffer(make([]byte, 0, max(size, 0)+bytes.MinRead))
	buffered := bufio.NewReaderSize(r, int(min(max(size, 4<<10), 128<<10)))
	if _, err := text.ReadFrom(io.LimitReader(Text(buffered), MaxBytes+1)); err != nil {
		return nil, err
	}
	if text.Len() > MaxBytes {
		return nil, ErrTooLarge
	}
	return text.Bytes(), nil
}

// checkText refuses what is plainly no document, or could only be read by guessing its encoding.
func checkText(location string, text []byte) error {
	switch trimmed := bytes.TrimSpace(text); {
	case len(trimmed) == 0:
		return &SyntaxError{Location: location, Problem: "is empty"}
	case trimmed[0] == '<' && !bytes.HasPrefix(trimmed, []byte("<<")):
		return &SyntaxError{Location: location, Problem: explainMarkup(trimmed)}
	}
	return CheckEncoding(location, text)
}

// CheckEncoding refuses text from [ReadText] that could only be read by guessing its encoding.
func CheckEncoding(location string, text []byte) error {
	const fix = "; save it as UTF-8"
	if bytes.IndexByte(text[:min(len(text), 512)], 0) >= 0 {
		return &SyntaxError{Location: location, Problem: "is binary, or UTF-16 without a byte order mark" + fix}
	}
	if utf8.Valid(text) {
		return nil
	}
	_, offset, _ := transform.Bytes(encoding.UTF8Validator, text)
	return syntaxErrorAt(location, text, offset, fmt.Sprintf("byte 0x%02X is not UTF-8 (Windows-1252, perhaps)%s", text[offset], fix))
}
