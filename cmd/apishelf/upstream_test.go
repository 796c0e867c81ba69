package main

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"math/big"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// An upstream is the API of testdata/files/pets.yaml, a token endpoint, a policy webhook and a host for
// the script's files. It records every request.
type upstream struct {
	dir      string
	inFlight atomic.Int32
	provider provider

	mu       sync.Mutex
	received strings.Builder
}

func (u *upstream) server() *httptest.Server {
	mux := http.NewServeMux()
	reply := func(pattern string, answer func(http.ResponseWriter, *http.Request) string) {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, answer(w, r))
		})
	}
	reply("/", func(http.ResponseWriter, *http.Request) string { return `{"id":9007199254740993,"name":"Rex"}` })
	reply("GET /pets", listPets)
	reply("GET /pets/{id}", u.getPet)
	reply("POST /token", func(http.ResponseWriter, *http.Request) string {
		return `{"access_token":"issued-token","token_type":"Bearer","expires_in":3600}`
	})
	reply("POST /webhook", func(_ http.ResponseWriter, r *http.Request) string {
		question, _ := io.ReadAll(r.Body)
		return fmt.Sprintf(`{"allow":%t,"reason":"pets stay"}`, !strings.Contains(string(question), "DELETE"))
	})
	mux.HandleFunc("GET /files/{name}", u.serveFile)
	mux.HandleFunc("GET /site/", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<!DOCTYPE html><title>Welcome</title>") })
	u.provider.register(mux, u.serveFile)
	mux.HandleFunc("GET /redirect/{target...}", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "https://"+r.PathValue("target"), http.StatusFound)
	})
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		u.record(r)
		mux.ServeHTTP(w, r)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	return server
}

func (u *upstream) record(r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(strings.NewReader(string(body)))
	var head strings.Builder
	_ = r.Header.WriteSubset(&head, map[string]bool{"Accept-Encoding": true}) // A builder never fails.
	u.mu.Lock()
	defer u.mu.Unlock()
	fmt.Fprintf(&u.received, "%s %s\n%s\n%s\n", r.Method, r.RequestURI, strings.ReplaceAll(head.String(), "\r", ""), body)
}

func listPets(w http.ResponseWriter, r *http.Request) string {
	page, _ := strconv.Atoi(r.FormValue("page"))
	page = max(page, 1)
	if page < 3 {
		w.Header().Set("Link", fmt.Sprintf(`</pets?page=%d>; rel="next"`, page+1))
	}
	return fmt.Sprintf(`[{"id":%d,"name":"pet %[1]d"}]`, page)
}

// getPet behaves as the id says.
func (u *upstream) getPet(w http.ResponseWriter, r *http.Request) string {
	name := r.PathValue("id")
	switch name {
	case "404", "401", "503":
		status, _ := strconv.Atoi(name)
		w.WriteHeader(status)
	case "stalled":
		<-r.Context().Done()
	case "large":
		name = strings.Repeat("x", 600_000)
	case "odd":
		return `{"name":7}`
	case "retired":
		w.Header().Set("Warning", `299 - "this pet has retired"`)
	case "mirror":
		name = r.Header.Get("Authorization")
	case "crowd":
		u.inFlight.Add(1)
		time.Sleep(50 * time.Millisecond)
		name = fmt.Sprintf("%d in flight", u.inFlight.Add(-1)+1)
	}
	return fmt.Sprintf(`{"id":1,"name":%q}`, name)
}

func (u *upstream) serveFile(w http.ResponseWriter, r *http.Request) {
	text, err := os.ReadFile(filepath.Join(u.dir, r.PathValue("name")))
	if err != nil {
		http.NotFound(w, r)
		return
	}
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sha256.Sum256(text)))
	http.ServeContent(w, r, "", time.Time{}, strings.NewReader(string(text)))
}

func printRequests(ts *testscript.TestScript, _ bool, _ []string) {
	u := worldOf(ts).upstream
	u.mu.Lock()
	defer u.mu.Unlock()
	fmt.Fprint(ts.Stdout(), u.received.String())
	u.received.Reset()
}

// startTLS writes ca.pem, which signs the server's certificate, and client.pem and client.key, which the server asks for.
func startTLS(ts *testscript.TestScript, _ bool, _ []string) {
	write := func(name, kind string, der []byte, err error) {
		ts.Check(err)
		ts.Check(os.WriteFile(ts.MkAbs(name), pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600))
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	ts.Check(err)
	der, err := x509.MarshalPKCS8PrivateKey(key)
	write("client.key", "PRIVATE KEY", der, err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour)}
	der, err = x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	write("client.pem", "CERTIFICATE", der, err)

	server := worldOf(ts).upstream.server()
	server.TLS = &tls.Config{ClientAuth: tls.RequireAndVerifyClientCert, ClientCAs: x509.NewCertPool()}
	server.TLS.ClientCAs.AppendCertsFromPEM([]byte(ts.ReadFile("client.pem")))
	server.StartTLS()
	ts.Defer(server.Close)
	write("ca.pem", "CERTIFICATE", server.Certificate().Raw, nil)
	ts.Setenv("TLS", server.URL)
	ts.Setenv("TLS_HOST", server.Listener.Addr().String())
}
