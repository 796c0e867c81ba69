package api

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/openapi/render"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/endpoints"
)

// Past either of these, clients drop tools or the list crowds out the conversation.
const (
	maxAutoOperations = 64
	maxAutoBytes      = 100_000
)

// toolOverhead is about what a listed tool takes besides its name, title, description and schema.
const toolOverhead = 160

// pickTools settles the snapshot's mode and its tools.
func (t *Toolset) pickTools(s *snapshot) {
	count := 0
	for _, target := range s.targets {
		count += target.allowed.Count()
	}
	s.reason = prose.Count(count, "operation")
	switch {
	case t.mode == config.Search:
	case t.mode == config.Auto && count > maxAutoOperations:
		s.reason += fmt.Sprintf(", more than %d", maxAutoOperations)
	default:
		if tools, fit := t.operationTools(s); fit {
			s.mode = config.Operations
			s.set.Tools = slices.Concat(tools, []tool.Tool{t.queryTool()}, t.scriptTools(s))
			return
		}
		s.reason += fmt.Sprintf(" whose tools would pass %d KB", maxAutoBytes/1000)
	}
	s.mode = config.Search
	s.searchTools = append(t.allowedSearchTools(s.targets), t.scriptTools(s)...)
	s.set = tool.Set{Tools: s.searchTools}.With(t.recheckOnMiss)
}

// operationTools makes a tool for each operation. In auto mode it stops once they pass maxAutoBytes.
func (t *Toolset) operationTools(s *snapshot) (tools []tool.Tool, fit bool) {
	size := 0
	for _, target := range s.targets {
		for _, o := range target.allowed.Operations() {
			made := t.operationTool(target, o)
			size += len(made.Name) + len(made.Title) + len(made.Description) + len(made.Input) + toolOverhead
			if size >= maxAutoBytes && t.mode == config.Auto {
				return nil, false
			}
			tools = append(tools, made)
		}
	}
	return tools, true
}

// allowedSearchTools leaves out each fixed tool that every target's policy denies. If only some deny it,
// a tool that reads specs skips those targets, and a tool that calls refuses calls to them.
func (t *Toolset) allowedSearchTools(targets []*target) []tool.Tool {
	var tools []tool.Tool
	for i, fixed := range t.searchTools(targets, targets) {
		allowing := slices.DeleteFunc(slices.Clone(targets), func(target *target) bool { return target.denies(fixed.Name) })
		if len(allowing) == 0 {
			continue
		}
		if len(allowing) < len(targets) {
			fixed = t.searchTools(allowing, targets)[i]
		}
		tools = append(tools, fixed)
	}
	return tools
}

func (t *Toolset) searchTools(readable, callable []*target) []tool.Tool {
	served := make([]endpoints.Served, len(readable))
	for i, target := range readable {
		served[i] = endpoints.Served{Name: target.name, Spec: target.allowed, ByTool: target.byTool, Stale: target.Stale}
		served[i].Supplied = func(o *spec.Operation, forward http.Header) render.Supplier {
			return target.client.Supplied(o, forward)
		}
	}
	return slices.Concat(endpoints.Tools(served, len(callable) > 1, t.opts.Reading), t.endpointTools(callable), []tool.Tool{t.queryTool()})
}
