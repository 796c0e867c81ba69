package api

import (
	"bytes"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/call"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// makeLean leaves out what tells a model nothing. Original is the reply before any of it was shortened.
func (e *envelope) makeLean(original *Reply) {
	e.Headers = call.UsefulHeaders(e.Status, e.Headers)
	if e.Attempts == 1 || e.Paging != nil && e.Attempts == e.Paging.PagesFetched {
		e.Attempts = 0
	}
	e.Validation.Issues = original.relevant(e.Validation.Issues)
	if len(e.Validation.Issues) == 0 {
		e.Validation = Validation{}
	}
	// Without a handle the body stays, as it may be the only answer to a write.
	if e.SelectError != "" && e.Handle != "" {
		e.Shape = shapeOf(original.Body)
		e.Body = nil
		e.Truncated = false
		e.Hints = original.Hints
	}
}

// RelevantIssues returns the ways in which the body breaks its schema, but for those in fields that select left out.
func (r *Reply) RelevantIssues() []string { return r.relevant(r.Validation.Issues) }

func (r *Reply) relevant(issues []string) []string {
	if r.expression == "" || r.isError {
		return issues
	}
	named := strings.FieldsFunc(r.expression, isBetweenNames)
	isLeftOut := func(field string) bool {
		return !prose.IsDigits(field) && !slices.Contains(named, field) && !bytes.Contains(r.Body, []byte(field+`":`))
	}
	return slices.DeleteFunc(slices.Clone(issues), func(issue string) bool {
		path, _, _ := strings.Cut(strings.TrimPrefix(issue, "body"), ": ")
		return slices.ContainsFunc(strings.FieldsFunc(path, isBetweenNames), isLeftOut)
	})
}

func isBetweenNames(r rune) bool { return r < 0x80 && r != '_' && r != '-' && !prose.IsAlphanumeric(r) }
