package jq

import (
	"slices"

	"github.com/go-json-experiment/json/jsontext"
)

// An Outline is the structure of all the values that were examined in one place of an input.
type Outline struct {
	// Types counts the values by the names that [TypeOf] gives.
	Types map[string]int
	// Fields are the members of the objects, in the order of their first appearance.
	Fields []Field
	// OtherFields stands for the members whose keys are data, such as ids or languages. It is nil unless the objects
	// are maps. Keys has the first of those keys.
	OtherFields *Outline
	Keys        []string
	// FewestKeys and MostKeys are the true sizes of the objects.
	FewestKeys, MostKeys int
	// Items stands for the items of the arrays. It is nil if none was examined.
	Items *Outline
	// Shortest and Longest are the true lengths of the arrays.
	Shortest, Longest int
	// IsSampled is whether some items of the arrays, or values of the maps, were not examined.
	IsSampled bool

	byName map[string]*Outline
	// hasPlainKeys is whether some keys of the map do not look like data.
	hasPlainKeys bool
}

// A Field is the outline of the members that have one name.
type Field struct {
	Name string
	*Outline
}

// TypeOf returns jq's name for the type of v.
func TypeOf(v jsontext.Value) string {
	return [...]string{"null", "boolean", "boolean", "number", "string", "array", "object"}[typeRank(v)]
}

// Count returns the number of values.
func (o *Outline) Count() (n int) {
	for _, count := range o.Types {
		n += count
	}
	return n
}

func newOutline() *Outline { return &Outline{Types: map[string]int{}} }

func ensure(o **Outline) *Outline {
	if *o == nil {
		*o = newOutline()
	}
	return *o
}

// field returns the outline for a member. In a map, a new name is usually one of its keys.
func (o *Outline) field(name []byte, typeName string) *Outline {
	if known := o.byName[string(name)]; known != nil {
		return known
	}
	if o.isKeyOfMap(string(name), typeName) {
		o.addKey(string(name))
		return o.OtherFields
	}
	f := Field{string(name), newOutline()}
	o.addField(f)
	return f.Outline
}

func (o *Outline) addField(f Field) {
	if o.byName == nil {
		o.byName = map[string]*Outline{}
	}
	o.Fields = append(o.Fields, f)
	o.byName[f.Name] = f.Outline
}

// MaxKeys is how many of a map's keys an outline keeps.
const MaxKeys = 50

func (o *Outline) addKey(key string) {
	if len(o.Keys) < MaxKeys && !slices.Contains(o.Keys, key) {
		o.Keys = append(o.Keys, key)
	}
}

// addArrays counts n arrays, whose lengths are within a range.
func (o *Outline) addArrays(n, shortest, longest int) {
	if o.Types["array"] == 0 || shortest < o.Shortest {
		o.Shortest = shortest
	}
	o.Longest = max(o.Longest, longest)
	o.Types["array"] += n
}

// addObjects counts n objects, whose sizes are within a range.
func (o *Outline) addObjects(n, fewest, most int) {
	if o.Types["object"] == 0 || fewest < o.FewestKeys {
		o.FewestKeys = fewest
	}
	o.MostKeys = max(o.MostKeys, most)
	o.Types["object"] += n
}

// merge adds the values of another place, which is then no longer usable.
func (o *Outline) merge(other *Outline) {
	for name, n := range other.Types {
		switch name {
		case "array":
			o.addArrays(n, other.Shortest, other.Longest)
		case "object":
			o.addObjects(n, other.FewestKeys, other.MostKeys)
		default:
			o.Types[name] += n
		}
	}
	o.hasPlainKeys = o.hasPlainKeys || other.hasPlainKeys
	o.IsSampled = o.IsSampled || other.IsSampled
	if other.Items != nil {
		ensure(&o.Items).merge(other.Items)
	}
	for _, f := range other.Fields {
		if known := o.byName[f.Name]; known != nil {
			known.merge(f.Outline)
		} else {
			o.addField(f)
		}
	}
	if other.OtherFields != nil {
		ensure(&o.OtherFields).merge(other.OtherFields)
	}
	for _, key := range other.Keys {
		o.addKey(key)
	}
}
