package scripts

import (
	"fmt"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call/results"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/sandbox/script"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
)

// An Answer is what a script did.
type Answer struct {
	// Result is nil if the script failed or returned nothing.
	Result jsontext.Value
	Error  *script.Error
	Calls  int
	// Writes are in the order in which they were sent.
	Writes []*Write
	Log    []string
	Hints  []string

	results *results.Store
}

// shown is an answer as a model reads it.
type shown struct {
	Result jsontext.Value `json:"result,omitzero"`
	Error  *script.Error  `json:"error,omitzero"`
	Calls  int            `json:"calls"`
	// Writes has counts by endpoint after a success, and each write after a failure.
	Writes jsontext.Value `json:"writes,omitzero"`
	// FailedWrites are the writes that failed although the script succeeded, since it caught their errors.
	FailedWrites jsontext.Value `json:"failedWrites,omitzero"`
	Log          []string       `json:"log,omitempty"`
	Hints        []string       `json:"hints,omitempty"`
	Handle       string         `json:"handle,omitzero"`
}

// Failed implements [tool.Answer].
func (a *Answer) Failed() bool { return a.Error != nil }

// failedWrites returns the writes that are not known to have succeeded.
func (a *Answer) failedWrites() []*Write {
	return slices.DeleteFunc(slices.Clone(a.Writes), (*Write).succeeded)
}

// ListedWrites returns the writes to show one by one: all after a failure, and else the failed ones.
func (a *Answer) ListedWrites() []*Write {
	if a.Failed() {
		return a.Writes
	}
	return a.failedWrites()
}

// Present implements [tool.Answer]. What is over the budget is stored, and shown as a preview.
func (a *Answer) Present(request tool.Request) tool.Result {
	s := shown{Result: a.Result, Error: a.Error, Calls: a.Calls, Log: a.Log, Hints: a.Hints}
	list := &s.Writes
	if a.Error == nil {
		s.Writes = a.counts()
		list = &s.FailedWrites
	}
	if a.Error == nil && a.Result == nil {
		s.Result = jsontext.Value("null")
	}
	if listed := a.ListedWrites(); len(listed) > 0 {
		*list = rawjson.MustMarshal(listed)
	}
	if !s.fits(request.Budget) {
		a.shorten(&s, list, request)
	}
	return tool.Result{Text: string(rawjson.MustMarshal(s)), IsError: a.Failed()}
}

// fits reports whether the answer is within the budget. A result that is too long by itself is not copied to find out.
func (s *shown) fits(budget tool.Budget) bool {
	return budget <= 0 || len(s.Result) <= int(budget) && budget.Fits(string(rawjson.MustMarshal(s)))
}

func (a *Answer) counts() jsontext.Value {
	counts := map[string]int{}
	for _, write := range a.Writes {
		if write.succeeded() {
			counts[write.endpoint]++
		}
	}
	if len(counts) == 0 {
		return nil
	}
	return rawjson.MustMarshal(counts)
}

// shorten gives the log, the hints, the error and the list of writes a share of the budget each, and the result the rest.
func (a *Answer) shorten(s *shown, list *jsontext.Value, request tool.Request) {
	budget := int(request.Budget)
	s.Log = lastLines(s.Log, budget/5)
	s.Hints = lastLines(s.Hints, budget/10)
	if s.Error != nil {
		s.Error = &script.Error{Message: prose.Clip(s.Error.Message, budget/10), Line: s.Error.Line, Status: s.Error.Status}
		s.Error.Body, _ = rawjson.PreviewAgain(a.Error.Body, budget/20)
	}
	if len(*list) > budget/2 {
		s.Hints = append(s.Hints, fmt.Sprintf("only the failed and the latest writes are listed; api.result(%q) has all in order", a.results.Put(request, *list)))
		*list, _ = rawjson.Preview(rawjson.MustMarshal(a.writesByImportance()), budget/2)
	}
	if s.Result == nil || s.fits(request.Budget) {
		return
	}
	s.Handle = a.results.Put(request, s.Result)
	s.Hints = append(s.Hints, fmt.Sprintf("result is a preview; api.result(handle) in another script gives the whole, of %d bytes", len(s.Result)))
	s.Result = nil
	room := budget - len(rawjson.MustMarshal(s)) - len(`"result":,`)
	s.Result, _ = rawjson.Preview(a.Result, min(room, results.LongestPreview))
}

// writesByImportance returns the failed writes first. If the script failed, the successful ones follow, the latest first.
func (a *Answer) writesByImportance() []*Write {
	writes := a.failedWrites()
	for _, write := range slices.Backward(a.Writes) {
		if a.Failed() && write.succeeded() {
			writes = append(writes, write)
		}
	}
	return writes
}

// lastLines returns the last lines that fit in room, after one that counts the rest.
func lastLines(lines []string, room int) []string {
	var kept []string
	for i, line := range slices.Backward(lines) {
		line = prose.Clip(line, max(room/2, 60))
		room -= len(rawjson.Quote(nil, line)) + len(",")
		if room < 0 {
			kept = append(kept, fmt.Sprintf("… %d earlier lines", i+1))
			break
		}
		kept = append(kept, line)
	}
	slices.Reverse(kept)
	return kept
}
