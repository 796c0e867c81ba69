package app

import (
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/explore"
)

// Explorer returns the tools that read any spec that the user names in a command, with their credentials.
func (a *App) Explorer() tool.Set {
	return explore.Tools(explore.Sources{Registry: a.Registry, Find: a.UserRequest}, a.endpointOptions())
}

func (a *App) addExplorer() error {
	access, err := a.publicAccess()
	if err != nil {
		return err
	}
	access.Restricted = a.IsRemote()
	access.Hosts, err = httpclient.ParseHosts(a.Settings.Hosting.SpecHosts)
	if err != nil {
		return err
	}
	sources := explore.Sources{Registry: a.Registry, Access: access}
	if !a.IsRemote() {
		sources.Find = func(location string) (source.Request, error) { return a.modelRequest(location, access) }
	}
	opts := a.endpointOptions()
	// Search mode has tools of the same names, and a reload can switch to it.
	if a.API != nil && a.Common.Mode != config.Operations && (a.isInSearchMode() || a.watches()) {
		opts.Prefix = "explore_"
	}
	a.others = append(a.others, Toolset{"explore", explore.Tools(sources, opts)})
	return nil
}

// modelRequest reaches a spec that a model names. A saved API's gets none of its credentials either.
func (a *App) modelRequest(location string, public source.Access) (source.Request, error) {
	api, err := config.FindSpec(location)
	if err != nil || api.Saved == nil {
		return source.Request{Location: location, Access: public}, err
	}
	settings := config.Served{API: config.API{CACert: api.CACert}, Loading: api.Loading}
	settings.SpecHeaders = nil
	access, err := a.access(settings)
	return source.Request{Location: api.Spec, Access: access}, err
}
