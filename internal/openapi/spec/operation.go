package spec

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/httpmethod"
)

// An Operation is one method on one path.
type Operation struct {
	// Method is in upper case, unless the spec itself spells an additional one otherwise.
	Method string
	// Path is the key as written, with any ?query or #fragment. [Operation.Route] takes it apart.
	Path string
	// ID is the operationId, which may be missing or shared with another operation.
	ID      string
	Summary string
	Tags    []string
	// ForModel is a description that was written for a model: by "x-mcp-description" or [Spec.Redescribe].
	ForModel   string
	Deprecated bool
	// Hidden is set by "x-mcp-hidden: true" or "x-mcp: false", on the operation or its path.
	Hidden bool
	// Stub is set by "x-apishelf-stub: true" in generated code. A stub takes a tool name, but is never offered.
	Stub bool

	hasOwnServers bool
	// list is the position in pathLists of the member that has its path.
	list uint8
	src  *source
	// place is looked up on first use if the operation comes from an index file.
	place    atomic.Pointer[place]
	detail   atomic.Pointer[Detail]
	compiled atomic.Pointer[regexp.Regexp] // the result of pattern
}

// A place is where an operation is written.
type place struct {
	node tree.Node
	item *pathItem
}

// A pathItem holds what a path's operations share.
type pathItem struct {
	summary, description, parameters, servers tree.Node
	hidden                                    bool
}

// String returns the method and path, as in "GET /pets/{id}".
func (o *Operation) String() string { return o.Method + " " + o.Path }

// Safe reports whether the method only reads.
func (o *Operation) Safe() bool { return httpmethod.IsSafe(o.Method) }

// Description returns the one for a model, or else the operation's own, or else its path's.
func (o *Operation) Description() string {
	return cmp.Or(o.ForModel, o.src.text(o.Node().Get("description")), o.item().description.Text())
}

// Node returns the operation as written, for its place and its extensions.
func (o *Operation) Node() tree.Node { return o.locate().node }

func (o *Operation) item() *pathItem { return o.locate().item }

func (o *Operation) locate() *place {
	if o.place.Load() == nil {
		operations, _ := o.src.readPath(pathKey{o.list, o.Path})
		at := slices.IndexFunc(operations, func(other *Operation) bool { return other.Method == o.Method })
		o.place.Store(operations[at].place.Load())
	}
	return o.place.Load()
}

// Webhooks returns the requests that the API itself sends. The Path of each is "webhook:" and its name.
func (s *Spec) Webhooks() []*Operation {
	var all []*Operation
	for name, item := range s.resolve(cmp.Or(s.root.Get("webhooks"), s.root.Get("x-webhooks"))).Members() {
		operations, _ := s.readPathItem("webhook:"+name, item) // Lint reports dangling references.
		all = append(all, operations...)
	}
	return all
}

// Callbacks returns the requests that the API sends after a call. The Path of each is the expression for its URL.
func (o *Operation) Callbacks() []*Operation {
	var all []*Operation
	for _, callback := range o.Node().Get("callbacks").Members() {
		for expression, item := range o.src.resolve(callback).Members() {
			operations, _ := o.src.readPathItem(expression, item) // Lint reports dangling references.
			all = append(all, operations...)
		}
	}
	return all
}

// readPathItem reads a path item and those that its $ref leads to. A member beside a $ref overrides the
// target's.
func (src *source) readPathItem(path string, written tree.Node) (operations []*Operation, faults []Diagnostic) {
	item := &pathItem{}
	if _, fault := src.follow(written); fault != nil {
		faults = append(faults, *fault)
	}
	add := func(method string, written tree.Node) {
		if slices.ContainsFunc(operations, func(other *Operation) bool { return other.Method == method }) {
			return
		}
		o := &Operation{Method: method, Path: path, src: src}
		if fault := o.readAt(written, item); fault != nil {
			faults = append(faults, *fault)
		} else {
			operations = append(operations, o)
		}
	}
	for hops := 0; written.Exists() && hops < maxChain; hops++ {
		var next tree.Node
		for name, value := range written.Members() {
			switch name, method := strings.ToLower(name), strings.ToUpper(name); {
			case slices.Contains(httpmethod.Usual, method):
				add(method, value)
			case name == "additionaloperations":
				for method, operation := range value.Members() {
					add(method, operation)
				}
			case name == "$ref":
				next, _ = src.Bundle.Resolve(value) // A fault is reported above.
			default:
				item.read(name, value)
			}
		}
		written = next
	}
	for _, o := range operations {
		o.Hidden = o.Hidden || item.hidden
		o.Summary = cmp.Or(o.Summary, item.summary.Text())
		o.hasOwnServers = o.hasOwnServers || item.servers.Exists()
	}
	return operations, faults
}

func (item *pathItem) read(name string, value tree.Node) {
	switch name {
	case "summary":
		item.summary = cmp.Or(item.summary, value)
	case "description":
		item.description = cmp.Or(item.description, value)
	case "parameters":
		item.parameters = cmp.Or(item.parameters, value)
	case "servers":
		item.servers = cmp.Or(item.servers, value)
	default:
		item.hidden = item.hidden || hides(name, value)
	}
}

func hides(name string, value tree.Node) bool {
	return name == "x-mcp-hidden" && value.Bool() || name == "x-mcp" && strings.EqualFold(value.Text(), "false")
}

// readAt reads the operation that is written at a place, or referred to from there.
func (o *Operation) readAt(written tree.Node, item *pathItem) *Diagnostic {
	node, fault := o.src.follow(written)
	if fault != nil {
		return fault
	}
	if node.Kind() != '{' {
		return &Diagnostic{Error, codeMalformed, written, o.String() + " is not an object"}
	}
	o.place.Store(&place{node, item})
	o.read(node)
	if written != node {
		o.read(written)
	}
	return nil
}

func (o *Operation) read(node tree.Node) {
	for name, value := range node.Members() {
		switch name {
		case "operationId":
			o.ID = value.Text()
		case "summary":
			o.Summary = value.Text()
		case "x-mcp-description":
			o.ForModel = strings.TrimSpace(value.Text())
		case "tags":
			o.Tags = value.Texts()
		case "deprecated":
			o.Deprecated = value.Bool()
		case "servers", "schemes":
			o.hasOwnServers = true
		case "x-apishelf-stub":
			o.Stub = value.Bool()
		default:
			o.Hidden = o.Hidden || hides(name, value)
		}
	}
}
