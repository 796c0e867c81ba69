package generate

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// edits are the changes to a spec's documents, as [tree.Document.Edit] takes them.
type edits map[tree.Node]jsontext.Value

// covers reports whether a value is edited, or lies inside one that is.
func (e edits) covers(n tree.Node) bool {
	for ; len(e) > 0 && n.Exists(); n = n.Parent() {
		if _, ok := e[n]; ok {
			return true
		}
	}
	return false
}

// A stub stands in for an operation that is not allowed. The policy still has to know its route, or a
// path value or a redirect could lead a call there.
type stub struct {
	Hidden     bool            `json:"x-mcp-hidden,omitzero"`
	KeepsName  bool            `json:"x-apishelf-stub,omitzero"`
	ID         string          `json:"operationId,omitempty"`
	Tags       []string        `json:"tags,omitempty"`
	Parameters []stubParameter `json:"parameters,omitempty"`
}

type stubParameter struct {
	Name          string        `json:"name"`
	In            spec.Location `json:"in"`
	SpansSegments bool          `json:"x-multi-segment,omitzero"`
}

// withhold returns the edits that leave a spec with its allowed operations and what they need. With
// keepNames the stubs keep what tool names are made of, for a spec in which such names collide.
func withhold(whole, allowed *spec.Spec, keepNames bool) edits {
	e := edits{}
	if allowed.Count() == whole.Count() {
		return e
	}
	// kept holds the values that are needed, and their ancestors.
	kept := map[tree.Node]bool{}
	keep := func(n tree.Node) {
		for ; n.Exists() && !kept[n]; n = n.Parent() {
			kept[n] = true
		}
	}
	for n := range allowed.Needed() {
		keep(n)
	}
	methods := map[string]bool{}
	paths := map[string]bool{}
	for _, o := range allowed.Operations() {
		methods[o.Method] = true
		paths[o.Path] = true
	}
	var stubbed []tree.Node
	for _, o := range whole.Operations() {
		switch {
		case kept[o.Node()]:
			paths[o.Path] = true
		case methods[o.Method] || keepNames:
			e[o.Node()] = rawjson.MustMarshal(stubOf(o, keepNames))
			stubbed = append(stubbed, o.Node())
			paths[o.Path] = true
		default:
			e[o.Node()] = nil
		}
	}
	for _, n := range stubbed {
		// A path item with only stubs loses its own summary, description and parameters.
		if item := n.Parent(); !kept[item] {
			e.remove(item, func(member tree.Node) bool {
				return slices.Contains([]string{"summary", "description", "parameters"}, member.Name())
			})
		}
	}
	for _, n := range stubbed {
		keep(n)
	}
	root := whole.Bundle.Root.Root()
	for _, key := range []string{"paths", "x-ms-paths"} {
		e.remove(root.Get(key), func(item tree.Node) bool { return !paths[item.Name()] && !kept[item] && item.Name() != "$ref" })
	}
	for _, doc := range whole.Bundle.Documents() {
		for _, definitions := range containersOf(doc.Root()) {
			e.remove(definitions, func(definition tree.Node) bool { return !kept[definition] })
		}
	}
	return e
}

func (e edits) remove(object tree.Node, picks func(member tree.Node) bool) {
	for _, member := range object.Members() {
		if picks(member) {
			e[member] = nil
		}
	}
}

func stubOf(o *spec.Operation, keepName bool) stub {
	s := stub{Hidden: true}
	if keepName && !o.Hidden {
		s = stub{KeepsName: true, ID: o.ID, Tags: o.Tags}
	}
	for _, p := range o.Detail().Parameters {
		if p.In == spec.InPath {
			s.Parameters = append(s.Parameters, stubParameter{p.Name, p.In, p.SpansSegments})
		}
	}
	return s
}

// containersOf returns the objects of a spec's document that hold reusable components or webhooks.
func containersOf(root tree.Node) []tree.Node {
	if !spec.Is(root.Document()) {
		return nil
	}
	containers := []tree.Node{root.Get("definitions"), root.Get("parameters"), root.Get("responses"), root.Get("webhooks"), root.Get("x-webhooks")}
	for name, container := range root.Get("components").Members() {
		if name != "securitySchemes" {
			containers = append(containers, container)
		}
	}
	return containers
}
