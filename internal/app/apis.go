package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/registry"
	"github.com/apishelf/apishelf/internal/sandbox/transform"
	"github.com/apishelf/apishelf/internal/sandbox/worker"
	"github.com/apishelf/apishelf/internal/tools/api"
	"github.com/apishelf/apishelf/internal/tools/scripts"
)

// A calledAPI is a spec to be called, from the settings or from a library.
type calledAPI struct {
	// Spec is empty for a library's spec, which comes with its source.
	config.NamedAPI
	source registry.Source
	feed   *registry.Feed
	// isOptional says that the server starts without it, if it must.
	isOptional bool
}

func (a *App) addAPIs(ctx context.Context) error {
	isConfigured := a.NamesSpecs() || a.Libraries.Calls()
	if !a.serves("api", isConfigured) {
		return nil
	}
	if !isConfigured {
		return toolsetsError(`api needs a --spec, or "apis" or a schema source with "call": true in a --config`)
	}
	all, err := a.findAPIs(ctx)
	if err != nil {
		return err
	}
	services, err := a.loadServices(ctx, all)
	if err != nil {
		return err
	}
	opts := api.Options{
		Secrets: a.Secrets, UserAgent: "apishelf/" + a.Version, Logins: a.logins,
		Once: a.Once, Reading: a.endpointOptions(), Recheck: a.Registry.Recheck,
		Scripts: scripts.Tools(scripts.Options{Scripts: a.Settings.Scripts, Workers: a.Common.MaxWorkers, Logger: a.Log, Console: a.Console}),
	}
	if a.Settings.Hosting.Sessions.Stateless {
		opts.ResultsDir = a.CacheDir()
	}
	a.API, err = api.New(services, opts)
	return err
}

// loadServices leaves out, with a problem noted, each optional API whose settings cannot be used.
func (a *App) loadServices(ctx context.Context, all []*calledAPI) ([]api.Service, error) {
	// All the downloads start before any is waited for.
	failures := make([]error, len(all))
	for i, c := range all {
		failures[i] = a.startLoading(c)
	}
	var services []api.Service
	transforms := transform.NewPool(a.Common.MaxWorkers)
	for i, c := range all {
		var service api.Service
		err := failures[i]
		if err == nil {
			service, err = a.newService(ctx, c, transforms)
		}
		switch {
		case err == nil:
			services = append(services, service)
		case c.isOptional && ctx.Err() == nil:
			a.Log.Warn("leaving out an API", "spec", c.Name, "error", err)
			a.Problems = append(a.Problems, fmt.Errorf("%s is left out: %w", c.Name, err))
		default:
			return nil, err
		}
	}
	if len(services) == 0 && len(a.Problems) > 0 {
		return nil, errors.Join(a.Problems...)
	}
	return services, nil
}

// NamesSpecs reports whether --spec, the shelf or "apis" names a spec.
func (a *App) NamesSpecs() bool { return len(a.Settings.Specs)+len(a.Settings.APIs) > 0 }

// findAPIs names the specs, and writes the flags over each one's own settings.
func (a *App) findAPIs(ctx context.Context) ([]*calledAPI, error) {
	callables, problems := a.Libraries.Callables(ctx)
	for _, problem := range problems {
		a.Notes = append(a.Notes, problem.Error())
	}
	var choices [][]string
	for _, c := range callables {
		choices = append(choices, c.Names)
	}
	named, libraryNames, err := a.Settings.NameAPIs(choices)
	if err != nil {
		return nil, err
	}
	var all []*calledAPI
	scope := config.Scope{Fetched: a.Settings.URLSources()}
	for _, n := range named {
		all = append(all, &calledAPI{NamedAPI: n, isOptional: a.Settings.Shelf && n.Saved != nil})
		scope.Called = append(scope.Called, n.Name)
		scope.Fetched = append(scope.Fetched, n.Name)
	}
	for i, c := range callables {
		c.Settings.Name = libraryNames[i]
		all = append(all, &calledAPI{NamedAPI: config.NamedAPI{Served: c.Settings}, source: c.Source})
	}
	scope.Called = append(scope.Called, libraryNames...)
	if err := a.Settings.Hosting.Sessions.CheckForwards(scope.Called); err != nil && a.IsRemote() {
		return nil, err
	}
	for _, c := range all {
		scope.Name = c.Name
		if err := config.Apply(a.Layer, &c.Served, scope); err != nil {
			return nil, err
		}
		config.SetDefaults(&c.Served)
		c.Validation = cmp.Or(c.Validation, config.DefaultValidation(a.IsRemote()))
		if !a.IsRemote() {
			c.SaveInCache(a.CacheDir())
		}
		c.LookupEnv = os.LookupEnv
		c.Logger = a.Log
		// A variable that names no API stays ambiguous when all but one are left out.
		c.ScopedEnv = len(all) > 1
		a.settingsOf[c.Name] = c.Served
	}
	return all, nil
}

// startLoading starts to load a spec that has a location, with the client that its calls will use.
func (a *App) startLoading(c *calledAPI) error {
	if c.source != nil {
		// A library's spec is not saved, so it has at most a token command, which needs no client.
		signedIn, err := a.loginOf(c.NamedAPI, nil)
		a.keepLogin(c.Name, signedIn)
		return err
	}
	request, signedIn, err := a.specRequest(c.NamedAPI)
	if err != nil {
		return err
	}
	c.HTTPClient = request.Client
	if c.isOptional {
		// Mistakes in the settings show without a spec, and later would stop every API.
		if _, err := api.New([]api.Service{{Settings: c.API}}, api.Options{Secrets: a.Secrets, Once: true}); err != nil {
			return err
		}
	}
	a.keepLogin(c.Name, signedIn)
	c.feed, err = a.Registry.FollowSpec(request, c.Watch)
	c.source = c.feed
	return err
}

func (a *App) newService(ctx context.Context, c *calledAPI, transforms *worker.Pool) (api.Service, error) {
	service := api.Service{Settings: c.API}
	if c.Transform != "" {
		limits := worker.Limits{Time: c.TransformTimeout, Memory: int64(c.TransformMemoryMB) << 20}
		module, err := transform.Load(ctx, c.Transform, transform.Options{Pool: transforms, Limits: limits, Logger: a.Log})
		if err != nil {
			return service, err
		}
		service.Transform = module.Apply
	}
	// An optional spec may arrive after the start, by a reload.
	if c.feed != nil && (!c.isOptional || a.Once) {
		if _, err := c.feed.Wait(ctx, source.Forever); err != nil && !c.isOptional {
			return service, err
		}
	}
	entry, s := a.Registry.Add(ctx, c.Name, c.source)
	service.Spec = s
	service.Stale = entry.Stale
	if s == nil && c.feed != nil {
		service.Stale = func() string {
			if c.feed.Latest() != nil {
				return entry.Stale()
			}
			return "document that has not loaded yet: " + cmp.Or(c.feed.Err(), errors.New("no answer yet")).Error()
		}
	}
	return service, nil
}

// ErrStrict starts the error for a spec that --strict refuses.
var ErrStrict = errors.New("--strict refuses")

// CheckStrictly refuses the specs that have lint errors or warnings, where their settings ask for that.
func (a *App) CheckStrictly() error {
	if a.API == nil {
		return nil
	}
	for _, summary := range a.API.Summaries() {
		if summary.IsAwaited {
			continue
		}
		if err := CheckStrictly(a.settingsOf[summary.Name], summary.Spec); err != nil {
			return err
		}
	}
	return nil
}

// IsStrict reports whether warnings count as mistakes in the spec with a name.
func (a *App) IsStrict(name string) bool { return a.settingsOf[name].Strict }

// CheckStrictly is [App.CheckStrictly] for one spec.
func CheckStrictly(settings config.Served, s *spec.Spec) error {
	if !settings.Strict {
		return nil
	}
	var faults []error
	for _, d := range s.Lint() {
		if d.Fails(true) {
			faults = append(faults, errors.New(d.String()))
		}
	}
	if len(faults) == 0 {
		return nil
	}
	return fmt.Errorf("%w %s:\n%w", ErrStrict, settings.Name, errors.Join(faults...))
}
