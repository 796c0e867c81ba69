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

	"github.com/apishelf/apishelf/internal/auth"
	"github.com/apishelf/apishelf/internal/httpclient"
	"github.com/apishelf/apishelf/internal/spec/spectest"
	"github.com/apishelf/apishelf/internal/tool"
)

func withKey() auth.Options { return auth.Options{Lookup: variables("MCP_OPENAPI_API_KEY", testKey)} }

// leaks reports whether a value shows the part of testKey that no encoding changes.
func leaks(values ...any) bool { return strings.Contains(fmt.Sprintf("%s", values), "1c77") }

func TestCredentialsStayWithTheirOrigin(t *testing.T) {
	var api *upstream
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		reply(200, "[2]", "Link", "<"+api.URL+`/orders?back>; rel="next"`)(w, r)
	})
	api = serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/orders" {
			reply(200, "[1]", "Link", "<"+other.URL+`/more>; rel="next"`)(w, r)
		} else {
			reply(302, "", "Location", other.URL+"/found?q=1&"+r.URL.RawQuery)(w, r)
		}
	})
	opts := Options{BaseURL: api.URL, Auth: withKey(), Edit: func(_ context.Context, r *http.Request) error {
		r.Header.Set("X-Signature", "signed-1c77")
		return nil
	}}
	opts.Auth.Header = http.Header{"X-Team": {"team-1c77"}}
	c := newClient(t, shop, opts)
	ctx := tool.WithRequest(context.Background(), tool.Request{Forward: http.Header{"X-User": {"user-1c77"}}})
	for _, in := range []Input{c.input("search", "{}"), c.input("listOrders", `{"pagination": {"maxPages": 3}}`)} {
		_, err := c.Call(ctx, in)
		equal(t, "error", err, nil)
	}
	contains(t, fmt.Sprint(api.requests()[1].Header), testKey, "signed-", "team-", "user-")
	equal(t, "requests elsewhere", other.targets(), "GET /found?q=1, GET /more")
	equal(t, "leak", leaks(other.requests()[0].Header, other.requests()[1].Header, api.requests()[2].Header), false)
	equal(t, "way back", string(c.must("listOrders", `{"pagination": {"maxPages": 2}}`).Paging.Next), "")
}

func TestReloadDoesNotMoveCredentials(t *testing.T) {
	first, second := serve(t, reply(200, "{}")), serve(t, reply(401, "{}"))
	c := newClient(t, shop+"servers: [{url: "+first.URL+"}]", Options{Auth: withKey()})
	for _, api := range []*upstream{second, first} {
		var err error
		if c.Client, err = c.Reload(spectest.Parse(t, shop+"servers: [{url: "+api.URL+"}]"), operationID); err != nil {
			t.Fatal(err)
		}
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
	opts := Options{BaseURL: api.URL, Auth: withKey()}
	opts.Auth.Header = http.Header{"X-Team": {"ours"}}
	c := newClient(t, text, opts)
	c.must("run", "{}")
	out := c.must("run", `{"query": {"key": "a", "filter": {"key": "b"}}, "header": {"x-team": "c", "Cookie": "sid=d; e=f"}}`)
	sent := api.requests()[1]
	equal(t, "request", sent.URL.RawQuery+" "+sent.Header.Get("X-Team")+" "+sent.Header.Get("Cookie"), "key=k-4f9a%2F1c77%2Be2 ours e=f; sid="+testKey)
	contains(t, strings.Join(out.Hints, ""), "ignored query.key, header.x-team")
	op := c.spec.Operations[0]
	for i, want := range []bool{true, false, true, false} {
		equal(t, "supplied", c.Supplies(op, op.Detail().Parameters[i]), want)
	}
}

func TestEchoedSecretsAreScrubbed(t *testing.T) {
	api := serve(t, inTurn(func(w http.ResponseWriter, r *http.Request) {
		reply(200, `{"id": "k-4f9a\/1c77\u002Be2", "user": "`+r.Header.Get("X-User")+`"}`, "Link", "<"+r.RequestURI+">")(w, r)
	}))
	c := newClient(t, strings.Replace(shop, "[{key: []}]", "[{inQuery: []}]", 1), Options{BaseURL: api.URL, Auth: withKey(), HTTP: &http.Client{}})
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
	out := newClient(t, shop, Options{BaseURL: api.URL, Auth: auth.Options{Lookup: variables()}}).must("listOrders", "{}")
	contains(t, strings.Join(out.Hints, ""), "set MCP_OPENAPI_API_KEY (or MCP_OPENAPI_KEY_TOKEN, or API_KEY_KEY)")
}

func oauthSpec(scheme string) string {
	return "{openapi: 3.1.0, security: [{o: [read]}], paths: {/t: {post: {operationId: run}}}, components: {securitySchemes: {o: " + scheme + "}}}"
}

func withClient() auth.Options {
	return auth.Options{Lookup: variables("MCP_OPENAPI_OAUTH2_CLIENT_ID", "me", "MCP_OPENAPI_OAUTH2_CLIENT_SECRET", testKey)}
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
	c := newClient(t, oauthSpec("{type: oauth2, flows: {clientCredentials: {tokenUrl: '"+tokens.URL+"'}}}"), Options{BaseURL: api.URL, Auth: withClient()})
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
	api, tokens := serve(t, reply(200, "{}")), issuer(t)
	discovering := oauthSpec("{type: openIdConnect, openIdConnectUrl: '" + tokens.URL + "/meta'}")
	opts := Options{BaseURL: api.URL, Auth: withClient()}
	c := newClient(t, discovering, opts)
	c.must("run", "{}")
	opts.Auth.TokenURL = tokens.URL + "/override"
	newClient(t, discovering, opts).must("run", "{}")
	equal(t, "requests", tokens.targets(), "GET /meta, POST /discovered, POST /override")

	moved := serve(t, reply(401, `{"error": "invalid_client", "error_description": "not `+testKey+`"}`))
	text := oauthSpec("{type: oauth2, flows: {clientCredentials: {tokenUrl: '" + moved.URL + "'}}}")
	c.Client, _ = c.Reload(spectest.Parse(t, text), operationID)
	_, err := c.call("run", "{}")
	fails(t, err, "moved its token endpoint")
	equal(t, "requests to the new endpoint", moved.targets(), "")

	_, err = newClient(t, text, Options{BaseURL: api.URL, Auth: withClient()}).call("run", "{}")
	fails(t, err, "invalid_client not [REDACTED]")
}

func TestPrivateAuthority(t *testing.T) {
	api := httptest.NewUnstartedServer(reply(200, "{}"))
	api.Config.ErrorLog = log.New(io.Discard, "", 0)
	api.StartTLS()
	defer api.Close()
	out, err := newClient(t, shop, Options{BaseURL: api.URL}).call("listOrders", "{}")
	fails(t, err, "--ca-cert")
	equal(t, "attempts", out.Attempts, 1)

	file := filepath.Join(t.TempDir(), "ca.pem")
	written := os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: api.Certificate().Raw}), 0o600)
	trusting, err := httpclient.New(httpclient.Options{CACert: file})
	if err := errors.Join(written, err); err != nil {
		t.Fatal(err)
	}
	equal(t, "status", newClient(t, shop, Options{BaseURL: api.URL, HTTP: trusting}).must("listOrders", "{}").Status, 200)
}

func TestUnrequestedCredentialWaitsForA401(t *testing.T) {
	const forgetful = `{openapi: 3.1.0, components: {securitySchemes: {key: {type: apiKey, in: query, name: key}}},
		paths: {/t: {post: {operationId: silent}}, /open: {post: {operationId: open, security: []}}}}`
	api := serve(t, inTurn(reply(200, ""), reply(401, ""), reply(200, ""), reply(401, "")))
	c := newClient(t, forgetful, Options{BaseURL: api.URL, Auth: auth.Options{Lookup: variables("MCP_OPENAPI_API_KEY", "k")}})
	c.must("silent", "{}")
	equal(t, "status", c.must("silent", "{}").Status, 200)
	c.must("open", "{}")
	equal(t, "requests", api.targets(), "POST /t, POST /t, POST /t?key=k, POST /open")

	c = newClient(t, forgetful, Options{BaseURL: api.URL, Auth: auth.Options{Lookup: variables()}})
	out := c.must("silent", "{}")
	equal(t, "attempts", out.Attempts, 1)
	contains(t, out.Hints[0], "set MCP_OPENAPI_API_KEY")
}
