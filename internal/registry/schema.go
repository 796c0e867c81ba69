package registry

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// ErrNoSchema is for a file that is neither a spec nor a JSON Schema. Its text follows the name of the file.
var ErrNoSchema = errors.New("is no JSON Schema, OpenAPI or Swagger document")

// AcceptSchemas is the Accept of a request for a spec or a JSON Schema.
func AcceptSchemas(bundle *tree.Bundle) error {
	if !isSpecOrSchema(bundle.Root) {
		return fmt.Errorf("%s %w", bundle.Root.Location, ErrNoSchema)
	}
	return nil
}

func isSpecOrSchema(doc *tree.Document) bool { return spec.Is(doc) || IsJSONSchema(doc.Root()) }

// DeclaresJSONSchema reports whether a document names a draft of JSON Schema.
func DeclaresJSONSchema(root tree.Node) bool {
	return strings.Contains(root.Get("$schema").Text(), "json-schema.org")
}

// IsJSONSchema asks for a keyword of the right form, since any object is a
// valid schema, a service's error message among them.
func IsJSONSchema(root tree.Node) bool {
	holdsSchemas := func(keyword string) bool {
		for _, member := range root.Get(keyword).Members() {
			return member.Kind() == '{'
		}
		return false
	}
	isList := func(keyword string) bool { return root.Get(keyword).Kind() == '[' }
	isType := func(name string) bool {
		return slices.Contains([]string{"object", "array", "string", "number", "integer", "boolean"}, name)
	}
	return DeclaresJSONSchema(root) || root.Get("$ref").Kind() == '"' ||
		slices.ContainsFunc([]string{"$defs", "definitions", "properties"}, holdsSchemas) ||
		slices.ContainsFunc([]string{"allOf", "anyOf", "oneOf", "enum"}, isList) ||
		slices.ContainsFunc(root.Get("type").Texts(), isType)
}
