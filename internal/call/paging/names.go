package paging

import (
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/rank"
)

// A names is a list of the usual names for one thing, as [normalize] spells them, the most reliable first.
type names string

// The names of fields and headers.
const (
	urlFields names = "odatanextlink nextlink nexturl nextpageurl nextpageuri nextpagelink nextrecordsurl nextpage next"
	// cursorFields lead to the next page. The echoFields may instead repeat what the request said.
	cursorFields names = "nextcursor nextpagetoken nexttoken nextpagecursor nextcontinuationtoken continuationtoken continuation " +
		"nextmarker endcursor paginationtoken continue nextpage nextoffset after next"
	echoFields names = "cursor pagetoken marker bookmark scrollid offset"

	moreFlags names = "hasmore hasnextpage hasnext hasmorepages hasmoreresults hasmoreitems moreresults moreitemsincollection istruncated"
	lastFlags names = "islast islastpage lastpage endofstream"
	// The vague flags may be about something else, so they do not overrule a cursor.
	vagueMoreFlags names = "more"
	vagueLastFlags names = "last done"

	totalFields names = "totalcount totalresults totalelements totalitems totalrecords totalentries totalhits numbermatched numfound " +
		"odatacount total totalsize"
	pageCountFields names = "totalpages nbpages numpages pages"

	listFields names = "items data value results records rows values entries elements content hits resources"
	// metadataArrays hold arrays that are about the list, and are no part of it.
	metadataArrays names = "errors error warnings messages links link schemas sort columns fields headers header cols columnnames"
	errorFields    names = "error errors errormessage errorcode errcode"
	// A page that fails with a 200 often differs from the first in one of these.
	statusFields     names = "ok success status code stat message msg detail"
	incompleteFields names = "incompleteresults timedout partial"
)

// The names of parameters.
const (
	cursorParameters names = "cursor pagetoken nexttoken nextpagetoken continuationtoken continuation startcursor pagecursor " +
		"paginationtoken after pageafter marker continue"
	afterParameters  names = "startingafter afterid sinceid startafter after"
	beforeParameters names = "endingbefore beforeid"
	pageParameters   names = "page pagenumber pagenum pageno pageindex currentpage"
	offsetParameters names = "offset skip startat startindex pageoffset start"
	// sortParameters take the values by which the last item was sorted.
	sortParameters names = "searchafter"
	sizeParameters names = "limit size pagesize perpage maxresults maxitems hitsperpage rows take top count"

	positionParameters = cursorParameters + " " + afterParameters + " " + beforeParameters + " " + pageParameters + " " + offsetParameters +
		" " + sortParameters
)

// The verbs in the names of operations.
const (
	readVerbs  names = "search query list find get describe fetch retrieve read lookup filter scan browse select"
	writeVerbs names = "create add new insert append upsert save write put set update edit modify patch replace rename move copy clone " +
		"merge delete remove purge clear destroy cancel archive restore reset import upload ingest reindex migrate send submit publish " +
		"notify invite register subscribe assign approve reject mark apply commit start stop trigger process consume receive " +
		"dequeue claim ack acknowledge pay charge refund generate"
)

func (n names) and(other names) names { return n + " " + other }

func (n names) all() []string { return strings.Fields(string(n)) }

func (n names) has(name string) bool {
	for known := range strings.FieldsSeq(string(n)) {
		if known == name {
			return true
		}
	}
	return false
}

// normalize returns a name in lower case, with its letters and digits alone.
func normalize(name string) string {
	return strings.Map(func(r rune) rune {
		if prose.IsAlphanumeric(r) {
			return r
		}
		return -1
	}, strings.ToLower(name))
}

// headerNames returns a header's name as that of a field: without its "X-", and again without the
// maker's word that may follow, as in X-Acme-Next-Cursor.
func headerNames(header string) []string {
	const meaningful names = "next prev previous per total last first has is rate ratelimit quota"
	name := strings.TrimPrefix(strings.ToLower(header), "x-")
	first, rest, several := strings.Cut(name, "-")
	if !several || meaningful.has(first) {
		return []string{normalize(name)}
	}
	return []string{normalize(name), normalize(rest)}
}

// isAboutPaging reports whether an object of this name, such as meta or pageInfo, describes the list beside it.
func isAboutPaging(name string) bool {
	const words names = "meta metadata page pages paging pagination pager pageable links link cursor cursors next info navigation"
	return slices.ContainsFunc(rank.Words(name), words.has)
}

// holdsOptions reports whether an object of this name in a request's body may say which page is wanted.
func holdsOptions(name string) bool {
	const words names = "options params parameters paginator query search request"
	return isAboutPaging(name) || slices.ContainsFunc(rank.Words(name), words.has)
}

// soundsLikeCursor reports whether a name, such as scroll_id, sounds like that of a cursor to the next page.
func soundsLikeCursor(name string) bool {
	const onward names = "cursor continuation continuationtoken continue marker bookmark scroll token locator"
	const otherwise names = "prev previous before start first current csrf xsrf request auth access session"
	words := rank.Words(name)
	if slices.Contains(words, "sync") || slices.Contains(words, "delta") {
		return false // Such a token comes with the last page, for asking later what has changed.
	}
	return slices.Contains(words, "next") || slices.ContainsFunc(words, onward.has) && !slices.ContainsFunc(words, otherwise.has)
}
