package apiref

import (
	"strconv"
	"strings"
)

// endsWith reports whether tail is the last parts of a name, in any letter case.
func endsWith(name, tail string) bool {
	at := len(name) - len(tail)
	return at >= 0 && strings.EqualFold(name[at:], tail) && (at == 0 || name[at-1] == '.' || name[at-1] == '/')
}

// parseName reduces a name, as code or a documentation ID spells it, to its
// dotted parts. The arity counts the last part's type arguments, or is -1.
func parseName(text string) (name string, arity int) {
	text = strings.TrimLeft(strings.TrimSpace(text), "*")
	if len(text) > 2 && text[1] == ':' {
		text = text[2:]
	}
	var out strings.Builder
	arity = -1
	depth := 0
	for i := 0; i < len(text); i++ {
		switch char := text[i]; {
		case strings.IndexByte("<[{(", char) >= 0:
			depth++
			if depth == 1 && char != '(' {
				arity = 1
			}
		case strings.IndexByte(">]})", char) >= 0:
			depth--
		case depth > 0:
			if char == ',' && depth == 1 && arity > 0 {
				arity++
			}
		case char == '`':
			digits := text[i+1 : len(text)-len(strings.TrimLeft(text[i+1:], "0123456789"))]
			arity, _ = strconv.Atoi(digits)
			i += len(digits)
		case char == '.' || char == '+':
			out.WriteByte('.')
			arity = -1
		default:
			out.WriteByte(char)
		}
	}
	return strings.TrimSpace(out.String()), arity
}

func (it item) arity() int {
	_, arity := parseName(it.TypeParams)
	return max(arity, 0)
}
