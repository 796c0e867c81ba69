package spec

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// ErrNoSchema starts the error for a name that none of a spec's schemas has.
var ErrNoSchema = errors.New("no schema")

// A Definition is a schema that has a name.
type Definition struct {
	Name   string
	Schema *jsonschema.Schema
}

// Definitions returns the spec's named schemas in the order written, then those of other files.
func (s *Spec) Definitions() []Definition { return s.visibleDefinitions() }

// Definition finds a named schema, in any letter case, also by a reference to it or the last part of
// a dotted name. A miss suggests the closest.
func (s *Spec) Definition(name string) (Definition, error) {
	if node := s.declaredSchemas().Get(name); node.Exists() && name != "" && s.kept == nil {
		return Definition{name, s.schemas.At(node)}, nil // This reads no other.
	}
	short := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(name), "$ref("), ")")
	short = short[strings.LastIndexByte(short, '/')+1:]
	suffix := "." + strings.ToLower(short)
	for _, matches := range []func(string) bool{
		func(known string) bool { return known == name },
		func(known string) bool { return known == short },
		func(known string) bool { return strings.EqualFold(known, short) },
		func(known string) bool { return strings.HasSuffix(strings.ToLower(known), suffix) },
	} {
		var found []Definition
		for _, d := range s.Definitions() {
			if matches(d.Name) {
				found = append(found, d)
			}
		}
		if len(found) == 1 {
			return found[0], nil
		}
		if len(found) > 1 {
			return Definition{}, fmt.Errorf("schema %q could be %s", name, suggest.List(namesOf(found), 10))
		}
	}
	return Definition{}, fmt.Errorf("%w %q%s", ErrNoSchema, name, suggest.Hint(short, namesOf(s.Definitions())))
}

func namesOf(definitions []Definition) []string {
	names := make([]string, len(definitions))
	for i, d := range definitions {
		names[i] = d.Name
	}
	return names
}

func (src *source) declaredSchemas() tree.Node {
	return cmp.Or(src.component("schemas"), src.resolve(src.root.Get("definitions")))
}

func (src *source) findDefinitions() []Definition {
	var definitions []Definition
	taken := map[string]bool{"": true}
	add := func(name string, s *jsonschema.Schema) {
		if !taken[name] {
			taken[name] = true
			definitions = append(definitions, Definition{name, s})
		}
	}
	for name, node := range src.declaredSchemas().Members() {
		add(name, src.schemas.At(node))
	}
	if src.Bundle.Size() == src.Bundle.Root.Size() {
		return definitions
	}
	for _, doc := range src.Bundle.Documents() {
		for ref := range doc.References() {
			if target, err := src.Bundle.Resolve(ref); err == nil && isSchemaPosition(ref.Parent().Name(), ref.Parent().Parent().Name()) {
				add(src.schemas.NameOf(target), src.schemas.At(target))
			}
		}
	}
	return definitions
}

// isSchemaPosition reports whether an object with this key, under a parent with that key, must be a schema.
func isSchemaPosition(name, parent string) bool {
	return slices.Contains([]string{"schema", "itemSchema", "items", "additionalProperties"}, name) ||
		slices.Contains([]string{"properties", "allOf", "oneOf", "anyOf"}, parent)
}
