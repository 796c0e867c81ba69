package cli_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf/internal/fixture"
)

func TestSourceThatComesUpLateIsCalledUnderItsName(t *testing.T) {
	const document = `{"openapi": "3.1.0", "paths": {"/ping": {"get": {"operationId": "ping"}}}}`
	var up atomic.Bool
	var authorization atomic.Value
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/ping" {
			authorization.Store(r.Header.Get("Authorization"))
		} else if !up.Load() {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		fmt.Fprint(w, document)
	}))
	defer service.Close()
	dir := t.TempDir()
	for name, text := range map[string]string{"steady.json": document, "config.yaml": `
cacheDir: cache
refreshInterval: 0
libraries:
  - {name: steady, sources: [{type: disk, origin: steady.json, kind: schema, call: true, serverUrl: "` + service.URL + `"}]}
  - {name: late, sources: [{type: url, origin: "` + service.URL + `/openapi.json", kind: schema, call: true}]}`} {
		fixture.Fill(t, dir, name, text)
	}
	t.Setenv("MCP_OPENAPI_LATE_BEARER_TOKEN", "late-secret")

	changed := make(chan struct{}, 8)
	session := connect(t, &mcp.ClientOptions{
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { changed <- struct{}{} },
	}, "--config", filepath.Join(dir, "config.yaml"), "--toolsets", "api")
	expectTools := func(want ...string) {
		t.Helper()
		var names []string
		for listed, err := range session.Tools(t.Context(), nil) {
			fixture.Check(t, err)
			names = append(names, listed.Name)
		}
		if !slices.Equal(names, want) {
			t.Fatalf("tools %v, want %v", names, want)
		}
	}

	expectTools("steady_ping", "query_result", "read_script", "run_script", "list_libraries")
	up.Store(true)
	<-changed
	expectTools("steady_ping", "late_ping", "query_result", "read_script", "run_script", "list_libraries")
	if result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "late_ping"}); err != nil || result.IsError {
		t.Fatalf("late_ping gave %v, %v", result, err)
	}
	if got := authorization.Load(); got != "Bearer late-secret" {
		t.Errorf("the service got the authorization %q", got)
	}
}
