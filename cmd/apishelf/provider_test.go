package main

import (
	"bufio"
	"fmt"
	"net/http"
	"net/url"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/oauth2"
)

// A provider is an OAuth2 server below /oauth, and what it guards: an API below /v1, and the script's files
// below /private. They take the latest access token or "secret-token". A refresh token works once.
type provider struct {
	mu sync.Mutex
	// issued counts the tokens. Those up to revoked are refused.
	issued, revoked int
	lifetime        int
	givesNoRefresh  bool
	isEnded         bool
	isBusy          bool
	challenge       string
}

func (p *provider) register(mux *http.ServeMux, serveFile http.HandlerFunc) {
	handle := func(pattern string, handler http.HandlerFunc) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			p.mu.Lock()
			defer p.mu.Unlock()
			w.Header().Set("Content-Type", "application/json")
			handler(w, r)
		})
	}
	guarded := func(handler http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			given := r.Header.Get("Authorization")
			isLatest := given == fmt.Sprintf("Bearer secret-access-%d", p.issued) && p.issued > p.revoked
			if !isLatest && given != "Bearer secret-token" {
				w.WriteHeader(http.StatusUnauthorized)
				return
			}
			handler(w, r)
		}
	}
	handle("GET /private/{name}", guarded(serveFile))
	handle("GET /basic/{name}", func(w http.ResponseWriter, r *http.Request) {
		if user, _, _ := r.BasicAuth(); user != "ann" {
			w.Header().Set("WWW-Authenticate", r.FormValue("challenge"))
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		serveFile(w, r)
	})
	handle("/v1/", guarded(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"as":%q}`, r.Header.Get("Authorization"))
	}))
	handle("POST /session", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "sid", Value: "secret-session"})
		fmt.Fprint(w, `{"sid":"secret-session"}`)
	})
	handle("GET /.well-known/oauth-authorization-server/tenant", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"authorization_endpoint": "/oauth/authorize", "token_endpoint": "/oauth/token", "scopes_supported": ["offline_access"]}`)
	})
	handle("POST /oauth/device", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"device_code": "device-1", "user_code": "WDJB-MJHT", "verification_uri": "http://%s/enter", "interval": 1}`, r.Host)
	})
	handle("GET /oauth/authorize", func(w http.ResponseWriter, r *http.Request) {
		p.challenge = r.FormValue("code_challenge")
		answer := url.Values{"code": {"granted"}, "state": {r.FormValue("state")}}
		if p.isEnded {
			answer = url.Values{"error": {"access_denied"}, "state": {r.FormValue("state")}}
		}
		http.Redirect(w, r, r.FormValue("redirect_uri")+"?"+answer.Encode(), http.StatusFound)
	})
	handle("POST /oauth/token", p.issue)
}

func (p *provider) issue(w http.ResponseWriter, r *http.Request) {
	if p.isBusy {
		p.isBusy = false
		w.WriteHeader(http.StatusServiceUnavailable)
		return
	}
	isGranted := !p.isEnded
	switch r.FormValue("grant_type") {
	case "authorization_code":
		isGranted = r.FormValue("code") == "granted" && oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) == p.challenge
	case "refresh_token":
		isGranted = isGranted && r.FormValue("refresh_token") == fmt.Sprintf("secret-refresh-%d", p.issued)
	}
	if !isGranted {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"error": "invalid_grant"}`)
		return
	}
	p.issued++
	refresh := fmt.Sprintf("secret-refresh-%d", p.issued)
	if p.givesNoRefresh {
		refresh = ""
	}
	fmt.Fprintf(w, `{"access_token": "secret-access-%d", "refresh_token": %q, "expires_in": %d}`, p.issued, refresh, p.lifetime)
}

// providerCommand is one of these:
//
//	provider lifetime N   new tokens last N seconds; with a negative N they are due at once
//	provider revoke       refuse the access tokens so far
//	provider no-refresh   give no more refresh tokens
//	provider busy         answer the next request for a token with 503
//	provider end          grant nothing more
func providerCommand(ts *testscript.TestScript, _ bool, args []string) {
	p := &worldOf(ts).upstream.provider
	p.mu.Lock()
	defer p.mu.Unlock()
	switch args[0] {
	case "lifetime":
		var err error
		p.lifetime, err = strconv.Atoi(args[1])
		ts.Check(err)
	case "revoke":
		p.revoked = p.issued
	case "no-refresh":
		p.givesNoRefresh = true
	case "busy":
		p.isBusy = true
	case "end":
		p.isEnded = true
	default:
		ts.Fatalf("no such command: provider %s", args[0])
	}
}

// signIn follows the address that apishelf prints, after a redirect with another state, which must be turned away.
func signIn(ts *testscript.TestScript, wantError bool, args []string) {
	command := exec.Command("apishelf", append(args, "--no-browser")...)
	command.Env = worldOf(ts).env
	command.Stdout = ts.Stdout()
	stderr, err := command.StderrPipe()
	ts.Check(err)
	ts.Check(command.Start())
	for lines := bufio.NewScanner(stderr); lines.Scan(); {
		fmt.Fprintln(ts.Stderr(), lines.Text())
		address, _ := url.Parse(regexp.MustCompile(`http://\S+/authorize\S+`).FindString(lines.Text()))
		if address.Host == "" {
			continue
		}
		for _, visit := range []string{address.Query().Get("redirect_uri") + "?code=forged&state=other", address.String()} {
			resp, err := http.Get(visit)
			ts.Check(err)
			ts.Check(resp.Body.Close())
			if isForged := strings.Contains(visit, "forged"); isForged != (resp.StatusCode == http.StatusBadRequest) {
				ts.Fatalf("%s answered %s", visit, resp.Status)
			}
		}
	}
	if err := command.Wait(); (err != nil) != wantError {
		ts.Fatalf("apishelf ended with %v", err)
	}
}
