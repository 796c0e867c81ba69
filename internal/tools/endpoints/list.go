package endpoints

import (
	"cmp"
	"fmt"

	"github.com/apishelf/apishelf/internal/openapi/render"
	"github.com/apishelf/apishelf/internal/openapi/search"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/tool"
)

const endpointsPerList = 50

// A hit is an operation of one of the specs.
type hit struct {
	api *Index
	search.Hit
}

func (h hit) entry(needs []*spec.Operation) render.Entry {
	entry := render.EntryOf(h.Operation, needs)
	entry.API = h.api.name
	return entry
}

// ListEndpoints returns the tool list_endpoints.
func (b *Browser) ListEndpoints() tool.Tool {
	type input struct {
		ScopeArgs
		filter
		PathPattern string `json:"path_pattern" doc:"Substring or glob"`
		tool.PageArgs
	}
	def := b.Define("list_endpoints", "List endpoints, one line each.")
	return Reading(b, def, func(in input, apis []*Index, out render.Output) (string, error) {
		accepts, err := in.accepts(apis)
		if err != nil {
			return "", err
		}
		matches, err := pathMatcher(in.PathPattern)
		if err != nil {
			return "", fmt.Errorf("%s: %w", out.Audience.Argument("path_pattern"), err)
		}
		var hits []hit
		for _, a := range apis {
			for _, op := range a.Spec.Operations() {
				if (accepts == nil || accepts(op)) && matches(op.Path) {
					hits = append(hits, hit{a, search.Hit{Operation: op}})
				}
			}
		}
		advice := out.Audience.Say("tag/method/path_pattern filters", "--tag, --method or --path-pattern")
		return render.Endpoints(render.List{
			List:  tool.List{Total: len(hits), Offset: in.Offset, Limit: b.limit(in.PageArgs, endpointsPerList), Advice: "use " + advice + " to narrow results, or "},
			Entry: func(i int) render.Entry { return hits[i].entry(nil) },
			Empty: "no endpoints match; loosen the filters, or " + out.Audience.Say(b.Prefixed("try $search_spec"), "search by words"),
		}, out)
	})
}

// limit returns the call's limit, else the server's default, else the tool's.
func (b *Browser) limit(args tool.PageArgs, builtIn int) int {
	return *cmp.Or(args.Limit, b.Limit, &builtIn)
}
