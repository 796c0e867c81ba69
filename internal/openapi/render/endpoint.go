package render

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// Context is what an answer about an endpoint says beyond the operation itself.
type Context struct {
	// API names the spec, where there are several.
	API string
	// Server is the base URL, for a reader who makes the call by other means.
	Server string
	// Needs holds the look-ups that yield the ids which the operation takes.
	Needs []*spec.Operation
	// Supplied, if set, leaves out the credentials and parameters that the server adds to a call.
	Supplied Supplier
}

// Endpoint writes what an operation takes and returns. It fails only for a part that does not exist.
func Endpoint(op *spec.Operation, context Context, opts Options) (string, error) {
	if strings.TrimSpace(opts.Part) != "" {
		text, err := endpointPart(op, opts)
		return text, opts.partError(err)
	}
	entry := EntryOf(op, context.Needs)
	detail := op.Detail()
	entry.API = context.API
	return fit(opts, 0, func(b *builder) *endpoint {
		e := &endpoint{Entry: entry, Server: context.Server, Security: securityOf(op, context.Supplied)}
		if detail.Fault != nil {
			e.Fault = detail.Fault.Error()
		}
		e.Description = b.describe(op.Description(), b.request.at("description"))
		if e.Description == e.Summary {
			e.Description = ""
		} else if op.Summary == "" {
			e.hideSummary = true
		}
		e.Parameters, e.MoreParameters = b.parameters(detail.Parameters, b.request.at("parameters"))
		e.Parameters = append(e.Parameters, b.reserved(detail.Reserved)...)
		e.Parameters = slices.DeleteFunc(e.Parameters, func(p parameter) bool {
			return context.Supplied != nil && context.Supplied.Parameter(&spec.Parameter{In: p.In, Name: p.Name})
		})
		e.Body = b.body(detail.Body, b.request.at("body"))
		e.Responses = b.responses(detail, detail.Responses, &b.response)
		return e
	}), nil
}

// at returns the position of one of a request's sections.
func (s *schemaStyle) at(part string) position {
	return position{schemaStyle: s, part: part, nested: foldedRequestFields, inRequest: true}
}

type endpoint struct {
	Entry
	Description    string      `json:"description,omitempty"`
	Fault          string      `json:"fault,omitempty"`
	Server         string      `json:"server,omitempty"`
	Security       []string    `json:"security,omitempty"`
	Parameters     []parameter `json:"parameters,omitempty"`
	MoreParameters int         `json:"moreParameters,omitzero"`
	Body           *body       `json:"body,omitzero"`
	Responses      []response  `json:"responses,omitempty"`
	footer

	// hideSummary is set when the summary is only the start of the description.
	hideSummary bool
}

type parameter struct {
	In spec.Location `json:"in"`
	field
	// Style says how the value is written, where that is not the usual way.
	Style string `json:"style,omitempty"`
}

type body struct {
	Required    bool    `json:"required,omitzero"`
	Description string  `json:"description,omitempty"`
	Content     []media `json:"content"`
}

type response struct {
	Status      string   `json:"status"`
	Description string   `json:"description,omitempty"`
	Headers     []string `json:"headers,omitempty"`
	Content     []media  `json:"content,omitempty"`
	Folded      bool     `json:"folded,omitzero"`
}

// media is a schema with all the media types that share it.
type media struct {
	Types []string `json:"mediaTypes"`
	// Styles say how the fields of a form are written, where that is not the usual way.
	Styles []string `json:"styles,omitempty"`
	Schema *node    `json:"schema,omitzero"`
	// Example is the start of one, for a request body of which the spec says nothing else.
	Example string `json:"example,omitempty"`
}

func (b *builder) parameters(from []*spec.Parameter, at position) (built []parameter, more int) {
	shown, more := window(b, from, at)
	for _, p := range shown {
		shape := p.Schema.Shape()
		below := at.field(p.Name)
		below.level = 0
		below.described = cmp.Or(p.Description, shape.Explanation())
		n := b.tree(shape, below)
		below.level = 1
		n.Description = b.describe(below.described, below)
		n.Deprecated = n.Deprecated || p.Deprecated
		built = append(built, parameter{p.In, field{p.Name, p.Required, n}, styleOf(p)})
	}
	return built, more
}

// reserved shows the headers that apishelf fills in itself, for a reader who calls the API with another
// client.
func (b *builder) reserved(headers []*spec.Parameter) []parameter {
	built, _ := b.parameters(headers, b.request.at("parameters"))
	for i := range built {
		built[i].Required = false
		built[i].Style = "from the media type"
		if strings.EqualFold(built[i].Name, "Authorization") {
			built[i].Style = "from the credentials"
		}
	}
	return built
}

// styleOf says how a parameter is written, if that is not the usual way for its location.
func styleOf(p *spec.Parameter) string {
	composite := p.Schema.Shape().Allowed().Has(jsonschema.Array|jsonschema.Object) && p.Schema != nil
	switch {
	case p.MediaType != "":
		return p.MediaType
	case p.Style == spec.Label || p.Style == spec.Matrix:
		return string(p.Style)
	case !composite:
		return ""
	case p.Style == spec.Form && !p.Explode:
		return "comma-separated"
	case p.Style == spec.Simple && p.Explode && p.Schema.Shape().Types.Has(jsonschema.Object):
		return "exploded"
	case p.Style == spec.Form || p.Style == spec.Simple:
		return ""
	}
	return string(p.Style)
}

func (b *builder) body(from *spec.Body, at position) *body {
	if from == nil {
		return nil
	}
	return &body{from.Required, b.describe(from.Description, at), b.content(from.Content, at)}
}

func (b *builder) responses(detail *spec.Detail, from []*spec.Response, s *schemaStyle) []response {
	var built []response
	for _, r := range from {
		at := position{schemaStyle: s, part: "responses." + r.Status, nested: foldedResponseFields}
		shown := response{Status: r.Status, Description: b.describe(r.Description, at)}
		isError := r.Status >= "4" && r != detail.Success()
		// A response that was asked for by name uses the request's schemaStyle, and is never folded whole.
		if !isError || !b.foldErrors || s == &b.request {
			shown.Headers = r.Headers
			shown.Content = b.content(r.Content, at)
		} else if len(r.Content)+len(r.Headers) > 0 {
			shown.Folded = true
			b.fold(foldedErrors, at.part)
		}
		built = append(built, shown)
	}
	return built
}

// content starts with the media type that a call uses by default.
func (b *builder) content(content spec.Content, at position) []media {
	var built []media
	var schemas []*jsonschema.Schema
	for _, m := range preferredFirst(content) {
		same := slices.IndexFunc(schemas, func(s *jsonschema.Schema) bool { return sameSchema(s, m.Schema) })
		if same < 0 {
			same = len(built)
			schemas = append(schemas, m.Schema)
			built = append(built, media{})
			at.inEvents = !at.inRequest && spec.Essence(m.Type) == spec.EventStreamType
			if m.Schema != nil {
				built[same].Schema = b.tree(m.Schema.Shape(), at)
			}
			if at.inRequest && isOpaque(m.Schema.Shape()) {
				built[same].Example = b.example(m.Example(), at)
			}
		}
		built[same].Types = append(built[same].Types, m.Type)
		built[same].Styles = withStyles(built[same].Styles, m)
	}
	return built
}

func withStyles(styles []string, m *spec.Media) []string {
	for _, encoding := range m.Encodings {
		if encoding.Style != "" && encoding.Style != spec.Form {
			styles = append(styles, string(encoding.Style))
		}
	}
	slices.Sort(styles)
	return slices.Compact(styles)
}

func preferredFirst(content spec.Content) spec.Content {
	at := slices.Index(content, content.Preferred())
	if at <= 0 {
		return content
	}
	return slices.Concat(content[at:at+1], content[:at], content[at+1:])
}

func sameSchema(a, b *jsonschema.Schema) bool {
	return a.Shape().ID == b.Shape().ID || a.Node().Exists() && bytes.Equal(a.Node().Raw(), b.Node().Raw())
}
