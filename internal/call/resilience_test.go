package call

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/tool"
)

func TestWhatIsRetried(t *testing.T) {
	const pay = "  /pay: {post: {operationId: pay, parameters: [{name: idempotency-key, in: header}], requestBody: {content: {application/json: {}}}}}"
	const keyed = `{"header": {"Idempotency-Key": "k1"}, "body": {"n": 1}}`
	for _, c := range []struct {
		name, endpoint, arguments string
		first                     http.HandlerFunc
		attempts                  int
		says                      string
	}{
		{"read after 503", "listOrders", "{}", reply(503, ""), 2, ""},
		{"read after 408", "listOrders", "{}", reply(408, ""), 2, ""},
		{"read after a hang-up", "listOrders", "{}", hangUp, 2, ""},
		{"read after a short body", "listOrders", "{}", reply(200, "[", "Content-Length", "9"), 2, ""},
		{"read after 404", "listOrders", "{}", reply(404, ""), 1, ""},
		{"delete after 500", "DELETE /users/1", "{}", reply(500, ""), 2, ""},
		{"post after 502", "placeOrder", "{}", reply(502, ""), 1, "outcome unknown"},
		{"post after a hang-up", "placeOrder", "{}", hangUp, 1, "outcome unknown"},
		{"post after a short body", "placeOrder", "{}", reply(201, "{", "Content-Length", "9"), 1, "the write succeeded"},
		{"post after 429", "placeOrder", "{}", reply(429, "", "Retry-After", "0"), 2, ""},
		{"post with a declared key", "pay", keyed, reply(502, ""), 2, ""},
		{"post with an undeclared key", "placeOrder", keyed, reply(502, ""), 1, "outcome unknown"},
		{"read after half a body", "listOrders", "{}", reply(200, `[1,`), 2, ""},
		{"post after a 403 that limits the rate", "placeOrder", "{}", reply(403, "", "Retry-After", "0"), 2, ""},
		{"a 403 with a long wait", "listOrders", "{}", reply(403, "", "Retry-After", "60"), 1, "rate limit asks for a wait of 1m"},
		{"a quota that returns later", "listOrders", "{}", reply(429, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "4102444800"), 1, "asks for a wait"},
		{"a quota that has returned", "listOrders", "{}", reply(403, "", "X-RateLimit-Remaining", "0", "X-RateLimit-Reset", "1500000000000"), 2, ""},
		{"a quota in one header", "listOrders", "{}", reply(429, "", "RateLimit", `"day";r=0;t=3600`), 1, "a wait of 1h"},
		{"a quota with a duration", "listOrders", "{}", reply(429, "", "X-RateLimit-Remaining-Tokens", "0", "X-RateLimit-Reset-Tokens", "6m0s"), 1, "a wait of 6m"},
		{"a quota with no end", "listOrders", "{}", reply(429, "", "X-RateLimit-Remaining", "0"), 1, "quota of requests is spent"},
		{"a quota with room", "listOrders", "{}", reply(429, "", "X-RateLimit-Remaining", "5", "X-RateLimit-Reset", "3600"), 2, ""},
		{"a date in the past", "listOrders", "{}", reply(503, "", "Retry-After", "Sun, 06 Nov 1994 08:49:37 GMT"), 2, ""},
		{"a long wait", "listOrders", "{}", reply(429, "", "Retry-After", "3600"), 1, "a wait of 1h"},
	} {
		t.Run(c.name, func(t *testing.T) {
			api := serve(t, inTurn(c.first, reply(200, "{}")))
			out, err := newClient(t, shop+pay, config.API{BaseURL: api.URL}).call(c.endpoint, c.arguments)
			sent := api.requests()
			equal(t, "requests", len(sent), c.attempts)
			equal(t, "attempts", out.Attempts, c.attempts)
			equal(t, "retries", out.Retries, c.attempts-1)
			equal(t, "body sent again", sent[len(sent)-1].body, sent[0].body)
			if err != nil {
				out.Hints = append(out.Hints, err.Error())
			}
			contains(t, strings.Join(out.Hints, ""), c.says)
		})
	}
}

func TestWriteThatNeverLeftIsRetried(t *testing.T) {
	api := serve(t, reply(200, "{}"))
	api.Close()
	out, err := newClient(t, shop, config.API{BaseURL: api.URL}).call("placeOrder", "{}")
	fails(t, err, "nothing was sent")
	equal(t, "attempts", out.Attempts, 3)
}

func TestTransportDoesNotReplayAKeyedWrite(t *testing.T) {
	api := serve(t, inTurn(reply(200, "{}"), hangUp, reply(200, "{}")))
	c := newClient(t, shop, config.API{BaseURL: api.URL, Retries: new(0)})
	c.must("listOrders", "{}") // Only a request on a reused connection is replayed.
	_, err := c.call("placeOrder", `{"header": {"Idempotency-Key": "k1"}}`)
	fails(t, err, "outcome unknown")
	equal(t, "requests", api.targets(), "GET /orders, POST /orders")
}

func TestInterruptedWriteStaysInDoubt(t *testing.T) {
	var api *upstream
	api = serve(t, func(w http.ResponseWriter, r *http.Request) {
		_ = api.Listener.Close() // The retries find nobody, and so send nothing.
		hangUp(w, r)
	})
	_, err := newClient(t, shop, config.API{BaseURL: api.URL}).call("DELETE /users/1", "{}")
	fails(t, err, "outcome unknown")
}

func TestDeclaredLengthOverTheLimit(t *testing.T) {
	api := serve(t, reply(200, "[1,2,3]"))
	out := newClient(t, shop, config.API{BaseURL: api.URL, MaxResponseBytes: 3}).must("listOrders", "{}")
	equal(t, "failed", out.Failed, true)
	contains(t, strings.Join(out.Hints, ""), "--max-response-bytes")
}

func TestTimeLimitCoversADrippingBody(t *testing.T) {
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		for sleep(r.Context(), 5*time.Millisecond) {
			_, _ = w.Write([]byte(" "))
			w.(http.Flusher).Flush()
		}
	})
	out, err := newClient(t, shop, config.API{BaseURL: api.URL, Timeout: 100 * time.Millisecond, Retries: new(0)}).call("listOrders", "{}")
	if err != nil { // On a busy machine even the header is late.
		out.Failed = true
		out.Hints = []string{err.Error()}
	}
	equal(t, "failed", out.Failed, true)
	contains(t, strings.Join(out.Hints, ""), "timed out after 100 ms (--timeout-ms)")
}

func TestSizeLimitCountsDecompressedBytes(t *testing.T) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(bytes.Repeat([]byte(" "), 100_000))
	_ = w.Close()
	api := serve(t, reply(201, packed.String(), "Content-Encoding", "gzip"))
	c := newClient(t, shop, config.API{BaseURL: api.URL, MaxResponseBytes: 1000})
	for endpoint, failed := range map[string]bool{"listOrders": true, "placeOrder": false} {
		out := c.must(endpoint, "{}")
		equal(t, endpoint, out.Failed, failed)
		equal(t, "status", out.Status, 201)
		equal(t, "attempts", out.Attempts, 1)
		contains(t, strings.Join(out.Hints, ""), "1000 bytes (--max-response-bytes)")
	}
}

func TestRequestsInFlightAreCapped(t *testing.T) {
	var inFlight, over atomic.Int32
	api := serve(t, func(http.ResponseWriter, *http.Request) {
		if inFlight.Add(1) > 2 {
			over.Add(1)
		}
		time.Sleep(2 * time.Millisecond)
		inFlight.Add(-1)
	})
	c := newClient(t, shop, config.API{BaseURL: api.URL, MaxConcurrency: 2})
	var calls sync.WaitGroup
	for range 8 {
		calls.Go(func() { _, _ = c.call("listOrders", "{}") })
	}
	calls.Wait()
	equal(t, "requests", len(api.requests()), 8)
	equal(t, "requests over the cap", over.Load(), 0)
}

func TestWriteThatWaitsPastTheTimeoutIsNotSent(t *testing.T) {
	api := serve(t, reply(201, "{}"))
	c := newClient(t, shop, config.API{BaseURL: api.URL, MaxConcurrency: 1, Timeout: time.Millisecond})
	fixture.Check(t, c.slots.Take(t.Context(), "another caller"))
	_, err := c.call("DELETE /users/7", "{}")
	contains(t, fmt.Sprint(err), "nothing was sent: this API has had 1 request in flight (--max-concurrency)")
	equal(t, "requests", len(api.requests()), 0)
}

func TestCancellationReachesTheAPI(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	noticed := make(chan struct{})
	api := serve(t, func(_ http.ResponseWriter, r *http.Request) {
		cancel()
		<-r.Context().Done()
		close(noticed)
	})
	c := newClient(t, shop, config.API{BaseURL: api.URL})
	out, err := c.Call(ctx, c.input("listOrders", "{}"))
	<-noticed
	equal(t, "cancelled", errors.Is(err, context.Canceled), true)
	equal(t, "attempts", out.Attempts, 1)
}

func TestNotifications(t *testing.T) {
	api := serve(t, inTurn(reply(429, ""), reply(200, "{}")))
	var log bytes.Buffer
	var progress []string
	ctx := tool.WithRequest(context.Background(), tool.Request{
		Log:      slog.New(slog.NewJSONHandler(&log, nil)),
		Progress: func(_, _ float64, message string) { progress = append(progress, message) },
	})
	c := newClient(t, shop, config.API{BaseURL: api.URL})
	_, err := c.Call(ctx, c.input("placeOrder", `{"body": {"user": {"Password": ["pw"], "name": "ann"}, "private_key": "pem"}}`))
	equal(t, "error", err, nil)
	equal(t, "progress", strings.Join(progress, "; "), "request 1: POST /orders; request 2: POST /orders")
	contains(t, log.String(), `"call started","tool":"placeOrder"`, `{"Password":"[REDACTED]","name":"ann"}`, `"private_key":"[REDACTED]"`, `"retrying"`, `"status":429`, `"attempts":2`)
}
