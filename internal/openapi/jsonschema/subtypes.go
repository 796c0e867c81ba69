package jsonschema

import (
	"slices"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/indexfile"
)

// Subtypes returns the schemas that extend a base with a discriminator, directly or not, where no
// union lists them. It looks among the definitions beside the base.
func (s *Shape) Subtypes() []Option {
	base := s.ID.Node()
	if s.Discriminator == "" || s.Name == "" || len(s.Unions) > 0 || !base.Get("discriminator").Exists() {
		return nil
	}
	set := s.ID.set
	definitions := base.Parent()
	subtypesOf := set.directSubtypes(definitions)
	tagsOf := set.tagLookup(base.At("/discriminator/mapping"))
	var subtypes []Option
	seen := map[string]bool{base.Name(): true}
	for queue := slices.Clone(subtypesOf[base.Name()]); len(queue) > 0; queue = queue[1:] {
		if name := queue[0]; !seen[name] {
			seen[name] = true
			queue = append(queue, subtypesOf[name]...)
			child := definitions.Get(name)
			subtypes = append(subtypes, Option{set.At(child), tagsOf(child)})
		}
	}
	return subtypes
}

// manyDefinitions is the number from which reading them all takes long enough to keep the outcome in an index file.
const manyDefinitions = 200

// An extension says that a definition refers to another in its allOf.
type extension struct{ base, subtype string }

func codeExtensions(all *[]extension, c *indexfile.Coder) {
	indexfile.List(c, all, func(e *extension, c *indexfile.Coder) {
		indexfile.Text(c, &e.base)
		indexfile.Text(c, &e.subtype)
	})
}

// directSubtypes maps the name of each base among some definitions to those that extend it.
func (set *Set) directSubtypes(definitions tree.Node) map[string][]string {
	if known, ok := set.subtypesOf.Load(definitions); ok {
		return known.(map[string][]string)
	}
	var slot indexfile.Slot
	if definitions.Len() >= manyDefinitions {
		slot = set.bundle.Slot.Part("subtypes " + definitions.Document().Location + "#" + definitions.Pointer())
	}
	subtypesOf := map[string][]string{}
	for _, e := range *indexfile.Get(slot, codeExtensions, func() *[]extension { return set.findExtensions(definitions) }) {
		subtypesOf[e.base] = append(subtypesOf[e.base], e.subtype)
	}
	set.subtypesOf.Store(definitions, subtypesOf)
	return subtypesOf
}

func (set *Set) findExtensions(definitions tree.Node) *[]extension {
	var all []extension
	for name, definition := range definitions.Members() {
		for part := range definition.Get("allOf").Items() {
			if base := set.referredTo(part); base.Exists() && base.Parent() == definitions {
				all = append(all, extension{base.Name(), name})
			}
		}
	}
	return &all
}

// tagLookup returns a function that gives the discriminator's values for a definition: those mapped to
// it, else the one that it declares, else its name.
func (set *Set) tagLookup(mapping tree.Node) func(definition tree.Node) []string {
	byTarget := map[tree.Node][]string{}
	byName := map[string][]string{}
	for tag, ref := range mapping.Members() {
		if target, err := set.bundle.Resolve(ref); err == nil {
			byTarget[target] = append(byTarget[target], tag)
		} else {
			byName[ref.Text()] = append(byName[ref.Text()], tag)
		}
	}
	return func(definition tree.Node) []string {
		name := set.NameOf(definition)
		if tags := slices.Concat(byTarget[definition], byName[name]); len(tags) > 0 || name == "" {
			return tags
		}
		for _, extension := range []string{"x-ms-discriminator-value", "x-discriminator-value"} {
			if tags := definition.Get(extension).Texts(); len(tags) > 0 {
				return tags
			}
		}
		return []string{name}
	}
}
