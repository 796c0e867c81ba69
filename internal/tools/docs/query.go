package docs

import (
	"regexp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/lazy"
)

// A strategy is one way to search for a query: for its words, or only where a regular expression matches.
type strategy struct {
	expr string
	// words are the query without the syntax of an expression.
	words string
	// how completes "3 sections…".
	how string
}

// strategies returns the ways to read a query, the likeliest first.
func strategies(query string) []strategy {
	const (
		asWords = "with some of the words"
		asText  = "with that text"
		asExpr  = "with a match of the regular expression"
	)
	if phrase, quoted := cutAround(query, `"`); quoted {
		return []strategy{{regexp.QuoteMeta(phrase), phrase, asText}}
	}
	source := query
	if inner, slashed := cutAround(strings.TrimSuffix(query, "i"), "/"); slashed && hasOperators(inner) {
		source = inner
	}
	words := strategy{"", query, asWords}
	text := strategy{regexp.QuoteMeta(query), query, asText}
	expr := strategy{source, expressionSyntax().ReplaceAllString(source, " "), asExpr}
	switch {
	case !hasOperators(query):
		return []strategy{words, text} // the text may be a part of a word
	case isSurelyExpression(query) && strings.Count(query, " ") < sentenceSpaces:
		return []strategy{expr, text}
	case isSurelyExpression(query), strings.Contains(query, "|"):
		return []strategy{expr, text, words}
	case !hasOperators(tableName().ReplaceAllString(query, "")):
		// As an expression, [tool.uv] would match nearly every line.
		return []strategy{text, words}
	case !hasOperators(call().ReplaceAllString(query, "$1")):
		// The page of a function seldom has the very call: it says close(force), not close().
		return []strategy{words, text}
	}
	// Code such as "items[0]" is a valid expression too, but not the one that is meant.
	return []strategy{text, expr, words}
}

// sentenceSpaces is how many spaces suggest a pasted message, in which a backslash may be that of a path.
const sentenceSpaces = 4

var (
	// call matches the end of a name with its arguments, and a leading $ that is part of a name.
	call = lazy.Regexp(`\$?([\pL_][\pL\d_]*)\(.*\)`)
	// tableName matches the name of a table in TOML or of a level in a log, in its brackets.
	tableName = lazy.Regexp(`(^| )\[+[\w.-]*\pL{3}[\w.-]*\]+`)
	// expressionSyntax matches the parts of a regular expression whose letters and digits are not words.
	expressionSyntax = lazy.Regexp(`\\[pP]\{\w+\}|\\.|\[[^\]]*\]|\{[\d,]+\}|\(\?[\w-]*`)
)

// cutAround returns what stands between two marks at the ends of text.
func cutAround(text, mark string) (string, bool) {
	inner, opened := strings.CutPrefix(text, mark)
	inner, closed := strings.CutSuffix(inner, mark)
	return inner, opened && closed && inner != "" && !strings.Contains(inner, mark)
}

// hasOperators tells the syntax of a regular expression from a dot, a question's mark or a name such as C++.
func hasOperators(query string) bool {
	if strings.Contains(query, " ") {
		query = strings.ReplaceAll(strings.TrimSuffix(query, "?"), "++", "")
	}
	return strings.ContainsAny(query, `\|*+?^$[]{}()`)
}

// isSurelyExpression reports whether a query has syntax that is rare in code and prose.
func isSurelyExpression(query string) bool {
	return slices.ContainsFunc([]string{`\`, "^", ".*", ".+", ".?", "(?", "]+", "]*", "]{"},
		func(syntax string) bool { return strings.Contains(query, syntax) })
}
