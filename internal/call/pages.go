package call

import (
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call/paging"
	"github.com/apishelf/apishelf/internal/call/wire"
	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/httpclient"
	"github.com/apishelf/apishelf/internal/prose"
	"github.com/apishelf/apishelf/internal/schema"
	"github.com/apishelf/apishelf/internal/spec"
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
	r.finishBody()
	return nil
}

// start returns the first URL to ask for, and a walker if the call pages.
func (r *run) start() (*url.URL, *paging.Walker, error) {
	if r.paging == nil {
		return r.first, nil, nil
	}
	target := new(*r.first)
	if token := r.paging.Resume; token != "" {
		_, address, _ := strings.Cut(token, " ")
		var err error
		if target, err = r.first.Parse(address); err != nil || !hmac.Equal([]byte(token), []byte(r.resumeToken(address))) {
			return nil, nil, fmt.Errorf("%w: pagination.resume is not from a result for this path since the server started; begin again without it", ErrInvalid)
		}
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
		if p.Stopped == "" && size > mergedResponses*r.limits.maxBytes {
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

// argumentsFor returns what to add to the call's arguments so that it starts at a URL: query values
// where the operation declares them, and otherwise a token.
func (r *run) argumentsFor(next *url.URL) jsontext.Value {
	httpclient.DropQuery(next, r.plan.IsSecret)
	group, values := "query", map[string]string{}
	had, has := r.first.Query(), next.Query()
	plain := next.Host == r.first.Host && next.Path == r.first.Path && r.paging.Resume == "" && r.paging.StartPage == nil
	for name, value := range has {
		if !slices.Equal(value, had[name]) {
			values[name] = value[0]
			plain = plain && len(value) == 1 && slices.ContainsFunc(r.op.Detail().Parameters, func(p *spec.Parameter) bool { return p.In == spec.InQuery && p.Name == name })
		}
		delete(had, name)
	}
	if !plain || len(had) > 0 {
		address := next.String()
		if httpclient.OriginOf(next) == httpclient.OriginOf(r.first) {
			address = next.RequestURI()
		}
		group, values = "pagination", map[string]string{"resume": r.resumeToken(address)}
	}
	arguments, _ := json.Marshal(map[string]map[string]string{group: values}, json.Deterministic(true), jsontext.AllowInvalidUTF8(true)) // Strings cannot fail.
	return arguments
}

func newResumeKey() func() string { return sync.OnceValue(rand.Text) }

// resumeToken signs an address that the API gave, so that a caller cannot put one of its own there.
func (r *run) resumeToken(address string) string {
	mac := hmac.New(sha256.New, []byte(r.resumeKey()))
	fmt.Fprintf(mac, "%s %s %s", r.op.Method, shown(r.first), address)
	return base64.RawURLEncoding.EncodeToString(mac.Sum(nil)[:12]) + " " + address
}
