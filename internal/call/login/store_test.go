package login_test

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/zalando/go-keyring"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/login"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// newStore returns a store in a new home folder, with an empty keychain in memory.
func newStore(t *testing.T) *login.Store {
	fixture.Home(t)
	t.Setenv("DBUS_SESSION_BUS_ADDRESS", "unused")
	keyring.MockInit()
	return fixture.Must(login.NewStore("shop"))
}

func fullRecord() *login.Record {
	return &login.Record{
		ID: "ID1", Origins: []string{"https://shop.test"}, SpecOrigin: "https://docs.test",
		Keys: []login.Key{
			{Place: auth.Place{In: spec.InHeader, Name: "Authorization", Word: "Bearer"}, Secret: "secret-access"},
			{Place: auth.Place{In: spec.InQuery, Name: "key"}, Secret: "secret-key"},
		},
		Grant: &login.Grant{
			Type: login.AuthorizationCode, AuthorizationURL: "https://id.test/authorize", TokenURL: "https://id.test/token",
			RefreshURL: "https://id.test/refresh", RedirectURL: "http://localhost:8400/", ClientID: "desk", ClientSecret: "secret-client",
			Scopes: []string{"read"}, Params: url.Values{"audience": {"shop"}}, Username: "ann", Password: "secret-password",
			RefreshToken: "secret-refresh", RenewAt: time.Date(2027, 1, 2, 3, 4, 5, 0, time.UTC),
		},
	}
}

// The files are what a release has written. They must open in every later one, so never edit them.
func TestVersion1Opens(t *testing.T) {
	for _, name := range []string{"v1-file.json", "v1-keychain.json"} {
		store := newStore(t)
		fixture.Check(t, keyring.Set("apishelf", "shop PINNED", "the key in the keychain"))
		fixture.Write(t, store.File(), string(fixture.Must(os.ReadFile(filepath.Join("testdata", name)))))
		if got, err := store.Load(); err != nil || !reflect.DeepEqual(got, fullRecord()) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
}

func TestSecretsAreInTheKeychainOrAPrivateFile(t *testing.T) {
	for _, hasKeychain := range []bool{true, false} {
		store := newStore(t)
		if !hasKeychain {
			keyring.MockInitWithError(errors.New("locked"))
		}
		noKeychain, err := store.Save(t.Context(), fullRecord(), true)
		fixture.Check(t, err)
		text := string(fixture.Must(os.ReadFile(store.File())))
		if (noKeychain == nil) != hasKeychain || strings.Contains(text, "secret-") == hasKeychain {
			t.Errorf("with a keychain %t: %v, and the file has %s", hasKeychain, noKeychain, text)
		}
		if mode := fixture.Must(os.Stat(store.File())).Mode(); mode&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("the file's mode is %s", mode)
		}
		if got, err := fixture.Must(login.NewStore("shop")).Load(); err != nil || !reflect.DeepEqual(got, fullRecord()) {
			t.Errorf("got %+v, %v", got, err)
		}
	}
}

func TestNoKeyOutlivesItsLogin(t *testing.T) {
	store := newStore(t)
	for range 2 {
		fixture.Check(t, errors.Join(store.Save(t.Context(), fullRecord(), true)))
	}
	if accounts := fixture.Must(keyring.ListUsers("apishelf")); len(accounts) != 1 {
		t.Errorf("after signing in twice, the keychain has %q", accounts)
	}
	fixture.Must(store.Delete(t.Context()))
	if accounts := fixture.Must(keyring.ListUsers("apishelf")); len(accounts) != 0 || store.Exists() {
		t.Errorf("after signing out, the keychain has %q", accounts)
	}
}

// A call that went out unsigned could answer with only the public data.
func TestALoginThatCannotBeReadFailsTheCall(t *testing.T) {
	for text, want := range map[string]string{
		`{"version": 2, "login": []}`:                          "newer apishelf",
		`{"version": 1, "login": {"keys": "secret-in-error"}}`: "damaged; run 'apishelf login shop'",
		`{"version": 1, "login": {"grant": {}}}`:               "damaged",
		`{"version": 1, "keychainAccount": "gone"}`:            "--no-keychain",
	} {
		store := newStore(t)
		fixture.Write(t, store.File(), text)
		saved := login.New(login.Options{Name: "shop", Store: store, Secrets: &auth.Secrets{}}).For(httpclient.Origin{}, spec.Empty())
		err := auth.PlanOf(saved.Keys).Apply(t.Context(), nil)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret-") {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
