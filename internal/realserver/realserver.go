//go:build unix

// Package realserver runs the API servers of Gitea and Kubernetes on loopback, for the end-to-end
// tests and the benchmarks. Those ask a server directly to prepare a job, and to judge what apishelf has done.
package realserver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// patience bounds the wait for a server to start, and is long enough for a busy machine.
const patience = 2 * time.Minute

// A Server is a running API server. The caller stops it.
type Server struct {
	// URL is its origin, and Token the bearer token of its administrator.
	URL, Token string
	// Password is the administrator's, where the server has a page to sign in on.
	Password string
	// Certificate is the file of the certificate that it has made for itself, if it speaks TLS.
	Certificate string

	client    *http.Client
	folder    string
	processes []*exec.Cmd
}

// launch makes a Server with a folder of its own, and has start bring it up.
func launch(start func(*Server) error) (*Server, error) {
	folder, err := os.MkdirTemp("", "apishelf-server")
	if err != nil {
		return nil, err
	}
	s := &Server{client: http.DefaultClient, folder: folder}
	if err := start(s); err != nil {
		defer s.Stop()
		log := s.Log()
		return nil, fmt.Errorf("%w\n%s", err, log[max(0, len(log)-3000):])
	}
	return s, nil
}

// Stop kills the server and removes its data.
func (s *Server) Stop() {
	for _, cmd := range s.processes {
		_ = cmd.Process.Kill()
		_ = cmd.Wait() // It only says that the process was killed.
	}
	_ = os.RemoveAll(s.folder)
}

// Log returns what the server has printed.
func (s *Server) Log() string {
	text, _ := os.ReadFile(s.file("output"))
	return string(text)
}

// Send makes a request as the administrator, and returns the body of a 2xx response. A PATCH is a merge patch.
func (s *Server) Send(ctx context.Context, method, path, body string) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+s.Token)
	request.Header.Set("Content-Type", "application/json")
	if method == http.MethodPatch {
		request.Header.Set("Content-Type", "application/merge-patch+json")
	}
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = fmt.Errorf("%s %s: %s: %s", method, path, response.Status, answer)
	}
	return answer, err
}

func (s *Server) file(name string) string { return filepath.Join(s.folder, name) }

func (s *Server) background(cmd *exec.Cmd) error {
	output, err := os.OpenFile(s.file("output"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer output.Close()
	cmd.Stdout = output
	cmd.Stderr = output
	if err := cmd.Start(); err != nil {
		return err
	}
	s.processes = append(s.processes, cmd)
	return nil
}

// waitFor returns once a GET of path succeeds.
func (s *Server) waitFor(ctx context.Context, path string) error {
	return retry(ctx, func() error {
		_, err := s.Send(ctx, http.MethodGet, path, "")
		return err
	})
}

func retry(ctx context.Context, try func() error) error {
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		err := try()
		if err == nil || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
	}
}

// freeAddresses returns that many different addresses on loopback.
func freeAddresses(ctx context.Context, count int) ([]*net.TCPAddr, error) {
	var addresses []*net.TCPAddr
	for range count {
		listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		defer listener.Close()
		addresses = append(addresses, listener.Addr().(*net.TCPAddr))
	}
	return addresses, nil
}

// output runs a command to its end.
func output(cmd *exec.Cmd) (string, error) {
	printed, err := cmd.Output()
	if failure, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w\n%s%s", cmd, err, printed, failure.Stderr)
	}
	return string(printed), err
}
