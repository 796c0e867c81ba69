package call

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/tool"
)

func listSpec(parameters string) string {
	var declared []string
	for name := range strings.FieldsSeq(parameters) {
		declared = append(declared, "{name: "+name+", in: query}")
	}
	return "{openapi: 3.1.0, paths: {/t: {get: {operationId: list, parameters: [" + strings.Join(declared, ",") + "]}}, /hidden: {get: {x-mcp: false}}}}"
}

func page(body string, headers ...string) http.HandlerFunc { return reply(200, body, headers...) }

func TestPaging(t *testing.T) {
	const auto = `{"enabled": true}`
	type pages = []http.HandlerFunc
	for _, c := range []struct {
		name, parameters, options string
		pages                     pages
		queries, body, facts      string
	}{
		{"named cursor", "c", `{"enabled": true, "mode": "autoCursor", "cursorParam": "c", "nextCursorPath": "meta.on"}`,
			pages{page(`{"items": [1], "meta": {"on": "a b"}}`), page(`{"items": [2], "meta": {"on": null}}`)},
			" c=a+b", `{"items":[1,2],"meta":{"on":null}}`, "2 autoCursor lastPage"},
		{"found cursor", "pageToken", auto,
			pages{page(`{"files": [1], "cols": ["n"], "total": 2, "nextPageToken": "a"}`), page(`{"files": [2], "cols": ["n"]}`)},
			" pageToken=a", `{"files":[1,2],"cols":["n"],"total":2}`, "2 autoCursor lastPage"},
		{"cursor past an empty page", "cursor", auto,
			pages{page(`{"items": [], "next_cursor": 9007199254740993}`), page(`{"items": [1], "next_cursor": ""}`)},
			" cursor=9007199254740993", `{"items":[1],"next_cursor":""}`, "2 autoCursor lastPage"},
		{"page numbers", "p", `{"enabled": true, "mode": "incrementPage", "pageParam": "p", "startPage": 0}`,
			pages{page("[1]"), page("[2]"), page("[]")}, "p=0 p=1 p=2", "[1,2]", "3 incrementPage emptyPage"},
		{"found page numbers", "page", auto, pages{page(`{"items": [1], "page": 1}`), page(`{"items": []}`)}, " page=2", `{"items":[1],"page":1}`, "2 incrementPage emptyPage"},
		{"pages from 0", "page", auto, pages{page("[1]"), page("[2]"), page("[]")}, " page=1 page=2", "[1,2]", "3 incrementPage emptyPage"},
		{"pages from 1", "page", auto, pages{page("[1]"), page("[1]"), page("[2]"), page("[]")}, " page=1 page=2 page=3", "[1,2]", "3 incrementPage emptyPage"},
		{"offsets from 1", "startIndex", auto, pages{page("[1, 2]"), page("[2, 3]"), page("[1, 2]"), page("[]")},
			" startIndex=2 startIndex=1 startIndex=4", "[1,2,3]", "3 offset emptyPage"},
		{"like items across offsets", "offset", auto, pages{page("[1, 2]"), page("[2, 3]"), page("[2, 2]"), page("[]")},
			" offset=2 offset=1 offset=4", "[1,2,2,3]", "3 offset emptyPage"},
		{"cursor in a header", "continuationToken", auto, pages{page("[1]", "x-ms-continuationtoken", "m"), page("[2]")},
			" continuationToken=m", "[1,2]", "2 autoCursor lastPage"},
		{"cursor of its own name", "start_key", auto, pages{page(`{"items": [1], "next_start_key": "k"}`), page(`{"items": [2]}`)},
			" start_key=k", `{"items":[1,2]}`, "2 autoCursor lastPage"},
		{"cursor with no parameter", "", auto, pages{page(`{"items": [1], "scroll_token": "k", "next": null}`)}, "", `{"items":[1],"scroll_token":"k","next":null}`, "1  unknown"},
		{"no cursor on the first page", "cursor", auto, pages{page(`{"items": [1]}`)}, "", `{"items":[1]}`, "1  unknown"},
		{"empty cursor on the first page", "cursor", auto, pages{page(`{"items": [1], "next_cursor": null}`)}, "", `{"items":[1],"next_cursor":null}`, "1  lastPage"},
		{"mistyped cursor", "cursor", `{"nextCursorPath": "nxt"}`, pages{page(`{"items": [1], "on": "a"}`)}, "", `{"items":[1],"on":"a"}`, "1  unknown"},
		{"one page with its total", "page", auto, pages{page("[1]", "X-Total-Count", "1")}, " page=1 page=2", "[1]", "1 incrementPage lastPage"},
		{"total of one page", "page", auto, pages{page("[1]", "X-Total-Count", "1"), page("[2]", "X-Total-Count", "1"), page("[]")},
			" page=1 page=2", "[1,2]", "3 incrementPage emptyPage"},
		{"total that is reached", "page", auto, pages{page("[1]", "X-Total-Count", "2"), page("[2]")}, " page=1", "[1,2]", "2 incrementPage lastPage"},
		{"count of one page", "page", auto, pages{page(`{"items": [1], "count": 1, "page": 1}`), page(`{"items": [2], "count": 1}`), page(`{"items": []}`)},
			" page=2 page=3", `{"items":[1,2],"count":1,"page":1}`, "3 incrementPage emptyPage"},
		{"fewer than the total", "", auto, pages{page("[1]", "Link", "<?n=2>; rel=next", "X-Total-Count", "9"), page("[2]")}, " n=2", "[1,2]", "2 link unknown"},
		{"error under a 200", "cursor", auto, pages{page(`{"items": [1], "next_cursor": "a"}`), page(`{"ok": false}`)}, " cursor=a", `{"items":[1],"next_cursor":"a"}`,
			`1 autoCursor error {"query":{"cursor":"a"}} the API answered with something other than a page of the list {"ok": false}`},
		{"another code and no items", "cursor", auto, pages{page(`{"code": 0, "data": [1], "next": "a"}`), page(`{"code": 7, "data": []}`)},
			" cursor=a", `{"code":0,"data":[1],"next":"a"}`,
			`1 autoCursor error {"query":{"cursor":"a"}} the API answered with something other than a page of the list {"code": 7, "data": []}`},
		{"more and no way to it", "cursor", auto, pages{page(`{"items": [1], "next": "a"}`), page(`{"items": [], "has_more": true}`)},
			" cursor=a", `{"items":[1],"has_more":true}`, "2 autoCursor unknown"},
		{"vague flag beside a cursor", "cursor", auto, pages{page(`{"items": [1], "next": "a", "more": false}`), page(`{"items": [2]}`)},
			" cursor=a", `{"items":[1,2],"more":false}`, "2 autoCursor lastPage"},
		{"empty errors", "page", auto, pages{page(`{"errors": [], "result": {"a": 1}}`)}, "", `{"errors":[],"result":{"a":1}}`, "1  unknown"},
		{"pages without a list", "cursor", auto, pages{page(`{"by": {"a": 1}, "next": "a"}`), page(`{"by": {"b": 2}}`)},
			" cursor=a", `[{"by":{"a":1},"next":"a"},{"by":{"b":2}}]`, "2 autoCursor lastPage"},
		{"equal columns of values", "cursor", auto, pages{page(`{"t": [1, 2], "v": [0, 0], "next": "a"}`), page(`{"t": [3, 4], "v": [0, 0]}`)},
			" cursor=a", `{"t":[1,2,3,4],"v":[0,0,0,0]}`, "2 autoCursor lastPage"},
		{"names of columns", "cursor", auto, pages{page(`{"n": ["a", "b"], "rows": [[1, 2], [3, 4]], "next": "a"}`), page(`{"n": ["a", "b"], "rows": [[5, 6], [7, 8]]}`)},
			" cursor=a", `{"n":["a","b"],"rows":[[1,2],[3,4],[5,6],[7,8]]}`, "2 autoCursor lastPage"},
		{"list that changes its order", "", auto, pages{page(`[{"id": 1}, {"id": 2}]`, "Link", "<?n=2>; rel=next"), page(`[{"id": 3}, {"id": 1}]`)},
			" n=2", `[{"id":1},{"id":2},{"id":3},{"id":1}]`, "2 link unknown"},
		{"offsets", "offset", auto, pages{page(`{"rows": [1, 2], "offset": 0}`), page(`{"rows": [3], "offset": 2}`), reply(204, "")},
			" offset=2 offset=3", `{"rows":[1,2,3],"offset":2}`, "3 offset emptyPage"},
		{"link header", "page", auto,
			pages{page("[1]", "Link", `</t?a=1,2>; title="x, rel=next"; rel=prev, <?page=7>; rel="last next"`), page("[2]")},
			" page=7", "[1,2]", "2 link lastPage"},
		{"OData", "", auto, pages{page(`{"value": [1], "@odata.nextLink": "/t?$skiptoken=x"}`), page(`{"value": [2]}`)},
			" $skiptoken=x", `{"value":[1,2]}`, "2 nextUrl lastPage"},
		{"HAL", "", auto, pages{page(`{"_embedded": {"a": [1]}, "_links": {"next": {"href": "?n=2"}}}`), page(`{"_embedded": {"a": [2]}, "_links": {}}`)},
			" n=2", `{"_embedded":{"a":[1,2]},"_links":{}}`, "2 nextUrl lastPage"},
		{"last item", "starting_after", auto,
			pages{page(`{"data": [{"id": "a"}, {"id": "b"}], "has_more": true}`), page(`{"data": [{"id": "c"}], "has_more": false}`)},
			" starting_after=b", `{"data":[{"id":"a"},{"id":"b"},{"id":"c"}],"has_more":false}`, "2 lastItem lastPage"},
		{"page limit", "cursor", `{"enabled": "true", "maxPages": "1"}`, pages{page(`{"items": [1], "next_cursor": "a"}`)},
			"", `{"items":[1],"next_cursor":"a"}`, `1 autoCursor maxPages {"query":{"cursor":"a"}}`},
		{"repeated cursor", "cursor", auto, pages{page(`{"items": [1], "next_cursor": "a"}`), page(`{"items": [2], "next_cursor": "a"}`)},
			" cursor=a", `{"items":[1,2],"next_cursor":"a"}`, "2 autoCursor loop"},
		{"ignored cursor", "cursor", auto, pages{page(`{"items": [1], "next_cursor": "a"}`)}, " cursor=a", `{"items":[1],"next_cursor":"a"}`, "1 autoCursor loop"},
		{"equal items", "", auto, pages{page("[1]", "Link", "<?n=2>; rel=next"), page("[1]")}, " n=2", "[1,1]", "2 link lastPage"},
		{"ignored page number", "page", auto, pages{page("[1]")}, " page=1 page=2", "[1]", "1 incrementPage loop"},
		{"failing page", "page", auto, pages{page("[1]"), page("[1]"), reply(400, "too far")},
			" page=1 page=2", "[1]", `1 incrementPage error {"query":{"page":"2"}} status 400 too far`},
		{"no list", "", auto, pages{page(`{"n": 1}`)}, "", `{"n":1}`, "1  noPagingFound"},
	} {
		t.Run(c.name, func(t *testing.T) {
			api := serve(t, inTurn(c.pages...))
			out := newClient(t, listSpec(c.parameters), config.API{BaseURL: api.URL}).must("list", `{"pagination": `+c.options+`}`)
			var queries []string
			for _, r := range api.requests() {
				queries = append(queries, r.URL.RawQuery)
			}
			p := out.Paging
			equal(t, "queries", strings.Join(queries, " "), c.queries)
			equal(t, "body", string(out.Body.Data), c.body)
			equal(t, "facts", strings.TrimSpace(fmt.Sprintf("%d %s %s %s %s %s", p.PagesFetched, p.Mode, p.Stopped, string(p.Next), p.Error, p.ErrorBody)), c.facts)
			equal(t, "failed", out.Failed, false)
			equal(t, "has a hint", len(out.Hints) > 0, !p.Stopped.IsComplete())
		})
	}
}

func TestPagingBackwards(t *testing.T) {
	api := serve(t, inTurn(page(`{"data": [{"id": "c"}, {"id": "d"}], "has_more": true}`), page(`{"data": [{"id": "b"}], "has_more": false}`)))
	c := newClient(t, listSpec("starting_after ending_before"), config.API{BaseURL: api.URL})
	c.must("list", `{"query": {"ending_before": "e"}, "pagination": {"enabled": true}}`)
	equal(t, "requests", api.targets(), "GET /t?ending_before=e, GET /t?ending_before=c")
}

func TestResume(t *testing.T) {
	api := serve(t, inTurn(page("[1]", "Link", "</elsewhere?token=x>; rel=next"), page("[2]")))
	c := newSharingClient(t, listSpec(""), config.API{BaseURL: api.URL}, withResults())
	next := string(c.must("list", `{"pagination": {"maxPages": 1}}`).Paging.Next)
	_, err := c.call("list", `{"pagination": {"resume": "`+c.Results.Put(tool.Request{}, []byte(`"`+api.URL+`/admin"`))+`"}}`)
	fails(t, err, "pagination.resume")
	equal(t, "body", string(c.must("list", next).Body.Data), "[2]")
	equal(t, "requests", api.targets(), "GET /t, GET /elsewhere?token=x")
}

func TestNextLinkIsUnderThePolicy(t *testing.T) {
	api := serve(t, page("[1]", "Link", "</hidden>; rel=next"))
	out := newClient(t, listSpec(""), config.API{BaseURL: api.URL}).must("list", `{"pagination": {"enabled": true}}`)
	contains(t, out.Paging.Error, "refused by policy")
	equal(t, "requests", api.targets(), "GET /t")
	equal(t, "body", string(out.Body.Data), "[1]")
}

func TestPagingArgument(t *testing.T) {
	api := serve(t, page("[1]", "Link", "</orders?n=2>; rel=next"))
	c := newClient(t, shop, config.API{BaseURL: api.URL})
	_, err := c.call("deleteUser", `{"path": {"id": "1"}, "pagination": {"enabled": true}}`)
	fails(t, err, "only a read or a search by POST is paged")
	_, err = c.call("listOrders", `{"pagination": {"maxpage": 2, "mode": "cursor"}}`)
	fails(t, err, "pagination.maxpage: unknown argument; closest: maxPages", `pagination.mode: "cursor" is not one of`)
	equal(t, "paging", c.must("listOrders", `{"pagination": {"enabled": false, "maxPages": 3}}`).Paging, nil)
	equal(t, "requests", api.targets(), "GET /orders")
}

func TestSchemaShowsThatAPageIsTheOnlyOne(t *testing.T) {
	const text = `{openapi: 3.1.0, paths: {/t: {get: {operationId: list, parameters: [{name: continue, in: query}], responses: {200: {content: {
		application/json: {schema: {properties: {metadata: {properties: {continue: {}}}}}}}}}}}}}`
	api := serve(t, page(`{"metadata": {}, "items": [1]}`))
	equal(t, "reason", newClient(t, text, config.API{BaseURL: api.URL}).must("list", `{"pagination": {"enabled": true}}`).Paging.Stopped, "lastPage")
}

func TestLinkToAnotherOriginIsNeverFetched(t *testing.T) {
	other := serve(t, page("[9]"))
	for link, want := range map[string]string{
		"/public/orders?page=2": "[1,2] lastPage GET /orders, GET /orders?page=2",
		"/elsewhere?page=2":     "[1] error GET /orders",
	} {
		api := serve(t, inTurn(page("[1]", "Link", "<"+other.URL+link+">; rel=next"), page("[2]")))
		out := newClient(t, shop, config.API{BaseURL: api.URL, LookupEnv: withKey()}).must("listOrders", `{"pagination": {"enabled": true}}`)
		equal(t, link, fmt.Sprintf("%s %s %s", out.Body.Data, out.Paging.Stopped, api.targets()), want)
		equal(t, "key", api.requests()[len(api.requests())-1].Header.Get("X-Key"), testKey)
	}
	equal(t, "requests elsewhere", other.targets(), "")
}

func TestAnotherOriginDoesNotSteerTheCredentials(t *testing.T) {
	var api *upstream
	other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		page("[1]", "Link", "<"+api.URL+"/users/me>; rel=next")(w, r)
	})
	api = serve(t, reply(302, "", "Location", other.URL+"/copy"))
	out := newClient(t, shop, config.API{BaseURL: api.URL, LookupEnv: withKey()}).must("listOrders", `{"pagination": {"enabled": true}}`)
	equal(t, "requests", api.targets(), "GET /orders")
	equal(t, "reason", out.Paging.Stopped, "error")
}

func TestListFetchedWithoutCredentialsIsNotComplete(t *testing.T) {
	other := serve(t, page(`{"items": [1], "has_more": false}`))
	api := serve(t, reply(302, "", "Location", other.URL+"/orders"))
	out := newClient(t, shop, config.API{BaseURL: api.URL, LookupEnv: withKey()}).must("listOrders", `{"pagination": {"enabled": true}}`)
	equal(t, "reason", out.Paging.Stopped, "unknown")
	contains(t, out.Hints[0], "private data may be missing")
}

func TestMergedPagesHaveASizeLimit(t *testing.T) {
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		page(`["`+strings.Repeat("x", 96)+`"]`, "Link", "<?n="+r.URL.Query().Get("n")+"1>; rel=next")(w, r)
	})
	c := newClient(t, listSpec("n"), config.API{BaseURL: api.URL, MaxResponseBytes: 100})
	p := c.must("list", `{"pagination": {"maxPages": 50}}`).Paging
	equal(t, "facts", fmt.Sprintf("%d %s %s", p.PagesFetched, p.Stopped, p.Next), `11 sizeLimit {"query":{"n":"11111111111"}}`)
}

func TestOwnStateIsNotMasked(t *testing.T) {
	for link, want := range map[string]string{"/t/team-secret/rest": "GET /t/team-secret/rest", "?cursor=team-secret.2": "GET /t?cursor=team-secret.2"} {
		api := serve(t, inTurn(page("[1]", "Link", "<"+link+">; rel=next"), page("[2]")))
		opts := config.API{BaseURL: api.URL}
		opts.Headers = []string{"X-Key: team-secret"}
		c := newSharingClient(t, listSpec("cursor"), opts, withResults())
		next := string(c.must("list", `{"pagination": {"maxPages": 1}}`).Paging.Next)
		contains(t, next, "resume")
		equal(t, "reason", c.must("list", next).Paging.Stopped, "lastPage")
		equal(t, "requests", api.targets(), "GET /t, "+want)
	}
}

func TestSelectOverPartOfAListIsTold(t *testing.T) {
	for _, c := range []struct{ body, arguments, want string }{
		{`{"items": [1], "next_cursor": "a"}`, `{"pagination": {"maxPages": 1}}`, "select saw only 1 page of a list"},
		{`{"items": [1], "next_cursor": "a"}`, `{}`, "select saw only this page"},
		{`{"items": [1], "total_count": 2}`, `{}`, "select saw only this page"},
		{`{"items": [1], "next_cursor": "a", "has_more": false}`, `{}`, ""},
		{`{"name": "x", "next": "/y"}`, `{}`, ""},
	} {
		client := newClient(t, listSpec("cursor"), config.API{BaseURL: serve(t, page(c.body)).URL})
		in := client.input("list", c.arguments)
		in.Selects = true
		out, _ := client.Call(t.Context(), in)
		hints := strings.Join(out.Hints, "")
		contains(t, hints, c.want)
		equal(t, "hints on "+c.body, hints == "", c.want == "")
	}
}

func TestDefaultLimitOnPages(t *testing.T) {
	api := serve(t, func(w http.ResponseWriter, r *http.Request) {
		page("[1]", "Link", "<?n="+r.URL.Query().Get("n")+"1>; rel=next")(w, r)
	})
	client := newClient(t, listSpec("n"), config.API{BaseURL: api.URL})
	for options, want := range map[string]string{`{"enabled": true}`: "7 false", `{"maxPages": 2}`: "2 true"} {
		in := client.input("list", `{"pagination": `+options+`}`)
		in.MaxPages = 7
		out, _ := client.Call(t.Context(), in)
		equal(t, options, fmt.Sprint(out.Paging.PagesFetched, out.Paging.HasOwnLimit), want)
	}
}
