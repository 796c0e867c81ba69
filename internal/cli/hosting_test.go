package cli_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/apishelf/apishelf/internal/cli"
	"github.com/apishelf/apishelf/internal/fixture"
)

const (
	hostedSpec      = `{"openapi": "3.1.0", "info": {"title": "Hosted"}, "paths": {"/{what}": {"get": {"operationId": "get"}}}}`
	hostedHandshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`
)

// A hostedRun is apishelf serving HTTP.
type hostedRun struct {
	t   *testing.T
	url string
	// stop ends it, and returns its exit code and all of its stderr.
	stop func() (int, string)
}

// runHosted returns once apishelf listens, or has exited, which leaves url empty.
func runHosted(t *testing.T, args ...string) hostedRun {
	ctx, cancel := context.WithCancel(t.Context())
	stderr, stderrWriter := io.Pipe()
	args = append(args, "--cache-dir", t.TempDir())
	var code int
	go func() {
		defer stderrWriter.Close()
		code = cli.Run(ctx, args, cli.Streams{In: strings.NewReader(""), Out: io.Discard, Err: stderrWriter})
	}()
	var said strings.Builder
	url := make(chan string, 1)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		defer close(url)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			said.WriteString(lines.Text() + "\n")
			if match := regexp.MustCompile(`listening mcp=(\S+)/mcp`).FindStringSubmatch(lines.Text()); match != nil {
				url <- match[1]
			}
		}
	}()
	stop := sync.OnceValues(func() (int, string) { cancel(); <-ended; return code, said.String() })
	t.Cleanup(func() { stop() })
	return hostedRun{t, <-url, stop}
}

// send posts body, or gets path if there is none, and returns the whole response as text.
func (h hostedRun) send(path, body string, headers ...string) string {
	r := httptest.NewRequestWithContext(h.t.Context(), http.MethodPost, h.url+path, strings.NewReader(body))
	if body == "" {
		r.Method = http.MethodGet
	}
	for _, header := range append(headers, "Content-Type: application/json", "Accept: */*") {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	r.RequestURI, r.Host = "", r.Header.Get("Host")
	response, err := http.DefaultClient.Do(r)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return fmt.Sprintln(response.Status, response.Header, string(text))
}

func (h hostedRun) call(tool, arguments string, headers ...string) string {
	return h.send("/mcp", fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, tool, arguments), headers...)
}

func (h hostedRun) expect(got, pattern string) {
	h.t.Helper()
	if !regexp.MustCompile("(?s)" + pattern).MatchString(got) {
		h.t.Errorf("got %.1500s\nwant a match of %s", got, pattern)
	}
}

func TestHostingFlagsThatAreRefused(t *testing.T) {
	for flags, want := range map[string]string{
		"--port 0 --host 0.0.0.0":                   "--no-auth",
		"--port 0 --no-auth --http-auth-token t":    "contradicts",
		"--port 70000":                              "65535",
		"--transport sse --stateless":               "gives up",
		"--port 0 --oidc-audience a":                "--oidc-issuer",
		"--port 0 --oidc-scopes read":               "needs --oidc-issuer",
		"--port 0 --forward-header Authorization:X": "separate header",
		"--port 0 --forward-header X(1):Y":          "two header names",
		"--port 0 --rate-limit NaN":                 "--rate-limit",
		"--port 0 --rate-limit 1e10":                "--rate-limit",
		"--port 0 --allow-origins example.com":      "https://",
	} {
		if code, said := runHosted(t, strings.Fields(flags)...).stop(); code == 0 || !strings.Contains(said, want) {
			t.Errorf("%s: exit code %d and %q, want %q", flags, code, said, want)
		}
	}
}

func TestHostingPortAndTokenFromTheEnvironment(t *testing.T) {
	t.Setenv("HTTP_PLATFORM_PORT", "0")
	t.Setenv("MCP_OPENAPI_HTTP_AUTH_TOKEN", "team-token")
	h := runHosted(t, "--public-host", "mcp.example.com", "--allow-origins", "https://a.example,https://b.example")
	const token = "Authorization: Bearer team-token"
	h.expect(h.send("/mcp", hostedHandshake), "^401")
	h.expect(h.send("/mcp", hostedHandshake, token, "Host: mcp.example.com", "Origin: https://b.example"), "^200.*Mcp-Session-Id")
	h.expect(h.send("/mcp", hostedHandshake, token, "Origin: https://c.example"), "^403")
	if code, said := h.stop(); code != 0 {
		t.Errorf("exit code %d: %s", code, said)
	}
}

func TestHostingLimitFlags(t *testing.T) {
	h := runHosted(t, "--transport", "sse", "--port", "0", "--sse-session-ttl-ms", "1", "--max-request-bytes", "500")
	h.expect(h.send("/sse", ""), `^200.*/messages\?sessionId=`)
	h.expect(h.send("/mcp", hostedHandshake), "^200")
	h.expect(h.send("/mcp", hostedHandshake+strings.Repeat(" ", 500)), "^413.*500 bytes")

	h = runHosted(t, "--port", "0", "--stateless", "--trust-proxy", "--rate-limit", "0.001", "--rate-burst", "1")
	h.expect(h.send("/sse", ""), "^404")
	h.expect(h.send("/mcp", hostedHandshake), "^200")
	h.expect(h.send("/mcp", hostedHandshake), "^429.*Retry-After")
	h.expect(h.send("/mcp", hostedHandshake, "X-Forwarded-For: 192.0.2.1"), "^200")
}

// session opens a session on /mcp and returns the header that names it.
func (h hostedRun) session() string {
	return "Mcp-Session-Id: " + regexp.MustCompile(`Mcp-Session-Id:\[(\w+)`).FindStringSubmatch(h.send("/mcp", hostedHandshake))[1]
}

func TestHostingSessionFlags(t *testing.T) {
	const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	h := runHosted(t, "--port", "0", "--sse-max-sessions", "1", "--max-sessions", "1")
	var streams []io.Reader
	for range 2 {
		response, err := http.Get(h.url + "/sse")
		fixture.Check(t, err)
		t.Cleanup(func() { _ = response.Body.Close() })
		streams = append(streams, response.Body)
	}
	fixture.Must(io.ReadAll(streams[0])) // It ends to make room for the second.
	first := h.session()
	h.expect(h.send("/mcp", ping, h.session()), "^200")
	h.expect(h.send("/mcp", ping, first), "^404")

	h = runHosted(t, "--port", "0", "--session-ttl-ms", "1")
	session := h.session()
	fixture.Eventually(t, "the session expiring", func() bool { return strings.HasPrefix(h.send("/mcp", ping, session), "404") })
}

func TestHostingDrainTimeoutCutsOffACall(t *testing.T) {
	arrived := make(chan struct{})
	ended := make(chan struct{})
	api := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		close(arrived)
		<-ended
	}))
	defer api.Close()
	defer close(ended)
	h := runHosted(t, "--spec", fixture.File(t, "api.json", hostedSpec), "--server-url", api.URL, "--port", "0", "--drain-timeout-ms", "1")
	go h.call("get", `{"path":{"what":"slow"}}`)
	<-arrived
	if code, said := h.stop(); code == 0 || !strings.Contains(said, "--drain-timeout-ms") {
		t.Errorf("exit code %d: %s", code, said)
	}
}

func TestHostedCallersKeepTheirSecretsAndResults(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		switch sent := fmt.Sprint(r.Header); {
		case r.URL.Path == "/long":
			fmt.Fprint(w, "["+strings.Repeat("1234,", 20_000)+"0]")
		case strings.Contains(sent, "team-token") || r.Header.Get("Authorization") != "Bearer first-secret":
			t.Errorf("the API got %s", sent)
		default:
			fmt.Fprintf(w, "%q", r.Header.Get("Authorization"))
		}
	}))
	defer api.Close()
	h := runHosted(t, "--spec", fixture.File(t, "api.json", hostedSpec), "--server-url", api.URL,
		"--port", "0", "--http-auth-token", "team-token", "--forward-header", "X-Api:Authorization")
	first := []string{"Authorization: Bearer team-token", "X-Api: Bearer first-secret"}
	second := []string{"Authorization: Bearer team-token", "X-Api: Bearer second-secret"}

	echoed := h.call("get", `{"path":{"what":"echo"}}`, first...)
	h.expect(echoed, "REDACTED")
	handle := regexp.MustCompile(`"handle":"[^"]+"`).FindString(h.call("get", `{"path":{"what":"long"}}`, first...))
	h.expect(h.call("query_result", `{`+handle+`,"select":"length"}`, first...), "20001")
	h.expect(h.call("query_result", `{`+handle+`,"select":"length"}`, second...), `"isError":true`)
	h.expect(h.send("/metrics", ""), `mcp_openapi_tool_calls_by_status_total\{status="200"\} 2`)

	_, said := h.stop()
	h.expect(said, `"caller":"credential:\w+","tool":"get","method":"GET","path":"/\{what\}","status":200`)
	if strings.Contains(echoed+said, "first-secret") || strings.Contains(said, "team-token") {
		t.Errorf("a secret got out:\n%s\n%s", echoed, said)
	}
}

func TestForwardedHeaderReachesOnlyItsOwnAPI(t *testing.T) {
	received := make(chan string, 1)
	api := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		received <- r.URL.Path + " " + r.Header.Get("Authorization")
	}))
	defer api.Close()
	file := fixture.File(t, "api.json", hostedSpec)
	run := func(forwards string) hostedRun {
		args := []string{"--port", "0", "--tools", "search", "--forward-header", forwards}
		for _, name := range []string{"shop", "wiki", "mail"} {
			args = append(args, "--spec", name+"="+file, "--server-url", name+"="+api.URL+"/"+name)
		}
		return runHosted(t, args...)
	}

	for forwards, want := range map[string]string{"X-Shop:Authorization": "shop=… or wiki=…", "shap=X-Shop:Authorization": `no spec is called "shap"`} {
		h := run(forwards)
		code, said := h.stop()
		h.expect(fmt.Sprint(code, " ", said), "^2 .*--forward-header: .*"+want)
	}

	h := run("shop=X-Shop:Authorization,wiki=X-Wiki:Authorization")
	for name, want := range map[string]string{"shop": "Bearer shop-secret", "wiki": "Bearer wiki-secret", "mail": ""} {
		for tool, input := range map[string]string{
			"read_endpoint": fmt.Sprintf(`{"api":%q,"endpoint":"GET /a"}`, name),
			"read_script":   fmt.Sprintf(`{"code":"return api.call('GET /a', {api: '%s'})"}`, name),
		} {
			if answer := h.call(tool, input, "X-Shop: Bearer shop-secret", "X-Wiki: Bearer wiki-secret"); len(received) == 0 {
				t.Fatalf("%s sent nothing: %s", tool, answer)
			}
			h.expect(<-received, "^/"+name+"/a "+want+"$")
		}
	}
}

func TestHostedModelsReachOnlyWhatIsListed(t *testing.T) {
	unlisted := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("an unlisted host was asked") }))
	defer unlisted.Close()
	listed := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, unlisted.URL, http.StatusFound)
		}
		fmt.Fprint(w, hostedSpec)
	}))
	defer listed.Close()
	h := runHosted(t, "--port", "0", "--allow-spec-hosts", listed.Listener.Addr().String())
	fetch := func(url string) string { return h.call("fetch_spec", fmt.Sprintf(`{"url":%q}`, url)) }

	h.expect(fetch(listed.URL), "Hosted")
	for _, url := range []string{fixture.File(t, "api.json", hostedSpec), unlisted.URL, listed.URL + "/moved"} {
		h.expect(fetch(url), `"isError":true`)
	}
	h.expect(h.call("analyze_tags", "{}"), `"isError":true`) // The last spec is nobody's default.
	h.expect(h.call("list_data_files", "{}"), "unknown tool")
}

func TestHostedCallersOverruleTheSpecOnlyIfAllowed(t *testing.T) {
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "got "+r.URL.RawQuery) }))
	defer api.Close()
	flags := []string{"--spec", fixture.File(t, "api.json", hostedSpec), "--server-url", api.URL, "--port", "0"}
	const arguments = `{"path":{"what":"x"},"query":{"undeclared":1},"unchecked":true}`

	h := runHosted(t, flags...)
	h.expect(h.call("get", arguments), `nothing was sent.*validate-requests=overridable`)
	h = runHosted(t, append(flags, "--validate-requests=overridable")...)
	h.expect(h.call("get", arguments), `got undeclared=1`)
}
