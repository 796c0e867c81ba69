package api

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/api/toolname"
)

// A snapshot is what is served for one version of each spec. It is never modified.
type snapshot struct {
	targets []*target

	mode   config.Mode
	reason string
	set    tool.Set
	// searchTools are those of search mode, without their middleware.
	searchTools []tool.Tool
	// scriptReader and scriptWriter are the names of the script tools, or "" for one that is not offered.
	scriptReader, scriptWriter string
}

// A target is one version of a service's spec, with the client that calls it.
type target struct {
	Service
	name string
	// whole is the spec with custom descriptions applied. allowed has only what the policy allows.
	whole, allowed *spec.Spec
	client         *call.Client
	// toolName names an operation for policies, transforms and descriptions. listedName is what clients
	// see, and differs only under a lower limit on its length.
	toolName, listedName func(*spec.Operation) string
	// byTool returns the allowed operation that has either name, or nil.
	byTool func(name string) *spec.Operation
}

// newSnapshot carries the clients of an earlier snapshot over, if there is one.
func (t *Toolset) newSnapshot(services []Service, earlier *snapshot) (*snapshot, error) {
	s := &snapshot{}
	specs := t.withDescriptions(distinctSpecs(services))
	listedStyle, err := t.style.Within(services[0].Settings.MaxNameLength, t.spelling)
	if err != nil {
		return nil, err
	}
	toolName := t.namer(t.style, specs)
	listedName := toolName
	if listedStyle != t.style {
		listedName = t.namer(listedStyle, specs)
	}
	for i, service := range services {
		target := &target{Service: service, name: service.Settings.Name, whole: specs[i], toolName: toolName, listedName: listedName}
		if earlier == nil || earlier.targets[i].Spec == nil {
			target.client, err = t.newClient(target)
		} else {
			target.client, err = earlier.targets[i].client.Reload(target.whole, toolName)
		}
		if err != nil && len(services) > 1 {
			err = fmt.Errorf("%s: %w", target.name, err)
		}
		if err != nil {
			return nil, err
		}
		target.client.ListedName = listedName
		target.allowed = target.whole.Filter(target.client.Shows)
		target.byTool = target.indexByName()
		s.targets = append(s.targets, target)
	}
	t.pickTools(s)
	s.set.Instructions = s.instructions(t.prefix)
	s.set.Resources = s.resources()
	return s, nil
}

func (t *Toolset) newClient(target *target) (*call.Client, error) {
	settings := target.Settings
	settings.Policy.AllowTools = t.withPrefix(settings.Policy.AllowTools, false)
	settings.Policy.DenyTools = t.withPrefix(settings.Policy.DenyTools, true)
	return call.New(target.whole, target.toolName, settings, t.shared)
}

// withPrefix lets a policy's patterns leave out the prefix of the tools' names. An allow pattern is kept
// unprefixed only if it starts with the prefix: otherwise "pet*" would allow every tool under "petstore_".
func (t *Toolset) withPrefix(patterns []string, denies bool) []string {
	var all []string
	for _, pattern := range patterns {
		if t.prefix != "" && !call.IsIDPattern(pattern) {
			all = append(all, t.prefix+pattern)
		}
		if denies || call.IsIDPattern(pattern) || strings.HasPrefix(pattern, t.prefix) {
			all = append(all, pattern)
		}
	}
	return all
}

// distinctSpecs returns each service's spec, copied if an earlier service has the same one, as when one file
// is served for two environments. Tool names are keyed by operation, so services cannot share operations.
func distinctSpecs(services []Service) []*spec.Spec {
	var specs []*spec.Spec
	for _, service := range services {
		s := service.Spec
		if s == nil {
			s = spec.Empty()
		} else if slices.Contains(specs, s) {
			s = s.Redescribe(func(*spec.Operation) string { return "" })
		}
		specs = append(specs, s)
	}
	return specs
}

// namer returns a look-up of names that assigns them on first use. It covers the operations that policy
// rules out too, so that no name depends on the policy.
func (t *Toolset) namer(style toolname.Style, specs []*spec.Spec) func(*spec.Operation) string {
	names := sync.OnceValue(func() map[*spec.Operation]string {
		services := make([]toolname.Service, len(specs))
		for i, s := range specs {
			visible := slices.DeleteFunc(slices.Clone(s.Operations()), func(o *spec.Operation) bool { return o.Hidden })
			services[i] = toolname.Service{Name: t.shared.Names[i], Operations: visible}
		}
		return style.Assign(services, t.prefix+QueryResult)
	})
	return func(o *spec.Operation) string { return names()[o] }
}

// indexByName returns a look-up that builds its index on first use.
func (target *target) indexByName() func(string) *spec.Operation {
	index := sync.OnceValue(func() map[string]*spec.Operation {
		byName := make(map[string]*spec.Operation, target.allowed.Count())
		for _, o := range target.allowed.Operations() {
			byName[target.toolName(o)] = o
			byName[target.listedName(o)] = o
		}
		return byName
	})
	return func(name string) *spec.Operation { return index()[name] }
}

// denies reports whether denyTools has the exact name of a fixed tool. Wildcards match only operations.
func (target *target) denies(toolName string) bool {
	return slices.Contains(target.client.Policy.DenyTools, toolName)
}

func (target *target) refuse(toolName string) error {
	return fmt.Errorf("refused by policy: %s is ruled out for %s by its denyTools", toolName, target.name)
}

// stale returns the notice that the spec is an earlier copy, or "".
func (target *target) stale() string {
	if target.Stale == nil {
		return ""
	}
	return target.Stale()
}

// recheckOnMiss is the middleware that refetches the specs when a call names an unknown endpoint, and
// then repeats the call. That is safe, since the first try sent nothing.
func (t *Toolset) recheckOnMiss(missed tool.Tool) tool.Handler {
	return func(ctx context.Context, arguments jsontext.Value) (tool.Answer, error) {
		answer, err := missed.Run(ctx, arguments)
		if _, isMiss := errors.AsType[*spec.MissError](err); !isMiss || t.opts.Recheck == nil {
			return answer, err
		}
		t.opts.Recheck(ctx)
		again, ok := tool.Named(t.current.Load().searchTools, missed.Name)
		if !ok {
			again = missed
		}
		return again.Run(ctx, arguments)
	}
}
