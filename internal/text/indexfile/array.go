package indexfile

import (
	"fmt"
	"reflect"
	"unsafe"
)

// An Array is a slice that is stored as it is in memory. Its items are numbers, or structs of numbers without
// padding. The caller must not change them.
type Array[T any] struct {
	items []T
	// in is nil unless the items lie in a file, from offset on.
	in     *file
	offset uint32
}

// NewArray returns the array of items in memory.
func NewArray[T any](items []T) Array[T] { return Array[T]{items: items} }

func arrayAt[T any](f *file, offset, length uint32) *Array[T] {
	return &Array[T]{items: unsafe.Slice((*T)(unsafe.Pointer(&f.data[offset])), length), in: f, offset: offset}
}

// Len returns the number of items.
func (a *Array[T]) Len() int { return len(a.items) }

// IsStored reports whether the items come from a file.
func (a *Array[T]) IsStored() bool { return a.in != nil }

// At returns one item.
func (a *Array[T]) At(i uint32) *T {
	if a.in != nil {
		a.read(i, i+1)
	}
	return &a.items[i]
}

// Range returns the items from one position up to another.
func (a *Array[T]) Range(from, to uint32) []T {
	if a.in != nil {
		a.read(from, to)
	}
	return a.items[from:to:to]
}

// All returns every item.
func (a *Array[T]) All() []T { return a.Range(0, uint32(len(a.items))) }

func (a *Array[T]) read(from, to uint32) {
	size := uint32(unsafe.Sizeof(a.items[0]))
	a.in.bytes(a.offset+from*size, (to-from)*size)
}

// Code codes the array.
func (a *Array[T]) Code(c *Coder) {
	if c.in != nil {
		offset := c.next()
		*a = *arrayAt[T](c.in, offset, c.next())
		return
	}
	if item := reflect.TypeFor[T](); bytesOfNumbers(item) != item.Size() {
		panic(fmt.Sprintf("indexfile: %s has pointers or padding", item))
	}
	c.words = append(c.words, addArray(c.out, a.All()), uint32(len(a.items)))
}

// Slice codes a slice like an [Array] that is read at once.
func Slice[T any](c *Coder, items *[]T) {
	array := NewArray(*items)
	array.Code(c)
	if c.in != nil {
		*items = array.All()
	}
}

// bytesOfNumbers returns how much of a type is numbers. A pointer means nothing to another process, and padding
// may differ from one build of a value to the next.
func bytesOfNumbers(t reflect.Type) (size uintptr) {
	switch {
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			size += bytesOfNumbers(field.Type)
		}
	case t.Kind() <= reflect.Float64:
		size = t.Size()
	}
	return size
}
