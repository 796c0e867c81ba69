package call

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/apishelf/apishelf/internal/call/results"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
)

const testKey = "k-4f9a/1c77+e2"

// An upstream is a loopback API that records what it receives.
type upstream struct {
	*httptest.Server
	mu   sync.Mutex
	seen []received
}

type received struct {
	*http.Request
	body string
}

func serve(t testing.TB, handle http.HandlerFunc) *upstream {
	u := &upstream{}
	u.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		u.mu.Lock()
		u.seen = append(u.seen, received{r, string(body)})
		u.mu.Unlock()
		w.Header().Set("Content-Type", "application/json")
		handle(w, r)
	}))
	t.Cleanup(u.Close)
	return u
}

func (u *upstream) requests() []received {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.seen
}

// targets returns each request's method and target, on one line.
func (u *upstream) targets() string {
	var targets []string
	for _, r := range u.requests() {
		targets = append(targets, r.Method+" "+r.RequestURI)
	}
	return strings.Join(targets, ", ")
}

// reply answers with a status, a body, and headers as names and values in turn.
func reply(status int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// inTurn gives each request to the next handler, and all further ones to the last.
func inTurn(handlers ...http.HandlerFunc) http.HandlerFunc {
	var mu sync.Mutex
	return func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		handle := handlers[0]
		if len(handlers) > 1 {
			handlers = handlers[1:]
		}
		mu.Unlock()
		handle(w, r)
	}
}

func hangUp(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }

func parse(t testing.TB, text string) *tree.Document {
	t.Helper()
	doc, err := tree.Parse("api.yaml", []byte(text))
	fixture.Check(t, err)
	return doc
}

func operationID(op *spec.Operation) string { return op.ID }

func variables(pairs ...string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		for i := 0; i < len(pairs); i += 2 {
			if pairs[i] == name {
				return pairs[i+1], true
			}
		}
		return "", false
	}
}

type testClient struct {
	*Client
	t testing.TB
}

func newClient(t testing.TB, text string, opts config.API) testClient {
	t.Helper()
	return newSharingClient(t, text, opts, Shared{})
}

func withResults() Shared {
	return Shared{Results: results.New(results.Options{TTL: time.Hour, MaxBytes: 1 << 20})}
}

func newSharingClient(t testing.TB, text string, opts config.API, shared Shared) testClient {
	t.Helper()
	if opts.RetryDelay == nil {
		opts.RetryDelay = new(time.Duration(0))
	}
	c, err := New(spectest.Parse(t, text), operationID, opts, shared)
	fixture.Check(t, err)
	return testClient{c, t}
}

func (c testClient) input(endpoint, arguments string) Input {
	c.t.Helper()
	match, err := c.spec.Find(endpoint)
	fixture.Check(c.t, err)
	return Input{Match: match, Arguments: parse(c.t, arguments).Root()}
}

func (c testClient) call(endpoint, arguments string) (Outcome, error) {
	c.t.Helper()
	return c.Call(context.Background(), c.input(endpoint, arguments))
}

// must makes a call that has to get a response.
func (c testClient) must(endpoint, arguments string) Outcome {
	c.t.Helper()
	out, err := c.call(endpoint, arguments)
	fixture.Check(c.t, err)
	return out
}

func equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}

func contains(t testing.TB, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			t.Errorf("%q\nlacks %q", got, want)
		}
	}
}

func fails(t testing.TB, err error, wants ...string) {
	t.Helper()
	if err == nil {
		t.Fatalf("no error, want %q", wants)
	}
	contains(t, err.Error(), wants...)
}

// shop is the API of most tests.
const shop = `
openapi: 3.0.3
security: [{key: []}]
components:
  securitySchemes:
    key: {type: apiKey, in: header, name: X-Key}
    inQuery: {type: apiKey, in: query, name: api_key}
paths:
  /orders:
    get:
      operationId: listOrders
      tags: [orders]
      parameters: [{name: limit, in: query, schema: {type: integer}}]
    post:
      operationId: placeOrder
      tags: [orders]
      requestBody: {content: {application/json: {schema: {type: object}}}}
      responses:
        2XX: {content: {application/json: {schema: {properties: {id: {type: integer}}}}}}
  /orders-archive: {get: {operationId: listArchive}}
  /search: {get: {operationId: search, security: [{inQuery: []}]}}
  /users/{id}:
    get: {operationId: getUser}
    delete: {operationId: deleteUser}
  /users/me: {get: {operationId: getMe}}
  /users/{id}/keys: {get: {operationId: listKeys, x-mcp-hidden: true}}
`
