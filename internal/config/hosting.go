package config

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/httpclient"
)

const defaultPort = 3000

// Hosting says how apishelf serves HTTP.
type Hosting struct {
	Listening
	OIDCIssuer   string   `json:"oidcIssuer" value:"URL" doc:"admit access tokens of the provider at URL"`
	OIDCAudience string   `json:"oidcAudience" value:"AUDIENCE" doc:"the AUDIENCE that those tokens must have"`
	OIDCScopes   []string `json:"oidcScopes" value:"SCOPES" list:"commas" doc:"the SCOPES that clients ask for, and that those tokens must have"`
	SpecHosts    []string `json:"allowSpecHosts" value:"HOSTS" list:"commas" form:"host" doc:"over HTTP, let a model read specs on these HOSTS"`
}

// Listening is the part of [Hosting] that generated servers have too.
type Listening struct {
	Transport   string   `json:"transport" value:"TRANSPORT" enum:"stdio,streamable-http,sse" doc:"serve on TRANSPORT stdio, streamable-http or sse (default: stdio, unless there is a port)"`
	Port        *int     `json:"port" in:"both" value:"N" min:"0" max:"65535" env:"HTTP_PLATFORM_PORT" doc:"serve HTTP on port N; the flag takes 0 for a free one (default: 3000 with an HTTP transport)"`
	Host        string   `json:"host" value:"ADDRESS" default:"127.0.0.1" doc:"listen on ADDRESS; beyond loopback, callers must be authenticated, or else pass --no-auth"`
	PublicHosts []string `json:"publicHost" value:"HOSTS" list:"commas" doc:"answer to these HOSTS too, as behind a reverse proxy"`
	Origins     []string `json:"allowOrigins" value:"ORIGINS" list:"commas" doc:"admit browser pages from these ORIGINS"`
	Token       string   `json:"httpAuthToken" value:"TOKEN" form:"secret" env:"MCP_OPENAPI_HTTP_AUTH_TOKEN" doc:"require this bearer TOKEN; its variable keeps it out of the process list"`
	NoAuth      bool     `json:"noAuth" doc:"listen beyond loopback without authenticating callers"`
	Sessions    Sessions `json:",inline"`
}

// Sessions holds the limits on the sessions and callers of HTTP.
type Sessions struct {
	Forwards       []Forward     `json:"forwardHeader" value:"[NAME=]FROM:TO" list:"commas" doc:"with [NAME=]FROM:TO, pass a caller's header FROM to the API as TO; with several APIs, NAME says which one"`
	Stateless      bool          `json:"stateless" doc:"keep no sessions, so that any replica can answer any request"`
	TrustProxy     bool          `json:"trustProxy" doc:"take a client's address from X-Forwarded-For"`
	RateLimit      float64       `json:"rateLimit" value:"N" min:"0" max:"2147483647" doc:"allow each caller N requests a second"`
	RateBurst      int           `json:"rateBurst" value:"N" min:"1" doc:"allow N requests at once under --rate-limit (default: the rate, at least 10)"`
	MaxSessions    int           `json:"maxSessions" value:"N" min:"1" default:"10000" doc:"keep at most N sessions on /mcp; the longest idle one makes room"`
	SessionTTL     time.Duration `json:"sessionTtlMs" value:"N" unit:"ms" min:"1" default:"1800000" doc:"end a session on /mcp that is idle for N ms"`
	SSEMaxSessions int           `json:"sseMaxSessions" value:"N" min:"1" default:"100" doc:"keep at most N sessions on /sse; the longest idle one makes room"`
	SSESessionTTL  time.Duration `json:"sseSessionTtlMs" value:"N" unit:"ms" min:"1" default:"300000" doc:"end a session on /sse that is idle for N ms"`
}

// OverHTTP reports whether the server has a port, so that its callers may not be the user.
func (l Listening) OverHTTP() bool {
	return l.Transport != "stdio" && (l.Transport != "" || l.Port != nil)
}

// Address returns where to listen, as [net.Listen] takes it.
func (l Listening) Address() string {
	return net.JoinHostPort(strings.Trim(l.Host, "[]"), strconv.Itoa(*cmp.Or(l.Port, new(defaultPort))))
}

// Scopes returns OIDCScopes one by one, also where spaces separate them, as in OAuth itself.
func (h Hosting) Scopes() []string { return strings.Fields(strings.Join(h.OIDCScopes, " ")) }

// Check reports settings that contradict each other or would leave the server open.
func (h Hosting) Check() error {
	if (h.OIDCIssuer == "") != (h.OIDCAudience == "") {
		return errors.New("--oidc-issuer and --oidc-audience go together: without an audience, tokens meant for any other service would get in")
	}
	for _, scope := range h.Scopes() {
		if h.OIDCIssuer == "" {
			return errors.New("--oidc-scopes needs --oidc-issuer")
		}
		if strings.ContainsFunc(scope, func(r rune) bool { return r < '!' || r > '~' || r == '"' || r == '\\' }) {
			return &Error{"--oidc-scopes", fmt.Errorf("%q is no scope: want ASCII without quotes or backslashes", scope)}
		}
	}
	return h.check(h.Token != "" || h.OIDCIssuer != "", "MCP_OPENAPI_HTTP_AUTH_TOKEN or --oidc-issuer")
}

// Check is [Hosting.Check] for a server that has no OIDC.
func (l Listening) Check() error { return l.check(l.Token != "", "MCP_OPENAPI_HTTP_AUTH_TOKEN") }

func (l Listening) check(authenticates bool, ways string) error {
	switch {
	case l.Transport == "sse" && l.Sessions.Stateless:
		return &Error{"--transport sse", errors.New("needs sessions, which --stateless gives up; use streamable-http")}
	case l.Sessions.RateBurst > 0 && l.Sessions.RateLimit == 0:
		return errors.New("--rate-burst needs --rate-limit")
	case l.NoAuth && authenticates:
		return fmt.Errorf("--no-auth contradicts %s; drop one of them", ways)
	case !httpclient.IsLoopback(strings.Trim(l.Host, "[]")) && !authenticates && !l.NoAuth:
		return fmt.Errorf("--host %s would let other machines use these tools and credentials: "+
			"set %s, or pass --no-auth if something else guards the port", l.Host, ways)
	}
	return nil
}
