// Package inputschema writes the JSON Schema that an operation's tool advertises.
//
// It is a guide for a model, in the subset that every MCP client accepts: no references, no union at the
// root, no array without items. It allows whatever the spec allows, but may allow more, since what is
// recursive, deep or large is folded. Calls are validated against the spec itself.
package inputschema

import (
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/call/wire"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

const (
	// maxVerboseBytes is the largest schema in which top-level fields keep their long descriptions.
	maxVerboseBytes = 8_000
	// usualBytes is the size at which nested schemas stop being unfolded. A schema that is already
	// larger may still grow by minUnfoldBytes, within MaxBytes.
	usualBytes     = 16_000
	minUnfoldBytes = 4_000

	nestedProse     = 160
	nestedEnumBytes = 500
)

// Options adapt the schema to how the operation is served.
type Options struct {
	// MaxBytes bounds the schema.
	MaxBytes int
	// Supplied reports whether the server fills in a parameter itself. Those are left out.
	Supplied func(*spec.Parameter) bool
	// Files says that a binary value may name a file.
	Files bool
	// Extra arguments follow the operation's own.
	Extra []Argument
}

// An Argument is an optional argument with a fixed schema.
type Argument struct {
	Name string
	// Keywords are the members of its schema, without the braces.
	Keywords string
}

type builder struct {
	*spec.Detail
	opts   Options
	detail detail
	// takesFiles says that the body is not JSON, so that a binary value in it is sent as bytes.
	takesFiles bool
	// types caches the types of each shape, so that a union that occurs many times is walked once.
	types map[*jsonschema.Shape]jsonschema.Types
	// top holds the nodes that are always shown.
	top []*node
}

// Of returns the schema of an operation's arguments. Every parameter and top-level body field is in it,
// with less said of each the more there are.
func Of(o *spec.Operation, opts Options) jsontext.Value {
	levels := []detail{
		{prose: 600, enumBytes: 2000, constraints: true, types: true},
		{prose: nestedProse, enumBytes: 1000, constraints: true, types: true},
		{prose: 60, enumBytes: nestedEnumBytes, constraints: true, types: true},
		{enumBytes: 100, types: true},
		{},
	}
	var root *node
	types := map[*jsonschema.Shape]jsonschema.Types{}
	for step, d := range levels {
		b := builder{Detail: o.Detail(), opts: opts, detail: d, types: types}
		root = b.arguments()
		if size := root.size(); size <= opts.MaxBytes && (step > 0 || size <= maxVerboseBytes) {
			b.unfold(b.top, min(max(usualBytes-size, minUnfoldBytes), opts.MaxBytes-size))
			return root.appendTo(nil)
		}
	}
	return withFewerNames(root, opts.MaxBytes)
}

// withFewerNames is the last resort, for when the field names alone are too long. It halves the
// largest group of fields until the schema fits.
func withFewerNames(root *node, maxBytes int) jsontext.Value {
	totals := map[*node]int{}
	for root.size() > maxBytes {
		group := slices.MaxFunc(root.children(), func(a, b *node) int { return a.size() - b.size() })
		if len(group.properties) == 0 {
			break
		}
		totals[group] = max(totals[group], len(group.properties))
		group.properties = group.properties[:len(group.properties)/2]
		group.required = nil
		group.description = fmt.Sprintf("the first %d of %d fields; the others are accepted too", len(group.properties), totals[group])
	}
	return root.appendTo(nil)
}

func object() *node { return &node{types: jsonschema.Object} }

func (b *builder) arguments() *node {
	root := object()
	for _, location := range []spec.Location{spec.InPath, spec.InQuery, spec.InHeader, spec.InCookie} {
		if group := b.group(location); len(group.properties) > 0 {
			root.add(string(location), group, len(group.required) > 0)
		}
	}
	if b.Body != nil {
		root.add("body", b.body(), b.Body.Required)
	}
	for _, extra := range b.opts.Extra {
		root.add(extra.Name, &node{keywords: []string{extra.Keywords}}, false)
	}
	return root
}

func (b *builder) group(location spec.Location) *node {
	group := object()
	shown := map[string]bool{}
	for _, p := range b.Parameters {
		notInTemplate := p.In == spec.InPath && !p.Required
		if p.In.Group() != location || notInTemplate || b.opts.Supplied(p) || shown[p.Name] {
			continue
		}
		shown[p.Name] = true
		n := b.fold(p.Schema, nil, 0, p.Description)
		if p.Deprecated && !n.shape.Deprecated && b.detail.constraints {
			n.set("deprecated", []byte("true"))
		}
		group.add(p.Name, n, p.Required)
		b.top = append(b.top, n)
	}
	if location == spec.InHeader {
		if b.Body != nil {
			addMediaTypeHeader(group, "Content-Type", b.Body.Content)
		}
		if success := b.Success(); success != nil {
			addMediaTypeHeader(group, "Accept", success.Content)
		}
	}
	return group
}

// addMediaTypeHeader shows the header that picks a media type, where there is a choice.
func addMediaTypeHeader(group *node, header string, content spec.Content) {
	const most = 8
	if len(content) < 2 {
		return
	}
	n := &node{types: jsonschema.String}
	preferred := content.Preferred()
	n.description = preferred.Type + " (default)"
	for _, media := range content[:min(len(content), most)] {
		if media != preferred {
			n.description += ", " + media.Type
		}
	}
	n.description = shorten(n.description, 400)
	group.add(header, n, false)
}

func (b *builder) body() *node {
	media := b.Body.Content.Preferred()
	essence := spec.Essence(media.Type)
	b.takesFiles = !spec.IsJSON(essence)
	n := b.fold(media.Schema, nil, 0, b.Body.Description)
	n.direction = spec.DirectionOf(essence)
	if n.shape != nil && b.takesFiles && !wire.IsForm(essence) && b.detail.prose > 0 {
		b.describeRaw(n, essence)
	}
	if n.shape == nil {
		return n
	}
	if b.detail.prose > 0 {
		b.openTop(n)
	} else {
		b.openFlat(n)
	}
	return n
}

// describeRaw says how to give a body that is neither JSON nor a form.
func (b *builder) describeRaw(n *node, essence string) {
	label := shorten(essence, maxValueBytes)
	structured := n.types.Has(jsonschema.Object | jsonschema.Array)
	switch {
	case spec.IsJSONLines(essence), spec.IsJSONSequence(essence):
		if structured {
			n.types |= jsonschema.Array
		}
		n.note("sent as " + label + ", one item of an array on each line")
	case n.types == 0 && !strings.HasPrefix(essence, "text/") && essence != "*/*" && !strings.HasSuffix(essence, "xml"):
		n.note("sent as " + label)
		n.makeBinary(b.opts.Files)
	case structured && spec.IsXML(essence):
		n.types |= jsonschema.String
		n.note("sent as " + label + "; a string is sent as it is")
	default:
		n.note("sent as " + label)
	}
}

// openTop shows the fields of the body, also where it is a list or a union.
func (b *builder) openTop(n *node) {
	b.top = append(b.top, n)
	// Past this many nodes nothing fits, and nested unions could go on multiplying.
	if !n.isFolded() || n.isRecursive() || len(b.top)*minEntryBytes > 2*b.opts.MaxBytes {
		return
	}
	b.open(n, 0, 1<<30)
	for _, child := range n.children() {
		if child == n.items || slices.ContainsFunc(n.unions, func(options []*node) bool { return slices.Contains(options, child) }) {
			b.openTop(child)
		} else {
			b.top = append(b.top, child)
		}
	}
}

// openFlat is the most compact form of openTop: it merges the options of a union into one list of fields.
func (b *builder) openFlat(n *node) {
	if n.shape.Items != nil && len(n.shape.Tuple) == 0 && b.detail.types {
		n.items = b.fold(n.shape.Items, n, 0, "")
		n = n.items
	}
	if n.shape == nil {
		return
	}
	b.addProperties(n, n.shape.Fields(), 0)
	for _, p := range n.properties {
		if n.shape.Property(p.name) == nil {
			*p.node = node{} // Options may disagree about it.
		}
	}
	b.top = append(b.top, n.children()...)
}
