package diff

import (
	"slices"
	"strconv"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// endpoint compares two versions of an operation that clients call. Their schemas are only queued.
func (s cursor) endpoint(old, current *spec.Operation) {
	s.at("security").security(credentialsOf(old), credentialsOf(current))
	s.exchange(old, current, jsonschema.Request)
	at := func(callback *spec.Operation) cursor { return s.at("callbacks").at(callback.String()) }
	removed, added, kept := pair(old.Callbacks(), current.Callbacks(), (*spec.Operation).String)
	for _, callback := range removed {
		at(callback).record(Removed, "callback-removed", true, "callback removed")
	}
	for _, callback := range added {
		at(callback).record(Added, "callback-added", false, "callback added")
	}
	for _, callback := range kept {
		at(callback.current).exchange(callback.old, callback.current, jsonschema.Response)
	}
}

// exchange compares a request and its responses. Clients receive the request of a webhook or a
// callback, so that is judged as a response is, and the other way round.
func (s cursor) exchange(old, current *spec.Operation, direction jsonschema.Direction) {
	if !old.Deprecated && current.Deprecated {
		s.record(Changed, "endpoint-deprecated", false, "deprecated")
	} else if old.Deprecated && !current.Deprecated {
		s.record(Changed, "endpoint-undeprecated", false, "no longer deprecated")
	}
	if old.ID != current.ID {
		s.at("operationId").record(Changed, "operation-id-changed", false, "%q → %q", old.ID, current.ID)
	}
	if old.Summary != current.Summary {
		s.at("summary").record(Changed, "summary-changed", false, "%.100q → %.100q", old.Summary, current.Summary)
	}
	s.direction = direction
	s.parameters(inputsOf(old), inputsOf(current))
	s.at("body").body(old.Detail().Body, current.Detail().Body)
	s.direction = jsonschema.Response
	if direction == jsonschema.Response {
		s.direction = jsonschema.Request
	}
	s.at("responses").responses(old.Detail().Responses, current.Detail().Responses)
}

// An input is a parameter with what identifies it on the wire.
type input struct {
	*spec.Parameter
	key string
}

func inputsOf(op *spec.Operation) []input {
	route := op.Route()
	parts := slices.Concat(route.Path, route.Query)
	var inputs []input
	for _, p := range op.Detail().Parameters {
		name := p.Name
		switch p.In {
		case spec.InPath:
			at := slices.IndexFunc(parts, func(part spec.Part) bool { return part.Parameter == p.Name })
			name = strconv.Itoa(at)
			if at < 0 {
				continue // It is not in the path, so it is never sent.
			}
		case spec.InHeader:
			name = strings.ToLower(name)
		case spec.InQueryString:
			name = ""
		}
		inputs = append(inputs, input{p, string(p.In) + " " + name})
	}
	return inputs
}

// spreadInputs replaces each object parameter that is sent field by field with its fields.
func spreadInputs(inputs []input) []input {
	var spread []input
	for _, in := range inputs {
		for _, p := range in.Spread() {
			if p == in.Parameter {
				spread = append(spread, in)
			} else {
				spread = append(spread, input{p, string(p.In) + " " + p.Name})
			}
		}
	}
	return spread
}

func (s cursor) parameters(old, current []input) {
	at := func(p input) cursor { return s.at(string(p.In)).at(p.Name) }
	keyOf := func(p input) string { return p.key }
	removed, added, kept := pair(old, current, keyOf)
	// Parameters that were gathered into an object, or taken out of one, are the same on the wire.
	removed, added, regrouped := pair(spreadInputs(removed), spreadInputs(added), keyOf)
	kept = append(kept, regrouped...)
	for _, p := range removed {
		at(p).note(Removed, "parameter-removed", breaks, "parameter removed")
	}
	for _, p := range added {
		at(p).addition("parameter", p.Required)
	}
	for _, p := range kept {
		here := at(p.current)
		here.requirement("parameter", p.old.Required, p.current.Required)
		here.deprecation(p.old.Deprecated, p.current.Deprecated)
		before, after := encodingOf(p.old.Parameter), encodingOf(p.current.Parameter)
		if before != after {
			here.note(Changed, "parameter-style-changed", breaks, "style %s → %s", before, after)
		}
		here.schemas(p.old.Schema, p.current.Schema)
	}
}

// encodingOf says how a parameter's value is written, leaving out settings that have no bearing on that.
func encodingOf(p *spec.Parameter) string {
	types := p.Schema.Shape().Types
	switch {
	case p.MediaType != "":
		return spec.Essence(p.MediaType)
	case p.Style == spec.Label || p.Style == spec.Matrix:
	case !types.Has(jsonschema.Array | jsonschema.Object):
		return "plain"
	}
	if p.Explode && p.Style != spec.DeepObject && (p.Style != spec.Simple || types.Has(jsonschema.Object)) {
		return string(p.Style) + " exploded"
	}
	return string(p.Style)
}

// addition notes a new parameter, body or field.
func (s cursor) addition(noun string, required bool) {
	if required && s.direction == jsonschema.Request {
		s.note(Added, "required-"+noun+"-added", narrows, "required %s added", noun)
	} else {
		s.note(Added, noun+"-added", harmless, "%s added", noun)
	}
}

func (s cursor) requirement(noun string, old, current bool) {
	if !old && current {
		s.note(Changed, noun+"-became-required", narrows, "now required")
	} else if old && !current {
		s.note(Changed, noun+"-became-optional", widens, "now optional")
	}
}

func (s cursor) deprecation(old, current bool) {
	if !old && current {
		s.note(Changed, "deprecated", harmless, "deprecated")
	}
}

func (s cursor) body(old, current *spec.Body) {
	switch {
	case old == nil && current == nil:
	case old == nil:
		s.addition("body", current.Required)
	case current == nil:
		s.note(Removed, "body-removed", breaks, "body removed")
	default:
		s.requirement("body", old.Required, current.Required)
		s.content(old.Content, current.Content)
	}
}

// covers reports whether one response is the range, such as 2XX, that holds the other's status.
func covers(wide, narrow *spec.Response) bool {
	class, isRange := strings.CutSuffix(wide.Status, "XX")
	return isRange && strings.HasPrefix(narrow.Status, class)
}

func (s cursor) responses(old, current []*spec.Response) {
	removed, added, kept := pair(old, current, func(r *spec.Response) string { return r.Status })
	covered := map[*spec.Response]bool{}
	for _, r := range removed {
		others := slices.DeleteFunc(slices.Clone(current), func(other *spec.Response) bool {
			return !covers(other, r) && (!covers(r, other) || !slices.Contains(added, other))
		})
		if len(others) == 0 {
			s.at(r.Status).note(Removed, "status-removed", breaks.when(strings.HasPrefix(r.Status, "2")), "response removed")
		}
		for _, other := range others {
			s.at(other.Status).note(Changed, "status-changed", harmless, "status %s → %s", r.Status, other.Status)
			kept = append(kept, versions[*spec.Response]{r, other})
			covered[other] = true
		}
	}
	for _, r := range added {
		if !covered[r] {
			s.at(r.Status).note(Added, "status-added", harmless, "response added")
		}
	}
	for _, r := range kept {
		here := s.at(r.current.Status)
		removed, added, _ := pair(r.old.Headers, r.current.Headers, strings.ToLower)
		for _, name := range removed {
			here.note(Removed, "header-removed", breaks, "header %s removed", name)
		}
		for _, name := range added {
			here.note(Added, "header-added", harmless, "header %s added", name)
		}
		here.content(r.old.Content, r.current.Content)
	}
}

func (s cursor) content(old, current spec.Content) {
	for _, before := range old {
		after := current.For(before.Type)
		if after == nil && strings.Contains(before.Type, "*") {
			after = current.Preferred() // A range mostly means that the old spec did not say.
		}
		if after == nil {
			s.note(Removed, "media-type-removed", breaks, "%s removed", before.Type)
			after = current.Preferred()
		}
		if after != nil && (before == old.Preferred() || spec.Essence(after.Type) == spec.Essence(before.Type)) {
			s.schemas(before.Schema, after.Schema)
		}
	}
	for _, after := range current {
		if old.For(after.Type) == nil && !strings.Contains(after.Type, "*") {
			s.note(Added, "media-type-added", harmless, "%s added", after.Type)
		}
	}
}
