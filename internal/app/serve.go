package app

import (
	"cmp"
	"context"
	"io"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/serve/host"
	"github.com/apishelf/apishelf/internal/serve/mcpserver"
	"github.com/apishelf/apishelf/internal/tool"
)

// Serve serves the tools until ctx ends, on in and out or else over HTTP with an audit line for each call.
// It swaps them whenever a spec changes.
func (a *App) Serve(ctx context.Context, in io.Reader, out, audit io.Writer) error {
	server, err := mcpserver.New(a.Set(), mcpserver.Options{
		Name: a.Settings.Name, Version: a.Version, Budget: tool.Budget(a.Common.MaxResultChars), Protocol: a.Settings.Protocol, Logger: a.Log,
	})
	if err != nil {
		return err
	}
	a.logStartup()
	a.Registry.Watch(func(name string, s *spec.Spec) error {
		// A spec whose file is gone has no operations, and nothing to check.
		if err := CheckStrictly(a.settingsOf[name], s); err != nil && s.Count() > 0 {
			return err
		}
		return a.API.Reload(name, s, func(set tool.Set) error { return server.Swap(a.join(a.withAPI(set))) })
	})
	if !a.IsRemote() {
		return server.ServeStdio(ctx, in, out)
	}
	access, err := a.publicAccess()
	if err != nil {
		return err
	}
	hosted, err := host.Listen(ctx, server, host.Options{Hosting: a.Settings.Hosting, OIDCClient: access.Client, Audit: audit})
	if err != nil {
		return err
	}
	a.Log.Info("listening", "mcp", hosted.URL()+"/mcp", "console", hosted.URL()+"/test/streamable")
	return hosted.Serve(ctx)
}

// logStartup logs what a user may not expect: the mode, and whatever is missing.
func (a *App) logStartup() {
	if a.API == nil {
		return
	}
	mode, reason := a.API.Mode()
	a.Log.Info("serving", "tools", mode, "for", reason)
	for _, summary := range a.API.Summaries() {
		if notice := cmp.Or(summary.Stale, summary.Spec.WhyEmpty()); notice != "" {
			a.Log.Warn(notice, "spec", summary.Name)
		}
		for _, lost := range summary.Spec.Lost() {
			a.Log.Warn(lost.String())
		}
		if summary.NoBaseURL != nil {
			a.Log.Warn(summary.NoBaseURL.Error(), "spec", summary.Name)
		}
	}
}
