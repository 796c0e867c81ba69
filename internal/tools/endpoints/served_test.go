package endpoints_test

import (
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/generate/sample"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
	"github.com/apishelf/apishelf/internal/tool/tooltest"
	"github.com/apishelf/apishelf/internal/tools/endpoints"
)

const garage = `swagger: "2.0"
definitions: {Row: {properties: {id: {type: integer}}}}
paths: {/cars/parts: {get: {}}, /boats/parts: {get: {}}}`

func given(t *testing.T, name, text string) endpoints.Served {
	return endpoints.Served{Name: name, Spec: spectest.Parse(t, text)}
}

func TestOneGivenSpec(t *testing.T) {
	api := given(t, "shop", sample.Spec)
	api.Spec = api.Spec.Filter((*spec.Operation).Safe)
	api.ByTool = func(name string) *spec.Operation {
		return map[string]*spec.Operation{"my_list": api.Spec.Operations()[0]}[name]
	}
	c := tooltest.Client{TB: t, Tools: endpoints.Tools([]endpoints.Served{api}, false, endpoints.Options{Prefix: "my_"})}
	c.Expect(`my_list_endpoints`, "GET /books", "!POST", "!shop")
	c.Expect(`my_search_spec {"query": "remove a book"}`, "!DELETE")
	c.Expect(`my_get_endpoint {"path": "DELETE /books/1"}`, "error: no endpoint")
	c.Expect(`my_get_endpoint {"path": "my_list", "resolve_depth": 0}`, "GET /books — List books", "with my_get_schema", "!server:")
	c.Expect(`my_analyze_tags {"url": "other.yaml"}`, "error: url: unknown argument")
	c.Expect(`my_analyze_tags {"format": "json"}`, `"tags": [`)
	for _, listed := range c.Tools {
		if strings.Contains(string(listed.Input), `"format"`) {
			t.Errorf("%s lists format", listed.Name)
		}
	}
}

func TestSeveralGivenSpecs(t *testing.T) {
	apis := []endpoints.Served{given(t, "shop", sample.Spec), given(t, "library", sample.Spec), given(t, "garage", garage)}
	apis[1].Stale = func() string { return "stale copy" }
	c := tooltest.Client{TB: t, Tools: endpoints.Tools(apis, true, endpoints.Options{})}
	c.Expect(`search_spec {"query": "list books"}`, "# library: stale copy", "shop: GET /books", "library: GET /books")
	c.Expect(`search_spec {"query": "list books", "api": "shop", "format": "json"}`, `"api": "shop"`, "!library")
	c.Expect(`analyze_tags`, "shop: books: 4", "garage: cars: 1")
	c.Expect(`get_endpoint {"path": "getBook"}`, "error: api: is required", "shop, library")
	c.Expect(`get_endpoint {"path": "getBook", "api": "shop"}`, "shop: GET /books/{id}")
	c.Expect(`get_schema {"name": "Row"}`, "id: integer")
	c.Expect(`get_schema {"name": "Row", "api": "shed"}`, "error: api:", "garage")
}
