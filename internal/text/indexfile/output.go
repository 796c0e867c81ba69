package indexfile

import (
	"bufio"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"math"
	"unsafe"
)

const (
	// alignment suits every type that an [Array] can hold.
	alignment = 8
	// longestShared is the length up to which a text that comes again is written only once.
	longestShared = 64
)

// An output is an index file that is being written.
type output struct {
	*bufio.Writer // It keeps the first error until it is flushed.
	size          int
	shared        map[string]uint32
}

// write writes a value's texts and arrays as code comes to them, then the row that locates those, then the trailer.
func write(w io.Writer, code func(*Coder)) (err error) {
	defer Recover(&err) // The value may draw on another index.
	checksum := crc32.NewIEEE()
	out := &output{Writer: bufio.NewWriterSize(io.MultiWriter(w, checksum), 16*BlockSize), shared: map[string]uint32{}}
	c := &Coder{out: out}
	code(c)
	root := addArray(out, c.words)
	if out.size > math.MaxInt32-BlockSize {
		return errors.New("the index would be larger than 2 GB")
	}
	if err := out.Flush(); err != nil {
		return err
	}
	return binary.Write(w, binary.NativeEndian, trailer{root, uint32(len(c.words)), uint32(out.size), checksum.Sum32()})
}

func (out *output) add(data []byte) (offset uint32) {
	offset = uint32(out.size)
	_, _ = out.Write(data)
	out.size += len(data)
	return offset
}

func (out *output) addText(text string) (offset uint32) {
	offset = out.add(binary.NativeEndian.AppendUint32(out.AvailableBuffer(), uint32(len(text))))
	out.add(unsafe.Slice(unsafe.StringData(text), len(text)))
	return offset
}

// shareText is addText for a text that may have been added before.
func (out *output) shareText(text string) uint32 {
	if len(text) > longestShared {
		return out.addText(text)
	}
	offset, isKnown := out.shared[text]
	if !isKnown {
		offset = out.addText(text)
		out.shared[text] = offset
	}
	return offset
}

func addArray[T any](out *output, items []T) (offset uint32) {
	out.add(make([]byte, -out.size&(alignment-1)))
	var item T
	return out.add(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(items))), len(items)*int(unsafe.Sizeof(item))))
}
