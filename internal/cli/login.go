package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/app"
	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/login"
	"github.com/apishelf/apishelf/internal/call/signin"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/config/shelf"
)

type loginFlags struct {
	signin.Flags `group:"Signing in"`
	NoProbe      bool `json:"noProbe" doc:"do not end with a GET that tries the settings"`
}

func (p *program) loginCommand() *cli.Command {
	saved := sharedByName("server-url", "token-url", "scope", "token-param", "token-command", "ca-cert", "client-cert", "client-key")
	return &cli.Command{
		Name: "login", Usage: "sign in to a saved API", ArgsUsage: "NAME",
		Flags: p.flags(config.Flags[loginFlags](), saved, config.Flags[config.Server](config.ForLoading)),
		Action: action(p, 1, 1, func(ctx context.Context, _ *cli.Command, args []string, flags loginFlags) error {
			if _, err := config.SavedAPI(args[0]); err != nil {
				return err
			}
			return p.setUp(ctx, args[0], flags, true)
		}),
	}
}

// signIn gets a credential for an API and saves it. For an API with a token command it saves only the origins.
func (p *program) signIn(ctx context.Context, found *inspectedAPI, flags signin.Flags) error {
	store, err := login.NewStore(found.Name)
	if err != nil {
		return err
	}
	origins := found.origins()
	if len(origins) == 0 {
		return usageError("%s has no address to sign in for; pass --server-url", found.Name)
	}
	earlier, _ := store.Load() // One that cannot be read is replaced.
	record := &login.Record{}
	usesCommand := found.TokenCommand != "" && !flags.NamesWay()
	if !usesCommand {
		record, err = p.askForLogin(ctx, found, flags, earlier)
		if err != nil {
			return err
		}
	}
	record.ID = rand.Text()
	record.Origins = origins
	if specOrigin := app.OriginOf(found.Spec); found.isBehindLogin || earlier != nil && earlier.SpecOrigin == specOrigin {
		record.SpecOrigin = specOrigin
	}
	useKeychain := !flags.NoKeychain && !usesCommand
	noKeychain, err := store.Save(ctx, record, useKeychain)
	switch {
	case err != nil:
		return err
	case usesCommand:
		return nil
	case noKeychain != nil:
		p.tell("The system keychain cannot be used (%v).", noKeychain)
	}
	where := "the system keychain"
	if noKeychain != nil || !useKeychain {
		where = store.File() + ", which only you can read"
	}
	p.tell("The login is for %s alone, and is kept in %s.", strings.Join(origins, " and "), where)
	return p.removeTokenCommand(ctx, *found.Saved)
}

func (p *program) askForLogin(ctx context.Context, found *inspectedAPI, flags signin.Flags, earlier *login.Record) (*login.Record, error) {
	client, err := found.NewClient()
	if err != nil {
		return nil, err
	}
	params, err := p.secrets.ParseParams(found.TokenParams, os.LookupEnv)
	if err != nil {
		return nil, &config.Error{Setting: "--token-param", Err: err}
	}
	base, err := url.Parse(found.baseURLs()[0])
	if err != nil {
		return nil, err
	}
	user := &prompter{program: p}
	attempt := signin.Attempt{
		Flags: flags, Spec: found.Allowed, SpecWantsPassword: found.wantsPassword, TokenURL: found.TokenURL, Scopes: found.Scopes, Params: params,
		Client: auth.Issuer{Client: client, Timeout: found.Timeout, Base: *base}, Secrets: p.secrets, Ask: user.ask, Tell: p.tell,
	}
	// A login for another address says nothing of how to sign in to this one.
	if earlier != nil && slices.Contains(earlier.Origins, found.origins()[0]) {
		attempt.Earlier = earlier
	}
	record, err := attempt.Run(ctx)
	if err != nil {
		return nil, err
	}
	return record, user.checkAllRead()
}

// extendLogin makes the login that has opened a spec serve the calls too, where and how that spec says.
func (p *program) extendLogin(ctx context.Context, found *inspectedAPI) error {
	store, err := login.NewStore(found.Name)
	if err != nil {
		return err
	}
	_, err = store.Update(ctx, func(record *login.Record) (bool, error) {
		if record == nil {
			return false, nil
		}
		if origins := found.origins(); len(origins) > 0 && !slices.Equal(origins, record.Origins) {
			record.Origins = origins
			p.tell("The spec sends calls to %s, so the login goes there too.", strings.Join(origins, " and "))
		}
		isBearer := record.Grant == nil && len(record.Keys) == 1 && record.Keys[0].IsAuthorization() && !record.Keys[0].IsBasic()
		if place := auth.TokenPlace(found.Allowed); isBearer && !place.IsAuthorization() {
			record.Keys = append(record.Keys, login.Key{Place: place, Secret: record.Keys[0].Secret})
		}
		return true, nil
	})
	return err
}

func (p *program) logoutCommand() *cli.Command {
	return &cli.Command{
		Name: "logout", Usage: "delete the login of a saved API", ArgsUsage: "NAME",
		Action: action(p, 1, 1, func(ctx context.Context, _ *cli.Command, args []string, _ struct{}) error {
			// A login can be deleted even if the shelf has a mistake, or has lost the API.
			saved, notFound := config.SavedAPI(args[0])
			commandErr := p.removeTokenCommand(ctx, saved)
			wasSignedIn, err := deleteLogin(ctx, args[0])
			switch {
			case err != nil || commandErr != nil:
				return cmp.Or(err, commandErr)
			case wasSignedIn || saved.TokenCommand != "":
				return p.print("Signed out of " + args[0] + ". A token stays valid until it expires, or you revoke it at the provider.")
			case notFound != nil:
				return notFound
			}
			return p.print(args[0] + " has no login.")
		}),
	}
}

func (p *program) removeTokenCommand(ctx context.Context, saved config.NamedAPI) error {
	if saved.TokenCommand == "" {
		return nil
	}
	p.tell("%s no longer runs the token command: %s", saved.Name, saved.TokenCommand)
	return shelf.Set(saved.Name, config.Layer{{Flag: "token-command"}}).Apply(ctx)
}

// deleteKeylessLogin deletes the origins of a token command that is gone, which also tells a running server.
func deleteKeylessLogin(ctx context.Context, name string) error {
	store, err := login.NewStore(name)
	if err != nil {
		return err
	}
	if record, _ := store.Load(); record != nil && len(record.Keys) == 0 { // One that cannot be read has keys.
		_, err = store.Delete(ctx)
	}
	return err
}

func deleteLogin(ctx context.Context, name string) (wasSignedIn bool, err error) {
	if !config.IsName(name) {
		return false, nil
	}
	store, err := login.NewStore(name)
	if err != nil {
		return false, err
	}
	return store.Delete(ctx)
}
