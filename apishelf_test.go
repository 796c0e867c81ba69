package apishelf_test

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf"
	"github.com/apishelf/apishelf/internal/fixture"
)

func petstore(t *testing.T, opts apishelf.Options) *apishelf.Toolset {
	spec := fixture.Must(apishelf.LoadFS(t.Context(), os.DirFS("testdata"), "petstore.yaml"))
	return fixture.Must(fixture.Must(spec.At("https://pets.example.com/docs/")).Toolset(opts))
}

func names(tools *apishelf.Toolset) string {
	var all []string
	for _, tool := range tools.Tools() {
		all = append(all, tool.Name)
	}
	return strings.Join(all, " ")
}

// A recorder is an HTTP client that answers every request itself.
type recorder struct{ sent []*http.Request }

func (r *recorder) Do(req *http.Request) (*http.Response, error) {
	r.sent = append(r.sent, req)
	return &http.Response{StatusCode: http.StatusOK, Header: http.Header{}, Body: io.NopCloser(strings.NewReader("some pets")), Request: req}, nil
}

func call(t *testing.T, tools *apishelf.Toolset, name string, arguments map[string]any) (text string, failed bool) {
	server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	fixture.Check(t, tools.Register(t.Context(), server))
	session := connect(t.Context(), server)
	defer session.Close()
	result := fixture.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: arguments}))
	return result.Content[0].(*mcp.TextContent).Text, result.IsError
}

func TestLoadFromURL(t *testing.T) {
	files := http.FileServerFS(os.DirFS("testdata"))
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("X-Key") != "open" {
			http.Error(w, "no key", http.StatusForbidden)
			return
		}
		files.ServeHTTP(w, r)
	}))
	defer site.Close()
	if _, err := apishelf.Load(t.Context(), site.URL+"/petstore.yaml", nil); err == nil {
		t.Error("loaded the spec without its key")
	}
	spec := fixture.Must(apishelf.Load(t.Context(), site.URL+"/petstore.yaml", &apishelf.LoadOptions{Header: http.Header{"X-Key": {"open"}}}))
	if spec.Title() != "Petstore" || spec.Version() != "1.2" || len(spec.Operations()) != 3 {
		t.Errorf("got %s %s with %v", spec.Title(), spec.Version(), spec.Operations())
	}
	client := &recorder{}
	tools := fixture.Must(spec.Toolset(apishelf.Options{HTTPClient: client}))
	if text, failed := call(t, tools, "createPet", map[string]any{"body": map[string]any{}}); !failed || !strings.Contains(text, "name") {
		t.Errorf("the schema in the other file was not applied: %s", text)
	}
	call(t, tools, "listPets", nil)
	if client.sent[0].URL.String() != site.URL+"/v1/pets" {
		t.Errorf("called %s", client.sent[0].URL)
	}
}

func TestEnvironmentIsReadOnlyWhenAsked(t *testing.T) {
	t.Setenv("BEARER_TOKEN_TOKEN", "for-anyone")
	t.Setenv("MCP_OPENAPI_SHOP_BEARER_TOKEN", "for-the-shop")
	t.Setenv("API_BASE_URL", "https://elsewhere.example.com")
	for _, c := range []struct {
		opts apishelf.Options
		want string
	}{
		{apishelf.Options{Name: "shop"}, ""},
		{apishelf.Options{LookupEnv: os.LookupEnv}, "Bearer for-anyone"},
		{apishelf.Options{LookupEnv: os.LookupEnv, ScopedEnv: true}, ""},
		{apishelf.Options{LookupEnv: os.LookupEnv, ScopedEnv: true, Name: "shop"}, "Bearer for-the-shop"},
	} {
		client := &recorder{}
		c.opts.HTTPClient = client
		call(t, petstore(t, c.opts), "listPets", nil)
		if req := client.sent[0]; req.Header.Get("Authorization") != c.want || req.URL.Host != "pets.example.com" {
			t.Errorf("sent %q to %s, want %q", req.Header.Get("Authorization"), req.URL, c.want)
		}
	}
}

func TestHeadersReadVariablesOnlyWhenAsked(t *testing.T) {
	t.Setenv("TEAM", "blue")
	client := &recorder{}
	opts := apishelf.Options{HTTPClient: client, Headers: []string{"X-Team: ${TEAM}"}}
	if _, err := fixture.Must(apishelf.LoadFS(t.Context(), os.DirFS("testdata"), "petstore.yaml")).Toolset(opts); err == nil {
		t.Error("read a variable without LookupEnv")
	}
	opts.LookupEnv = os.LookupEnv
	call(t, petstore(t, opts), "listPets", nil)
	if client.sent[0].Header.Get("X-Team") != "blue" {
		t.Errorf("sent %v", client.sent[0].Header)
	}
}

func TestHooks(t *testing.T) {
	client := &recorder{}
	text, _ := call(t, petstore(t, apishelf.Options{HTTPClient: client, OnResponse: func(_ context.Context, resp *http.Response) error {
		resp.Body = io.NopCloser(strings.NewReader("replaced"))
		return nil
	}}), "listPets", nil)
	if !strings.Contains(text, "replaced") {
		t.Errorf("got %s, want the hook's body", text)
	}
	text, failed := call(t, petstore(t, apishelf.Options{HTTPClient: client, EditRequest: func(context.Context, *http.Request) error {
		return errors.New("unknown tenant")
	}}), "listPets", nil)
	if !failed || !strings.Contains(text, "unknown tenant") || len(client.sent) != 1 {
		t.Errorf("got %s after %d requests, want the editor's error and no second request", text, len(client.sent))
	}
}

func TestUncheckedIsSentOnlyWhenAllowed(t *testing.T) {
	arguments := map[string]any{"query": map[string]any{"undeclared": 1}, "unchecked": true}
	for validation, allowed := range map[apishelf.Validation]bool{"": false, "error": false, "overridable": true} {
		client := &recorder{}
		text, failed := call(t, petstore(t, apishelf.Options{HTTPClient: client, Validation: validation}), "listPets", arguments)
		if failed == allowed || (len(client.sent) == 1) != allowed {
			t.Errorf("with Validation %q, got %s after %d requests", validation, text, len(client.sent))
		}
	}
}

func TestPrefixCoversBuiltInTools(t *testing.T) {
	tools := petstore(t, apishelf.Options{Prefix: "shop", Mode: apishelf.ModeSearch, HTTPClient: &recorder{}})
	if all := names(tools); strings.Count(all, "shop_") != 8 || len(tools.Tools()) != 8 {
		t.Errorf("got %s, want eight names with the prefix", all)
	}
	if text, failed := call(t, tools, "shop_call_endpoint", map[string]any{"endpoint": "listPets"}); failed {
		t.Error(text)
	}
}

func TestToolPatternsNeedNoPrefix(t *testing.T) {
	for _, c := range []struct {
		policy apishelf.Policy
		want   string
	}{
		{apishelf.Policy{DenyTools: []string{"createPet", "*_getInventory"}}, "pets_listPets"},
		{apishelf.Policy{AllowTools: []string{"list*", "pets_getInventory"}}, "pets_listPets pets_getInventory"},
		{apishelf.Policy{AllowTools: []string{"pet*", "createPet"}}, "pets_createPet"},
	} {
		if got := names(petstore(t, apishelf.Options{Prefix: "pets", Policy: c.policy})); got != c.want+" pets_query_result" {
			t.Errorf("%+v: got %s, want %s", c.policy, got, c.want)
		}
	}
}

func TestTakenNameIsAnError(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, nil)
	fixture.Check(t, petstore(t, apishelf.Options{Policy: apishelf.Policy{Tags: []string{"store"}}}).Register(t.Context(), server))
	err := petstore(t, apishelf.Options{Name: "other", Policy: apishelf.Policy{Tags: []string{"pets"}}}).Register(t.Context(), server)
	session := connect(t.Context(), server)
	defer session.Close()
	if listed := fixture.Must(session.ListTools(t.Context(), nil)).Tools; err == nil || !strings.Contains(err.Error(), "query_result") || len(listed) != 2 {
		t.Errorf("got error %v and %d tools, want query_result refused and the first two tools", err, len(listed))
	}
}

func TestHandlerKeepsStoredResultsToTheirSession(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, "["+strings.Repeat(`{"name":"Rex"},`, 5000)+"{}]")
	}))
	defer api.Close()
	site := httptest.NewServer(fixture.Must(petstore(t, apishelf.Options{BaseURL: api.URL}).Handler(t.Context())))
	t.Cleanup(site.Close)
	open := func() *mcp.ClientSession {
		client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil)
		session := fixture.Must(client.Connect(t.Context(), &mcp.StreamableClientTransport{Endpoint: site.URL}, &mcp.ClientSessionOptions{ProtocolVersion: "2025-11-25"}))
		t.Cleanup(func() { _ = session.Close() })
		return session
	}
	owner, other := open(), open()
	stored := fixture.Must(owner.CallTool(t.Context(), &mcp.CallToolParams{Name: "listPets"})).StructuredContent.(map[string]any)
	query := &mcp.CallToolParams{Name: "query_result", Arguments: map[string]any{"handle": stored["handle"], "select": "length"}}
	if fixture.Must(owner.CallTool(t.Context(), query)).IsError || !fixture.Must(other.CallTool(t.Context(), query)).IsError {
		t.Error("want the handle to work for its own session alone")
	}
}

func TestLinksOnlyTheEngine(t *testing.T) {
	linked := strings.Fields(string(fixture.Must(exec.Command("go", "list", "-deps", ".").Output())))
	for _, unwanted := range []string{"prometheus", "go-oidc", "sobek", "goldmark", "urfave", "fsnotify", "jsonpath", "openapi/diff", "openapi/typegen", "tools/docs", "internal/cli", "serve/host"} {
		if at := slices.IndexFunc(linked, func(path string) bool { return strings.Contains(path, unwanted) }); at >= 0 {
			t.Errorf("the package links %s", linked[at])
		}
	}
}

func TestSourceIsLinkedOnlyIfUsed(t *testing.T) {
	comment, _, _ := bytes.Cut(fixture.Must(os.ReadFile("doc.go")), []byte("\n"))
	if bytes.Contains(fixture.Must(os.ReadFile(fixture.Must(os.Executable()))), comment) {
		t.Error("this program does not call Source, but holds the source")
	}
}

func TestSelectCannotHurtTheProgram(t *testing.T) {
	tools := petstore(t, apishelf.Options{HTTPClient: &recorder{}, OnResponse: func(_ context.Context, resp *http.Response) error {
		resp.Body = io.NopCloser(strings.NewReader("[2, 1]"))
		return nil
	}})
	for expression, want := range map[string]string{`"x" * 4e7 | split("")`: "passed its memory limit", `[2, 1] | sort`: `"body":[1,2]`} {
		if text, _ := call(t, tools, "listPets", map[string]any{"select": expression}); !strings.Contains(text, want) {
			t.Errorf("%s gave %s", expression, text)
		}
	}
}
