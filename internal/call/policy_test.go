package call

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
	"github.com/apishelf/apishelf/internal/tool"
)

func TestPolicyShows(t *testing.T) {
	for want, policy := range map[string]config.Policy{
		"listOrders placeOrder listArchive search getUser deleteUser getMe": {},
		"listOrders listArchive search getUser getMe":                       {ReadOnly: true},
		"placeOrder deleteUser":                                             {Methods: []string{"post", "DELETE"}},
		"listOrders placeOrder":                                             {PathPrefixes: []string{"/orders"}},
		"listArchive":                                                       {PathPrefixes: []string{"/v1/orders-archive/"}},
		"getUser deleteUser":                                                {PathPrefixes: []string{"/users/ann"}},
		"listOrders":                                                        {Tags: []string{"Orders"}, ReadOnly: true},
		"listArchive getMe":                                                 {AllowTools: []string{"list*", "getMe"}, DenyTools: []string{"*Order*"}},
	} {
		c := newClient(t, shop, config.API{BaseURL: "http://127.0.0.1/v1", Policy: policy})
		var shown []string
		for _, op := range c.spec.Operations() {
			if c.Shows(op) {
				shown = append(shown, op.ID)
			}
		}
		equal(t, "shown", strings.Join(shown, " "), want)
	}
}

func TestNoWayRoundThePolicy(t *testing.T) {
	other := serve(t, reply(200, "{}"))
	denyMe := config.Policy{DenyTools: []string{"getMe"}}
	for _, c := range []struct {
		name     string
		policy   config.Policy
		id       string
		redirect string
	}{
		{"the operation itself", config.Policy{DenyTools: []string{"getUser"}}, "ann", ""},
		{"a filled template", denyMe, "me", ""},
		{"another letter case", denyMe, "ME", ""},
		{"a path parameter", denyMe, "me;v=1", ""},
		{"an encoded slash", config.Policy{}, "ann/keys", ""},
		{"encoded dot segments", config.Policy{PathPrefixes: []string{"/users"}}, "../orders", ""},
		{"a value outside the prefix", config.Policy{PathPrefixes: []string{"/users/ann"}}, "anna", ""},
		{"a redirect to a hidden operation", config.Policy{}, "ann", "/users/ann/keys"},
		{"a redirect with escapes", denyMe, "ann", "/users/%6De/"},
		{"a redirect outside the prefix", config.Policy{PathPrefixes: []string{"/users"}}, "ann", "/orders"},
		{"a redirect to another host", config.Policy{Hosts: []string{"OWN"}}, "ann", other.URL},
	} {
		t.Run(c.name, func(t *testing.T) {
			api := serve(t, reply(302, "", "Location", c.redirect))
			if c.policy.Hosts != nil {
				c.policy.Hosts = []string{api.URL}
			}
			_, err := newClient(t, shop, config.API{BaseURL: api.URL, Policy: c.policy}).call("getUser", `{"path": {"id": "`+c.id+`"}}`)
			equal(t, "refused", errors.Is(err, errRefused), true)
			equal(t, "requests", len(api.requests())+len(other.requests()), min(len(c.redirect), 1))
		})
	}
}

func TestRedirectCannotChangeToABarredMethod(t *testing.T) {
	api := serve(t, reply(303, "", "Location", "/found"))
	c := newClient(t, `{openapi: 3.2.0, paths: {/t: {query: {}}}}`, config.API{BaseURL: api.URL, Policy: config.Policy{Methods: []string{"QUERY"}}})
	_, err := c.call("QUERY /t", "{}")
	equal(t, "refused", errors.Is(err, errRefused), true)
	equal(t, "requests", api.targets(), "QUERY /t")
}

func TestPolicyLetsOrdinaryValuesThrough(t *testing.T) {
	api := serve(t, reply(200, "{}"))
	c := newClient(t, shop, config.API{BaseURL: api.URL + "/v1/", Policy: config.Policy{DenyTools: []string{"getMe"}, PathPrefixes: []string{"/users"}}})
	c.must("getUser", `{"path": {"id": "group/name"}}`)
	c.must("GET /users/Mel", "{}")
	equal(t, "requests", api.targets(), "GET /v1/users/group%2Fname, GET /v1/users/Mel")
}

func TestLaxReadingsSpareAnOperationsOwnWords(t *testing.T) {
	api := serve(t, reply(200, "{}"))
	const text = `{openapi: 3.1.0, paths: {"/pets/{id}": {get: {x-mcp: false}}, /pets/findByTag: {get: {}}, /pets/mine/: {get: {}}, "/pets/{id}:listToys": {get: {}}}}`
	c := newClient(t, text, config.API{BaseURL: api.URL})
	for _, endpoint := range []string{"GET /pets/findByTag", "GET /pets/mine/", "GET /pets/Rex:listToys"} {
		equal(t, endpoint, c.must(endpoint, "{}").Status, 200)
	}
}

func TestWriteFollowsOnly307And308(t *testing.T) {
	for status, want := range map[int]string{301: "POST /orders", 303: "POST /orders", 307: "POST /orders, POST /new", 308: "POST /orders, POST /new"} {
		api := serve(t, inTurn(reply(status, "", "Location", "/new"), reply(201, "{}")))
		// A caller's own client would follow every redirect if it were left to.
		out := newClient(t, shop, config.API{BaseURL: api.URL, HTTPClient: &http.Client{}}).must("placeOrder", `{"body": {"n": 1}}`)
		equal(t, "requests", api.targets(), want)
		equal(t, "failed", out.Failed, status < 307)
		if out.Failed {
			equal(t, "location", out.Headers["location"], "/new")
		} else {
			equal(t, "body", api.requests()[1].body, `{"n":1}`)
		}
	}
}

func TestWebhookJudgesEachInputOncePerCaller(t *testing.T) {
	hook := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if asked, _ := io.ReadAll(r.Body); strings.Contains(string(asked), "root") {
			reply(200, `{"allow": false, "reason": "not that one"}`)(w, r)
		} else {
			reply(200, `{"allow": true}`)(w, r)
		}
	})
	api := serve(t, reply(200, "{}"))
	c := newClient(t, shop, config.API{BaseURL: api.URL, Policy: config.Policy{Webhook: hook.URL}, LookupEnv: variables("MCP_OPENAPI_API_KEY", testKey)})
	c.must("deleteUser", `{"path": {"id": "ann"}}`)
	c.must("DELETE /users/ann", "{}")
	equal(t, "questions", len(hook.requests()), 1)
	equal(t, "question", hook.requests()[0].body,
		`{"tool":"deleteUser","method":"DELETE","path":"/users/{id}","input":{"path":{"id":"ann"}},"tags":[],"url":"`+api.URL+`/users/ann"}`)

	_, err := c.Call(tool.WithRequest(context.Background(), tool.Request{Caller: "bo"}), c.input("DELETE /users/ann", "{}"))
	equal(t, "error", err, nil)
	equal(t, "questions with a second caller", len(hook.requests()), 2)

	_, err = c.call("DELETE /users/root", "{}")
	fails(t, err, "refused by policy", "not that one")
	equal(t, "requests", len(api.requests()), 3)

	c.must("search", "{}")
	c.must("getUser", `{"path": {"id": "me"}}`)
	contains(t, hook.requests()[3].body, `/search"}`)
	contains(t, hook.requests()[4].body, `"tool":"getMe"`)
}

func TestWebhookFailsClosed(t *testing.T) {
	api := serve(t, reply(200, "{}"))
	yes := serve(t, reply(200, `{"allow": true}`))
	for _, answer := range []http.HandlerFunc{
		hangUp, reply(500, `{"allow": true}`), reply(200, `{"allow": "true"}`), reply(200, "{}"), reply(200, ""), reply(307, "", "Location", yes.URL),
	} {
		_, err := newClient(t, shop, config.API{BaseURL: api.URL, Policy: config.Policy{Webhook: serve(t, answer).URL}}).call("listOrders", "{}")
		equal(t, "refused", errors.Is(err, errRefused), true)
	}
	equal(t, "requests", api.targets(), "")
}

func TestPatternsMayNameOperationIDs(t *testing.T) {
	s := spectest.Parse(t, "{openapi: 3.1.0, paths: {/t: {delete: {operationId: repos/delete}}}}")
	c, err := New(s, func(*spec.Operation) string { return "repos_delete" }, config.API{Policy: config.Policy{DenyTools: []string{"repos/*"}}}, Shared{})
	equal(t, "error", err, nil)
	equal(t, "shown", c.Shows(s.Operations()[0]), false)
}

func TestToolPatterns(t *testing.T) {
	for pattern, want := range map[string]bool{
		"listKeys": true, "*": true, "list*": true, "*Keys": true, "l*t*s": true, "listKeys*": true, "list?eys": true,
		"list": false, "Keys*": false, "*list": false, "listKey*ys": false, "list?Keys": false, "l*x*s": false,
	} {
		equal(t, pattern, NewToolPattern(pattern).Match("listKeys"), want)
	}
}

func TestWebhookGetsNoSecret(t *testing.T) {
	hook, api := serve(t, reply(200, `{"allow": true}`)), serve(t, reply(200, "{}"))
	opts := config.API{BaseURL: api.URL + "?key=" + url.QueryEscape(testKey), Policy: config.Policy{Webhook: hook.URL}, LookupEnv: withKey()}
	newClient(t, shop, opts).must("placeOrder", `{"body": {"note": "`+testKey+`"}}`)
	asked := hook.requests()[0]
	equal(t, "leak in "+asked.body, leaks(asked.body, asked.Header), false)
}

func TestVerdictsExpire(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := newClient(t, shop, config.API{BaseURL: "http://127.0.0.1", HTTPClient: canned("{}"), Policy: config.Policy{Webhook: "http://127.0.0.1/hook"}})
		c.webhook.client = canned(`{"allow": true}`)
		c.must("listOrders", "{}")
		c.webhook.client = canned(`{"allow": false}`)
		time.Sleep(verdictTTL - time.Second)
		c.must("listOrders", "{}")
		time.Sleep(2 * time.Second)
		_, err := c.call("listOrders", "{}")
		fails(t, err, "the policy webhook denies")
	})
}
