// Package httpclient holds the rules that every outgoing request shares, spec
// fetches and API calls alike: TLS, proxies, origins, host lists and redirects.
package httpclient

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/apishelf/apishelf/internal/text/textfile"
)

// Options are the TLS settings of a [Client]. The zero value trusts the
// system's roots and presents no certificate.
type Options struct {
	// CACert is a PEM file of certificates to trust besides the system's.
	CACert string
	// ClientCert is a PEM file with the certificate to present.
	ClientCert string
	// ClientKey is a PEM file with its key; empty if ClientCert holds both.
	ClientKey string
}

// Doer sends one request. A [Client] and an [http.Client] are both Doers.
type Doer interface {
	Do(*http.Request) (*http.Response, error)
}

// Client sends requests through the proxy that HTTP_PROXY, HTTPS_PROXY and
// NO_PROXY name. It follows no redirect by itself (see [Follow]) and has no
// time limit but that of the request's context.
type Client struct {
	extraRoots   []byte
	certificates []tls.Certificate
	unverified   bool
	// transport is built on first use, as loading the system's roots would
	// otherwise be the slowest part of start-up.
	transport func() *http.Transport
	// The variants are built once, so that they too reuse connections.
	asUnverified, asAnonymous func() *Client
}

// Default returns a client with the zero [Options].
func Default() *Client {
	return Client{}.withOwnTransport()
}

// New reads the files that opts names and returns a client that uses them.
func New(opts Options) (*Client, error) {
	roots, err := readRoots(opts.CACert)
	if err != nil {
		return nil, err
	}
	certificates, err := readKeyPair(opts.ClientCert, opts.ClientKey)
	if err != nil {
		return nil, err
	}
	return Client{extraRoots: roots, certificates: certificates}.withOwnTransport(), nil
}

// Unverified returns a client that accepts any server certificate. It shares
// no connection with c.
func (c *Client) Unverified() *Client { return c.asUnverified() }

// Anonymous returns a client that presents no certificate, for hosts that the
// user's identity is not meant for. It is c itself if c presents none.
func (c *Client) Anonymous() *Client {
	if len(c.certificates) == 0 {
		return c
	}
	return c.asAnonymous()
}

// Identity returns the certificate that c presents, or nil. A nil c has none.
func (c *Client) Identity() []byte {
	if c == nil || len(c.certificates) == 0 {
		return nil
	}
	return c.certificates[0].Certificate[0]
}

// Do sends req once and returns the response, even if that is a redirect.
// Unlike those of [http.Client], its errors never quote the URL, which may
// hold a credential.
func (c *Client) Do(req *http.Request) (*http.Response, error) {
	return c.transport().RoundTrip(req)
}

// RoundTrip is Do, for libraries that want an [http.Client] built around it.
func (c *Client) RoundTrip(req *http.Request) (*http.Response, error) {
	return c.Do(req)
}

func (c Client) withOwnTransport() *Client {
	c.transport = sync.OnceValue(c.newTransport)
	c.asUnverified = sync.OnceValue(Client{extraRoots: c.extraRoots, certificates: c.certificates, unverified: true}.withOwnTransport)
	c.asAnonymous = sync.OnceValue(Client{extraRoots: c.extraRoots, unverified: c.unverified}.withOwnTransport)
	return &c
}

func (c *Client) newTransport() *http.Transport {
	config := &tls.Config{
		MinVersion:         tls.VersionTLS12,
		Certificates:       c.certificates,
		InsecureSkipVerify: c.unverified, //nolint:gosec // Only through Unverified.
	}
	if c.extraRoots != nil {
		pool, err := x509.SystemCertPool()
		if err != nil {
			pool = x509.NewCertPool() // A container may have no roots of its own.
		}
		pool.AppendCertsFromPEM(c.extraRoots)
		config.RootCAs = pool
	}
	return &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: 30 * time.Second}).DialContext,
		TLSClientConfig:     config,
		TLSHandshakeTimeout: 10 * time.Second,
		ForceAttemptHTTP2:   true,
		// Nearly all calls go to one host, for which net/http would keep only
		// two connections and redial for every other concurrent call.
		MaxIdleConns:           512,
		MaxIdleConnsPerHost:    256,
		IdleConnTimeout:        90 * time.Second,
		MaxResponseHeaderBytes: 1 << 20,
	}
}

func readRoots(file string) ([]byte, error) {
	if file == "" {
		return nil, nil
	}
	pem, err := textfile.ReadFile(file, textfile.ReadText)
	if err != nil {
		return nil, fmt.Errorf("--ca-cert: %w", err)
	}
	if !x509.NewCertPool().AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("--ca-cert: %s holds no PEM certificate; convert a DER file with `openssl x509 -inform der`", file)
	}
	return pem, nil
}

func readKeyPair(certFile, keyFile string) ([]tls.Certificate, error) {
	switch {
	case certFile == "" && keyFile == "":
		return nil, nil
	case certFile == "":
		return nil, errors.New("--client-key needs --client-cert")
	case keyFile == "":
		keyFile = certFile
	}
	cert, certErr := textfile.ReadFile(certFile, textfile.ReadText)
	key, keyErr := textfile.ReadFile(keyFile, textfile.ReadText)
	pair, err := tls.X509KeyPair(cert, key)
	err = cmp.Or(certErr, keyErr, err)
	if err != nil {
		return nil, fmt.Errorf("--client-cert %s with --client-key %s: %w; both must be unencrypted PEM", certFile, keyFile, err)
	}
	return []tls.Certificate{pair}, nil
}
