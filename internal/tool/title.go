package tool

import (
	"strings"
	"unicode"

	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/rank"
)

// TitleOf writes an identifier as words for people: get_api_type and getApiType give "Get API type".
func TitleOf(identifier string) string {
	words := rank.Words(identifier)
	for i, word := range words {
		if prose.IsOneOf(word, "api", "id", "json", "toc", "url") {
			words[i] = strings.ToUpper(word)
		}
	}
	title := []rune(strings.Join(words, " "))
	if len(title) > 0 {
		title[0] = unicode.ToUpper(title[0])
	}
	return string(title)
}
