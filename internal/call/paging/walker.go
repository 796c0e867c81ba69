package paging

import (
	"cmp"
	"crypto/sha256"
	"net/http"
	"net/url"
	"strconv"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/httpclient"
	"github.com/apishelf/apishelf/internal/spec"
)

// A Stop is the reason why no further page was fetched.
type Stop string

// The reasons.
const (
	LastPage  Stop = "lastPage"
	EmptyPage Stop = "emptyPage"
	MaxPages  Stop = "maxPages"
	Loop      Stop = "loop"
	// NoPaging says that neither the spec nor the response shows a way to a next page.
	NoPaging Stop = "noPagingFound"
	// TooLarge and Failure are for the one who fetches the pages to give.
	TooLarge Stop = "sizeLimit"
	Failure  Stop = "error"
)

// A Page is one response.
type Page struct {
	// Asked is the URL that was requested, and Final the one that answered after any redirects.
	Asked, Final *url.URL
	Header       http.Header
	Body         document.Node
}

// A Walker leads through the pages of one call.
type Walker struct {
	opts   Options
	detail *spec.Detail
	way
	fetched int
	bodies  []document.Node
	// list is that of the first page with any items, which shows where the others have theirs.
	list  field
	asked map[string]bool
	seen  map[[sha256.Size]byte]bool
}

// A way is a mode with the names that it needs.
type way struct {
	mode Mode
	// field leads to the cursor or the URL in a body, or to the id in an item.
	field     []string
	parameter string
	// backwards says that the first item of a page leads to the next, not the last.
	backwards bool
}

// NewWalker returns a walker that has no page yet.
func NewWalker(op *spec.Operation, opts Options) *Walker {
	switch {
	case opts.Mode != "":
	case opts.NextCursorPath != "" || opts.CursorParam != "":
		opts.Mode = Cursor
	case opts.PageParam != "" || opts.StartPage != nil:
		opts.Mode = Number
	}
	return &Walker{opts: opts, detail: op.Detail(), asked: map[string]bool{}, seen: map[[sha256.Size]byte]bool{}}
}

// Start gives the first URL its page number, where pages are counted.
func (w *Walker) Start(first *url.URL) {
	if w.opts.Mode != Number {
		return
	}
	if w.way = w.byNumber(); w.opts.StartPage != nil && w.opts.Resume == "" {
		httpclient.SetQuery(first, w.parameter, strconv.Itoa(*w.opts.StartPage))
	} else if !first.Query().Has(w.parameter) {
		httpclient.SetQuery(first, w.parameter, strconv.Itoa(w.position(first)))
	}
}

// Mode returns the mode in use, which the first page may have decided.
func (w *Walker) Mode() Mode { return w.mode }

// Fetched returns the number of pages that were added.
func (w *Walker) Fetched() int { return w.fetched }

// Add takes a page and returns the URL of the next, if there is one, and any reason to stop.
func (w *Walker) Add(page Page) (*url.URL, Stop) {
	if w.fetched++; w.mode == "" {
		w.way = w.detect(page)
	}
	items := w.itemsOf(page.Body)
	next, sum := w.next(page, items), fingerprint(page.Body)
	if w.mode != Link && saysNoMore(page.Body) {
		next = nil
	}
	w.asked[page.Asked.String()] = true
	counts, circles := w.mode == Number || w.mode == Offset, next != nil && w.asked[next.String()]
	// An API that ignores the parameter gives the same items again, which are not kept twice.
	if w.seen[sum] && (counts || circles) {
		return nil, Loop
	}
	w.bodies, w.seen[sum] = append(w.bodies, page.Body), true
	switch {
	case w.mode == "":
		return nil, NoPaging
	case counts && items.Len() == 0:
		return nil, EmptyPage
	case next == nil:
		return nil, LastPage
	case circles:
		return nil, Loop
	case w.fetched >= w.opts.MaxPages:
		return next, MaxPages
	default:
		return next, ""
	}
}

func (w *Walker) itemsOf(body document.Node) document.Node {
	if w.list.value.Len() == 0 {
		w.list = listIn(body)
	}
	if body.Kind() == '[' {
		return body
	}
	return at(body, w.list.path)
}

func (w *Walker) next(page Page, items document.Node) *url.URL {
	var value string
	switch w.mode {
	case Link:
		return resolve(page.Final, nextLink(page.Header))
	case NextURL:
		return resolve(page.Final, linkIn(at(page.Body, w.field)))
	case Cursor:
		if cursor := at(page.Body, w.field); cursor.Kind() != 'f' {
			value = cursor.Text()
		}
	case LastItem:
		item := lastOf(items)
		if w.backwards {
			item = at(items, []string{"0"})
		}
		value = at(item, w.field).Text()
	case Number:
		value = strconv.Itoa(w.position(page.Asked) + 1)
	case Offset:
		value = strconv.Itoa(w.position(page.Asked) + items.Len())
	}
	if value == "" {
		return nil
	}
	next := *page.Asked
	httpclient.SetQuery(&next, w.parameter, value)
	return &next
}

// position returns the page number or offset that a URL asks for, or else the API's first.
func (w *Walker) position(u *url.URL) int {
	first := "0"
	if w.mode == Number {
		first = "1"
	}
	for _, p := range w.detail.Parameters {
		if p.In == spec.InQuery && p.Name == w.parameter {
			first = cmp.Or(p.Schema.Shape().Default.Text(), first)
		}
	}
	n, _ := strconv.Atoi(cmp.Or(u.Query().Get(w.parameter), first)) // Anything else counts from 0.
	return n
}

func resolve(base *url.URL, link string) *url.URL {
	next, err := base.Parse(link)
	if link == "" || err != nil {
		return nil
	}
	next.User, next.Fragment = nil, ""
	return next
}
