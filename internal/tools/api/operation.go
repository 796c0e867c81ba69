package api

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call"
	"github.com/apishelf/apishelf/internal/call/paging"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/httpmethod"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/api/inputschema"
)

const (
	// maxToolBytes bounds a description and a schema together. With the rest of a tool they stay under
	// the 32,000 bytes that every client takes.
	maxToolBytes = 31_000
	// A description written for models may be as long as clients allow. The spec's ordinary
	// description is meant for a web page, so only its start is kept.
	maxWrittenBytes = 2000
	maxProseBytes   = 1000
	maxRouteBytes   = 500
	maxTitleLength  = 60
)

const paginationKeywords = `"type":"object","description":"{maxPages:N} merges up to N pages","properties":{` +
	`"enabled":{"type":"boolean"},"maxPages":{"type":"integer"},` +
	`"mode":{"type":"string","enum":["autoCursor","incrementPage","offset","link","nextUrl","lastItem"]},` +
	`"cursorParam":{"type":"string"},"nextCursorPath":{"type":"string"},"pageParam":{"type":"string"},"startPage":{"type":"integer"}}`

const selectKeywords = `"type":"string","description":"jq filter for the response body"`

const saveKeywords = `"type":"string","description":"File name to download to"`

const streamKeywords = `"type":"object","description":"Stop after {events,seconds}"`

// uncheckedKeywords need no description: each refusal that the argument overrides explains it.
const uncheckedKeywords = `"type":"boolean"`

// operationTool returns the tool that calls one of an API's operations.
func (t *Toolset) operationTool(target *target, o *spec.Operation) tool.Tool {
	description := describe(o)
	quoted := rawjson.Quote(nil, description)
	opts := inputschema.Options{
		MaxBytes: maxToolBytes - len(quoted),
		Supplied: target.client.Supplied(o, nil).Parameter,
		Files:    target.client.Folders.CanOpen(),
	}
	if mayHavePages(o) {
		opts.Extra = append(opts.Extra, inputschema.Argument{Name: "pagination", Keywords: paginationKeywords})
	}
	opts.Extra = append(opts.Extra, inputschema.Argument{Name: "select", Keywords: selectKeywords})
	if target.client.Folders.CanSave() && mayGiveFile(o) {
		opts.Extra = append(opts.Extra, inputschema.Argument{Name: "save_as", Keywords: saveKeywords})
	}
	if o.Detail().MayStream() {
		opts.Extra = append(opts.Extra, inputschema.Argument{Name: "stream", Keywords: streamKeywords})
	}
	if target.client.Validation.AllowsUnchecked() {
		opts.Extra = append(opts.Extra, inputschema.Argument{Name: "unchecked", Keywords: uncheckedKeywords})
	}
	others := []string{"select"}
	return tool.Tool{
		Name:        target.listedName(o),
		Title:       t.title(target, o),
		Description: description,
		Hints:       hintsFor(o.Method),
		Input:       inputschema.Of(o, opts),
		Run: func(ctx context.Context, raw jsontext.Value) (tool.Answer, error) {
			arguments, err := tree.ParseJSON("arguments", raw)
			if err != nil {
				return nil, err
			}
			reply, err := t.call(ctx, target, call.Input{Match: spec.Match{Operation: o}, Arguments: arguments.Root(), Others: others})
			if err != nil {
				return nil, err
			}
			reply.isStructured = true
			return reply, nil
		},
	}
}

func hintsFor(method string) tool.Hints {
	safe := httpmethod.IsSafe(method)
	return tool.Hints{ReadOnly: safe, Destructive: !safe, Idempotent: safe || method == "PUT" || method == "DELETE", OpenWorld: true}
}

// mayHavePages decides whether pagination is worth its tokens in a tool's schema. Every read accepts it.
func mayHavePages(o *spec.Operation) bool {
	detail := o.Detail()
	isQuery := func(p *spec.Parameter) bool { return p.In.Group() == spec.InQuery }
	return o.Safe() && (slices.ContainsFunc(detail.Parameters, isQuery) || paging.DeclaresLink(detail)) || paging.PagesByBody(o)
}

// mayGiveFile decides the same for save_as, which every operation accepts. Specs often leave the content of a
// download undescribed.
func mayGiveFile(o *spec.Operation) bool {
	success := o.Detail().Success()
	if success == nil || len(success.Content) == 0 {
		return o.Method == http.MethodGet
	}
	return slices.ContainsFunc(success.Content, func(m *spec.Media) bool {
		shape := m.Schema.Shape()
		isValue := shape.Types.Has(jsonschema.Object | jsonschema.Array)
		return shape.Format == "binary" || !spec.IsJSON(m.Type) && (!isValue || spec.IsJSONLines(m.Type) || spec.Essence(m.Type) == "text/csv")
	})
}

// title returns the title of an operation's tool. A client may show it in place of the name when it asks
// for approval, so it names the API wherever the name does.
func (t *Toolset) title(target *target, o *spec.Operation) string {
	title := strings.TrimSuffix(prose.Summary(o.Summary, maxTitleLength), ".")
	if title == "" {
		title = prose.Summary(cmp.Or(tool.TitleOf(o.ID), o.String()), maxTitleLength)
	}
	if len(t.shared.Names) > 1 || t.prefix != "" {
		return target.name + ": " + title
	}
	return title
}

// describe returns the description of an operation's tool.
func describe(o *spec.Operation) string {
	if o.ForModel != "" {
		return clipBytes(o.ForModel, maxWrittenBytes)
	}
	summary := strings.TrimSpace(o.Summary)
	text := strings.TrimSpace(o.Description())
	if !strings.HasPrefix(text, summary) {
		text = strings.TrimSpace(summary + "\n" + text)
	}
	if o.Deprecated {
		text = strings.TrimSpace("Deprecated. " + text)
	}
	return strings.TrimSpace(clipBytes(text, maxProseBytes) + "\n" + clipBytes(o.String(), maxRouteBytes))
}

// clipBytes is for limits that clients count in bytes. Unlike [prose.Clip] it keeps line breaks.
func clipBytes(text string, limit int) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	if len(text) <= limit {
		return text
	}
	text = prose.HeadBytes(text, limit-len("…"))
	if end := strings.LastIndexAny(text, " \n"); end > limit*3/4 {
		text = text[:end]
	}
	return text + "…"
}
