package jsonschema

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/apishelf/apishelf/internal/json/tree"
)

// maxHops ends a cycle of schemas that all apply to one value.
const maxHops = 16

// passesQuickCheck reports whether the commonest keywords alone show the value to be valid. It works on the
// document's own bytes, which spares nearly every call from compiling a schema and decoding its value. False
// means "invalid or not sure", and the validation library then decides.
func passesQuickCheck(s *Schema, value tree.Node, direction Direction) bool {
	q := quickCheck{direction: direction, steps: maxSteps + 4*len(value.Raw())}
	return q.valid(s, value, 0)
}

// A quickCheck is one run of passesQuickCheck.
type quickCheck struct {
	direction Direction
	// steps is how many more schemas it may apply before it gives up.
	steps int
}

func (q *quickCheck) valid(s *Schema, value tree.Node, hops int) bool {
	if s == nil {
		return true
	}
	k := s.keywords()
	found := typeOf(value.Raw())
	if found == Null && (k.Nullable && !k.Never || q.direction == nullableResponse) {
		return true
	}
	q.steps--
	if q.steps < 0 || hops > maxHops || k.Conditions != nil || !k.quickAllows(value, found) {
		return false
	}
	for _, part := range k.parts {
		if !q.valid(part, value, hops+1) {
			return false
		}
	}
	for _, union := range k.Unions {
		if k.Discriminator != "" && !q.inTagged(union, value.Get(k.Discriminator), value, hops+1) ||
			k.Discriminator == "" && !q.inUnion(union, value, hops+1) {
			return false
		}
	}
	switch found {
	case Object:
		return q.object(k, value)
	case Array:
		return q.array(k, value)
	default:
		return true
	}
}

func (k *keywords) quickAllows(value tree.Node, found Types) bool {
	if k.Never || !k.declared.orAny().Widened().Has(found) || found == String && k.Pattern != "" {
		return false
	}
	if len(k.Enum) > 0 && !k.enumContains(value.Raw()) {
		return false
	}
	return !slices.ContainsFunc(k.Limits, func(limit Limit) bool { return !limit.quickMet(value, found) })
}

func (l Limit) quickMet(value tree.Node, found Types) bool {
	bound, err := strconv.ParseInt(l.Value, 10, 64)
	var size int64
	switch {
	case err != nil:
	case found == String && strings.HasSuffix(l.Keyword, "Length"):
		size = int64(utf8.RuneCountInString(value.Text()))
	case found == Array && strings.HasSuffix(l.Keyword, "Items"):
		size = int64(value.Len())
	case found == Integer && (l.Keyword == "minimum" || l.Keyword == "maximum"):
		size, err = strconv.ParseInt(value.Text(), 10, 64)
	default:
		return false
	}
	return err == nil && (size == bound || l.Upper() == (size < bound))
}

// inTagged accepts a value whose discriminator picks an option that it meets.
func (q *quickCheck) inTagged(union Union, tag, value tree.Node, hops int) (picked bool) {
	for _, option := range union.Options {
		if tag.Kind() == '"' && slices.Contains(option.Tags, tag.Text()) {
			picked = q.valid(option.Schema, value, hops)
			if !picked {
				break
			}
		}
	}
	return picked
}

// inUnion accepts a value that passes the quick check for one option.
func (q *quickCheck) inUnion(union Union, value tree.Node, hops int) bool {
	return slices.ContainsFunc(union.Options, func(option Option) bool { return q.valid(option.Schema, value, hops) })
}

func (q *quickCheck) object(k *keywords, value tree.Node) bool {
	if len(k.PatternProperties) > 0 {
		return false
	}
	required := 0
	next := 0
	for name, member := range value.Members() {
		// Members mostly come in the order of their properties.
		if next >= len(k.Properties) || k.Properties[next].Name != name {
			next = k.propertyIndex(name)
		}
		schema := k.Additional
		if next >= 0 {
			schema = k.Properties[next].Schema
			if k.Properties[next].Required {
				required++
			}
		} else if k.Closed {
			return false
		}
		next++
		if !q.valid(schema, member, 0) {
			return false
		}
	}
	return required == len(k.Required) || !slices.ContainsFunc(k.Required, func(name string) bool {
		return !value.Get(name).Exists() && !q.direction.Excuses(k.Property(name).Shape())
	})
}

func (q *quickCheck) array(k *keywords, value tree.Node) bool {
	if k.Tuple != nil || q.direction.OfItems() != q.direction {
		return false
	}
	for item := range value.Items() {
		if !q.valid(k.Items, item, 0) {
			return false
		}
	}
	return true
}
