package jq

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/text/lazy"
	"github.com/apishelf/apishelf/internal/text/prose"
)

const pathName = `[\pL\pN_@$][\pL\pN\pM_@$-]*`

var pathSegment = lazy.Regexp(`^(?:(?P<dots>\.\.?)(?P<name>` + pathName + `)|(?P<every>\.\*|\.?\[\s*\*?\s*\])|` +
	`\.?\[\s*(?:(?P<literal>-?\d+|"(?:[^"\\]|\\[^(])*")|'(?P<quoted>(?:[^'\\]|\\.)*)'|(?P<slice>(?:-?\d+)?:-?\d+|-?\d+:))\s*\])`)

// translatePath splits off a leading JSONPath, such as $.orders[*], and returns it as jq, with the rest of expr.
// An expression that is plain jq, even one that begins with a variable, has an empty head.
func translatePath(expr string) (head, rest string, err error) {
	rest, ok := strings.CutPrefix(expr, "$")
	if !ok || rest != "" && !strings.ContainsAny(rest[:1], ".[|, \t\r\n") {
		return "", expr, nil
	}
	quote := func(name string) string { return string(rawjson.Quote(nil, name)) }
	var jq strings.Builder
	jq.WriteString(".")
	// Past a wildcard, JSONPath passes over the items that have nothing to iterate.
	iterate := "[]"
	segment := pathSegment()
	for {
		match := segment.FindStringSubmatch(rest)
		if match == nil {
			break
		}
		rest = rest[len(match[0]):]
		part := func(name string) string { return match[segment.SubexpIndex(name)] }
		switch {
		case part("dots") == "..":
			name := quote(part("name"))
			jq.WriteString(" | .. | objects | select(has(" + name + ")) | .[" + name + "]")
			iterate = "[]?"
		case part("name") != "":
			jq.WriteString("[" + quote(part("name")) + "]")
		case part("every") != "":
			jq.WriteString(iterate)
			iterate = "[]?"
		case part("slice") != "":
			jq.WriteString("[" + part("slice") + "]" + iterate)
			iterate = "[]?"
		case part("literal") != "":
			jq.WriteString("[" + part("literal") + "]")
		default:
			name := strings.NewReplacer(`\'`, `'`, `\\`, `\`).Replace(part("quoted"))
			jq.WriteString("[" + quote(name) + "]")
		}
	}
	if strings.HasPrefix(rest, "[?") {
		return "", "", syntaxError(expr, len(expr)-len(rest), "a filter is written as [*] | select(.total > 100), not as [?...],")
	}
	if rest == "." {
		rest = ""
	}
	return jq.String(), rest, nil
}

// Path returns q as a path such as $.orders[*], if it has only keys, wildcards and positions from the start.
func (q *Query) Path() (string, bool) {
	path := []string{"$"}
	for _, s := range q.stages {
		switch {
		case s.kind == byName:
			path = append(path, Segment(s.name))
		case s.kind == byIndex && s.from >= 0:
			path = append(path, "["+strconv.Itoa(s.from)+"]")
		case s.kind == iterate:
			path = append(path, "[*]")
		default:
			return "", false
		}
	}
	return strings.Join(path, ""), true
}

// Segment writes a name as a step that is valid both in a leading path and in plain jq.
func Segment(name string) string {
	plain := name != "" && !unicode.IsDigit(rune(name[0])) && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '_' && !prose.IsAlphanumeric(r)
	})
	if plain {
		return "." + name
	}
	return "[" + string(rawjson.Quote(nil, name)) + "]"
}
