package api_test

import (
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/tools/api"
)

const pallets = `
openapi: 3.1.0
info: {title: Depot, version: "1"}
paths:
  /a: {get: {operationId: a, summary: "List <b>pallets</b>. Newest first."}}
  /b: {get: {operationId: getPalletById}}
  /c/{id}: {delete: {}}
  /d: {get: {operationId: d, summary: "Count every pallet that any of the regional distribution centres has reserved"}}
`

func TestTitles(t *testing.T) {
	c := serve(t, options{}, parsed(t, "depot", pallets))
	for name, want := range map[string]string{
		"a":             "List pallets",
		"getPalletById": "Get pallet by ID",
		"delete_c_id":   "DELETE /c/{id}",
		"d":             "Count every pallet that any of the regional distribution…",
	} {
		if got := c.tool(name).Title; got != want {
			t.Errorf("%s has the title %q, want %q", name, got, want)
		}
	}
	c = serve(t, options{}, parsed(t, "live", pallets), parsed(t, "test", pallets))
	if got := c.tool("test_a").Title; !strings.HasPrefix(got, "test: List") {
		t.Errorf("with two APIs the title is %q", got)
	}
}

const longNames = `
openapi: 3.1.0
info: {title: Depot, version: "1"}
paths:
  /keep: {get: {operationId: listWarehouseLocationsToKeepAfterTheStockCount}}
  /close: {get: {operationId: listWarehouseLocationsToCloseAfterTheStockCount}}
`

func withShortNames(t *testing.T, name string, policy config.Policy) api.Service {
	service := parsed(t, name, longNames)
	service.Settings.MaxNameLength = 30
	service.Settings.Policy = policy
	return service
}

func TestEveryNameKeepsToTheLimit(t *testing.T) {
	services := []api.Service{withShortNames(t, "warehouse-live", config.Policy{}), withShortNames(t, "warehouse-test", config.Policy{})}
	for _, mode := range []config.Mode{config.Operations, config.Search} {
		seen := map[string]bool{}
		for name := range strings.FieldsSeq(serve(t, options{Mode: mode, Prefix: "fourteen_chars"}, services...).names()) {
			if len(name) > 30 || seen[name] || !strings.HasPrefix(name, "fourteen_chars") {
				t.Errorf("%s is too long, repeated or without its prefix", name)
			}
			seen[name] = true
		}
	}
	services[0].Settings.Prefix = "a_prefix_that_is_long"
	if _, err := api.New(services, api.Options{}); err == nil || !strings.Contains(err.Error(), "allow 37") {
		t.Errorf("with a long prefix: got %v", err)
	}
}

func TestPolicyKnowsAShortenedToolByBothNames(t *testing.T) {
	all := serve(t, options{}, withShortNames(t, "depot", config.Policy{})).Entries()
	keep := all[0].Name
	closing := all[1].Name
	lacks(t, keep+closing, "Keep", "Close")
	for _, policy := range []config.Policy{
		{DenyTools: []string{"*ToClose*"}},
		{DenyTools: []string{"listWarehouseLocationsToCloseAfterTheStockCount"}},
		{DenyTools: []string{closing}},
		{AllowTools: []string{"*ToKeep*"}},
		{AllowTools: []string{keep, "*_?????"}},
	} {
		c := serve(t, options{}, withShortNames(t, "depot", policy))
		if got := c.names(); got != keep+" query_result" || len(c.Warnings()) > 0 {
			t.Errorf("%+v leaves %s, and warns %q", policy, got, c.Warnings())
		}
	}
}
