package call

import (
	"bufio"
	"errors"
	"io"
)

const (
	blockSize = 256 << 10
	// blockOverlap is longer than any secret, however it is escaped.
	blockOverlap = 32 << 10
)

var errFound = errors.New("found")

// A scanner looks for something in what is written to it, also across the edges of the writes.
type scanner struct {
	finds func([]byte) bool
	// stops makes the write that completes a find fail with errFound.
	stops  bool
	found  bool
	window []byte
}

func (s *scanner) Write(p []byte) (int, error) {
	tail := s.window[max(len(s.window)-blockOverlap, 0):]
	s.window = append(append(s.window[:0], tail...), p...)
	s.found = s.found || s.finds(s.window)
	if s.found && s.stops {
		return 0, errFound
	}
	return len(p), nil
}

// copyInBlocks copies in large writes, since a scanner reads the overlap again for each write.
func copyInBlocks(to io.Writer, from io.Reader) error {
	blocks := bufio.NewWriterSize(to, blockSize)
	if _, err := blocks.ReadFrom(from); err != nil {
		return err
	}
	return blocks.Flush()
}
