// Package tree reads JSON and YAML into one immutable tree whose nodes know their line and
// JSON pointer, and gathers the files that a document refers to.
//
// A document keeps its JSON text and an index of byte spans. One pass checks the text and indexes
// the first levels; deeper values are indexed when first visited. YAML is converted to JSON that
// keeps every value on its original line.
package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
	"unsafe"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/text/indexfile"
)

// MaxDepth is how deeply values may nest.
const MaxDepth = rawjson.MaxDepth

// A Document is one parsed file. It is safe for concurrent use.
type Document struct {
	// Location is the file path or URL against which the document's references resolve.
	Location string
	// Version, if set, is the same only for documents with the same content.
	Version string

	json indexfile.Array[byte]
	top  *tape
	// indexing sets top.
	indexing sync.Once
	// marks is set by marking.
	marks   marks
	marking sync.Once
	// members serves a stored document in place of named, for the objects on its top tape.
	members indexfile.Map[uint32]

	expanded sync.Map // start offset of a deferred value → *tape
	named    sync.Map // Node of a large object → map[string]Node

	linesOnce sync.Once
	newlines  []uint32
}

// Parse reads JSON or YAML, told apart by content. The text must come from [textfile.ReadText] or be UTF-8
// without a byte order mark, and must not change afterwards.
func Parse(location string, text []byte) (*Document, error) {
	if err := checkText(location, text); err != nil {
		return nil, err
	}
	if !IsJSON(text) {
		var err error
		text, err = convertYAML(location, text, yamlPieceSize)
		if err != nil {
			return nil, err
		}
	}
	return ParseJSON(location, text)
}

// ParseJSON reads one JSON value. Of duplicate keys the last counts. The data must not change afterwards.
func ParseJSON(location string, data []byte) (*Document, error) {
	d := Reopen(location, data)
	var err error
	d.indexing.Do(func() { err = d.index() })
	if err != nil {
		return nil, d.explain(err)
	}
	return d, nil
}

// Reopen is [ParseJSON] for data that has been parsed before. It costs nothing until a value is asked for.
func Reopen(location string, data []byte) *Document {
	return &Document{Location: location, json: indexfile.NewArray(data)}
}

// IsJSON reports whether text starts as JSON does, rather than as YAML.
func IsJSON(text []byte) bool {
	const space = " \t\r\n"
	text = bytes.TrimLeft(text, space)
	if rest, ok := bytes.CutPrefix(text, []byte("{")); ok {
		// A bare first key is YAML's flow style. A comment is a mistake best explained as JSON.
		rest = bytes.TrimLeft(rest, space)
		return len(rest) == 0 || strings.IndexByte(`"}/`, rest[0]) >= 0
	}
	return bytes.HasPrefix(text, []byte("[")) || bytes.HasPrefix(text, []byte("//"))
}

// Root returns the document's outermost value.
func (d *Document) Root() Node {
	d.indexing.Do(func() { _ = d.index() }) // Only a reopened document is indexed here, and that has been checked.
	return Node{tape: d.top}
}

// JSON returns the document as JSON, which [ParseJSON] reads back with the same line numbers.
// The caller must not change it.
func (d *Document) JSON() []byte { return d.json.All() }

// Size returns the length of the JSON, without reading that.
func (d *Document) Size() int { return d.json.Len() }

// text returns a part of the JSON as a string, so that names and values need no copy.
func (d *Document) text(start, end uint32) string {
	return unsafe.String(unsafe.SliceData(d.json.Range(start, end)), end-start)
}

func (d *Document) wholeText() string { return d.text(0, uint32(d.Size())) }

// line returns the number of the line that holds the byte at offset.
func (d *Document) line(offset uint32) int {
	d.linesOnce.Do(func() {
		end := uint32(0)
		for line := range strings.Lines(d.wholeText()) {
			end += uint32(len(line))
			d.newlines = append(d.newlines, end-1)
		}
	})
	before, _ := slices.BinarySearch(d.newlines, offset)
	return before + 1
}

// A SyntaxError says why and where a text is no document.
type SyntaxError struct {
	Location string
	// Line and Column count from 1, and are 0 when unknown.
	Line, Column int
	Problem      string
}

func (e *SyntaxError) Error() string {
	if e.Line == 0 {
		return e.Location + ": " + e.Problem
	}
	return fmt.Sprintf("%s:%d:%d: %s", e.Location, e.Line, e.Column, e.Problem)
}

func syntaxErrorAt(location string, text []byte, offset int, problem string) *SyntaxError {
	before := text[:min(offset, len(text))]
	return &SyntaxError{
		Location: location,
		Line:     bytes.Count(before, []byte("\n")) + 1,
		Column:   utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:]) + 1,
		Problem:  problem,
	}
}

// explain gives an error of the JSON decoder its line and column.
func (d *Document) explain(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return syntaxErrorAt(d.Location, d.JSON(), d.Size(), "invalid JSON: the text ends too soon; is it cut short?")
	}
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return withLikelyCause(syntaxErrorAt(d.Location, d.JSON(), int(syntax.ByteOffset), fmt.Sprintf("invalid JSON: %v", syntax.Err)), d.JSON())
	}
	return err
}
