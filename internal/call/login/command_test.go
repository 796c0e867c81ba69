package login_test

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/login"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// The key of calls holds the word that a 401 has asked for.
func TestSpecRequestLeavesTheCommandsKeyForCallsAlone(t *testing.T) {
	signedIn := login.New(login.Options{Command: "print-token", Secrets: &auth.Secrets{}})
	origin := httpclient.OriginOf(fixture.Must(url.Parse("https://shop.test")))
	served := spec.Empty()
	before := signedIn.For(origin, served).Keys[0]
	signedIn.Advice(origin)
	if _, err := signedIn.Do(acceptingServer{}, httptest.NewRequest(http.MethodGet, "https://shop.test/openapi.json", nil)); err != nil { //nolint:bodyclose // It has no body.
		t.Fatal(err)
	}
	if signedIn.For(origin, served).Keys[0] != before {
		t.Error("calls have got a new key")
	}
}

// An acceptingServer answers 200, without a network.
type acceptingServer struct{}

func (acceptingServer) Do(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
}
