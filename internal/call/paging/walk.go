package paging

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"sync"

	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// A Memory holds the operations that were seen to point to a next page. A call that starts in the
// middle of their list then knows that a page without a pointer is the last.
type Memory struct{ operations sync.Map }

// A Call is a request for a list, and the means to get its further pages.
type Call struct {
	Operation *spec.Operation
	Options   Options
	// First is the call's own URL, and Base the server's that it starts with.
	First, Base *url.URL
	// Header holds the call's own, among which may be a cursor.
	Header http.Header
	// Fetch gets a further page, or says why it cannot.
	Fetch  func(Request) (*Response, error)
	Memory *Memory
}

type walker struct {
	Call
	strategy
	detail     *spec.Detail
	parameters []parameter

	pages []*page
	// items counts those of all pages, each once.
	items int
	// hasList says that some page had a list, and guessedList that we had to choose between several arrays.
	hasList, guessedList bool
	listPath             []string
	// startedMidList says that the call did not start at the list's beginning, so that totals prove nothing.
	startedMidList bool
	asked          map[string]bool
	seen           map[[sha256.Size]byte]bool
	// prefetched is a page that was fetched to learn how the API counts, and has not been used.
	prefetched *page
}

func newWalker(c Call, first Request) *walker {
	switch {
	case c.Options.Mode != "":
	case c.Options.NextCursorPath != "" || c.Options.CursorParam != "":
		c.Options.Mode = Cursor
	case c.Options.PageParam != "" || c.Options.StartPage != nil:
		c.Options.Mode = Number
	}
	return &walker{
		Call: c, detail: c.Operation.Detail(), parameters: parametersOf(c.Operation, first.Body),
		asked: map[string]bool{}, seen: map[[sha256.Size]byte]bool{},
	}
}

// Start returns the request for the first page, which has the page number that the options name.
func (c Call) Start(first Request) Request {
	w := newWalker(c, first)
	number := w.byNumber().parameter
	mayBeWrite := !c.Operation.Safe() && (!number.inBody() || purposeOf(c.Operation) == writes)
	if w.Options.Mode != Number || c.Options.StartPage == nil || mayBeWrite {
		return first
	}
	return number.withNumber(first, *c.Options.StartPage)
}

// Walk goes on from the first page. Whatever stops it, the pages so far are kept.
func (c Call) Walk(first *Response) Result {
	w := newWalker(c, first.Request)
	result := w.walk(w.begin(first))
	// If the only page looked like the last, and our guess at a second one failed, the list is complete.
	if (result.Stop == Loop || mayBePastTheEnd(result.cause)) && w.counts() && len(w.pages) == 1 && w.suggestsNoNext(w.pages[0]) {
		result = &Result{Stop: LastPage}
	}
	if result.Stop.IsComplete() {
		if why := w.whyIncomplete(); why != "" {
			result = stopped(Unknown, "%s", why)
		}
	}
	for _, p := range w.pages {
		result.Responses = append(result.Responses, p.Response)
	}
	result.Mode = w.mode
	result.Body = w.merged()
	return *result
}

// begin takes the first page.
func (w *walker) begin(response *Response) *page {
	first := w.read(response)
	w.keep(first)
	w.startedMidList = w.Options.Resume != "" || w.startsMidList(response.Request)
	return first
}

func (w *walker) startsMidList(first Request) bool {
	given := []parameter{{name: w.Options.PageParam}, {name: w.Options.CursorParam}}
	for _, p := range w.parameters {
		isNamed := p.name == w.Options.PageParam || p.name == w.Options.CursorParam
		if isNamed || p.isPosition() || soundsLikeCursor(p.name) {
			given = append(given, p)
		}
	}
	if w.Options.StartPage != nil && *w.Options.StartPage > 1 {
		return true
	}
	first.Header = w.Header
	return slices.ContainsFunc(given, func(p parameter) bool { return !slices.Contains([]string{"", "0", "1"}, p.valueIn(first)) })
}

// read finds a response's list. The first page with any items shows where the others have theirs.
func (w *walker) read(response *Response) *page {
	p := newPage(response)
	if w.items == 0 {
		w.guessedList = p.chooseList(normalize(lastSegment(w.Operation)))
	}
	if p.list.Exists() {
		w.hasList = true
		w.listPath = p.listPath
	} else if w.hasList {
		p.setList(w.listPath)
	}
	return p
}

func (w *walker) keep(p *page) {
	w.pages = append(w.pages, p)
	w.items += len(p.items) - p.repeated
	w.asked[p.Request.key()] = true
}

func (w *walker) walk(first *page) *Result {
	if why := w.whyNoSearch(first); why != "" {
		return notPaged(why)
	}
	end := w.chooseStrategy(first)
	if !w.Operation.Safe() && (end == nil || end.Arguments != "") {
		end = cmp.Or(w.checkSearch(first), end)
	}
	if end != nil {
		return end
	}
	for p := first; ; {
		next, end := w.after(p)
		if end != nil {
			return end
		}
		if w.asked[next.key()] && (p.isBlank(first) || p.repeated == len(p.items) && p.repeated > 0) && w.claimOf(p) != more {
			return &Result{Stop: EmptyPage}
		}
		if w.asked[next.key()] {
			return stopped(Loop, "the API points back to a page that it has given")
		}
		if len(w.pages) >= w.Options.pageLimit {
			return &Result{Stop: MaxPages, Next: &next}
		}
		p, end = w.advance(p, next)
		if end != nil {
			return end
		}
	}
}

// chooseStrategy settles how the list is paged, or ends the walk at its first page.
func (w *walker) chooseStrategy(first *page) *Result {
	if f, reportsError := first.errorField(); reportsError && len(first.items) == 0 {
		return stopped(Unknown, "the response has no items, and reports a problem in %s", f)
	}
	w.strategy = w.pointerStrategy(first)
	if w.mode != "" {
		w.Memory.operations.Store(w.Operation, true)
		return nil
	}
	claimed := w.claimOf(first)
	unusedCursors := first.cursors()
	isLast := claimed == noMore || len(unusedCursors) == 0 && (claimed == probablyNoMore || claimed == noClaim && w.saysNoNext(first))
	if isLast {
		return stopped(LastPage, "")
	}
	w.strategy = w.countingStrategy(first)
	switch {
	case w.mode != "":
		return nil
	case len(unusedCursors) > 0:
		end := stopped(Unknown, "%s may lead to a next page;", unusedCursors[0])
		end.Arguments = "pagination.nextCursorPath, and its parameter with cursorParam"
		return end
	case claimed != more && w.suggestsNoNext(first):
		return stopped(LastPage, "")
	case claimed != more && first.list.Exists() && len(first.items) == 0:
		return stopped(EmptyPage, "")
	}
	end := stopped(Unknown, "found no way to a next page; if there is one,")
	end.Arguments = "pagination.cursorParam and nextCursorPath, or pageParam"
	if _, pages := w.declared(positionParameters); !pages && w.Options.Mode == "" && claimed != more {
		end.Stop = NoPaging
	}
	return end
}

// after returns the request for the page after the latest, or else why there is none.
func (w *walker) after(p *page) (Request, *Result) {
	claimed := w.claimOf(p)
	if w.counts() {
		return w.nextByCounting(p, claimed)
	}
	pointer := w.pointer(p)
	switch {
	case pointer == "" && claimed == more:
		return Request{}, stopped(Unknown, "the API says that there is more, but gives no way to it")
	case pointer == "" && !p.list.Exists() && w.hasList && claimed == noClaim && w.pages[len(w.pages)-2].flagged() == more:
		return Request{}, stopped(Unknown, "the API said that there is more, and then gave no list")
	case pointer == "" && len(p.items) == 0 && w.hasList:
		return Request{}, stopped(EmptyPage, "")
	case pointer == "" || claimed == noMore && w.mode != Link:
		return Request{}, stopped(LastPage, "")
	case w.mode == Cursor:
		return w.parameter.with(p.Request, p.sameField(w.field).json()), nil
	}
	target, err := w.resolveLink(p.Final, pointer)
	if err != nil {
		return Request{}, stopped(Failure, "%v", err)
	}
	return Request{URL: target, Body: p.Request.Body}, nil
}

func (w *walker) fetch(next Request) (*page, error) {
	if w.prefetched != nil && w.prefetched.Request.key() == next.key() {
		return w.prefetched, nil
	}
	response, err := w.Fetch(next)
	if err != nil {
		return nil, err
	}
	if !w.Operation.Safe() && response.reportsWrite() {
		return nil, errWrote
	}
	return w.read(response), nil
}

// advance fetches and keeps the page after another.
func (w *walker) advance(before *page, next Request) (*page, *Result) {
	p, err := w.fetch(next)
	if err != nil {
		return nil, failed(next, err)
	}
	_, reportsError := p.errorField()
	if w.hasList && p.isErrorResponse(w.pages[0]) || !w.hasList && (reportsError || !p.isShapedLike(before)) {
		end := failed(next, errors.New("the API answered with something other than a page of the list"))
		end.Refusal = p.Body.Raw()
		return nil, end
	}
	p.repeated = p.overlap(before)
	if end := w.detectOffsetBase(p); end != nil {
		return nil, end
	}
	// An API that ignores the parameter gives the same items again, which are not kept twice.
	w.seen[before.fingerprint()] = true
	isRepeat := w.seen[p.fingerprint()] && p.repeated == 0 && !p.isBlank(w.pages[0])
	if isRepeat && (w.counts() || w.pointer(p) == w.pointer(before)) {
		return nil, stopped(Loop, "the API gave the same page again")
	}
	w.keep(p)
	return p, nil
}
