package git

import (
	"bytes"
	"io/fs"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/apishelf/apishelf/internal/fixture"
)

// remote is a real repository, whose default branch is not called main.
type remote struct {
	t   *testing.T
	dir string
}

func newRemote(t *testing.T) remote {
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	r := remote{t, filepath.Join(t.TempDir(), "repo")}
	fixture.Check(t, os.MkdirAll(filepath.Join(r.dir, "docs"), 0o700))
	r.git("init", "--initial-branch=trunk")
	r.commit("first")
	return r
}

func (r remote) git(args ...string) string {
	r.t.Helper()
	out, err := run(r.t.Context(), nil, r.dir, append([]string{"-c", "user.name=Test", "-c", "user.email=test@example.com"}, args...)...)
	fixture.Check(r.t, err)
	return out
}

func (r remote) commit(text string) string {
	fixture.Check(r.t, os.WriteFile(filepath.Join(r.dir, "a.md"), []byte(text), 0o600))
	fixture.Check(r.t, os.WriteFile(filepath.Join(r.dir, "docs", "a.md"), []byte(text+" docs"), 0o600))
	r.git("add", ".")
	r.git("commit", "-m", text)
	return r.git("rev-parse", "HEAD")
}

func open(t *testing.T, opts Options) *Clones {
	clones := NewClones(opts)
	t.Cleanup(clones.Close)
	return clones
}

func add(t *testing.T, clones *Clones, origin string) *Checkout {
	address, err := ParseAddress(origin, "")
	fixture.Check(t, err)
	return clones.Add(address)
}

// content returns the text of a.md in the checkout, or the error.
func content(t *testing.T, checkout *Checkout) string {
	clone, folder, err := checkout.Locate(t.Context())
	if err != nil {
		return err.Error()
	}
	text, _ := os.ReadFile(filepath.Join(clone, folder, "a.md"))
	return string(text)
}

func TestParseAddress(t *testing.T) {
	for origin, want := range map[string][2]string{
		"https://github.com/o/r/":                        {"https://github.com/o/r", ""},
		"github.com/o/r/tree/feature/x/docs#readme":      {"https://github.com/o/r", "feature/x/docs"},
		"https://www.GitHub.com/o/tree/tree/main":        {"https://github.com/o/tree", "main"},
		"https://ann:pw@git.test/g/sub/r/-/tree/v1?x=y":  {"https://git.test/g/sub/r", "v1"},
		"https://git.test/o/r/src/branch/main/my%20docs": {"https://git.test/o/r", "main/my docs"},
		"git@git.test:o/r.git":                           {"git@git.test:o/r.git", ""},
	} {
		if got, err := ParseAddress(origin, ""); err != nil || [2]string{got.remote, got.tree} != want {
			t.Errorf("%s: got %+v, %v", origin, got, err)
		}
	}
}

func TestTokenIsForGitHubOnly(t *testing.T) {
	t.Setenv("GITHUB_TOKEN", "the-token")
	for origin, want := range map[string]bool{
		"https://github.com/o/r": true, "http://github.com/o/r": false, "https://github.com:8443/o/r": false,
		"https://github.com.example.test/o/r": false, "https://github.com@example.test/o/r": false, "git@github.com:o/r": false,
	} {
		address, _ := ParseAddress(origin, "")
		if got := strings.Contains(strings.Join(environment(address, "the-token"), " "), "the-token"); got != want {
			t.Errorf("%s gets the token: %v", origin, got)
		}
	}
}

func TestAddressesShareShallowClones(t *testing.T) {
	r := newRemote(t)
	cache := t.TempDir()
	old := r.commit("old")
	r.git("tag", "-am", "release", "v1")
	r.git("switch", "-c", "feature/new/ui")
	r.commit("feature")
	r.git("switch", "trunk")
	r.commit("latest")
	clones := open(t, Options{CacheDir: cache})
	for tree, want := range map[string]string{
		"": "latest", "/tree/trunk/docs": "latest docs", "/tree/feature/new/ui": "feature", "/tree/feature/new/ui/docs": "feature docs",
		"/tree/v1/docs": "old docs", "/tree/" + old: "old", "/tree/trnk": `no branch or tag matches "trnk"; closest: trunk`,
	} {
		if got := content(t, add(t, clones, r.dir+tree)); got != want {
			t.Errorf("%q: got %q, want %q", tree, got, want)
		}
	}
	if shallow, _ := filepath.Glob(filepath.Join(cache, "v1/git/*/*/.git/shallow")); len(shallow) != 3 {
		t.Errorf("three commits gave the shallow clones %v", shallow)
	}
}

func TestRefreshSwapsWhole(t *testing.T) {
	r := newRemote(t)
	cache := t.TempDir()
	clones := NewClones(Options{CacheDir: cache, Interval: 20 * time.Millisecond})
	checkout := add(t, clones, r.dir)
	first, _, _ := checkout.Locate(t.Context())
	r.commit("second")
	fixture.Eventually(t, "the second commit", func() bool { return content(t, checkout) == "second" })
	clones.Close()
	if text, _ := os.ReadFile(filepath.Join(first, "a.md")); string(text) != "first" {
		t.Errorf("a call that still reads the old clone sees %q", text)
	}

	// A later start, with the remote gone, serves the clone and prunes the old one.
	os.RemoveAll(r.dir)
	fixture.Check(t, os.Chtimes(first, time.Time{}, time.Now().Add(-2*keepReplacedFor)))
	checkout = add(t, open(t, Options{CacheDir: cache}), r.dir)
	if err := checkout.Wait(t.Context()); err == nil || content(t, checkout) != "second" {
		t.Errorf("got %q after the error %v", content(t, checkout), err)
	}
	if _, err := os.Stat(first); err == nil {
		t.Error("the replaced clone is still there")
	}
}

// A cleaner of old files, such as systemd-tmpfiles, removes files and leaves the folders.
func TestEmptiedCloneIsFetchedAgain(t *testing.T) {
	for name, pattern := range map[string]string{"every file": "*", "the documents": "*.md", "the documents and the index": "[ai]*[dx]"} {
		t.Run(name, func(t *testing.T) {
			r := newRemote(t)
			opts := Options{CacheDir: t.TempDir()}
			clone, _, err := add(t, open(t, opts), r.dir).Locate(t.Context())
			fixture.Check(t, err)
			fixture.Check(t, filepath.WalkDir(clone, func(path string, entry fs.DirEntry, err error) error {
				if err != nil || entry.IsDir() {
					return err
				}
				if matches, _ := filepath.Match(pattern, entry.Name()); matches {
					return os.Remove(path)
				}
				return nil
			}))
			checkout := add(t, open(t, opts), r.dir)
			if got := content(t, checkout); got != "first" {
				t.Errorf("after the next start: %q", got)
			}
		})
	}
}

func TestLoginIsSentButNotSaved(t *testing.T) {
	const secret = "s3cr3t-value"
	r := newRemote(t)
	cache := t.TempDir()
	git, _ := exec.LookPath("git")
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_HTTP_EXPORT_ALL=1", "GIT_PROJECT_ROOT=" + filepath.Dir(r.dir)}}
	var sawToken atomic.Bool
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if _, password, _ := req.BasicAuth(); password != secret {
			sawToken.CompareAndSwap(false, password == "the-token")
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		backend.ServeHTTP(w, req)
	}))
	defer server.Close()

	if got := content(t, add(t, open(t, Options{CacheDir: cache, GitHubToken: "the-token"}), server.URL+"/repo")); !strings.Contains(got, "private") || sawToken.Load() {
		t.Errorf("without a login: %q; the host saw GitHub's token: %v", got, sawToken.Load())
	}
	withLogin := strings.Replace(server.URL, "//", "//ann:"+secret+"@", 1) + "/repo/tree/trunk/docs"
	if got := content(t, add(t, open(t, Options{CacheDir: cache}), withLogin)); got != "first docs" {
		t.Errorf("with a login: %q", got)
	}
	_ = filepath.WalkDir(cache, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(secret)) {
			t.Errorf("%s holds the password", path)
		}
		return nil
	})
}

// These names are those that a release wrote. A change that fails here needs a migration.
func TestStoredCloneStillOpens(t *testing.T) {
	const commit = "0123456789abcdef0123456789abcdef01234567"
	cache := t.TempDir()
	fixture.Fill(t, filepath.Join(cache, "v1/git/3b01c2b28db5de7f35255045"),
		"8874a6b2fec29284fe1ecc516549ddb9d403769d538a729f605247b903a91aeb.json", `{"ref":"main","commit":"`+commit+`","folder":"guide"}`,
		commit+"/.git/HEAD", commit, commit+"/guide/a.md", "stored")
	if got := content(t, add(t, open(t, Options{CacheDir: cache}), "file:///gone/docs.git/tree/main/guide")); got != "stored" {
		t.Errorf("the stored clone gives %q", got)
	}
}
