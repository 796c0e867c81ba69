package call

import (
	"fmt"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/httpclient"
	"github.com/apishelf/apishelf/internal/jsonq"
	"github.com/apishelf/apishelf/internal/rawjson"
	"github.com/apishelf/apishelf/internal/spec"
)

// argumentsFor returns what to add to the call's arguments so that it starts at a URL: query values
// where the operation declares them, and otherwise a handle. The URL itself stays here, so that a
// caller cannot send the credentials to one of its own making.
func (r *run) argumentsFor(next *url.URL) jsontext.Value {
	httpclient.DropQuery(next, r.plan.IsSecret)
	type groups = map[string]map[string]string
	if query, ok := r.queryFor(next); ok {
		return rawjson.MustMarshal(groups{"query": query})
	}
	if handle := r.Results.Put(r.linkOwner(), rawjson.MustMarshal(r.secrets.Text(next.String()))); handle != "" {
		return rawjson.MustMarshal(groups{"pagination": {"resume": handle}})
	}
	return nil
}

// queryFor returns the query arguments that would turn the call's own URL into next, if there are any.
func (r *run) queryFor(next *url.URL) (map[string]string, bool) {
	if withoutQuery(next) != withoutQuery(r.first) || r.paging.Resume != "" || r.paging.StartPage != nil {
		return nil, false
	}
	changed, had := map[string]string{}, r.first.Query()
	for name, values := range next.Query() {
		if !slices.Equal(values, had[name]) {
			isIt := func(p *spec.Parameter) bool { return p.In == spec.InQuery && p.Name == name }
			if len(values) > 1 || !slices.ContainsFunc(r.op.Detail().Parameters, isIt) {
				return nil, false
			}
			changed[name] = values[0]
		}
		delete(had, name)
	}
	return changed, len(had) == 0
}

// resumed returns the URL that pagination.resume stands for, or else a copy of the call's own.
func (r *run) resumed() (*url.URL, error) {
	if r.paging.Resume == "" {
		return new(*r.first), nil
	}
	link, err := r.Results.Get(r.linkOwner(), r.paging.Resume)
	if err != nil {
		return nil, fmt.Errorf("%w: pagination.resume has expired (--result-ttl) or is not from a result for this path; begin again without it", ErrInvalid)
	}
	return url.Parse(string(jsonq.Unquote(link)))
}

// linkOwner ties a stored link to its caller and request, and keeps a stored body from passing for one.
func (r *run) linkOwner() string {
	return fmt.Sprintf("%s\x00%s %s", r.caller.Caller, r.op.Method, withoutQuery(r.first))
}
