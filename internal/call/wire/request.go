// Package wire checks a call's arguments against an operation and writes them as the parts of an
// HTTP request, exactly as the spec describes. It sends nothing.
package wire

import (
	"fmt"
	"io"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// Options adjust how arguments are taken.
type Options struct {
	// Others name the top-level arguments that someone else reads.
	Others []string
	// Supplied reports the parameters that are added later, and that no argument may set.
	Supplied func(in spec.Location, name string) bool
	// Schemes are the spec's ways to authenticate.
	Schemes []*spec.Scheme
	// Accept and ContentType are the media types to prefer when the arguments name none.
	Accept, ContentType string
	// KeepSlashes names further path parameters that span segments.
	KeepSlashes []string
	// Open returns the file that a binary value names. It must stay readable while the request is in use.
	Open func(name string) (*io.SectionReader, error)
}

// A Request is an operation's request, less its base URL and credentials.
type Request struct {
	// Path and Query are escaped.
	Path, Query string
	Header      http.Header
	// Body is nil when there is none. It lacks the files that are on disk: see [Request.Content].
	Body []byte
	// Problems are all the ways in which the arguments depart from the spec.
	Problems []jsonschema.Problem
	// Unsendable says that some problem leaves no request to send, even unchecked.
	Unsendable bool
	// Impersonating holds the paths, such as header.X-User, of undeclared parameters that could change who is calling.
	Impersonating []string
	// Choice says which media type was chosen for the body, where another would mean something else.
	Choice string
	// Ignored holds the paths of the arguments that were left out because the server sets them itself.
	Ignored []string

	arguments []argument
	body      tree.Node
	uploads   []upload
}

// A builder writes one request.
type builder struct {
	*Request
	Options
	match  spec.Match
	detail *spec.Detail
	route  spec.Route
	// direction says how the body is checked.
	direction jsonschema.Direction
	// inlined counts the bytes of the files that were read into memory.
	inlined int64
}

// Build writes the request for the arguments {path, query, header, cookie, body}, together with the
// values that a filled-in endpoint gave the match.
func Build(match spec.Match, arguments tree.Node, opts Options) *Request {
	op := match.Operation
	b := &builder{Request: &Request{Header: http.Header{}}, Options: opts, match: match, detail: op.Detail(), route: op.Route()}
	b.checkGroups(arguments)
	for _, in := range groups() {
		b.bind(in, arguments.Get(string(in)))
	}
	b.writePath()
	b.writeQuery()
	b.writeHeaders()
	b.writeBody(arguments.Get("body"))
	b.checkUndeclared()
	return b.Request
}

func groups() [4]spec.Location {
	return [...]spec.Location{spec.InPath, spec.InQuery, spec.InHeader, spec.InCookie}
}

// AddProblem records a departure from the spec with which the request can still be sent.
func (r *Request) AddProblem(path, format string, args ...any) {
	r.Problems = append(r.Problems, jsonschema.Problem{Path: path, Message: fmt.Sprintf(format, args...)})
}

// Refuse records a problem that leaves no request to send.
func (r *Request) Refuse(path, format string, args ...any) {
	r.AddProblem(path, format, args...)
	r.Unsendable = true
}

func (b *builder) checkGroups(arguments tree.Node) {
	if !arguments.IsUnset() && arguments.Kind() != '{' {
		b.Refuse("arguments", "must be an object")
	}
	own := []string{"path", "query", "header", "cookie", "body"}
	for name, value := range arguments.Members() {
		if slices.Contains(own, name) || slices.Contains(b.Others, name) || value.IsUnset() {
			continue
		}
		hint := b.misplacedHint(name)
		if hint == "" {
			hint = suggest.Hint(name, slices.Concat(own, b.Others))
		}
		b.Refuse(name, "unknown argument%s", hint)
	}
}

// misplacedHint returns the tail of a message that says which group has a misplaced name, if one does.
func (b *builder) misplacedHint(name string) string {
	for _, p := range b.detail.Parameters {
		if p.Name == name {
			return "; it belongs in " + string(p.In.Group())
		}
	}
	if b.bodyDescribes(name) {
		return "; it belongs in body"
	}
	return ""
}

func (b *builder) bodyDescribes(name string) bool {
	if b.detail.Body == nil {
		return false
	}
	fields := b.detail.Body.Content.Preferred().Schema.Shape().Fields()
	return slices.ContainsFunc(fields, func(f jsonschema.Property) bool { return f.Name == name })
}

// Arguments returns the arguments as they were understood: repaired, merged with those of a
// filled-in endpoint, and without the ones that are not sent.
func (r *Request) Arguments() jsontext.Value {
	all := []byte{'{'}
	for _, in := range groups() {
		group := []byte{'{'}
		for _, a := range r.arguments {
			if a.In.Group() == in {
				group = append(rawjson.AppendName(group, a.Name), a.value.Compact()...)
			}
		}
		group = append(group, '}')
		if string(group) != "{}" {
			all = append(rawjson.AppendName(all, string(in)), group...)
		}
	}
	if r.body.Exists() {
		all = append(rawjson.AppendName(all, "body"), r.body.Compact()...)
	}
	return append(all, '}')
}
