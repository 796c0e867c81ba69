// Package api is the toolset that calls APIs. It serves either one tool for each operation, or
// read_endpoint and call_endpoint for all of them, and query_result in both modes. It also picks the
// mode and makes the resources and instructions. Package call sends each request; a [Reply] is the result.
package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/apishelf/apishelf/internal/call"
	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/files"
	"github.com/apishelf/apishelf/internal/call/results"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/sandbox"
	"github.com/apishelf/apishelf/internal/sandbox/query"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/api/toolname"
	"github.com/apishelf/apishelf/internal/tools/endpoints"
)

// The names of the fixed tools, before any prefix.
const (
	ReadEndpoint = "read_endpoint"
	CallEndpoint = "call_endpoint"
	QueryResult  = "query_result"
	ReadScript   = "read_script"
	RunScript    = "run_script"
)

// A Service is a spec to serve, with its settings.
type Service struct {
	// Settings must have a name. Those that no config file can give, such as the mode, are taken from the first service.
	Settings config.API
	// Spec is the whole spec, which the policy filters. It is nil while its source has never been up:
	// the first reload then counts as the start, and sets the origins that get credentials.
	Spec *spec.Spec
	// Stale, if set, returns the notice that the spec is an earlier copy, or "".
	Stale func() string
	// Transform, if set, rewrites every response body.
	Transform sandbox.Transform
}

// Options are what all the services share. The zero value is usable.
type Options struct {
	// Secrets collects every credential, for masking.
	Secrets   *auth.Secrets
	UserAgent string
	// Logins has the login of each service that has one, by name.
	Logins map[string]auth.Login
	// ResultsDir, if set, is a cache folder through which replicas share their results.
	ResultsDir string
	// Once says that the process ends after one call, so that no result gets a handle.
	Once bool
	// Reading sets the defaults of the tools that read a spec.
	Reading endpoints.Options
	// Recheck, if set, is called when a call names an endpoint that no spec has. It asks the specs'
	// sources for newer versions, and reloads those that it gets.
	Recheck func(context.Context)
	// Scripts, if set, makes a script tool. A program that leaves it out links no JavaScript.
	Scripts func(Gateway) tool.Tool
}

// A Toolset serves some specs, through any number of reloads. It is safe for concurrent use.
type Toolset struct {
	opts  Options
	mode  config.Mode
	style toolname.Style
	// prefix goes before the name of each fixed tool.
	prefix   string
	spelling config.Spelling
	shared   call.Shared
	queries  *query.Runner
	// descriptions has one map for each service, from operationId or tool name to a custom description.
	descriptions []map[string]string

	reloading sync.Mutex
	current   atomic.Pointer[snapshot]
}

// New returns the toolset of one or more specs. In search mode it reads no operation's detail.
func New(services []Service, opts Options) (*Toolset, error) {
	if len(services) == 0 {
		return nil, errors.New("no spec to serve; give one with --spec")
	}
	first := services[0].Settings
	config.SetDefaults(&first)
	t := &Toolset{
		opts: opts, mode: first.Mode, spelling: first.Spelling(),
		style:   toolname.Style{Prefix: first.Prefix, Template: first.NameTemplate, Separator: first.NameSeparator},
		shared:  call.Shared{Secrets: cmp.Or(opts.Secrets, &auth.Secrets{}), Ledger: &files.Ledger{}, Logins: opts.Logins, UserAgent: opts.UserAgent},
		queries: query.NewRunner(first.MaxWorkers),
	}
	if err := t.style.Check(t.spelling); err != nil {
		return nil, err
	}
	t.prefix = t.style.Builtin("")
	t.opts.Reading.Prefix = t.prefix
	t.opts.Reading.JSON = first.WantsJSON()
	if !opts.Once {
		t.shared.Results = results.New(results.Options{
			TTL: first.ResultTTL, MaxBytes: first.MaxStoredMB << 20, CacheDir: opts.ResultsDir, Logger: first.Logger, Spelling: t.spelling,
		})
	}
	for _, service := range services {
		descriptions, err := readDescriptions(service.Settings.Descriptions)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.spelling.Of("descriptions"), err)
		}
		t.descriptions = append(t.descriptions, descriptions)
		t.shared.Names = append(t.shared.Names, service.Settings.Name)
	}
	initial, err := t.newSnapshot(services, nil)
	t.current.Store(initial)
	return t, err
}

// Set returns what is served now.
func (t *Toolset) Set() tool.Set { return t.current.Load().set }

// Mode returns the mode in use, which is never [config.Auto], and a phrase that says why.
func (t *Toolset) Mode() (mode config.Mode, reason string) {
	s := t.current.Load()
	return s.mode, s.reason
}

// Reload replaces the spec of the service with a name. Stored results and tokens are kept, and credentials
// still go only to the origins that the first version had.
//
// Publish is given the new set, one reload at a time. If it fails, the old set stays.
func (t *Toolset) Reload(name string, s *spec.Spec, publish func(tool.Set) error) error {
	t.reloading.Lock()
	defer t.reloading.Unlock()
	earlier := t.current.Load()
	var services []Service
	for _, target := range earlier.targets {
		services = append(services, target.Service)
	}
	at := slices.Index(t.shared.Names, name)
	if at < 0 {
		return fmt.Errorf("no spec is called %q", name)
	}
	services[at].Spec = s
	next, err := t.newSnapshot(services, earlier)
	if err != nil {
		return err
	}
	if err := publish(next.set); err != nil {
		return err
	}
	t.current.Store(next)
	return nil
}
