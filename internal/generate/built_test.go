package generate

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/generate/sample"
)

// A wireCase is one of those that test the engine's requests.
type wireCase struct {
	Spec      jsontext.Value    `json:"spec"`
	Arguments jsontext.Value    `json:"arguments"`
	Env       map[string]string `json:"env"`
}

// A build is one module that holds everything to be run, since each copy of the engine takes seconds to compile.
type build struct{ dir string }

func newBuild(t *testing.T) *build {
	first := flatEngineModule(t)
	starter := t.TempDir()
	fixture.Must(Module(t.Context(), petstore(t), Target{Dir: first, Version: "v1.2.3"}))
	b := &build{dir: filepath.Join(t.TempDir(), "moved here")}
	fixture.Check(t, os.Rename(first, b.dir))

	fixture.Must(Companion(t.Context(), Input{Spec: parse("openapi.yaml", sample.Spec)}, Target{Dir: filepath.Join(b.dir, "companion", "books")}))

	fixture.Must(Starter(t.Context(), Target{Dir: starter, Module: testModule}))
	for name, text := range filesIn(t, starter) {
		if filepath.Ext(name) == ".go" && !strings.Contains(name, "/") {
			name = "starter/" + name
		}
		if _, err := os.Stat(filepath.Join(b.dir, name)); err != nil {
			fixture.Write(t, filepath.Join(b.dir, name), text)
		}
	}

	fixture.Check(t, os.CopyFS(filepath.Join(b.dir, "harness"), os.DirFS("testdata/harness")))
	b.goCommand(t, "build", "-ldflags=-s -w", "-o", "bin"+string(filepath.Separator), ".", "./starter", "./harness")
	return b
}

func (b *build) goCommand(t *testing.T, verb string, args ...string) {
	// The generated packages compile sooner unoptimised. Their dependencies come from the build cache.
	command := exec.CommandContext(t.Context(), "go", append([]string{verb, "-gcflags=" + testModule + "/...=-N -l -dwarf=false"}, args...)...)
	command.Dir = b.dir
	command.Env = append(command.Environ(), "GOPROXY=off", "GOWORK=off", "GOFLAGS=-mod=readonly -buildvcs=false")
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("go %s: %v\n%s", verb, err, output)
	}
}

// command runs a built program with no variables but those given.
func (b *build) command(ctx context.Context, env map[string]string, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, fixture.Must(exec.LookPath(filepath.Join(b.dir, "bin", program))), args...)
	command.Env = []string{}
	for name, value := range env {
		command.Env = append(command.Env, name+"="+value)
	}
	return command
}

func connect(t *testing.T, transport mcp.Transport) *mcp.ClientSession {
	session := fixture.Must(mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, nil))
	t.Cleanup(func() { session.Close() })
	return session
}

func (b *build) start(t *testing.T, env map[string]string, program string, args ...string) *mcp.ClientSession {
	command := b.command(t.Context(), env, program, args...)
	command.Stderr = os.Stderr
	return connect(t, &mcp.CommandTransport{Command: command})
}

func call(t *testing.T, session *mcp.ClientSession, name, arguments string) string {
	result := fixture.Must(session.CallTool(t.Context(), &mcp.CallToolParams{Name: name, Arguments: jsontext.Value(arguments)}))
	return result.Content[0].(*mcp.TextContent).Text
}

func toolNames(t *testing.T, session *mcp.ClientSession) []string {
	var names []string
	for _, tool := range fixture.Must(session.ListTools(t.Context(), nil)).Tools {
		names = append(names, tool.Name)
	}
	return names
}

// An upstream is an API that writes down each request, and issues a token.
type upstream struct {
	*httptest.Server
	mu   sync.Mutex
	seen strings.Builder
}

func newUpstream(t *testing.T) *upstream {
	u := &upstream{}
	u.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var text strings.Builder
		fmt.Fprintln(&text, r.Method, r.RequestURI)
		_ = r.Header.Write(&text)
		_, _ = io.Copy(&text, r.Body)
		request := text.String()
		if _, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); parameters["boundary"] != "" {
			request = strings.ReplaceAll(request, parameters["boundary"], "BOUNDARY")
		}
		u.mu.Lock()
		defer u.mu.Unlock()
		u.seen.WriteString(request)
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `{"access_token": "issued", "token_type": "Bearer"}`)
	}))
	t.Cleanup(u.Close)
	return u
}

// take returns the requests since it was last called.
func (u *upstream) take() string {
	u.mu.Lock()
	defer u.mu.Unlock()
	defer u.seen.Reset()
	return u.seen.String()
}

func TestBuiltModule(t *testing.T) {
	if testing.Short() {
		t.Skip("it compiles a module")
	}
	b := newBuild(t)
	t.Run("vet", func(t *testing.T) { b.goCommand(t, "vet", ".", "./petstoremcp", "./starter") })
	t.Run("holds no source", func(t *testing.T) {
		if binary := fixture.Must(os.ReadFile(b.command(t.Context(), nil, "petstore-mcp").Path)); bytes.Contains(binary, []byte("\npackage apishelf\n")) {
			t.Error("the engine's source is in the binary")
		}
	})
	t.Run("credentials", b.testCredentials)
	t.Run("flags", b.testFlags)
	t.Run("version", b.testVersion)
	t.Run("max-result-chars", b.testMaxResultChars)
	t.Run("spec in several files", b.testSplitSpec)
	t.Run("allowlist", b.testAllowlist)
	t.Run("two packages", b.testTwoPackages)
	t.Run("wire cases", b.testWireCases)
	t.Run("starter on stdio", b.testStarterOnStdio)
	t.Run("starter on HTTP", b.testStarterOnHTTP)
}

func (b *build) testCredentials(t *testing.T) {
	api := newUpstream(t)
	session := b.start(t, map[string]string{
		"API_BASE_URL": api.URL, "API_KEY_API_KEY": "k1", "API_KEY_ODD_INJECTED____X": "k2", "BEARER_TOKEN_BEARERAUTH": "t1",
		"BASIC_AUTH_LOGIN": "a:b", "BASIC_AUTH_USERNAME_ADMIN": "c", "BASIC_AUTH_PASSWORD_ADMIN": "d",
		"OAUTH2_ACCESS_TOKEN_OAUTH": "t2", "OAUTH2_ACCESS_TOKEN_OIDC": "t3",
		"MCP_OPENAPI_MACHINE_CLIENT_ID": "id", "MCP_OPENAPI_MACHINE_CLIENT_SECRET": "secret",
	}, "petstore-mcp")
	for name, want := range map[string]string{
		"withKey": "X-Key: k1", "withQueryKey": "/query?key=k2", "withBearer": "Bearer t1", "withBasic": "Basic YTpi",
		"withPair": "Basic Yzpk", "withOAuth": "Bearer t2", "withOIDC": "Bearer t3", "withClient": "Bearer issued",
	} {
		contains(t, call(t, session, name, `{}`), `"status":200`)
		contains(t, api.take(), want)
	}
}

func (b *build) testFlags(t *testing.T) {
	api := newUpstream(t)
	const invalid = `{"body": {"kind": "tame", "name": "R"}}`
	contains(t, call(t, b.start(t, nil, "petstore-mcp", "--server-url", api.URL), "createPet", invalid), `add "unchecked": true`)
	session := b.start(t, map[string]string{"API_BASE_URL": api.URL, "TEAM": "blue"}, "petstore-mcp", "--validate-requests=warn", "--header", "X-Team: ${TEAM}")
	contains(t, call(t, session, "createPet", invalid), `"status":200`)
	contains(t, api.take(), "X-Team: blue")
	output, _ := b.command(t.Context(), map[string]string{"API_BASE_URL": "no URL"}, "petstore-mcp").CombinedOutput()
	contains(t, string(output), "error: API_BASE_URL")
}

func (b *build) testVersion(t *testing.T) {
	contains(t, string(fixture.Must(b.command(t.Context(), nil, "petstore-mcp", "--version").Output())), "apishelf v1.2.3\n")
}

func (b *build) testMaxResultChars(t *testing.T) {
	long := strings.Repeat("word ", 20_000)
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"text": %q}`, long)
	}))
	defer api.Close()
	env := map[string]string{"API_BASE_URL": api.URL, "API_KEY_API_KEY": "k1"}
	if result := call(t, b.start(t, env, "petstore-mcp"), "withKey", `{}`); len(result) > 40_000 {
		t.Errorf("got %d bytes by default, want at most 40000", len(result))
	}
	if result := call(t, b.start(t, env, "petstore-mcp", "--max-result-chars", "0"), "withKey", `{}`); !strings.Contains(result, long) {
		t.Errorf("got %d bytes with no limit, want the whole body", len(result))
	}
	output, err := b.command(t.Context(), env, "petstore-mcp", "--max-result-chars", "-1").CombinedOutput()
	refused(t, err, "exit status")
	contains(t, string(output), "max-result-chars")
}

func (b *build) testSplitSpec(t *testing.T) {
	session := b.start(t, map[string]string{"API_BASE_URL": newUpstream(t).URL}, "petstore-mcp")
	contains(t, call(t, session, "createPet", `{"body": {"kind": "tame", "name": "Rex"}}`), `"status":200`)
	contains(t, call(t, session, "createPet", `{"body": {"kind": "tame", "name": "R"}}`), "body.name")
}

func (b *build) testAllowlist(t *testing.T) {
	var allowed []string
	policy := fixture.Must(os.ReadFile(filepath.Join(b.dir, "gate/policies/mcp_tool_allowlist.rego")))
	for _, match := range regexp.MustCompile(`(?m)^\t"(.*)",$`).FindAllSubmatch(policy, -1) {
		allowed = append(allowed, string(match[1]))
	}
	if listed := toolNames(t, b.start(t, nil, "petstore-mcp")); !slices.Equal(allowed, listed) {
		t.Errorf("the policy allows %v, and the server lists %v", allowed, listed)
	}
}

func (b *build) testTwoPackages(t *testing.T) {
	api := newUpstream(t)
	session := b.start(t, map[string]string{"API_BASE_URL": api.URL, "MCP_OPENAPI_BEARER_TOKEN": "for-pets"}, "harness")
	contains(t, strings.Join(toolNames(t, session), " "), "bookshop_query_result", " query_result")
	call(t, session, "withBearer", `{}`)
	contains(t, api.take(), "Bearer for-pets")
	call(t, session, "bookshop_listBooks", `{}`)
	if request := api.take(); !strings.HasPrefix(request, "GET /books") || strings.Contains(request, "for-pets") {
		t.Errorf("want a request without the other API's token, got %s", request)
	}
}

func (b *build) testWireCases(t *testing.T) {
	api := newUpstream(t)
	const cases = "../call/testdata/wire"
	for _, file := range fixture.Must(os.ReadDir(cases)) {
		t.Run(file.Name(), func(t *testing.T) {
			var c wireCase
			fixture.Check(t, json.Unmarshal(fixture.Must(os.ReadFile(filepath.Join(cases, file.Name()))), &c))
			dir := t.TempDir()
			fixture.Write(t, filepath.Join(dir, rootSpecFile), string(copySpec(parse("case.json", string(c.Spec)).Bundle, edits{}).files[rootSpecFile]))
			env := map[string]string{"API_BASE_URL": api.URL}
			maps.Copy(env, c.Env)
			tools := fixture.Must(fixture.Must(apishelf.Parse("case.json", c.Spec)).Toolset(apishelf.Options{
				BaseURL: api.URL, LookupEnv: func(name string) (string, bool) { return env[name], env[name] != "" },
			}))
			serverEnd, clientEnd := mcp.NewInMemoryTransports()
			server := mcp.NewServer(&mcp.Implementation{Name: "test", Version: "1"}, nil)
			fixture.Check(t, tools.Register(t.Context(), server))
			fixture.Must(server.Connect(t.Context(), serverEnd, nil))
			exchange := func(session *mcp.ClientSession) string {
				result := call(t, session, tools.Tools()[0].Name, string(c.Arguments))
				return api.take() + "\n" + result
			}
			if got, want := exchange(b.start(t, env, "harness", dir)), exchange(connect(t, clientEnd)); got != want {
				t.Errorf("generated:\n%s\nin process:\n%s", got, want)
			}
		})
	}
}

func (b *build) testStarterOnStdio(t *testing.T) {
	command := b.command(t.Context(), nil, "starter")
	command.Stdin = strings.NewReader(`no JSON
{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"getBook","arguments":{"path":{"id":1}}}}
`)
	contains(t, string(fixture.Must(command.Output())), "-32700", "Middlemarch")
}

// withToken is an HTTP transport that sends a bearer token.
type withToken string

func (token withToken) RoundTrip(r *http.Request) (*http.Response, error) {
	r.Header.Set("Authorization", "Bearer "+string(token))
	return http.DefaultTransport.RoundTrip(r)
}

func (b *build) testStarterOnHTTP(t *testing.T) {
	output, _ := b.command(t.Context(), nil, "starter", "-host", "not loopback", "-port", "0").CombinedOutput()
	contains(t, string(output), "MCP_OPENAPI_HTTP_AUTH_TOKEN")
	output, _ = b.command(t.Context(), nil, "starter", "-forward-header", "other=X-Key:Authorization", "-port", "0").CombinedOutput()
	contains(t, string(output), `no spec is called "other"`)

	command := b.command(t.Context(), map[string]string{"MCP_OPENAPI_HTTP_AUTH_TOKEN": "open"}, "starter", "-port", "0")
	stderr := fixture.Must(command.StderrPipe())
	fixture.Check(t, command.Start())
	t.Cleanup(func() { _ = command.Wait() })
	endpoint := strings.TrimSpace(strings.TrimPrefix(fixture.Must(bufio.NewReader(stderr).ReadString('\n')), "serving MCP at "))

	session := connect(t, &mcp.StreamableClientTransport{Endpoint: endpoint, HTTPClient: &http.Client{Transport: withToken("open")}})
	contains(t, call(t, session, "listBooks", `{}`), "Middlemarch")
	for _, c := range []struct {
		token  withToken
		origin string
		want   int
	}{{"wrong", "http://localhost", http.StatusUnauthorized}, {"open", "https://example.com", http.StatusForbidden}} {
		req := fixture.Must(http.NewRequestWithContext(t.Context(), http.MethodPost, endpoint, nil))
		req.Header.Set("Origin", c.origin)
		resp, err := c.token.RoundTrip(req)
		fixture.Check(t, err)
		resp.Body.Close()
		if resp.StatusCode != c.want {
			t.Errorf("%+v: got %s", c, resp.Status)
		}
	}
}
