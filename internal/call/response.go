package call

import (
	"bytes"
	"cmp"
	"mime"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/httpclient"
	"github.com/apishelf/apishelf/internal/jsonq"
	"github.com/apishelf/apishelf/internal/schema"
	"github.com/apishelf/apishelf/internal/spec"
)

func isSuccess(status int) bool { return status/100 == 2 }

// adopt makes an attempt's response the outcome's, and returns its JSON value if it has one.
// The body is not yet scrubbed: see [run.finishBody].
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

// finishBody takes the secrets out of the body, and the space out of JSON.
func (r *run) finishBody() {
	body := &r.out.Body
	if body.Kind == JSON {
		body.Data, r.out.Redacted = r.secrets.JSON(jsonq.Compact(body.Data))
	} else {
		body.Data, r.out.Redacted = r.secrets.Bytes(body.Data)
	}
}

// advise adds the hints that a response calls for.
func (a *attempt) advise() {
	switch {
	case a.err != nil && isSuccess(a.status) && !a.op.Safe():
		a.hint("the write succeeded, so do not send it again; its response body is not shown: %v", a.err)
	case a.err != nil:
		a.hint("the response body is not shown: %v", a.err)
	}
	wait, _ := retryAfter(a.header, time.Now())
	switch refused := a.status == http.StatusUnauthorized || a.status == http.StatusForbidden; {
	case refused && !a.trusted:
		a.hint("no credential was sent to %s, since they go only to the origin that the API had at start-up", httpclient.OriginOf(a.final))
	case refused && a.Edit == nil:
		a.hint("%s", a.plan.Advice())
	case a.status/100 == 3 && a.header.Get("Location") != "" && !a.op.Safe():
		a.hint("the redirect was not followed: a write follows only 307 and 308, and never from https to http. "+
			"See the location header; %s", afterRedirect(a.status))
	case a.inDoubt():
		a.hint("outcome unknown: the write may have been applied despite this status; check before sending it again")
	case wait > longestWait && !isSuccess(a.status):
		a.hint("not retried: the API asks for a wait of %s", wait.Round(time.Second))
	}
}

func afterRedirect(status int) string {
	if status == http.StatusSeeOther || status == http.StatusFound {
		return "the write may have been applied, so check before sending it again"
	}
	return "the operation has probably moved"
}

// shownHeaders keeps what helps a caller to go on, and what the spec declares for the response.
func shownHeaders(header http.Header, described *spec.Response) map[string]string {
	shown := make(map[string]string, 2)
	for name, values := range header {
		name = strings.ToLower(name)
		if isWorthShowing(name) || described != nil && containsFold(described.Headers, name) && !isLogin(name) {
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

// decode sorts a body into its kind, and returns its value if it is JSON.
func decode(contentType string, data []byte) (Body, document.Node) {
	labelled := spec.Essence(contentType)
	if len(data) == 0 {
		return Body{MediaType: labelled}, document.Node{}
	}
	body := Body{Kind: Binary, MediaType: labelled, Data: data}
	if labelled == "" {
		body.MediaType = spec.Essence(http.DetectContentType(data))
	}
	var charset string
	if strings.Contains(contentType, ";") {
		_, parameters, _ := mime.ParseMediaType(contentType) // A faulty one names no charset.
		charset = parameters["charset"]
	}
	if !isText(body.MediaType, charset) {
		return body, document.Node{}
	}
	body.Kind, body.Data = Text, toUTF8(data, charset)
	// Servers that forget the label get text/plain from their framework.
	if spec.IsJSON(body.MediaType) || body.MediaType == "text/plain" && document.IsJSON(body.Data) {
		if doc, err := document.ParseJSON("", body.Data); err == nil {
			return Body{JSON, cmp.Or(labelled, "application/json"), doc.Root().Raw()}, doc.Root()
		}
	}
	return body, document.Node{}
}

func isText(mediaType, charset string) bool {
	kind, subtype, _ := strings.Cut(mediaType, "/")
	if kind == "text" || strings.Contains(subtype, "json") || strings.HasSuffix(subtype, "xml") || strings.HasSuffix(subtype, "yaml") {
		return true
	}
	switch strings.TrimPrefix(subtype, "x-") {
	case "javascript", "www-form-urlencoded", "graphql", "sql", "toml", "csv", "jwt", "pem-file", "sh":
		return true
	case "octet-stream", "pdf", "zip":
		return false
	default:
		return kind == "application" && charset != "" && charset != "binary"
	}
}

// toUTF8 goes by a byte order mark, else by the charset, and replaces what is not valid.
func toUTF8(data []byte, charset string) []byte {
	from := unicode.UTF8
	if named, err := htmlindex.Get(cmp.Or(charset, "utf-8")); err == nil {
		from = named
	}
	if from == unicode.UTF8 && utf8.Valid(data) {
		return bytes.TrimPrefix(data, []byte("\uFEFF"))
	}
	text, _, _ := transform.Bytes(unicode.BOMOverride(from.NewDecoder()), data) // Decoders replace, and never fail.
	return bytes.ToValidUTF8(text, []byte("\uFFFD"))
}
