package api

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/json/jq"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
)

// A Reply is the answer of a tool that called an API: the response after the transform and the
// selection. [Reply.Present] writes it as the envelope that a model reads.
type Reply struct {
	Status  int
	Headers map[string]string
	// Body is valid compact JSON, or nil for none. Text is a string, and binary content {mediaType, bytes}.
	Body jsontext.Value
	// Binary is the content itself, if the caller may have it.
	Binary *tool.Media
	// Exact is the body as it came, if that is text under a binary label and Body still says the same.
	Exact []byte
	// IsPrinted says that the shell has had the body already.
	IsPrinted bool
	Remarks
	// IsOutcomeUnknown marks a write that may have been applied despite its status.
	IsOutcomeUnknown bool

	isError bool
	// isStructured says that MCP clients get the envelope as structuredContent too.
	isStructured bool
	toolset      *Toolset
	target       *target
	operation    *spec.Operation
	// whole is the body before select.
	whole jsontext.Value
	// expression is the select that was applied.
	expression string
	// placeholder is set if Body started as one. isAltered says that the transform has changed the content or hidden it.
	placeholder *attachment
	isAltered   bool
}

// Remarks are the members of the envelope that follow the body.
type Remarks struct {
	Attempts   int        `json:"attempts,omitzero"`
	Validation Validation `json:"validation,omitzero"`
	Warnings   []string   `json:"warnings,omitempty"`
	// Paging's fields are written at the top level of the envelope.
	Paging         *call.Paging `json:",embed"`
	Stream         *call.Stream `json:"stream,omitzero"`
	Redacted       bool         `json:"redacted,omitzero"`
	TransformError string       `json:"transformError,omitempty"`
	SaveError      string       `json:"saveError,omitempty"`
	SelectError    string       `json:"selectError,omitempty"`
	// Shape stands in for the body after a failed select.
	Shape     string   `json:"shape,omitempty"`
	Truncated bool     `json:"truncated,omitzero"`
	Handle    string   `json:"handle,omitempty"`
	Hints     []string `json:"hints,omitempty"`
}

// Validation is the result of checking the body against its schema. Valid is set if it was
// checked; otherwise Checked is false.
type Validation struct {
	Checked *bool    `json:"checked,omitzero"`
	Valid   *bool    `json:"valid,omitzero"`
	Issues  []string `json:"issues,omitempty"`
}

// attachment stands in the envelope for a binary body.
type attachment struct {
	MediaType string `json:"mediaType"`
	Bytes     int64  `json:"bytes"`
}

// Failed implements [tool.Answer].
func (r *Reply) Failed() bool { return r.isError }

// call sends the request, then applies the transform and select. Every tool that calls an API uses it.
func (t *Toolset) call(ctx context.Context, target *target, in call.Input) (*Reply, error) {
	request := tool.RequestFrom(ctx)
	var outcome call.Outcome
	selection, err := readSelect(in.Arguments)
	if err != nil {
		err = call.RefuseArgument(in.Operation, request.Audience.Argument("select"), err)
	} else {
		in.Selects = in.Selects || selection != nil
		in.Transforms = target.Transform != nil
		outcome, err = target.client.Call(ctx, in)
	}
	defer outcome.Download.Close()
	if request.Observe != nil {
		request.Observe(tool.Exchange{Method: in.Operation.Method, Path: in.Operation.Path, Status: outcome.Status, Retries: outcome.Retries})
	}
	if err != nil {
		return nil, target.withNotice(err)
	}
	r := t.newReply(target, in.Operation, outcome)
	r.setBody(outcome.Body, request.Audience)
	if target.Transform != nil {
		r.transform(ctx, outcome)
	}
	if outcome.Download != nil {
		r.save(outcome.Download)
	}
	r.whole = r.Body
	// An error's body does not have the shape that the selection was written for.
	if selection != nil && r.Body != nil && r.Binary == nil && (r.placeholder == nil || r.isAltered) && r.SaveError == "" && r.Status/100 == 2 {
		r.selectFrom(ctx, selection)
	}
	return r, nil
}

// withNotice adds to an error that the spec is stale, which may be its cause.
func (target *target) withNotice(err error) error {
	if notice := target.stale(); notice != "" {
		return fmt.Errorf("%w\nThe spec is a %s", err, notice)
	}
	return err
}

func (t *Toolset) newReply(target *target, operation *spec.Operation, outcome call.Outcome) *Reply {
	r := &Reply{Status: outcome.Status, Headers: outcome.Headers, IsPrinted: outcome.IsPrinted, isError: outcome.Failed, toolset: t, target: target, operation: operation}
	r.Remarks = Remarks{
		Attempts: outcome.Attempts, Validation: Validation{Checked: new(false)}, Warnings: lines(outcome.Warnings),
		Paging: outcome.Paging, Stream: outcome.Stream, Redacted: outcome.Redacted, Hints: outcome.Hints,
	}
	r.IsOutcomeUnknown = outcome.IsUnknown
	if outcome.Validated {
		r.Validation = Validation{Valid: new(len(outcome.Issues) == 0), Issues: lines(outcome.Issues)}
	}
	if notice := target.stale(); notice != "" {
		r.Hints = append(r.Hints, "the spec is a "+notice)
	}
	return r
}

func lines(problems []jsonschema.Problem) []string {
	var lines []string
	for _, problem := range problems {
		lines = append(lines, problem.String())
	}
	return lines
}

const unmaskedHint = "the content holds one of your credentials, which is not masked since that would break it"

// smallText is the most bytes of text under a binary label that are shown as text.
const smallText = 64 << 10

func (r *Reply) setBody(body call.Body, audience tool.Audience) {
	// Text with a wrong Content-Type must go through the transform whatever its size, as that may hide parts of it.
	if r.target.Transform != nil || len(body.Data) <= smallText && utf8.Valid(body.Data) {
		if text, ok := body.AsText(); ok {
			r.Exact = body.Data
			body = text
		}
	}
	switch body.Kind {
	case call.Empty:
	case call.JSON:
		r.Body = body.Data
	case call.Text:
		r.Body = rawjson.Quote(nil, body.Data)
	default:
		r.setBinary(body, audience)
	}
	if body.HoldsSecret && audience == tool.Shell {
		r.Hints = append(r.Hints, unmaskedHint)
	}
}

func (r *Reply) setBinary(body call.Body, audience tool.Audience) {
	r.placeholder = &attachment{body.MediaType, max(body.Size, int64(len(body.Data)))}
	r.Body = rawjson.MustMarshal(r.placeholder)
	switch {
	case body.Kind == call.Written:
	case body.HoldsSecret && audience == tool.Model:
		r.Redacted = true
		r.Hints = append(r.Hints, "the content holds a credential of this server, so it is withheld; the user can save it with 'apishelf call'")
	default:
		r.Binary = &tool.Media{MIMEType: body.MediaType, Data: body.Data}
	}
}

func isJSON(data jsontext.Value) bool { return data.IsValid(jsontext.AllowDuplicateNames(true)) }

func (r *Reply) selectFrom(ctx context.Context, selection *jq.Query) {
	caller := tool.RequestFrom(ctx)
	selected, err := r.toolset.queries.Select(ctx, selection, r.whole)
	if err != nil {
		const longestError = 500 // It may quote the body.
		r.SelectError = prose.Clip(err.Error(), longestError)
		hint := "the call was made, but select was not applied"
		r.store(caller)
		if r.Handle != "" {
			hint += "; try another on the handle with " + r.toolset.prefix + QueryResult
		}
		r.Hints = append(r.Hints, hint)
		return
	}
	r.Body = selected
	r.Exact = nil
	r.expression = selection.String()
	// A write cannot be repeated to see what the selection left out.
	if !r.operation.Safe() {
		r.store(caller)
	}
}

// store stores the whole body under a handle, unless nobody could query it.
func (r *Reply) store(caller tool.Request) {
	isDenied := r.target.denies(r.toolset.prefix+QueryResult) && r.toolset.current.Load().mode == config.Search
	if r.Handle == "" && !isDenied {
		r.Handle = r.toolset.shared.Results.Put(caller, r.whole)
	}
}

// readSelect returns nil if the arguments select nothing.
func readSelect(arguments tree.Node) (*jq.Query, error) {
	expression, err := readText(arguments.Get("select"))
	if err != nil || expression == "" {
		return nil, err
	}
	return jq.Compile(expression)
}

// readText takes an optional string argument.
func readText(argument tree.Node) (string, error) {
	if !argument.IsUnset() && argument.Kind() != '"' {
		return "", fmt.Errorf("want string, got %.80s", string(argument.Raw()))
	}
	return strings.TrimSpace(argument.Text()), nil
}
