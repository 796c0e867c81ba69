package jsonschema

import (
	"bytes"
	"slices"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
)

// keywords is what one schema says by itself, normalised but not merged. Validation works from it.
type keywords struct {
	Shape
	// declared is the type keyword without null, which unlike Shape.Types is never a guess.
	declared Types
	// parts also apply: the target of $ref, and the members of allOf.
	parts []*Schema
	// target is the schema that $ref leads to.
	target *Schema
	// open marks "additionalProperties: true", which matters to an unevaluatedProperties around it.
	open bool
	// unknownPart marks a reference that cannot be followed. It may describe any member or item.
	unknownPart bool

	// enumSet holds the values of a long Enum, from the first time that one is looked up.
	enumSet  map[string]bool
	enumOnce sync.Once
}

// enumContains reports whether Enum has a value that is written the same way.
func (k *keywords) enumContains(value jsontext.Value) bool {
	if len(k.Enum) < longList {
		return slices.ContainsFunc(k.Enum, func(other jsontext.Value) bool { return bytes.Equal(other, value) })
	}
	k.enumOnce.Do(func() {
		k.enumSet = make(map[string]bool, len(k.Enum))
		for _, listed := range k.Enum {
			k.enumSet[string(listed)] = true
		}
	})
	return k.enumSet[string(value)]
}

func (s *Schema) keywords() *keywords {
	if k := s.own.Load(); k != nil {
		return k
	}
	s.own.CompareAndSwap(nil, s.decode())
	return s.own.Load()
}
