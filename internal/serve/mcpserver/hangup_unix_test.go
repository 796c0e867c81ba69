//go:build unix

package mcpserver_test

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
)

func outputPipe(t *testing.T) (client, server *os.File) {
	client, server, err := os.Pipe()
	fixture.Check(t, err)
	t.Cleanup(func() {
		_ = client.Close()
		_ = server.Close()
	})
	return client, server
}

func TestCallsEndWhenTheClientHasDied(t *testing.T) {
	client, out := outputPipe(t)
	_ = client.Close()
	// The sessionless revision has no handshake, so no failed write gives the client away.
	if err := sampleServer().ServeStdio(t.Context(), strings.NewReader(call("endless", "{},"+newMeta)), out); err != nil {
		t.Error(err)
	}
}

func TestPipelineGetsItsAnswersAfterItsInputEnds(t *testing.T) {
	client, out := outputPipe(t)
	err := sampleServer().ServeStdio(t.Context(), strings.NewReader(call("slow", "{},"+newMeta)), out)
	_ = out.Close()
	if got := string(fixture.Must(io.ReadAll(client))); err != nil || !strings.Contains(got, "finished") {
		t.Errorf("got %v, %s", err, got)
	}
}
