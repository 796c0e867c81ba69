package diff

import (
	"fmt"
	"slices"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
)

// A condition is one rule of a keyword such as dependentRequired, if or not.
type condition struct {
	// name is the keyword, with the field that a dependency hangs on.
	name string
	// needs is a field that the rule requires, or else schema is what it applies.
	needs  string
	schema tree.Node
}

func conditionsOf(shape *jsonschema.Shape) []condition {
	var all []condition
	for _, value := range shape.Conditions {
		if !slices.Contains([]string{"dependencies", "dependentRequired", "dependentSchemas"}, value.Name()) {
			all = append(all, condition{name: value.Name(), schema: value})
			continue
		}
		for field, rule := range value.Members() {
			if rule.Kind() != '[' {
				all = append(all, condition{name: "dependentSchemas." + field, schema: rule})
			}
			for _, needed := range rule.Texts() {
				all = append(all, condition{name: field, needs: needed})
			}
		}
	}
	return slices.DeleteFunc(all, func(c condition) bool { return c.schema.Kind() == 't' && c.name != "not" && c.name != "if" })
}

func (c condition) String() string {
	if c.needs != "" {
		return fmt.Sprintf("the rule that %s requires %s", c.name, c.needs)
	}
	return "the rule " + c.name
}

// written is the same for conditions that are spelled alike.
func (c condition) written() string { return c.String() + canonical(c.schema.Compact()) }

func (s cursor) conditions(old, current *jsonschema.Shape) {
	if len(old.Conditions)+len(current.Conditions) == 0 {
		return
	}
	removed, added, kept := pair(conditionsOf(old), conditionsOf(current), condition.written, condition.String)
	for _, c := range removed {
		s.note(Removed, "condition-removed", widens, "%s is gone", c)
	}
	for _, c := range added {
		s.note(Added, "condition-added", narrows, "%s is new", c)
	}
	for _, c := range kept {
		switch {
		case c.old.needs != "":
		case c.old.name != "not" && c.old.name != "if":
			s.at("["+c.old.name+"]").schemas(old.At(c.old.schema), current.At(c.current.schema))
		case c.old.written() != c.current.written():
			// What narrows these may widen the whole, so any change counts.
			s.note(Changed, "condition-changed", breaks, "%s has changed", c.current)
		}
	}
}
