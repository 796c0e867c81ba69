package call

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/config"
)

const (
	eventStream = "text/event-stream"
	plainJSON   = "application/json"
)

// trickle sends each chunk by itself, and then leaves the response to another handler.
func trickle(contentType string, then http.HandlerFunc, chunks ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", contentType)
		for _, chunk := range append(chunks, "") {
			_, _ = io.WriteString(w, chunk)
			_ = http.NewResponseController(w).Flush()
		}
		then(w, r)
	}
}

func stayOpen(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

func finish(http.ResponseWriter, *http.Request) {}

func describeStream(out Outcome) string {
	text := string(out.Body.Data)
	if s := out.Stream; s != nil {
		text += fmt.Sprint(" ", s.Events, " ", s.Stopped)
		if s.IsCut {
			text += " cut"
		}
	}
	if out.Failed {
		text += " failed"
	}
	return text
}

func TestStreamKeepsWhatArrivedAndSaysWhyItStopped(t *testing.T) {
	const two, second = `{"stream": {"events": 2}}`, `{"stream": {"seconds": 0.5}}`
	for _, c := range []struct {
		answer          http.HandlerFunc
		arguments, want string
	}{
		{trickle(eventStream, finish, "data: 1\n\n"), "{}", `[{"data":1}] 1 end`},
		{trickle(eventStream, finish, "data: 1\n\ndata: 2"), "{}", `[{"data":1}] 1 error cut`},
		{trickle(eventStream, hangUp, "data: 1\n\n"), "{}", `[{"data":1}] 1 error`},
		{trickle(eventStream, stayOpen, "data: 1\n\ndata: 2"), "{}", `[{"data":1}] 1 timeout cut`},
		{trickle(eventStream, stayOpen), "{}", `[] 0 timeout failed`},
		{trickle(eventStream, stayOpen), second, `[] 0 maxSeconds`},
		{trickle(eventStream, stayOpen, "data: 1\n\n", "data: "+strings.Repeat("x", 100)), "{}", `[{"data":1}] 1 sizeLimit cut`},
		{trickle(eventStream, finish, "data: "+testKey[:6], testKey[6:]+"\n\n"), "{}", `[{"data":"[REDACTED]"}] 1 end`},
		{trickle("application/jsonl", stayOpen, "1\n2\n3\n"), two, `[1,2] 2 maxEvents`},
		{trickle("application/geo+json-seq", finish, "\x1e{}\n"), "{}", `[{}] 1 end`},
		{trickle("text/plain", stayOpen, "a\nb\n"), two, `["a","b"] 2 maxEvents`},
		{trickle(plainJSON, finish, "{}"), "{}", `{}`},
		{trickle(plainJSON, finish, "{}"), two, `[{}] 1 end`},
		{trickle(plainJSON, finish, "{} oops"), "{}", `{} oops`},
		{trickle(plainJSON, finish, "{}\n[]\n"), "{}", `[{},[]] 2 end`},
		{trickle(plainJSON, hangUp, "{}\n[]\n"), "{}", `[{},[]] 2 error`},
		{trickle(plainJSON, stayOpen, "{}\n"), "{}", `[{}] 1 timeout`},
		{trickle(plainJSON, stayOpen, "{}\n"), second, `[{}] 1 maxSeconds`},
		{stayOpen, two, ``},
	} {
		t.Run(c.want, func(t *testing.T) {
			t.Parallel()
			api := serve(t, c.answer)
			opts := config.API{BaseURL: api.URL, MaxResponseBytes: 100, LookupEnv: variables("MCP_OPENAPI_API_KEY", testKey)}
			if strings.Contains(c.want, "timeout") || c.want == "" {
				opts.Timeout = time.Second
			}
			out, _ := newClient(t, shop, opts).call("listOrders", c.arguments)
			equal(t, "stream", describeStream(out), c.want)
			equal(t, "attempts", out.Attempts, 1)
			equal(t, "has a hint", len(out.Hints) > 0, out.Stream != nil && !out.Stream.isAsAsked())
		})
	}
}

func TestStreamIsAskedAgainOnlyBeforeItsFirstByte(t *testing.T) {
	api := serve(t, inTurn(trickle(eventStream, hangUp), trickle(eventStream, hangUp, "da"), finish))
	out := newClient(t, shop, config.API{BaseURL: api.URL}).must("listOrders", "{}")
	equal(t, "stream", fmt.Sprint(describeStream(out), " ", out.Attempts), "[] 0 error cut failed 2")
}

func TestBadStreamArgumentSendsNothing(t *testing.T) {
	c := newClient(t, shop, config.API{BaseURL: serve(t, hangUp).URL})
	for _, arguments := range []string{
		`{"stream": true}`, `{"stream": {"events": -1}}`, `{"stream": {"second": 1}}`, `{"stream": {"events": 1}, "pagination": {"maxPages": 2}}`,
	} {
		_, err := c.call("listOrders", arguments)
		fails(t, err, "nothing was sent", "- stream")
	}
}

func TestBrokenStreamIsNoPage(t *testing.T) {
	api := serve(t, trickle("application/x-ndjson", hangUp, "{}\n"))
	out := newClient(t, shop, config.API{BaseURL: api.URL}).must("listOrders", `{"pagination": {"maxPages": 2}}`)
	equal(t, "stream", describeStream(out), " failed")
}

func TestShellGetsEachItemOnceAndAtOnce(t *testing.T) {
	for _, label := range []string{plainJSON, "application/x-ndjson"} {
		printed := make(chan string, 9)
		var got []string
		api := serve(t, trickle(label, func(w http.ResponseWriter, _ *http.Request) {
			first := <-printed
			_, _ = io.WriteString(w, `["`+testKey+"\"]\n"+first+"\n")
		}, "[1]\n"))
		c := newClient(t, shop, config.API{BaseURL: api.URL, LookupEnv: variables("MCP_OPENAPI_API_KEY", testKey)})
		ctx := WithShell(context.Background(), Shell{Print: func(item jsontext.Value) error {
			got = append(got, string(item))
			printed <- string(item)
			return nil
		}})
		out, err := c.Call(ctx, c.input("listOrders", "{}"))
		equal(t, label, fmt.Sprint(got, out.IsPrinted, out.Redacted, err), `[[1] ["[REDACTED]"] [1]] true true <nil>`)
	}
}

func TestTransformGetsTheUsualShapeFirst(t *testing.T) {
	for want, answer := range map[string]http.HandlerFunc{
		`{"a":1}`:                  trickle(plainJSON, finish, `{"a":1}`),
		"a\nb\n":                   trickle("text/plain", finish, "a\nb\n"),
		`[{}] 1 maxEvents`:         trickle(plainJSON, stayOpen, "{}{}"),
		`[{"data":1}] 1 maxEvents`: trickle(eventStream, stayOpen, "data: 1\n\n"),
	} {
		c := newClient(t, shop, config.API{BaseURL: serve(t, answer).URL})
		in := c.input("listOrders", `{"stream": {"events": 1}}`)
		in.Transforms = true
		out, _ := c.Call(WithShell(context.Background(), Shell{Print: func(jsontext.Value) error { return io.ErrClosedPipe }}), in)
		equal(t, "body", describeStream(out), want)
	}
}

func TestItemSchemaChecksBothWays(t *testing.T) {
	const text = `
openapi: 3.2.0
components: {schemas: {Count: {required: [n]}}}
paths:
  /t:
    post:
      requestBody: {content: {application/json-seq: {itemSchema: {$ref: '#/components/schemas/Count'}}}}
      responses:
        200:
          content:
            application/json: {}
            text/event-stream:
              itemSchema:
                properties: {event: {enum: [tick]}, data: {type: string, contentSchema: {$ref: '#/components/schemas/Count'}}}
            application/jsonl: {itemSchema: {$ref: '#/components/schemas/Count'}}
`
	api := serve(t, inTurn(
		trickle(eventStream, finish, "data: {\"n\":1}\n\ndata: {}\n\nevent: tock\ndata: {\"n\":1}\n\n"),
		trickle("application/jsonl", finish, "{\"n\":1}\n{}\n")))
	c := newClient(t, text, config.API{BaseURL: api.URL})
	for _, want := range []string{"body[1].data.n body[2].event", "body[1].n"} {
		var paths []string
		for _, issue := range c.must("POST /t", `{"body": [{"n": 1}, {"n": 2}], "stream": {"events": 9}}`).Issues {
			paths = append(paths, issue.Path)
		}
		equal(t, "issues", strings.Join(paths, " "), want)
	}
	sent := api.requests()[0]
	equal(t, "request", sent.Header.Get("Accept")+sent.body, eventStream+"\x1e{\"n\":1}\n\x1e{\"n\":2}\n")
	for _, body := range []string{`[{"n": 1}, {}]`, `{}`} {
		_, err := c.call("POST /t", `{"body": `+body+`}`)
		fails(t, err, "n: is required")
	}
}

func TestItemSchemaMayDescribeParsedData(t *testing.T) {
	const text = `
openapi: 3.2.0
paths:
  /t:
    get:
      responses:
        200:
          content:
            text/event-stream:
              itemSchema: {properties: {data: {type: object, required: [n]}}}
`
	api := serve(t, trickle(eventStream, finish, "data: {\"n\":1}\n\ndata: {}\n\ndata: {\"n\":2}\n\n"))
	issues := newClient(t, text, config.API{BaseURL: api.URL}).must("GET /t", `{}`).Issues
	if len(issues) != 1 || issues[0].Path != "body[1].data.n" {
		t.Errorf("got %v", issues)
	}
}
