package call

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/call/results"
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
		{"found page numbers", "page", auto, pages{page(`{"items": [1]}`), page(`{"items": []}`)}, " page=2", `{"items":[1]}`, "2 incrementPage emptyPage"},
		{"offsets", "offset", auto, pages{page(`{"rows": [1, 2], "offset": 0}`), page(`{"rows": [3], "offset": 2}`), reply(204, "")},
			" offset=2 offset=3", `{"rows":[1,2,3],"offset":2}`, "2 offset emptyPage"},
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
		{"ignored cursor", "cursor", auto, pages{page(`{"items": [1], "next_cursor": "a"}`)}, " cursor=a", `{"items":[1],"next_cursor":"a"}`, "2 autoCursor loop"},
		{"equal items", "", auto, pages{page("[1]", "Link", "<?n=2>; rel=next"), page("[1]")}, " n=2", "[1,1]", "2 link lastPage"},
		{"ignored page number", "page", auto, pages{page("[1]")}, " page=2", "[1]", "2 incrementPage loop"},
		{"failing page", "page", auto, pages{page("[1]"), reply(400, "too far")},
			" page=2", "[1]", `1 incrementPage error {"query":{"page":"2"}} status 400 too far`},
		{"no list", "", auto, pages{page(`{"n": 1}`)}, "", `{"n":1}`, "1  noPagingFound"},
	} {
		t.Run(c.name, func(t *testing.T) {
			api := serve(t, inTurn(c.pages...))
			out := newClient(t, listSpec(c.parameters), Options{BaseURL: api.URL}).must("list", `{"pagination": `+c.options+`}`)
			var queries []string
			for _, r := range api.requests() {
				queries = append(queries, r.URL.RawQuery)
			}
			p := out.Paging
			equal(t, "queries", strings.Join(queries, " "), c.queries)
			equal(t, "body", string(out.Body.Data), c.body)
			equal(t, "facts", strings.TrimSpace(fmt.Sprintf("%d %s %s %s %s %s", p.PagesFetched, p.Mode, p.Stopped, string(p.Next), p.Error, p.ErrorBody)), c.facts)
			equal(t, "failed", out.Failed, false)
		})
	}
}

func TestPagingBackwards(t *testing.T) {
	api := serve(t, inTurn(page(`{"data": [{"id": "c"}, {"id": "d"}], "has_more": true}`), page(`{"data": [{"id": "b"}], "has_more": false}`)))
	c := newClient(t, listSpec("starting_after ending_before"), Options{BaseURL: api.URL})
	c.must("list", `{"query": {"ending_before": "e"}, "pagination": {"enabled": true}}`)
	equal(t, "requests", api.targets(), "GET /t?ending_before=e, GET /t?ending_before=c")
}

func TestResume(t *testing.T) {
	api := serve(t, inTurn(page("[1]", "Link", "</elsewhere?token=x>; rel=next"), page("[2]")))
	c := newClient(t, listSpec(""), Options{BaseURL: api.URL, Results: results.New(results.Options{})})
	next := string(c.must("list", `{"pagination": {"maxPages": 1}}`).Paging.Next)
	_, err := c.call("list", `{"pagination": {"resume": "`+c.Results.Put("", []byte(`"`+api.URL+`/admin"`))+`"}}`)
	fails(t, err, "pagination.resume")
	equal(t, "body", string(c.must("list", next).Body.Data), "[2]")
	equal(t, "requests", api.targets(), "GET /t, GET /elsewhere?token=x")
}

func TestNextLinkIsUnderThePolicy(t *testing.T) {
	api := serve(t, page("[1]", "Link", "</hidden>; rel=next"))
	out := newClient(t, listSpec(""), Options{BaseURL: api.URL}).must("list", `{"pagination": {"enabled": true}}`)
	contains(t, out.Paging.Error, "refused by policy")
	equal(t, "requests", api.targets(), "GET /t")
	equal(t, "body", string(out.Body.Data), "[1]")
}

func TestPagingArgument(t *testing.T) {
	api := serve(t, page("[1]", "Link", "</orders?n=2>; rel=next"))
	c := newClient(t, shop, Options{BaseURL: api.URL})
	_, err := c.call("placeOrder", `{"pagination": {"enabled": true}}`)
	fails(t, err, "only a read is paged")
	_, err = c.call("listOrders", `{"pagination": {"maxpage": 2, "mode": "cursor"}}`)
	fails(t, err, "pagination.maxpage: unknown argument; closest: maxPages", `pagination.mode: "cursor" is not one of`)
	equal(t, "paging", c.must("listOrders", `{"pagination": {"enabled": false, "maxPages": 3}}`).Paging, nil)
	equal(t, "requests", api.targets(), "GET /orders")
}
