package explore

import (
	"context"
	"strings"

	"github.com/apishelf/apishelf/internal/spec"
	"github.com/apishelf/apishelf/internal/tool"
)

// An API is a spec that the server was started with.
type API struct {
	Name string
	// Spec is filtered to the operations that policy allows.
	Spec *spec.Spec
	// ByTool, if set, returns the allowed operation that has a tool name, or nil.
	ByTool func(name string) *spec.Operation
	// Stale, if set, is the notice that the spec is an earlier copy.
	Stale string
}

// SearchTools returns search_spec, analyze_tags, list_endpoints, get_endpoint and get_schema for the
// given specs. It does no work on them until a tool is called; call it again when one reloads.
func SearchTools(given []API, opts Options) []tool.Tool {
	e := &explorer{Options: opts, base: tool.Definition{Hints: tool.Hints{ReadOnly: true}, Omit: []string{"url", "api"}}}
	var names, notices []string
	views, every := map[string]view{}, view{}
	for _, g := range given {
		a, stale := newAPI(g.Spec), g.Stale
		a.byTool = g.ByTool
		if len(given) > 1 {
			a.name = g.Name
		}
		if stale != "" {
			stale = a.label() + stale
			notices = append(notices, stale)
		}
		names, every.apis = append(names, g.Name), append(every.apis, a)
		views[g.Name] = view{[]*api{a}, stale}
	}
	every.stale = strings.Join(notices, "; ")
	views[""] = every
	if len(given) > 1 {
		e.base.Omit, e.base.Choices = []string{"url"}, map[string][]string{"api": names}
	}
	e.open = func(_ context.Context, s scope) (view, error) { return views[s.API], nil }
	return []tool.Tool{e.searchSpec(), e.analyzeTags(), e.listEndpoints(), e.getEndpoint(), e.getSchema()}
}

// label goes before what is said about one of several specs.
func (a *api) label() string {
	if a.name == "" {
		return ""
	}
	return a.name + ": "
}
