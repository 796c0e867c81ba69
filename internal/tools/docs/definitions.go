package docs

import (
	"strings"
	"unicode"
)

// fewestKeys is how many commented keys tell the reference of a configuration file from an example of one.
const fewestKeys = 3

// definedNames returns the names that a passage explains without giving each a heading.
// A mistake only changes what a word weighs.
func definedNames(text, code string) []string {
	var names []string
	commented := false
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		if commented {
			if key := keyOf(line); key != "" {
				names = append(names, key)
			}
		}
		commented = strings.HasPrefix(line, "# ") || strings.HasPrefix(line, "// ")
	}
	if len(names) < fewestKeys {
		names = nil
	}
	for line := range strings.Lines(text) {
		if name := leadingName(subjectOf(strings.TrimSpace(line))); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// keyOf returns the key that a line of YAML, TOML or JSON sets, if any. It may be in brackets, as optional.
func keyOf(line string) string {
	key, rest := cutName(strings.TrimLeft(line, `-[" `))
	rest = strings.TrimLeft(rest, `"? `)
	if strings.HasPrefix(rest, ":") || strings.HasPrefix(rest, "=") {
		return key
	}
	return ""
}

// subjectOf returns the first cell of a table row, the code or bold text that
// starts a list item, or the object of a directive that generates a reference.
func subjectOf(line string) string {
	marker, rest, _ := strings.Cut(line, " ")
	switch {
	case strings.HasPrefix(line, "|"):
		cell, _, _ := strings.Cut(line[1:], "|")
		return cell
	case (marker == "-" || marker == "*") && (strings.HasPrefix(rest, "`") || strings.HasPrefix(rest, "**")):
		rest = strings.TrimLeft(rest, "*`")
		return rest[:max(strings.IndexAny(rest, "*`"), 0)]
	case marker == ":::" && strings.Contains(rest, "."): // mkdocstrings, unlike "::: tip"
		return rest
	case marker == ".." && strings.HasPrefix(rest, "auto"): // Sphinx, also within Markdown
		_, object, _ := strings.Cut(rest, "::")
		return object
	}
	return ""
}

// leadingName returns the name at the start of a text, unless that goes on as a sentence.
func leadingName(text string) string {
	text = strings.TrimLeft(text, "*`[ ")
	if long := strings.Index(text, "--"); long > 0 && text[0] == '-' { // -f, --force
		text = text[long:]
	}
	name, rest := cutName(text)
	if word, _ := cutName(strings.TrimPrefix(rest, " ")); word != "" {
		return ""
	}
	return name
}

func cutName(text string) (name, rest string) {
	rest = strings.TrimLeftFunc(text, func(r rune) bool {
		return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.$@", r)
	})
	return strings.TrimSuffix(text, rest), rest
}
