package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/openapi/spec"
)

const routes = `
openapi: 3.0.0
servers: [{url: "https://example.com/v1"}]
paths:
  /users/{id}: {get: {operationId: users/get}, delete: {}}
  /users/me: {get: {x-mcp-hidden: true}}
  /users/{id}/repos: {get: {}}
  /files/{name}.{type}: {get: {}}
  /files/{name}: {get: {}}
  /refs/{+ref}: {get: {}}
  /refs/{ref}/log: {get: {}}
  "/#Action=List": {get: {}}
  "/#Action=Drop": {get: {}}
  /blobs?comp=list: {get: {}}
  /blobs: {get: {}}
  /apps: {get: {}, post: {}, put: {}, delete: {}}
  /apps/{name}: {put: {}}
  /hooks/:id/:raw: {get: {parameters: [{name: id, in: path}]}}
  /{name=shelves/*}: {get: {}}
  /{name=shelves/*/books/*}: {get: {}}
  "/journal/of/{year:[0-9]{4}}/{day:[0-9]+?}": {get: {}}
  /static/{rest:.*}: {get: {}}
  /shops('{key}'): {get: {}}
  /tree/{filepath}: {get: {}, put: {}}
  /tree/{filepath}/blame: {get: {x-mcp-hidden: true}}
`

func TestFind(t *testing.T) {
	s := parse(t, routes).Filter(func(o *spec.Operation) bool { return !o.Hidden })
	for endpoint, want := range map[string]string{
		"users/get":                          "GET /users/{id} map[] map[]",
		"get Users/Get":                      "GET /users/{id} map[] map[]",
		"get /users/{user}":                  "GET /users/{id} map[] map[]",
		"GET /users/a%2Fb?full=1&x=a;b":      "GET /users/{id} map[id:a/b] map[full:[1] x:[a;b]]",
		"GET https://example.com/v1/users/7": "GET /users/{id} map[id:7] map[]",
		"users/7/repos/":                     "GET /users/{id}/repos map[id:7] map[]",
		"GET /files/a.b.csv":                 "GET /files/{name}.{type} map[name:a.b type:csv] map[]",
		"GET /refs/heads/main":               "GET /refs/{+ref} map[ref:heads/main] map[]",
		"GET /refs/main/log":                 "GET /refs/{ref}/log map[ref:main] map[]",
		"GET /?Action=Drop":                  "GET /#Action=Drop map[] map[Action:[Drop]]",
		"GET /blobs?comp=list&n=1":           "GET /blobs?comp=list map[] map[n:[1]]",
		"GET /blobs?n=1":                     "GET /blobs map[] map[n:[1]]",
		"GET /apps/":                         "GET /apps map[] map[]",
		"POST /apps/":                        "POST /apps map[] map[]",
		"PUT /apps/":                         "no endpoint PUT /apps/; is a name missing after the last slash? If you do mean PUT /apps, leave that slash out",
		"DELETE /apps/?x=1":                  "no endpoint DELETE /apps/?x=1; is a name missing after the last slash? If you do mean DELETE /apps, leave that slash out",
		"GET /hooks/41/:raw":                 "GET /hooks/:id/:raw map[id:41] map[]",
		"GET /shelves/a":                     "GET /{name=shelves/*} map[name:shelves/a] map[]",
		"GET /shelves/a/books/b":             "GET /{name=shelves/*/books/*} map[name:shelves/a/books/b] map[]",
		"GET /journal/of/2031/7":             "GET /journal/of/{year:[0-9]{4}}/{day:[0-9]+?} map[day:7 year:2031] map[]",
		"GET /static/a/b":                    "GET /static/{rest:.*} map[rest:a/b] map[]",
		"GET /shops('Baker''s')":             "GET /shops('{key}') map[key:Baker's] map[]",
		"GET /tree/deploy/prod/web.yaml":     "GET /tree/{filepath} map[filepath:deploy/prod/web.yaml] map[]",
		"GET /tree/a/b/blame":                "no endpoint GET /tree/a/b/blame; closest: GET /tree/{filepath}",
		"/users/7":                           `"/users/7" could be GET /users/{id}, DELETE /users/{id}`,
		"POST /users/7":                      "no endpoint POST /users/7; that path has GET /users/{id}, DELETE /users/{id}",
		"GET /users/7/repo":                  "no endpoint GET /users/7/repo; closest: GET /users/{id}/repos, GET /users/{id}",
		"user/get":                           "no endpoint user/get; closest: users/get (GET /users/{id})",
		"GET /users/me":                      "no endpoint GET /users/me; it is not offered here",
	} {
		m, err := s.Find(endpoint)
		if err != nil {
			equal(t, err.Error(), want)
		} else {
			equal(t, fmt.Sprint(m.Operation, " ", m.Path, " ", m.Query), want)
		}
	}
}

func FuzzFind(f *testing.F) {
	s := parse(f, routes)
	f.Add("GET /users/%zz?=&a#b")
	f.Add("https://example.com/v1/refs/a//b")
	f.Fuzz(func(t *testing.T, endpoint string) {
		if m, err := s.Find(endpoint); (m.Operation == nil) == (err == nil) {
			t.Errorf("got %v and %v", m, err)
		}
	})
}

func FuzzSpec(f *testing.F) {
	f.Add(routes)
	f.Add(`{"swagger":"2.0","paths":{"/{a}":{"$ref":"#/paths/~1{a}","post":{"parameters":[{"in":"body","name":"b","schema":{"$ref":"#"}}]}}}}`)
	f.Fuzz(func(t *testing.T, text string) {
		s, err := parseAt("api.yaml", text)
		if err != nil {
			return
		}
		for _, d := range s.Lint() {
			if d.At.Line() == 0 {
				t.Errorf("%s has no place", d.Message)
			}
		}
		for _, o := range s.Operations() {
			if len(o.Servers()) == 0 {
				t.Errorf("%s has no server", o)
			}
			_, _ = s.Find(o.String() + "x")
		}
	})
}

func TestFilterHidesSchemasOfHiddenOperations(t *testing.T) {
	s := parse(t, `
swagger: "2.0"
paths:
  /pets: {get: {responses: {200: {schema: {$ref: "#/definitions/Pet"}}}}}
  /keys: {post: {responses: {200: {schema: {$ref: "#/definitions/Key"}}}}}
definitions:
  Pet: {allOf: [{$ref: "#/definitions/Base"}]}
  Key: {properties: {base: {$ref: "#/definitions/Base"}, vault: {$ref: "#/definitions/Vault"}}}
  Vault: {items: {$ref: "#/definitions/Key"}}
  Base: {type: object}
  Unused: {type: string}
`)
	var names []string
	for _, d := range s.Filter((*spec.Operation).Safe).Definitions() {
		names = append(names, d.Name)
	}
	equal(t, strings.Join(names, " "), "Pet Base Unused")
	equal(t, fmt.Sprint(len(s.Definitions())), "5")
}
