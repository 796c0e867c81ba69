package scripts

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call"
	"github.com/apishelf/apishelf/internal/call/paging"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/sandbox/script"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/api"
)

// members are those of a script's response, beside its body.
type members struct {
	Status     int               `json:"status"`
	Headers    map[string]string `json:"headers"`
	Paging     *call.Paging      `json:",embed"`
	Stream     *call.Stream      `json:"stream,omitzero"`
	Validation *api.Validation   `json:"validation,omitzero"`
	Warnings   []string          `json:"warnings,omitempty"`
	Redacted   bool              `json:"redacted,omitzero"`
	Hints      []string          `json:"hints,omitempty"`
}

// send makes one of the script's calls.
func (r *run) send(c api.Call) script.Response {
	if r.request.Throttle != nil {
		if err := r.request.Throttle(r.running); err != nil {
			return script.Response{Error: "nothing was sent: " + err.Error()}
		}
	}
	ctx := r.running
	if !c.Operation.Safe() {
		ctx = r.finishing
	}
	var write *Write
	path := c.Operation.Path
	c.Selects = true // The model sees only what the script makes of a page.
	c.Selector = "the script"
	c.BeforeSend = func(target string, page int) (err error) {
		path, _, _ = strings.Cut(target, "?")
		if r.running.Err() != nil {
			return errEnded
		}
		switch {
		case c.Operation.Safe():
		case write == nil:
			write, err = r.startWrite(c, target)
		case page > write.pages:
			err = r.addPage(write)
		}
		return err
	}
	reply, err := r.observed(ctx, c)
	r.mu.Lock()
	defer r.mu.Unlock()
	if write != nil {
		write.finish(reply, err)
	}
	if err != nil {
		return script.Response{Error: err.Error()}
	}
	if reply.Paging != nil {
		r.extraPages += reply.Paging.PagesFetched - 1
	}
	name := r.gateway.Label(c, c.Operation.Method+" "+path)
	response := responseOf(name, reply)
	if response.Error == "" {
		r.hints[name] = reply.Hints
	}
	return response
}

// observed sends a call with its own audit line. It recovers from a panic too, since it runs outside the tool's goroutine.
func (r *run) observed(ctx context.Context, c api.Call) (reply *api.Reply, err error) {
	if r.request.Observe != nil {
		var exchange tool.Exchange
		request := tool.RequestFrom(ctx)
		request.Observe = func(e tool.Exchange) { exchange = e }
		ctx = tool.WithRequest(ctx, request)
		started := time.Now()
		defer func() {
			exchange.InScript = true
			exchange.Duration = time.Since(started)
			exchange.Failed = err != nil || reply.Failed()
			r.request.Observe(exchange)
		}()
	}
	sender := tool.Tool{Name: r.gateway.Name, Run: func(ctx context.Context, _ jsontext.Value) (tool.Answer, error) {
		return r.gateway.Send(ctx, c)
	}}
	answer, err := tool.Recover(r.Logger)(sender)(ctx, nil)
	reply, _ = answer.(*api.Reply)
	return reply, err
}

func responseOf(name string, reply *api.Reply) script.Response {
	m := members{
		Status: reply.Status, Headers: reply.Headers, Paging: reply.Paging, Stream: reply.Stream,
		Warnings: reply.Warnings, Redacted: reply.Redacted, Hints: reply.Hints,
	}
	if len(reply.Validation.Issues) > 0 {
		m.Validation = &reply.Validation
	}
	response := script.Response{Members: rawjson.MustMarshal(m), Body: reply.Body}
	if problem := problemOf(reply); problem != "" {
		response.Error = strings.Join(append([]string{name + ": " + problem}, reply.Hints...), "; ")
	}
	return response
}

// problemOf says why a reply must throw in the script, such as a 404 or an incomplete list, or returns "".
func problemOf(reply *api.Reply) string {
	pages := reply.Paging
	switch {
	case reply.Status/100 != 2:
		return fmt.Sprintf("status %d", reply.Status)
	case reply.SelectError != "":
		return "select failed: " + reply.SelectError
	case reply.TransformError != "" || reply.SaveError != "":
		return cmp.Or(reply.TransformError, reply.SaveError)
	case reply.Failed():
		return cmp.Or(strings.Join(reply.Validation.Issues, "; "), "the response cannot be used")
	case pages == nil || pages.Stopped.IsComplete() || pages.HasOwnLimit && pages.Stopped != paging.Failure:
		return ""
	case pages.Stopped == paging.Failure:
		return pages.Error
	case pages.Stopped == paging.MaxPages:
		return "the list has more pages than the script has calls left (--script-max-calls); narrow it, or ask for larger pages"
	default:
		return "nothing shows that the list is complete; to accept that, give pagination a maxPages"
	}
}
