// Package indexfile keeps what takes long to build from a large input, such as a search index, in a file that a
// later process uses without reading it whole.
//
// A type says how it is stored with one method, which both writes and reads it through a [Coder]. The bulk of it is
// held in an [Array], a [Table] or a [Map], whose blocks are read when they are first used.
//
// The files are disposable. Blocks are copied into memory and checked, not mapped, so no change to a file can reach
// a value in use. If a block is damaged, the value is built again from its input, and the reader notices nothing.
// Only if the input has changed as well is the block lost: the reader then panics with [ErrLost].
package indexfile

import (
	"errors"
	"io"
)

const (
	// Large is the size of an input, in bytes, from which a file saves more time than it costs.
	Large = 1 << 20
	// BlockSize is the unit in which a file is read.
	BlockSize = 4 << 10
)

// ErrLost is the value of the panic for a damaged block that cannot be built again.
var ErrLost = errors.New("an index in the cache was damaged while its source changed, and is being built again; " +
	"repeat a read, but first check whether a write took effect")

// Recover turns a panic with [ErrLost] into an error. Defer it in each goroutine that reads a stored value
// outside a tool's handler.
func Recover(err *error) {
	switch cause := recover(); cause {
	case nil:
	case ErrLost:
		*err = ErrLost
	default:
		panic(cause)
	}
}

// A Folder holds one version of each file.
type Folder interface {
	// Open returns a file and its size, unless it is missing. The file is read in whole blocks, and a read
	// fails if the block is damaged or was saved for another version.
	Open(name, version string) (file io.ReaderAt, size int64, ok bool)
	// Save has write called later, on another goroutine.
	Save(name, version string, write func(io.Writer) error)
	// Lose is told of a file that has made a reader panic.
	Lose(name string)
}

// A Slot is the place of one value. The zero Slot keeps nothing.
type Slot struct {
	Folder Folder
	// Name says what the value is made from, such as a path. Version changes whenever the value may.
	Name, Version string
}

// Part returns the slot of another value that is made from the same input.
func (s Slot) Part(name string) Slot {
	s.Name += "\n" + name
	return s
}

// Get returns the value in a slot. If there is none, it builds and saves one. Build must give the same
// value each time for the same version, and the value must not change afterwards.
func Get[T any](slot Slot, code func(*T, *Coder), build func() *T) *T {
	value := Open(slot, code, build)
	if value == nil {
		value = build()
		Save(slot, code, value)
	}
	return value
}

// Open returns the value in a slot, or nil. Rebuild is called if a block turns out to be damaged, and may return nil.
func Open[T any](slot Slot, code func(*T, *Coder), rebuild func() *T) *T {
	f := openFile(slot)
	if f == nil {
		return nil
	}
	value := new(T)
	if f.readRoot(func(c *Coder) { code(value, c) }) != nil {
		return nil
	}
	f.rewrite = func(w io.Writer) error {
		rebuilt := rebuild()
		if rebuilt == nil {
			return ErrLost
		}
		return write(w, func(c *Coder) { code(rebuilt, c) })
	}
	return value
}

// Save puts a value in a slot, in the background.
func Save[T any](slot Slot, code func(*T, *Coder), value *T) {
	if slot.Folder != nil {
		slot.Folder.Save(slot.Name, slot.Version, func(w io.Writer) error {
			return write(w, func(c *Coder) { code(value, c) })
		})
	}
}
