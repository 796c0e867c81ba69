package docs

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/cores"
	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/text/subset"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// A corpus is a library's documentation at one moment.
type corpus struct {
	files []*file // sorted by name
	// unreachable are the sources and folders that could not be listed.
	unreachable []error
	// survey takes every file from the index file, or else reads it.
	survey  func() *survey
	ranking func() *ranking
	// base is the last full index of this library, shared with earlier and later corpora.
	base *atomic.Pointer[segment]
}

// A survey is what is known of all the files of a corpus together.
type survey struct {
	// problems are unreachable, followed by the errors of the files.
	problems []error
	genres   map[*file]genre
	// slot is the place for what is built from these very pages, with what they include.
	slot indexfile.Slot
}

func newCorpus(contents library.Contents, previous *corpus) *corpus {
	c := &corpus{unreachable: contents.Problems, base: new(atomic.Pointer[segment])}
	unchanged := map[library.Entry]*file{}
	if previous != nil {
		c.base = previous.base
		for _, f := range previous.files {
			unchanged[f.Entry] = f
		}
	}
	manuals := findTextManuals(contents.Entries)
	for _, entry := range contents.Entries {
		format, isPage := manuals.formatOf(entry.Name)
		if !isPage {
			continue
		}
		f := unchanged[entry]
		if f == nil || f.format != format || f.includes.Changed() {
			f = newFile(entry, format, len(c.files))
		}
		c.files = append(c.files, f)
	}
	c.survey = sync.OnceValue(func() *survey { return c.takeSurvey(contents.Slot(c.entries).Part("pages")) })
	c.ranking = sync.OnceValue(c.rank)
	return c
}

func (c *corpus) entries(yield func(library.Entry) bool) {
	for _, f := range c.files {
		if !yield(f.Entry) {
			return
		}
	}
}

func (c *corpus) takeSurvey(slot indexfile.Slot) *survey {
	s := &survey{problems: slices.Clone(c.unreachable)}
	stored := openPages(slot, c.files)
	unread := subset.Of(c.files, func(f *file) bool { return f.stored.Load() == nil })
	cores.Each(len(unread), func(i int) { unread[i].page() })
	for _, f := range unread {
		if _, problem := f.load(); problem != nil {
			s.problems = append(s.problems, problem)
		}
	}
	if incomplete := subset.Of(unread, func(f *file) bool { return f.unresolved != nil }); len(incomplete) > 0 {
		err := fmt.Errorf("unresolved includes in %s; reading a file says why", suggest.List(names(incomplete), 1))
		s.problems = append(s.problems, library.Omission{Err: err})
	}
	if stored != nil {
		s.genres = stored.genresOf(c.files)
	} else {
		s.genres = genresOf(c.files)
		stored = savePages(slot, c.files, s.genres)
	}
	if stored != nil {
		s.slot = slot
		s.slot.Version += fmt.Sprint(stored.included, s.problems)
	}
	return s
}

// open finds and reads the file that a caller names. The warning is for the end of the answer.
func (c *corpus) open(name string) (f *file, warning string, err error) {
	f, warning, err = c.resolve(name)
	if err != nil {
		return nil, "", errors.Join(fmt.Errorf("file_path: %w", err), errors.Join(c.unreachable...))
	}
	page, problem := f.load()
	switch {
	case problem == nil:
		return f, warning, nil
	case page.Text == "":
		return nil, "", problem
	}
	return f, warning + "\n" + library.Warnings([]error{problem}), nil
}
