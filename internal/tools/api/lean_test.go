package api_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/config"
)

const issueFields = `{type: object, properties: {id: {type: integer}, closed: {type: string}, tags: {type: array, items: {type: string}},
  user: {type: object, properties: {id: {type: integer}}}}}`

const (
	issuesIn3 = `{openapi: 3.0.3, info: {title: T, version: "1"}, paths: {/issue: {get: {operationId: getIssue,
  responses: {"200": {description: ok, content: {application/json: {schema: ` + issueFields + `}}}}}}}}`
	issuesIn2 = `{swagger: "2.0", info: {title: T, version: "1"}, produces: [application/json], paths: {/issue: {get: {operationId: getIssue,
  responses: {"200": {description: ok, schema: ` + issueFields + `}}}}}}`
)

// serveIssue serves one response, whose headers are pairs of a name and a value.
func serveIssue(t *testing.T, document string, settings config.API, status int, body string, headers ...string) client {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json; charset=utf-8")
		for i := 0; i < len(headers); i += 2 {
			w.Header().Set(headers[i], headers[i+1])
		}
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}))
	t.Cleanup(server.Close)
	service := parsed(t, "issues", document)
	settings.Name = "issues"
	settings.BaseURL = server.URL
	settings.Retries = new(0)
	service.Settings = settings
	var opts options
	opts.Mode = settings.Mode
	return serve(t, opts, service)
}

func TestLeanEnvelopeKeepsOnlyUsefulHeaders(t *testing.T) {
	for _, c := range []struct {
		status  int
		headers []string
		want    string
	}{
		{200, []string{"X-Request-Id", "r", "X-RateLimit-Limit", "5000", "X-RateLimit-Remaining", "501"}, ``},
		{200, []string{"RateLimit", `"default";r=50;t=30`, "RateLimit-Policy", `"default";q=100`}, ``},
		{200, []string{"X-RateLimit-Limit", "5000", "X-RateLimit-Remaining", "500"}, `"headers":{"x-ratelimit-limit":"5000","x-ratelimit-remaining":"500"},`},
		{200, []string{"RateLimit", `day;r=900, burst;r=2`}, `"headers":{"ratelimit":"day;r=900, burst;r=2"},`},
		{200, []string{"X-RateLimit-Usage", "99,100"}, `"headers":{"x-ratelimit-usage":"99,100"},`},
		{200, []string{"Etag", "e"}, `"headers":{"etag":"e"},`},
		{404, []string{"X-Request-Id", "r", "X-RateLimit-Remaining", "900"}, `"headers":{"x-request-id":"r"},`},
		{429, []string{"X-RateLimit-Remaining", "900"}, `"headers":{"x-ratelimit-remaining":"900"},`},
	} {
		served := serveIssue(t, issuesIn3, config.API{}, c.status, `{"id":7}`, c.headers...)
		got, _, _ := strings.Cut(served.call("getIssue", "{}").Text, `,"hints"`)
		if want := fmt.Sprintf(`{"status":%d,%s"body":{"id":7}}`, c.status, c.want); strings.TrimRight(got, "}") != strings.TrimRight(want, "}") {
			t.Errorf("%v\n got %s\nwant %s", c.headers, got, want)
		}
	}
}

func TestProgramsKeepEveryMember(t *testing.T) {
	const full = `{"status":200,"headers":{"content-type":"application/json; charset=utf-8"},"body":7,"attempts":1,"validation":{"valid":true}}`
	const arguments = `{"endpoint":"getIssue","select":".id"}`
	lean := serveIssue(t, issuesIn3, config.API{Mode: config.Search}, 200, `{"id":7}`).call("read_endpoint", arguments)
	asJSON := serveIssue(t, issuesIn3, config.API{Mode: config.Search, Format: "json"}, 200, `{"id":7}`).call("read_endpoint", arguments)
	both := serveIssue(t, issuesIn3, config.API{}, 200, `{"id":7}`).call("getIssue", `{"select":".id"}`)
	if lean.Text != `{"status":200,"body":7}` || asJSON.Text != full || both.Text != lean.Text || both.Structured != full {
		t.Errorf("got %+v\n%+v\n%+v", lean, asJSON, both)
	}
}

func TestDriftIsReportedOnlyForWhatIsSelected(t *testing.T) {
	served := serveIssue(t, issuesIn3, config.API{}, 200, `{"id":7,"closed":null,"tags":[1],"user":{"id":"u"}}`)
	for expression, want := range map[string]string{
		".id":           "",
		"{id, closed}":  "body.closed",
		".tags[0]":      "body.tags[0]",
		".user":         "body.user.id",
		"del(.id)":      "body.closed body.tags[0] body.user.id",
		".user.id == 1": "body.user.id",
	} {
		text := served.call("getIssue", `{"select":"`+expression+`"}`).Text
		if got := strings.Join(regexp.MustCompile(`body\.[^:]+`).FindAllString(text, -1), " "); got != want || want == "" && strings.Contains(text, "valid") {
			t.Errorf("%s gave %s", expression, text)
		}
	}
}

func TestNullIsNoDriftUnderSwagger(t *testing.T) {
	for body, want := range map[string]string{
		`{"closed":null,"tags":[null],"user":{"id":null}}`:          `"validation":{"valid":true}`,
		`{"id":"7","closed":null,"tags":[null],"user":{"id":null}}`: `"issues":["body.id: want integer, got \"7\""]}`,
	} {
		contains(t, serveIssue(t, issuesIn2, config.API{}, 200, body).call("getIssue", "{}").Structured, want)
	}
}

func TestFailedSelectGivesTheShape(t *testing.T) {
	for _, count := range []int{2, 2000} {
		served := serveIssue(t, issuesIn3, config.API{}, 200, `{"rows":`+rows(count)+`,"next":null,"tags":[]}`)
		served.request.Budget = 40_000
		result := served.call("getIssue", `{"select":"map(.id)"}`)
		shape := fmt.Sprintf("{rows:[{id:number,note:string}×%d],next:null,tags:[]}", count)
		contains(t, result.Text, `"shape":"`+shape+`"`, `"selectError"`)
		lacks(t, result.Text, `"body"`, "preview", "truncated")
		contains(t, served.query(result, ".rows[1].id").Text, "1")
		contains(t, served.query(result, ".[0]").Text, shape)
	}
}

func TestPreviewGivesItsOwnSize(t *testing.T) {
	served := serveIssue(t, issuesIn3, config.API{}, 200, `{"rows":`+rows(2000)+`}`)
	served.request.Budget = 40_000
	result := served.call("getIssue", "{}")
	contains(t, result.Text, "with "+strconv.Itoa(len(served.field(result, "/body").Raw()))+" of "+strconv.Itoa(len(rows(2000))+len(`{"rows":}`))+" bytes")
}
