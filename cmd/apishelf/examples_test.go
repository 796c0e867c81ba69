package main

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/kballard/go-shellquote"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/generate/sample"
)

// The addresses that the manual shows. A test uses free ports in their place.
const (
	shownShop   = "127.0.0.1:8080"
	shownServer = "127.0.0.1:3000"
)

// TestManualExamples runs the code blocks of type "console" in each page, as a reader who has followed the
// README would: in a copy of examples/, with the sample bookshop running and saved as "shop".
//
// A line that starts with "$ " is a command, and the lines up to the next one are all that it prints.
// In those, "…" stands for any text. A command is one of these, and must succeed unless the page shows "apishelf: ":
//
//	[NAME=VALUE] apishelf …
//	echo TEXT | apishelf …
//	apishelf … --port 3000 &
//	cat FILE
//	curl URL
func TestManualExamples(t *testing.T) {
	for _, path := range manualPages() {
		page := filepath.Base(path)
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			text := read(t, path)
			opening, _, _ := strings.Cut(text, "\n## ")
			// The commands of performance.md are the benchmarks, which download 3 GB.
			if !strings.Contains(opening, "```console\n$ ") && page != "performance.md" {
				t.Error("the page needs an example in a console block before its first section")
			}
			r := newReader(t)
			if page != "README.md" {
				r.check("apishelf add shop http://"+shownShop+"/openapi.yaml", "…")
			}
			for _, block := range regexp.MustCompile("(?s)```console(\n.*?)\n```").FindAllStringSubmatch(text, -1) {
				for _, example := range strings.Split(block[1], "\n$ ")[1:] {
					command, shown, _ := strings.Cut(example, "\n")
					r.check(command, shown)
				}
			}
		})
	}
}

// A reader types the commands of one page.
type reader struct {
	t      *testing.T
	dir    string
	env    []string
	shop   string // the address that stands in for shownShop
	server string // the same for shownServer, once a command has started one
}

func newReader(t *testing.T) *reader {
	home := t.TempDir()
	r := &reader{t: t, dir: filepath.Join(home, "examples")}
	fixture.Check(t, os.CopyFS(r.dir, os.DirFS(filepath.Join(repository, "examples"))))
	r.env = []string{
		"HOME=" + home, "AppData=" + home, "LocalAppData=" + home, "SYSTEMROOT=" + os.Getenv("SYSTEMROOT"),
		"PATH=" + os.Getenv("PATH"), "GOCOVERDIR=" + os.Getenv("GOCOVERDIR"),
		"APISHELF_NO_KEYCHAIN=true", "GORACE=atexit_sleep_ms=0",
	}

	mux := http.NewServeMux()
	mux.Handle("/", sample.Handler())
	mux.HandleFunc("GET /openapi.yaml", func(w http.ResponseWriter, request *http.Request) {
		fmt.Fprint(w, strings.ReplaceAll(sample.Spec, shownShop, request.Host))
	})
	shop := httptest.NewServer(mux)
	t.Cleanup(shop.Close)
	r.shop = shop.Listener.Addr().String()
	return r
}

// check runs a command, and compares what it prints with what the page shows.
func (r *reader) check(command, shown string) {
	printed, err := r.run(command)
	printed = strings.TrimSpace(strings.ReplaceAll(printed, r.shop, shownShop))
	showsFailure := strings.Contains(shown, "apishelf: ")
	pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(shown)), "…", ".*")
	if showsFailure != (err != nil) || !regexp.MustCompile("(?s)^"+pattern+"$").MatchString(printed) {
		r.t.Errorf("$ %s\nends with the error %v, and prints:\n%s\nbut the page shows:\n%s", command, err, printed, shown)
	}
}

// run returns what a command prints on standard output and standard error.
func (r *reader) run(command string) (string, error) {
	words := fixture.Must(shellquote.Split(strings.ReplaceAll(command, shownShop, r.shop)))
	cmd := exec.CommandContext(r.t.Context(), "apishelf")
	cmd.Dir = r.dir
	cmd.Env = r.env
	switch {
	case words[0] == "cat":
		return read(r.t, filepath.Join(r.dir, words[1])), nil
	case words[0] == "curl":
		return r.get(strings.ReplaceAll(words[1], shownServer, r.server)), nil
	case words[0] == "echo" && words[2] == "|":
		cmd.Stdin = strings.NewReader(words[1] + "\n")
		words = words[3:]
	case strings.Contains(words[0], "="):
		cmd.Env = append([]string{words[0]}, r.env...)
		words = words[1:]
	}
	if words[0] != "apishelf" {
		r.t.Fatalf("$ %s\nthis test cannot run that; show it in a block of type sh", command)
	}
	cmd.Args = words
	if strings.HasSuffix(command, " --port 3000 &") {
		cmd.Args = slices.Concat(words[:len(words)-2], []string{"0"})
		return r.serve(cmd), nil
	}
	out, err := cmd.CombinedOutput()
	return string(out), err
}

// serve starts a server that runs until the test ends, and returns its log up to the line that says where it listens.
func (r *reader) serve(cmd *exec.Cmd) string {
	lines := bufio.NewScanner(fixture.Must(cmd.StderrPipe()))
	fixture.Check(r.t, cmd.Start())
	r.t.Cleanup(func() { _ = cmd.Wait() }) // The end of the test kills it.
	listening := regexp.MustCompile(`mcp=http://([^/]+)`)
	var log strings.Builder
	for lines.Scan() {
		fmt.Fprintln(&log, lines.Text())
		if match := listening.FindStringSubmatch(lines.Text()); match != nil {
			r.server = match[1]
			return strings.ReplaceAll(log.String(), r.server, shownServer)
		}
	}
	r.t.Fatalf("the server ended:\n%s", &log)
	return ""
}

func (r *reader) get(url string) string {
	request := fixture.Must(http.NewRequestWithContext(r.t.Context(), http.MethodGet, url, nil))
	response, err := http.DefaultClient.Do(request)
	fixture.Check(r.t, err)
	defer response.Body.Close()
	return string(fixture.Must(io.ReadAll(response.Body)))
}
