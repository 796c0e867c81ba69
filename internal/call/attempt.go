package call

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/paging"
	"github.com/apishelf/apishelf/internal/call/wire"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
)

var errTimeout = errors.New("timed out")

// An attempt is one request with the redirects that follow it.
type attempt struct {
	*run
	// final is the last URL that was asked for, without credentials.
	final *url.URL
	// hasCredentials says that the latest request went to the API's own origin, and so got the credentials.
	hasCredentials bool
	// sent counts the requests that were handed to the HTTP client.
	sent int
	// dialling is set from asking for a connection until having one.
	dialling atomic.Bool
	// timer ends the attempt at its time limit.
	timer  *time.Timer
	cancel context.CancelCauseFunc
	meter  meter

	// status is 0 without a response. With one, err is about its body.
	status int
	header http.Header
	body   Body
	// value is the parsed body, if that is JSON.
	value tree.Node
	// garbled says that bytes of a text were replaced, since they were not valid in its charset.
	garbled bool
	// summary and itemCheck are set if the body is the items of a stream.
	summary   *Stream
	itemCheck *itemCheck
	err       error
	// isPermanent says that a retry would fail too, as err comes from a check such as the policy or a size limit.
	isPermanent bool
}

// try makes one attempt within the time limit, which the wait for a slot counts toward.
func (r *run) try(ctx context.Context, target paging.Request) *attempt {
	a := &attempt{run: r, final: target.URL}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	a.cancel = cancel
	a.timer = time.AfterFunc(r.Timeout, func() { cancel(errTimeout) })
	defer a.timer.Stop()
	if err := r.slots.Take(ctx, r.caller.Caller); err != nil {
		a.err = r.notSent(err)
		a.isPermanent = true
		return a
	}
	defer r.slots.Release(r.caller.Caller)
	if !r.op.Safe() {
		ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
			GetConn: func(string) { a.dialling.Store(true) },
			GotConn: func(httptrace.GotConnInfo) { a.dialling.Store(false) },
		})
	}
	req := r.newRequest(ctx, target)
	if r.request.HasUploads() {
		a.setUpload(req)
	}
	resp, err := httpclient.Follow(a, req, a.prepare)
	a.err = err
	if err == nil {
		a.receive(ctx, resp)
	}
	if a.err != nil && !a.isPermanent && errors.Is(context.Cause(ctx), errTimeout) {
		a.err = fmt.Errorf("%w after %d ms (%s)", errTimeout, r.Timeout.Milliseconds(), r.setting("timeout-ms"))
	}
	return a
}

// notSent explains why the wait for a slot ended.
func (r *run) notSent(cause error) error {
	if errors.Is(cause, errTimeout) {
		return fmt.Errorf("nothing was sent: this API has had %s in flight (%s) for %d ms; call again later",
			prose.Count(r.MaxConcurrency, "request"), r.setting("max-concurrency"), r.Timeout.Milliseconds())
	}
	return fmt.Errorf("nothing was sent: %w", cause)
}

// newRequest returns the call's request for a page, without credentials. It may share the header.
func (r *run) newRequest(ctx context.Context, target paging.Request) *http.Request {
	req := http.Request{Method: r.op.Method, URL: target.URL, Header: r.request.Header, Proto: "HTTP/1.1", ProtoMajor: 1, ProtoMinor: 1}
	if target.Header != nil {
		req.Header = req.Header.Clone()
		maps.Copy(req.Header, target.Header)
	}
	body := r.request.Body
	if target.Body != nil {
		body = target.Body
	}
	if len(body) > 0 {
		req.GetBody = func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(body)), nil }
		req.Body = io.NopCloser(bytes.NewReader(body))
		req.ContentLength = int64(len(body))
	}
	if req.Header.Get("User-Agent") == "" {
		req.Header.Set("User-Agent", r.UserAgent)
	}
	return req.WithContext(ctx)
}

// isOwnOrigin reports whether a URL may get the credentials.
func (r *run) isOwnOrigin(u *url.URL) bool {
	origin := httpclient.OriginOf(u)
	return origin == httpclient.OriginOf(r.base) && (!r.reloaded || slices.Contains(r.origins(), origin))
}

// prepare checks each request of the attempt, and gives it the credentials if it may have them.
func (a *attempt) prepare(req *http.Request, leftOrigin bool) (err error) {
	defer func() {
		_, busy := errors.AsType[*auth.BusyError](err)
		a.isPermanent = err != nil && !busy
	}()
	req.URL.User = nil
	a.hasCredentials = !leftOrigin && a.isOwnOrigin(req.URL)
	if !a.hasCredentials {
		// An API may copy the query, key and all, into a link to somewhere else.
		httpclient.DropQuery(req.URL, func(name, value string) bool { return a.secrets.Field(name, value) != value })
	}
	a.final = new(*req.URL)
	if err := a.checkPolicy(req); err != nil {
		return err
	}
	if err := a.checkWebhook(req); err != nil || !a.hasCredentials {
		return err
	}
	a.addCookies(req)
	if err := a.plan.Apply(req.Context(), req); err != nil || a.EditRequest == nil {
		return err
	}
	return a.edit(req)
}

// edit runs [config.API.EditRequest], and treats every header and query value that it adds as a secret.
func (a *attempt) edit(req *http.Request) error {
	before := req.Header.Clone()
	queryBefore := req.URL.Query()
	if err := a.EditRequest(req.Context(), req); err != nil {
		return fmt.Errorf("the request editor failed: %w", err)
	}
	added := http.Header{}
	for name, values := range req.Header {
		if !slices.Equal(values, before[name]) {
			added[name] = values
		}
	}
	a.secrets.AddHeader(added)
	for name, values := range req.URL.Query() {
		if !slices.Equal(values, queryBefore[name]) {
			a.secrets.AddQuery(url.Values{name: values})
		}
	}
	return nil
}

// Do sends one request of the attempt.
func (a *attempt) Do(req *http.Request) (*http.Response, error) {
	if a.beforeSend != nil {
		if err := a.beforeSend(a.secrets.Text(strings.TrimSuffix(a.request.Path+"?"+a.request.Query, "?")), a.page); err != nil {
			a.isPermanent = true
			return nil, err
		}
	}
	a.restoreHeaderCase(req.Header)
	// Under these exact names, net/http would repeat a write by itself, uncounted and even with no retries.
	for _, name := range [...]string{"Idempotency-Key", "X-Idempotency-Key"} {
		if values, ok := req.Header[name]; ok {
			delete(req.Header, name)
			req.Header[strings.ToLower(name)] = values
		}
	}
	a.sent++
	if a.sent == 1 {
		a.out.Attempts++
	}
	client := a.foreignClient
	if a.hasCredentials {
		client = a.ownClient
	}
	resp, err := client.Do(req)
	if err == nil && a.hasCredentials {
		a.keepCookies(req.URL, resp)
	}
	return resp, withoutURL(err)
}

// restoreHeaderCase gives header names the letter case that they have in the spec, which some servers depend on. It must
// run last, since [http.Header] finds only canonical names.
func (r *run) restoreHeaderCase(header http.Header) {
	names := r.plan.HeaderNames()
	for _, p := range r.op.Detail().Parameters {
		if p.In == spec.InHeader && !wire.IsAutomatic(p) {
			names = append(names, p.Name)
		}
	}
	for _, name := range names {
		canonical := http.CanonicalHeaderKey(name)
		// These are read by net/http and by transports.
		isStandard := slices.Contains([]string{"Authorization", "Cookie", "User-Agent", "Range", "Expect"}, canonical)
		if values, ok := header[canonical]; ok && !isStandard {
			delete(header, canonical)
			header[name] = values
		}
	}
}

// delivered reports whether the API may have received the request. We assume so unless the HTTP client never
// got a connection.
func (a *attempt) delivered() bool { return a.sent > 0 && !a.dialling.Load() }

// withoutURL drops the URL that an [http.Client] quotes in its errors, as it may hold a key.
func withoutURL(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}
