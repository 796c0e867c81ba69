package auth

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
)

const schemes = `{
  my-key: {type: apiKey, in: query, name: key}, sid: {type: apiKey, in: cookie, name: sid},
  jwt: {type: http, scheme: bearer}, login: {type: http, scheme: basic}, own: {type: http, scheme: token},
  oauth: {type: oauth2}, http_auth: {type: http, scheme: bearer}}`

func load(t *testing.T, schemes, security string) *spec.Spec {
	t.Helper()
	if security != "" {
		security = "security: " + security
	}
	return spectest.Parse(t, "{openapi: 3.1.0, components: {securitySchemes: "+schemes+"}, paths: {/t: {get: {tags: [Admin], "+security+"}}}}")
}

// environment reads assignments between semicolons, where ~ stands for the usual prefix.
func environment(assignments string) func(string) (string, bool) {
	return func(name string) (string, bool) {
		_, rest, found := strings.Cut(";"+strings.ReplaceAll(assignments, "~", "MCP_OPENAPI_"), ";"+name+"=")
		value, _, _ := strings.Cut(rest, ";")
		return value, found
	}
}

func sent(t *testing.T, s *spec.Spec, opts Options, forward http.Header) string {
	t.Helper()
	k, err := New(s, opts, Issuer{})
	if err != nil {
		return err.Error()
	}
	req := httptest.NewRequest(http.MethodGet, "/t", nil)
	if err := k.For(s.Operations()[0], forward, func() httpclient.Origin { return httpclient.Origin{} }).Apply(context.Background(), req); err != nil {
		return err.Error()
	}
	return strings.Join(strings.Fields(req.URL.RawQuery+" "+req.Header.Get("Authorization")+" "+req.Header.Get("Cookie")), " ")
}

func TestCredentialChoice(t *testing.T) {
	for _, c := range []struct{ security, variables, want string }{
		{"[{my-key: []}]", "~API_KEY=a", "key=a"},
		{"[{my-key: []}]", "~API_KEY=a;API_KEY_MY_KEY=b", "key=b"},
		{"[{my-key: []}]", "API_KEY_MY_KEY=b;~MY_KEY_TOKEN=c", "key=c"},
		{"[{my-key: []}]", "~MY_KEY_TOKEN=c;~SHOP_API_KEY=d", "key=d"},
		{"[{my-key: []}, {sid: []}]", "~API_KEY=a", "sid=a"},
		{"[{my-key: []}, {sid: []}]", "~API_KEY=a;API_KEY_MY_KEY=b", "key=b"},
		{"[{sid: []}]", "~API_KEY=a\r\n", "sid=a"},
		{"[{jwt: []}]", "BEARER_TOKEN_JWT=bearer a", "Bearer a"},
		{"[{jwt: []}]", "~BEARER_TOKEN=a\nb", "MCP_OPENAPI_BEARER_TOKEN holds a line break or another control character, which cannot be sent"},
		{"[{login: []}]", "BASIC_AUTH_LOGIN=u:p", "Basic dTpw"},
		{"[{login: []}]", "~LOGIN_TOKEN=dTpw", "Basic dTpw"},
		{"[{login: []}]", "BASIC_AUTH_USERNAME_LOGIN=u;BASIC_AUTH_PASSWORD_LOGIN=p;~BASIC_USERNAME=x", "Basic dTpw"},
		{"[{login: []}]", "~BASIC_USERNAME=u", "Basic dTo="},
		{"[{own: []}]", "~OWN_TOKEN=a", "Token a"},
		{"[{oauth: []}]", "~OAUTH2_ACCESS_TOKEN=a;~OAUTH2_CLIENT_ID=i;~OAUTH2_CLIENT_SECRET=s", "Bearer a"},
		{"[{oauth: []}]", "~OAUTH2_ACCESS_TOKEN=a;OAUTH2_ACCESS_TOKEN_OAUTH=b", "Bearer b"},
		{"[{oauth: []}]", "~OAUTH2_CLIENT_ID=i;~OAUTH2_CLIENT_SECRET=s", `no access token for "oauth": the spec gives no usable token URL; pass --token-url`},
		{"[{http_auth: []}]", "~HTTP_AUTH_TOKEN=a", ""},
		{"[{undeclared: []}]", "~BEARER_TOKEN=a", "Bearer a"},
		{"[{my-key: []}, {jwt: []}]", "~API_KEY=a;~BEARER_TOKEN=b", "Bearer b"},
		{"[{my-key: []}, {sid: []}]", "~API_KEY=a;API_KEY_SID=b", "sid=b"},
		{"[{my-key: [], login: []}, {jwt: []}]", "~API_KEY=a;~BEARER_TOKEN=b", "Bearer b"},
		{"[{my-key: [], jwt: []}]", "~API_KEY=a;~BEARER_TOKEN=b", "key=a Bearer b"},
		{"[{my-key: [], jwt: []}]", "~API_KEY=a", "key=a"},
		{"[{}, {my-key: [], jwt: []}]", "~API_KEY=a", ""},
		{"[{}, {jwt: []}]", "~BEARER_TOKEN=b", "Bearer b"},
		{"[]", "~BEARER_TOKEN=b", ""},
		{"", "~BEARER_TOKEN=b", ""},
	} {
		opts := Options{Lookup: environment(c.variables), Name: "shop"}
		if got := sent(t, load(t, schemes, c.security), opts, nil); got != c.want {
			t.Errorf("%s with %q: got %q, want %q", c.security, c.variables, got, c.want)
		}
	}
}

func TestScopedTagNeverFallsBack(t *testing.T) {
	for variables, want := range map[string]string{
		"~BEARER_TOKEN=a;~SHOP_BEARER_TOKEN=b;BEARER_TOKEN_JWT=c": "",
		"~BEARER_TOKEN=a;ADM_BEARER_TOKEN=b":                      "Bearer b",
		"ADM_BEARER_TOKEN=b;ADM_SHOP_BEARER_TOKEN=c":              "Bearer c",
	} {
		opts := Options{Lookup: environment(variables), Name: "shop", Scopes: map[string]string{"admin": "ADM"}}
		if got := sent(t, load(t, schemes, "[{jwt: []}]"), opts, nil); got != want {
			t.Errorf("%s: got %q, want %q", variables, got, want)
		}
	}
}

func TestHeadersWinOverVariables(t *testing.T) {
	s := load(t, "{}", "")
	opts := Options{Lookup: environment("~BEARER_TOKEN=a")}
	got := []string{sent(t, s, opts, nil), sent(t, load(t, "{}", "[]"), opts, nil)}
	opts.Header = http.Header{"Authorization": {"configured"}}
	got = append(got, sent(t, s, opts, nil), sent(t, s, opts, http.Header{"Authorization": {"forwarded"}}))
	if want := `["Bearer a" "" "configured" "forwarded"]`; fmt.Sprintf("%q", got) != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestSeveralSpecs(t *testing.T) {
	for variables, want := range map[string]string{
		"~GIT_HUB_BEARER_TOKEN=a;~SHOP_BEARER_TOKEN=b": "Bearer a",
		"~GIT_HUB_BEARER_TOKEN_JWT=a":                  "Bearer a",
		"~SHOP_BEARER_TOKEN=b;~HTTP_AUTH_TOKEN=c":      "",
		"~BEARER_TOKEN=a":                              "set MCP_OPENAPI_GIT_HUB_BEARER_TOKEN or MCP_OPENAPI_SHOP_BEARER_TOKEN",
		"BEARER_TOKEN_JWT=a":                           "set MCP_OPENAPI_GIT_HUB_BEARER_TOKEN_JWT or MCP_OPENAPI_SHOP_BEARER_TOKEN_JWT",
		"ADM_API_KEY=a":                                "set ADM_GIT_HUB_API_KEY or ADM_SHOP_API_KEY",
	} {
		opts := Options{Lookup: environment(variables), Name: "git-hub", Names: []string{"git-hub", "shop"}, Scopes: map[string]string{"billing": "ADM"}}
		if got := sent(t, load(t, schemes, "[{jwt: []}]"), opts, nil); !strings.HasSuffix(got, want) || want == "" && got != "" {
			t.Errorf("%s: got %q, want %q", variables, got, want)
		}
	}
}

func TestVariables(t *testing.T) {
	got := fmt.Sprint(Variables(load(t, "{login: {type: http, scheme: basic}}", ""), Options{Lookup: environment("~BASIC_USERNAME=u")}))
	want := "[{MCP_OPENAPI_LOGIN_TOKEN login  false} {BASIC_AUTH_LOGIN login  false} " +
		"{BASIC_AUTH_USERNAME_LOGIN login BASIC_AUTH_PASSWORD_LOGIN false} {BASIC_AUTH_PASSWORD_LOGIN login BASIC_AUTH_USERNAME_LOGIN false} " +
		"{MCP_OPENAPI_BASIC_USERNAME login MCP_OPENAPI_BASIC_PASSWORD true} {MCP_OPENAPI_BASIC_PASSWORD login MCP_OPENAPI_BASIC_USERNAME false}]"
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestBearerTokenStandsIn(t *testing.T) {
	const key, oauth = "s: {type: apiKey, in: header, name: authorization}", "s: {type: oauth2}"
	for _, c := range []struct{ schemes, variables, want string }{
		{oauth, "~BEARER_TOKEN=a", "Bearer a"},
		{oauth, "~BEARER_TOKEN=a;~OAUTH2_ACCESS_TOKEN=b", "Bearer b"},
		{oauth + ", jwt: {type: http, scheme: bearer}", "~BEARER_TOKEN=a", ""},
		{key, "~BEARER_TOKEN=a", "Bearer a"},
		{key, "~BEARER_TOKEN=a;~API_KEY=b", "b"},
		{"s: {type: apiKey, in: query, name: authorization}", "~BEARER_TOKEN=a", ""},
	} {
		if got := sent(t, load(t, "{"+c.schemes+"}", "[{s: []}]"), Options{Lookup: environment(c.variables)}, nil); got != c.want {
			t.Errorf("%s with %s: got %q, want %q", c.schemes, c.variables, got, c.want)
		}
	}
}

// A fixedLogin has one bearer token for every origin.
type fixedLogin string

func (l fixedLogin) For(httpclient.Origin, *spec.Spec) Saved {
	return Saved{Keys: []*Key{NewKey(PlaceOf(&spec.Scheme{}), string(l), &Secrets{})}}
}

func TestCallerWithACredentialGetsNoLogin(t *testing.T) {
	s := load(t, schemes, "[{jwt: []}]")
	for name, want := range map[string]string{"X-Api-Key": "", "X-Tenant": "Bearer owner"} {
		if got := sent(t, s, Options{Login: fixedLogin("owner")}, http.Header{name: {"caller"}}); got != want {
			t.Errorf("with %s forwarded: sent %q, want %q", name, got, want)
		}
	}
}
