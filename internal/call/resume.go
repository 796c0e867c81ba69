package call

import (
	"bytes"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call/paging"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// A storedRequest is what a handle for pagination.resume stands for.
type storedRequest struct {
	URL    string      `json:"url"`
	Header http.Header `json:"header,omitempty"`
	Body   []byte      `json:"body,omitempty"`
}

// nextArguments are what a caller adds to a call to go on.
type nextArguments struct {
	Query  map[string]string `json:"query,omitempty"`
	Header map[string]string `json:"header,omitempty"`
	// Body is whole, so that a caller who puts it in place of its own loses no filter.
	Body jsontext.Value `json:"body,omitzero"`
}

// maxShownBody is the size in bytes past which a handle is given in place of a body.
const maxShownBody = 1000

// argumentsFor returns what to add to the call's arguments so that it starts with a request: values of
// parameters where the operation declares them, and otherwise a handle. The URL itself stays here, so
// that a caller cannot send the credentials to one of its own making.
func (r *run) argumentsFor(next paging.Request) jsontext.Value {
	target := new(*next.URL)
	httpclient.DropQuery(target, func(name, _ string) bool { return r.plan.Supplies(spec.InQuery, name) })
	arguments := nextArguments{Header: map[string]string{}}
	for name := range next.Header {
		arguments.Header[name] = next.Header.Get(name)
	}
	delete(arguments.Header, "Content-Type") // A call with a body sets it.
	if !bytes.Equal(next.Body, r.request.Body) {
		arguments.Body = next.Body
	}
	// A client that reads numbers as doubles would send back other ones.
	bodyFits := len(arguments.Body) <= maxShownBody && rawjson.SurvivesDoubles(string(arguments.Body))
	// A value out of an item, or one that the caller picked, may be what the transform hides.
	mayBeHidden := r.transforms && (r.out.Paging.Mode == paging.LastItem || r.paging.NextCursorPath != "")
	if query, ok := r.queryFor(target); ok && bodyFits && !mayBeHidden {
		arguments.Query = query
		// A masked cursor would be of no use.
		if encoded, masked := r.secrets.JSON(rawjson.MustMarshal(arguments)); !masked && string(encoded) != "{}" {
			return encoded
		}
	}
	owner := r.caller
	owner.Caller = r.linkOwner()
	if handle := r.Results.Put(owner, rawjson.MustMarshal(storedRequest{target.String(), next.Header, next.Body})); handle != "" {
		return rawjson.MustMarshal(map[string]map[string]string{"pagination": {"resume": handle}})
	}
	return nil
}

// queryFor returns the query arguments that would turn the call's own URL into next, if there are any.
func (r *run) queryFor(next *url.URL) (map[string]string, bool) {
	if withoutQuery(next) != withoutQuery(r.first) || r.paging.Resume != "" || r.paging.StartPage != nil {
		return nil, false
	}
	changed := map[string]string{}
	had := r.first.Query()
	for name, values := range next.Query() {
		if !slices.Equal(values, had[name]) {
			hasName := func(p *spec.Parameter) bool { return p.In == spec.InQuery && p.Name == name }
			if len(values) > 1 || !slices.ContainsFunc(r.op.Detail().Parameters, hasName) {
				return nil, false
			}
			changed[name] = values[0]
		}
		delete(had, name)
	}
	return changed, len(had) == 0
}

// resumed returns the request that pagination.resume stands for.
func (r *run) resumed() (paging.Request, error) {
	var stored storedRequest
	encoded, err := r.Results.Get(r.linkOwner(), r.paging.Resume)
	if err != nil || json.Unmarshal(encoded, &stored) != nil {
		return paging.Request{}, fmt.Errorf("%w: pagination.resume has expired (%s) or is not from a result for this path; begin again without it",
			ErrInvalid, r.setting("result-ttl"))
	}
	target, err := url.Parse(stored.URL)
	return paging.Request{URL: target, Header: stored.Header, Body: stored.Body}, err
}

// linkOwner is the owner under which a next-page link is stored. It includes the request, so a handle works
// only for the same caller and URL, and the handle of a stored body cannot be used as a link.
func (r *run) linkOwner() string {
	return fmt.Sprintf("%s\x00%s %s", r.caller.Caller, r.op.Method, withoutQuery(r.first))
}
