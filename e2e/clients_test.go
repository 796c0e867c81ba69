//go:build e2e

package e2e

import (
	"flag"
	"os/exec"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
)

var screenshots = flag.String("screenshots", "", "a folder in which to save pictures of the console")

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

func TestConsole(t *testing.T) {
	api := startShelter(t)
	search := serve(t, api.flags(t, "--tools", "search", "--http-auth-token", "console-token"))
	operations := serve(t, api.flags(t, "--stateless"))
	run(t, node(t, "console.cjs", fixture.Must(exec.LookPath("chromium")), search.url(t), operations.url(t), *screenshots))
}
