package jsonschema

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

const (
	// maxChoices bounds the values that one message lists.
	maxChoices = 30
	// maxSpellChecked is how many unknown members of an object get a spelling suggestion.
	maxSpellChecked = 100
)

// report turns findings into problems without duplicates, sorted by their location in the value.
func report(s *Schema, value tree.Node, path string, found []finding) []Problem {
	slices.SortStableFunc(found, func(a, b finding) int {
		return slices.CompareFunc(a.location, b.location, func(a, b string) int {
			if prose.IsDigits(a) && prose.IsDigits(b) {
				return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
			}
			return cmp.Compare(a, b)
		})
	})
	var problems []Problem
	seen := map[Problem]bool{}
	items := map[tree.Node][]tree.Node{}
	for _, f := range found {
		at := valueAt{path, value, []*Schema{s}}
		for _, step := range f.location {
			at = at.child(step, items)
		}
		for _, p := range at.describe(f.kind) {
			if !seen[p] {
				seen[p] = true
				problems = append(problems, p)
			}
		}
	}
	return problems
}

// A valueAt is a value, with its path and the schemas that may describe it.
type valueAt struct {
	path    string
	value   tree.Node
	schemas []*Schema
}

// child returns a member or an item. Items caches the items of each array, as every one may have a finding.
func (p valueAt) child(step string, items map[tree.Node][]tree.Node) valueAt {
	if p.value.Kind() != '[' {
		return valueAt{p.member(step), p.value.Get(step), memberSchemas(p.schemas, step)}
	}
	if items[p.value] == nil {
		items[p.value] = slices.Collect(p.value.Items())
	}
	index, _ := strconv.Atoi(step) // The library numbers an array's items.
	return valueAt{p.path + "[" + step + "]", items[p.value][index], itemSchemas(p.schemas, index)}
}

func (p valueAt) member(name string) string { return strings.TrimPrefix(p.path+"."+name, ".") }

func (p valueAt) describe(failure jsonschema.ErrorKind) []Problem {
	var problems []Problem
	switch k := failure.(type) {
	case *kind.Required:
		unknown := p.unknownMembers()
		for _, name := range k.Missing {
			problems = append(problems, Problem{p.member(name), p.missing(name, unknown)})
		}
	case *kind.AdditionalProperties:
		known := p.fieldNames()
		for i, name := range slices.Sorted(slices.Values(k.Properties)) {
			problem := Problem{p.member(name), "unknown field"}
			switch {
			case i >= maxSpellChecked:
			case slices.Contains(known, name):
				problem.Message = "cannot be given together with the other fields"
			default:
				problem.Message += suggest.Hint(name, known)
			}
			problems = append(problems, problem)
		}
	default:
		problems = []Problem{{p.path, p.message(failure)}}
	}
	return problems
}

func (p valueAt) fieldNames() []string {
	var names []string
	for _, s := range p.schemas {
		for _, field := range s.Shape().Fields() {
			names = append(names, field.Name)
		}
	}
	return names
}

// unknownMembers returns the first members of the value that no schema describes.
func (p valueAt) unknownMembers() []string {
	var unknown []string
	for name := range p.value.Members() {
		described := children(p.schemas, func(variant *Shape) *Schema { return variant.Property(name) })
		if len(described) == 0 && len(unknown) < maxSpellChecked {
			unknown = append(unknown, name)
		}
	}
	return unknown
}

// missing says what a required field takes, and whether an unknown one looks like it.
func (p valueAt) missing(name string, unknown []string) string {
	text := "is required"
	if schemas := memberSchemas(p.schemas, name); len(schemas) == 1 {
		text += schemas[0].Shape().Expects()
	}
	if closest := suggest.Closest(name, unknown, 1); len(closest) > 0 {
		text += fmt.Sprintf("; is %q a misspelling of it?", closest[0])
	}
	return text
}
