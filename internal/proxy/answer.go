package proxy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call"
	"github.com/apishelf/apishelf/internal/jsonq"
	"github.com/apishelf/apishelf/internal/spec"
	"github.com/apishelf/apishelf/internal/tool"
)

const (
	// glimpse is the most characters in the preview of a whole body, which need only show what to select.
	glimpse = 12_000
	// leastPreview is room for a value's brackets and its true count.
	leastPreview = 60
)

// An answer is the making of one call's result: transform, select, then fit.
type answer struct {
	*Proxy
	api       *API
	operation *spec.Operation
	request   tool.Request

	envelope
	// whole is the body before select.
	whole  jsontext.Value
	result tool.Result
}

// attachment stands in the envelope for a binary body.
type attachment struct {
	MediaType string `json:"mediaType"`
	Bytes     int    `json:"bytes"`
}

func (a *answer) give(ctx context.Context, outcome call.Outcome, selection *jsonq.Query) tool.Result {
	a.envelope, a.result.IsError = newEnvelope(outcome), outcome.Failed
	if a.api.Stale != "" {
		a.Hints = append(a.Hints, "the spec is a "+a.api.Stale)
	}
	a.take(outcome.Body)
	if a.Transform != nil && a.result.Media == nil {
		a.transform(ctx, outcome)
	}
	a.whole = a.body
	room := a.request.Budget.Within(glimpse)
	// An error's body does not have the shape that the selection was written for.
	if selection != nil && a.body != nil && a.result.Media == nil && a.status/100 == 2 && a.selectFrom(ctx, selection) {
		room = a.request.Budget
	}
	if a.result.Text = a.encode(); !a.request.Budget.Fits(a.result.Text) {
		a.shorten(int(room))
		a.result.Text = a.encode()
	}
	return a.result
}

func (a *answer) take(body call.Body) {
	switch {
	case body.Kind == call.Empty:
	case body.Kind == call.JSON:
		a.body = body.Data
	case body.Kind == call.Text:
		a.body, _ = jsontext.AppendQuote(nil, body.Data) // It is valid UTF-8.
	case a.Transform != nil && isJSON(body.Data):
		// A wrong label must not carry fields past a transform that hides them.
		a.body = jsonq.Compact(body.Data)
	default:
		a.body = marshal(attachment{body.MediaType, len(body.Data)})
		a.result.Media = []tool.Media{{MIMEType: body.MediaType, Data: body.Data}}
	}
}

func isJSON(data jsontext.Value) bool { return data.IsValid(jsontext.AllowDuplicateNames(true)) }

func (a *answer) transform(ctx context.Context, outcome call.Outcome) {
	o, name := a.operation, a.api.ToolName(a.operation)
	body, err := a.Transform(ctx, TransformInput{
		Operation: TransformOperation{cmp.Or(o.ID, name), name, a.api.Name, o.Method, o.Path, slices.Clone(o.Tags)},
		Response:  TransformResponse{a.status, a.headers, a.body},
	})
	if err == nil && body != nil && !isJSON(body) {
		err = errors.New("it returned something that is not JSON")
	}
	// An issue quotes the value at fault, which may be one that the transform hides.
	for i := range a.Validation.Issues {
		if path := outcome.Issues[i].Path; path != "…" {
			a.Validation.Issues[i] = path + ": does not match the schema"
		}
	}
	if a.Paging != nil {
		a.Paging.ErrorBody = "" // It has not been through the transform.
	}
	switch a.body = nil; {
	case err != nil:
		a.withhold(err)
	case body != nil:
		a.body = jsonq.Compact(body)
	}
}

// withhold reports a failed transform. After a write that succeeded it is no error, which would invite a repeat.
func (a *answer) withhold(cause error) {
	a.TransformError, a.Validation.Issues = "the response transform failed, so the body is withheld: "+cause.Error(), nil
	if a.result.IsError = a.result.IsError || a.operation.Safe(); !a.result.IsError {
		a.Hints = append(a.Hints, "the write succeeded, so do not send it again")
	}
}

// selectFrom reports whether the selection took the body's place.
func (a *answer) selectFrom(ctx context.Context, selection *jsonq.Query) bool {
	selected, err := selectIn(ctx, selection, a.whole)
	if err != nil {
		a.SelectError = err.Error()
		a.Hints = append(a.Hints, fmt.Sprintf("the call was made, but select was not applied; try another on the handle with %s", a.Prefix+QueryResult))
		a.keep()
		return false
	}
	// A write cannot be repeated to see what the selection left out.
	if a.body = selected; !a.operation.Safe() {
		a.keep()
	}
	return true
}

func (a *answer) keep() {
	if a.Handle == "" {
		a.Handle = a.Results.Put(a.request.Caller, a.whole)
	}
}

// shorten makes the envelope fit, with a preview of the body in about room characters if that is too long.
func (a *answer) shorten(room int) {
	budget := a.request.Budget
	if a.trim(int(budget) / 10); a.body == nil || budget.Fits(a.encode()) {
		return
	}
	a.keep()
	shown := a.body
	a.Truncated, a.Hints, a.body = true, append(a.Hints, a.previewHint(shown)), nil
	spare := func() int { return int(budget) - utf8.RuneCountInString(a.encode()) }
	if spare() < leastPreview {
		// In a very small budget, the status and the way to the body come before all else.
		a.headers, a.Validation.Issues, a.Warnings = nil, nil, nil
		a.Hints = []string{"for the rest: " + a.Prefix + QueryResult}
	}
	a.body, _ = jsonq.Preview(shown, min(room, spare()))
}
