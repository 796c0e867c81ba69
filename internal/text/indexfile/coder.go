package indexfile

import (
	"fmt"
	"math"
	"slices"
)

// A Coder either writes the fields that it is shown or sets them, so that one function does both:
//
//	func (p *page) code(c *indexfile.Coder) {
//		indexfile.Text(c, &p.title)
//		indexfile.Number(c, &p.line)
//	}
//
// Each field is one word of a row. Writing changes nothing, so a value can be written while it is used.
type Coder struct {
	// Either in or out is set.
	in  *file
	out *output
	// words are those that have been written, or are yet to be read.
	words []uint32
}

// IsReading reports whether the fields are being set.
func (c *Coder) IsReading() bool { return c.in != nil }

func (c *Coder) next() uint32 {
	word := c.words[0]
	c.words = c.words[1:]
	return word
}

// Number codes an integer that fits in 32 bits with its sign.
func Number[T ~int | ~int32 | ~uint8](c *Coder, number *T) {
	if c.in != nil {
		*number = T(int32(c.next()))
		return
	}
	if int64(*number) != int64(int32(*number)) {
		panic(fmt.Sprintf("indexfile: %d does not fit in a word", *number))
	}
	c.words = append(c.words, uint32(*number))
}

// Float codes a floating-point number.
func Float(c *Coder, number *float32) {
	if c.in != nil {
		*number = math.Float32frombits(c.next())
	} else {
		c.words = append(c.words, math.Float32bits(*number))
	}
}

// Flags codes up to 32 booleans.
func Flags(c *Coder, flags ...*bool) {
	if c.in != nil {
		word := c.next()
		for i, flag := range flags {
			*flag = word&(1<<i) != 0
		}
		return
	}
	var word uint32
	for i, flag := range flags {
		if *flag {
			word |= 1 << i
		}
	}
	c.words = append(c.words, word)
}

// Text codes a string. One that is read shares the file's memory.
func Text[T ~string](c *Coder, text *T) {
	if c.in != nil {
		*text = T(c.in.text(c.next()))
	} else {
		c.words = append(c.words, c.out.shareText(string(*text)))
	}
}

// Texts codes a list of strings.
func Texts(c *Coder, texts *[]string) {
	List(c, texts, func(text *string, c *Coder) { Text(c, text) })
}

// List codes a slice whose items are all read at once. Reading reuses the slice's memory.
func List[T any](c *Coder, items *[]T, code func(*T, *Coder)) {
	length := len(*items)
	Number(c, &length)
	if c.in != nil {
		*items = slices.Grow((*items)[:0], length)[:length]
	}
	for i := range *items {
		code(&(*items)[i], c)
	}
}

// Pointer codes a value that may be nil.
func Pointer[T any](c *Coder, pointer **T, code func(*T, *Coder)) {
	isSet := *pointer != nil
	Flags(c, &isSet)
	if c.in != nil {
		*pointer = nil
		if isSet {
			*pointer = new(T)
		}
	}
	if isSet {
		code(*pointer, c)
	}
}

// Pointers codes a [List] of values, each of which may be nil.
func Pointers[T any](c *Coder, pointers *[]*T, code func(*T, *Coder)) {
	List(c, pointers, func(pointer **T, c *Coder) { Pointer(c, pointer, code) })
}
