//go:build e2e

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
)

// TestInstalls builds the last commit in the ways that users get it, which notices a file that the build
// needs and that git or Go leaves out. Each binary then runs the demo, whose script needs a worker process.
func TestInstalls(t *testing.T) {
	const module = "github.com/apishelf/apishelf"
	source := t.TempDir()
	archive := filepath.Join(t.TempDir(), "source.tar")
	run(t, exec.CommandContext(t.Context(), "git", "-C", "..", "archive", "--output", archive, "HEAD"))
	run(t, exec.CommandContext(t.Context(), "tar", "-xf", archive, "-C", source))

	t.Run("from an archive", func(t *testing.T) {
		installAndRunDemo(t, source, "./cmd/apishelf")
	})

	t.Run("from a git URL", func(t *testing.T) {
		t.Setenv("GIT_CONFIG_GLOBAL", fixture.File(t, "gitconfig", `
[user]
	name = Test
	email = test@example.com
[url "file://`+source+`"]
	insteadOf = https://`+module))
		t.Setenv("GIT_ALLOW_PROTOCOL", "file")
		for _, args := range []string{"init", "add .", "commit --message Snapshot"} {
			git := exec.CommandContext(t.Context(), "git", strings.Fields(args)...)
			git.Dir = source
			run(t, git)
		}
		// The dependencies come from the user's module cache, and this commit stays out of it.
		cache := fixture.Must(exec.CommandContext(t.Context(), "go", "env", "GOMODCACHE").Output())
		t.Setenv("GOPROXY", "file://"+strings.TrimSpace(string(cache))+"/cache/download")
		t.Setenv("GOMODCACHE", t.TempDir())
		t.Setenv("GOPRIVATE", module)
		t.Setenv("GOSUMDB", "off")
		installAndRunDemo(t, t.TempDir(), module+"/cmd/apishelf@latest")
	})
}

func installAndRunDemo(t *testing.T, dir, target string) {
	t.Helper()
	bin := t.TempDir()
	install := exec.CommandContext(t.Context(), "go", "install", "-trimpath", "-modcacherw", target)
	install.Dir = dir
	install.Env = append(os.Environ(), "GOBIN="+bin)
	run(t, install)

	demo := exec.CommandContext(t.Context(), filepath.Join(bin, "apishelf"), "demo")
	demo.Dir = bin
	out, err := demo.CombinedOutput()
	if err != nil || !strings.Contains(string(out), `"writes":{"POST /books":3}`) {
		t.Errorf("the demo did not run its script: %v\n%s", err, out)
	}
}
