// Package stream splits a body into JSON values as it arrives: server-sent events, lines, or values in a row.
package stream

import (
	"bytes"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// A Format is a way in which items follow each other.
type Format int

const (
	// Events are server-sent events. Each becomes {event, id, data}, with the fields that it has.
	Events Format = iota + 1
	// JSONLines has one value on each line. A line that is no JSON becomes a string.
	JSONLines
	// TextLines become strings, except those that are a JSON object or array.
	TextLines
	// Values are JSON values in a row, with any space or record separator (RFC 7464) between them. What is
	// no JSON becomes a string.
	Values
)

// A Reader reads the items of one body.
type Reader struct {
	// IsCut says that the body stopped within an item, which was dropped.
	IsCut bool
	// IsGarbled says that bytes which are not UTF-8 were replaced.
	IsGarbled bool

	format  Format
	in      source
	decoder jsontext.Decoder
}

// NewReader returns a reader that waits for no more of the body than the next item.
func NewReader(body io.Reader, format Format) *Reader {
	return &Reader{format: format, in: source{body: body, endsAtCR: format == Events}}
}

// Next returns the next item as compact JSON. After the last it returns the body's error, or [io.EOF].
func (r *Reader) Next() (jsontext.Value, error) {
	r.in.skipMark()
	var item jsontext.Value
	switch r.format {
	case Events:
		item = r.event()
	case Values:
		item = r.value()
	default:
		item = r.line()
	}
	if item == nil {
		return nil, r.in.err
	}
	return item, nil
}

// IsComposite reports whether an item is an object or an array.
func IsComposite(item jsontext.Value) bool { return item.Kind() == '{' || item.Kind() == '[' }

// line returns the next line as an item. Like event and value, it returns nil at the end of the body.
func (r *Reader) line() jsontext.Value {
	for {
		line, isEnded := r.in.line(0)
		isBlank := len(bytes.TrimSpace(line)) == 0
		switch {
		case !isEnded && isBlank:
			return nil
		case !isEnded && !r.isWhole(line):
			r.IsCut = true
			return nil
		case !isBlank || r.format == TextLines:
			return r.item(line)
		}
	}
}

// isWhole reports whether a last line that lacks its line break is all there.
func (r *Reader) isWhole(line []byte) bool {
	if !errors.Is(r.in.err, io.EOF) {
		return IsComposite(line) && jsontext.Value(line).IsValid(rawjson.Lenient())
	}
	if r.format == TextLines {
		return true
	}
	_, err := jsontext.NewDecoder(bytes.NewBuffer(line), rawjson.Lenient()).ReadValue()
	return !errors.Is(err, io.ErrUnexpectedEOF) || !IsComposite(line) && jsontext.Value(line).Kind() != '"'
}

func (r *Reader) value() jsontext.Value {
	r.in.skip(" \t\r\n\x1e")
	if !IsComposite(r.in.data) {
		return r.line() // Nothing else shows where a number ends.
	}
	r.decoder.Reset(&lookahead{source: &r.in}, rawjson.Lenient())
	value, err := r.decoder.ReadValue()
	if err == nil {
		r.in.data = r.in.data[r.decoder.InputOffset():]
		return r.item(value)
	}
	fault, isSyntax := errors.AsType[*jsontext.SyntacticError](err)
	if !isSyntax || errors.Is(err, io.ErrUnexpectedEOF) {
		r.in.data = nil
		r.IsCut = true
		return nil
	}
	// The broken value becomes a string. If it spans lines, the line of the fault may be the start of the next
	// value, so the string ends before it.
	before := r.in.data[:min(int(fault.ByteOffset), len(r.in.data))]
	end := bytes.LastIndexByte(before, '\n')
	if end < 0 {
		return r.line()
	}
	text, _ := r.in.line(end)
	return r.item(text)
}

// item returns text as the JSON that it is, or else as a string.
func (r *Reader) item(text []byte) jsontext.Value {
	// The item will be nested in an array, and perhaps in an event, which counts toward the limit on depth.
	const depth = 2
	text = r.validUTF8(text)
	value := bytes.TrimSpace(text)
	if r.format == TextLines && !IsComposite(value) || rawjson.ScanValue(value, 0, depth, nil) != len(value) {
		return rawjson.Quote(nil, text)
	}
	return rawjson.Compact(value)
}

func (r *Reader) validUTF8(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	r.IsGarbled = true
	return bytes.ToValidUTF8(text, []byte("\uFFFD"))
}
