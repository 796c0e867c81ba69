package httpclient

import (
	"net/url"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
)

func mustURL(t *testing.T, text string) *url.URL {
	t.Helper()
	u, err := url.Parse(text)
	fixture.Check(t, err)
	return u
}

func TestOriginHasOneSpelling(t *testing.T) {
	for text, want := range map[string]string{
		"HTTPS://API.Example.com:443/v1?q": "https://api.example.com",
		"http://user:pw@example.com.:80":   "http://example.com",
		"http://example.com:443":           "http://example.com:443",
		"http://[0:0::1]:08080/":           "http://[::1]:8080",
		"https://[::1]/":                   "https://[::1]",
	} {
		got := OriginOf(mustURL(t, text))
		if got.String() != want || got != OriginOf(mustURL(t, want)) {
			t.Errorf("origin of %s = %s, want %s", text, got, want)
		}
	}
}

func TestIsLoopback(t *testing.T) {
	for host, want := range map[string]bool{
		"localhost": true, "LocalHost.": true, "127.0.0.1": true, "127.8.9.1": true, "::1": true, "[::1]": true,
		"": false, "0.0.0.0": false, "localhost.example.com": false, "127.0.0.1.example.com": false, "192.0.2.1": false,
	} {
		if IsLoopback(host) != want {
			t.Errorf("IsLoopback(%q) = %v", host, !want)
		}
	}
}

func TestHosts(t *testing.T) {
	hosts, err := ParseHosts([]string{"Example.com", " one.test:443", "*.two.test", "https://three.test/", "::1", ""})
	fixture.Check(t, err)
	for text, want := range map[string]bool{
		"http://example.com:81": true, "http://a.example.com": false, "http://example.com@other.test": false,
		"https://one.test": true, "http://one.test": false,
		"http://a.b.two.test": true, "http://two.test": false, "http://nottwo.test": false, "http://[fe80::1%25.two.test]": false,
		"https://three.test": true, "http://three.test:443": false,
		"http://[::1]:9": true,
	} {
		if hosts.Allows(mustURL(t, text)) != want {
			t.Errorf("Allows(%s) = %v", text, !want)
		}
	}
	if every, _ := ParseHosts([]string{"*"}); !every.Allows(mustURL(t, "http://any.test")) {
		t.Error("* refuses a host")
	}
	for _, bad := range []string{"example.com/path", "a*.test", "*.", "u@a.test", "a.test:port", "a b"} {
		if _, err := ParseHosts([]string{bad}); err == nil {
			t.Errorf("%q was accepted", bad)
		}
	}
}
