package spec_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

func parseAt(location, text string) (*spec.Spec, error) {
	doc, err := tree.Parse(location, []byte(text))
	if err != nil {
		return nil, err
	}
	return spec.Parse(tree.NewBundle(doc))
}

func parse(t testing.TB, text string) *spec.Spec {
	t.Helper()
	s, err := parseAt("api.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("\ngot  %s\nwant %s", got, want)
	}
}

func parameters(o *spec.Operation) string {
	var all []string
	for _, p := range o.Detail().Parameters {
		all = append(all, fmt.Sprintf("%s %s %v %v %v %v", p.In, p.Name, p.Schema.Shape().Types.Names(), p.Required, p.Serialization, p.SpansSegments))
	}
	return strings.Join(all, "; ")
}

func TestPathItemsAndParameters(t *testing.T) {
	s := parse(t, `
openapi: 3.2.0
paths:
  /a/{id}/{+rest}/{name}:
    $ref: "#/components/pathItems/A"
    summary: near
    additionalOperations: {PURGE: {x-mcp: false}}
components:
  parameters: {Id: {name: id, in: path, schema: {type: integer}}}
  pathItems:
    A:
      summary: far
      parameters: [{$ref: "#/components/parameters/Id"}, {name: sort, in: query, schema: {type: integer}}]
      query:
        parameters:
          - {name: sort, in: query, explode: false, schema: {type: string}}
          - {name: Accept, in: header, required: true}
          - {name: name, in: path, schema: {pattern: "^shelves/[^/]+$"}}
`)
	purge, query := s.Operations()[0], s.Operations()[1]
	equal(t, fmt.Sprint(purge.Method, purge.Hidden, query.Method, query.Hidden, query.Summary), "PURGEtrueQUERYfalsenear")
	equal(t, parameters(query), "path id [integer] true {simple false false <nil>} false; query sort [string] false {form false false <nil>} false; "+
		"path name [] true {simple false false <nil>} true; path rest [] true {simple false false <nil>} true")
}

func TestSwagger(t *testing.T) {
	s := parse(t, `
swagger: 2.0
host: example.com
basePath: /v1/
schemes: [http, https]
consumes: [application/xml]
paths:
  /a:
    get:
      schemes: [http]
      parameters: [{name: t, in: query, type: array, collectionFormat: pipes}, {name: m, in: query, type: array, collectionFormat: multi}]
      responses: {200: {description: ok, schema: {type: string}}}
    put: {parameters: [{name: b, in: body, schema: {type: object}}]}
    post: {parameters: [{name: f, in: formData, type: file, required: true}]}
`)
	get, put, post := s.Operations()[0], s.Operations()[1], s.Operations()[2]
	equal(t, fmt.Sprint(s.Format, get.Servers(), put.Servers()), "Swagger 2.0[http://example.com/v1] [https://example.com/v1]")
	equal(t, parameters(get), "query t [array] false {pipeDelimited false false <nil>} false; query m [array] false {form true false <nil>} false")
	equal(t, get.Detail().Response(200).Content.Preferred().Type+" "+put.Detail().Body.Content.Preferred().Type, "application/json application/xml")
	form := post.Detail().Body.Content.Preferred()
	equal(t, fmt.Sprint(form.Type, form.Schema.Shape().Required, form.Schema.Shape().Property("f").Shape().Format), "multipart/form-data[f]binary")
}

func TestServers(t *testing.T) {
	s, err := parseAt("https://me:secret@example.com/docs/api.yaml?key=1", `
openapi: 3.0.0
servers: [{url: "/api/{v}", variables: {v: {default: v2}}}]
paths:
  /a: {get: {}}
  /b: {servers: [{url: "beta/"}], get: {}, put: {servers: [{url: "https://files.example.com"}]}}
`)
	if err != nil {
		t.Fatal(err)
	}
	equal(t, fmt.Sprint(s.Operations()[0].Servers(), s.Operations()[1].Servers(), s.Operations()[2].Servers()),
		"[https://example.com/api/v2] [https://example.com/docs/beta] [https://files.example.com]")
	s, err = spec.ParseAt(s.Bundle, "https://example.org/")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, fmt.Sprint(s.Operations()[1].Servers()), "[https://example.org/beta]")
}

func TestResponseForStatus(t *testing.T) {
	d := parse(t, `{"openapi": "3.1.0", "paths": {"/a": {"get": {"responses": {"default": {}, "2xx": {}, "201": {}}}}}}`).Operations()[0].Detail()
	equal(t, d.Response(201).Status+d.Response(202).Status+d.Response(500).Status, "2012XXdefault")
}

func TestSloppySpecKeepsWorking(t *testing.T) {
	s := parse(t, `openapi: 3.0.0
paths:
  /gone: {$ref: "#/nowhere"}
  /a/{id}:
    get: {operationId: same, security: [{key: []}]}
    put:
      operationId: same
      requestBody: {$ref: "#/components/requestBodies/Gone"}
  /b:
    get:
      summary: one
      summary: two
      parameters: [{name: n, in: query, schema: {type: integer}, example: x}]
`)
	var got []string
	for _, d := range s.Lint() {
		got = append(got, fmt.Sprint(d.At.Line(), " ", d.Severity, " ", d.Code))
	}
	equal(t, strings.Join(got, "; "), "3 error dangling-reference; 8 error dangling-reference; 5 warning undeclared-security-scheme; "+
		"5 warning path-parameter; 6 warning duplicate-operation-id; 6 warning path-parameter; 10 warning missing-operation-id; "+
		"11 warning duplicate-key; 13 note wrong-example")
	equal(t, s.Lost()[0].String(), `api.yaml:3: error dangling-reference: reference "#/nowhere" leads nowhere (#/paths/~1gone/$ref)`)
	if s.Operations()[0].Detail().Fault != nil || s.Operations()[1].Detail().Fault == nil || s.Operations()[2].Summary != "two" {
		t.Error("a fault spread beyond its operation")
	}
}

func TestWhatIsNoSpecIsNamed(t *testing.T) {
	for text, want := range map[string]string{
		`<html><div id="swagger-ui"></div><script>SwaggerUIBundle({url: "/v2/api.json"})`:                           "Swagger UI page (HTML), not JSON or YAML; pass the spec that it loads, /v2/api.json",
		`{"info": {"_postman_id": "1"}, "item": []}`:                                                                "Postman collection",
		`{"$schema": "x", "type": "object"}`:                                                                        "JSON Schema",
		`{"paths": {"a": {"serverRelativeURL": "/openapi/a"}, "b": {"serverRelativeURL": "/openapi/a/v1?hash=1"}}}`: "index of specs; pass the one that you want: /openapi/a/v1",
		`asyncapi: 3.0.0`: "AsyncAPI",
		`openapi: 4.0.0`:  `api.yaml:1: openapi version "4.0.0" is not supported`,
		`version https://git-lfs.github.com/spec/v1`: "Git LFS pointer",
		`{title: Pets, baseUri: /v1}`:                "RAML",
		`just words`:                                 `no top-level "openapi"`,
	} {
		if _, err := parseAt("api.yaml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}

func TestDefinition(t *testing.T) {
	s := parse(t, `{"openapi": "3.1.0", "components": {"schemas": {"Pet": {}, "io.v1.Pod": {}, "io.v1.Job": {}, "io.v2.Job": {}}}}`)
	for name, want := range map[string]string{
		"pet": "Pet", "$ref(Pet)": "Pet", "#/components/schemas/Pet": "Pet", "pod": "io.v1.Pod",
		"Job": `schema "Job" could be io.v1.Job, io.v2.Job`, "Pets": `no schema "Pets"; closest: Pet`,
	} {
		found, err := s.Definition(name)
		if err != nil {
			found.Name = err.Error()
		}
		equal(t, found.Name, want)
	}
}
