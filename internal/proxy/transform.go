package proxy

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call"
	"github.com/apishelf/apishelf/internal/jsonq"
)

// A Transform returns the JSON that takes the place of a response's body, or nil for no body. It is
// called concurrently. If it fails, the caller gets the status and the failure, but no body.
type Transform func(context.Context, TransformInput) (jsontext.Value, error)

// A TransformInput is a response and the operation that it answers.
type TransformInput struct {
	Operation TransformOperation `json:"operation"`
	Response  TransformResponse  `json:"response"`
}

// A TransformOperation tells a transform which operation was called.
type TransformOperation struct {
	// OperationID is the tool's name where the spec gives none.
	OperationID string   `json:"operationId"`
	Tool        string   `json:"tool"`
	API         string   `json:"api"`
	Method      string   `json:"method"`
	Path        string   `json:"path"`
	Tags        []string `json:"tags"`
}

// A TransformResponse is a response with its secrets scrubbed and its pages merged.
type TransformResponse struct {
	Status int `json:"status"`
	// Headers are those of the envelope, by their names in lower case.
	Headers map[string]string `json:"headers"`
	// Body is JSON, text as a JSON string, {mediaType, bytes} for binary content, or nil if it is empty.
	// It must not be changed.
	Body jsontext.Value `json:"body"`
}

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
	// Binary content is shown only if what stands for it has come through.
	var kept attachment
	if a.result.Media != nil && (json.Unmarshal(a.body, &kept) != nil || kept.Bytes != len(outcome.Body.Data)) {
		a.result.Media = nil
	}
}

// withhold reports a failed transform. After a write that succeeded it is no error, which would invite a repeat.
func (a *answer) withhold(cause error) {
	a.TransformError, a.Validation.Issues = "the response transform failed, so the body is withheld: "+cause.Error(), nil
	if a.result.IsError = a.result.IsError || a.operation.Safe(); !a.result.IsError {
		a.Hints = append(a.Hints, "the write succeeded, so do not send it again")
	}
}
