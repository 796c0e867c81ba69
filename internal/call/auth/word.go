package auth

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// Swagger 2.0 can only describe "Authorization: Bearer abc" as an API key, so the word that goes
// before the key is told in prose, or not at all. This file finds that word.

// wordIn returns the word that a scheme's description asks for, or "".
func wordIn(description string) string {
	if regexp.MustCompile(`(?i)\bwithout\b|\bno (\S+ )?prefix|\b(not|n't) (\w+ ){0,3}\W?(prefix|prepend|bearer)`).MatchString(description) {
		return ""
	}
	for _, pattern := range []string{
		"(?i)(?:prefix|prepend|preced)[^.\"'`]{0,40}[\"'`]([a-z][\\w-]*) ?[\"'`]", // prefix "Token"
		"(?i)[\"'`]([a-z][\\w-]*) ?[\"'`] prefix",                                 // the "Token" prefix
		"(?i)(?:[\"'`]|authorization: *)([a-z][\\w-]*) +(?:[<{\\[$]|&lt;)",        // "Token <key>"
		`(?i)\b(bearer)\b`,
		`\b(Token) +(?:[<{\[$]|&lt;)`,
	} {
		if found := regexp.MustCompile(pattern).FindStringSubmatch(description); found != nil {
			return strings.Replace(found[1], "bearer", "Bearer", 1)
		}
	}
	return ""
}

// guessWord prepares a bare key for the Authorization header. It does not wait for a 401, since some
// servers answer a header that they cannot read as if there were none.
func (c *credential) guessWord(scheme *spec.Scheme) {
	if scheme.In == spec.InHeader && strings.EqualFold(scheme.Parameter, "Authorization") && !strings.Contains(c.value, " ") {
		c.word.Store(new(wordIn(scheme.Description)))
	}
}

// prefix returns the word with its space, or "".
func (u chosenCredential) prefix() string {
	known := u.word.Load()
	if known == nil || *known+u.asked == "" {
		return ""
	}
	return cmp.Or(u.asked, *known) + " "
}

// takeChallengeWord adopts the first word of a WWW-Authenticate challenge, such as Bearer, for a key that was sent without
// one. It reports whether it did.
func (u *chosenCredential) takeChallengeWord(challenge string) bool {
	word, _, _ := strings.Cut(strings.TrimSpace(challenge), " ")
	if u.word.Load() == nil || u.prefix() != "" || !prose.IsOneOf(word, "Bearer", "Token", "JWT", "ApiKey", "Api-Key") {
		return false
	}
	u.asked = word
	return true
}

// Accepted notes that the API took the credentials, so that later calls send them the same way at once.
func (p *Plan) Accepted() {
	for _, u := range p.chosen.credentials {
		if u.asked != "" {
			u.word.Store(new(u.asked))
		}
	}
}

// adviceOnWord returns the tail of the advice on a refusal, if a key's word may be the cause.
func (p *Plan) adviceOnWord() string {
	for _, u := range p.chosen.credentials {
		switch {
		case u.word.Load() == nil:
		case p.saved != nil:
			return `. It was sent with no prefix; if the API wants "Bearer " or "Token " before it, start the token so`
		case u.prefix() == "":
			return `. It was sent with no prefix; if the API wants "Bearer " or "Token " before it, start the variable's value so`
		default:
			return fmt.Sprintf(". It was sent after the prefix %q; to send it another way, use %s 'Authorization: ${VARIABLE}'", u.prefix(), p.setting("header"))
		}
	}
	return ""
}
