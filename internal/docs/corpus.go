package docs

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/apishelf/apishelf/internal/docs/grep"
	"github.com/apishelf/apishelf/internal/docs/markdown"
	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/library"
)

// A corpus is a library's documentation at one moment.
type corpus struct {
	files []*file // sorted by name
	// unreachable are the sources and folders that could not be listed.
	unreachable []error
	// problems reads every file, and returns those and what is wrong with any file.
	problems func() []error
	ranking  func() *ranking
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
	for _, entry := range contents.Entries {
		if f := unchanged[entry]; f != nil {
			c.files = append(c.files, f)
		} else if slices.Contains(extensions(), strings.ToLower(path.Ext(entry.Name))) {
			c.files = append(c.files, newFile(entry))
		}
	}
	c.problems, c.ranking = sync.OnceValue(c.readAll), sync.OnceValue(c.rank)
	return c
}

func extensions() []string { return []string{".md", ".mdx", ".markdown", ".mdown", ".mkd"} }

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

// A file is one version of a Markdown file, read on first use.
type file struct {
	library.Entry
	// load returns the page and what is wrong with it. A file that cannot be read at all has an empty page.
	load func() (*markdown.Page, error)
	// sketches has one for each section.
	sketches func() []grep.Sketch
}

func newFile(entry library.Entry) *file {
	f := &file{Entry: entry}
	f.load = sync.OnceValues(f.parse)
	f.sketches = sync.OnceValue(func() []grep.Sketch {
		page := f.page()
		sketches := make([]grep.Sketch, len(page.Sections))
		for i, s := range page.Sections {
			sketches[i] = grep.NewSketch(page.Text[s.Start:s.End])
		}
		return sketches
	})
	return f
}

func (f *file) parse() (page *markdown.Page, err error) {
	// This may run outside a tool call, where a panic in the parser would end the server.
	defer func() {
		if cause := recover(); cause != nil {
			page, err = markdown.Parse("", false), fmt.Errorf("%s: could not be parsed: %v", f.Name, cause)
		}
	}()
	text, err := f.text()
	return markdown.Parse(text, strings.EqualFold(path.Ext(f.Name), ".mdx")), err
}

func (f *file) page() *markdown.Page {
	page, _ := f.load()
	return page
}

// text returns a file with a few bytes in another encoding along with the
// error, since the rest of it is still worth reading.
func (f *file) text() (string, error) {
	text, err := f.Text()
	if err != nil {
		return "", err
	}
	if err = document.CheckEncoding(f.Name, text); err == nil {
		return string(text), nil
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return "", err
	}
	return strings.ToValidUTF8(string(text), "\uFFFD"), err
}

// open finds and reads the file that a caller names. The warning is for the end of the answer.
func (c *corpus) open(name string) (f *file, warning string, err error) {
	if f, err = c.find(name); err != nil {
		return nil, "", errors.Join(fmt.Errorf("file_path: %w", err), errors.Join(c.unreachable...))
	}
	page, problem := f.load()
	switch {
	case problem == nil:
		return f, "", nil
	case page.Text == "":
		return nil, "", problem
	}
	return f, "\n" + library.Warnings([]error{problem}), nil
}
