package document

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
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

// ReadText is [ReadBytes] through [Text].
func ReadText(r io.Reader, size int64) ([]byte, error) {
	return ReadBytes(Text(bufio.NewReaderSize(r, int(min(max(size, 4<<10), 128<<10)))), size)
}

// ReadBytes reads all of r, or returns [ErrTooLarge]. The size, if known (else 0 or less), lets it
// refuse at once and allocate once.
func ReadBytes(r io.Reader, size int64) ([]byte, error) {
	if size > MaxBytes {
		return nil, ErrTooLarge
	}
	// Pieces are joined at the end, since a buffer that doubles would hold four times the limit before the refusal.
	var pieces [][]byte
	piece := make([]byte, 0, max(size, 0)+bytes.MinRead)
	for total := 0; ; {
		n, err := r.Read(piece[len(piece):cap(piece)])
		piece, total = piece[:len(piece)+n], total+n
		switch ended := errors.Is(err, io.EOF); {
		case total > MaxBytes:
			return nil, ErrTooLarge
		case ended && pieces == nil:
			return piece, nil
		case ended:
			return bytes.Join(append(pieces, piece), nil), nil
		case err != nil:
			return nil, err
		case len(piece) == cap(piece):
			pieces, piece = append(pieces, piece), make([]byte, 0, min(total, 1<<20))
		}
	}
}

// ReadFile reads the file at path with [ReadText] or [ReadBytes]. Its errors name the file.
func ReadFile(path string, read func(io.Reader, int64) ([]byte, error)) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	data, err := read(file, info.Size())
	if errors.Is(err, ErrTooLarge) {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return data, err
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
