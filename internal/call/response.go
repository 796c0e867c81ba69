package call

import (
	"net/http"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/prose"
	"github.com/apishelf/apishelf/internal/schema"
	"github.com/apishelf/apishelf/internal/spec"
)

func isSuccess(status int) bool { return status/100 == 2 }

// adopt makes an attempt's response the outcome's, and returns its JSON value if it has one.
// The body is not yet scrubbed: see [run.scrubBody].
func (r *run) adopt(a *attempt) document.Node {
	out := &r.out
	described := r.op.Detail().Response(a.status)
	out.Status, out.Headers = a.status, shownHeaders(a.header, described)
	out.Failed = out.Failed || !isSuccess(a.status) || a.err != nil && r.op.Safe()
	a.advise()
	var value document.Node
	out.Body, value = decode(a.header.Get("Content-Type"), a.body)
	if described != nil && out.Body.Kind != Empty {
		r.validate(described.Content, value)
	}
	return value
}

func (r *run) validate(content spec.Content, value document.Node) {
	out := &r.out
	media := content.For(out.Body.MediaType)
	if media == nil && value.Exists() && len(content) > 0 && spec.IsJSON(content.Preferred().Type) {
		media = content.Preferred()
	}
	switch {
	case media == nil && content.For(r.request.Header.Get("Accept")) != nil && spec.IsJSON(r.request.Header.Get("Accept")):
		// Such as a login page in place of the JSON that was asked for.
		out.Issues = append(out.Issues, schema.Problem{Path: "body", Message: "is " + out.Body.MediaType + ", not JSON"})
	case media == nil || media.Schema == nil || media.Schema.Shape().Format == "binary":
		return
	case value.Exists():
		out.Issues = append(out.Issues, media.Schema.Validate(value, schema.Response, "body")...)
	case spec.IsJSON(out.Body.MediaType):
		out.Issues = append(out.Issues, schema.Problem{Path: "body", Message: "is labelled as JSON but is none"})
	default:
		return
	}
	out.Validated = true
	out.Failed = out.Failed || r.StrictResponses && len(out.Issues) > 0
}

// shownHeaders keeps what helps a caller to go on, and what the spec declares for the response.
func shownHeaders(header http.Header, described *spec.Response) map[string]string {
	shown := make(map[string]string, 2)
	for name, values := range header {
		name = strings.ToLower(name)
		if isWorthShowing(name) || described != nil && prose.IsOneOf(name, described.Headers...) && !isLogin(name) {
			shown[name] = strings.ToValidUTF8(strings.Join(values, ", "), "\uFFFD")
		}
	}
	return shown
}

func isWorthShowing(name string) bool {
	switch name {
	case "content-type", "link", "location", "etag", "last-modified", "retry-after", "content-range", "content-disposition",
		"www-authenticate", "allow", "deprecation", "sunset", "operation-location", "x-total-count", "x-next-page":
		return true
	}
	return slices.ContainsFunc([]string{"ratelimit", "rate-limit", "request-id", "requestid", "correlation-id"},
		func(word string) bool { return strings.Contains(name, word) })
}

func isLogin(name string) bool { return name == "set-cookie" || name == "authorization" }
