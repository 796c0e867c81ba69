package signin

import (
	"errors"
	"slices"

	"golang.org/x/net/http/httpguts"
)

// Flags say how the user wants to sign in. Their tags are those of package config.
type Flags struct {
	Scheme      string `json:"scheme" value:"NAME" doc:"use the spec's security scheme with this NAME"`
	TokenStdin  bool   `json:"tokenStdin" doc:"read a key or token from standard input"`
	TokenHeader string `json:"tokenHeader" value:"NAME" doc:"send the token in the header NAME, where the spec does not say so"`

	Username      string `json:"username" value:"NAME" doc:"sign in as NAME with a password"`
	PasswordStdin bool   `json:"passwordStdin" doc:"read the password from standard input"`

	OAuthFlags
	NoBrowser  bool `json:"noBrowser" doc:"print the address to sign in at, and open no browser"`
	NoKeychain bool `json:"noKeychain" doc:"keep the secrets in a file that only you can read, and not in the system keychain"`
}

// OAuthFlags are those that ask for OAuth2.
type OAuthFlags struct {
	ClientID          string `json:"clientId" value:"ID" doc:"sign in by OAuth2 as the registered client ID"`
	ClientSecretStdin bool   `json:"clientSecretStdin" doc:"read the client's secret from standard input, before any password"`
	ClientCredentials bool   `json:"clientCredentials" doc:"sign in as the client itself, with no user"`
	Device            bool   `json:"device" doc:"sign in with a code that you enter on any device"`
	Issuer            string `json:"issuer" value:"URL" form:"url" doc:"ask the provider at URL for its endpoints"`
	AuthURL           string `json:"authUrl" value:"URL" form:"url" doc:"send the browser to URL"`
	DeviceURL         string `json:"deviceUrl" value:"URL" form:"url" doc:"get the code for --device from URL"`
	RedirectURL       string `json:"redirectUrl" value:"URL" form:"url" doc:"have the browser return to this loopback URL (default: http://127.0.0.1:PORT/ on a free port)"`
}

func (f Flags) wantsToken() bool    { return f.TokenStdin || f.TokenHeader != "" }
func (f Flags) wantsPassword() bool { return f.Username != "" || f.PasswordStdin }
func (f Flags) wantsOAuth() bool    { return f.OAuthFlags != OAuthFlags{} }

// NamesWay reports whether the flags say anything about the way to sign in.
func (f Flags) NamesWay() bool {
	return f.wantsToken() || f.wantsPassword() || f.wantsOAuth() || f.Scheme != ""
}

// Check refuses flags that ask for two ways at once.
func (f Flags) Check() error {
	wantsDevice := f.Device || f.DeviceURL != ""
	wantsBrowser := f.AuthURL != "" || f.RedirectURL != ""
	ways := []bool{f.wantsToken(), f.wantsPassword(), f.ClientCredentials, wantsDevice, wantsBrowser}
	switch {
	case len(slices.DeleteFunc(ways, func(isWanted bool) bool { return !isWanted })) > 1, f.wantsToken() && f.wantsOAuth():
		return errors.New("the flags name several ways to sign in; give those of one: a token, a password, a browser, --device or --client-credentials")
	case f.TokenHeader != "" && !httpguts.ValidHeaderFieldName(f.TokenHeader):
		return errors.New("--token-header: want a header's name alone, such as X-Api-Key")
	}
	return nil
}
