//go:build e2e

package e2e

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
)

func TestTypeScriptClient(t *testing.T) {
	flags := startShelter(t).flags(t, "--tools", "search")
	url := serve(t, flags).url(t)
	for transport, target := range map[string][]string{
		"stdio":           append([]string{binary}, flags...),
		"streamable-http": {url + "/mcp"},
		"sse":             {url + "/sse"},
	} {
		t.Run(transport, func(t *testing.T) { run(t, node(t, "client.cjs", append([]string{transport}, target...)...)) })
	}
}

// The client is told only its own id, secret and scope: it finds the provider through
// the server's refusal and metadata, as a hosted client does.
func TestOIDCSignIn(t *testing.T) {
	issuer := startProcess(t, node(t, "provider.cjs")).url(t)
	server := serve(t, startShelter(t).flags(t, "--tools", "search", "--oidc-issuer", issuer, "--oidc-audience", "shelf", "--oidc-scopes", "use"))
	run(t, node(t, "client.cjs", "oauth", server.url(t)+"/mcp", issuer))
	if want := `"caller":"oidc:agent","tool":"read_endpoint","method":"GET"`; !strings.Contains(server.text(), want) {
		t.Errorf("no audit line has %s", want)
	}
}

// The tests in node/console start their own servers, since they stop, restart and reload them.
func TestConsole(t *testing.T) {
	for _, file := range fixture.Must(fs.Glob(os.DirFS("node"), "console/*.test.cjs")) {
		t.Run(path.Base(file), func(t *testing.T) {
			t.Parallel()
			cmd := node(t, file)
			cmd.Env = append(cmd.Env, "APISHELF="+binary, "CHROMIUM="+fixture.Must(exec.LookPath("chromium")))
			run(t, cmd)
		})
	}
}
