// Package textfile reads files and streams as people save them, up to a limit on their size.
package textfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the size of the largest text.
const MaxBytes = 200 << 20

// ErrTooLarge is the error for a text larger than [MaxBytes].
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
	// Pieces are joined at the end, since a buffer that doubles would hold four times the limit before it fails.
	var pieces [][]byte
	piece := make([]byte, 0, max(size, 0)+bytes.MinRead)
	for total := 0; ; {
		n, err := r.Read(piece[len(piece):cap(piece)])
		piece = piece[:len(piece)+n]
		total += n
		ended := errors.Is(err, io.EOF)
		switch {
		case total > MaxBytes:
			return nil, ErrTooLarge
		case ended && pieces == nil:
			return piece, nil
		case ended:
			return bytes.Join(append(pieces, piece), nil), nil
		case err != nil:
			return nil, err
		case len(piece) == cap(piece):
			pieces = append(pieces, piece)
			piece = make([]byte, 0, min(total, 1<<20))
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

// Below returns a name, which may be absolute, as a clean path within dir, and whether it is one. It does not
// follow symbolic links, so open the file with [os.OpenInRoot].
func Below(dir, name string) (string, bool) {
	if relative, err := filepath.Rel(dir, name); err == nil && filepath.IsAbs(name) {
		name = relative
	}
	return filepath.Clean(name), filepath.IsLocal(name)
}
