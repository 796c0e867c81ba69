package host

import (
	"context"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf/internal/text/rank"
)

const (
	// queryKey, in the _meta of tools/list, asks for the tools that best match its words.
	queryKey     = "apishelf/query"
	mostToolHits = 20
)

// searchTools is the middleware behind the console's search for tools. A small spec has a tool
// for each operation and no search_spec, so nothing else would rank its endpoints.
func searchTools(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		list, isList := req.(*mcp.ListToolsRequest)
		if !isList || list.Params == nil {
			return next(ctx, method, req)
		}
		query, isSearch := list.Params.Meta[queryKey].(string)
		if !isSearch {
			return next(ctx, method, req)
		}
		var tools []*mcp.Tool
		for {
			result, err := next(ctx, method, list)
			if err != nil {
				return nil, err
			}
			page := result.(*mcp.ListToolsResult)
			tools = append(tools, page.Tools...)
			if page.NextCursor == "" {
				page.Tools = bestTools(tools, query)
				return page, nil
			}
			list.Params.Cursor = page.NextCursor
		}
	}
}

// bestTools returns first the tools whose name holds the query, shortest first, since the user may be halfway
// through typing a name. Those that match its words follow, best first.
func bestTools(tools []*mcp.Tool, query string) []*mcp.Tool {
	typed := strings.ToLower(query)
	isNamed := func(doc int) bool { return strings.Contains(strings.ToLower(tools[doc].Name), typed) }
	name := rank.Field{Weight: 3, Cover: 0.5}
	builder := rank.NewBuilder(name, name, rank.Field{Weight: 1})
	best := []*mcp.Tool{}
	for doc, t := range tools {
		builder.Add(t.Name, t.Title, t.Description)
		if isNamed(doc) {
			best = append(best, t)
		}
	}
	slices.SortStableFunc(best, func(a, b *mcp.Tool) int { return len(a.Name) - len(b.Name) })
	found := builder.Build().Search(query, rank.Options{Limit: mostToolHits, Filter: func(doc int) bool { return !isNamed(doc) }})
	for _, hit := range found.Hits {
		best = append(best, tools[hit.Doc])
	}
	return best[:min(len(best), mostToolHits)]
}
