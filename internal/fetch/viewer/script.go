package viewer

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/apishelf/apishelf/internal/text/prose"
)

// maxNesting bounds the brackets that are tracked at once.
const maxNesting = 2000

// A scope is an object, array or block of a script that has been opened and not yet closed.
type scope struct {
	start int
	// key is the name before the bracket. An object in an array has the array's.
	key     string
	isArray bool
	// specsBefore is how many specs had been found when the scope opened.
	specsBefore          int
	hasVersion, hasPaths bool
	// isInSpec says that a scope around this one has shown itself to be a spec, so that its strings are no settings.
	isInSpec bool
	entry    menuEntry
}

func (s *scope) isMenuEntry() bool {
	return strings.HasSuffix(strings.ToLower(s.key), "urls") || s.key == "sources"
}

// A scanner reads JavaScript or JSON just well enough to pair each string with the name before it.
type scanner struct {
	*Page
	text string
	// line counts the line breaks in the file before the text.
	line   int
	scopes []scope
	// key is the last name, while only ":", "=" or "(" has followed it.
	key string
}

// readScript reads a script that has so many lines before it in its file.
func (p *Page) readScript(text string, line int) {
	s := scanner{Page: p, text: text, line: line, scopes: []scope{{}}}
	for at := 0; at < len(text) && len(s.scopes) < maxNesting; {
		at = s.readToken(at)
	}
}

// readToken reads what starts at an offset, and returns where it ends.
func (s *scanner) readToken(at int) int {
	rest := s.text[at:]
	switch c := rest[0]; {
	case strings.IndexByte(" \t\r\n:=(", c) >= 0:
	case strings.HasPrefix(rest, "//"):
		return s.after(at, "\n")
	case strings.HasPrefix(rest, "/*"):
		return s.after(at+2, "*/")
	case c == '"' || c == '\'' || c == '`':
		return s.readString(at)
	case isNameByte(c):
		end := at
		for end < len(s.text) && isNameByte(s.text[end]) {
			end++
		}
		if s.key == "default" && s.text[at:end] == "true" {
			s.innermost().entry.isDefault = true
		}
		s.key = s.text[at:end]
		return end
	case c == '{' || c == '[':
		s.open(at)
	case c == '}' || c == ']':
		s.close(at + 1)
	default:
		s.key = ""
	}
	return at + 1
}

func isNameByte(c byte) bool {
	return c == '_' || c == '$' || prose.IsAlphanumeric(rune(c))
}

// after returns the offset that follows the next occurrence of end.
func (s *scanner) after(at int, end string) int {
	_, rest, _ := strings.Cut(s.text[at:], end)
	return len(s.text) - len(rest)
}

func (s *scanner) innermost() *scope { return &s.scopes[len(s.scopes)-1] }

func (s *scanner) open(at int) {
	outer := s.innermost()
	outer.hasPaths = outer.hasPaths || s.key == "paths" || s.key == "webhooks"
	if outer.isArray {
		s.key = outer.key
	}
	s.scopes = append(s.scopes, scope{
		start: at, key: s.key, isArray: s.text[at] == '[', specsBefore: len(s.Specs), isInSpec: outer.isInSpec || outer.hasVersion,
	})
	s.key = ""
}

func (s *scanner) close(end int) {
	s.key = ""
	if len(s.scopes) == 1 {
		return
	}
	closed := *s.innermost()
	s.scopes = s.scopes[:len(s.scopes)-1]
	switch {
	case closed.hasVersion && closed.hasPaths:
		// It replaces any spec inside it, which is only an example.
		s.Specs = append(s.Specs[:closed.specsBefore], Inline{s.text, closed.start, end, s.line})
	case closed.entry.address != "":
		s.menu = append(s.menu, closed.entry)
	}
}

// readString reads the literal that starts at an offset, and returns where it ends. One that is not closed
// ends with its line, since the quote may be part of a regular expression.
func (s *scanner) readString(start int) int {
	quote := s.text[start]
	end := start + 1
	for end < len(s.text) && s.text[end] != quote && (s.text[end] != '\n' || quote == '`') {
		if s.text[end] == '\\' {
			end++
		}
		end++
	}
	in := s.innermost()
	if end >= len(s.text) || in.isInSpec {
		return end + 1
	}
	value := unescape(s.text[start+1 : end])
	next := strings.TrimLeft(s.text[end+1:], " \t")
	key := s.key
	s.key = ""
	switch {
	case strings.HasPrefix(next, ":"):
		s.key = value
	case key == "openapi" || key == "swagger":
		in.hasVersion = strings.HasPrefix(value, "2") || strings.HasPrefix(value, "3")
	case strings.HasPrefix(next, "+") || in.key == "servers":
	case in.isMenuEntry() && key == "url":
		in.entry.address = value
	case key == "name":
		in.entry.name = value
	default:
		s.readValue(key, value)
	}
	return end + 1
}

// unescape returns the value of a string literal, given without its quotes.
func unescape(literal string) string {
	if !strings.Contains(literal, `\`) {
		return literal
	}
	var value []rune
	for literal != "" {
		r, _, rest, err := strconv.UnquoteChar(literal, 0)
		if strings.HasPrefix(literal, `\u`) && len(literal) >= 6 {
			// Go's own syntax has no surrogate pairs.
			unit, _ := strconv.ParseUint(literal[2:6], 16, 16)
			r = rune(unit)
			rest = literal[6:]
		} else if err != nil {
			var size int
			r, size = utf8.DecodeRuneInString(literal[1:])
			rest = literal[1+size:]
		}
		if last := len(value) - 1; last >= 0 && utf16.IsSurrogate(value[last]) && utf16.IsSurrogate(r) {
			r = utf16.DecodeRune(value[last], r)
			value = value[:last]
		}
		value = append(value, r)
		literal = rest
	}
	return string(value)
}
