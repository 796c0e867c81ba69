package paging

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// A Stop is the reason why no further page was fetched.
type Stop string

// The reasons. Only the first two say that the list is complete.
const (
	LastPage  Stop = "lastPage"
	EmptyPage Stop = "emptyPage"
	MaxPages  Stop = "maxPages"
	TooLarge  Stop = "sizeLimit"
	Failure   Stop = "error"
	Loop      Stop = "loop"
	// Unknown says that there is no further page to ask for, and no proof that the list has ended.
	Unknown Stop = "unknown"
	// NoPaging is Unknown for an operation that shows no way to page at all.
	NoPaging Stop = "noPagingFound"
	// NotPaged says that a POST was not sent again, since it may be a write.
	NotPaged Stop = "notPaged"
)

// IsComplete reports whether the API showed that the list has ended.
func (s Stop) IsComplete() bool { return s == LastPage || s == EmptyPage }

// ErrTooLarge is for [Call.Fetch] to return when the pages so far are all that it can hold.
var ErrTooLarge = errors.New("the pages have reached the limit on their size")

// A Result is how far a walk got.
type Result struct {
	// Responses are the pages that make up Body.
	Responses []*Response
	Body      jsontext.Value
	Mode      Mode
	Stop      Stop
	// Why explains any stop that leaves the list incomplete, and Refusal is a body that came in place of a page.
	Why     string
	Refusal jsontext.Value
	// Arguments, if set, names the pagination arguments with which the caller could go on. It ends the sentence in
	// Why.
	Arguments string
	// Next is the request that would go on, if there is one.
	Next *Request
	// cause is the error of the fetch that ended the walk, if one did.
	cause error
}

// A StatusError is for [Call.Fetch] to return when the API refuses a request.
type StatusError int

func (e StatusError) Error() string { return fmt.Sprintf("status %d", int(e)) }

// mayBePastTheEnd reports whether a fetch failed as it does where a page does not exist.
func mayBePastTheEnd(err error) bool {
	status, _ := errors.AsType[StatusError](err)
	return slices.Contains([]StatusError{http.StatusBadRequest, http.StatusNotFound, http.StatusRequestedRangeNotSatisfiable}, status)
}

func stopped(stop Stop, format string, args ...any) *Result {
	return &Result{Stop: stop, Why: fmt.Sprintf(format, args...)}
}

func failed(next Request, cause error) *Result {
	end := &Result{Stop: Failure, Why: cause.Error(), Next: &next, cause: cause}
	if errors.Is(cause, ErrTooLarge) {
		end.Stop = TooLarge
	}
	if errors.Is(cause, errWrote) {
		end.Next = nil
	}
	return end
}
