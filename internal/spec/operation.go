package spec

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/httpclient"
)

// An Operation is one method on one path.
type Operation struct {
	// Method is in upper case, unless the spec itself spells an additional one otherwise.
	Method string
	// Path is the key as written, with any ?query or #fragment. [Operation.Route] takes it apart.
	Path string
	// ID is the operationId, which may be missing or shared with another operation.
	ID         string
	Summary    string
	Tags       []string
	Deprecated bool
	// Hidden is set by "x-mcp-hidden: true" or "x-mcp: false", on the operation or its path.
	Hidden bool
	// ForModel is a description that was written for a model: by "x-mcp-description" or [Spec.Redescribe].
	ForModel string

	src      *source
	node     document.Node
	item     *pathItem
	detail   atomic.Pointer[Detail]
	compiled atomic.Pointer[regexp.Regexp] // the result of pattern
}

// A pathItem holds what a path's operations share.
type pathItem struct {
	summary, description, parameters, servers document.Node
	hidden                                    bool
}

// String returns the method and path, as in "GET /pets/{id}".
func (o *Operation) String() string { return o.Method + " " + o.Path }

// Safe reports whether the method only reads.
func (o *Operation) Safe() bool { return httpclient.IsSafeMethod(o.Method) }

// Description returns the one for a model, or else the operation's own, or else its path's.
func (o *Operation) Description() string {
	return cmp.Or(o.ForModel, o.src.text(o.node.Get("description")), o.item.description.Text())
}

// Node returns the operation as written, for its place and its extensions.
func (o *Operation) Node() document.Node { return o.node }

func (src *source) readPaths(paths document.Node) {
	target, fault := src.follow(paths)
	src.lose(fault)
	for path, item := range target.Members() {
		if !strings.HasPrefix(path, "x-") {
			src.readPathItem(path, item)
		}
	}
}

// readPathItem reads an item and those that it refers to. What is written nearer wins.
func (src *source) readPathItem(path string, written document.Node) {
	item, first := &pathItem{}, len(src.all)
	_, fault := src.follow(written)
	src.lose(fault)
	for hops := 0; written.Exists() && hops < maxChain; hops++ {
		var next document.Node
		for name, value := range written.Members() {
			switch name = strings.ToLower(name); name {
			case "get", "put", "post", "delete", "options", "head", "patch", "trace", "query":
				src.addOperation(first, &Operation{Method: strings.ToUpper(name), Path: path, item: item}, value)
			case "additionaloperations":
				for method, operation := range value.Members() {
					src.addOperation(first, &Operation{Method: method, Path: path, item: item}, operation)
				}
			case "$ref":
				next, _ = src.Bundle.Resolve(value) // A fault is reported above.
			default:
				item.read(name, value)
			}
		}
		written = next
	}
	for _, o := range src.all[first:] {
		o.Hidden = o.Hidden || item.hidden
		o.Summary = cmp.Or(o.Summary, item.summary.Text())
	}
}

func (item *pathItem) read(name string, value document.Node) {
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

func hides(name string, value document.Node) bool {
	return name == "x-mcp-hidden" && value.Bool() || name == "x-mcp" && strings.EqualFold(value.Text(), "false")
}

// addOperation adds o, unless its path item, whose operations start at first, already has the method.
func (src *source) addOperation(first int, o *Operation, written document.Node) {
	if slices.ContainsFunc(src.all[first:], func(other *Operation) bool { return other.Method == o.Method }) {
		return
	}
	node, fault := src.follow(written)
	if fault == nil && node.Kind() != '{' {
		fault = &Diagnostic{Error, codeMalformed, written, o.String() + " is not an object"}
	}
	if fault != nil {
		src.lose(fault)
		return
	}
	o.src, o.node = src, node
	o.read(node)
	if written != node {
		o.read(written)
	}
	src.all = append(src.all, o)
}

func (o *Operation) read(node document.Node) {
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
		default:
			o.Hidden = o.Hidden || hides(name, value)
		}
	}
}

func (src *source) lose(fault *Diagnostic) {
	if fault != nil {
		src.lost = append(src.lost, *fault)
	}
}
