package api

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// withDescriptions returns the specs with the services' custom descriptions applied, for the tools of both modes.
func (t *Toolset) withDescriptions(specs []*spec.Spec) []*spec.Spec {
	result := slices.Clone(specs)
	toolName := t.namer(t.style, specs)
	for i, descriptions := range t.descriptions {
		if len(descriptions) > 0 {
			result[i] = specs[i].Redescribe(func(o *spec.Operation) string { return cmp.Or(descriptions[toolName(o)], descriptions[o.ID]) })
		}
	}
	return result
}

// unusedDescriptions returns the keys of the descriptions that name no operation, and are probably mistyped.
func (t *Toolset) unusedDescriptions() []string {
	unused := map[string]string{}
	for _, descriptions := range t.descriptions {
		maps.Copy(unused, descriptions)
	}
	for _, target := range t.current.Load().targets {
		for _, o := range target.whole.Operations() {
			if len(unused) > 0 {
				delete(unused, o.ID)
				delete(unused, target.toolName(o))
			}
		}
	}
	return slices.Sorted(maps.Keys(unused))
}

// readDescriptions reads a JSON or YAML file, if there is one, that maps an operationId or a tool name to a description.
func readDescriptions(path string) (map[string]string, error) {
	if path == "" {
		return nil, nil
	}
	data, err := textfile.ReadFile(path, textfile.ReadBytes)
	if err != nil {
		return nil, err
	}
	bundle, err := source.FromBytes(path, data)
	if err != nil {
		return nil, err
	}
	root := bundle.Root.Root()
	if root.Kind() != '{' {
		return nil, fmt.Errorf("%s: want a map from operationId to description, as in listPets: Lists the pets", root.Place())
	}
	descriptions := make(map[string]string, root.Len())
	for name, text := range root.Members() {
		if text.IsComposite() {
			return nil, fmt.Errorf("%s: the description of %s must be text", text.Place(), name)
		}
		descriptions[name] = text.Text()
	}
	return descriptions, nil
}
