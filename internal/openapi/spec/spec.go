// Package spec is the one model of Swagger 2.0 and OpenAPI 3.0, 3.1 and 3.2. No other package knows
// a version.
//
// Parsing decodes only what a list of operations needs; the rest of an operation is decoded when it
// is first used. A fault in one operation affects that operation alone. A Spec is immutable, does not
// depend on its source, and is safe for concurrent use.
package spec

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/text/indexfile"
)

// A Spec describes one API.
type Spec struct {
	Title, Version, Description string
	// Format names the specification and its version, as in "OpenAPI 3.0.3".
	Format string
	// Tags are those that the spec describes. Operations may use others.
	Tags []Tag
	// Schemes are the ways to authenticate that the spec declares.
	Schemes []*Scheme

	// kept is nil unless [Spec.Filter] has dropped some operations.
	kept []*Operation
	// visibleDefinitions returns the definitions that are left after [Spec.Filter].
	visibleDefinitions func() []Definition
	*source
}

// A Tag describes a group of operations.
type Tag struct{ Name, Description string }

// source is what a spec shares with its operations and its filtered views.
type source struct {
	// Bundle holds the documents from which the spec was read.
	Bundle *tree.Bundle

	address string
	root    tree.Node
	swagger bool
	schemas *jsonschema.Set
	// list holds the operations that a filter dropped as well.
	list *operationList
	// isRedescribed says that descriptions have been added to those of the bundle.
	isRedescribed bool
	schemes       map[string]*Scheme
	// lost reports the path items that could not be read.
	lost []Diagnostic

	parameters, responses sync.Map // tree.Node → what is shared by reference
	definitions           func() []Definition
	routes                func() routeIndex
	rootServers           func() []string
}

// Parse reads a spec. It fails only for a document that is no spec, saying what it seems to be.
// It keeps the list of operations in the bundle's slot.
func Parse(bundle *tree.Bundle) (*Spec, error) {
	s, err := ParseAt(bundle, bundle.Root.Location)
	if err == nil && !s.list.keys.IsStored() {
		indexfile.Save(s.listSlot(), s.codeList, s.list)
	}
	return s, err
}

// ParseAt is [Parse] for a copy of a spec: relative servers resolve against the URL of the original.
func ParseAt(bundle *tree.Bundle, address string) (*Spec, error) {
	root := bundle.Root.Root()
	format, err := formatOf(root)
	if err != nil {
		return nil, err
	}
	dialect := jsonschema.Modern
	swagger := strings.HasPrefix(format, "Swagger")
	if swagger {
		dialect = jsonschema.Swagger
	} else if strings.HasPrefix(format, "OpenAPI 3.0") {
		dialect = jsonschema.Legacy
	}
	src := &source{Bundle: bundle, address: address, root: root, swagger: swagger, schemas: jsonschema.NewSet(bundle, dialect)}
	src.definitions = sync.OnceValue(src.findDefinitions)
	src.routes = sync.OnceValue(src.indexRoutes)
	src.rootServers = sync.OnceValue(func() []string { return src.servers(tree.Node{}) })
	info := src.resolve(root.Get("info"))
	s := &Spec{
		Title:              info.Get("title").Text(),
		Version:            info.Get("version").Text(),
		Description:        src.text(info.Get("description")),
		Format:             format,
		Schemes:            src.readSchemes(),
		visibleDefinitions: src.definitions,
		source:             src,
	}
	for tag := range src.resolve(root.Get("tags")).Items() {
		s.Tags = append(s.Tags, Tag{tag.Get("name").Text(), src.text(tag.Get("description"))})
	}
	src.readPaths()
	return s, nil
}

// Empty returns a spec with no operations, to stand in for one that is not there.
func Empty() *Spec {
	doc, _ := tree.ParseJSON("", []byte(`{"openapi":"3.1.0"}`)) // Neither step can fail on this text.
	empty, _ := Parse(tree.NewBundle(doc))
	return empty
}

// WhyEmpty names the likely cause if a spec came from a server with no paths at all, and else returns "".
func (s *Spec) WhyEmpty() string {
	if !strings.Contains(s.address, "://") || s.root.Get("paths").Len() > 0 || s.root.Get("webhooks").Exists() {
		return ""
	}
	return "the spec has no paths. Some servers list only those that the caller may use, so it may need a token: " +
		"sign in with 'apishelf login', or pass --spec-header"
}

// Operations returns the operations in the order written, hidden ones included until [Spec.Filter] drops them.
// The caller must not change the slice.
func (s *Spec) Operations() []*Operation {
	if s.kept != nil {
		return s.kept
	}
	return s.list.all()
}

// Count returns the number of operations. Like [Spec.OperationAt], it does not read them all from an index file.
func (s *Spec) Count() int {
	if s.kept != nil {
		return len(s.kept)
	}
	return s.list.rows.Len()
}

// OperationAt returns one of [Spec.Operations].
func (s *Spec) OperationAt(i int) *Operation {
	if s.kept != nil {
		return s.kept[i]
	}
	return s.list.at(i)
}

// Filter returns a view of the spec with only the operations that keep accepts, and without the
// definitions that only the others refer to.
func (s *Spec) Filter(keep func(*Operation) bool) *Spec {
	view := *s
	if kept := slices.DeleteFunc(slices.Clone(s.Operations()), func(o *Operation) bool { return !keep(o) }); len(kept) < s.Count() {
		view.kept = kept
	}
	view.visibleDefinitions = sync.OnceValue(view.findVisibleDefinitions)
	return &view
}

// Redescribe returns a new, unfiltered copy of the spec in which each empty [Operation.ForModel] is set to
// what describe returns. Describe is called with the operations of s.
func (s *Spec) Redescribe(describe func(*Operation) string) *Spec {
	fresh, _ := ParseAt(s.Bundle, s.address) // It has been parsed before.
	fresh.isRedescribed = true
	for i, o := range fresh.list.all() {
		o.ForModel = cmp.Or(o.ForModel, strings.TrimSpace(describe(s.list.at(i))))
	}
	return fresh
}

// maxChain bounds a chain of references, which may be a cycle.
const maxChain = 32

// follow returns the object that n stands for, through any references.
func (src *source) follow(n tree.Node) (tree.Node, *Diagnostic) {
	start := n
	for range maxChain {
		ref := n.Get("$ref")
		if ref.Kind() != '"' {
			return n, nil
		}
		var err error
		n, err = src.Bundle.Resolve(ref)
		if err != nil {
			return n, &Diagnostic{Error, codeDanglingReference, ref, err.Error()}
		}
	}
	return tree.Node{}, &Diagnostic{Error, codeDanglingReference, start.Get("$ref"), "references lead round in a circle"}
}

// resolve is follow without the diagnostic, for parts that the spec can do without. [Spec.Lint] reports their
// broken references.
func (src *source) resolve(n tree.Node) tree.Node {
	target, _ := src.follow(n)
	return target
}

// text returns a description, which split specs sometimes keep in another file.
func (src *source) text(n tree.Node) string { return src.resolve(n).Text() }
