package login

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
)

// ErrUnusable matches the error for a spec that is behind a login, when the login cannot be read or renewed.
var ErrUnusable = errors.New("it needs a login")

// ID is the record's, or "" while there is none. It implements the Login of package source, as Advice and Do do.
func (l *Login) ID() string {
	if record := l.current().record; record != nil {
		return record.ID
	}
	return ""
}

// Advice says what to do about a spec that is refused.
func (l *Login) Advice(origin httpclient.Origin) string {
	saved := l.For(origin, nil)
	if saved.IsWithheld && l.Store != nil {
		return fmt.Sprintf("run 'apishelf login %s'", l.Name)
	}
	if saved.IsWithheld {
		return "the token command is for the API's own origin, so pass --spec-header"
	}
	return saved.Advice
}

// Do sends a request for the spec, with the login if that is for its origin. If the login fails, the request is
// sent without it, as the spec may be public.
func (l *Login) Do(client httpclient.Doer, req *http.Request) (*http.Response, error) {
	saved := l.For(httpclient.OriginOf(req.URL), nil)
	if len(saved.Keys) == 0 || req.Header.Get("Authorization") != "" {
		return l.sendUnsigned(client, req)
	}
	// With no record, nothing says that the spec's host is the API's. It gets the command's token only if it asks for one.
	if l.ID() == "" && l.CommandOrigin == "" {
		resp, err := client.Do(req)
		if err != nil || !httpclient.IsRefusal(resp.StatusCode) {
			return resp, err
		}
		_ = resp.Body.Close()
	}
	plan := auth.PlanOf(saved.Keys)
	var signErr error
	for range 2 {
		signed := req.Clone(req.Context())
		signErr = plan.Apply(req.Context(), signed)
		if signErr != nil {
			break
		}
		resp, err := client.Do(signed)
		if err != nil {
			return nil, err
		}
		if !httpclient.IsRefusal(resp.StatusCode) {
			resp.Request = req // The cache keeps its URL, and that of the signed one may hold a key.
			return resp, nil
		}
		_ = resp.Body.Close()
		if resp.StatusCode != http.StatusUnauthorized || !plan.Renew(resp.Header.Get("WWW-Authenticate")) {
			break
		}
	}
	resp, err := l.sendUnsigned(client, req)
	if err == nil && httpclient.IsRefusal(resp.StatusCode) && signErr != nil {
		_ = resp.Body.Close()
		return nil, fmt.Errorf("%w: %w", ErrUnusable, signErr)
	}
	return resp, err
}

// sendUnsigned sends a request without the login, and notes which kind of credential a refusal asks for.
func (l *Login) sendUnsigned(client httpclient.Doer, req *http.Request) (*http.Response, error) {
	resp, err := client.Do(req)
	if err == nil && resp.StatusCode == http.StatusUnauthorized {
		challenges := strings.Join(resp.Header.Values("WWW-Authenticate"), ",")
		l.specWantsPassword.Store(offers(challenges, "Basic") && !offers(challenges, "Bearer"))
	}
	return resp, err
}

// offers reports whether the challenges of WWW-Authenticate, as in `Basic realm="api", Bearer`, have a scheme.
func offers(challenges, scheme string) bool {
	return slices.ContainsFunc(strings.Split(challenges, ","), func(challenge string) bool {
		word, _, _ := strings.Cut(strings.TrimSpace(challenge), " ")
		return strings.EqualFold(word, scheme)
	})
}

// SpecWantsPassword reports whether the spec's server has asked for Basic authentication, and offered no bearer token.
func (l *Login) SpecWantsPassword() bool { return l.specWantsPassword.Load() }
