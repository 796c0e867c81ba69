package main

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/apishelf/apishelf/internal/cli"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"apishelf": main}) }

// TestScripts runs the program through the scripts in testdata/script. Each starts with the files of
// testdata/files and an upstream of its own at $API, and has these commands beside testscript's:
//
//	exits CODE ARGS…   run apishelf, which must end with CODE
//	requests           print what the upstream has received since the last time
//	tls                start the upstream again at $TLS, for clients with client.pem
//	mcp …              drive a server over stdio; see mcpCommand
//	signin ARGS…       run apishelf, and play the browser that it asks for
//	provider …         change how the upstream signs users in; see providerCommand
//	fill FILE N TEXT   add TEXT to FILE N times
//	expand FILE…       replace variables in files
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"), RequireExplicitExec: true, Setup: setUp,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "requests": printRequests, "tls": startTLS, "mcp": mcpCommand, "fill": fill, "expand": expand,
			"signin": signIn, "provider": providerCommand,
		},
	})
}

// A world is what one script has beside its files.
type world struct {
	upstream *upstream
	env      []string
	client   *client
}

func worldOf(ts *testscript.TestScript) *world { return ts.Value("world").(*world) }

func setUp(env *testscript.Env) error {
	w := &world{upstream: &upstream{dir: env.WorkDir}}
	server := w.upstream.server()
	server.Start()
	env.Defer(server.Close)
	env.Setenv("API", server.URL)
	env.Setenv("HOST", server.Listener.Addr().String())
	env.Setenv("PORT", strings.TrimPrefix(server.URL, "http://127.0.0.1:"))
	env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
	env.Setenv("LocalAppData", filepath.Join(env.WorkDir, ".home"))
	env.Setenv("AppData", filepath.Join(env.WorkDir, ".home"))
	env.Setenv("APISHELF_NO_KEYCHAIN", "true")
	env.Setenv("SHELF", shelfFolder(env.WorkDir))
	// The race detector otherwise sleeps for a second at the end of every process.
	env.Setenv("GORACE", "atexit_sleep_ms=0")
	w.env, env.Values["world"] = env.Vars, w
	shared, err := filepath.Glob(filepath.Join("testdata", "files", "*"))
	for _, path := range shared {
		text, err := os.ReadFile(path)
		if err == nil {
			err = os.WriteFile(filepath.Join(env.WorkDir, filepath.Base(path)), bytes.ReplaceAll(text, []byte("$API"), []byte(server.URL)), 0o600)
		}
		if err != nil {
			return err
		}
	}
	return err
}

// shelfFolder returns where a script's apishelf keeps the shelf.
func shelfFolder(workDir string) string {
	below := map[string]string{"darwin": "Library/Application Support", "windows": "."}
	return filepath.Join(workDir, ".home", cmp.Or(below[runtime.GOOS], ".config"), "apishelf")
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec("apishelf", args[1:]...); err != nil {
		ended, ok := err.(interface{ ExitCode() int })
		if !ok {
			ts.Check(err)
		}
		code = ended.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func fill(ts *testscript.TestScript, _ bool, args []string) {
	n, err := strconv.Atoi(args[1])
	ts.Check(err)
	before, _ := os.ReadFile(ts.MkAbs(args[0])) // The file may be new.
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), append(before, strings.Repeat(args[2], n)...), 0o600))
}

func expand(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o600))
	}
}

func TestEveryFlagIsTested(t *testing.T) {
	var tests strings.Builder
	for _, dir := range []string{".", filepath.Join("..", "..", "internal", "cli")} {
		err := filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, "_test.go") && !strings.HasSuffix(path, ".txtar") {
				return err
			}
			text, err := os.ReadFile(path)
			// A comment or an expected message that names a flag does not test it.
			tests.Write(regexp.MustCompile(`(?m)^\s*(#|//|!? ?std(out|err) ).*`).ReplaceAll(text, nil))
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	help := func(args ...string) string {
		var out strings.Builder
		cli.Run(context.Background(), append(args, "--help"), cli.Streams{Out: &out, Err: &out})
		return out.String()
	}
	all := help()
	_, commands, _ := strings.Cut(all, "COMMANDS:\n")
	commands, _, _ = strings.Cut(commands, "\n\n")
	for line := range strings.Lines(commands) {
		all += help(strings.TrimSuffix(strings.Fields(line)[0], ","))
	}
	flags := map[string]bool{}
	for _, match := range regexp.MustCompile(`(?m)^   --([a-z-]+)`).FindAllStringSubmatch(all, -1) {
		flags[match[1]] = true
	}
	if !flags["spec"] || !flags["dry-run"] {
		t.Fatalf("the help was misread:\n%s", all)
	}
	for flag := range flags {
		if !regexp.MustCompile(`[\s"]--?` + flag + `[\s"=]`).MatchString(tests.String()) {
			t.Errorf("no script or test uses --%s", flag)
		}
	}
}
