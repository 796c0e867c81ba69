package call

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/spec/spectest"
)

func TestBodyKinds(t *testing.T) {
	for _, c := range []struct {
		contentType, sent string
		kind              Kind
		want              string
	}{
		{"application/json", "\uFEFF { \"n\" : 1.50 }\n", JSON, `{"n":1.50}`},
		{"application/problem+json; charset=iso-8859-1", "\"caf\xe9\"", JSON, `"café"`},
		{"application/json", "\"a\xff\"", JSON, "\"a\uFFFD\""},
		{"application/json", "<html>", Text, "<html>"},
		{"text/plain", `{"n": 1}`, JSON, `{"n":1}`},
		{"text/plain", "[info] up", Text, "[info] up"},
		{"text/csv; charset=Shift_JIS", "\x93\xfa", Text, "日"},
		{"text/plain; charset=utf-16", "\xfe\xff\x00h", Text, "h"},
		{"application/atom+xml", "<a/>", Text, "<a/>"},
		{"application/pdf", "%PDF", Binary, "%PDF"},
		{"image/png; charset=utf-8", "\x89PNG", Binary, "\x89PNG"},
		{"", "\x00\x01", Binary, "\x00\x01"},
		{"application/json", "", Empty, ""},
	} {
		api := serve(t, reply(200, c.sent, "Content-Type", c.contentType))
		body := newClient(t, shop, Options{BaseURL: api.URL}).must("listOrders", "{}").Body
		equal(t, c.contentType, fmt.Sprint(body.Kind, string(body.Data)), fmt.Sprint(c.kind, c.want))
	}
}

func TestShownHeaders(t *testing.T) {
	api := serve(t, reply(200, "{}", "ETag", "e", "X-RateLimit-Remaining", "9", "X-Request-Id", "r", "Set-Cookie", "s=1", "Server", "x"))
	out := newClient(t, shop, Options{BaseURL: api.URL}).must("listOrders", "{}")
	equal(t, "headers", fmt.Sprint(out.Headers), "map[content-type:application/json etag:e x-ratelimit-remaining:9 x-request-id:r]")
}

func TestResponseThatBreaksItsSchema(t *testing.T) {
	api := serve(t, reply(201, `{"id": "a"}`))
	for _, strict := range []bool{false, true} {
		out := newClient(t, shop, Options{BaseURL: api.URL, StrictResponses: strict}).must("placeOrder", "{}")
		equal(t, "issues", fmt.Sprint(out.Issues), `[body.id: want integer, got "a"]`)
		equal(t, "failed", out.Failed, strict)
	}
}

func TestIssuesOfAListAreFolded(t *testing.T) {
	const text = `{openapi: 3.1.0, paths: {/t: {get: {responses: {default: {content: {application/json: {schema: {items: {required: [a, b]}}}}}}}}}}`
	api := serve(t, reply(200, `[{"b": 1}, {"b": 2}, {}]`))
	out := newClient(t, text, Options{BaseURL: api.URL}).must("GET /t", "{}")
	equal(t, "issues", fmt.Sprint(out.Issues), "[body[0].a: is required (and 2 more in this field of the list) body[2].b: is required]")
}

func TestWarnModeSendsWhatItCan(t *testing.T) {
	api := serve(t, reply(200, "{}"))
	const stale = `{"query": {"limit": "all", "sort": ["a", "b"]}}`
	_, err := newClient(t, shop, Options{BaseURL: api.URL}).call("listOrders", stale)
	fails(t, err, "query.limit: want integer", "query.sort: unknown parameter", "--validate-requests=warn")

	c := newClient(t, shop, Options{BaseURL: api.URL, WarnRequests: true})
	equal(t, "warnings", len(c.must("listOrders", stale).Warnings), 2)
	for _, arguments := range []string{
		"{}", `{"path": {"id": ".."}}`, `{"path": {"id": 1}, "header": {"Host": "x"}}`, `{"path": {"id": 1}, "header": {"X-HTTP-Method-Override": "DELETE"}}`,
	} {
		_, err := c.call("getUser", arguments)
		equal(t, arguments, errors.Is(err, ErrInvalid), true)
	}
	equal(t, "requests", api.targets(), "GET /orders?limit=all&sort=a&sort=b")
}

func TestBaseURL(t *testing.T) {
	_, err := newClient(t, shop+"servers: [{url: /v1}]", Options{}).call("listOrders", "{}")
	fails(t, err, `"/v1"`, "--server-url")
	_, err = New(spectest.Parse(t, shop), operationID, Options{BaseURL: "localhost:8080"})
	fails(t, err, "--server-url must be")

	api := serve(t, reply(200, "{}"))
	newClient(t, shop, Options{BaseURL: strings.Replace(api.URL, "//", "//u:p@", 1) + "/a%2Fb/?v=1"}).must("GET /orders?limit=2", "{}")
	equal(t, "request", api.targets()+" "+api.requests()[0].Header.Get("Authorization"), "GET /a%2Fb/orders?v=1&limit=2 Basic dTpw")
}

func TestHooks(t *testing.T) {
	api := serve(t, reply(201, `{"id": 1}`))
	opts := Options{BaseURL: api.URL, Observe: func(_ context.Context, resp *http.Response) error {
		resp.Body = io.NopCloser(strings.NewReader(`{"id": 2}`))
		return nil
	}}
	equal(t, "replaced body", string(newClient(t, shop, opts).must("placeOrder", "{}").Body.Data), `{"id":2}`)

	opts.Observe = func(context.Context, *http.Response) error { return io.ErrNoProgress }
	out := newClient(t, shop, opts).must("placeOrder", "{}")
	equal(t, "withheld body", fmt.Sprint(out.Status, len(out.Body.Data)), "201 0")

	opts.Edit = func(context.Context, *http.Request) error { return io.ErrNoProgress }
	_, err := newClient(t, shop, opts).call("placeOrder", "{}")
	equal(t, "editor's error", errors.Is(err, io.ErrNoProgress), true)
	equal(t, "requests", len(api.requests()), 2)
}

func TestCurl(t *testing.T) {
	opts := Options{BaseURL: "http://127.0.0.1/v1", Auth: withKey()}
	opts.Auth.Header = http.Header{"X-Team": {"t"}, "X-Api-Version": {"2"}}
	c := newClient(t, shop, opts)
	command, err := c.Curl(context.Background(), c.input("placeOrder", `{"body": {"note": "it's $(id) `+"`id`"+`"}}`))
	equal(t, "error", err, nil)
	shell, err := exec.LookPath("sh")
	if err != nil {
		t.Skip("no shell to read the command back")
	}
	words, err := exec.Command(shell, "-c", `curl() { printf '%s|' "$@"; }; `+command).Output()
	equal(t, "error", err, nil)
	equal(t, "words", string(words), "-X|POST|http://127.0.0.1/v1/orders|-H|Accept: application/json|-H|Content-Type: application/json|"+
		"-H|User-Agent: apishelf|-H|X-Api-Version: 2|-H|X-Key: [REDACTED]|-H|X-Team: [REDACTED]|--data-raw|{\"note\":\"it's $(id) `id`\"}|")
}

// A canned Doer leaves the engine's own cost to measure.
type canned string

func (body canned) Do(*http.Request) (*http.Response, error) {
	return &http.Response{
		StatusCode: http.StatusOK, Header: http.Header{"Content-Type": {"application/json"}},
		Body: io.NopCloser(strings.NewReader(string(body))), ContentLength: int64(len(body)),
	}, nil
}

func BenchmarkCall(b *testing.B) {
	const text = `
openapi: 3.0.3
paths:
  /rows:
    get:
      operationId: rows
      parameters: [{name: limit, in: query, schema: {type: integer}}]
      responses:
        200: {content: {application/json: {schema: {type: array, items: {required: [id], properties: {
          id: {type: integer}, note: {type: string}, labels: {type: array, items: {type: string}}}}}}}}`
	const row = `{"id": 7, "note": "a short remark, and then a longer one that goes on for a while, as they do", "labels": ["a", "b"]}`
	for _, rows := range []int{1, 150, 15000} {
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			c := newClient(b, text, Options{BaseURL: "http://127.0.0.1", HTTP: canned("[" + strings.Repeat(row+", ", rows-1) + row + "]")})
			in := c.input("rows", `{"query": {"limit": 5}}`)
			b.ReportAllocs()
			for b.Loop() {
				if out, err := c.Call(context.Background(), in); err != nil || !out.Validated {
					b.Fatal(out.Hints, err)
				}
			}
		})
	}
}

func TestUnknownMediaTypesGoByTheirContent(t *testing.T) {
	for body, want := range map[string]Kind{"diff --git a b\n": Text, "\x00\x01": Binary, "caf\xe9": Binary} {
		got, _ := decode("application/vnd.patch", []byte(body))
		equal(t, body, got.Kind, want)
	}
}

func TestPageInPlaceOfJSONBreaksTheSpec(t *testing.T) {
	api := serve(t, reply(200, "<p>Log in", "Content-Type", "text/html"))
	c := newClient(t, shop, Options{BaseURL: api.URL, StrictResponses: true})
	equal(t, "failed", c.must("placeOrder", `{}`).Failed, true)
	equal(t, "failed when asked for", c.must("placeOrder", `{"header": {"Accept": "text/html"}}`).Failed, false)
}

func TestNotFoundNamesAnEscapedSlash(t *testing.T) {
	c := newClient(t, shop, Options{BaseURL: serve(t, reply(404, "")).URL})
	contains(t, c.must("getUser", `{"path": {"id": "a/b"}}`).Hints[0], "--keep-slashes")
	equal(t, "hints", len(c.must("getUser", `{"path": {"id": "a"}}`).Hints), 0)
}
