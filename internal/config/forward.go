package config

import (
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/net/http/httpguts"
)

// A Forward passes a caller's header to one API under another name.
type Forward struct {
	// API is the name of that API. It may be empty if only one is served.
	API      string
	From, To string
}

// UnmarshalText reads From:To or API=From:To.
func (f *Forward) UnmarshalText(text []byte) error {
	api, pair := CutName(strings.TrimSpace(string(text)))
	from, to, _ := strings.Cut(pair, ":")
	f.API = api
	f.From = http.CanonicalHeaderKey(strings.TrimSpace(from))
	f.To = http.CanonicalHeaderKey(strings.TrimSpace(to))
	switch {
	case !httpguts.ValidHeaderFieldName(f.From) || !httpguts.ValidHeaderFieldName(f.To):
		return fmt.Errorf("want two header names, such as X-Upstream-Authorization:Authorization, got %q", text)
	case f.From == "Authorization":
		return fmt.Errorf("the header Authorization holds the caller's token for this server, which never goes to an API; "+
			"have callers send a separate header, as in X-Upstream-Authorization:%s", f.To)
	}
	return nil
}

// Key is what a request keeps the header's value under: "Authorization" for the only API, or "shop=Authorization".
// No header's name has an "=", so the two cannot be confused.
func (f Forward) Key() string {
	if f.API == "" {
		return f.To
	}
	return f.API + "=" + f.To
}

// ForwardedTo returns the headers for one API, out of those that a request keeps under their [Forward.Key].
func ForwardedTo(api string, all http.Header) http.Header {
	if len(all) == 0 {
		return nil
	}
	own := http.Header{}
	for key, values := range all {
		if !strings.Contains(key, "=") && own[key] == nil {
			own[key] = values
		}
		if header, isOwn := strings.CutPrefix(key, api+"="); isOwn {
			own[header] = values
		}
	}
	return own
}

// CheckForwards refuses a forwarded header that does not say which of the served APIs it is for, since
// a caller's credential for one must never reach another.
func (s Sessions) CheckForwards(apis []string) error {
	for _, f := range s.Forwards {
		if err := checkNameAmong(f.API, apis); err != nil {
			return &Error{"--forward-header", err}
		}
	}
	return nil
}
