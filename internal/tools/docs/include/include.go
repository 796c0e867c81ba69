// Package include puts into a page the files that it includes, as the site's generator would.
package include

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tools/docs/outline"
)

// The limits for one page, with all that it includes. A file counts each time that it is included.
const (
	maxDepth    = 16
	maxIncludes = 2000
	maxBytes    = 8 << 20
)

var (
	errNotFound = errors.New(`no such file within the source's origin; to reach one above it, widen "origin" and name the docs in "folder"`)
	errURL      = errors.New("URLs are not fetched")
)

func errTooMuch() error {
	return fmt.Errorf("a page may include %d files and %d MB at most", maxIncludes, maxBytes>>20)
}

// A Reader returns a file as UTF-8, or [fs.ErrNotExist]. It must refuse a file larger than limit, and
// any that a page may not include. The name is a clean path from the root, or starts with "../".
type Reader func(name string, limit int64) ([]byte, error)

// A Problem is an include that was left as written.
type Problem struct {
	// Line is its line in the expanded text, from 1, and Written is that line, whole.
	Line    int
	Written string
	Target  string
	Err     error
}

// Expand returns the text of the page called name, with its includes resolved.
func Expand(name, text string, format outline.Format, read Reader) (string, []Problem) {
	if formsIn(text, format) == nil {
		return text, nil
	}
	e := &expander{format: format, reader: read, files: map[string]file{}, stack: []string{name}, line: 1}
	e.attributes = outline.Attributes{"docdir": "/" + path.Dir(name), "partialsdir": "partial$", "examplesdir": "example$"}
	e.component = sync.OnceValue(e.readComponent)
	e.expand(prose.UnixLines(text), "", false)
	return e.out.String(), e.problems
}

// An expander writes one page.
type expander struct {
	format outline.Format
	reader Reader
	files  map[string]file
	// stack has the page, and then the files that are being included.
	stack           []string
	attributes      outline.Attributes
	component       func() antoraComponent
	includes, bytes int

	out      strings.Builder
	line     int
	problems []Problem
}

// A file is the outcome of reading one.
type file struct {
	text string
	err  error
}

func (e *expander) read(name string) (string, error) {
	f, known := e.files[name]
	if !known {
		text, err := e.reader(name, maxBytes)
		f = file{prose.UnixLines(strings.ToValidUTF8(string(text), "\uFFFD")), err}
		if bytes.IndexByte(text, 0) >= 0 {
			f = file{err: errors.New("it is binary")}
		}
		e.files[name] = f
	}
	return f.text, f.err
}

func (e *expander) write(text, indent string) {
	e.out.WriteString(indented(text, indent))
	e.line += strings.Count(text, "\n")
}

// expand writes text with each line indented. inCode says that all of it is part of a code sample.
func (e *expander) expand(text, indent string, inCode bool) {
	code := outline.Code{Format: e.format}
	possible := formsIn(text, e.format)
	for text != "" {
		line, _, _ := strings.Cut(text, "\n")
		isCode := code.Holds(line) || inCode
		d := e.directiveAt(text, possible, isCode)
		if d == nil {
			length := min(len(line)+1, len(text))
			e.write(text[:length], indent)
			text = text[length:]
			continue
		}
		for following := range strings.Lines(d.written[min(len(line)+1, len(d.written)):]) {
			code.Holds(following)
		}
		e.resolve(d, indent, isCode)
		text = text[len(d.written):]
	}
}

// resolve writes what a directive includes, and the directive itself if anything could not be included.
func (e *expander) resolve(d *directive, indent string, inCode bool) {
	var failed []Problem
	for _, part := range d.parts {
		err := e.insert(d, part, indent+d.indent, inCode)
		if err != nil {
			failed = append(failed, Problem{Target: part.target, Err: err})
		}
	}
	for _, problem := range failed {
		problem.Line = e.line
		problem.Written, _, _ = strings.Cut(indent+d.written, "\n")
		if !d.optional || !errors.Is(problem.Err, errNotFound) {
			e.problems = append(e.problems, problem)
		}
	}
	if failed != nil {
		e.write(d.written, indent)
	}
}

func (e *expander) insert(d *directive, part part, indent string, inCode bool) error {
	e.includes++
	switch {
	case d.err != nil:
		return d.err
	case e.includes > maxIncludes || e.bytes > maxBytes:
		return errTooMuch()
	case len(e.stack) > maxDepth:
		return fmt.Errorf("includes may be nested %d deep at most", maxDepth)
	}
	name, text, err := e.locate(d, part)
	if err != nil {
		return err
	}
	e.bytes += len(text) + len(indent)*strings.Count(text, "\n")
	if e.bytes > maxBytes {
		return errTooMuch()
	}
	if d.dropsFrontMatter {
		text = outline.Body(text)
	}
	text, err = part.cut(text)
	if err != nil {
		return err
	}
	text = d.before + endLine(text) + d.after
	format, _ := outline.FormatOf(name)
	switch {
	case d.isCode:
		e.write(d.codeBlock(e.format, name, text), indent)
	case e.format == outline.AsciiDoc && format != outline.AsciiDoc && path.Ext(name) != ".txt":
		e.write(text, indent)
	default:
		e.stack = append(e.stack, name)
		e.expand(text, indent, inCode)
		e.stack = e.stack[:len(e.stack)-1]
	}
	return nil
}

func endLine(text string) string {
	if text == "" || strings.HasSuffix(text, "\n") {
		return text
	}
	return text + "\n"
}

// locate returns the first file that a directive can mean.
func (e *expander) locate(d *directive, part part) (name, text string, err error) {
	if strings.Contains(part.target, "://") {
		return "", "", errURL
	}
	names, err := d.candidates(e, strings.ReplaceAll(part.target, `\`, "/"))
	if err != nil {
		return "", "", err
	}
	failure := errNotFound
	for _, name := range names {
		text, err := e.read(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case d.isCode || part.selects() || !slices.ContainsFunc(e.stack, func(s string) bool { return strings.EqualFold(s, name) }):
			return name, text, err
		default: // The search goes on, as docs/CHANGES.md often includes a CHANGES.md further up.
			failure = errors.New("it includes itself")
		}
	}
	return "", "", failure
}
