package mcpserver

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/tool"
)

// structuredRevision is the first revision of the protocol that has structuredContent.
const structuredRevision = "2025-06-18"

// resultOf puts a tool's result in the terms of a revision of the protocol.
func resultOf(r tool.Result, revision string) *mcp.CallToolResult {
	text := &mcp.TextContent{Text: cmp.Or(r.Structured, r.Text)}
	result := &mcp.CallToolResult{IsError: r.IsError, Content: []mcp.Content{text}}
	// Some clients show a model structuredContent alone, so it must not hide an image or round an id.
	if r.Structured != "" && len(r.Media) == 0 && rawjson.SurvivesDoubles(r.Structured) {
		// The SDK sends no answer at all for a result that it cannot encode.
		if value := jsontext.Value(r.Structured); value.Kind() == '{' && value.Compact(jsontext.AllowInvalidUTF8(false)) == nil {
			result.StructuredContent = value
		}
	}
	if result.StructuredContent != nil && revision >= structuredRevision {
		text.Text = r.Text
	}
	for _, media := range r.Media {
		result.Content = append(result.Content, contentOf(media))
	}
	return result
}

func contentOf(media tool.Media) mcp.Content {
	if imageType := media.ImageType(); imageType != "" {
		return &mcp.ImageContent{MIMEType: imageType, Data: media.Data}
	}
	return &mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "apishelf:result", MIMEType: media.MIMEType, Blob: media.Data}}
}

// A flatResult is a text result without the SDK's MarshalJSON methods. After
// each of those, encoding/json scans the output again, which for a large
// result costs more than the rest of the call.
type flatResult struct {
	mcp.ResultBase
	Content           [1]flatText `json:"content"`
	StructuredContent any         `json:"structuredContent,omitempty"`
	IsError           bool        `json:"isError,omitempty"`
	ResultType        string      `json:"resultType,omitempty"`
}

type flatText struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// flatten returns a result that reaches the client as the same JSON as one of [resultOf].
func flatten(ctx context.Context, req *mcp.CallToolRequest, result *mcp.CallToolResult) mcp.Result {
	text, ok := result.Content[0].(*mcp.TextContent)
	if !ok || len(result.Content) > 1 {
		return result
	}
	flat := &flatResult{
		Content:           [1]flatText{{Type: "text", Text: text.Text}},
		StructuredContent: result.StructuredContent,
		IsError:           result.IsError,
	}
	if req.ProtocolVersion() >= SessionlessRevision {
		flat.ResultType = "complete"
	}
	// encoding/json would scan even ready-made JSON, at a sixth of jsontext's speed.
	stream, onStream := ctx.Value(streamKey{}).(*Stream)
	if structured, ok := flat.StructuredContent.(jsontext.Value); ok && onStream {
		stream.update(req.ID, func(call *pendingCall) { call.structured = structured })
		flat.StructuredContent = nil
	}
	return flat
}
