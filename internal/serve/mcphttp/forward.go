package mcphttp

import (
	"net/http"
	"slices"
	"strings"
)

// forwarded returns the headers for the API among those of a request, or nil.
func (h *Handler) forwarded(header http.Header) http.Header {
	var out http.Header
	for _, f := range h.opts.Forwards {
		if value := header.Get(f.From); value != "" {
			if out == nil {
				out = http.Header{}
			}
			out.Set(f.Key(), value)
		}
	}
	return out
}

// containsToken reports whether token is a word of any header.
func containsToken(header http.Header, token string) bool {
	for name := range header {
		if slices.Contains(strings.Fields(header.Get(name)), token) {
			return true
		}
	}
	return false
}
