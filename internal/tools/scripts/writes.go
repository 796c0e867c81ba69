package scripts

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/tools/api"
)

// A quota is one entry of the argument writes.
type quota struct {
	api.Call
	// endpoint is as it was declared.
	endpoint   string
	most, used int
}

// A Write is one request that may have changed data.
type Write struct {
	// Request is the method and the filled-in path.
	Request string `json:"request"`
	// Body is the start of what was sent, which tells apart the writes to one path.
	Body   jsontext.Value `json:"body,omitzero"`
	Status int            `json:"status,omitzero"`
	// Note is set if the status does not tell whether the write was applied.
	Note string `json:"note,omitzero"`

	endpoint string
	quota    *quota
	pages    int
}

const outcomeUnknown = "outcome unknown"

// declare reads the argument writes. A mistake in it stops the script before it starts.
func (r *run) declare(writes jsontext.Value) error {
	if len(writes) == 0 {
		return nil
	}
	doc, err := tree.ParseJSON("writes", writes)
	if err != nil {
		return err
	}
	argument := r.request.Audience.Say("writes", "--write")
	for endpoint, count := range doc.Root().Members() {
		q := &quota{endpoint: endpoint}
		q.most, err = strconv.Atoi(count.Text())
		if err != nil || q.most < 0 {
			return fmt.Errorf("%s: %.200q needs the most times that it may be called, as a whole number; nothing was run", argument, endpoint)
		}
		q.Call, err = r.gateway.Find(endpoint)
		if err != nil {
			return fmt.Errorf("%s: %w; nothing was run", argument, err)
		}
		r.quotas = append(r.quotas, q)
	}
	// A write uses up the narrowest entry that covers it.
	slices.SortStableFunc(r.quotas, func(a, b *quota) int { return len(b.Path) + len(b.Query) - len(a.Path) - len(a.Query) })
	return nil
}

// checkDeclared refuses a write to an operation that has no entry at all.
func (r *run) checkDeclared(c api.Call) error {
	if slices.ContainsFunc(r.quotas, func(q *quota) bool { return q.Operation == c.Operation }) {
		return nil
	}
	endpoint := r.gateway.Label(c, c.Operation.String())
	remedy := r.request.Audience.Say(fmt.Sprintf("declare it in the writes of %s, as in {%q: 1}", r.gateway.Writer, endpoint),
		fmt.Sprintf("declare it with --write '%s=1'", endpoint))
	if r.gateway.Writer == "" {
		remedy = "no script may write on this server"
	}
	return fmt.Errorf("%s may change data, so nothing was sent; %s", endpoint, remedy)
}

// startWrite counts a write against its quota just before it is sent, so one that is refused earlier costs nothing.
func (r *run) startWrite(c api.Call, path string) (*Write, error) {
	request := r.gateway.Label(c, c.Operation.Method+" "+path)
	refusal := fmt.Errorf("%s is not among the declared writes, so nothing was sent", request)
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, q := range r.quotas {
		if q.Operation != c.Operation || !q.Covers(path) {
			continue
		}
		if q.used == q.most {
			refusal = q.usedUp(request)
			continue
		}
		q.used++
		write := &Write{Request: request, Note: outcomeUnknown, endpoint: r.gateway.Label(c, c.Operation.String()), quota: q, pages: 1}
		if body := c.Arguments.Get("body"); !body.IsUnset() {
			const longestBody = 100
			write.Body, _ = rawjson.Preview(rawjson.Compact(body.Raw()), longestBody)
		}
		r.writes = append(r.writes, write)
		return write, nil
	}
	return nil, refusal
}

// addPage counts a further page of a search by POST, which is one more request that may write.
func (r *run) addPage(w *Write) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	if w.quota.used == w.quota.most {
		return w.quota.usedUp("the next page")
	}
	w.quota.used++
	w.pages++
	return nil
}

func (q *quota) usedUp(request string) error {
	return fmt.Errorf("%s was not sent: the %d declared for %.200q are used up", request, q.most, q.endpoint)
}

// finish records how a write ended. One that never reached the API gives its place in the quota back.
func (w *Write) finish(reply *api.Reply, err error) {
	switch {
	case err == nil:
		w.Status = reply.Status
		if !reply.IsOutcomeUnknown {
			w.Note = ""
		}
	case errors.Is(err, call.ErrNotApplied):
		w.quota.used--
		w.quota = nil
	}
}

func (w *Write) succeeded() bool { return w.Status/100 == 2 }

func (r *run) sentWrites() []*Write {
	return slices.DeleteFunc(r.writes, func(w *Write) bool { return w.quota == nil })
}
