// Package explore holds the tools that read a spec without calling its API.
//
// The same tools serve two settings. [Tools] reads whichever spec a call names by its url, and
// [SearchTools] reads the specs that the server was started with.
package explore

import (
	"context"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/finder"
	"github.com/apishelf/apishelf/internal/notation"
	"github.com/apishelf/apishelf/internal/spec"
	"github.com/apishelf/apishelf/internal/tool"
)

// Options set the defaults of the tools. The zero value gives those that the tools describe.
type Options struct {
	// JSON makes json the default format, in place of toon.
	JSON bool
	// Limit, if set, is the default limit of lists and searches alike. 0 is no limit.
	Limit *int
	// Prefix goes before every tool's name.
	Prefix string
}

// An explorer is what the tools of one setting share.
type explorer struct {
	Options
	// open returns the specs that a call is about.
	open func(context.Context, scope) (view, error)
	// base holds what all definitions have in common in this setting.
	base tool.Definition
	// showServer is off where the server makes the calls, and may have been given another base URL.
	showServer bool
}

// scope holds the arguments that every tool on a spec takes. A setting omits url or api.
type scope struct {
	URL string `json:"url" doc:"The spec's URL or file path. On stdio, optional after fetch_spec."`
	API string `json:"api" doc:"Which API; all if omitted"`
	format
}

type format struct {
	Format string `json:"format" enum:"toon,json" doc:"toon takes fewer tokens"`
}

// A view is the specs that one call reads.
type view struct {
	apis []*api
	// stale is the notice of a copy that stands in for its source.
	stale string
}

// An api is a spec with what the tools work out about it on first use.
type api struct {
	// name is set where there are several.
	name   string
	spec   *spec.Spec
	finder *finder.Finder
	groups func() *grouping
	byTool func(name string) *spec.Operation
}

func newAPI(s *spec.Spec) *api {
	return &api{spec: s, finder: finder.New(s), groups: sync.OnceValue(func() *grouping { return groupOperations(s) })}
}

// define returns a tool's definition. In the description, a tool's name follows a "$".
func (e *explorer) define(name, description string) tool.Definition {
	def := e.base
	def.Name, def.Description = e.Prefix+name, e.prefixed(description)
	return def
}

// prefixed gives each "$tool_name" in a text the prefix.
func (e *explorer) prefixed(text string) string {
	return strings.NewReplacer("$ref", "$ref", "$", e.Prefix).Replace(text)
}

func (e *explorer) output(ctx context.Context, f format, stale string) notation.Output {
	return notation.Output{JSON: f.Format == "json" || f.Format == "" && e.JSON, Budget: tool.RequestFrom(ctx).Budget, Stale: stale}
}

// scoped is an input that embeds scope.
type scoped interface{ where() scope }

func (s scope) where() scope { return s }

// reading builds a tool that opens the specs which its input names, and answers with text.
func reading[In scoped](e *explorer, def tool.Definition, answer func(In, []*api, notation.Output) (string, error)) tool.Tool {
	return tool.New(def, func(ctx context.Context, in In) (tool.Result, error) {
		v, err := e.open(ctx, in.where())
		if err != nil {
			return tool.Result{}, err
		}
		text, err := answer(in, v.apis, e.output(ctx, in.where().format, v.stale))
		if err != nil && v.stale != "" {
			return tool.Result{Text: err.Error() + "\n# " + v.stale, IsError: true}, nil
		}
		return tool.Text(text), err
	})
}
