package spec

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
)

// A Detail is what an operation takes and returns. It must not be changed.
type Detail struct {
	// Parameters include the path's own, and one for any name in the route that the spec forgot.
	Parameters []*Parameter
	// Reserved holds the declared Accept, Content-Type and Authorization headers, which a call takes
	// from its media types and credentials instead.
	Reserved []*Parameter
	// Body is nil for an operation that takes none.
	Body      *Body
	Responses []*Response
	// Diagnostics report what is wrong with the operation itself, its schemas aside.
	Diagnostics []Diagnostic
	// Fault is set when part of the request is unreadable. The operation can be shown but not called.
	Fault error
}

// A Body describes a request's content.
type Body struct {
	Description string
	Required    bool
	// Content is never empty.
	Content Content
}

// A Response describes the answer for a status such as "200", a range such as "2XX", or "default".
type Response struct {
	Status      string
	Description string
	Content     Content
	// Headers holds the names of the declared headers.
	Headers []string
}

// Detail decodes the operation, once.
func (o *Operation) Detail() *Detail {
	if d := o.detail.Load(); d != nil {
		return d
	}
	r := reader{Operation: o, Detail: &Detail{}}
	r.readParameters()
	r.readBody(o.Node().Get("requestBody"))
	for status, response := range o.src.resolve(o.Node().Get("responses")).Members() {
		if !strings.HasPrefix(status, "x-") {
			r.readResponse(status, response)
		}
	}
	o.detail.CompareAndSwap(nil, r.Detail)
	return o.detail.Load()
}

// MayStream reports whether the spec shows that a success can be a stream, as application/json;stream=watch does.
func (d *Detail) MayStream() bool {
	success := d.Success()
	return success != nil && slices.ContainsFunc(success.Content, func(m *Media) bool {
		return IsSequence(m.Type) || m.ItemSchema != nil || IsJSON(m.Type) && strings.Contains(m.Type, "stream")
	})
}

// Response returns the response that describes a status: its own, its range's or the default. It may be nil.
func (d *Detail) Response(status int) *Response {
	code := strconv.Itoa(status)
	for _, wanted := range []string{code, code[:1] + "XX", "default"} {
		if at := slices.IndexFunc(d.Responses, func(r *Response) bool { return r.Status == wanted }); at >= 0 {
			return d.Responses[at]
		}
	}
	return nil
}

// Success returns the first 2xx response, or else the default one. It may be nil.
func (d *Detail) Success() *Response {
	if at := slices.IndexFunc(d.Responses, func(r *Response) bool { return strings.HasPrefix(r.Status, "2") }); at >= 0 {
		return d.Responses[at]
	}
	return d.Response(200)
}

// A reader builds one operation's detail.
type reader struct {
	*Operation
	*Detail
}

func (r reader) warn(code string, at tree.Node, format string, args ...any) {
	r.Diagnostics = append(r.Diagnostics, Diagnostic{Warning, code, at, r.String() + ": " + fmt.Sprintf(format, args...)})
}

// requestPart follows a reference without which the request cannot be built.
func (r reader) requestPart(n tree.Node) tree.Node {
	target, fault := r.src.follow(n)
	if fault != nil {
		r.Diagnostics = append(r.Diagnostics, *fault)
		if r.Fault == nil {
			r.Fault = fmt.Errorf("%s cannot be called until its spec is mended: %s: %s", r.Operation, r.src.Bundle.Place(fault.At), fault.Message)
		}
	}
	return target
}

// describe prefers a description beside a reference to that of its target.
func (r reader) describe(written, target tree.Node) string {
	return cmp.Or(r.src.text(written.Get("description")), r.src.text(target.Get("description")))
}

func (r reader) readBody(written tree.Node) {
	body := r.requestPart(written)
	if content := r.src.readContent(body.Get("content")); len(content) > 0 {
		r.Body = &Body{Description: r.describe(written, body), Required: body.Get("required").Bool(), Content: content}
	}
}

func (r reader) readResponse(status string, written tree.Node) {
	node, fault := r.src.follow(written)
	if fault != nil {
		r.Diagnostics = append(r.Diagnostics, *fault)
	}
	var response Response
	if known, ok := r.src.responses.Load(node); ok {
		response = known.(Response)
	} else {
		response.Content = r.src.readContent(node.Get("content"))
		for name := range node.Get("headers").Members() {
			response.Headers = append(response.Headers, name)
		}
		if node != written {
			r.src.responses.Store(node, response)
		}
	}
	if body := node.Get("schema"); body.Exists() && len(response.Content) == 0 {
		response.Content = r.swaggerContent("produces", body)
	}
	response.Status = strings.ToUpper(status)
	if response.Status == "DEFAULT" {
		response.Status = "default"
	}
	response.Description = cmp.Or(r.describe(written, node), node.Get("summary").Text())
	if fault != nil {
		response.Description = cmp.Or(response.Description, "unresolved: "+fault.Message)
	}
	r.Responses = append(r.Responses, &response)
}
