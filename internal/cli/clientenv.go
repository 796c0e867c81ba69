package cli

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/text/subset"
)

// An environment is what a server needs of its variables. Some clients give it almost none unasked.
type environment struct {
	// secrets are only ever referred to.
	secrets []string
	// session are those that may change between logins, and so are referred to where the client can do that.
	session []string
	// fixed are written out, since a client that starts from the desktop has not read the shell's profile.
	fixed map[string]string
	// mayLackCredential says that the APIs can get a credential only from a variable.
	mayLackCredential bool
}

// neededEnvironment returns the variables that the settings refer to, and those that are set now and would be read.
func neededEnvironment(layer config.Layer, settings *config.Server, apis []servedAPI) *environment {
	e := &environment{fixed: map[string]string{}}
	e.session = whichAreSet("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR")
	// A proxy's address may begin with a login.
	e.secrets = subset.Of(e.session, func(name string) bool { return strings.Contains(os.Getenv(name), "@") })
	for _, s := range config.Flags[config.Served]() {
		for _, v := range layer {
			if v.Flag == s.Flag && takesReferences(s) {
				e.addReferences(v.Text)
			}
		}
	}
	var names []string
	for _, api := range apis {
		names = append(names, api.Name)
	}
	common, _ := layer.Common() // It has been checked.
	runsCommand := layer.Has("token-command")
	hasSaved := settings.Shelf
	for _, api := range apis {
		e.addReferences(slices.Concat(api.Headers, api.SpecHeaders, api.TokenParams)...)
		e.addCredentials(api, names, common.AuthScopes)
		runsCommand = runsCommand || api.TokenCommand != ""
		hasSaved = hasSaved || api.Saved != nil
	}
	for _, lib := range settings.Libraries {
		for _, src := range lib.Sources {
			e.addSource(src, common.AuthScopes)
		}
	}
	// A token command such as gh keeps its own login in the same places.
	if hasSaved || runsCommand {
		for _, name := range whichAreSet("XDG_CONFIG_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA") {
			e.fixed[name] = os.Getenv(name)
		}
		e.session = append(e.session, whichAreSet("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR")...)
	}
	if runsCommand {
		e.session = append(e.session, whichAreSet("PATH")...)
	}
	e.mayLackCredential = len(apis) > 0 && !hasSaved && !runsCommand
	return e
}

func (e *environment) addSource(src config.Source, commonScopes []string) {
	own := src.Settings
	e.addReferences(slices.Concat(own.Headers, own.SpecHeaders, own.TokenParams)...)
	if src.Call {
		own.Name = auth.AnyName
		e.addCredentials(servedAPI{NamedAPI: config.NamedAPI{Served: own}}, nil, commonScopes)
	}
	if src.Type == config.GitType {
		e.secrets = append(e.secrets, whichAreSet("GITHUB_TOKEN")...)
		e.session = append(e.session, whichAreSet("SSH_AUTH_SOCK")...)
	}
}

func whichAreSet(variables ...string) []string {
	return slices.DeleteFunc(variables, func(name string) bool { return os.Getenv(name) == "" })
}

// takesReferences reports whether the server replaces ${NAME} in a setting.
func takesReferences(s config.Setting) bool { return s.Form() == "header" || s.Form() == "pair" }

func (e *environment) addReferences(texts ...string) {
	for _, match := range regexp.MustCompile(`\$\{([^}\n]+)\}`).FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		e.secrets = append(e.secrets, match[1])
	}
}

func (e *environment) addCredentials(api servedAPI, allNames, commonScopes []string) {
	opts := auth.Options{Name: api.Name, Names: allNames, Scopes: auth.ParseScopes(slices.Concat(api.AuthScopes, commonScopes))}
	var variables []string
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		variables = append(variables, name)
	}
	e.secrets = append(e.secrets, whichAreSet(auth.VariablesAmong(variables, api.model, opts)...)...)
}

// writeTo puts the variables into a server's entry in the client's own way. It returns those that the user must fill in.
func (e *environment) writeTo(server *clientServer, c client) (blanks []string) {
	server.Env = e.fixed
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(e.secrets, e.session)))) {
		switch {
		case c.isTOML:
			server.passed = append(server.passed, name)
		case c.reference != "":
			server.Env[name] = fmt.Sprintf(c.reference, name)
		case slices.Contains(e.secrets, name):
			// An empty variable counts as unset, where any other placeholder would be sent as a credential.
			server.Env[name] = ""
			blanks = append(blanks, name)
		default:
			server.Env[name] = os.Getenv(name)
		}
	}
	return blanks
}
