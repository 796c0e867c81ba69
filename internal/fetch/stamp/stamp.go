// Package stamp tells one version of a file from another without reading it, as git's index does.
package stamp

import (
	"encoding/binary"
	"io/fs"
	"time"
)

// A Stamp differs between two versions of a file, unless the first was not [Stamp.IsSettled].
type Stamp struct {
	Size int64
	// Modified and Changed are in nanoseconds since 1970. A program can set the first back, but not the second.
	// Windows has neither Changed nor Inode.
	Modified, Changed int64
	Inode             uint64
}

// Of returns the stamp of a file.
func Of(info fs.FileInfo) Stamp {
	s := Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}
	s.Changed, s.Inode = identity(info)
	return s
}

// IsSettled reports whether the file was old enough, when the stamp was taken, for any later write to change its stamp.
// A file system's clock moves in ticks, and two writes within one tick leave the same times.
func (s Stamp) IsSettled(taken time.Time) bool {
	last := s.Changed
	if last == 0 {
		last = s.Modified
	}
	tick := 20 * time.Millisecond
	if last%int64(time.Second) == 0 {
		tick = 2 * time.Second // That of FAT.
	}
	return taken.Sub(time.Unix(0, last)) > tick
}

// Append appends the stamp to what is to be hashed.
func (s Stamp) Append(data []byte) []byte {
	for _, number := range [...]uint64{uint64(s.Size), uint64(s.Modified), uint64(s.Changed), s.Inode} {
		data = binary.LittleEndian.AppendUint64(data, number)
	}
	return data
}
