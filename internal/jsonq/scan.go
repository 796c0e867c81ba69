package jsonq

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math/bits"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
)

// The scan functions check the JSON that starts at b[i] and return the offset just past it. When it is broken
// they return ^offset of the fault, which is negative. They exist because every byte of a data file passes
// through them, and they are about three times as fast as jsontext, which still words the errors.

const maxDepth = 1000

// A member locates one name, with its quotes, and its value.
type member struct {
	name, nameEnd, value, valueEnd int
}

func skipSpace(b []byte, i int) int {
	for i < len(b) && b[i] <= ' ' && (b[i] == ' ' || b[i] == '\n' || b[i] == '\t' || b[i] == '\r') {
		i++
	}
	return i
}

// scanValue also appends to index, if that is not nil, the members of an object.
func scanValue(b []byte, i, depth int, index *[]member) int {
	if i >= len(b) {
		return ^i
	}
	switch b[i] {
	case '"':
		return scanString(b, i)
	case '{':
		return scanObject(b, i, depth+1, index)
	case '[':
		return scanArray(b, i, depth+1)
	case 't':
		return scanWord(b, i, "true")
	case 'f':
		return scanWord(b, i, "false")
	case 'n':
		return scanWord(b, i, "null")
	}
	return scanNumber(b, i)
}

func scanObject(b []byte, i, depth int, index *[]member) int {
	if depth > maxDepth {
		return ^i
	}
	if i = skipSpace(b, i+1); at(b, i) == '}' {
		return i + 1
	}
	for at(b, i) == '"' {
		name, nameEnd := i, scanName(b, i)
		if nameEnd < 0 {
			return nameEnd
		}
		if i = skipSpace(b, nameEnd); at(b, i) != ':' {
			break
		}
		value := skipSpace(b, i+1)
		if i = scanValue(b, value, depth, nil); i < 0 {
			return i
		}
		if index != nil {
			*index = append(*index, member{name, nameEnd, value, i})
		}
		if i = skipSpace(b, i); at(b, i) == '}' {
			return i + 1
		} else if at(b, i) != ',' {
			break
		}
		i = skipSpace(b, i+1)
	}
	return ^i
}

func scanArray(b []byte, i, depth int) int {
	if depth > maxDepth {
		return ^i
	}
	if i = skipSpace(b, i+1); at(b, i) == ']' {
		return i + 1
	}
	for {
		if i = scanValue(b, i, depth, nil); i < 0 {
			return i
		}
		if i = skipSpace(b, i); at(b, i) == ']' {
			return i + 1
		} else if at(b, i) != ',' {
			return ^i
		}
		i = skipSpace(b, i+1)
	}
}

// scanName is scanString for names. They are short and repeat from record to record, so the processor
// predicts a loop over single bytes, which then beats one over words.
func scanName(b []byte, i int) int {
	for i++; uint(i) < uint(len(b)); i++ {
		if c := b[i]; c == '"' {
			return i + 1
		} else if c-' ' > '~'-' ' || c == '\\' {
			break
		}
	}
	return scanString(b, i-1)
}

func scanString(b []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for i++; i < len(b); {
		if i+8 <= len(b) {
			// Eight bytes at a time, find the first quote, backslash, control character or byte beyond ASCII.
			w := binary.LittleEndian.Uint64(b[i:])
			special := (((w ^ ones*'"') - ones) | ((w ^ ones*'\\') - ones) | (w - ones*' ') | w) & highs
			if special == 0 {
				i += 8
				continue
			}
			i += bits.TrailingZeros64(special) / 8
		}
		if b[i] == '"' {
			return i + 1
		}
		size := characterSize(b[i:])
		if size == 0 {
			break
		}
		i += size
	}
	return ^i
}

// characterSize returns the length of the character or escape that b begins with, or 0 if a string may not hold it.
func characterSize(b []byte) int {
	if b[0] != '\\' {
		r, size := utf8.DecodeRune(b)
		if r < ' ' || r == utf8.RuneError && size == 1 {
			return 0
		}
		return size
	}
	switch at(b, 1) {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return 2
	case 'u':
		for i := 2; i < 6; i++ {
			if c := at(b, i); c-'0' > 9 && (c|0x20)-'a' > 5 {
				return 0
			}
		}
		return 6
	}
	return 0
}

func scanWord(b []byte, i int, word string) int {
	if end := i + len(word); end <= len(b) && string(b[i:end]) == word {
		return end
	}
	return ^i
}

func scanNumber(b []byte, i int) int {
	if at(b, i) == '-' {
		i++
	}
	if at(b, i) == '0' {
		i++
	} else {
		i = scanDigits(b, i)
	}
	if at(b, i) == '.' {
		i = scanDigits(b, i+1)
	}
	if at(b, i)|0x20 == 'e' {
		if i++; at(b, i) == '+' || at(b, i) == '-' {
			i++
		}
		i = scanDigits(b, i)
	}
	return i
}

func scanDigits(b []byte, i int) int {
	start := i
	for at(b, i)-'0' <= 9 {
		i++
	}
	if i == start {
		return ^i
	}
	return i
}

// at returns b[i], or 0 when i is out of range.
func at(b []byte, i int) byte {
	if uint(i) < uint(len(b)) {
		return b[i]
	}
	return 0
}

// isValue reports whether b is one JSON value, with or without space around it.
func isValue(b []byte) bool {
	end := scanValue(b, skipSpace(b, 0), 0, nil)
	return end >= 0 && skipSpace(b, end) == len(b)
}

// validUTF8 mends a response in which a few bytes are wrong, since its reader has no way to have them corrected.
func validUTF8(b []byte) []byte {
	if utf8.Valid(b) {
		return b
	}
	return bytes.ToValidUTF8(b, []byte(string(utf8.RuneError)))
}

const (
	truncated    = "the text ends before the value is complete"
	trailingText = "more text follows the value"
)

func tooDeep() string { return fmt.Sprintf("it is nested deeper than the limit of %d", maxDepth) }

// diagnose says why b is not one JSON value.
func diagnose(b []byte) string {
	if end := scanValue(b, skipSpace(b, 0), 0, nil); end < 0 {
		return diagnoseAt(b, end)
	}
	return trailingText
}

// diagnoseAt says why a scan of b returned the negative end.
func diagnoseAt(b []byte, end int) string {
	_, err := jsontext.NewDecoder(bytes.NewReader(b), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)).ReadValue()
	bad, _ := errors.AsType[*jsontext.SyntacticError](err)
	fault := b[min(^end, len(b)):]
	r, size := utf8.DecodeRune(fault)
	switch {
	case r == utf8.RuneError && size == 1 && utf8.FullRune(fault):
		return fmt.Sprintf("byte 0x%X is not UTF-8; save the file as UTF-8", fault[0])
	case (r == '[' || r == '{') && (bad == nil || bad.ByteOffset > int64(^end)):
		return tooDeep()
	case bad == nil || errors.Is(err, io.ErrUnexpectedEOF):
		return truncated
	}
	return bad.Err.Error()
}
