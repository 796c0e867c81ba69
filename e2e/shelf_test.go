//go:build e2e

package e2e

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
)

// A user runs apishelf in a home folder of their own.
type user struct {
	home string
	env  []string
}

func newUser(t *testing.T) *user {
	home := t.TempDir()
	return &user{home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH")}}
}

func (u *user) command(t *testing.T, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Env = u.env
	cmd.Dir = u.home
	return cmd
}

// sees runs apishelf with some input. It must succeed, and print what is wanted.
func (u *user) sees(t *testing.T, want, input string, args ...string) {
	t.Helper()
	cmd := u.command(t, binary, args...)
	cmd.Stdin = strings.NewReader(input)
	if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), want) {
		t.Fatalf("apishelf %s: %v, and no %q in\n%s", strings.Join(args, " "), err, want, out)
	}
}

// startKeychain gives the user a desktop session's bus, with GNOME Keyring on it.
func (u *user) startKeychain(t *testing.T) {
	socket := filepath.Join(u.home, "bus")
	u.env = append(u.env, "DBUS_SESSION_BUS_ADDRESS=unix:path="+socket)
	bus := startProcess(t, u.command(t, "dbus-daemon", "--session", "--nofork", "--print-address", "--address=unix:path="+socket))
	fixture.Eventually(t, "the bus", func() bool { return strings.Contains(bus.text(), "guid=") })
	keyring := u.command(t, "gnome-keyring-daemon", "--foreground", "--unlock", "--components=secrets")
	keyring.Stdin = strings.NewReader("unlocks the keyring")
	startProcess(t, keyring)
	fixture.Eventually(t, "the keyring", func() bool {
		owned, _ := u.command(t, "dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.DBus", "/",
			"org.freedesktop.DBus.NameHasOwner", "string:org.freedesktop.secrets").Output()
		return strings.Contains(string(owned), "true")
	})
}

func TestShelfOnGitea(t *testing.T) {
	server := startGitea(t)
	// This is the name that Gitea has for itself, and so the one of its page's links and its cookies.
	site := strings.Replace(server.URL, "127.0.0.1", "localhost", 1)

	t.Run("with a token", func(t *testing.T) {
		u := newUser(t)
		u.sees(t, "Next: apishelf login forge", "", "add", "forge", site+"/api/swagger")
		u.sees(t, "GET /user answered 200", server.Token, "login", "forge", "--token-stdin")
		u.sees(t, "notes", "", "call", "forge", "GET", "/user/repos", "--select", ".[].name")
		if strings.Contains(server.Log(), server.Token) {
			t.Error("the token is in the server's log")
		}
	})

	t.Run("in a browser", func(t *testing.T) {
		var client struct {
			ID string `json:"client_id"`
		}
		registered, err := server.Send(t.Context(), http.MethodPost, "/api/v1/user/applications/oauth2",
			`{"name": "desk", "confidential_client": false, "redirect_uris": ["http://127.0.0.1/"]}`)
		fixture.Check(t, err)
		fixture.Check(t, json.Unmarshal(registered, &client))

		u := newUser(t)
		u.startKeychain(t)
		u.sees(t, "Gitea", "", "add", "forge", site+"/api/swagger")
		login := startProcess(t, u.command(t, binary, "login", "forge", "--client-id", client.ID, "--no-browser"))
		address := regexp.MustCompile(`(http://\S+/authorize\S+)\n`)
		fixture.Eventually(t, "the address to open", func() bool { return address.MatchString(login.text()) })
		run(t, node(t, "signin.cjs", fixture.Must(exec.LookPath("chromium")), address.FindStringSubmatch(login.text())[1], "ops", server.Password))
		<-login.exited
		if !login.cmd.ProcessState.Success() || !strings.Contains(login.text(), "kept in the system keychain") {
			t.Fatal(login.text())
		}

		// Each refresh token works once, so a second renewal shows that the first was stored.
		fixture.Eventually(t, "two renewals", func() bool {
			u.sees(t, "notes", "", "call", "forge", "GET", "/user/repos", "--select", ".[].name")
			return strings.Count(server.Log(), "POST /login/oauth/access_token") >= 3
		})
		u.sees(t, "Signed out", "", "logout", "forge")
	})
}

func TestShelfOnKubernetes(t *testing.T) {
	server := startCluster(t)
	u := newUser(t)
	u.sees(t, "answered 200 to a request with the credential", server.Token,
		"add", "cluster", server.URL, "--ca-cert", server.Certificate, "--token-stdin")
	u.sees(t, "default", "", "call", "cluster", "GET", "/api/v1/namespaces", "--select", ".items[].metadata.name")
}
