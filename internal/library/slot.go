package library

import (
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/apishelf/apishelf/internal/text/indexfile"
)

// Slot returns the place for what is built from some of the entries. It keeps nothing if they are small, or one
// had just been written when it was listed.
func (c Contents) Slot(entries iter.Seq[Entry]) indexfile.Slot {
	if c.indexes == nil || len(c.listings) == 0 {
		return indexfile.Slot{}
	}
	listed := slices.MinFunc(c.listings, func(a, b *Listing) int { return a.made.Compare(b.made) }).made
	hash := sha256.New()
	var line []byte
	var size int64
	for e := range entries {
		if !e.File.IsSettled(listed) {
			return indexfile.Slot{}
		}
		size += e.File.Size
		line = append(line[:0], e.Name...)
		line = e.File.Append(append(line, 0))
		hash.Write(line)
	}
	if size < indexfile.Large {
		return indexfile.Slot{}
	}
	slot := indexfile.Slot{Folder: whileListed{c.indexes, c.listings}, Version: string(hash.Sum(nil))}
	for _, listing := range c.listings {
		slot.Name += fmt.Sprintf("%q ", []string{listing.root.origin, listing.root.dir, listing.root.only})
	}
	return slot
}

// whileListed is a folder of index files that is used only while every file that was read was the listed version.
// After a link has been swapped, say, the listing's stamps would name the wrong text.
type whileListed struct {
	indexfile.Folder
	listings []*Listing
}

func (f whileListed) isOutdated() bool {
	return slices.ContainsFunc(f.listings, func(l *Listing) bool { return l.root.isOutdated.Load() })
}

func (f whileListed) Open(name, version string) (io.ReaderAt, int64, bool) {
	if f.isOutdated() {
		return nil, 0, false
	}
	return f.Folder.Open(name, version)
}

func (f whileListed) Save(name, version string, write func(io.Writer) error) {
	if !f.isOutdated() {
		f.Folder.Save(name, version, write)
	}
}
