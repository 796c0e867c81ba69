package library

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/fetch/stamp"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// An Entry is one version of one file of a library: two are equal if it has not changed.
type Entry struct {
	// Name is the path, made unique where two of the library's folders share
	// it: the second "README.md" is "README~2.md".
	Name string
	File File
	root rootFS
}

// Text reads the file as UTF-8, through [textfile.ReadText]. Its error names the file.
func (e Entry) Text() ([]byte, error) {
	file, err := e.root.Open(e.File.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if !isVersion(file, e.File) {
		e.root.isOutdated.Store(true)
	}
	text, err := textfile.ReadText(file, e.File.Size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Name, err)
	}
	return text, nil
}

func isVersion(file fs.File, version File) bool {
	info, err := file.Stat()
	return err == nil && stamp.Of(info) == version.Stamp
}

// Contents are the files of all of a library's folders at one moment.
type Contents struct {
	// Entries are sorted by name.
	Entries []Entry
	// Problems are the sources that are down and the sub-folders that could not be read.
	Problems []error

	// indexes is nil unless an index file may be used.
	indexes  *cachedir.Indexes
	listings []*Listing
}

func merge(listings []*Listing) (entries []Entry) {
	taken := map[string]bool{}
	for _, listing := range listings {
		entries = slices.Grow(entries, len(listing.Files))
		for _, file := range listing.Files {
			entry := Entry{Name: file.Path, File: file, root: listing.root}
			if len(listings) > 1 {
				entry.Name = freeName(file.Path, taken)
			}
			entries = append(entries, entry)
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

func freeName(wanted string, taken map[string]bool) string {
	name := wanted
	ext := path.Ext(wanted)
	for n := 2; taken[name]; n++ {
		name = fmt.Sprintf("%s~%d%s", strings.TrimSuffix(wanted, ext), n, ext)
	}
	taken[name] = true
	return name
}
