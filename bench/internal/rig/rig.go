// Package rig runs programs and MCP servers, talks to them, and measures what they use.
// Memory, and the CPU time of a running server, are read from /proc and so need Linux.
package rig

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/apishelf/apishelf/bench/internal/stock"
)

// patience bounds each wait for a server.
const patience = 3 * time.Minute

// A Rig is a scratch folder, a mock API on loopback, and the programs that call it.
type Rig struct {
	// Folder is removed by Close.
	Folder string
	// API has the streams and files that StoreSpec describes. On any other path it answers as RowsSpec describes.
	API                 *httptest.Server
	RowsSpec, StoreSpec string

	binary, peer string
	published    sync.Map // paths, by their last part
}

// New makes a Rig for the given apishelf binary or, without one, for a build of the parent folder.
func New(ctx context.Context, binary string) (*Rig, error) {
	folder, err := os.MkdirTemp("", "apishelf-bench")
	if err != nil {
		return nil, err
	}
	r := &Rig{Folder: folder, RowsSpec: filepath.Join(folder, "rows.json"), StoreSpec: filepath.Join(folder, "store.json")}
	routes := http.NewServeMux()
	addRows(routes)
	routes.HandleFunc("/published/{name}", r.servePublished)
	routes.HandleFunc("/published/{name}/{file...}", r.servePublished)
	r.API = httptest.NewServer(routes)
	if binary == "" {
		r.binary, err = stock.Build(ctx, "../cmd/apishelf", folder)
	} else {
		r.binary, err = filepath.Abs(binary)
	}
	if err == nil {
		r.peer, err = stock.PeerScript(ctx)
	}
	err = errors.Join(err, os.WriteFile(r.RowsSpec, rowsSpec, 0o600), os.WriteFile(r.StoreSpec, storeSpec, 0o600))
	if err != nil {
		r.Close()
		return nil, err
	}
	return r, nil
}

// Close stops the API and removes the folder.
func (r *Rig) Close() {
	r.API.Close()
	_ = os.RemoveAll(r.Folder)
}

// Apishelf returns a command that runs apishelf and sends its calls to the mock API.
func (r *Rig) Apishelf(ctx context.Context, args ...string) *exec.Cmd {
	command := r.Command(ctx, r.binary, args...)
	if slices.Contains(args, "--spec") || slices.Contains(args, "call") {
		command.Args = append(command.Args, "--server-url", r.API.URL)
	}
	return command
}

// Command returns a command that has the Rig's own cache and shelf, and the token for StoreSpec.
func (r *Rig) Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = r.Folder
	command.Env = append(os.Environ(), "APISHELF_CACHE_DIR="+r.cache(), "XDG_CONFIG_HOME="+r.Folder, "BEARER_TOKEN_STORE="+storeToken)
	return command
}

// SetShelf replaces the file of saved APIs.
func (r *Rig) SetShelf(text []byte) error {
	folder := filepath.Join(r.Folder, "apishelf")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(folder, "config.yaml"), text, 0o600)
}

// Downloads returns a folder for saved responses. EmptyCache removes it, since they can be large.
func (r *Rig) Downloads() string { return filepath.Join(r.cache(), "downloads") }

// EmptyCache makes the next start of apishelf a cold one.
func (r *Rig) EmptyCache() error { return os.RemoveAll(r.cache()) }

func (r *Rig) cache() string { return filepath.Join(r.Folder, "cache") }

// Peer returns a command that serves a spec with stock.Peer, and sends its calls to the mock API.
func (r *Rig) Peer(ctx context.Context, spec string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, "node", append([]string{r.peer, "--openapi-spec", spec, "--api-base-url", r.API.URL}, args...)...)
}

// Publish makes the API's server offer a file or a folder too, and returns its URL.
func (r *Rig) Publish(file string) string {
	r.published.Store(filepath.Base(file), file)
	return r.API.URL + "/published/" + filepath.Base(file)
}

func (r *Rig) servePublished(w http.ResponseWriter, request *http.Request) {
	if file, ok := r.published.Load(request.PathValue("name")); ok {
		http.ServeFile(w, request, filepath.Join(file.(string), request.PathValue("file")))
	} else {
		http.NotFound(w, request)
	}
}
