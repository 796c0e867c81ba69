package render

import (
	"net/http"
	"slices"

	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
)

const (
	// returnedFields is how many fields of a response a search names.
	returnedFields = 6
	// longestReturns bounds the characters of that line.
	longestReturns = 160
)

// Returns outlines the response of a read or a POST, as in "[]{id, name, … 9 more}", so that a select or a script
// can be written without another look. It returns "" if the spec gives no fields.
func Returns(op *spec.Operation) string {
	success := op.Detail().Success()
	if success == nil || len(success.Content) == 0 || !op.Safe() && op.Method != http.MethodPost {
		return ""
	}
	outline := OneLine(outlineFields(success.Content.Preferred().Schema.Shape(), true))
	if len(outline) > longestReturns {
		return ""
	}
	return outline
}

// outlineFields names first the fields that tell one thing from another. An object of few fields may only
// wrap a list, so with opensList it outlines the items of its first one too.
func outlineFields(shape *jsonschema.Shape, opensList bool) string {
	prefix := ""
	if shape.Items != nil {
		prefix = "[]"
		shape = shape.Items.Shape()
		opensList = false
	}
	fields := slices.DeleteFunc(slices.Clone(shape.Fields()), func(p jsonschema.Property) bool { return p.Schema.IsWriteOnly() })
	if len(fields) == 0 {
		return ""
	}
	priority := func(p jsonschema.Property) int {
		switch {
		case prose.IsOneOf(p.Name, "id", "uuid", "key", "number", "name", "title", "state", "status"):
			return 0
		case p.Required:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(fields, func(a, b jsonschema.Property) int { return priority(a) - priority(b) })
	var names []string
	for _, p := range fields[:min(len(fields), returnedFields)] {
		name := p.Name
		if opensList && len(fields) <= returnedFields && len(p.Schema.Shape().Items.Shape().Fields()) > 0 {
			name += ": " + outlineFields(p.Schema.Shape(), false)
			opensList = false
		}
		names = append(names, name)
	}
	return prefix + "{" + list(names, len(fields)-len(names)) + "}"
}
