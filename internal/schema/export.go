package schema

import (
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/document"
)

// A resource is a schema as it applies in one setting.
type resource struct {
	schema    *Schema
	direction Direction
	// exempt lists, one a line, required properties that an enclosing allOf marks as not sent this way.
	exempt string
	// chosen drops the unions of a base that its subtype refers to, as they would lead back to it.
	chosen bool
}

func (v *validator) export(r resource) any {
	k := r.schema.keywords()
	if k.Never {
		return false
	}
	out := object{}
	exportAssertions(out, k)
	v.exportChildren(out, k, r.direction)
	exempt := r.exemptions()
	out["required"] = untyped(slices.DeleteFunc(slices.Clone(k.Required), func(name string) bool { return slices.Contains(exempt, name) }))
	var all []any
	for _, part := range k.parts {
		all = append(all, v.refer(r.part(part.unaliased(), exempt)))
	}
	if !r.chosen {
		for _, union := range k.Unions {
			all = append(all, v.exportUnion(r, union, exempt)...)
		}
	}
	if len(all) > 0 {
		out["allOf"] = all
	}
	if k.Nullable {
		return object{"if": object{"type": "null"}, "else": out}
	}
	return out
}

func (v *validator) refer(r resource) any { return object{deferredKeyword: reference{resource: r}} }

// exemptions returns the properties that need not be present, whoever requires them.
func (r resource) exemptions() []string {
	var exempt []string
	if r.exempt != "" {
		exempt = strings.Split(r.exempt, "\n")
	}
	for _, p := range r.schema.Shape().Properties {
		if r.direction.Omits(p.Schema.Shape()) {
			exempt = append(exempt, p.Name)
		}
	}
	return exempt
}

// part returns the resource of a schema that applies to the same value as r.
func (r resource) part(part *Schema, exempt []string) resource {
	var inherited []string
	for _, name := range part.Shape().Required {
		if slices.Contains(exempt, name) && !r.direction.Omits(part.Shape().Property(name).Shape()) {
			inherited = append(inherited, name)
		}
	}
	// Merging has dropped the unions that list the schema itself.
	chosen := r.chosen || len(r.schema.Shape().Unions) == 0 && len(part.Shape().Unions) > 0
	return resource{part, r.direction, strings.Join(inherited, "\n"), chosen}
}

func exportAssertions(out object, k *keywords) {
	if k.declared != 0 {
		out["type"] = untyped(k.declared.Names())
	}
	if k.Pattern != "" {
		out["pattern"] = k.Pattern
	}
	for _, limit := range k.Limits {
		if out[limit.Keyword] = untypedNumber(limit.Value); limit.Value == "true" {
			out[limit.Keyword] = true
		}
	}
	var values []any
	for _, value := range k.Enum {
		if doc, err := document.ParseJSON("", value); err == nil {
			values = append(values, untypedValue(doc.Root()))
		}
	}
	if len(values) > 0 {
		out["enum"] = values
	}
}

// exportChildren leaves out the properties, which compile adds.
func (v *validator) exportChildren(out object, k *keywords, direction Direction) {
	child := func(s *Schema) any { return v.refer(resource{schema: s, direction: direction}) }
	below := func(s *Schema) any {
		return object{deferredKeyword: reference{resource{schema: s, direction: direction}, true}}
	}
	patterns := object{}
	for _, p := range k.PatternProperties {
		patterns[p.Name] = below(p.Schema)
	}
	out["patternProperties"] = patterns
	if k.Closed {
		out["additionalProperties"] = false
	} else if k.Additional != nil {
		out["additionalProperties"] = below(k.Additional)
	}
	if k.Items != nil {
		out["items"] = below(k.Items)
	}
	var tuple []any
	for _, item := range k.Tuple {
		tuple = append(tuple, below(item))
	}
	if len(tuple) > 0 {
		out["prefixItems"] = tuple
	}
	var dependencies []document.Node
	for _, value := range k.rare {
		if strings.HasPrefix(value.Name(), "depende") {
			dependencies = append(dependencies, value)
		} else if kind := value.Kind(); kind == '{' || kind == 't' || kind == 'f' {
			out[value.Name()] = child(k.ID.set.At(value))
		}
	}
	exportDependencies(out, dependencies, func(n document.Node) any { return child(k.ID.set.At(n)) })
}

// exportDependencies sorts the members of dependencies, and of the two keywords that replaced it, by kind.
func exportDependencies(out object, keywords []document.Node, child func(document.Node) any) {
	if len(keywords) == 0 {
		return
	}
	required, schemas := object{}, object{}
	for _, keyword := range keywords {
		for name, value := range keyword.Members() {
			if value.Kind() == '[' {
				required[name] = untyped(slices.Compact(slices.Sorted(slices.Values(value.Texts()))))
			} else {
				schemas[name] = child(value)
			}
		}
	}
	out["dependentRequired"], out["dependentSchemas"] = required, schemas
}

// exportUnion lets a known value of the discriminator pick its option, since such options often overlap.
func (v *validator) exportUnion(r resource, union Union, exempt []string) []any {
	discriminator := r.schema.keywords().Discriminator
	tagged := func(tags []string) object {
		return object{"type": "object", "required": []any{discriminator}, "properties": object{discriminator: object{"enum": untyped(tags)}}}
	}
	var rules, options []any
	var allTags []string
	for _, option := range union.Options {
		branch := r.part(option.Schema, exempt)
		branch.chosen = false
		options = append(options, v.refer(branch))
		if len(option.Tags) > 0 {
			rules = append(rules, object{"if": tagged(option.Tags), "then": v.refer(branch)})
			allTags = append(allTags, option.Tags...)
		}
	}
	switch {
	case len(rules) > 0:
		return append(rules, object{"if": tagged(allTags), "else": object{"anyOf": options}})
	case union.Exclusive && discriminator == "":
		return []any{object{"oneOf": options}}
	default:
		return []any{object{"anyOf": options}}
	}
}
