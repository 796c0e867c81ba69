package paging

import (
	"net/http"
	"slices"
	"strings"
)

// nextLink returns the target of rel="next" in the Link headers (RFC 8288), or "".
func nextLink(header http.Header) string {
	rest := strings.Join(header.Values("Link"), ",")
	for {
		_, link, found := strings.Cut(rest, "<")
		if !found {
			return ""
		}
		// A target may hold commas and semicolons, and so may a quoted parameter.
		target, parameters, _ := strings.Cut(link, ">")
		parameters, rest = cutUnquoted(parameters, ',')
		for parameters != "" {
			var parameter string
			parameter, parameters = cutUnquoted(parameters, ';')
			name, value, _ := strings.Cut(strings.ToLower(parameter), "=")
			if strings.TrimSpace(name) == "rel" && slices.Contains(strings.Fields(strings.Trim(value, ` "'`)), "next") {
				return strings.TrimSpace(target)
			}
		}
	}
}

func cutUnquoted(text string, separator byte) (before, after string) {
	quoted := false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\' && quoted:
			i++
		case c == '"':
			quoted = !quoted
		case c == separator && !quoted:
			return text[:i], text[i+1:]
		}
	}
	return text, ""
}
