package jsonschema

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Shape returns what the schema describes. It is never nil.
func (s *Schema) Shape() *Shape { return s.shapeWithin(nil) }

// shapeWithin is Shape with a guard against cycles: outer holds the wrappers that led to s.
func (s *Schema) shapeWithin(outer map[*Schema]bool) *Shape {
	if s == nil {
		return &Shape{}
	}
	if shape := s.shape.Load(); shape != nil {
		return shape
	}
	k := s.keywords()
	shape := &k.Shape
	if err := s.checkNesting(); err != nil {
		shape = &Shape{ID: s, Name: k.Name, Fault: err}
	} else if inner := k.wrapped(); inner != nil && !outer[s] {
		if outer == nil {
			outer = map[*Schema]bool{}
		}
		outer[s] = true
		shape = k.annotate(inner.shapeWithin(outer))
	} else if len(k.parts) > 0 {
		shape = s.merge()
	}
	s.shape.CompareAndSwap(nil, shape)
	return s.shape.Load()
}

// wrapped returns the schema that k refers to, if k adds nothing to it but annotations such as a description.
func (k *keywords) wrapped() *Schema {
	if len(k.parts) != 1 || k.constrains() {
		return nil
	}
	return k.parts[0]
}

// constrains reports whether the shape says more than a type, which a wrapper may repeat.
func (s *Shape) constrains() bool {
	return len(s.Properties)+len(s.Required)+len(s.PatternProperties)+len(s.Enum)+len(s.Limits)+len(s.Unions)+len(s.Tuple)+len(s.Conditions) > 0 ||
		s.Additional != nil || s.Items != nil || s.Closed || s.Format != "" || s.Pattern != "" || s.Discriminator != ""
}

// annotate returns inner with the annotations of the wrapper k.
func (k *keywords) annotate(inner *Shape) *Shape {
	if k.ID.isAlias() && k.Name == "" {
		return inner
	}
	shape := *inner
	shape.overlay(&k.Shape)
	shape.Nullable = k.Nullable || inner.Nullable
	shape.Types = cmp.Or(inner.Types, k.Types)
	if k.Name != "" {
		shape.ID = k.ID
		shape.Name = k.Name
	}
	return &shape
}

// overlay lets the annotations of a more specific schema win.
func (s *Shape) overlay(over *Shape) {
	s.Title = cmp.Or(over.Title, s.Title)
	s.Description = cmp.Or(over.Description, s.Description)
	s.Default = cmp.Or(over.Default, s.Default)
	s.Example = cmp.Or(over.Example, s.Example)
	s.ReadOnly = s.ReadOnly || over.ReadOnly
	s.WriteOnly = s.WriteOnly || over.WriteOnly
	s.XML = cmp.Or(over.XML, s.XML)
	s.Deprecated = s.Deprecated || over.Deprecated
	if s.Fault == nil {
		s.Fault = over.Fault
	}
}

func (s *Schema) merge() *Shape {
	own := s.keywords()
	m := merger{Shape: &Shape{ID: s, Name: own.Name, propertyIndexes: map[string]int{}}, set: s.set, seen: map[*Schema]bool{}}
	m.add(s)
	m.Nullable = own.Nullable || m.someNullable && !m.someNotNullable
	// A subtype inherits from a base that lists it among its options; that choice is already made.
	m.Unions = slices.DeleteFunc(m.Unions, func(union Union) bool {
		return slices.ContainsFunc(union.Options, func(o Option) bool { return m.seen[o.Schema.keywords().target] })
	})
	m.markRequired()
	return m.Shape
}

type merger struct {
	*Shape
	set                           *Set
	seen                          map[*Schema]bool
	someNullable, someNotNullable bool
}

// add merges in the parts of s and then s itself, so that the more specific comes later and wins.
func (m *merger) add(s *Schema) {
	if m.seen[s] {
		return
	}
	m.seen[s] = true
	k := s.keywords()
	for _, part := range k.parts {
		m.add(part)
	}
	m.overlay(&k.Shape)
	m.someNullable = m.someNullable || k.Nullable
	m.someNotNullable = m.someNotNullable || k.declared != 0 && !k.Nullable
	m.Types = cmp.Or(m.Types.intersect(k.Types), k.Types)
	m.Never = m.Never || k.Never
	m.Closed = m.Closed || k.Closed
	m.Format = cmp.Or(k.Format, m.Format)
	m.Pattern = cmp.Or(k.Pattern, m.Pattern)
	m.Discriminator = cmp.Or(k.Discriminator, m.Discriminator)
	m.Additional = m.set.intersection(m.Additional, k.Additional)
	m.Items = m.set.intersection(m.Items, k.Items)
	m.Required = append(m.Required, k.Required...)
	m.PatternProperties = append(m.PatternProperties, k.PatternProperties...)
	m.Unions = append(m.Unions, k.Unions...)
	m.Conditions = append(m.Conditions, k.Conditions...)
	if k.Tuple != nil {
		m.Tuple = k.Tuple
	}
	m.addEnum(k)
	for _, limit := range k.Limits {
		m.addLimit(limit)
	}
	for _, p := range k.Properties {
		m.addProperty(p)
	}
}

func (m *merger) addProperty(p Property) {
	if at, ok := m.propertyIndexes[p.Name]; ok {
		m.Properties[at].Schema = m.set.intersection(m.Properties[at].Schema, p.Schema)
		return
	}
	m.propertyIndexes[p.Name] = len(m.Properties)
	m.Properties = append(m.Properties, p)
}

func (m *merger) addEnum(k *keywords) {
	if len(k.Enum) == 0 {
		return
	}
	m.Enum = slices.DeleteFunc(slices.Clone(m.Enum), func(value jsontext.Value) bool { return !k.enumContains(value) })
	if len(m.Enum) == 0 {
		m.Enum = k.Enum
	}
}

// addLimit keeps the tighter of two limits of one kind.
func (m *merger) addLimit(limit Limit) {
	at := slices.IndexFunc(m.Limits, func(other Limit) bool { return other.Keyword == limit.Keyword })
	if at < 0 {
		m.Limits = append(m.Limits, limit)
	} else if limit.Upper() == (approximate(limit.Value) < approximate(m.Limits[at].Value)) {
		m.Limits[at] = limit
	}
}

// Upper reports whether the limit bounds from above, so that a smaller value is tighter.
func (l Limit) Upper() bool {
	return strings.HasPrefix(l.Keyword, "max") || l.Keyword == "exclusiveMaximum"
}

// maxMergedSchemas is how many schemas for one property a shape merges. Keeping only the most specific ones
// makes the cost of a long allOf linear. Validation still applies them all.
const maxMergedSchemas = 32

// intersection returns the schema of what a and b both allow. The same written schemas always give the same
// result, which keeps the graph of shapes finite when recursive schemas are merged.
func (set *Set) intersection(a, b *Schema) *Schema {
	if a == nil || b == nil || a == b {
		return cmp.Or(a, b)
	}
	var parts []*Schema
	for _, s := range []*Schema{a, b} {
		written := []*Schema{s}
		if !s.node.Exists() {
			written = s.keywords().parts
		}
		for _, part := range written {
			if !slices.Contains(parts, part) {
				parts = append(parts, part)
			}
		}
	}
	parts = parts[max(0, len(parts)-maxMergedSchemas):]
	// A subtype often repeats a property's reference, and the name is worth keeping.
	if target := b.keywords().wrapped(); target != nil && target == a.keywords().wrapped() {
		return b
	}
	var key []byte
	for _, part := range parts {
		key = fmt.Appendf(key, "%p", part)
	}
	set.mu.Lock()
	defer set.mu.Unlock()
	if set.byParts[string(key)] == nil {
		set.byParts[string(key)] = set.synthetic(&keywords{parts: parts})
	}
	return set.byParts[string(key)]
}
