package host_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/serve/host"
	"github.com/apishelf/apishelf/internal/serve/mcpserver"
	"github.com/apishelf/apishelf/internal/tool"
)

func TestUnsafeOptionsAreRefused(t *testing.T) {
	server := fixture.Must(mcpserver.New(tool.Set{}, mcpserver.Options{}))
	for want, opts := range map[string]host.Options{
		"--no-auth if":  listening(config.Listening{Host: "0.0.0.0"}),
		"contradicts":   listening(config.Listening{NoAuth: true, Token: "t"}),
		"go together":   withOIDC("https://issuer.invalid", ""),
		"want an https": withOIDC("http://issuer.invalid", "a"),
		"needs --oidc":  withOIDC("", "", "read"),
		"is no scope":   withOIDC("https://issuer.invalid", "a", `re"ad`),
		"needs --rate":  withSessions(config.Sessions{RateBurst: 3}),
	} {
		if _, err := host.Listen(t.Context(), server, opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", opts, err, want)
		}
	}
}

func TestWhichPathsAreGuarded(t *testing.T) {
	t.Parallel()
	f := start(t, listening(config.Listening{Token: "shared", PublicHosts: []string{"mcp.example.com"}}))
	const token = "Authorization: Bearer shared"
	for _, path := range []string{"/mcp", "/sse", "/messages"} {
		f.expect(http.StatusUnauthorized, "token", path, "")
		f.expect(http.StatusForbidden, "--allow-origins", path, "", token, "Origin: https://other.example")
		f.expect(http.StatusForbidden, "--public-host", path, "", token, "Host: other.example")
	}
	f.expect(http.StatusOK, "address:", "/mcp", whoami, token, "Host: mcp.example.com", "Origin: https://mcp.example.com")
	f.expect(http.StatusOK, `{"status":"ok"}`, "/health", "")
	f.expect(http.StatusOK, "mcp_openapi_", "/metrics", "")
	for _, path := range []string{"/test/streamable", "/test/sse"} {
		header, page := f.expect(http.StatusOK, "<title>apishelf", path, "")
		if !strings.HasPrefix(header.Get("Content-Security-Policy"), "default-src 'none'") || strings.Contains(page, "://") {
			t.Errorf("%s may load outside assets", path)
		}
	}
}

// startProvider returns an OIDC provider and the key with which it signs.
func startProvider(t *testing.T) (*httptest.Server, *ecdsa.PrivateKey) {
	key := fixture.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	provider := &oidctest.Server{
		PublicKeys: []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: "k", Algorithm: oidc.ES256}},
		Algorithms: []string{oidc.ES256},
	}
	issuer := httptest.NewServer(provider)
	t.Cleanup(issuer.Close)
	provider.SetIssuer(issuer.URL)
	return issuer, key
}

func TestOIDC(t *testing.T) {
	t.Parallel()
	issuer, key := startProvider(t)
	otherKey := fixture.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
	bearer := func(key *ecdsa.PrivateKey, iss, aud, sub string, life time.Duration) string {
		claims := fmt.Sprintf(`{"iss":%q,"aud":%q,"sub":%q,"exp":%d}`, iss, aud, sub, time.Now().Add(life).Unix())
		return "Authorization: Bearer " + oidctest.SignIDToken(key, "k", oidc.ES256, claims)
	}
	f := start(t, withOIDC(issuer.URL, "shelf"))

	for _, header := range []string{
		"Authorization: Bearer opaque",
		bearer(otherKey, issuer.URL, "shelf", "u1", time.Hour),
		bearer(key, issuer.URL+"/other", "shelf", "u1", time.Hour),
		bearer(key, issuer.URL, "other", "u1", time.Hour),
		bearer(key, issuer.URL, "shelf", "", time.Hour),
		bearer(key, issuer.URL, "shelf", "u1", -time.Hour),
	} {
		f.expect(http.StatusUnauthorized, "the token", "/mcp", whoami, header)
	}

	refusal, _ := f.expect(http.StatusUnauthorized, "", "/mcp", whoami)
	metadata := regexp.MustCompile(`resource_metadata="` + f.url + `(.*)"`).FindStringSubmatch(refusal.Get("WWW-Authenticate"))[1]
	f.expect(http.StatusOK, fmt.Sprintf(`"resource":"%s/mcp","authorization_servers":[%q]`, f.url, issuer.URL), metadata, "")

	first := bearer(key, issuer.URL, "shelf", "u1", time.Hour)
	second := bearer(key, issuer.URL, "shelf", "u2", time.Hour)
	session := f.session(first)
	f.expect(http.StatusOK, "oidc:u1", "/mcp", whoami, first, session)
	f.expect(http.StatusNotFound, "no such session", "/mcp", whoami, second, session)
	endpoint, _ := f.sse(first)
	f.expect(http.StatusNotFound, "no such session", endpoint, initialize, second)
}

func TestOIDCScopes(t *testing.T) {
	t.Parallel()
	issuer, key := startProvider(t)
	opts := withOIDC(issuer.URL, "shelf", "files/read api://app/use", "offline_access", "api://app/.default")
	opts.Token = "shared"
	f := start(t, opts)
	const scopes = `scope="files/read api://app/use offline_access api://app/.default"`

	for granted, want := range map[string]int{
		`"scope":"openid files/read api://app/use"`: http.StatusOK,
		`"scope":["files/read","api://app/use"]`:    http.StatusOK,
		`"scp":["files/read","api://app/use"]`:      http.StatusOK,
		`"scp":"use files/read"`:                    http.StatusOK,
		`"scp":"use read"`:                          http.StatusForbidden,
		`"scope":"use files/read"`:                  http.StatusForbidden,
		`"scp":"user files/read"`:                   http.StatusForbidden,
		`"scp":"use"`:                               http.StatusForbidden,
		`"scope":null`:                              http.StatusForbidden,
		`"scope":7`:                                 http.StatusUnauthorized,
	} {
		claims := fmt.Sprintf(`{"iss":%q,"aud":"shelf","sub":"u1","exp":%d,%s}`, issuer.URL, time.Now().Add(time.Hour).Unix(), granted)
		header, _ := f.expect(want, "", "/mcp", whoami, "Authorization: Bearer "+oidctest.SignIDToken(key, "k", oidc.ES256, claims))
		challenge := header.Get("WWW-Authenticate")
		if strings.Contains(challenge, `error="insufficient_scope", `+scopes+", resource_metadata=") != (want == http.StatusForbidden) {
			t.Errorf("%s: the challenge is %s", granted, challenge)
		}
	}
	if header, _ := f.expect(http.StatusUnauthorized, "", "/mcp", whoami); !strings.Contains(header.Get("WWW-Authenticate"), scopes) {
		t.Errorf("the first challenge is %s", header.Get("WWW-Authenticate"))
	}
	f.expect(http.StatusOK, `"scopes_supported":["files/read","api://app/use",`, "/.well-known/oauth-protected-resource/mcp", "")
	f.expect(http.StatusOK, "address:", "/mcp", whoami, "Authorization: Bearer shared")
}

func TestForwardedHeaderIsThatOfEachRequest(t *testing.T) {
	t.Parallel()
	forwards := make([]config.Forward, 1)
	if err := forwards[0].UnmarshalText([]byte("x-api-auth: authorization")); err != nil {
		t.Fatal(err)
	}
	f := start(t, listening(config.Listening{Token: "shared", Sessions: config.Sessions{Forwards: forwards}}))
	const token = "Authorization: Bearer shared"
	session := f.session(token, "X-Api-Auth: opener-secret")
	_, first := f.expect(http.StatusOK, "map[Authorization:[first-secret]]", "/mcp", whoami, token, session, "X-Api-Auth: first-secret")
	_, second := f.expect(http.StatusOK, "map[Authorization:[second-secret]]", "/mcp", whoami, token, session, "X-Api-Auth: second-secret")
	if caller := regexp.MustCompile(`credential:\w+`); caller.FindString(first) == caller.FindString(second) {
		t.Errorf("two credentials are one caller: %s %s", first, second)
	}
	f.expect(http.StatusOK, "address:127.0.0.1 map[]", "/mcp", whoami, token, "Apishelf-Caller: oidc:u1")
	f.expect(http.StatusBadRequest, "never goes to an API", "/mcp", whoami, token, "X-Api-Auth: Bearer shared")

	endpoint, events := f.sse(token, "X-Api-Auth: opener-secret")
	f.expect(http.StatusAccepted, "", endpoint, initialize, token)
	nextData(events)
	f.expect(http.StatusAccepted, "", endpoint, whoami, token, "X-Api-Auth: first-secret")
	if got := nextData(events); !strings.Contains(first, got) {
		t.Errorf("over SSE: got %s, want %s", got, first)
	}
	if lines := f.auditLines(); strings.Contains(lines, "secret") || strings.Contains(lines, "shared") {
		t.Errorf("a secret is in the audit lines:\n%s", lines)
	}
}

func TestRateLimitIsPerCaller(t *testing.T) {
	t.Parallel()
	f := start(t, withSessions(config.Sessions{RateLimit: 0.001, RateBurst: 2, TrustProxy: true}))
	f.expect(http.StatusOK, "address:192.0.2.1", "/mcp", whoami, "X-Forwarded-For: 192.0.2.1")
	f.expect(http.StatusOK, "address:192.0.2.1", "/mcp", whoami, "X-Forwarded-For: 192.0.2.9, 192.0.2.1")
	header, _ := f.expect(http.StatusTooManyRequests, "--rate-limit", "/mcp", whoami, "X-Forwarded-For: 192.0.2.1")
	if !regexp.MustCompile(`^[1-9]\d*$`).MatchString(header.Get("Retry-After")) {
		t.Errorf("Retry-After: %q", header.Get("Retry-After"))
	}
	f.expect(http.StatusOK, "address:192.0.2.2", "/mcp", whoami, "X-Forwarded-For: 192.0.2.2")
	start(t, host.Options{}).expect(http.StatusOK, "address:127.0.0.1", "/mcp", whoami, "X-Forwarded-For: 192.0.2.2")
}

func TestAuditAndMetrics(t *testing.T) {
	t.Parallel()
	f := start(t, host.Options{})
	f.expect(http.StatusOK, "private body", "/mcp", strings.Replace(whoami, "whoami", "api", 1))
	f.expect(http.StatusOK, "", "/mcp", whoami)
	want := regexp.MustCompile(`^\{"time":"[^"]+","level":"INFO","msg":"audit","caller":"address:127.0.0.1","tool":"api",` +
		`"method":"GET","path":"/pets/7","status":503,"outcome":"error","duration_ms":[\d.]+}\n.*"tool":"whoami","outcome":"ok".*\n$`)
	if got := f.auditLines(); !want.MatchString(got) {
		t.Errorf("audit lines:\n%s", got)
	}
	for _, line := range []string{
		`build_info{version="1.2.3"} 1`, "uptime_seconds ", "tool_calls_total 2", "tool_calls_failed_total 1",
		"tool_calls_cancelled_total 0", "tool_calls_in_flight 0", `tool_calls_by_status_total{status="503"} 1`,
		"retries_total 2", "tool_call_latency_avg_ms ", `tool_call_latency_ms_bucket{le="+Inf"} 2`,
	} {
		f.expect(http.StatusOK, "\nmcp_openapi_"+line, "/metrics", "")
	}
}
