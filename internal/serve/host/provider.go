package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-json-experiment/json"
	"golang.org/x/time/rate"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
)

const (
	providerTimeout  = 10 * time.Second
	maxProviderBytes = 1 << 20
	// keyInterval is the least time between two fetches of the keys, once keyBurst fetches are spent.
	keyInterval = 5 * time.Second
	keyBurst    = 2
)

// discoverKeys finds an issuer's signing keys through its metadata. They are fetched when a token needs them.
func discoverKeys(ctx context.Context, transport http.RoundTripper, issuer string) (oidc.KeySet, error) {
	u, err := url.Parse(issuer)
	if err != nil || !httpclient.IsWeb(u) || u.Scheme != "https" && !httpclient.IsLoopback(u.Hostname()) {
		return nil, errors.New("want an https URL, since the provider's keys decide who gets in")
	}
	client := &http.Client{Transport: transport, Timeout: providerTimeout}
	var problems []error
	for _, address := range auth.MetadataURLs(u) {
		keysURL, err := readKeysURL(ctx, client, address, issuer)
		if err == nil {
			keys := &keyFetcher{client: client, limiter: rate.NewLimiter(rate.Every(keyInterval), keyBurst)}
			return oidc.NewRemoteKeySet(oidc.ClientContext(ctx, &http.Client{Transport: keys}), keysURL), nil
		}
		problems = append(problems, err)
	}
	return nil, fmt.Errorf("cannot read the provider's metadata:\n%w", errors.Join(problems...))
}

func readKeysURL(ctx context.Context, client *http.Client, address, issuer string) (string, error) {
	body, err := download(ctx, client, address)
	if err != nil {
		return "", err
	}
	var metadata struct {
		Issuer  string `json:"issuer"`
		KeysURL string `json:"jwks_uri"`
	}
	if err := json.Unmarshal(body, &metadata); err != nil || metadata.KeysURL == "" {
		return "", fmt.Errorf("%s names no jwks_uri", address)
	}
	if metadata.Issuer != issuer {
		return "", fmt.Errorf("%s is about the issuer %q, and the two must match exactly", address, metadata.Issuer)
	}
	return metadata.KeysURL, nil
}

func download(ctx context.Context, client *http.Client, address string) ([]byte, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Cache-Control", "no-cache")
	resp, err := client.Do(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", address, resp.Status)
	}
	return io.ReadAll(io.LimitReader(resp.Body, maxProviderBytes))
}

// A keyFetcher is the transport of an [oidc.RemoteKeySet], which asks for the keys whenever a signature
// fails. Anyone can send such a token, so beyond a low rate the provider's last answer is given again.
type keyFetcher struct {
	client  *http.Client
	limiter *rate.Limiter

	mu   sync.Mutex
	keys []byte
	err  error
}

func (k *keyFetcher) RoundTrip(req *http.Request) (*http.Response, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.limiter.Allow() {
		k.keys, k.err = download(req.Context(), k.client, req.URL.String())
	}
	if k.err != nil {
		return nil, k.err
	}
	return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(k.keys))}, nil
}
