package app

import (
	"fmt"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/login"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/tools/api"
)

// A SignIn says which credential an API's calls get, or else how to give them one.
type SignIn struct {
	IsSet bool   `json:"isSet"`
	Text  string `json:"text"`
	// Problem, if set, says why a saved login cannot be used.
	Problem error `json:"-"`
}

// SignIn describes an API's credentials. It runs no token command and renews no token.
func (a *App) SignIn(summary api.Summary) SignIn {
	var set []string
	for _, v := range summary.Variables {
		if v.Set && !slices.Contains(set, v.Name) {
			set = append(set, v.Name)
		}
	}
	if len(set) > 0 {
		return SignIn{IsSet: true, Text: "set in " + strings.Join(set, ", ")}
	}
	place := auth.TokenPlace(summary.Spec)
	for _, line := range a.settingsOf[summary.Name].Headers {
		if name, _, _ := strings.Cut(line, ":"); strings.EqualFold(name, place.Name) || strings.EqualFold(name, "Authorization") {
			return SignIn{IsSet: true, Text: "set in the header " + name}
		}
	}
	signedIn, hasLogin := a.logins[summary.Name].(*login.Login)
	if !hasLogin {
		return SignIn{Text: "none; " + recommendVariables(summary)}
	}
	kind, err := signedIn.Describe(summary.BaseURLs)
	switch {
	case err != nil:
		return SignIn{Text: "saved, but not usable", Problem: err}
	case kind == "":
		return SignIn{Text: fmt.Sprintf("none; run 'apishelf login %s'", signedIn.Name)}
	}
	return SignIn{IsSet: true, Text: kind}
}

// recommendVariables names the variables of the spec's best way to sign in.
func recommendVariables(summary api.Summary) string {
	way := auth.Ways(summary.Allowed)[0]
	var names []string
	for _, scheme := range way {
		isForClients := slices.ContainsFunc(scheme.Flows, func(flow spec.Flow) bool { return flow.Name == string(login.ClientCredentials) })
		if auth.IsOAuth(scheme) && !isForClients {
			return fmt.Sprintf("it takes OAuth2, so save it with 'apishelf add %s SPEC' and run 'apishelf login %[1]s'", summary.Name)
		}
		wantsPair := isForClients || auth.IsBasic(scheme)
		at := slices.IndexFunc(summary.Variables, func(v auth.Variable) bool {
			return v.Scheme == scheme.Name && strings.HasPrefix(v.Name, "MCP_OPENAPI_") && (v.With != "") == wantsPair
		})
		if at >= 0 {
			names = append(names, strings.Fields(summary.Variables[at].Name+" "+summary.Variables[at].With)...)
		}
	}
	switch {
	case len(names) == 0:
		return "the spec does not declare " + way.String() + "; send it with --header"
	case len(summary.Spec.Schemes) == 0:
		return "the spec asks for none, but a token in " + names[0] + " is sent"
	}
	return "set " + strings.Join(names, " and ")
}
