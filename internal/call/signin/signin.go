// Package signin gets a credential from the user, by the best way that a spec offers and the flags allow.
// Package login keeps it.
package signin

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/login"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// A Question is something that only the user knows.
type Question struct {
	// Label names it, and Flag says how to give it without a terminal.
	Label, Flag string
	IsSecret    bool
	// IsOnStdin says that the user has promised it as the next line of standard input.
	IsOnStdin  bool
	IsOptional bool
}

// An Attempt is one run of signing in.
type Attempt struct {
	Flags
	// Spec has the operations that may be called. It is empty while the spec is behind the login.
	Spec *spec.Spec
	// SpecWantsPassword says that the server which withholds the spec has asked for Basic authentication.
	SpecWantsPassword bool
	// TokenURL, Scopes and Params are the API's settings of those names.
	TokenURL string
	Scopes   []string
	Params   url.Values
	// Earlier, if set, is the login that this one replaces. Its way is taken again unless the flags name one.
	Earlier *login.Record
	Client  auth.Issuer
	Secrets *auth.Secrets
	Ask     func(Question) (string, error)
	Tell    func(format string, args ...any)
}

// Run returns a record with the keys, and with no ID or origins yet.
func (a *Attempt) Run(ctx context.Context) (*login.Record, error) {
	if a.repeatsEarlier() {
		return a.again(ctx)
	}
	way, err := a.chooseWay()
	if err != nil {
		return nil, err
	}
	record := &login.Record{}
	for _, scheme := range way {
		place := auth.PlaceOf(scheme)
		if auth.IsOAuth(scheme) && !a.wantsToken() {
			record.Grant, err = a.planGrant(ctx, scheme)
			if err != nil {
				return nil, err
			}
		}
		if auth.IsOAuth(scheme) && record.Grant != nil {
			record.Keys = slices.Insert(record.Keys, 0, login.Key{Place: place})
			continue
		}
		if scheme.Description != "" && !a.TokenStdin && !a.PasswordStdin {
			a.Tell("%s: %s", scheme.Name, prose.Clip(scheme.Description, 300))
		}
		record.Keys = append(record.Keys, login.Key{Place: place})
	}
	return record, a.fill(ctx, record)
}

// repeatsEarlier reports whether the flags leave the way to the earlier login. A new token goes where the old one did.
func (a *Attempt) repeatsEarlier() bool {
	if a.Earlier == nil || len(a.Earlier.Keys) == 0 {
		return false
	}
	flags := a.Flags
	if a.Earlier.Grant == nil && !slices.ContainsFunc(a.Earlier.Keys, login.Key.IsBasic) {
		flags.TokenStdin = false
	}
	return !flags.NamesWay()
}

// again signs in the way that the earlier login did.
func (a *Attempt) again(ctx context.Context) (*login.Record, error) {
	record := &login.Record{Keys: slices.Clone(a.Earlier.Keys)}
	if a.Earlier.Grant != nil {
		record.Grant = new(*a.Earlier.Grant)
		record.Grant.RefreshToken = ""
		// The policy may allow other operations by now. The scopes that stay are for the sign-in itself.
		if needed := a.neededScopes(record.Grant.Scheme); len(needed) > 0 {
			for _, scope := range []string{"offline_access", "openid"} {
				if slices.Contains(record.Grant.Scopes, scope) && !slices.Contains(needed, scope) {
					needed = append(needed, scope)
				}
			}
			record.Grant.Scopes = needed
		}
		a.applySettings(record.Grant)
		a.Secrets.Add(record.Grant.ClientSecret)
	}
	return record, a.fill(ctx, record)
}

// chooseWay returns the spec's best way that fits the flags, or makes one up if the spec has none such.
func (a *Attempt) chooseWay() (auth.Way, error) {
	ways := auth.Ways(a.Spec)
	if a.Scheme != "" {
		var names []string
		for _, scheme := range a.Spec.Schemes {
			names = append(names, scheme.Name)
		}
		ways = slices.DeleteFunc(ways, func(way auth.Way) bool {
			return !slices.ContainsFunc(way, func(scheme *spec.Scheme) bool { return scheme.Name == a.Scheme })
		})
		if len(ways) == 0 {
			return nil, fmt.Errorf("--scheme: the spec has no scheme %q to sign in with%s", a.Scheme, suggest.Hint(a.Scheme, names))
		}
	}
	fits := func(auth.Way) bool { return true }
	var undeclared *spec.Scheme
	switch {
	case a.TokenHeader != "" && !strings.EqualFold(a.TokenHeader, "Authorization"):
		return auth.Way{{Type: spec.APIKey, In: spec.InHeader, Parameter: a.TokenHeader}}, nil
	case a.TokenHeader != "":
		return auth.Way{{}}, nil
	case a.wantsToken():
		fits = func(way auth.Way) bool { return !way.IsBasic() && way.IsCredential() }
		undeclared = &spec.Scheme{}
	case a.wantsOAuth() || a.wantsPassword() && a.TokenURL != "":
		fits = auth.Way.IsOAuth
		undeclared = &spec.Scheme{Type: spec.OAuth2}
	case a.wantsPassword() || a.SpecWantsPassword:
		fits = func(way auth.Way) bool { return way.IsBasic() || slices.ContainsFunc(way, hasPasswordFlow) }
		if !slices.ContainsFunc(ways, fits) {
			fits = func(way auth.Way) bool { return slices.ContainsFunc(way, isOpenID) } // Such a scheme lists no flows.
		}
		undeclared = &spec.Scheme{Type: spec.HTTP, HTTPScheme: "basic"}
	}
	if at := slices.IndexFunc(ways, fits); at >= 0 {
		return ways[at], nil
	}
	if a.Scheme != "" {
		return nil, fmt.Errorf("--scheme: %s is not signed in to the way that the other flags name", a.Scheme)
	}
	return auth.Way{undeclared}, nil
}

// fill gets the secret of each key.
func (a *Attempt) fill(ctx context.Context, record *login.Record) error {
	before := slices.Clone(record.Keys)
	for i, key := range before {
		var err error
		switch {
		case i > 0 && key.Secret != "" && key.Secret == before[0].Secret:
			record.Keys[i].Secret = record.Keys[0].Secret // One token is sent in two places.
		case i == 0 && record.Grant != nil:
			err = a.runGrant(ctx, record)
		case key.IsBasic():
			record.Keys[i].Secret, err = a.askForBasic()
		default:
			// The flags of a password or of OAuth2 rule out --token-stdin, so a key that goes with those needs no flag.
			record.Keys[i].Secret, err = a.askForToken(key.Place, a.TokenStdin || a.wantsPassword() || a.wantsOAuth())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (a *Attempt) askForToken(place auth.Place, isOnStdin bool) (string, error) {
	label := "Token"
	if !place.IsAuthorization() {
		label = "Key for " + place.Name
	}
	token, err := a.askForSecret(Question{Label: label, Flag: "--token-stdin", IsOnStdin: isOnStdin})
	token = strings.TrimSpace(token)
	if err == nil && (token == "" || !httpguts.ValidHeaderFieldValue(token)) {
		err = errors.New("the token is blank or holds a control character, so it cannot be sent")
	}
	return token, err
}

func (a *Attempt) askForBasic() (string, error) {
	// Many APIs take a key as the user name, with no password.
	username, password, err := a.askForLogin("", true)
	return base64.StdEncoding.EncodeToString([]byte(username + ":" + password)), err
}

func (a *Attempt) askForLogin(earlierName string, mayLackPassword bool) (username, password string, err error) {
	username = cmp.Or(a.Username, earlierName)
	if username == "" {
		username, err = a.Ask(Question{Label: "User name", Flag: "--username"})
		if err != nil {
			return "", "", err
		}
	}
	question := Question{Label: "Password for " + username, Flag: "--password-stdin", IsOnStdin: a.PasswordStdin, IsOptional: mayLackPassword}
	password, err = a.askForSecret(question)
	return username, password, err
}

func (a *Attempt) askForSecret(q Question) (string, error) {
	q.IsSecret = true
	secret, err := a.Ask(q)
	a.Secrets.Add(secret)
	return secret, err
}
