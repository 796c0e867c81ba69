package cli

import (
	"os"
	"regexp"
	"strings"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/config"
)

// withoutSecret masks the secret in a header or a pair, and a URL's login or key, since a snippet is often committed.
func (p *program) withoutSecret(place, form, value string) string {
	shown := masked(form, value)
	advice := "fill it in"
	if form == "header" || form == "pair" {
		advice = "write ${NAME} in its place, and run this again"
	}
	if shown != value {
		p.tell("warning: a secret in %s is shown as %s; %s", place, auth.Mark, advice)
	}
	return shown
}

func masked(form, value string) string {
	_, rest := config.CutName(value)
	name := strings.TrimSuffix(value, rest)
	switch {
	case form == "header":
		return name + maskHeader(rest)
	// A pair's first word is its key, or else the name of a spec.
	case form == "pair" && auth.HoldsLiteralSecret(value):
		return name + auth.Mark
	case form == "pair" && name != "" && strings.Contains(rest, "=") && auth.HoldsLiteralSecret(rest):
		key, _, _ := strings.Cut(rest, "=")
		return name + key + "=" + auth.Mark
	}
	return name + maskURL(rest)
}

// maskHeader leaves a value that refers to a variable, as that is the way to keep a secret out.
func maskHeader(line string) string {
	if strings.Contains(line, "${") {
		return line
	}
	var secrets auth.Secrets
	if _, err := secrets.ParseHeaders([]string{line}, os.LookupEnv); err != nil {
		return auth.Mark
	}
	return secrets.Text(line)
}

func maskURL(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	text = regexp.MustCompile(`^(https?://)[^/?#]*@`).ReplaceAllString(text, "${1}"+auth.Mark+"@")
	return regexp.MustCompile(`(?i)([?&][^=&]*(?:token|key|secret|password|sig|auth|code)[^=&]*=)[^&]+`).ReplaceAllString(text, "${1}"+auth.Mark)
}
