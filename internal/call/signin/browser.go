package signin

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/subtle"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cli/browser"
	"golang.org/x/oauth2"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/login"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/text/prose"
)

const browserTimeout = 10 * time.Minute

// inBrowser runs the authorization code grant with PKCE.
func (a *Attempt) inBrowser(ctx context.Context, g *login.Grant) (*oauth2.Token, error) {
	listener, redirectURL, err := listenAt(ctx, cmp.Or(g.RedirectURL, "http://127.0.0.1/"))
	if err != nil {
		return nil, err
	}
	defer listener.Close()
	state := rand.Text()
	verifier := oauth2.GenerateVerifier()
	config := configOf(g)
	config.RedirectURL = redirectURL
	public := maps.Clone(g.Params)
	maps.DeleteFunc(public, func(key string, _ []string) bool { return auth.IsSecretName(key) })
	address := config.AuthCodeURL(state, append(optionsOf(public), oauth2.S256ChallengeOption(verifier))...)
	a.Tell("Open this address in a browser on this machine:\n\n  %s\n", address)
	a.openBrowser(address)
	answer, err := awaitRedirect(ctx, listener, state)
	if err != nil {
		return nil, err
	}
	if answer.Get("code") == "" {
		return nil, fmt.Errorf("the provider did not sign you in: %s", prose.Clip(answer.Get("error")+" "+answer.Get("error_description"), 500))
	}
	exchange := g.Request(url.Values{
		"grant_type": {"authorization_code"}, "code": {answer.Get("code")}, "code_verifier": {verifier}, "redirect_uri": {redirectURL},
	})
	exchange.Scopes = nil // The code has them.
	return a.Client.Exchange(ctx, exchange)
}

// listenAt listens where a redirect URL leads, and returns that URL with its port, which is a free one if it had none.
func listenAt(ctx context.Context, redirectURL string) (net.Listener, string, error) {
	u, err := url.Parse(redirectURL)
	if err != nil || u.Scheme != "http" || !httpclient.IsLoopback(u.Hostname()) {
		return nil, "", errors.New("--redirect-url: want an http URL on this machine, such as http://127.0.0.1:8400/callback")
	}
	host := strings.Replace(strings.ToLower(u.Hostname()), "localhost", "127.0.0.1", 1)
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(host, cmp.Or(u.Port(), "0")))
	if err != nil {
		return nil, "", fmt.Errorf("--redirect-url: %w; free that port, or register another with the provider", err)
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String()) // A TCP address has a port.
	u.Host = net.JoinHostPort(u.Hostname(), port)
	return listener, u.String(), nil
}

// awaitRedirect returns the query of the first request with the right state. Any page and any local program
// can send others, so those neither end the wait nor count.
func awaitRedirect(ctx context.Context, listener net.Listener, state string) (url.Values, error) {
	answers := make(chan url.Values, 1)
	server := &http.Server{ReadHeaderTimeout: 10 * time.Second, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		query := r.URL.Query()
		if subtle.ConstantTimeCompare([]byte(query.Get("state")), []byte(state)) != 1 {
			http.Error(w, "This is not the sign-in that apishelf is waiting for.", http.StatusBadRequest)
			return
		}
		const page = "You can close this tab. The terminal says whether apishelf is signed in.\n"
		w.Header().Set("Content-Length", fmt.Sprint(len(page)))
		fmt.Fprint(w, page)
		_ = http.NewResponseController(w).Flush() // The server may close before this handler returns.
		select {
		case answers <- query:
		default:
		}
	})}
	go server.Serve(listener) //nolint:errcheck // It ends with an error when it is closed.
	defer server.Close()
	select {
	case answer := <-answers:
		return answer, nil
	case <-time.After(browserTimeout):
		return nil, fmt.Errorf("no browser came back within %s; on a remote machine, use --device or a token", browserTimeout)
	case <-ctx.Done():
		return nil, errors.New("interrupted; nothing was saved")
	}
}

// openBrowser tries to show an address, which the user has been told too.
func (a *Attempt) openBrowser(address string) {
	if _, err := httpclient.ParseWeb(address); err == nil && !a.NoBrowser {
		go browser.OpenURL(address) //nolint:errcheck // It may not return until the browser ends.
	}
}
