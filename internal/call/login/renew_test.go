package login_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/login"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

func TestRenewalOutlastsAGatewaysRefusalAndAShortTimeout(t *testing.T) {
	var requests atomic.Int32
	provider := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if requests.Add(1) == 1 {
			http.NotFound(w, r)
			return
		}
		time.Sleep(20 * time.Millisecond)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"access_token": "secret-new"}`)
	}))
	defer provider.Close()
	record := fullRecord()
	record.Grant = &login.Grant{TokenURL: provider.URL, RefreshToken: "secret-refresh", RenewAt: time.Unix(1, 0)}
	store := newStore(t)
	if _, err := store.Save(t.Context(), record, false); err != nil {
		t.Fatal(err)
	}
	signedIn := login.New(login.Options{Store: store, Secrets: &auth.Secrets{}, Issuer: auth.Issuer{Client: provider.Client(), Timeout: time.Millisecond}})
	plan := auth.PlanOf(signedIn.For(httpclient.OriginOf(fixture.Must(url.Parse("https://shop.test"))), spec.Empty()).Keys)

	req := httptest.NewRequest(http.MethodGet, "/", nil)
	if err := plan.Apply(t.Context(), req); err == nil {
		t.Fatal("a 404 renewed the token")
	}
	if err := plan.Apply(t.Context(), req); err != nil || req.Header.Get("Authorization") != "Bearer secret-new" {
		t.Errorf("sent %q, with the error %v", req.Header.Get("Authorization"), err)
	}
}
