package search

import (
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/rank"
)

// maxNeeds keeps to the nearest look-ups: each of those names its own in turn.
const maxNeeds = 2

// Needs returns the list or search operations that yield the ids which op takes, the one for its
// innermost id first. It goes by the shape of paths and the names of inputs, and names nothing where
// those give no answer. It does not build the search index.
func (f *Finder) Needs(op *spec.Operation) []*spec.Operation {
	p := profileOf(op)
	r := p.route()
	var needs []*spec.Operation
	add := func(found []*profile) {
		for _, other := range found {
			if lookup := other.operation(); lookup != op && len(needs) < maxNeeds && !slices.Contains(needs, lookup) {
				needs = append(needs, lookup)
			}
		}
	}
	for at, part := range slices.Backward(r) {
		if part.Parameter != "" {
			add(f.catalog().forPathParameter(r[:at], part.Parameter))
		}
	}
	// RPC APIs often mark nothing as required, though an operation on one thing must be told which.
	onOneThing := len(p.details().parameters) == 0 && p.action != list && p.action != search && p.action != create
	for _, in := range inputsOf(op) {
		if !in.required && (!onOneThing || len(needs) > 0) {
			continue
		}
		noun, isID := nounOf(in.name)
		isID = isID || slices.Contains(rank.Words(firstSentence(in.description)), "id")
		if noun == "" && len(p.details().parameters) == 0 {
			noun = p.object
		}
		if isID || in.required && in.isText() && !isFreeValue(noun) {
			add(f.catalog().named(noun, r))
		}
	}
	return needs
}

// An input is a query parameter or a top-level field of a body.
type input struct {
	name, description string
	required          bool
	schema            *jsonschema.Schema
}

// isText reports whether the input is a string with no format or enum.
func (in input) isText() bool {
	shape := in.schema.Shape()
	return shape.Types == jsonschema.String && len(shape.Enum) == 0 && shape.Format == ""
}

func inputsOf(op *spec.Operation) []input {
	var inputs []input
	detail := op.Detail()
	for _, p := range detail.Parameters {
		if p.In == spec.InQuery {
			inputs = append(inputs, input{p.Name, p.Description, p.Required, p.Schema})
		}
	}
	if detail.Body != nil {
		for _, p := range detail.Body.Content.Preferred().Schema.Shape().Fields() {
			if shape := p.Schema.Shape(); !jsonschema.Request.Omits(shape) {
				inputs = append(inputs, input{p.Name, shape.Explanation(), p.Required, p.Schema})
			}
		}
	}
	return inputs
}

// isFreeValue reports whether the caller makes up the value of an input with this name, as for a title. Such
// an input needs no look-up, even if the API lists things of the same name.
func isFreeValue(noun string) bool {
	return slices.Contains([]string{
		"name", "title", "text", "body", "content", "message", "description", "comment", "note",
		"key", "token", "secret", "code", "email", "url", "query", "value", "label", "tag",
	}, noun)
}

// nounOf returns the kind of thing that a name stands for, as "checkrun" for check_run_id,
// listCheckRuns or check-runs, and whether the name says that it is an id.
func nounOf(name string) (noun string, isID bool) {
	var kept strings.Builder
	for _, word := range rank.Words(name) {
		v, _ := english().verb(word)
		switch singular := rank.Singular(word); {
		case singular == "id", singular == "uuid", singular == "gid", singular == "sid":
			isID = true
		case !v.generic || isPlural(word):
			kept.WriteString(singular)
		}
	}
	return kept.String(), isID
}
