package docs

import (
	"bytes"
	"fmt"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/grep"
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
	// load returns the page and what is wrong with it. A file that cannot be read at all has an empty page.
	load func() (*outline.Page, error)
	// sketches has one for each section. A search uses them to skip sections that cannot match.
	sketches func() []grep.Sketch
}

func newFile(entry library.Entry, format outline.Format) *file {
	f := &file{Entry: entry, format: format}
	f.path, f.includes = entry.Includes()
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
