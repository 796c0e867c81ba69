package jq

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// maxFields is how many names an outline tells apart in one place. An object with more is a map of data.
const maxFields = 200

// An Outline is the structure of all the values that were examined in one place of an input.
type Outline struct {
	// Types counts the values by the names that [TypeOf] gives.
	Types map[string]int
	// Fields are the members of the objects, in the order of their first appearance.
	Fields []Field
	// OtherFields stands for the members for which Fields has no room.
	OtherFields *Outline
	// Items stands for the items of the arrays. It is nil if none was examined.
	Items *Outline
	// Shortest and Longest are the true lengths of the arrays.
	Shortest, Longest int
	// Deeper is whether the objects have members below the depth that was asked for.
	Deeper bool

	byName map[string]*Outline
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

// Describe reads the whole input and outlines it, down to depth levels of objects and from the first sample items
// of each array.
func Describe(in Input, depth, sample int) (*Outline, *Broken, error) {
	root := &Outline{}
	if in.Layout == Document {
		o := outliner{newReader(context.Background(), in.Reader), sample}
		return root, nil, o.document(func() error { return o.add(root, depth) })
	}
	count := 0
	broken, err := newQuery(parseStages(".[]")).Stream(in, nil, func(row Row) {
		count++
		if count <= sample {
			o := outliner{&reader{batch: &batch{data: row.Value}, eof: true}, sample}
			_ = o.add(ensure(&root.Items), depth) // the record has been checked
		}
	})
	root.Types = map[string]int{"array": 1}
	root.Shortest = count
	root.Longest = count
	return root, broken, err
}

func ensure(o **Outline) *Outline {
	if *o == nil {
		*o = &Outline{}
	}
	return *o
}

type outliner struct {
	*reader
	sample int
}

// add consumes the value at pos and merges it into an outline.
func (o outliner) add(into *Outline, depth int) error {
	c := rawjson.At(o.data, o.pos)
	if into.Types == nil {
		into.Types = map[string]int{}
	}
	into.Types[TypeOf([]byte{c})]++
	switch c {
	case '{':
		return o.children(func(_ int, name []byte) error {
			if depth == 0 {
				into.Deeper = true
				return o.skip()
			}
			return o.add(into.field(rawjson.Unquote(name)), depth-1)
		})
	case '[':
		length := 0
		err := o.children(func(int, []byte) error {
			length++
			if length > o.sample {
				return o.skip()
			}
			return o.add(ensure(&into.Items), depth)
		})
		into.Longest = max(into.Longest, length)
		if into.Types["array"] == 1 || length < into.Shortest {
			into.Shortest = length
		}
		return err
	}
	return o.skip()
}

func (o *Outline) field(name []byte) *Outline {
	if known := o.byName[string(name)]; known != nil {
		return known
	}
	if len(o.Fields) == maxFields {
		return ensure(&o.OtherFields)
	}
	if o.byName == nil {
		o.byName = map[string]*Outline{}
	}
	f := Field{string(name), &Outline{}}
	o.Fields = append(o.Fields, f)
	o.byName[f.Name] = f.Outline
	return f.Outline
}
