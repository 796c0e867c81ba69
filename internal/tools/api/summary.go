package api

import (
	"context"
	"fmt"
	"slices"

	"github.com/apishelf/apishelf/internal/call"
	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/tool"
)

// An Entry describes an operation that can be called. In search mode no tool has its name, but
// call_endpoint accepts the name and the policy's patterns match it.
type Entry struct {
	Name        string   `json:"name"`
	Method      string   `json:"method"`
	Path        string   `json:"path"`
	Description string   `json:"description"`
	Tags        []string `json:"tags"`

	Operation *spec.Operation `json:"-"`
}

// Entries returns the allowed operations of all the specs, in order.
func (t *Toolset) Entries() []Entry {
	var entries []Entry
	for _, target := range t.current.Load().targets {
		entries = append(entries, target.entries()...)
	}
	return entries
}

func (target *target) entries() []Entry {
	entries := make([]Entry, target.allowed.Count())
	for i, o := range target.allowed.Operations() {
		entries[i] = Entry{Name: target.listedName(o), Method: o.Method, Path: o.Path, Description: describe(o), Tags: o.Tags, Operation: o}
	}
	return entries
}

// A Summary says how one spec is served.
type Summary struct {
	Name string
	// Spec is the whole spec, and Allowed its view after the policy.
	Spec, Allowed *spec.Spec
	// IsAwaited says that the spec's source has never been up, so that Spec is empty.
	IsAwaited bool
	// Stale is the notice that the spec is an earlier copy, or "".
	Stale string
	// BaseURLs are where its calls go. NoBaseURL, if set, says why some cannot be made.
	BaseURLs  []string
	NoBaseURL error
	// Variables are those from which its credentials are read.
	Variables []auth.Variable
}

// Summaries describes each spec, in order.
func (t *Toolset) Summaries() []Summary {
	var summaries []Summary
	for _, target := range t.current.Load().targets {
		summary := Summary{
			Name: target.name, Spec: target.whole, Allowed: target.allowed,
			IsAwaited: target.Spec == nil, Stale: target.stale(), Variables: target.client.Variables(),
		}
		summary.BaseURLs, summary.NoBaseURL = target.client.BaseURLs()
		summaries = append(summaries, summary)
	}
	return summaries
}

// Warnings returns what is probably a mistake in the settings, though the tools work with it.
// It says nothing of the deny patterns that are known to be right.
func (t *Toolset) Warnings(known ...string) []string {
	var warnings []string
	if unused := t.unusedDescriptions(); len(unused) > 0 {
		warnings = append(warnings, t.spelling.Of("descriptions")+": no operationId or tool is called "+suggest.List(unused, 10))
	}
	s := t.current.Load()
	// A pattern from a flag applies to every service, so a match in any one of them is enough.
	var patterns []string
	matched := map[string]bool{}
	for _, target := range s.targets {
		for _, pattern := range target.Settings.Policy.DenyTools {
			patterns = append(patterns, pattern)
			matched[pattern] = matched[pattern] || target.Spec == nil || slices.Contains(known, pattern) || t.deniesAnything(s, target, pattern)
		}
		if all := target.whole.Count(); all > 0 && target.allowed.Count() == 0 {
			warnings = append(warnings, fmt.Sprintf("%s: the policy allows none of %s; check its tags, methods, paths and patterns",
				target.name, prose.Count(all, "operation")))
		}
	}
	for _, pattern := range patterns {
		if !matched[pattern] {
			warnings = append(warnings, fmt.Sprintf("%s: %s matches no tool's name, so it denies nothing", t.spelling.Of("deny-tools"), pattern))
			matched[pattern] = true
		}
	}
	return warnings
}

// deniesAnything reports whether a pattern means any of the target's operations, allowed or not, or a fixed tool.
func (t *Toolset) deniesAnything(s *snapshot, target *target, pattern string) bool {
	for _, spelled := range t.withPrefix([]string{pattern}, true) {
		compiled := call.NewToolPattern(spelled)
		isNamed := func(o *spec.Operation) bool {
			return compiled.Names(o, target.toolName) || compiled.Names(o, target.listedName)
		}
		if slices.ContainsFunc(target.whole.Operations(), isNamed) {
			return true
		}
		if s.mode == config.Search {
			if _, isFixed := tool.Named(t.searchTools(s.targets, s.targets), spelled); isFixed {
				return true
			}
		}
		if t.opts.Scripts != nil && slices.Contains(slices.Concat(t.gateway(s, false).deniers(), t.gateway(s, true).deniers()), spelled) {
			return true
		}
	}
	return false
}

// Probe calls an operation of the spec with a name, with no arguments. IsSigned says that a credential goes with it.
func (t *Toolset) Probe(ctx context.Context, name string, op *spec.Operation) (_ call.Outcome, isSigned bool, _ error) {
	client := t.current.Load().targets[slices.Index(t.shared.Names, name)].client
	outcome, err := client.Call(ctx, call.Input{Match: spec.Match{Operation: op}, NoRetries: true})
	return outcome, client.Supplied(op, nil).IsSigned(), err
}
