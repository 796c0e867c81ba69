package call

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"os"
	"path/filepath"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/files"
	"github.com/apishelf/apishelf/internal/call/results"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/tool"
)

// Shared is what the clients of one server have in common. The zero value suits a client that is alone.
type Shared struct {
	// Secrets learns every credential, for all APIs and the log.
	Secrets *auth.Secrets
	// Names are those of all the APIs, which keep their credential variables apart.
	Names []string
	// Results keeps the links for pagination.resume. Without it none is offered.
	Results *results.Store
	// Ledger lets a file that was saved from one API be uploaded to another.
	Ledger *files.Ledger
	// Logins has the login of each API that has one, by name.
	Logins map[string]auth.Login
	// UserAgent defaults to "apishelf".
	UserAgent string
}

// settings are what a client keeps through every reload.
type settings struct {
	config.API
	Shared
	// Folders say where calls may save files and find them.
	Folders files.Folders
	auth    auth.Options
	base    *url.URL
	hosts   httpclient.Hosts
	webhook *webhook
	// slots caps the requests in flight to this API.
	slots *tool.Slots
	// jars is nil unless cookies are kept.
	jars *jars
	// allowTools and denyTools are the policy's patterns.
	allowTools, denyTools []ToolPattern
	// ownClient sends to the API's own origins, and foreignClient to any other.
	ownClient, foreignClient httpclient.Doer
	// accept and contentType are configured headers that arguments may override.
	accept, contentType string
	// origins returns the origins that the spec had at start-up. Only they get credentials.
	origins func() []httpclient.Origin
}

func newSettings(api config.API, shared Shared) (*settings, error) {
	config.SetDefaults(&api)
	set := &settings{API: api, Shared: shared}
	set.slots = tool.NewSlots(api.MaxConcurrency, tool.Share{})
	if api.Cookies {
		set.jars = newJars()
	}
	set.Logger = cmp.Or(set.Logger, slog.New(slog.DiscardHandler))
	set.UserAgent = cmp.Or(set.UserAgent, "apishelf")
	set.Secrets = cmp.Or(set.Secrets, &auth.Secrets{})
	if err := cmp.Or(set.makeClients(), set.readCredentials()); err != nil {
		return nil, err
	}
	return set, errors.Join(set.parseBase(), set.parsePolicy(), set.findFolders())
}

// setting spells a setting's id for a message.
func (set *settings) setting(id string) string { return set.Spelling().Of(id) }

// makeClients sets clients that follow no redirect. A client certificate stays with the API's own origins.
func (set *settings) makeClients() (err error) {
	if set.HTTPClient == nil {
		set.HTTPClient, err = set.NewClient()
		if err != nil {
			return err
		}
	}
	set.ownClient = set.HTTPClient
	set.foreignClient = set.HTTPClient
	switch client := set.HTTPClient.(type) {
	case *httpclient.Client:
		set.foreignClient = client.Anonymous()
	case *http.Client:
		noRedirects := *client
		noRedirects.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
		set.ownClient = &noRedirects
		set.foreignClient = &noRedirects
	}
	return nil
}

// readCredentials also turns the configured media types into defaults, so that a call can still pick its own.
func (set *settings) readCredentials() error {
	header, err := set.Secrets.ParseHeaders(set.Headers, set.LookupEnv)
	if err != nil {
		return &config.Error{Setting: set.setting("header"), Err: err}
	}
	params, err := set.Secrets.ParseParams(set.TokenParams, set.LookupEnv)
	if err != nil {
		return &config.Error{Setting: set.setting("token-param"), Err: err}
	}
	set.accept = header.Get("Accept")
	set.contentType = header.Get("Content-Type")
	header.Del("Accept")
	header.Del("Content-Type")
	set.auth = auth.Options{
		Lookup: set.LookupEnv, Name: set.Name, Names: set.Names, Scoped: set.ScopedEnv, Scopes: auth.ParseScopes(set.AuthScopes),
		Header: header, TokenURL: set.TokenURL, TokenScopes: set.Scopes, TokenParams: params,
		Login: set.Logins[set.Name], Secrets: set.Secrets, Spelling: set.Spelling(),
	}
	return nil
}

// findFolders checks the folders. The one for downloads may be missing, as it is made when first needed.
func (set *settings) findFolders() error {
	if info, err := os.Stat(set.UploadDir); set.UploadDir != "" && (err != nil || !info.IsDir()) {
		return fmt.Errorf("%s: %s is not a folder", set.setting("upload-dir"), set.UploadDir)
	}
	if info, err := os.Stat(set.DownloadDir); err == nil && !info.IsDir() {
		return fmt.Errorf("%s: %s is not a folder", set.setting("download-dir"), set.DownloadDir)
	}
	set.Folders = files.Folders{Upload: set.UploadDir, Download: set.DownloadDir, Cache: set.DownloadCache(), Ledger: cmp.Or(set.Ledger, &files.Ledger{})}
	for _, dir := range []*string{&set.Folders.Upload, &set.Folders.Download, &set.Folders.Cache} {
		if *dir == "" {
			continue
		}
		absolute, err := filepath.Abs(*dir)
		if err != nil {
			return err
		}
		*dir = absolute
	}
	return nil
}
