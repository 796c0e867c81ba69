package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/apishelf/apishelf/internal/app"
	"github.com/apishelf/apishelf/internal/call/login"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/config/shelf"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tools/api"
)

// An inspectedAPI is a saved API with what add and login have learnt by loading its spec.
type inspectedAPI struct {
	// NamedAPI has the variables and the defaults too.
	config.NamedAPI
	// Allowed has the operations that the policy allows. It is empty if the spec is behind a login.
	Allowed *spec.Spec
	summary api.Summary
	// isBehindLogin says that the spec's server gives it only to those who are signed in.
	isBehindLogin bool
	// wantsPassword says that its server has asked for Basic authentication.
	wantsPassword bool
	// loginErr, if set, says why the saved login could not be sent for it.
	loginErr error
}

// baseURLs returns where calls go. Until the spec says so, that is taken to be its own server.
func (f *inspectedAPI) baseURLs() []string {
	switch {
	case len(f.summary.BaseURLs) > 0:
		return f.summary.BaseURLs
	case f.isBehindLogin:
		return []string{cmp.Or(f.BaseURL, app.OriginOf(f.Spec))}
	default:
		return []string{cmp.Or(f.BaseURL, f.Allowed.Servers()[0])}
	}
}

func (f *inspectedAPI) origins() []string {
	var origins []string
	for _, base := range f.baseURLs() {
		if origin := app.OriginOf(base); origin != "" && !slices.Contains(origins, origin) {
			origins = append(origins, origin)
		}
	}
	return origins
}

// setUp is the work of add and login: it saves the flags, signs in if it must or is told how, and tries the result.
// Nothing is saved unless the spec loads or asks for a login.
func (p *program) setUp(ctx context.Context, name string, flags loginFlags, mustSignIn bool) error {
	settings, err := p.takeSavedFlags(name)
	if err != nil {
		return err
	}
	if err := flags.Check(); err != nil {
		return exitError{exitUsage, err}
	}
	hasCommand := slices.ContainsFunc(settings, func(v config.Value) bool { return v.Flag == "token-command" && v.Text != "" })
	if hasCommand && flags.NamesWay() {
		return usageError("--token-command is a way to sign in; give it without the flags of another")
	}
	p.setFlag("tools", string(config.Search))
	edit := shelf.Set(name, settings)
	preview, err := edit.Preview()
	if err != nil {
		return err
	}
	saved := preview.APIs[slices.Index(preview.APINames(), name)]
	found, err := p.inspect(ctx, saved)
	if err != nil {
		return err
	}
	if store, err := login.NewStore(name); err == nil && hasCommand && store.Exists() {
		if err := login.TryCommand(ctx, saved.TokenCommand); err != nil {
			return fmt.Errorf("%w; the login is as it was", err)
		}
	}
	// A login that fails changes no setting. A token command is the login itself, so it is saved first.
	signsInFirst := mustSignIn && !hasCommand
	if signsInFirst {
		if err := p.signIn(ctx, found, flags.Flags); err != nil {
			return err
		}
	}
	if len(settings) > 0 {
		if err := edit.Apply(ctx); err != nil {
			return err
		}
		p.printSaved(found)
	}
	lacksSpec := found.isBehindLogin || found.Allowed.WhyEmpty() != ""
	switch {
	case signsInFirst:
	case hasCommand || flags.NamesWay() || lacksSpec && p.terminal.in:
		err = p.signIn(ctx, found, flags.Flags)
	case lacksSpec:
		return p.print("Next: apishelf login " + name)
	case settings.Has("token-command"):
		err = deleteKeylessLogin(ctx, name)
	}
	if err != nil {
		return err
	}
	if lacksSpec {
		if err := p.inspectAgain(ctx, name); err != nil {
			return err
		}
	}
	return p.print("Next: " + p.probeSaved(ctx, name, flags.NoProbe))
}

// inspect loads an API's spec.
func (p *program) inspect(ctx context.Context, saved config.NamedAPI) (*inspectedAPI, error) {
	found := &inspectedAPI{Allowed: spec.Empty()}
	// These are for calls, and may name variables that only the MCP client sets.
	loadable := saved
	loadable.Headers = nil
	loadable.TokenParams = nil
	err := p.withAPI(loadable, func(a *app.App) (err error) {
		found.NamedAPI, err = a.Complete(saved)
		config.SetDefaults(&found.NamedAPI)
		if err == nil {
			err = a.Open(ctx)
			found.wantsPassword = err != nil && a.SpecWantsPassword(saved.Name)
		}
		if err == nil {
			found.summary = a.API.Summaries()[0]
			found.Allowed = found.summary.Allowed
		}
		return err
	})
	if errors.Is(err, login.ErrUnusable) {
		found.loginErr = err
	}
	found.isBehindLogin = (found.loginErr != nil || errors.Is(err, source.ErrNeedsLogin)) && source.IsURL(saved.Spec)
	if found.isBehindLogin {
		return found, nil
	}
	return found, err
}

// inspectAgain loads a spec that was withheld before the user signed in.
func (p *program) inspectAgain(ctx context.Context, name string) error {
	saved, err := config.SavedAPI(name)
	if err != nil {
		return err
	}
	found, err := p.inspect(ctx, saved)
	if err := cmp.Or(err, found.loginErr); err != nil {
		return fmt.Errorf("the login is saved, but the spec does not load: %w", err)
	}
	if found.isBehindLogin {
		return fmt.Errorf("the login is saved, but %s still refuses to give the spec; check the credential, and run 'apishelf login %s' again. "+
			"For a password add --username, and for a key in a header of its own --token-header", app.OriginOf(saved.Spec), name)
	}
	p.printSaved(found)
	return p.extendLogin(ctx, found)
}

// withAPI runs a command on an app that is for one API, and not open yet.
func (p *program) withAPI(saved config.NamedAPI, run func(*app.App) error) error {
	a, err := p.newApp(true)
	if err != nil {
		return err
	}
	defer a.Close()
	a.Settings.APIs = []config.NamedAPI{saved}
	return run(a)
}

func (p *program) printSaved(found *inspectedAPI) {
	file, _ := config.ShelfFile() // The edit has been saved there.
	if found.isBehindLogin {
		_ = p.print(fmt.Sprintf("Saved %s in %s. Its spec is behind a login, which its calls will use too.", found.Name, file))
		return
	}
	s := found.summary.Spec
	operations := prose.Count(s.Count(), "operation")
	if allowed := found.Allowed.Count(); allowed < s.Count() {
		operations += fmt.Sprintf(", %d allowed", allowed)
	}
	_ = p.print(fmt.Sprintf("Saved %s in %s.\n  %s %s (%s), %s\n  spec: %s\n  base URL: %s", found.Name, file,
		prose.Clip(s.Title, 100), prose.Clip(s.Version, 40), s.Format, operations,
		source.Redact(s.Bundle.Root.Location), cmp.Or(source.Redact(found.baseURLs()[0]), "none")))
	if info, err := os.Stat(found.Name); err == nil && !info.IsDir() {
		p.tell("warning: in this folder the name %s means the file of that name", found.Name)
	}
}

// probeSaved probes a saved API, and returns the command to run next. What goes wrong is only a warning.
func (p *program) probeSaved(ctx context.Context, name string, noProbe bool) string {
	next := "apishelf client-config claude-code --shelf"
	saved, err := config.SavedAPI(name)
	if err == nil {
		err = p.withAPI(saved, func(a *app.App) error {
			if err := a.Open(ctx); err != nil {
				return err
			}
			next = cmp.Or(p.nextCommand(ctx, a, noProbe), next)
			return nil
		})
	}
	if err != nil {
		p.tell("warning: %v", err)
		return "apishelf doctor --spec " + name + " --probe"
	}
	return next
}

// nextCommand returns the command that an API needs before it can be used, or "".
func (p *program) nextCommand(ctx context.Context, a *app.App, noProbe bool) string {
	summary := a.API.Summaries()[0]
	for _, warning := range a.API.Warnings() {
		p.tell("warning: %s", warning)
	}
	if notice := cmp.Or(summary.Stale, summary.Spec.WhyEmpty()); notice != "" {
		p.tell("warning: %s", notice)
	}
	if len(summary.BaseURLs) == 0 && summary.NoBaseURL != nil {
		p.tell("warning: %v", summary.NoBaseURL)
		return "apishelf add " + summary.Name + " --server-url URL"
	}
	var probe app.Probe
	if !noProbe {
		probe = a.Probe(ctx, summary)
		if probe.IsProblem {
			p.tell("warning: %s", probe.Finding)
		} else {
			_ = p.print("Probe: " + probe.Finding + ".")
		}
	}
	isSignedIn := probe.IsSigned || a.SignIn(summary).IsSet
	switch {
	case probe.BaseURL != "":
		return "apishelf add " + summary.Name + " --server-url " + shellquote.Join(probe.BaseURL)
	case probe.Status == http.StatusUnauthorized, !isSignedIn && (probe.IsRefused() || len(summary.Spec.Schemes) > 0):
		return "apishelf login " + summary.Name
	case probe.IsProblem && !probe.IsRefused():
		return "apishelf doctor --spec " + summary.Name + " --probe"
	}
	return ""
}
