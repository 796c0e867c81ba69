package app

import (
	"cmp"
	"os"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/openapi/overlay"
)

// access returns how a spec is reached under some settings.
func (a *App) access(settings config.Served) (source.Access, error) {
	header, err := a.Secrets.ParseHeaders(settings.SpecHeaders, os.LookupEnv)
	if err != nil {
		return source.Access{}, &config.Error{Setting: "--spec-header", Err: err}
	}
	hosts, err := httpclient.ParseHosts(settings.RefHosts)
	if err != nil {
		return source.Access{}, err
	}
	client, err := a.Settings.Client(settings.API)
	return source.Access{
		Client: client, Header: header, RefRoot: settings.RefRoot, RefHosts: hosts, Overlays: settings.Overlays, ApplyOverlays: overlay.Apply,
	}, err
}

// publicAccess is for a spec that a model names, which must be sent no credentials and gets no overlay.
func (a *App) publicAccess() (source.Access, error) { return a.access(a.Common) }

// sourceAccess reaches the documents of a library's source. Only a url source is sent a header.
func (a *App) sourceAccess(name string, src config.Source) (source.Access, error) {
	settings := src.Settings
	layer := a.Layer.Without("ref-root")
	if src.Type != config.URLType {
		settings.SpecHeaders = nil
		layer = layer.Without("spec-header")
	}
	fetched := a.fetchedNames()
	if src.Type != config.URLType && len(fetched) > 0 {
		layer = layer.Without("overlay") // The flag is for one of those.
	}
	settings.RefRoot = ""
	settings.CACert = cmp.Or(a.Common.CACert, settings.CACert)
	if err := config.Apply(layer, &settings.Loading, config.Scope{Name: name, Fetched: fetched}); err != nil {
		return source.Access{}, err
	}
	return a.access(settings)
}

// fetchedNames returns the names of the specs that --spec-header and --overlay can be meant for.
func (a *App) fetchedNames() []string {
	names := a.Settings.URLSources()
	named, _, _ := a.Settings.NameAPIs(nil) // A wrong name is reported when the APIs are added.
	for _, api := range named {
		names = append(names, api.Name)
	}
	return names
}
