//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/apishelf/apishelf/internal/fixture"
)

var (
	binary string // the apishelf under test
	tools  string // the folder that holds node_modules and the servers
)

func TestMain(m *testing.M) {
	tools = os.Getenv("E2E_TOOLS")
	if tools == "" {
		log.Fatal("E2E_TOOLS is not set: run `. .ci/install-e2e` first")
	}
	folder := fixture.Must(os.MkdirTemp("", "apishelf-e2e"))
	binary = filepath.Join(folder, "apishelf")
	if out, err := exec.CommandContext(context.Background(), "go", "build", "-o", binary, "../cmd/apishelf").CombinedOutput(); err != nil {
		log.Fatalf("building apishelf: %v\n%s", err, out)
	}
	defer os.RemoveAll(folder)
	m.Run()
}

// A shelter is the API of testdata/pets.yaml.
type shelter struct {
	url      string
	admitted atomic.Int64
}

func startShelter(t *testing.T) *shelter {
	s := &shelter{}
	const pet = `{"id":%s,"name":"Juniper","species":"rabbit","traits":["calm","litter-trained"]}`
	mux := http.NewServeMux()
	mux.HandleFunc("GET /pets/{id}", func(w http.ResponseWriter, r *http.Request) { fmt.Fprintf(w, pet, r.PathValue("id")) })
	mux.HandleFunc("GET /pets", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "["+strings.Repeat(fmt.Sprintf(pet+",", "1"), 1999)+fmt.Sprintf(pet, "2")+"]")
	})
	mux.HandleFunc("POST /pets", func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(5 * time.Millisecond) // So that some calls are always in flight.
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, pet, fmt.Sprint(s.admitted.Add(1)))
	})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		mux.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	return s
}

// flags returns the arguments that serve the shelter from a new cache folder, followed by more.
func (s *shelter) flags(t *testing.T, more ...string) []string {
	return slices.Concat([]string{"--spec", fixture.Must(filepath.Abs("testdata/pets.yaml")), "--server-url", s.url, "--cache-dir", t.TempDir()}, more)
}

// A process runs in the background until the test ends.
type process struct {
	cmd    *exec.Cmd
	output string // the file that takes its stdout and stderr
	exited chan struct{}
}

func startProcess(t *testing.T, cmd *exec.Cmd) *process {
	t.Helper()
	output := fixture.Must(os.Create(filepath.Join(t.TempDir(), "output")))
	defer output.Close()
	cmd.Stdout = output
	cmd.Stderr = output
	cmd.WaitDelay = fixture.Patience
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	p := &process{cmd: cmd, output: output.Name(), exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // ProcessState says how it ended.
		close(p.exited)
	}()
	t.Cleanup(func() {
		<-p.exited
		if text := p.text(); t.Failed() {
			t.Logf("the end of the output of %s:\n%s", cmd.Path, text[max(0, len(text)-3000):])
		}
	})
	return p
}

func (p *process) text() string { return string(fixture.Must(os.ReadFile(p.output))) }

// url waits for the process to say where it listens, and returns that origin.
func (p *process) url(t *testing.T) string {
	t.Helper()
	listening := regexp.MustCompile(`listening.*?(http://127\.0\.0\.1:\d+)\D`)
	fixture.Eventually(t, p.cmd.Path+" listening", func() bool {
		select {
		case <-p.exited:
			t.Fatalf("%s ended: %s", p.cmd.Path, p.cmd.ProcessState)
		default:
		}
		return listening.MatchString(p.text())
	})
	return listening.FindStringSubmatch(p.text())[1]
}

// serve starts apishelf on a free port.
func serve(t *testing.T, flags []string) *process {
	t.Helper()
	return startProcess(t, exec.CommandContext(t.Context(), binary, append(flags, "--port", "0")...))
}

// node returns the command that runs a script of node/.
func node(t *testing.T, script string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "node", append([]string{filepath.Join("node", script)}, args...)...)
	cmd.Env = append(os.Environ(), "NODE_PATH="+filepath.Join(tools, "node_modules"))
	return cmd
}

func run(t *testing.T, cmd *exec.Cmd) {
	t.Helper()
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
}

// callTool makes one call without a session and returns the raw answer.
func callTool(ctx context.Context, client *http.Client, origin, name, arguments string) (string, error) {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments)
	request := fixture.Must(http.NewRequestWithContext(ctx, http.MethodPost, origin+"/mcp", strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	response, err := client.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && (!strings.Contains(string(answer), `"result":`) || strings.Contains(string(answer), `"isError":true`)) {
		err = fmt.Errorf("%s: %s", response.Status, answer)
	}
	return string(answer), err
}
