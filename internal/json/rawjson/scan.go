package rawjson

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf8"
)

// The scan functions check the JSON that starts at b[i] and return the offset just past it. When it is broken they
// return ^offset of the fault, which is negative. They exist because every byte of a data file passes through them, and
// they are about three times as fast as jsontext, which is still used for error messages.

// MaxDepth is how deeply scanned values may nest.
const MaxDepth = 1000

// A Member locates one name, with its quotes, and its value.
type Member struct {
	Name, NameEnd, Value, ValueEnd int
}

// SkipSpace returns the position of the next token.
func SkipSpace(b []byte, i int) int {
	i, _ = token(b, i)
	return i
}

// token returns the position and the first byte of the next token, which is 0 at the end of b.
func token(b []byte, i int) (int, byte) {
	for ; uint(i) < uint(len(b)); i++ {
		if c := b[i]; c > ' ' || c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return i, c
		}
	}
	return i, 0
}

// ScanValue scans any value. It also appends to index, if that is not nil, the members of an object.
func ScanValue(b []byte, i, depth int, index *[]Member) int {
	return scanValue(b, i, depth, index, false)
}

// ScanData is [ScanValue] for a data file, in which NaN, Infinity and -Infinity are numbers too.
func ScanData(b []byte, i, depth int, index *[]Member) int {
	return scanValue(b, i, depth, index, true)
}

func scanValue(b []byte, i, depth int, index *[]Member, isData bool) int {
	switch At(b, i) {
	case '"':
		return ScanString(b, i)
	case '{':
		return scanObject(b, i, depth+1, index, isData)
	case '[':
		return scanArray(b, i, depth+1, isData)
	case 't':
		return scanWord(b, i, "true")
	case 'f':
		return scanWord(b, i, "false")
	case 'n':
		return scanWord(b, i, "null")
	}
	end := scanNumber(b, i)
	if end < 0 && isData {
		if word := NonFinite(b[i:]); word != "" {
			return i + len(word)
		}
	}
	return end
}

func scanArray(b []byte, i, depth int, isData bool) int {
	if depth > MaxDepth {
		return ^i
	}
	i, c := token(b, i+1)
	if c == ']' {
		return i + 1
	}
	for {
		if c == '{' {
			i = scanObject(b, i, depth+1, nil, isData)
		} else {
			i = scanValue(b, i, depth, nil, isData)
		}
		if i < 0 {
			return i
		}
		i, c = token(b, i)
		if c == ']' {
			return i + 1
		} else if c != ',' {
			return ^i
		}
		i, c = token(b, i+1)
	}
}

// scanObject is where a query spends most of its time. So it takes the usual forms without a call or a loop:
// plain strings, whole numbers, and a colon or comma with at most one space after it.
//
//nolint:gocognit // Splitting it would put those calls back.
func scanObject(b []byte, i, depth int, index *[]Member, isData bool) int {
	if depth > MaxDepth {
		return ^i
	}
	i, c := token(b, i+1)
	if c == '}' {
		return i + 1
	}
	for {
		if c != '"' {
			return ^i
		}
		name := i
		i = skipPlain(b, i+1)
		nameEnd := i + 1
		if i >= 0 && i < len(b)-4 && binary.LittleEndian.Uint16(b[i:]) == '"'|':'<<8 {
			c = b[i+2]
			if c == ' ' {
				c = b[i+3]
				i++
			}
			i += 2
		} else {
			nameEnd = ScanString(b, i-1)
			if nameEnd < 0 {
				return nameEnd
			}
			i, c = token(b, nameEnd)
			if c != ':' {
				return ^i
			}
			i, c = token(b, i+1)
		}

		value := i
		switch {
		case c == '"':
			i = skipPlain(b, i+1)
			if uint(i) < uint(len(b)) && b[i] == '"' {
				i++
			} else {
				i = ScanString(b, i-1)
			}
		case '1' <= c && c <= '9':
			for i++; uint(i) < uint(len(b)); i++ {
				c = b[i]
				if c-'0' > 9 {
					break
				}
			}
			if c == '.' || c|0x20 == 'e' {
				i = scanNumber(b, value)
			}
		case c == '{':
			i = scanObject(b, i, depth+1, nil, isData)
		default:
			value = SkipSpace(b, i)
			i = scanValue(b, value, depth, nil, isData)
		}
		if i < 0 {
			return i
		}
		if index != nil {
			*index = append(*index, Member{name, nameEnd, value, i})
		}

		if i < len(b)-3 && b[i] == ',' {
			c = b[i+1]
			if c == ' ' {
				c = b[i+2]
				i++
			}
			i++
			if c != '"' {
				i, c = token(b, i)
			}
			continue
		}
		i, c = token(b, i)
		if c == '}' {
			return i + 1
		} else if c != ',' {
			return ^i
		}
		i, c = token(b, i+1)
	}
}

// skipPlain passes over a string's text, eight bytes at a time, up to the first quote, backslash, control character
// or byte beyond ASCII. It leaves the last few bytes of b to its caller.
func skipPlain(b []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i >= 0 && i < len(b)-8; i += 8 {
		w := binary.LittleEndian.Uint64(b[i:])
		// Flipping one bit makes a quote the byte after the control characters, so one subtraction finds them all.
		if special := (((w ^ ones*2) - ones*'!') | ((w ^ ones*'\\') - ones)) & highs; special != 0 {
			return i + bits.TrailingZeros64(special)>>3
		}
	}
	return i
}

// ScanString scans a string.
func ScanString(b []byte, i int) int {
	for i = skipPlain(b, i+1); i < len(b); i = skipPlain(b, i) {
		if b[i] == '"' {
			return i + 1
		}
		// In many languages, one character beyond ASCII is followed by another.
		for isNext := true; isNext; isNext = At(b, i) >= utf8.RuneSelf {
			size := characterSize(b[i:])
			if size == 0 {
				return ^i
			}
			i += size
		}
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
	switch At(b, 1) {
	case '"', '\\', '/', 'b', 'f', 'n', 'r', 't':
		return 2
	case 'u':
		for i := 2; i < 6; i++ {
			if c := At(b, i); c-'0' > 9 && (c|0x20)-'a' > 5 {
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
	if At(b, i) == '-' {
		i++
	}
	if At(b, i) == '0' {
		i++
	} else {
		i = scanDigits(b, i)
	}
	if At(b, i) == '.' {
		i = scanDigits(b, i+1)
	}
	if At(b, i)|0x20 == 'e' {
		i++
		if At(b, i) == '+' || At(b, i) == '-' {
			i++
		}
		i = scanDigits(b, i)
	}
	return i
}

func scanDigits(b []byte, i int) int {
	start := i
	for At(b, i)-'0' <= 9 {
		i++
	}
	if i == start {
		return ^i
	}
	return i
}

// At returns b[i], or 0 when i is out of range.
func At(b []byte, i int) byte {
	if uint(i) < uint(len(b)) {
		return b[i]
	}
	return 0
}

// IsValue reports whether b is one JSON value, with or without space around it.
func IsValue(b []byte) bool {
	end := ScanValue(b, SkipSpace(b, 0), 0, nil)
	return end >= 0 && SkipSpace(b, end) == len(b)
}
