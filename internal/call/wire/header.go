package wire

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// IsAutomatic reports whether p is a header that HTTP itself takes care of, whatever a spec declares.
func IsAutomatic(p *spec.Parameter) bool {
	return p.In == spec.InHeader && prose.IsOneOf(p.Name,
		"Host", "Content-Length", "Transfer-Encoding", "Connection", "Upgrade", "TE", "Trailer", "Accept-Encoding", "Proxy-Authorization")
}

// isAlwaysAllowed reports whether a header may be given to an operation that does not declare it.
func isAlwaysAllowed(name string) bool {
	// A CSRF token only proves that the caller has read an earlier response.
	lower := strings.ToLower(name)
	return strings.Contains(lower, "csrf") || strings.Contains(lower, "xsrf") ||
		prose.IsOneOf(name, "Accept", "Content-Type", "Idempotency-Key", "If-Match", "If-None-Match")
}

func (b *builder) writeHeaders() {
	var cookies []pair
	for _, a := range b.arguments {
		switch a.In {
		case spec.InHeader:
			s, value := a.styled(verbatim, verbatim)
			line := s.inline(a.Name, value)
			if !httpguts.ValidHeaderFieldName(a.Name) || !httpguts.ValidHeaderFieldValue(line) {
				b.Refuse(argumentPath(a.In, a.Name), "a header cannot hold a line break or another control character, nor its name a space or a colon")
			}
			b.Header.Set(a.Name, line)
		case spec.InCookie:
			cookies = append(cookies, b.cookies(a)...)
		}
	}
	if len(cookies) > 0 {
		b.Header.Set("Cookie", strings.Join(append(b.Header["Cookie"], join(cookies, "; ")), "; "))
	}
	if b.Header.Get("Accept") == "" {
		b.Header.Set("Accept", cmp.Or(b.Accept, b.defaultAccept()))
	}
}

func (b *builder) cookies(a argument) []pair {
	s, value := a.styled(escapeAll, escapeAll)
	if a.Style == spec.Cookie {
		s.name = verbatim
		s.value = verbatim
	} else if a.AllowReserved {
		s.value = func(text string) string { return percentEncode(text, "%/:@!$&'()*+=?#[]") }
	}
	pairs := s.pairs(a.Name, value)
	if slices.ContainsFunc(pairs, func(p pair) bool {
		return strings.ContainsAny(p.name, ";=") || strings.Contains(p.value, ";") || !httpguts.ValidHeaderFieldValue(p.name+p.value)
	}) {
		b.Refuse(argumentPath(a.In, a.Name), "this cookie is sent unescaped, so it cannot hold a semicolon or a control character")
	}
	return pairs
}

// defaultAccept asks for JSON where the operation offers it, and else for whatever it offers.
func (b *builder) defaultAccept() string {
	success := b.detail.Success()
	if success == nil || len(success.Content) == 0 {
		return "*/*"
	}
	var types []string
	if preferred := success.Content.Preferred().Type; spec.IsJSON(preferred) && !strings.Contains(preferred, "*") {
		types = append(types, preferred)
	} else {
		for _, media := range success.Content {
			types = append(types, media.Type)
		}
	}
	if accept := strings.Join(types, ", "); httpguts.ValidHeaderFieldValue(accept) {
		return accept
	}
	return "*/*"
}
