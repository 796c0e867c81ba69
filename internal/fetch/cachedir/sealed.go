package cachedir

import (
	"bufio"
	"crypto/cipher"
	"encoding/binary"
	"os"
	"sync"

	"github.com/apishelf/apishelf/internal/text/indexfile"
)

const (
	// sealBytes are what encrypting adds to a block: a nonce and a tag.
	sealBytes       = 28
	sealedBlockSize = indexfile.BlockSize + sealBytes
)

var sealedBlocks = sync.Pool{New: func() any { return new([sealedBlockSize]byte) }}

// A sealedFile reads an encrypted file, one whole block at a time.
type sealedFile struct {
	file   *os.File
	cipher cipher.AEAD
}

func (f sealedFile) ReadAt(block []byte, offset int64) (int, error) {
	buffer := sealedBlocks.Get().(*[sealedBlockSize]byte)
	defer sealedBlocks.Put(buffer)
	number := offset / indexfile.BlockSize
	sealed := buffer[:len(block)+sealBytes]
	if _, err := f.file.ReadAt(sealed, number*sealedBlockSize); err != nil {
		return 0, err
	}
	opened, err := f.cipher.Open(block[:0], nil, sealed, blockLabel(number))
	return len(opened), err
}

// blockLabel ties a block to its place in the file.
func blockLabel(number int64) []byte { return binary.BigEndian.AppendUint64(nil, uint64(number)) }

// A sealedWriter cuts what it is given into blocks, and encrypts each.
type sealedWriter struct {
	// out keeps the first error until it is flushed.
	out           *bufio.Writer
	cipher        cipher.AEAD
	block, sealed []byte
	blocks        int64
}

func (w *sealedWriter) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		taken := min(len(rest), indexfile.BlockSize-len(w.block))
		w.block = append(w.block, rest[:taken]...)
		rest = rest[taken:]
		if len(w.block) == indexfile.BlockSize {
			w.endBlock()
		}
	}
	return len(data), nil
}

func (w *sealedWriter) endBlock() {
	w.sealed = w.cipher.Seal(w.sealed[:0], nil, w.block, blockLabel(w.blocks))
	_, _ = w.out.Write(w.sealed)
	w.block = w.block[:0]
	w.blocks++
}

func (w *sealedWriter) finish() error {
	if len(w.block) > 0 {
		w.endBlock()
	}
	return w.out.Flush()
}
