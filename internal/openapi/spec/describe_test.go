package spec_test

import (
	"testing"

	"github.com/apishelf/apishelf/internal/openapi/spec"
)

func TestDescriptionsForAModel(t *testing.T) {
	original := parse(t, `{"openapi": "3.1.0", "paths": {"/a": {
		"get": {"description": "long", "x-mcp-description": "own"}, "put": {"description": "long"}}}}`)
	changed := original.Redescribe(func(o *spec.Operation) string { return "given for " + o.Method })
	for i, want := range [][2]string{{"own", "own"}, {"long", "given for PUT"}} {
		if got := [2]string{original.Operations()[i].Description(), changed.Operations()[i].Description()}; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestRedescribedCopyKeepsItsAddress(t *testing.T) {
	copied, err := spec.ParseAt(parse(t, `{"openapi": "3.1.0", "servers": [{"url": "/v1"}]}`).Bundle, "https://example.com/api.json")
	if err != nil {
		t.Fatal(err)
	}
	equal(t, copied.Redescribe(nil).Servers()[0], "https://example.com/v1")
}
