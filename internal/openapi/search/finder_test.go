package search

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
)

func club(t testing.TB) *spec.Spec {
	t.Helper()
	text, err := os.ReadFile("testdata/club.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return spectest.Parse(t, string(text))
}

func TestFirstHit(t *testing.T) {
	f := New(club(t))
	for query, want := range map[string]string{
		"groups":                                "GET /groups",
		"group":                                 "GET /groups/{group_id}",
		"how do I make a new group?":            "POST /groups",
		"I'd like to be able to delete a group": "DELETE /groups/{group_id}",
		"is there a way to edit a group?":       "PATCH /groups/{group_id}",
		"which endpoint creates a group":        "POST /groups",
		"could you give me a list of groups":    "GET /groups",
		"group edit":                            "PATCH /groups/{group_id}",
		"get rid of a group":                    "DELETE /groups/{group_id}",
		"delte gruop":                           "DELETE /groups/{group_id}",
		"restore a group":                       "POST /groups/{group_id}/recover",
		"remove a person from a group":          "DELETE /groups/{group_id}/members/{member_id}",
		"who is in this group":                  "GET /groups/{id}/members",
		"who follows this user":                 "GET /users/{user}/followers",
		"who does this user follow":             "GET /users/{user}/following",
		"follow a user":                         "PUT /users/{user}/following/{other}",
		"unfollow a user":                       "DELETE /users/{user}/following/{other}",
		"list BRs":                              "GET /booking-requests",
		"dormant":                               "PATCH /groups/{group_id}",
		"delete_songs_on_leave":                 "PATCH /groups/{group_id}",
		"users/get-by-name":                     "GET /users/{user}",
		"DELETE /groups/7":                      "DELETE /groups/{group_id}",
		"/users/groups/followers":               "GET /users/{user}/followers",
		"https://example.com/songs/groups":      "GET /songs/{id}",
		"creer factures":                        "POST /factures",
		"删除一个订单":                                "DELETE /dingdan",
	} {
		hits := f.Search(query, Options{Limit: 1}).Hits
		if len(hits) != 1 || hits[0].Operation.String() != want {
			t.Errorf("%q found %v, want %s", query, hits, want)
		}
	}
}

func TestQuestionsAndTheCaller(t *testing.T) {
	f := New(spectest.Parse(t, `openapi: 3.1.0
paths:
  /seal: {post: {summary: Seal the safe}}
  /status: {get: {summary: Report health and load, description: Says also whether the safe has a seal.}}
  /coins: {get: {summary: List coins}, delete: {summary: Delete coins}}
  /coins/{id}/reactions: {get: {}, post: {}}
  /coins/{id}: {get: {summary: Get a coin}, patch: {summary: Edit a coin}, delete: {summary: Delete a coin}}
  /users/{id}: {get: {summary: Get a user}}
  /users/{id}/coins: {get: {summary: List coins}}
  /v1/me/coins: {get: {summary: List coins}}
  /v1/me: {delete: {}, get: {summary: Key holder}}
  /checks: {post: {summary: Create a SelfAccessCheck}}`))
	for query, want := range map[string]string{
		"seal the safe":                        "POST /seal",
		"is the safe sealed":                   "GET /status, POST /seal",
		"safe sealed?":                         "GET /status",
		"can I delete coins?":                  "POST /checks, GET /coins, DELETE /coins",
		"do I have permission to edit a coin":  "POST /checks",
		"may I seal safes":                     "POST /checks, GET /status, POST /seal",
		"am I allowed to delete coins":         "POST /checks",
		"should I delete coins":                "GET /coins, DELETE /coins",
		"how can I delete coins?":              "DELETE /coins",
		"can you delete a coin?":               "DELETE /coins/{id}",
		"is there an endpoint to edit a coin?": "PATCH /coins/{id}",
		"Who am I?":                            "GET /v1/me",
		"whoami":                               "GET /v1/me",
		"get the logged-in user":               "GET /v1/me",
		"which account am I using":             "GET /v1/me",
		"get a user":                           "GET /users/{id}",
		"my coins":                             "GET /v1/me/coins",
		"react to a coin":                      "POST /coins/{id}/reactions",
		"make a coin private":                  "PATCH /coins/{id}",
	} {
		var got []string
		for _, hit := range f.Search(query, Options{Limit: strings.Count(want, ",") + 1}).Hits {
			got = append(got, hit.Operation.String())
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q found %v, want %s", query, got, want)
		}
	}
	for _, query := range []string{"who am I", "can I delete coins"} {
		all := f.Search(query, Options{Filter: func(op *spec.Operation) bool { return op.Method == http.MethodDelete }})
		if all.Total != len(all.Hits) || slices.ContainsFunc(all.Hits, func(h Hit) bool { return h.Operation.Method != http.MethodDelete }) {
			t.Errorf("%q passed its filter: %v", query, all)
		}
	}
}

func TestNothingMatches(t *testing.T) {
	f := New(club(t))
	for _, query := range []string{"", " ? ", "zeppelin", "how do I"} {
		if result := f.Search(query, Options{}); result.Total != 0 || len(result.Hits) != 0 {
			t.Errorf("%q found %v", query, result)
		}
	}
}

func TestFilterCountsBeyondTheLimit(t *testing.T) {
	result := New(club(t)).Search("user", Options{Limit: 2, Filter: func(op *spec.Operation) bool {
		return slices.Contains(op.Tags, "people")
	}})
	if result.Total != 4 || len(result.Hits) != 2 {
		t.Errorf("%d hits of %d, want 2 of 4", len(result.Hits), result.Total)
	}
}

func TestScoresMergeAcrossSpecs(t *testing.T) {
	billing := spectest.Parse(t, `{"openapi": "3.1.0", "paths": {"/invoices": {"post": {"summary": "Create an invoice"}}}}`)
	best := func(s *spec.Spec, query string) float64 { return New(s).Search(query, Options{}).Hits[0].Score }
	if best(billing, "create invoice") <= best(club(t), "create invoice") || best(billing, "create group") >= best(club(t), "create group") {
		t.Error("the spec that has the operation does not score higher")
	}
}

func TestNeeds(t *testing.T) {
	s := club(t)
	f := New(s)
	for endpoint, want := range map[string]string{
		"GET /groups":            "[]",
		"GET /groups/{group_id}": "[GET /groups]",
		"DELETE /groups/{group_id}/members/{member_id}": "[GET /groups/{id}/members GET /groups]",
		"GET /songs/{id}":        "[GET /search]",
		"POST /booking-requests": "[GET /groups]",
		"POST /rooms.archive":    "[GET /rooms.list]",
	} {
		match, err := s.Find(endpoint)
		if err != nil {
			t.Fatal(err)
		}
		if got := fmt.Sprint(f.Needs(match.Operation)); got != want {
			t.Errorf("%s needs %s, want %s", endpoint, got, want)
		}
	}
}

func TestAFilteredViewHidesOperations(t *testing.T) {
	view := club(t).Filter(func(op *spec.Operation) bool { return op.Path != "/groups" })
	f := New(view)
	for _, op := range view.Operations() {
		for _, need := range f.Needs(op) {
			if need.Path == "/groups" {
				t.Errorf("%s needs the hidden %s", op, need)
			}
		}
	}
	for _, hit := range f.Search("/groups", Options{}).Hits {
		if hit.Operation.Path == "/groups" {
			t.Errorf("found the hidden %s", hit.Operation)
		}
	}
}

func TestLexiconIsWellFormed(t *testing.T) {
	for line := range strings.Lines(lexiconText) {
		head, _, ok := strings.Cut(line, ":")
		if strings.HasPrefix(line, "#") || strings.TrimSpace(line) == "" {
			continue
		}
		switch names := strings.Fields(head); names[0] {
		case "verbs", "hints":
			ok = ok && len(names) == 2 && slices.Contains(actionNames[:], names[1])
		case "same", "spelled":
			ok = ok && len(names) == 1
		case "lead":
			ok = ok && len(names) <= 2
		default:
			ok = ok && len(names) > 1 && slices.Contains([]string{"means", "set", "phrase", "opposite"}, names[0])
		}
		if !ok {
			t.Errorf("cannot read %q", line)
		}
	}
}

func FuzzSearch(f *testing.F) {
	finder := New(club(f))
	for _, query := range []string{"who", "who is", "who does x", "can I un", "make a b private", "stop ing", "re", "me", "un", "add to", "GET /", "BRS \u0301 a-\u0301", "订单"} {
		f.Add(query)
	}
	f.Fuzz(func(t *testing.T, query string) {
		for _, hit := range finder.Search(query, Options{}).Hits {
			if !(hit.Score > 0) {
				t.Errorf("%s scores %v", hit.Operation, hit.Score)
			}
		}
	})
}

func TestDescriptionOfAnOptionIsSearched(t *testing.T) {
	s := spectest.Parse(t, `
openapi: 3.1.0
info: {title: Kettles, version: "1"}
paths:
  /pour:
    post:
      requestBody:
        content:
          application/json:
            schema: {properties: {angle: {anyOf: [{type: number, description: In gradians.}, {type: string}]}}}
`)
	if hits := New(s).Search("gradians", Options{}).Hits; len(hits) != 1 {
		t.Errorf("got %d hits, want 1", len(hits))
	}
}

func TestNoPriorPassesItsBound(t *testing.T) {
	f := New(club(t))
	for _, op := range f.spec.Operations() {
		for _, query := range []string{op.Summary, op.ID, op.String(), op.Summary + " in my group", "follow my " + op.Path} {
			r := parseRequest(f.reword(query))
			r.named = f.named(query)
			for p := range f.catalog().all() {
				if prior := r.prior(p); prior > r.maxPrior() {
					t.Errorf("%q gives %s %f, more than %f", query, p.operation(), prior, r.maxPrior())
				}
			}
		}
	}
}
