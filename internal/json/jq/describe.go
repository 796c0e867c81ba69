package jq

import (
	"context"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// Describe is [Query.Describe] for the whole input.
func Describe(in Input, depth, sample int) (*Outline, *Broken, error) {
	return newQuery(nil).Describe(in, depth, sample)
}

// Describe reads the whole input and outlines the values that q leads to, which must have a [Query.Path].
// It examines the first sample items of each array or map, and one level of objects past depth,
// which shows what those above it are.
func (q *Query) Describe(in Input, depth, sample int) (_ *Outline, broken *Broken, err error) {
	var path []step
	for _, s := range q.stages {
		path = append(path, s.step)
	}
	o := &outliner{reader: newReader(context.Background(), in.Reader), root: newOutline(), depth: depth + 1, sample: sample}
	if in.Layout == Document {
		err = o.document(func() error { return o.follow(path) })
	} else {
		broken, err = o.followRecords(in, path)
	}
	o.root.findMaps(true)
	return o.root, broken, err
}

type outliner struct {
	*reader
	root          *Outline
	depth, sample int
	// found counts the values that the path has led to.
	found int
}

// followRecords is follow for the array that the records of an input act as.
func (o *outliner) followRecords(in Input, path []step) (*Broken, error) {
	count := 0
	broken, err := newQuery(parseStages(".[]")).Stream(in, nil, func(row Row) bool {
		// The record has been checked, so reading it again cannot fail.
		switch {
		case len(path) == 0 && count < o.sample:
			o.reader = &reader{batch: &batch{data: row.Value}, eof: true}
			_ = o.add(ensure(&o.root.Items), o.depth)
		case len(path) > 0 && path[0].admits(count, nil) && o.found <= o.sample:
			o.reader = &reader{batch: &batch{data: row.Value}, eof: true}
			_ = o.follow(path[1:])
		}
		count++
		return true
	})
	if len(path) == 0 {
		o.root.addArrays(1, count, count)
		o.root.IsSampled = count > o.sample
	}
	return broken, err
}

// admits reports whether the step leads to a child, whose quoted name is nil in an array.
func (s step) admits(index int, name []byte) bool {
	if name == nil {
		return s.kind != byName && s.from <= index && index < s.to
	}
	return s.kind == iterate || s.kind == byName && isName(name, s.name)
}

// follow consumes the value at pos, and outlines what the path leads to in it.
func (o *outliner) follow(path []step) error {
	if len(path) == 0 {
		o.found++
	}
	c := rawjson.At(o.data, o.pos)
	switch {
	case o.found > o.sample:
		o.root.IsSampled = true
	case len(path) == 0:
		return o.add(o.root, o.depth)
	case c == '{' || c == '[':
		return o.children(func(index int, name []byte) error {
			if path[0].admits(index, name) {
				return o.follow(path[1:])
			}
			return o.skip()
		})
	}
	return o.skip()
}

// typeAhead returns the type of the value at pos.
func (o *outliner) typeAhead() string { return TypeOf([]byte{rawjson.At(o.data, o.pos)}) }

// add consumes the value at pos and merges it into an outline.
func (o *outliner) add(into *Outline, depth int) error {
	c := rawjson.At(o.data, o.pos)
	if c != '{' && c != '[' {
		into.Types[o.typeAhead()]++
		return o.skip()
	}
	size := 0
	err := o.children(func(_ int, name []byte) error {
		size++
		switch {
		case name == nil && size > o.sample:
			into.IsSampled = true
			return o.skip()
		case name == nil:
			return o.add(ensure(&into.Items), depth)
		case depth == 0:
			return o.skip()
		}
		known := len(into.Fields)
		field := into.field(rawjson.Unquote(name), o.typeAhead())
		if field == into.OtherFields && size > o.sample {
			into.IsSampled = true
			return o.skip()
		}
		err := o.add(field, depth-1)
		if len(into.Fields) > known {
			into.foldEarly()
		}
		return err
	})
	if c == '[' {
		into.addArrays(1, size, size)
	} else {
		into.addObjects(1, size, size)
	}
	return err
}
