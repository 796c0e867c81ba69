package endpoints

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/render"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
)

const (
	tagsPerAnswer = 100
	// mostDescribedTags keeps the overview of a large API to its names and counts.
	mostDescribedTags = 20
)

func (g group) String() string {
	methods := slices.SortedFunc(maps.Keys(g.Methods), func(a, b string) int { return cmp.Or(g.Methods[b]-g.Methods[a], cmp.Compare(a, b)) })
	for i, method := range methods {
		methods[i] = fmt.Sprint(method, " ", g.Methods[method])
	}
	line := fmt.Sprintf("%s: %d (%s)", g.Name, g.Endpoints, strings.Join(methods, ", "))
	if g.API != "" {
		line = g.API + ": " + line
	}
	if g.Description != "" {
		line += " — " + g.Description
	}
	return render.OneLine(line)
}

// AnalyzeTags returns the tool analyze_tags.
func (b *Browser) AnalyzeTags() tool.Tool {
	type input struct {
		ScopeArgs
		tool.PageArgs
	}
	def := b.Define("analyze_tags", "List the API's tags, with endpoint counts.")
	return Reading(b, def, func(in input, apis []*Index, out render.Output) (string, error) {
		groups, endpoints := groupsOf(apis)
		head := "# " + prose.Count(endpoints, "endpoint") + ", " + prose.Count(len(groups), "tag")
		if slices.ContainsFunc(groups, func(g group) bool { return g.ByPath }) {
			head += " (untagged endpoints are grouped by path; such a group works as a tag)"
		}
		list := tool.List{Total: len(groups), Offset: in.Offset, Limit: *cmp.Or(in.Limit, new(tagsPerAnswer))}
		return list.Fit(out.Budget, out.Audience, func(page tool.Page) string {
			shown := groups[page.Offset:][:page.Showing]
			return render.Write(out, struct {
				Endpoints int `json:"endpoints"`
				tool.Page
				Tags []group `json:"tags"`
			}{endpoints, page, shown}, func() string {
				text := []string{page.Header + head}
				for _, g := range shown {
					if len(groups) > mostDescribedTags {
						g.Description = ""
					}
					text = append(text, g.String())
				}
				return strings.Join(text, "\n")
			})
		})
	})
}

func groupsOf(apis []*Index) (groups []group, endpoints int) {
	for _, a := range apis {
		endpoints += a.Spec.Count()
		for _, g := range a.groups().all {
			groups = append(groups, *g)
			groups[len(groups)-1].API = a.name
		}
	}
	return groups, endpoints
}
