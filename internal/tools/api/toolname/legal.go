package toolname

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/apishelf/apishelf/internal/text/prose"
)

func isLegalRune(r rune) bool {
	return prose.IsAlphanumeric(r) || r == '_' || r == '-'
}

func isLegal(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !isLegalRune(r) })
}

func isSeparator(c byte) bool { return c == '_' || c == '-' }

// isReadable reports whether most of the letters and digits of text survive in a legal name.
func isReadable(text string) bool {
	kept := 0
	lost := 0
	for _, r := range norm.NFD.String(text) {
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r):
		case isLegalRune(r):
			kept++
		default:
			lost++
		}
	}
	return kept > 4*lost
}

// legalise drops accents, and puts one separator for each run of other illegal characters inside text.
func (s Style) legalise(text string) string {
	if isLegal(text) {
		return text
	}
	name := make([]byte, 0, len(text))
	skipped := false
	for _, r := range norm.NFD.String(text) {
		switch {
		case unicode.Is(unicode.Mn, r):
		case !isLegalRune(r):
			skipped = len(name) > 0
		case skipped && !isSeparator(byte(r)) && !isSeparator(name[len(name)-1]):
			name = append(name, s.separator()...)
			fallthrough
		default:
			name = append(name, byte(r))
			skipped = false
		}
	}
	return string(name)
}

func startLegally(name string) string {
	if name[0] == '-' || '0' <= name[0] && name[0] <= '9' {
		return "_" + name
	}
	return name
}

// shorten removes whole words from the middle of a long name. It keeps the start, which names the
// service, and the end, which usually names the action.
func (s Style) shorten(name string, limit int) string {
	if len(name) <= limit {
		return name
	}
	head := max(limit/2, len(s.Prefix)+2)
	for at := head; at > max(head/2, len(s.Prefix)); at-- {
		if startsWord(name, at) {
			head = at
			break
		}
	}
	tail := len(name) - (limit - head - len(s.separator()))
	for at := tail; at < (tail+len(name))/2; at++ {
		if startsWord(name, at) {
			tail = at
			break
		}
	}
	return s.join(name[:head], name[tail:])
}

func startsWord(name string, at int) bool {
	return !isSeparator(name[at]) && (isSeparator(name[at-1]) || unicode.IsUpper(rune(name[at])) && unicode.IsLower(rune(name[at-1])))
}
