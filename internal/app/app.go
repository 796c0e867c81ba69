// Package app turns settings into a running set of tools. It is the one place where the specs, the
// libraries, the toolsets and the transports are put together.
package app

import (
	"context"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/registry"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/api"
)

// Options say how one process runs.
type Options struct {
	// Layer holds the flags and variables.
	Layer   config.Layer
	Version string
	// Once says that the process ends after one answer to the user. It then serves no transport.
	Once bool
	// Secrets records every credential that is read. Log must mask them.
	Secrets *auth.Secrets
	Log     *slog.Logger
	// Progress, if set, is told how a spec's download goes.
	Progress func(location string, done, total int64)
	// Console, if set, gets what a script logs as it comes.
	Console func(line string)
}

// An App is everything that one command line serves.
type App struct {
	Options
	Settings *config.Server
	// Common is what the flags say about every API.
	Common   config.Served
	Registry *registry.Registry

	// The rest is set by Open.
	Libraries *library.Set
	// API is nil when no spec is called.
	API *api.Toolset
	// Notes say what was left out, and why.
	Notes []string
	// Problems say which saved APIs could not be served.
	Problems []error
	// logins holds the login of each API that has one, by name.
	logins map[string]auth.Login
	// settingsOf holds the settings of each API that is called, by name.
	settingsOf map[string]config.Served
	// others are all the toolsets but api. A reload does not change them.
	others []Toolset
}

// A Toolset is the tools of one name in --toolsets.
type Toolset struct {
	Name string
	tool.Set
}

// New loads nothing yet. The caller must call Close.
func New(settings *config.Server, opts Options) (*App, error) {
	common, err := opts.Layer.Common()
	if err != nil {
		return nil, err
	}
	a := &App{Options: opts, Settings: settings, Common: common, settingsOf: map[string]config.Served{}, logins: map[string]auth.Login{}}
	a.Registry = registry.New(source.Options{
		Dir: a.CacheDir(), DiskTTL: settings.CacheTTL, MaxDiskEntries: settings.CacheEntries, Unconditional: !*settings.ConditionalFetch,
		Once: opts.Once, Progress: opts.Progress, Logger: opts.Log,
	})
	return a, nil
}

// CacheDir returns the cache's folder, or "" if the user has none.
func (a *App) CacheDir() string {
	if a.Settings.CacheDir == "" {
		return cachedir.DefaultDir()
	}
	return source.Abs("", a.Settings.CacheDir)
}

// IsRemote reports whether the callers may not be the user, and so may reach only what is configured.
func (a *App) IsRemote() bool { return !a.Once && a.Settings.Hosting.OverHTTP() }

// Open starts the sources and makes the tools.
func (a *App) Open(ctx context.Context) (err error) {
	for _, warning := range a.Settings.Warnings {
		a.Log.Warn(warning)
	}
	token := os.Getenv("GITHUB_TOKEN")
	a.Secrets.Add(token, a.Settings.Hosting.Token)
	a.Libraries, err = library.Open(a.Settings.Contents, library.Options{
		Registry: a.Registry, CacheDir: a.CacheDir(), Access: a.sourceAccess, GitHubToken: token, Once: a.Once, Logger: a.Log,
	})
	if err != nil {
		return err
	}
	if a.Once {
		a.Libraries.Wait(ctx)
	}
	if err := a.addAPIs(ctx); err != nil {
		return err
	}
	return a.addOthers()
}

// Close ends all background work.
func (a *App) Close() {
	a.Registry.Close()
	if a.Libraries != nil {
		a.Libraries.Close()
	}
}

// Toolsets returns the toolsets in the order in which clients see their tools.
func (a *App) Toolsets() []Toolset {
	if a.API == nil {
		return a.others
	}
	return a.withAPI(a.API.Set())
}

func (a *App) withAPI(set tool.Set) []Toolset {
	return append([]Toolset{{"api", set}}, a.others...)
}

// Set returns all the tools as one set.
func (a *App) Set() tool.Set { return a.join(a.Toolsets()) }

func (a *App) join(toolsets []Toolset) tool.Set {
	var all tool.Set
	paragraphs := []string{a.Libraries.Description()}
	for _, set := range toolsets {
		all.Tools = append(all.Tools, set.Tools...)
		all.Resources = append(all.Resources, set.Resources...)
		paragraphs = append(paragraphs, set.Instructions)
	}
	all.Instructions = strings.Join(slices.DeleteFunc(paragraphs, func(text string) bool { return text == "" }), "\n\n")
	return all
}
