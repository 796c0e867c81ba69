package host

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/coreos/go-oidc/v3/oidc/oidctest"

	"github.com/apishelf/apishelf/internal/fixture"
)

// inMemory is a transport that a handler answers, with no network.
type inMemory http.HandlerFunc

func (h inMemory) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	h(w, r)
	return w.Result(), nil
}

// describing answers one path with an issuer's metadata, and the others with a web page.
func describing(path, issuer string) inMemory {
	return func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != path {
			_, _ = io.WriteString(w, "<html>")
			return
		}
		_, _ = fmt.Fprintf(w, `{"issuer":%q,"jwks_uri":"https://login.test/keys"}`, issuer)
	}
}

func TestMetadataIsFoundAtEachWellKnownPath(t *testing.T) {
	for path, issuer := range map[string]string{
		"/.well-known/openid-configuration":            "https://login.test/",
		"/.well-known/oauth-authorization-server":      "https://login.test",
		"/team/.well-known/openid-configuration":       "https://login.test/team",
		"/.well-known/openid-configuration/team":       "https://login.test/team",
		"/.well-known/oauth-authorization-server/team": "https://login.test/team/",
		"/team/.well-known/oauth-authorization-server": "https://login.test/team",
	} {
		if _, err := discoverKeys(t.Context(), describing(path, issuer), issuer); err != nil {
			t.Errorf("%s: %v", path, err)
		}
		_, err := discoverKeys(t.Context(), describing(path, "https://other.test"), issuer)
		if err == nil || !strings.Contains(err.Error(), `the issuer "https://other.test"`) {
			t.Errorf("%s with another issuer's metadata: got %v", path, err)
		}
	}
}

func TestBadTokensShareAFewFetchesOfTheKeys(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		provider := &oidctest.Server{}
		provider.SetIssuer("https://login.test")
		// rotate replaces the provider's key, and returns a token that the new one has signed.
		rotate := func(id string) string {
			key := fixture.Must(ecdsa.GenerateKey(elliptic.P256(), rand.Reader))
			provider.PublicKeys = []oidctest.PublicKey{{PublicKey: key.Public(), KeyID: id, Algorithm: oidc.ES256}}
			return oidctest.SignIDToken(key, id, oidc.ES256, "{}")
		}
		requests := 0
		isDown := false
		keys := fixture.Must(discoverKeys(t.Context(), inMemory(func(w http.ResponseWriter, r *http.Request) {
			requests++
			if isDown {
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			provider.ServeHTTP(w, r)
		}), "https://login.test"))
		expect := func(token string, want bool, wantRequests int) {
			t.Helper()
			requests = 0
			for range 20 {
				if _, err := keys.VerifySignature(t.Context(), token); (err == nil) != want {
					t.Fatalf("got %v, want a valid signature: %t", err, want)
				}
				synctest.Wait()
			}
			if requests != wantRequests {
				t.Errorf("the provider got %d requests, want %d", requests, wantRequests)
			}
		}

		first := rotate("first")
		expect(first, true, 1)
		second := rotate("second")
		expect(second, true, 1)
		expect(first, false, 0)

		time.Sleep(keyInterval)
		isDown = true
		expect(first, false, 1)
		expect(second, true, 0)

		time.Sleep(keyInterval)
		isDown = false
		expect(rotate("third"), true, 1)
	})
}
