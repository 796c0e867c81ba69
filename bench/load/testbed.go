package main

import (
	"context"
	_ "embed"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const (
	peerName    = "@ivotoby/openapi-mcp-server"
	peerVersion = "1.16.1"
	// rowName is in the API's response, and so in every good answer.
	rowName = "first-row"
	// patience bounds each wait for a server.
	patience = time.Minute
)

//go:embed rows.json
var spec []byte

// A testBed is a mock API, its spec on disk, and the servers that call it.
type testBed struct {
	api     *httptest.Server
	folder  string
	servers []*server
}

func newTestBed() (*testBed, error) {
	folder, err := os.MkdirTemp("", "apishelf-load")
	if err != nil {
		return nil, err
	}
	api := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, `[{"id":1,"name":"`+rowName+`","labels":["a","b"]}]`)
	}))
	bed := &testBed{api: api, folder: folder}
	return bed, os.WriteFile(bed.specFile(), spec, 0o600)
}

func (b *testBed) specFile() string { return filepath.Join(b.folder, "rows.json") }

func (b *testBed) close() {
	for _, s := range b.servers {
		s.stop()
	}
	b.api.Close()
	_ = os.RemoveAll(b.folder)
}

// startApishelf runs it with its defaults: validation and audit lines are on.
func (b *testBed) startApishelf(ctx context.Context, binary string) (*server, error) {
	if binary == "" {
		binary = filepath.Join(b.folder, "apishelf.exe")
		if err := run(ctx, "go", "build", "-C", "..", "-o", binary, "./cmd/apishelf"); err != nil {
			return nil, err
		}
	}
	return b.start(ctx, &server{name: "apishelf", arguments: `{"query":{"limit":5}}`},
		binary, "--spec", b.specFile(), "--server-url", b.api.URL, "--cache-dir", b.folder)
}

func (b *testBed) startPeer(ctx context.Context) (*server, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(cache, "apishelf-bench", "openapi-mcp-server-"+peerVersion)
	script := filepath.Join(folder, "node_modules", peerName, "bin", "mcp-server.js")
	if _, err := os.Stat(script); err != nil {
		if err := run(ctx, "npm", "install", "--ignore-scripts", "--prefix", folder, peerName+"@"+peerVersion); err != nil {
			return nil, err
		}
	}
	return b.start(ctx, &server{name: peerName + " " + peerVersion, arguments: `{"limit":5}`},
		"node", script, "--transport", "http", "--host", "127.0.0.1", "--openapi-spec", b.specFile(), "--api-base-url", b.api.URL)
}

// start runs a server on a free port, with its output in a file, and waits for the port to open.
func (b *testBed) start(ctx context.Context, s *server, program string, args ...string) (*server, error) {
	free, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	address := free.Addr().(*net.TCPAddr)
	_ = free.Close()
	output, err := os.CreateTemp(b.folder, "output")
	if err != nil {
		return nil, err
	}
	defer output.Close()
	s.address = address.String()
	s.process = exec.CommandContext(ctx, program, append(args, "--port", fmt.Sprint(address.Port))...)
	s.process.Stdout, s.process.Stderr = output, output
	if err := s.process.Start(); err != nil {
		return nil, err
	}
	b.servers = append(b.servers, s)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if conn, err := dial(ctx, s.address); err == nil {
			return s, conn.Close()
		}
	}
	said, _ := os.ReadFile(output.Name())
	return nil, fmt.Errorf("%s did not open its port:\n%s", s.name, said)
}

func run(ctx context.Context, program string, args ...string) error {
	if out, err := exec.CommandContext(ctx, program, args...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %w\n%s", program, args[0], err, out)
	}
	return nil
}
