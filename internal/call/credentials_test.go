package call

import (
	"context"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
	"github.com/apishelf/apishelf/internal/tool"
)

func withKey() func(string) (string, bool) { return variables("MCP_OPENAPI_API_KEY", testKey) }

// leaks reports whether a value shows the part of testKey that no encoding changes.
func leaks(values ...any) bool { return strings.Contains(fmt.Sprintf("%s", values), "1c77") }

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	var api *upstream
	other := serve(t, func(w http.ResponseWriter, r *http.Request) { reply(302, "", "Location", api.URL+"/orders")(w, r) })
	api = serve(t, inTurn(func(w http.ResponseWriter, r *http.Request) {
		reply(302, "", "Location", other.URL+"/found?q=1&"+r.URL.RawQuery)(w, r)
	}, reply(200, "[]")))
	opts := config.API{BaseURL: api.URL, LookupEnv: withKey(), EditRequest: func(_ context.Context, r *http.Request) error {
		r.Header.Set("X-Signature", "signed-1c77")
		return nil
	}}
	opts.Headers = []string{"X-Team: team-1c77"}
	c := newClient(t, shop, opts)
	ctx := tool.WithRequest(context.Background(), tool.Request{Forward: http.Header{"X-User": {"user-1c77"}}})
	_, err := c.Call(ctx, c.input("search", `{"header": {"If-Match": "tag-1c77"}}`))
	equal(t, "error", err, nil)
	contains(t, fmt.Sprint(api.requests()[0].Header, api.requests()[0].URL), "api_key=", "signed-", "team-", "user-")
	equal(t, "requests elsewhere", other.targets(), "GET /found?q=1")
	equal(t, "leak there, or on the way back", leaks(other.requests()[0].Header, api.requests()[1].Header, api.requests()[1].URL), false)
}

func TestReloadDoesNotMoveCredentials(t *testing.T) {
	first, second := serve(t, reply(200, "{}")), serve(t, reply(401, "{}"))
	c := newClient(t, shop+"servers: [{url: "+first.URL+"}]", config.API{LookupEnv: withKey()})
	for _, api := range []*upstream{second, first} {
		var err error
		c.Client, err = c.Reload(spectest.Parse(t, shop+"servers: [{url: "+api.URL+"}]"), operationID)
		fixture.Check(t, err)
		out := c.must("listOrders", "{}")
		equal(t, "key sent", api.requests()[0].Header.Get("X-Key") != "", api == first)
		equal(t, "hint", strings.Contains(strings.Join(out.Hints, ""), "no credential was sent"), api == second)
	}
}

func TestArgumentsCannotOverrideCredentials(t *testing.T) {
	const text = `
openapi: 3.1.0
components: {securitySchemes: {q: {type: apiKey, in: query, name: key}, c: {type: apiKey, in: cookie, name: sid}}}
paths:
  /t:
    get:
      operationId: run
      security: [{q: [], c: []}]
      parameters:
        - {name: key, in: query, required: true}
        - {name: filter, in: query, schema: {type: object}}
        - {name: X-Team, in: header, required: true}
        - {name: Cookie, in: header}`
	api := serve(t, reply(200, "{}"))
	opts := config.API{BaseURL: api.URL, LookupEnv: withKey()}
	opts.Headers = []string{"X-Team: ours"}
	c := newClient(t, text, opts)
	c.must("run", "{}")
	out := c.must("run", `{"query": {"key": "a", "filter": {"key": "b"}}, "header": {"x-team": "c", "Cookie": "sid=d; e=f"}}`)
	sent := api.requests()[1]
	equal(t, "request", sent.URL.RawQuery+" "+sent.Header.Get("X-Team")+" "+sent.Header.Get("Cookie"), "key=k-4f9a%2F1c77%2Be2 ours e=f; sid="+testKey)
	contains(t, strings.Join(out.Hints, ""), "ignored query.key, header.x-team")
	op := c.spec.Operations()[0]
	for i, want := range []bool{true, false, true, false} {
		equal(t, "supplied", c.Supplied(op, nil).Parameter(op.Detail().Parameters[i]), want)
	}
}

func TestEchoedSecretsAreScrubbed(t *testing.T) {
	api := serve(t, inTurn(func(w http.ResponseWriter, r *http.Request) {
		reply(200, `{"id": "k-4f9a\/1c77\u002Be2", "user": "`+r.Header.Get("X-User")+`"}`, "Link", "<"+r.RequestURI+">")(w, r)
	}))
	c := newClient(t, strings.Replace(shop, "[{key: []}]", "[{inQuery: []}]", 1), config.API{BaseURL: api.URL, LookupEnv: withKey(), HTTPClient: &http.Client{}})
	ctx := tool.WithRequest(context.Background(), tool.Request{Forward: http.Header{"X-User": {"Bearer user-1c77"}}})
	out, _ := c.Call(ctx, c.input("placeOrder", "{}"))
	equal(t, "body", string(out.Body.Data), `{"id":"[REDACTED]","user":"Bearer [REDACTED]"}`)
	equal(t, "link", out.Headers["link"], "</orders?api_key=[REDACTED]>")
	equal(t, "redacted", out.Redacted, true)
	equal(t, "issues", fmt.Sprint(out.Issues), `[body.id: want integer, got "[REDACTED]"]`)

	api.Close()
	_, err := c.call("search", "{}")
	fails(t, err, "GET "+api.URL+"/search failed")
	equal(t, "leak", leaks(err), false)
}

func TestRefusalNamesTheVariable(t *testing.T) {
	api := serve(t, reply(403, "{}"))
	out := newClient(t, shop, config.API{BaseURL: api.URL, LookupEnv: variables()}).must("listOrders", "{}")
	contains(t, strings.Join(out.Hints, ""), "set MCP_OPENAPI_API_KEY (or MCP_OPENAPI_KEY_TOKEN, or API_KEY_KEY)")
}

func oauthSpec(scheme string) string {
	return "{openapi: 3.1.0, security: [{o: [read]}], paths: {/t: {post: {operationId: run}}}, components: {securitySchemes: {o: " + scheme + "}}}"
}

func withClient() func(string) (string, bool) {
	return variables("MCP_OPENAPI_OAUTH2_CLIENT_ID", "me", "MCP_OPENAPI_OAUTH2_CLIENT_SECRET", testKey)
}

func issuer(t *testing.T) *upstream {
	var issued atomic.Int32
	return serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet {
			fmt.Fprint(w, `{"token_endpoint": "/discovered"}`)
		} else {
			fmt.Fprintf(w, `{"access_token": "token-1c77-%d", "token_type": "bearer", "expires_in": 3600}`, issued.Add(1))
		}
	})
}

func TestTokenIsSharedAndRenewedOnce(t *testing.T) {
	tokens := issuer(t)
	var accepted atomic.Value
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != accepted.Load() {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprintf(w, "%q", r.Header.Get("Authorization"))
	})
	c := newClient(t, oauthSpec("{type: oauth2, flows: {clientCredentials: {tokenUrl: '"+tokens.URL+"'}}}"), config.API{BaseURL: api.URL, LookupEnv: withClient()})
	for round := 1; round <= 2; round++ {
		accepted.Store(fmt.Sprint("Bearer token-1c77-", round))
		var calls sync.WaitGroup
		for range 8 {
			calls.Go(func() {
				out, err := c.call("run", "{}")
				equal(t, "result", fmt.Sprintf("%d %s %v", out.Status, out.Body.Data, err), `200 "Bearer [REDACTED]" <nil>`)
			})
		}
		calls.Wait()
		equal(t, "tokens issued", len(tokens.requests()), round)
	}
	equal(t, "grant", tokens.requests()[0].body, "grant_type=client_credentials&scope=read")
	accepted.Store("none")
	equal(t, "attempts when every token is refused", c.must("run", "{}").Attempts, 2)
}

func TestTokenEndpoints(t *testing.T) {
	api := serve(t, reply(200, "{}"))
	tokens := issuer(t)
	discovering := oauthSpec("{type: openIdConnect, openIdConnectUrl: '" + tokens.URL + "/meta'}")
	opts := config.API{BaseURL: api.URL, LookupEnv: withClient()}
	c := newClient(t, discovering, opts)
	c.must("run", "{}")
	opts.TokenURL = tokens.URL + "/override"
	newClient(t, discovering, opts).must("run", "{}")
	equal(t, "requests", tokens.targets(), "GET /meta, POST /discovered, POST /override")

	moved := serve(t, reply(401, `{"error": "invalid_client", "error_description": "not `+testKey+`"}`))
	text := oauthSpec("{type: oauth2, flows: {clientCredentials: {tokenUrl: '" + moved.URL + "'}}}")
	c.Client, _ = c.Reload(spectest.Parse(t, text), operationID)
	_, err := c.call("run", "{}")
	fails(t, err, "moved its token endpoint")
	equal(t, "requests to the new endpoint", moved.targets(), "")

	_, err = newClient(t, text, config.API{BaseURL: api.URL, LookupEnv: withClient()}).call("run", "{}")
	fails(t, err, "invalid_client not [REDACTED]")
}

func TestPrivateAuthority(t *testing.T) {
	api := httptest.NewUnstartedServer(reply(200, "{}"))
	api.Config.ErrorLog = log.New(io.Discard, "", 0)
	api.StartTLS()
	defer api.Close()
	out, err := newClient(t, shop, config.API{BaseURL: api.URL}).call("listOrders", "{}")
	fails(t, err, "--ca-cert")
	equal(t, "attempts", out.Attempts, 1)

	file := filepath.Join(t.TempDir(), "ca.pem")
	written := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: api.Certificate().Raw}), 0o600)
	trusting, err := httpclient.New(httpclient.Options{CACert: file})
	fixture.Check(t, errors.Join(written, err))
	equal(t, "status", newClient(t, shop, config.API{BaseURL: api.URL, HTTPClient: trusting}).must("listOrders", "{}").Status, 200)
}

func TestUnrequestedCredentialWaitsForA401(t *testing.T) {
	const forgetful = `{openapi: 3.1.0, components: {securitySchemes: {key: {type: apiKey, in: query, name: key}}},
		paths: {/t: {post: {operationId: silent}}, /open: {post: {operationId: open, security: []}}}}`
	api := serve(t, inTurn(reply(200, ""), reply(401, ""), reply(200, ""), reply(401, "")))
	c := newClient(t, forgetful, config.API{BaseURL: api.URL, LookupEnv: variables("MCP_OPENAPI_API_KEY", "k")})
	c.must("silent", "{}")
	equal(t, "status", c.must("silent", "{}").Status, 200)
	c.must("open", "{}")
	equal(t, "requests", api.targets(), "POST /t, POST /t, POST /t?key=k, POST /open")

	c = newClient(t, forgetful, config.API{BaseURL: api.URL, LookupEnv: variables()})
	out := c.must("silent", "{}")
	equal(t, "attempts", out.Attempts, 1)
	contains(t, out.Hints[0], "set MCP_OPENAPI_API_KEY")
}

func TestBusyTokenEndpointIsRetried(t *testing.T) {
	const token = `{"access_token": "token-1c77", "token_type": "bearer"}`
	api := serve(t, reply(200, "{}"))
	for _, c := range []struct {
		answers  []http.HandlerFunc
		requests int
		want     string
	}{
		{[]http.HandlerFunc{reply(503, ""), hangUp, reply(200, token)}, 3, ""},
		{[]http.HandlerFunc{reply(503, "")}, 3, "503 Service Unavailable; try again later"},
		{[]http.HandlerFunc{reply(429, "", "Retry-After", "3600")}, 1, "try again later"},
		{[]http.HandlerFunc{reply(400, `{"error": "invalid_scope"}`)}, 2, "400 Bad Request invalid_scope"},
		{[]http.HandlerFunc{reply(404, "")}, 2, "pass --token-url"},
		{[]http.HandlerFunc{reply(400, `{"error": "invalid_client"}`)}, 2, "check the client ID and secret"},
	} {
		tokens := serve(t, inTurn(c.answers...))
		text := oauthSpec("{type: oauth2, flows: {clientCredentials: {tokenUrl: '" + tokens.URL + "'}}}")
		_, err := newClient(t, text, config.API{BaseURL: api.URL, LookupEnv: withClient()}).call("run", "{}")
		equal(t, "requests for "+c.want, len(tokens.requests()), c.requests)
		if c.want == "" && err != nil || !strings.HasSuffix(fmt.Sprint(err), c.want) {
			t.Errorf("got %v, want %q at its end", err, c.want)
		}
	}
}

func TestKeyGetsItsWord(t *testing.T) {
	for _, c := range []struct{ description, challenge, key, want string }{
		{`API tokens must be prepended with "token" followed by a space.`, "", "k", "token k, token k"},
		{"Bearer Token authentication", "", "k", "Bearer k, Bearer k"},
		{`Write "ApiKey <key>"`, "", "k", "ApiKey k, ApiKey k"},
		{"Bearer Token authentication", "", "Token k", "Token k, Token k"},
		{"Your token, without the Bearer prefix", "", "k", "k, k"},
		{"Your API token", "Basic realm=x", "k", "k, k"},
		{"", "Token", "k", "k, Token k, Token k"},
	} {
		api := serve(t, func(w http.ResponseWriter, r *http.Request) {
			if !strings.Contains(r.Header.Get("Authorization"), " ") {
				reply(401, "", "WWW-Authenticate", c.challenge)(w, r)
			}
		})
		text := oauthSpec("{type: apiKey, in: header, name: authorization, description: '" + c.description + "'}")
		client := newClient(t, text, config.API{BaseURL: api.URL, LookupEnv: variables("MCP_OPENAPI_API_KEY", c.key)})
		client.must("run", "{}")
		if out := client.must("run", "{}"); out.Failed {
			contains(t, out.Hints[0], `"Bearer " or "Token "`)
		}
		var sent []string
		for _, r := range api.requests() {
			sent = append(sent, r.Header.Get("Authorization"))
		}
		equal(t, c.description, strings.Join(sent, ", "), c.want)
	}
}

func TestBinaryContentIsNeverAltered(t *testing.T) {
	const archive = "PK\x03\x04\x00\xff"
	for _, c := range []struct {
		label, sent, want string
		holdsSecret       bool
	}{
		{"application/zip", archive + "x" + testKey, archive + "x" + testKey, true},
		{"text/plain", archive + testKey, archive + testKey, true},
		{"application/zip", archive + "north-shop", archive + "north-shop", false},
		{"application/octet-stream", "key=" + testKey, "key=[REDACTED]", false},
		{"image/png", "\xff\xfe" + strings.Join(strings.Split(testKey, ""), "\x00") + "\x00", "[REDACTED]", false},
	} {
		opts := config.API{BaseURL: serve(t, reply(200, c.sent, "Content-Type", c.label)).URL, LookupEnv: withKey()}
		opts.Headers = []string{"X-Tenant: north-shop"}
		body := newClient(t, shop, opts).must("listOrders", "{}").Body
		equal(t, c.label, string(body.Data), c.want)
		equal(t, "holds a secret", body.HoldsSecret, c.holdsSecret)
	}
}

func TestMaskIsNotWrittenBack(t *testing.T) {
	api := serve(t, reply(200, "{}"))
	const masked = `"body": {"hooks": [{"url": "/in?key=%5BREDACTED%5D"}]}`
	for _, validation := range []config.Validation{config.Refuse, config.Overridable, config.Warn} {
		_, err := newClient(t, shop, config.API{BaseURL: api.URL, Validation: validation}).call("placeOrder", "{"+masked+"}")
		fails(t, err, "body.hooks[0].url: holds [REDACTED]", "unchecked")
	}
	c := newClient(t, shop, config.API{BaseURL: api.URL, LookupEnv: withKey(), Validation: config.Overridable})
	c.must("GET /users/[REDACTED]", "{}")
	c.must("placeOrder", `{"unchecked": true, `+masked+"}")
	equal(t, "requests", api.targets(), "GET /users/%5BREDACTED%5D, POST /orders")
	equal(t, "body", api.requests()[1].body, `{"hooks":[{"url":"/in?key=%5BREDACTED%5D"}]}`)
}

func TestCookiesStayWithTheirCallerAndOrigin(t *testing.T) {
	other := serve(t, reply(200, "[]", "Set-Cookie", "sid=planted-1c77"))
	api := serve(t, inTurn(
		reply(200, "[]", "Set-Cookie", "sid=session-1c77"), reply(200, "[]", "Set-Cookie", "sid=shared-1c77"),
		reply(302, "", "Location", other.URL), reply(200, `["session-1c77"]`),
	))
	c := newClient(t, shop, config.API{BaseURL: api.URL, Cookies: true})
	var sent []string
	for _, caller := range []string{"ann", tool.AddressCaller + "10.0.0.1", "ann", "ann", "bob", tool.AddressCaller + "10.0.0.1"} {
		out, err := c.Call(tool.WithRequest(t.Context(), tool.Request{Caller: caller}), c.input("listOrders", "{}"))
		equal(t, "error", err, nil)
		equal(t, "shown to its owner", caller == "ann" && leaks(out.Body.Data, out.Headers), false)
		sent = append(sent, api.requests()[len(sent)].Header.Get("Cookie"))
	}
	equal(t, "cookies", strings.Join(sent, ","), ",,sid=session-1c77,sid=session-1c77,,")
	equal(t, "leak elsewhere", leaks(other.requests()[0].Header), false)
}
