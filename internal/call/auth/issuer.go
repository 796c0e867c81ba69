package auth

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
)

// earlyRenewal keeps a token from expiring on its way. A short life is cut by a tenth instead.
const earlyRenewal = 30 * time.Second

// maxAnswerBytes is the most that is read of a provider's answer.
const maxAnswerBytes = 1 << 20

// An Issuer says how to reach the endpoints of an OAuth2 provider.
type Issuer struct {
	// Client must follow no redirect, which could take a client secret elsewhere.
	Client  httpclient.Doer
	Timeout time.Duration
	// Base is the API's URL, against which a relative endpoint is resolved.
	Base url.URL
	// Spelling is how advice names settings.
	Spelling config.Spelling
}

// A TokenRequest asks for a token by any grant.
type TokenRequest struct {
	URL                    string
	ClientID, ClientSecret string
	Scopes                 []string
	// Params are the grant's own. Without a grant_type among them, it is client_credentials.
	Params url.Values
}

// Exchange gets a token. Providers differ in where they want a client's secret, so it is tried in a header and then in the body.
func (i Issuer) Exchange(ctx context.Context, r TokenRequest) (*oauth2.Token, error) {
	if r.ClientSecret == "" {
		return i.exchange(ctx, r, oauth2.AuthStyleInParams)
	}
	issued, err := i.exchange(ctx, r, oauth2.AuthStyleInHeader)
	first, isRefused := errors.AsType[*RefusedError](err)
	if !isRefused {
		return issued, err
	}
	issued, err = i.exchange(ctx, r, oauth2.AuthStyleInParams)
	if err != nil && (first.Code == "invalid_grant" || first.Code == "invalid_scope") {
		return nil, first // The provider took the client then, so that answer names the cause.
	}
	return issued, err
}

func (i Issuer) exchange(ctx context.Context, r TokenRequest, style oauth2.AuthStyle) (*oauth2.Token, error) {
	// Of the oauth2 package's grants, only this one takes further parameters, and it lets them replace its type.
	grant := clientcredentials.Config{
		ClientID: r.ClientID, ClientSecret: r.ClientSecret, TokenURL: r.URL, Scopes: r.Scopes, EndpointParams: r.Params, AuthStyle: style,
	}
	return Ask(ctx, i, r.URL, grant.Token)
}

// Ask runs a function of the oauth2 package on the issuer's client, and explains its errors.
func Ask[T any](ctx context.Context, i Issuer, endpoint string, ask func(context.Context) (T, error)) (T, error) {
	p := &provider{Doer: i.Client}
	answer, err := ask(context.WithValue(ctx, oauth2.HTTPClient, &http.Client{
		Transport:     p,
		Timeout:       i.Timeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}))
	if p.busy != nil {
		return answer, p.busy
	}
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok {
		return answer, i.explain(endpoint, refusal)
	}
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("%s gave no usable answer: %w; check that it is the right endpoint", redacted(endpoint), err)
	}
	return answer, err
}

// RenewalTime returns when to replace a token. It is zero for one that lasts until the API refuses it.
func RenewalTime(issued *oauth2.Token) time.Time {
	if issued.Expiry.IsZero() {
		return time.Time{}
	}
	return issued.Expiry.Add(-min(earlyRenewal, time.Until(issued.Expiry)/10))
}

// A RefusedError is a provider's refusal to issue a token.
type RefusedError struct {
	// Code is that of OAuth2, such as "invalid_grant". It may be empty.
	Code string
	text string
}

func (e *RefusedError) Error() string { return e.text }

// explain passes on the provider's words, and blames the client secret only where they do.
func (i Issuer) explain(endpoint string, refusal *oauth2.RetrieveError) error {
	answer := strings.TrimSpace(refusal.Response.Status + " " + refusal.ErrorCode + " " + refusal.ErrorDescription)
	switch status := refusal.Response.StatusCode; {
	case refusal.ErrorCode == "invalid_client" || refusal.ErrorCode == "" && status == http.StatusUnauthorized:
		answer += "; check the client ID and secret"
	case refusal.ErrorCode == "" && status != http.StatusBadRequest && status != http.StatusForbidden:
		answer += "; if that is not the token endpoint, pass " + i.Spelling.Of("token-url")
	}
	return &RefusedError{refusal.ErrorCode, redacted(endpoint) + " answered " + answer}
}

func redacted(endpoint string) string {
	if u, err := url.Parse(endpoint); err == nil {
		return u.Redacted()
	}
	return endpoint
}

// A BusyError says that no token was issued for a reason that may pass: the provider was overloaded
// or out of reach.
type BusyError struct {
	// Header is that of the provider's response, if there was one.
	Header http.Header
	cause  error
}

func (e *BusyError) Error() string { return e.cause.Error() }

func (e *BusyError) Unwrap() error { return e.cause }

// A provider sends the requests for one token. It keeps a [BusyError], as an [http.Client] that times out passes on
// only an error's text.
type provider struct {
	httpclient.Doer
	busy *BusyError
}

func (p *provider) Do(req *http.Request) (*http.Response, error) {
	resp, err := p.Doer.Do(req)
	switch {
	case err != nil:
		p.busy = &BusyError{cause: fmt.Errorf("%s did not answer: %w", req.URL.Redacted(), err)}
	case httpclient.IsBusy(resp.StatusCode):
		_ = resp.Body.Close()
		p.busy = &BusyError{resp.Header, fmt.Errorf("%s answered %s; try again later", req.URL.Redacted(), resp.Status)}
	default:
		return resp, nil
	}
	return nil, p.busy
}

// RoundTrip lets the oauth2 package, which wants an [http.Client], use any Doer.
func (p *provider) RoundTrip(req *http.Request) (*http.Response, error) {
	resp, err := p.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(io.LimitReader(resp.Body, maxAnswerBytes))
	if err != nil {
		return nil, err
	}
	// That package reads text/plain as a form, but some providers give their JSON that label.
	if jsontext.Value(body).Kind() == '{' {
		resp.Header.Set("Content-Type", "application/json")
	}
	resp.Body = io.NopCloser(bytes.NewReader(body))
	return resp, nil
}
