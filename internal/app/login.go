package app

import (
	"cmp"
	"os"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/login"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
)

// loginOf returns the login of an API whose settings are complete, or nil if it is neither saved nor has a token command.
func (a *App) loginOf(api config.NamedAPI, client httpclient.Doer) (*login.Login, error) {
	config.SetDefaults(&api)
	opts := login.Options{
		Name: api.Name, Command: api.TokenCommand, CommandOrigin: OriginOf(api.BaseURL),
		Issuer: auth.Issuer{Client: client, Timeout: api.Timeout}, Secrets: a.Secrets,
	}
	saved := api.Saved
	if saved == nil && api.TokenCommand == "" {
		return nil, nil
	}
	if saved == nil || api.TokenCommand != saved.TokenCommand {
		return login.New(opts), nil // The user has just typed the command, for wherever this run's calls go.
	}
	opts.Name = saved.Name
	if api.BaseURL != saved.BaseURL || api.Spec != saved.Spec {
		opts.CommandOrigin = cmp.Or(OriginOf(saved.BaseURL), OriginOf(saved.Spec), "the servers of "+saved.Spec)
	}
	// A saved command must mean the same program and files in every folder.
	opts.CommandDir, _ = os.UserHomeDir()
	var err error
	opts.Store, err = login.NewStore(saved.Name)
	return login.New(opts), err
}

func (a *App) keepLogin(name string, signedIn *login.Login) {
	if signedIn != nil {
		a.logins[name] = signedIn
	}
}

// SpecWantsPassword reports whether the server that withheld an API's spec has asked for a user name and a password.
func (a *App) SpecWantsPassword(name string) bool {
	signedIn, hasLogin := a.logins[name].(*login.Login)
	return hasLogin && signedIn.SpecWantsPassword()
}

// OriginOf returns the origin of an http or https URL, or "".
func OriginOf(address string) string {
	u, err := httpclient.ParseWeb(address)
	if err != nil {
		return ""
	}
	return httpclient.OriginOf(u).String()
}
