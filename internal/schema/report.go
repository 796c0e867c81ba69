package schema

import (
	"cmp"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/suggest"
)

const (
	// shownChoices bounds the values that one message lists.
	shownChoices = 30
	// suspectedMembers bounds the unknown members of an object that are each compared with every field.
	suspectedMembers = 100
)

// report words the findings about a value, each once, in the order of their places.
func report(s *Schema, value document.Node, path string, found []finding) []Problem {
	slices.SortStableFunc(found, func(a, b finding) int {
		return slices.CompareFunc(a.location, b.location, func(a, b string) int {
			if isIndex(a) && isIndex(b) {
				return cmp.Or(cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
			}
			return cmp.Compare(a, b)
		})
	})
	var problems []Problem
	seen := map[Problem]bool{}
	items := map[document.Node][]document.Node{}
	for _, f := range found {
		at := place{path, value, []*Schema{s}}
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

func isIndex(step string) bool { return strings.Trim(step, "0123456789") == "" }

// A place is a value, with its path and the schemas that may describe it.
type place struct {
	path    string
	value   document.Node
	schemas []*Schema
}

// child steps down. Items remembers each array, which may have a finding for every item.
func (p place) child(step string, items map[document.Node][]document.Node) place {
	if p.value.Kind() != '[' {
		return place{p.member(step), p.value.Get(step), memberSchemas(p.schemas, step)}
	}
	if items[p.value] == nil {
		items[p.value] = slices.Collect(p.value.Items())
	}
	index, _ := strconv.Atoi(step) // The library numbers an array's items.
	return place{p.path + "[" + step + "]", items[p.value][index], itemSchemas(p.schemas, index)}
}

func (p place) member(name string) string { return strings.TrimPrefix(p.path+"."+name, ".") }

func (p place) describe(failure jsonschema.ErrorKind) []Problem {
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
			if i < suspectedMembers {
				problem.Message += suggest.Hint(name, known)
			}
			problems = append(problems, problem)
		}
	default:
		problems = []Problem{{p.path, p.message(failure)}}
	}
	return problems
}

func (p place) fieldNames() []string {
	var names []string
	for _, s := range p.schemas {
		for _, field := range s.Shape().Fields() {
			names = append(names, field.Name)
		}
	}
	return names
}

// unknownMembers returns the first members of the value that no schema describes.
func (p place) unknownMembers() []string {
	var unknown []string
	for name := range p.value.Members() {
		described := children(p.schemas, func(variant *Shape) *Schema { return variant.Property(name) })
		if len(described) == 0 && len(unknown) < suspectedMembers {
			unknown = append(unknown, name)
		}
	}
	return unknown
}

// missing says what a required field takes, and whether an unknown one looks like it.
func (p place) missing(name string, unknown []string) string {
	text := "is required"
	if schemas := memberSchemas(p.schemas, name); len(schemas) == 1 {
		text += schemas[0].Shape().Expects()
	}
	if closest := suggest.Closest(name, unknown, 1); len(closest) > 0 {
		text += fmt.Sprintf("; is %q a misspelling of it?", closest[0])
	}
	return text
}

// Expects returns the tail of a message about a missing value, such as " (integer)" or " (one of a, b)".
func (s *Shape) Expects() string {
	if len(s.Enum) > 0 {
		choices := make([]string, len(s.Enum))
		for i, value := range s.Enum {
			choices[i] = strings.Trim(string(value), `"`)
		}
		return " (one of " + suggest.List(choices, shownChoices) + ")"
	}
	if allowed := s.Allowed(); allowed != anyType && allowed != 0 {
		return " (" + strings.Join(allowed.Names(), " or ") + ")"
	}
	return ""
}

func (p place) message(failure jsonschema.ErrorKind) string {
	got := excerpt(p.value)
	switch k := failure.(type) {
	case *kind.Type:
		return fmt.Sprintf("want %s, got %s", strings.Join(slices.Compact(slices.Sorted(slices.Values(k.Want))), " or "), got)
	case *kind.Enum:
		return notAChoice(p.value, k.Want)
	case *kind.Pattern:
		return fmt.Sprintf("%s does not match the pattern %s", got, k.Want)
	case *kind.Minimum:
		return fmt.Sprintf("%s is below the minimum of %s", got, decimal(k.Want))
	case *kind.Maximum:
		return fmt.Sprintf("%s is above the maximum of %s", got, decimal(k.Want))
	case *kind.ExclusiveMinimum:
		return fmt.Sprintf("%s must be greater than %s", got, decimal(k.Want))
	case *kind.ExclusiveMaximum:
		return fmt.Sprintf("%s must be less than %s", got, decimal(k.Want))
	case *kind.MultipleOf:
		return fmt.Sprintf("%s is not a multiple of %s", got, decimal(k.Want))
	case *uncompilable:
		return k.cause.Error()
	case *kind.FalseSchema:
		return "is not allowed here"
	case *kind.Not:
		return got + " has a form that the schema rules out"
	case *kind.OneOf:
		return fmt.Sprintf("fits options %d and %d of a oneOf, and must fit exactly one", k.Subschemas[0]+1, k.Subschemas[1]+1)
	case *oneRequired:
		var alternatives []string
		for _, names := range k.alternatives {
			alternatives = append(alternatives, strings.Join(names, " and "))
		}
		return "needs one of: " + suggest.List(alternatives, shownChoices)
	default:
		return failure.LocalizedString(message.NewPrinter(language.English))
	}
}

func notAChoice(value document.Node, allowed []any) string {
	choices := make([]string, len(allowed))
	for i, choice := range allowed {
		switch choice := choice.(type) {
		case string:
			choices[i] = cmp.Or(choice, `""`)
		case fmt.Stringer:
			choices[i] = choice.String()
		default:
			encoded, _ := json.Marshal(choice, json.Deterministic(true)) // It came from JSON.
			choices[i] = string(encoded)
		}
	}
	text := fmt.Sprintf("%s is not one of %s", excerpt(value), suggest.List(choices, shownChoices))
	if closest := suggest.Closest(value.Text(), choices, 1); len(closest) > 0 && len(choices) > shownChoices {
		text += "; closest: " + closest[0]
	}
	return text
}

// excerpt shows a scalar whole or not at all: part of a secret could no longer be recognised and scrubbed.
func excerpt(value document.Node) string {
	switch raw := value.Raw(); {
	case raw.Kind() == '{':
		return "an object"
	case raw.Kind() == '[':
		return "an array"
	case len(raw) > 100:
		return fmt.Sprintf("a value of %d characters", len(value.Text()))
	default:
		return string(raw)
	}
}

func decimal(n *big.Rat) string {
	digits, _ := n.FloatPrec()
	return n.FloatString(digits)
}
