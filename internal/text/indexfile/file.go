package indexfile

import (
	"bytes"
	"encoding/binary"
	"io"
	"math"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"
)

// A trailer ends a file. All numbers are in the machine's byte order, since only the build that wrote a file reads it.
type trailer struct {
	// Root and RootWords locate the row of the value itself.
	Root, RootWords uint32
	// Start is the trailer's own offset, and Checksum covers all before it.
	Start, Checksum uint32
}

const trailerSize = uint32(unsafe.Sizeof(trailer{}))

// A file is an index file that is being read.
type file struct {
	slot   Slot
	source io.ReaderAt
	// data has the size of the file. A block of it takes memory only once it has been read.
	data   []byte
	isRead []atomic.Bool // by block
	end    trailer
	// rewrite writes the file anew from its input. It is nil while the file is being opened.
	rewrite func(io.Writer) error
	// reading lets one goroutine read a block, and several read different ones. A repair holds repairing alone.
	reading   [16]sync.Mutex
	repairing sync.RWMutex
}

func openFile(slot Slot) *file {
	if slot.Folder == nil {
		return nil
	}
	source, size, ok := slot.Folder.Open(slot.Name, slot.Version)
	if !ok || size < int64(trailerSize) || size > math.MaxInt32 {
		return nil
	}
	// Most failures are those of an outdated file, which should not cost its size in address space.
	if _, err := source.ReadAt(make([]byte, min(size, BlockSize)), 0); err != nil {
		return nil
	}
	return &file{slot: slot, source: source, data: untouched(int(size)), isRead: make([]atomic.Bool, size/BlockSize+1)}
}

// untouched returns memory with any content. Unlike make, a strings.Builder never clears what it allocates, which
// would have the system provide every page.
func untouched(size int) []byte {
	var memory strings.Builder
	memory.Grow(size)
	memory.WriteByte(0)
	return unsafe.Slice(unsafe.StringData(memory.String()), size)
}

func (f *file) readRoot(code func(*Coder)) (err error) {
	defer Recover(&err)
	start := uint32(len(f.data)) - trailerSize
	_, err = binary.Decode(f.bytes(start, trailerSize), binary.NativeEndian, &f.end)
	if err != nil || f.end.Start != start {
		return ErrLost // The file has been cut short.
	}
	code(&Coder{in: f, words: arrayAt[uint32](f, f.end.Root, f.end.RootWords).All()})
	return nil
}

// bytes returns a part of the file, which it reads unless that has been done.
func (f *file) bytes(offset, size uint32) []byte {
	end := offset + size
	for block := offset / BlockSize; block*BlockSize < end; block++ {
		if !f.isRead[block].Load() {
			f.load(block)
		}
	}
	return f.data[offset:end:end]
}

// text returns the string at an offset, where it stands after its length.
func (f *file) text(offset uint32) string {
	text := f.bytes(offset+4, binary.NativeEndian.Uint32(f.bytes(offset, 4)))
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// load reads a block, or else repairs the file.
func (f *file) load(block uint32) {
	if f.read(block) {
		return
	}
	if f.rewrite == nil {
		panic(ErrLost)
	}
	if !f.repair(block) {
		f.slot.Folder.Lose(f.slot.Name)
		panic(ErrLost)
	}
}

func (f *file) read(block uint32) bool {
	f.repairing.RLock()
	defer f.repairing.RUnlock()
	reading := &f.reading[int(block)%len(f.reading)]
	reading.Lock()
	defer reading.Unlock()
	if !f.isRead[block].Load() {
		_, err := f.source.ReadAt(blockOf(f.data, int(block)), int64(block)*BlockSize)
		f.isRead[block].Store(err == nil)
	}
	return f.isRead[block].Load()
}

// repair fills all the blocks that have not been read, if the input still gives the very same file.
func (f *file) repair(damaged uint32) bool {
	f.repairing.Lock()
	defer f.repairing.Unlock()
	if f.isRead[damaged].Load() {
		return true // Another goroutine has done it.
	}
	fresh := bytes.NewBuffer(make([]byte, 0, len(f.data)))
	if f.rewrite(fresh) != nil || fresh.Len() != len(f.data) || !bytes.HasSuffix(fresh.Bytes(), f.data[f.end.Start:]) {
		return false
	}
	for block := range f.isRead {
		if !f.isRead[block].Load() {
			copy(blockOf(f.data, block), blockOf(fresh.Bytes(), block))
			f.isRead[block].Store(true)
		}
	}
	f.slot.Folder.Save(f.slot.Name, f.slot.Version, func(w io.Writer) error {
		_, err := w.Write(f.data)
		return err
	})
	return true
}

func blockOf(data []byte, block int) []byte {
	return data[block*BlockSize : min((block+1)*BlockSize, len(data))]
}
