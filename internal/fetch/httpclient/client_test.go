package httpclient

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
)

func writePEM(t *testing.T, kind string, der []byte) string {
	file := filepath.Join(t.TempDir(), "file.pem")
	fixture.Check(t, os.WriteFile(file, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
	return file
}

func TestTLS(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, len(r.TLS.PeerCertificates), " presented")
	}))
	server.TLS = &tls.Config{ClientAuth: tls.RequestClientCert}
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	key, _ := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	certFile := writePEM(t, "CERTIFICATE", server.Certificate().Raw)
	keyFile := writePEM(t, "PRIVATE KEY", key)

	known, err := New(Options{CACert: certFile, ClientCert: certFile, ClientKey: keyFile})
	fixture.Check(t, err)
	for client, want := range map[*Client]string{
		Default(): "certificate", Default().Unverified(): "0 presented", known: "1 presented", known.Anonymous(): "0 presented",
	} {
		req, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, server.URL, nil)
		var got []byte
		if resp, err := client.Do(req); err != nil {
			got = []byte(err.Error())
		} else {
			got, _ = io.ReadAll(resp.Body)
			resp.Body.Close()
		}
		if !strings.Contains(string(got), want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}

	for opts, want := range map[Options]string{
		{CACert: keyFile}:      "holds no PEM certificate",
		{CACert: "absent.pem"}: "--ca-cert",
		{ClientKey: keyFile}:   "needs --client-cert",
		{ClientCert: certFile}: "--client-key",
	} {
		if _, err := New(opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("New(%+v) = %v, want %q", opts, err, want)
		}
	}
}
