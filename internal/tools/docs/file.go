package docs

import (
	"bytes"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/grep"
	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/tools/docs/include"
	"github.com/apishelf/apishelf/internal/tools/docs/outline"
)

// A file is one version of a page and of what it includes, read on first use.
type file struct {
	library.Entry
	format outline.Format
	// path is the file's own among its includes.
	path     string
	includes *library.Includes
	// unresolved are the includes that stay as written. They are known once the page is loaded.
	unresolved []include.Problem
	// number is the file's row in stored, which is set if its page is in an index file.
	number int
	stored atomic.Pointer[storedPages]

	loading, sketching sync.Once
	loaded             *outline.Page
	problem            error
	sketched           []grep.Sketch
}

func newFile(entry library.Entry, format outline.Format, number int) *file {
	f := &file{Entry: entry, format: format, number: number}
	f.path, f.includes = entry.Includes()
	return f
}

// load returns the page and what is wrong with it. A file that cannot be read at all has an empty page.
func (f *file) load() (*outline.Page, error) {
	f.loading.Do(func() {
		if stored := f.stored.Load(); stored != nil {
			f.loaded = stored.pages.At(f.number)
		} else {
			f.loaded, f.problem = f.parse()
		}
	})
	if f.loaded == nil {
		panic(indexfile.ErrLost) // The first call has done so too.
	}
	return f.loaded, f.problem
}

// sketches returns one for each section. A search uses them to skip sections that cannot match.
func (f *file) sketches() []grep.Sketch {
	f.sketching.Do(func() {
		if stored := f.stored.Load(); stored != nil {
			f.sketched = stored.sketches.At(f.number).sections
			return
		}
		page := f.page()
		sketches := make([]grep.Sketch, len(page.Sections))
		for i, s := range page.Sections {
			sketches[i] = grep.NewSketch(page.Text[s.Start:s.End])
		}
		f.sketched = sketches
	})
	if f.sketched == nil {
		panic(indexfile.ErrLost) // The first call has done so too.
	}
	return f.sketched
}

func (f *file) parse() (page *outline.Page, err error) {
	// This may run outside a tool call, where a panic in the parser would end the server.
	defer func() {
		if cause := recover(); cause != nil {
			page = outline.Parse("", f.format)
			err = fmt.Errorf("%s: could not be parsed: %v", f.Name, cause)
		}
	}()
	text, err := f.text()
	text, f.unresolved = include.Expand(f.path, text, f.format, f.includes.Read)
	return outline.Parse(text, f.format), err
}

func (f *file) page() *outline.Page {
	page, _ := f.load()
	return page
}

// includeWarning returns lines for the end of an answer, on why the includes in the shown text stay as written.
func (f *file) includeWarning(shown string) string {
	if f.unresolved == nil {
		return ""
	}
	isShown := map[string]bool{}
	for line := range strings.Lines(shown) {
		isShown[strings.TrimSpace(line)] = true
	}
	var reasons []string
	targets := map[string][]string{}
	for _, problem := range f.unresolved {
		if isShown[strings.TrimSpace(problem.Written)] {
			reason := problem.Err.Error()
			if targets[reason] == nil {
				reasons = append(reasons, reason)
			}
			targets[reason] = append(targets[reason], fmt.Sprintf("%s (line %d)", prose.Clip(problem.Target, titleChars), problem.Line))
		}
	}
	if reasons == nil {
		return ""
	}
	var problems []error
	for _, reason := range reasons {
		problems = append(problems, fmt.Errorf("%s could not include %s: %s", f.Name, suggest.List(targets[reason], 3), reason))
	}
	return "\n" + library.Warnings(problems)
}

// text returns the content of the file. If only some bytes are not UTF-8, it returns both the text
// and the error, since the rest is still worth reading.
func (f *file) text() (string, error) {
	text, err := f.Text()
	if err != nil {
		return "", err
	}
	err = tree.CheckEncoding(f.Name, text)
	if err == nil {
		return string(text), nil
	}
	if bytes.IndexByte(text, 0) >= 0 {
		return "", err
	}
	return strings.ToValidUTF8(string(text), "\uFFFD"), err
}
