package api

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call"
	"github.com/apishelf/apishelf/internal/call/results"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
)

// A Gateway is how one of the script tools reaches the APIs, under the rules of a single call.
type Gateway struct {
	// Name is the tool's own, and MayWrite tells run_script from read_script.
	Name     string
	MayWrite bool
	// Reader and Writer are the names of the two script tools, or "" for one that is not offered.
	Reader, Writer string
	// Results may be nil, as for a process that gives one answer.
	Results *results.Store

	toolset *Toolset
	targets []*target
}

// A Call is one call whose API and operation have been found.
type Call struct {
	call.Input
	target *target
}

// scriptTools returns read_script and run_script, as far as they are configured and any API's policy allows them.
func (t *Toolset) scriptTools(s *snapshot) []tool.Tool {
	if t.opts.Scripts == nil {
		return nil
	}
	reader := t.gateway(s, false)
	writer := t.gateway(s, true)
	if slices.ContainsFunc(s.targets, func(target *target) bool { return reader.deniedBy(target) == "" }) {
		s.scriptReader = reader.Name
	}
	if slices.ContainsFunc(s.targets, func(target *target) bool { return writer.deniedBy(target) == "" && !target.client.Policy.ReadOnly }) {
		s.scriptWriter = writer.Name
	}
	var tools []tool.Tool
	for _, g := range []Gateway{reader, writer} {
		g.Reader = s.scriptReader
		g.Writer = s.scriptWriter
		if g.Name == g.Reader || g.Name == g.Writer {
			tools = append(tools, t.opts.Scripts(g))
		}
	}
	return tools
}

func (t *Toolset) gateway(s *snapshot, mayWrite bool) Gateway {
	name := ReadScript
	if mayWrite {
		name = RunScript
	}
	return Gateway{Name: t.freeName(s, name), MayWrite: mayWrite, Results: t.shared.Results, toolset: t, targets: s.targets}
}

// freeName adds a number to a script tool's name if an operation's tool has it.
func (t *Toolset) freeName(s *snapshot, name string) string {
	isTaken := func(name string) bool {
		return s.mode == config.Operations && slices.ContainsFunc(s.targets, func(target *target) bool {
			return slices.ContainsFunc(target.whole.Operations(), func(o *spec.Operation) bool { return target.toolName(o) == name })
		})
	}
	return prose.FirstFree(isTaken, t.prefix+name)
}

// deniers are the names in denyTools that rule this tool out. Whoever has denied a way to call must not gain a new one.
func (g Gateway) deniers() []string {
	prefix := g.toolset.prefix
	if g.MayWrite {
		return []string{g.Name, prefix + RunScript, prefix + CallEndpoint}
	}
	return []string{g.Name, prefix + ReadScript, prefix + ReadEndpoint}
}

// deniedBy returns the one of them that an API's policy has, or "".
func (g Gateway) deniedBy(target *target) string {
	names := g.deniers()
	if at := slices.IndexFunc(names, target.denies); at >= 0 {
		return names[at]
	}
	return ""
}

// Concurrency returns the most requests that any of the APIs takes at once.
func (g Gateway) Concurrency() int {
	most := 0
	for _, target := range g.targets {
		most = max(most, target.client.MaxConcurrency)
	}
	return most
}

// Prepare finds the call that the arguments of call_endpoint stand for.
func (g Gateway) Prepare(arguments jsontext.Value) (Call, error) {
	target, in, err := resolve(g.targets, arguments)
	if err != nil {
		return Call{}, err
	}
	if name := g.deniedBy(target); name != "" {
		return Call{}, target.refuse(name)
	}
	return Call{in, target}, nil
}

// Find is Prepare for an endpoint alone. With several APIs it may start with the name of one, as in "shop DELETE /items/{id}".
func (g Gateway) Find(endpoint string) (Call, error) {
	targets := g.targets
	first, rest, _ := strings.Cut(strings.TrimSpace(endpoint), " ")
	at := slices.IndexFunc(targets, func(target *target) bool { return target.name == strings.TrimSuffix(first, ":") })
	if at >= 0 && rest != "" && len(targets) > 1 {
		targets = targets[at : at+1]
		endpoint = strings.TrimSpace(rest)
	}
	target, match, err := findAmong(targets, endpoint)
	if err != nil && len(targets) > 1 {
		err = fmt.Errorf(`%w (here by its name in front, as in "%s POST /path")`, err, targets[0].name)
	}
	return Call{call.Input{Match: match}, target}, err
}

// Label puts the API's name before an endpoint if there are several APIs, as [Gateway.Find] reads it.
func (g Gateway) Label(c Call, endpoint string) string {
	if len(g.targets) > 1 {
		return c.target.name + " " + endpoint
	}
	return endpoint
}

// Send makes a call.
func (g Gateway) Send(ctx context.Context, c Call) (*Reply, error) {
	return g.toolset.call(ctx, c.target, c.Input)
}

// Covers reports whether a request for c's operation has every value that c's endpoint had filled in.
// Path is the request's, with its query.
func (c Call) Covers(path string) bool {
	if len(c.Path)+len(c.Query) == 0 {
		return true
	}
	sent, err := c.target.allowed.Find(c.Operation.Method + " " + path)
	for name, value := range c.Path {
		if sent.Path[name] != value {
			return false
		}
	}
	for name, values := range c.Query {
		if !slices.Equal(sent.Query[name], values) {
			return false
		}
	}
	return err == nil
}
