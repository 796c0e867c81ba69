// Package deref writes a spec as one JSON document that needs no other file.
package deref

import (
	"bytes"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/httpmethod"
)

const (
	// maxExpanded is the largest document in which references are replaced by what they lead to.
	maxExpanded = 1 << 20
	// externalMember is the top-level member that receives the targets of references into other files or into
	// paths.
	externalMember = "x-referenced"
)

// Document returns the spec with only the operations of shown, a filtered view of whole. References are
// expanded, except on cycles; if that would pass 1 MB, they all stay.
func Document(whole, shown *spec.Spec) string {
	w := newWriter(whole, shown, true)
	w.document()
	if w.tooLarge() {
		w = newWriter(whole, shown, false)
		w.document()
	}
	return string(w.out)
}

type writer struct {
	bundle *tree.Bundle
	expand bool
	// methods holds the operations to show, by path.
	methods map[string]map[string]bool
	// hidden holds the filtered-out operations, and hiddenAncestors the values that contain one.
	hidden, hiddenAncestors map[tree.Node]bool

	out  []byte
	hops int
	// writing holds the values that are being written.
	writing  map[tree.Node]bool
	external []tree.Node
	labels   map[tree.Node]string
}

func newWriter(whole, shown *spec.Spec, expand bool) *writer {
	w := &writer{
		bundle: whole.Bundle, expand: expand, methods: map[string]map[string]bool{},
		hidden: map[tree.Node]bool{}, hiddenAncestors: map[tree.Node]bool{},
		writing: map[tree.Node]bool{}, labels: map[tree.Node]string{},
	}
	for _, o := range whole.Operations() {
		w.hidden[o.Node()] = true
	}
	for _, o := range shown.Operations() {
		if w.methods[o.Path] == nil {
			w.methods[o.Path] = map[string]bool{}
		}
		w.methods[o.Path][strings.ToUpper(o.Method)] = true
		delete(w.hidden, o.Node())
	}
	for n := range w.hidden {
		for ; n.Exists() && !w.hiddenAncestors[n]; n = n.Parent() {
			w.hiddenAncestors[n] = true
		}
	}
	return w
}

func (w *writer) tooLarge() bool { return w.expand && len(w.out)+w.hops > maxExpanded }

func (w *writer) document() {
	root := w.bundle.Root.Root()
	w.writing[root] = true
	w.out = append(w.out, '{')
	for name, value := range root.Members() {
		w.name(name)
		if name == "paths" || name == "x-ms-paths" {
			w.paths(value)
		} else {
			w.value(value)
		}
	}
	if len(w.external) > 0 {
		w.name(externalMember)
		w.out = append(w.out, '{')
		for ; len(w.external) > 0; w.external = w.external[1:] { // Writing one may add more.
			w.name(w.labels[w.external[0]])
			w.value(w.external[0])
		}
		w.out = append(w.out, '}')
	}
	w.out = append(w.out, '}')
}

// paths always follows references, as paths that share an item may show different operations of it.
func (w *writer) paths(paths tree.Node) {
	w.object(w.chain(paths), func(path string, item tree.Node) {
		if shown := w.methods[path]; shown != nil {
			w.name(path)
			w.pathItem(item, shown)
		}
	})
}

func (w *writer) pathItem(item tree.Node, shown map[string]bool) {
	w.object(w.chain(item), func(name string, value tree.Node) {
		switch upper := strings.ToUpper(name); {
		case slices.Contains(httpmethod.Usual, upper):
			if shown[upper] {
				w.member(name, value)
			}
		case upper == "ADDITIONALOPERATIONS":
			w.name(name)
			w.object([]tree.Node{value}, func(method string, operation tree.Node) {
				if shown[strings.ToUpper(method)] {
					w.member(method, operation)
				}
			})
		default:
			w.member(name, value)
		}
	})
}

// chain returns n and the values that its references lead to in turn, stopping short of a cycle.
func (w *writer) chain(n tree.Node) []tree.Node {
	const longest = 32
	chain := []tree.Node{n}
	for len(chain) < longest {
		n = w.target(n)
		if !n.Exists() || w.writing[n] {
			break
		}
		chain = append(chain, n)
	}
	w.hops += len(chain) - 1
	return chain
}

// target returns what an object refers to, if anything.
func (w *writer) target(n tree.Node) tree.Node {
	ref := n.Get("$ref")
	if ref.Kind() != '"' {
		return tree.Node{}
	}
	target, err := w.bundle.Resolve(ref)
	if err != nil || w.hidden[target] {
		return tree.Node{}
	}
	return target
}

// object merges the members of a chain of references into one object. An earlier link overrides a later one,
// and only the last link keeps its $ref.
func (w *writer) object(chain []tree.Node, member func(name string, value tree.Node)) {
	w.out = append(w.out, '{')
	var written map[string]bool
	if len(chain) > 1 {
		written = map[string]bool{}
	}
	for i, link := range chain {
		if !w.writing[link] {
			w.writing[link] = true
			defer delete(w.writing, link)
		}
		for name, value := range link.Members() {
			if written[name] || name == "$ref" && i < len(chain)-1 || w.tooLarge() {
				continue
			}
			member(name, value)
			if written != nil {
				written[name] = true
			}
		}
	}
	w.out = append(w.out, '}')
}

func (w *writer) member(name string, value tree.Node) {
	switch {
	case w.hidden[value]:
	case name == "$ref" && value.Kind() == '"':
		w.name(name)
		w.out = rawjson.Quote(w.out, w.rewriteRef(value))
	default:
		w.name(name)
		w.value(value)
	}
}

func (w *writer) value(n tree.Node) {
	switch {
	case w.tooLarge():
	case !w.hiddenAncestors[n] && !bytes.Contains(n.Raw(), []byte(`"$ref"`)), n.Kind() == '"':
		w.out = append(w.out, n.Compact()...)
	case n.Kind() == '[':
		w.out = append(w.out, '[')
		for item := range n.Items() {
			w.out = rawjson.Separate(w.out)
			w.value(item)
		}
		w.out = append(w.out, ']')
	case !w.expand:
		w.object([]tree.Node{n}, w.member)
	default:
		if chain := w.chain(n); chain[len(chain)-1].Kind() == '{' {
			w.object(chain, w.member)
		} else {
			w.inline(chain[len(chain)-1])
		}
	}
}

// inline writes a target that is no object, such as a description kept in another file.
func (w *writer) inline(target tree.Node) {
	w.writing[target] = true
	w.value(target)
	delete(w.writing, target)
}

// rewriteRef returns the text, in the new document, of a reference that is not expanded.
func (w *writer) rewriteRef(ref tree.Node) string {
	target := w.target(ref.Parent())
	if !target.Exists() {
		return ref.Text()
	}
	pointer := target.Pointer()
	if target.Document() != w.bundle.Root || strings.HasPrefix(pointer, "/paths/") || strings.HasPrefix(pointer, "/x-ms-paths/") {
		if w.labels[target] == "" {
			w.external = append(w.external, target)
			w.labels[target] = strconv.Itoa(len(w.labels) + 1)
		}
		pointer = "/" + externalMember + "/" + w.labels[target]
	}
	return "#" + (&url.URL{Fragment: pointer}).EscapedFragment()
}

func (w *writer) name(name string) {
	w.out = rawjson.AppendName(w.out, name)
}
