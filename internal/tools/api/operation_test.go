package api_test

import (
	"strings"
	"testing"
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
