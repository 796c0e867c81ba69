package call

import (
	"context"
	"fmt"
	"net/url"
	"strings"

	"github.com/apishelf/apishelf/internal/call/paging"
	"github.com/apishelf/apishelf/internal/call/wire"
	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/prose"
	"github.com/apishelf/apishelf/internal/schema"
)

// mergedResponses is how many of the largest responses the pages of one call may add up to.
const mergedResponses = 10

func (r *run) readPaging(argument document.Node) {
	if argument = wire.Unwrapped(argument); !argument.Exists() || argument.Kind() == 'n' {
		return
	}
	refuse := func(path, message string) {
		r.request.Problems, r.request.Unsendable = append(r.request.Problems, schema.Problem{Path: path, Message: message}), true
	}
	var err error
	if argument.Kind() != '{' {
		refuse("pagination", `want an object such as {"enabled": true}`)
	} else if r.paging, err = paging.Parse(argument.Raw()); err != nil {
		for line := range strings.SplitSeq(err.Error(), "\n") {
			name, message, _ := strings.Cut(line, ": ")
			refuse("pagination."+name, message)
		}
	} else if r.paging != nil && !r.op.Safe() {
		refuse("pagination", "only a read is paged, since each page would repeat the "+r.op.Method+"; ask for one page in each call")
	}
}

// fetchAll fetches the call's response, or its pages.
func (r *run) fetchAll(ctx context.Context) error {
	target, walker, err := r.start()
	if err != nil {
		return err
	}
	a := r.fetch(ctx, target)
	if a.status == 0 {
		return a.err
	}
	if value := r.adopt(a); walker != nil && isSuccess(a.status) && a.err == nil {
		r.walk(ctx, walker, a, value)
	}
	r.scrubBody()
	return nil
}

// start returns the first URL to ask for, and a walker if the call pages.
func (r *run) start() (*url.URL, *paging.Walker, error) {
	if r.paging == nil {
		return r.first, nil, nil
	}
	target, err := r.resumed()
	if err != nil {
		return nil, nil, err
	}
	walker := paging.NewWalker(r.op, *r.paging)
	walker.Start(target)
	return target, walker, nil
}

// walk goes on from the first page. Whatever stops it, the pages so far are kept.
func (r *run) walk(ctx context.Context, walker *paging.Walker, a *attempt, value document.Node) {
	p := &Paging{PagesFetched: 1, Stopped: paging.NoPaging}
	if r.out.Paging = p; !value.Exists() {
		r.hint("only JSON pages are merged")
		return
	}
	var next *url.URL
	for size := int64(len(a.body)); ; size += int64(len(a.body)) {
		r.strayed = !a.trusted
		next, p.Stopped = walker.Add(paging.Page{Asked: a.target, Final: a.final, Header: a.header, Body: value})
		if p.Stopped == "" && size > mergedResponses*r.Limits.MaxResponseBytes {
			p.Stopped = paging.TooLarge
		}
		if p.Stopped != "" {
			break
		}
		if a, value, p.Error = r.fetchPage(ctx, next); p.Error != "" {
			p.Stopped = paging.Failure
			break
		}
		if !value.Exists() {
			next, p.Stopped = nil, paging.EmptyPage
			break
		}
	}
	p.PagesFetched, p.Mode = walker.Fetched(), walker.Mode()
	// A new call would take the credentials to a link that another origin gave.
	if r.out.Body.Data = walker.Merged(); next != nil && (!r.strayed || !r.isOwn(next)) {
		p.Next = r.argumentsFor(next)
	}
	if p.Stopped == paging.NoPaging {
		r.hint("found no way to a next page; if there is one, name it with pagination.cursorParam and nextCursorPath, or pageParam")
	}
}

// fetchPage fetches a later page, and says why if that fails. An empty one has no value.
func (r *run) fetchPage(ctx context.Context, target *url.URL) (_ *attempt, value document.Node, failure string) {
	a := r.fetch(ctx, target)
	switch {
	case a.err != nil:
		return a, value, a.err.Error()
	case !isSuccess(a.status):
		a.advise()
		r.out.Paging.ErrorBody = prose.Clip(r.secrets.Text(string(toUTF8(a.body, ""))), 300)
		return a, value, fmt.Sprintf("status %d", a.status)
	case len(a.body) == 0:
		return a, value, ""
	}
	before := r.out
	if value = r.adopt(a); !value.Exists() {
		r.out = before
		return a, value, "the page is not JSON"
	}
	return a, value, ""
}
