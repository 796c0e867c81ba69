package app

import (
	"context"

	"github.com/apishelf/apishelf/internal/call/login"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/registry"
)

// Complete returns the only API of a command, with the flags and variables written over its settings. It
// sets no defaults.
func (a *App) Complete(api config.NamedAPI) (config.NamedAPI, error) {
	names := []string{api.Name}
	err := config.Apply(a.Layer, &api.Served, config.Scope{Name: api.Name, Called: names, Fetched: names})
	return api, err
}

// UserRequest reaches the spec that the user names in a command, by its location or its saved name.
func (a *App) UserRequest(location string) (source.Request, error) {
	api, err := config.FindSpec(location)
	if err == nil {
		api, err = a.Complete(api)
	}
	if err != nil {
		return source.Request{}, err
	}
	request, _, err := a.specRequest(api)
	return request, err
}

// LoadOnly loads a command's single spec, and waits for a slow source instead of using an old copy.
// It returns that spec's settings too, without their defaults.
func (a *App) LoadOnly(ctx context.Context, api config.NamedAPI) (*registry.Version, config.Served, error) {
	api, err := a.Complete(api)
	if err != nil {
		return nil, api.Served, err
	}
	request, _, err := a.specRequest(api)
	if err != nil {
		return nil, api.Served, err
	}
	request.Configured = true
	loaded, err := a.Registry.LoadSpec(ctx, request)
	return loaded, api.Served, err
}

// specRequest returns how the spec of an API with complete settings is loaded, and the API's login, if it has one.
func (a *App) specRequest(api config.NamedAPI) (source.Request, *login.Login, error) {
	access, err := a.access(api.Served)
	if err != nil {
		return source.Request{}, nil, err
	}
	signedIn, err := a.loginOf(api, access.Client)
	if signedIn != nil && source.IsURL(api.Spec) {
		access.Login = signedIn
	}
	return source.Request{Location: api.Spec, Access: access}, signedIn, err
}
