package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/oauth2"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/login"
)

// onDevice shows a code, and waits until the user has entered it at the provider.
func (a *Attempt) onDevice(ctx context.Context, g *login.Grant) (*oauth2.Token, error) {
	config := configOf(g)
	code, err := auth.Ask(ctx, a.Client, g.AuthorizationURL, func(ctx context.Context) (*oauth2.DeviceAuthResponse, error) {
		options := optionsOf(g.Params)
		if g.ClientSecret != "" {
			options = append(options, oauth2.SetAuthURLParam("client_secret", g.ClientSecret))
		}
		return config.DeviceAuth(ctx, options...)
	})
	if err != nil {
		return nil, err
	}
	if code.DeviceCode == "" || code.VerificationURI == "" {
		return nil, fmt.Errorf("%s gave no code to enter; check the client ID, or pass --device-url", g.AuthorizationURL)
	}
	a.Tell("Open %s and enter the code %s", code.VerificationURI, code.UserCode)
	a.openBrowser(cmp.Or(code.VerificationURIComplete, code.VerificationURI))
	// The user may be entering the code, so a few polls that fail do not end the wait.
	const maxFailedPolls = 5
	for polls := 1; ; polls++ {
		issued, err := auth.Ask(ctx, a.Client, g.TokenURL, func(ctx context.Context) (*oauth2.Token, error) {
			return config.DeviceAccessToken(ctx, code, optionsOf(g.Params)...)
		})
		_, isBusy := errors.AsType[*auth.BusyError](err)
		if !isBusy && errors.Is(err, context.DeadlineExceeded) {
			return nil, errors.New("the code has expired; run the command again")
		}
		if !isBusy || polls == maxFailedPolls {
			return issued, err
		}
	}
}
