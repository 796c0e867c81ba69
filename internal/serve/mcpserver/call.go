package mcpserver

import (
	"context"
	"log/slog"
	"net/http"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf/internal/tool"
)

// An Identifier completes the request of a call that came over HTTP, from the header of the very
// request that carried it. The context's values, in contrast, date from the start of the session.
// It may return a context that ends when nobody can receive the answer any more, which then cancels the call.
type Identifier func(ctx context.Context, header http.Header, request *tool.Request) (httpCtx context.Context)

// toolHandler hands the arguments over as they were sent: the SDK's typed
// handlers would pass numbers through float64.
func toolHandler(t tool.Tool, budget tool.Budget, identify Identifier) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		request := tool.Request{Caller: req.Session.ID(), Budget: budget, Progress: progressOf(ctx, req), Log: slog.New(logOf(ctx, req.Session))}
		var header http.Header
		if extra := req.Extra; extra != nil {
			header = extra.Header
			if extra.TokenInfo != nil && extra.TokenInfo.UserID != "" {
				request.Caller = "user:" + extra.TokenInfo.UserID
			}
		}
		if stream, ok := ctx.Value(streamKey{}).(*Stream); ok {
			request.IsAbandoned = stream.isClosed
		}
		var httpCtx context.Context
		if identify != nil {
			httpCtx = identify(ctx, header, &request)
		}
		if httpCtx != nil {
			var cancel context.CancelFunc
			ctx, cancel = context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(httpCtx, cancel)()
			if httpCtx.Err() != nil {
				cancel() // AfterFunc would let the tool start first.
			}
		}
		return resultOf(t.Call(tool.WithRequest(ctx, request), jsontext.Value(req.Params.Arguments)), req.ProtocolVersion()), nil
	}
}

func addResource(server *mcp.Server, r tool.Resource, log *slog.Logger) {
	described := &mcp.Resource{URI: r.URI, Name: r.Name, Description: r.Description, MIMEType: r.MIMEType}
	server.AddResource(described, func(ctx context.Context, _ *mcp.ReadResourceRequest) (_ *mcp.ReadResourceResult, err error) {
		defer recoverAsError(ctx, log, "reading "+r.URI, &err)
		text, err := r.Read(ctx)
		if err != nil {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
		}
		return &mcp.ReadResourceResult{
			Contents:  []*mcp.ResourceContents{{Text: text}},
			Cacheable: mcp.Cacheable{CacheScope: privateScope},
		}, nil
	})
}
