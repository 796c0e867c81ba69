package paging

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/spec"
)

// The usual names of fields and parameters, as [plain] spells them, the most telling first.
const (
	urlFields    = "odatanextlink nextlink nexturl nextpageurl nextpageuri nextpagelink nextrecordsurl nextpage next"
	cursorFields = "nextcursor nextpagetoken nexttoken nextpagecursor nextcontinuationtoken continuationtoken nextmarker endcursor " +
		"paginationtoken continue nextpage nextoffset after next cursor pagetoken offset"
	cursorParameters = "cursor pagetoken nexttoken nextpagetoken continuationtoken startcursor pagecursor paginationtoken after marker continue"
	afterParameters  = "startingafter afterid sinceid startafter after"
	beforeParameters = "endingbefore beforeid"
	pageParameters   = "page pagenumber pagenum pageno pageindex currentpage"
	offsetParameters = "offset skip startat startindex pageoffset start"
	moreFields       = "hasmore hasnextpage hasnext moreresults more istruncated"
)

// detect picks the way to page from the options, the spec and the first page. It has no mode if
// nothing shows one.
func (w *Walker) detect(page Page) way {
	finders := []func(Page) (way, bool){w.byLink, w.byURL, w.byCursor, w.byLastItem}
	switch w.opts.Mode {
	case Link:
		return way{mode: Link}
	case NextURL:
		found, _ := w.byURL(page)
		return found
	case LastItem:
		return w.byItem(page, w.given("id"))
	case Offset:
		return w.byOffset()
	case Cursor:
		finders = []func(Page) (way, bool){w.byURL, w.byCursor, w.byLink, w.byLastItem}
	}
	for _, find := range finders {
		if found, ok := find(page); ok {
			return found
		}
	}
	switch {
	case w.opts.Mode == Cursor || !listIn(page.Body).value.Exists():
	case DeclaresLink(w.detail):
		return way{mode: Link}
	case w.declared(pageParameters) != "":
		return w.byNumber()
	case w.declared(offsetParameters) != "":
		return w.byOffset()
	}
	if w.declared(cursorParameters+" "+afterParameters) != "" || fieldNamed(page.Body, urlFields, nil) != nil {
		return way{mode: Cursor} // The only page leaves its cursor out.
	}
	return way{}
}

// given returns the path in nextCursorPath, or else the usual one.
func (w *Walker) given(usual ...string) []string {
	if w.opts.NextCursorPath == "" {
		return usual
	}
	path := strings.NewReplacer("[", ".", "]", "").Replace(w.opts.NextCursorPath)
	return strings.Split(strings.TrimPrefix(strings.TrimPrefix(path, "$."), "."), ".")
}

func (w *Walker) byLink(page Page) (way, bool) { return way{mode: Link}, nextLink(page.Header) != "" }

// DeclaresLink reports whether the spec gives an operation's usual response a Link header.
func DeclaresLink(detail *spec.Detail) bool {
	success := detail.Success()
	return success != nil && slices.ContainsFunc(success.Headers, func(name string) bool { return strings.EqualFold(name, "Link") })
}

func (w *Walker) byURL(page Page) (way, bool) {
	body := page.Body
	isURL := func(value document.Node) bool {
		link := linkIn(value)
		// A cursor in base64 may start with a slash too.
		return strings.HasPrefix(link, "http://") || strings.HasPrefix(link, "https://") || strings.Contains(link, "?") ||
			strings.HasPrefix(link, "/") && w.opts.CursorParam == "" && w.declared(cursorParameters) == ""
	}
	field := w.given(fieldNamed(body, urlFields, isURL)...)
	return way{mode: NextURL, field: field}, isURL(at(body, field)) && w.opts.CursorParam == ""
}

func (w *Walker) byCursor(page Page) (way, bool) {
	body := page.Body
	field := w.given(fieldNamed(body, cursorFields, func(value document.Node) bool { return value.Kind() != '{' && value.Kind() != '[' })...)
	if field == nil {
		return way{}, false
	}
	name := plain(field[len(field)-1])
	// An offset that is a number tells where this page is, not the next.
	_, err := strconv.Atoi(at(body, field).Text())
	if w.opts.NextCursorPath == "" && err == nil && name == "offset" {
		return way{}, false
	}
	parameter := cmp.Or(w.opts.CursorParam, w.declared(name+" "+strings.TrimPrefix(name, "next")+" "+cursorParameters))
	return way{mode: Cursor, field: field, parameter: cmp.Or(parameter, "cursor")}, parameter != "" || w.opts.Mode == Cursor
}

func (w *Walker) byLastItem(page Page) (way, bool) {
	body := page.Body
	parameter := cmp.Or(w.opts.CursorParam, w.declared(afterParameters))
	// Without a field such as has_more, "after" is as likely to take a date.
	likely := plain(parameter) != "after" && w.declared(afterParameters) == parameter || fieldNamed(body, moreFields, nil) != nil
	return w.byItem(page, []string{"id"}), parameter != "" && likely && lastOf(listIn(body).value).Get("id").Exists()
}

// byItem goes on in the direction that the call has asked for.
func (w *Walker) byItem(page Page, id []string) way {
	if before := w.declared(beforeParameters); before != "" && page.Asked.Query().Has(before) {
		return way{mode: LastItem, field: id, parameter: before, backwards: true}
	}
	return way{mode: LastItem, field: id, parameter: cmp.Or(w.opts.CursorParam, w.declared(afterParameters), "starting_after")}
}

func (w *Walker) byNumber() way {
	return way{mode: Number, parameter: cmp.Or(w.opts.PageParam, w.declared(pageParameters), "page")}
}

func (w *Walker) byOffset() way {
	return way{mode: Offset, parameter: cmp.Or(w.opts.PageParam, w.declared(offsetParameters), "offset")}
}

// declared returns the operation's query parameter that has the earliest of the names, or "".
func (w *Walker) declared(names string) string {
	for name := range strings.FieldsSeq(names) {
		for _, p := range w.detail.Parameters {
			if p.In == spec.InQuery && plain(p.Name) == name {
				return p.Name
			}
		}
	}
	return ""
}
