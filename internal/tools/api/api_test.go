package api_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/api"
)

const searchTools = "search_spec analyze_tags list_endpoints get_endpoint get_schema read_endpoint call_endpoint query_result"

// generated returns a spec with some operations, each with a number of described parameters.
func generated(operations, parameters int) string {
	text := []byte("openapi: 3.1.0\npaths:\n")
	for i := range operations {
		text = fmt.Appendf(text, "  /r%d:\n    get:\n      tags: [t%d]\n      parameters:\n", i, i%2)
		for p := range parameters {
			text = fmt.Appendf(text, "      - {name: p%d, in: query, description: %s}\n", p, strings.Repeat("word ", 30))
		}
	}
	return string(text)
}

func TestAutoPicksTheMode(t *testing.T) {
	for _, c := range []struct {
		operations, parameters int
		tags                   []string
		asked, want            config.Mode
	}{
		{operations: 64, want: config.Operations},
		{operations: 65, want: config.Search},
		{operations: 65, tags: []string{"t0"}, want: config.Operations},
		{operations: 30, parameters: 30, want: config.Search},
		{operations: 65, parameters: 10, asked: config.Operations, want: config.Operations},
		{operations: 1, asked: config.Search, want: config.Search},
	} {
		service := parsed(t, "api", generated(c.operations, c.parameters))
		service.Settings.Policy.Tags = c.tags
		served := serve(t, options{Mode: c.asked}, service)
		if mode, reason := served.Mode(); mode != c.want || (mode == config.Search) != (served.names() == searchTools) {
			t.Errorf("%+v: got %s (%s): %.200s", c, mode, reason, served.names())
		}
	}
}

func TestOperationTools(t *testing.T) {
	c := serve(t, options{}, replyingJSON(t, "[]").service(t, ""))
	if want := "listPets addPet delete_pets_id query_result"; c.names() != want {
		t.Fatalf("got %s, want %s", c.names(), want)
	}
	for name, want := range map[string]tool.Tool{
		"listPets":       {Description: "List pets\nNewest first.\nGET /pets", Hints: tool.Hints{ReadOnly: true, Idempotent: true, OpenWorld: true}},
		"addPet":         {Description: "Adopt a pet.", Hints: tool.Hints{Destructive: true, OpenWorld: true}},
		"delete_pets_id": {Description: "Deprecated.\nDELETE /pets/{id}", Hints: tool.Hints{Destructive: true, Idempotent: true, OpenWorld: true}},
	} {
		if got := c.tool(name); got.Description != want.Description || got.Hints != want.Hints || !got.Input.IsValid() {
			t.Errorf("%s: got %q and %+v", name, got.Description, got.Hints)
		}
	}
	contains(t, string(c.tool("listPets").Input), `"pagination"`, `"select"`)
	lacks(t, string(c.tool("listPets").Input), "X-Key")
	lacks(t, string(c.tool("addPet").Input), `"pagination"`)
}

func TestDescriptions(t *testing.T) {
	path := filepath.Join(t.TempDir(), "descriptions.json")
	text := "\ufefflistPets: Every beast.\r\naddPet: Loses.\r\nlistPest: Typo.\r\ndelete_pets_id: " + strings.Repeat("é", 3000)
	fixture.Write(t, path, text)
	service := parsed(t, "api", zoo)
	service.Settings.Descriptions = path
	c := serve(t, options{}, service)
	if c.tool("listPets").Description != "Every beast." || c.tool("addPet").Description != "Adopt a pet." {
		t.Errorf("got %q and %q", c.tool("listPets").Description, c.tool("addPet").Description)
	}
	if unused := fmt.Sprint(c.Warnings()); unused != "[--descriptions: no operationId or tool is called listPest]" {
		t.Errorf("unused: %s", unused)
	}
	if long := c.tool("delete_pets_id").Description; len(long) > 2000 || !strings.HasSuffix(long, "é…") {
		t.Errorf("a long description became %d bytes", len(long))
	}
	contains(t, serve(t, options{Mode: config.Search}, service).call("get_endpoint", `{"path":"listPets"}`).Text, "Every beast.")
}

func TestEndpointTools(t *testing.T) {
	u := replyingJSON(t, "[]")
	c := serve(t, options{Mode: config.Search}, u.service(t, ""))
	for _, step := range []struct{ tool, arguments, want string }{
		{"read_endpoint", `{"endpoint":"GET /pets?page=2"}`, `"status":200`},
		{"read_endpoint", `{"endpoint":"listPets","query":"{\"page\":3}"}`, `"status":200`},
		{"call_endpoint", `{"endpoint":"delete_pets_id","path":{"id":7}}`, `"status":200`},
		{"read_endpoint", `{"endpoint":"DELETE /pets/8"}`, "use call_endpoint"},
		{"call_endpoint", `{"endpoint":"GET /pet"}`, "closest: GET /pets"},
		{"call_endpoint", `{"endpoint":"listKeepers"}`, "no endpoint"},
		{"call_endpoint", `{"endpoint":"listPets","page":1}`, "it belongs in query"},
		{"call_endpoint", `{}`, "endpoint: is required"},
	} {
		result := c.call(step.tool, step.arguments)
		contains(t, result.Text, step.want)
		if result.Structured != "" {
			t.Errorf("%s has structured content", step.tool)
		}
	}
	u.expect(t, "GET /pets?page=2 "+key, "GET /pets?page=3 "+key, "DELETE /pets/7 "+key)
	if !c.tool("read_endpoint").Hints.ReadOnly || c.tool("call_endpoint").Hints.ReadOnly {
		t.Error("the wrong tool is read-only")
	}
	command, err := c.Curl(t.Context(), []byte(`{"endpoint":"DELETE /pets/9"}`))
	contains(t, fmt.Sprint(command, err), u.url+"/pets/9")
}

func TestSeveralSpecs(t *testing.T) {
	east, west := replyingJSON(t, "[]"), replyingJSON(t, "[]")
	services := []api.Service{east.service(t, "east"), west.service(t, "west")}
	services[1].Settings.Policy.ReadOnly = true
	if got, want := serve(t, options{}, services...).names(), "east_listPets east_addPet east_delete_pets_id west_listPets query_result"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	c := serve(t, options{Mode: config.Search}, services...)
	contains(t, string(c.tool("call_endpoint").Input), `["east","west"]`)
	contains(t, c.call("read_endpoint", `{"endpoint":"GET /pets"}`).Text, "is in east and west; say which with api")
	contains(t, c.call("read_endpoint", `{"endpoint":"GET /pets","api":"wets"}`).Text, "closest: west")
	c.call("read_endpoint", `{"endpoint":"GET /pets?page=1","api":"west"}`)
	c.call("read_endpoint", `{"endpoint":"east_listPets"}`)
	east.expect(t, "GET /pets "+key)
	west.expect(t, "GET /pets?page=1 "+key)
}

func TestPrefixIsOnEveryToolAndInEveryText(t *testing.T) {
	c := serve(t, options{Mode: config.Search, Prefix: "eu"}, replyingJSON(t, rows(4000)).service(t, ""))
	texts := c.Set().Instructions + c.call("eu_read_endpoint", `{"endpoint":"eu_listPets"}`).Text + c.call("eu_read_endpoint", `{"endpoint":"addPet"}`).Text
	for _, listed := range c.Set().Tools {
		texts += listed.Name + listed.Description + string(listed.Input)
	}
	for name := range strings.FieldsSeq(searchTools) {
		if all := strings.Count(texts, name); all == 0 || all != strings.Count(texts, "eu_"+name) {
			t.Errorf("%s is missing, or named without its prefix", name)
		}
	}
}

func TestResources(t *testing.T) {
	service := parsed(t, "api", zoo)
	service.Settings.Policy.DenyTools = []string{"delete_*"}
	read := map[string]string{}
	for _, r := range serve(t, options{}, service).Set().Resources {
		read[r.URI], _ = r.Read(t.Context())
	}
	contains(t, read["openapi://api/spec"], "listPets", `"friend":{"$ref":"#/components/schemas/Pet"}`)
	contains(t, read["openapi://api/tools"], `{"name":"addPet","method":"POST","path":"/pets","description":"Adopt a pet.","tags":[]}`)
	lacks(t, fmt.Sprint(read), "listKeepers", "/pets/{id}")
}

func TestReloadKeepsResultsAndOrigins(t *testing.T) {
	home, elsewhere := replyingJSON(t, rows(4000)), replyingJSON(t, "[]")
	service := home.service(t, "zoo")
	service.Spec = spectest.Parse(t, zoo+"servers: [url: '"+home.url+"']")
	service.Settings.BaseURL = ""
	c := serve(t, options{}, service)
	stored := c.call("listPets", "{}")
	next := spectest.Parse(t, strings.Replace(zoo, "listPets", "findPets", 1)+"servers: [url: '"+elsewhere.url+"']")

	refusal := errors.New("refused")
	if err := c.Reload("zoo", next, func(tool.Set) error { return refusal }); !errors.Is(err, refusal) || c.Entries()[0].Name != "listPets" {
		t.Fatalf("after %v the tools are %s", err, c.names())
	}
	fixture.Check(t, c.Reload("zoo", next, func(tool.Set) error { return nil }))
	c.call("findPets", "{}")
	elsewhere.expect(t, "GET /pets")
	contains(t, c.query(stored, "length").Text, "4000")
}

func TestSummaries(t *testing.T) {
	placed := parsed(t, "api", zoo)
	placed.Settings.BaseURL = "http://localhost:1/v1?token=secret"
	all := serve(t, options{}, placed, parsed(t, "api_2", zoo)).Summaries()
	contains(t, fmt.Sprint(all[0].BaseURLs, len(all[0].Allowed.Operations()), all[0].NoBaseURL), "[http://localhost:1/v1] 3 <nil>")
	contains(t, fmt.Sprint(all[1].NoBaseURL, all[1].Variables), "--server-url", "MCP_OPENAPI_API_2_API_KEY")
}

func TestBadSettingsAreRefused(t *testing.T) {
	s := spectest.Parse(t, zoo)
	for want, services := range map[string][]api.Service{
		"no spec":               nil,
		"--tool-name-separator": {{Spec: s, Settings: config.API{Name: "zoo", NameSeparator: "."}}},
		"--descriptions":        {{Spec: s, Settings: config.API{Name: "zoo", Descriptions: filepath.Join(t.TempDir(), "missing.json")}}},
	} {
		_, err := api.New(services, api.Options{})
		contains(t, fmt.Sprint(err), want)
	}
}

func TestFixedToolIsDeniedByItsName(t *testing.T) {
	service := replyingJSON(t, "[]").service(t, "")
	service.Settings.Policy.DenyTools = []string{"call_endpoint", "list*"}
	names := serve(t, options{Mode: config.Search}, service).names()
	lacks(t, names, "call_endpoint")
	contains(t, names, "read_endpoint", "list_endpoints")
}

func TestFixedToolThatOneAPIDeniesStaysForTheOthers(t *testing.T) {
	east := replyingJSON(t, "[]")
	west := replyingJSON(t, "[]")
	services := []api.Service{east.service(t, "east"), west.service(t, "west")}
	services[0].Settings.Policy.DenyTools = []string{"call_endpoint"}
	c := serve(t, options{Mode: config.Search}, services...)
	if c.names() != searchTools || len(c.Warnings()) > 0 {
		t.Fatalf("got the tools %s and the warnings %q", c.names(), c.Warnings())
	}
	contains(t, c.call("call_endpoint", `{"endpoint":"DELETE /pets/1","api":"east"}`).Text, "refused by policy")
	contains(t, c.call("call_endpoint", `{"endpoint":"east_addPet"}`).Text, "refused by policy")
	c.call("read_endpoint", `{"endpoint":"GET /pets","api":"east"}`)
	c.call("call_endpoint", `{"endpoint":"DELETE /pets/2","api":"west"}`)
	east.expect(t, "GET /pets "+key)
	west.expect(t, "DELETE /pets/2 "+key)
}

func TestMistypedDeniedToolGetsAWarning(t *testing.T) {
	services := []api.Service{parsed(t, "east", zoo), parsed(t, "west", zoo)}
	services[1].Settings.Policy.DenyTools = []string{"call_endpiont", "query_result", "west_delete_*"}
	warnings := serve(t, options{Mode: config.Search}, services...).Warnings()
	if len(warnings) != 1 {
		t.Fatalf("got %q, want one warning", warnings)
	}
	contains(t, warnings[0], "call_endpiont", "denies nothing")
}
