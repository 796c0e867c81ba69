package library

import (
	"fmt"
	"path"
	"slices"
	"strings"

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
	text, err := textfile.ReadText(file, e.File.Size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Name, err)
	}
	return text, nil
}

// Contents are the files of all of a library's folders at one moment.
type Contents struct {
	// Entries are sorted by name.
	Entries []Entry
	// Problems are the sources that are down and the sub-folders that could not be read.
	Problems []error
}

func merge(listings []*Listing) (entries []Entry) {
	taken := map[string]bool{}
	for _, listing := range listings {
		for _, file := range listing.Files {
			name := file.Path
			ext := path.Ext(file.Path)
			for n := 2; taken[name]; n++ {
				name = fmt.Sprintf("%s~%d%s", strings.TrimSuffix(file.Path, ext), n, ext)
			}
			taken[name] = true
			entries = append(entries, Entry{Name: name, File: file, root: listing.root})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}
