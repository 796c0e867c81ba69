package docs

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// A corpus is a library's documentation at one moment.
type corpus struct {
	files []*file // sorted by name
	// unreachable are the sources and folders that could not be listed.
	unreachable []error
	// problems reads every file, and returns unreachable followed by the errors of the files.
	problems func() []error
	ranking  func() *ranking
	genres   func() map[*file]genre
	// base is the last full index of this library, shared with earlier and later corpora.
	base *atomic.Pointer[segment]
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
			f = newFile(entry, format)
		}
		c.files = append(c.files, f)
	}
	c.problems = sync.OnceValue(c.readAll)
	c.ranking = sync.OnceValue(c.rank)
	c.genres = sync.OnceValue(func() map[*file]genre { return genresOf(c.files) })
	return c
}

func (c *corpus) readAll() []error {
	onAllCores(func(first, stride int) {
		for i := first; i < len(c.files); i += stride {
			c.files[i].page()
		}
	})
	problems := slices.Clone(c.unreachable)
	for _, f := range c.files {
		if _, problem := f.load(); problem != nil {
			problems = append(problems, problem)
		}
	}
	if incomplete := filter(c.files, func(f *file) bool { return f.unresolved != nil }); len(incomplete) > 0 {
		err := fmt.Errorf("unresolved includes in %s; reading a file says why", suggest.List(names(incomplete), 1))
		problems = append(problems, library.Omission{Err: err})
	}
	return problems
}

// onAllCores runs work once for each core, which is to take every stride-th item from first.
func onAllCores(work func(first, stride int)) {
	var group sync.WaitGroup
	cores := runtime.GOMAXPROCS(0)
	for core := range cores {
		group.Go(func() { work(core, cores) })
	}
	group.Wait()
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
