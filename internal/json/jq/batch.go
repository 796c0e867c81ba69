package jq

import (
	"bytes"
	"context"
	"errors"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// A batch is a piece of the input on its way from the reader, through one goroutine, to the caller.
type batch struct {
	data []byte
	// firstLine is the number of data's first line, while data holds JSONL that has yet to be split into items.
	firstLine int
	items     []item
	members   []rawjson.Member
	broken    Broken
	// startsAbridged is whether the first item is only the beginning of a value.
	startsAbridged bool

	out   []jsontext.Value
	spans []span // for each row, its value and then its columns
	final bool   // whether the rows bypass the plan's aggregation
	err   error  // what ended the work after those rows
	done  chan struct{}
}

// An item is a value that the reader has found after taking some steps of the plan's path.
type item struct {
	value            []byte
	stepsTaken, line int
	members          span
}

type span struct{ from, to int }

// reset keeps the memory of b for the next piece.
func (b *batch) reset() {
	*b = batch{data: b.data[:0], items: b.items[:0], members: b.members[:0], out: b.out[:0], spans: b.spans[:0]}
}

// splitLine adds the items of the first line of text, which has the number line, and returns the text after it.
func (b *batch) splitLine(text []byte, line int) (rest []byte) {
	if end := bytes.IndexByte(text, '\n'); end >= 0 {
		rest = text[end+1:]
		text = text[:end]
	}
	text = text[rawjson.SkipSpace(text, 0):]
	if len(text) == 0 {
		return rest
	}
	if fault := b.addLine(text, line); fault != nil {
		b.broken.Count++
		if len(b.broken.First) < maxBroken {
			b.broken.First = append(b.broken.First, fmt.Sprintf("line %d: %s", line, diagnose(fault, rawjson.ScanData(fault, 0, 0, nil))))
		}
	}
	return rest
}

// split turns all lines into items.
func (b *batch) split() {
	for rest := b.data; len(rest) > 0; b.firstLine++ {
		rest = b.splitLine(rest, b.firstLine)
	}
	b.firstLine = 0
}

// addLine adds the record on a line, or the objects and arrays between which a writer left out the line break.
// If the line is broken, it adds nothing, and returns the text from the value that is at fault.
func (b *batch) addLine(text []byte, line int) (fault []byte) {
	before := len(b.items)
	for {
		from := len(b.members)
		end := rawjson.ScanData(text, 0, 0, &b.members)
		if end < 0 {
			break
		}
		b.items = append(b.items, item{text[:end], 1, line, span{from, len(b.members)}})
		rest := text[rawjson.SkipSpace(text, end):]
		if len(rest) == 0 {
			return nil
		}
		if !isContainer(text) || rest[0] != text[0] {
			break
		}
		text = rest
	}
	b.items = b.items[:before]
	return text
}

func isContainer(v []byte) bool { return v[0] == '{' || v[0] == '[' }

// evaluate runs the plan's programs on the items, and the columns on those outputs that are final.
func (b *batch) evaluate(ctx context.Context, p *plan, columns []*Query) {
	m := machine{ctx: ctx, out: b.out, isData: true}
	defer func() { b.out = m.out }()
	if b.firstLine == 0 {
		b.evaluateItems(&m, p, columns)
		return
	}
	// Each line is evaluated as soon as it is scanned, while its text and index are in the fastest cache.
	for rest := b.data; len(rest) > 0 && b.err == nil; b.firstLine++ {
		b.items = b.items[:0]
		b.members = b.members[:0]
		rest = b.splitLine(rest, b.firstLine)
		b.evaluateItems(&m, p, columns)
	}
}

func (b *batch) evaluateItems(m *machine, p *plan, columns []*Query) {
	for i := range b.items {
		it := &b.items[i]
		m.item = it.value
		m.members = b.members[it.members.from:it.members.to]
		b.final = p.aggregation == nil || it.stepsTaken <= p.aggregation.after
		from := len(m.out)
		err := p.programs[it.stepsTaken].run(m, it.value)
		to := len(m.out)
		for i := from; i < to; i++ {
			b.spans = append(b.spans, span{i, i + 1})
			if b.final {
				if failed := b.addColumns(m, m.out[i], columns); failed != nil {
					err = failed
					break
				}
			}
		}
		if err != nil {
			b.err = err
			if it.line > 0 && !errors.Is(err, errStop) {
				b.err = fmt.Errorf("line %d: %w", it.line, err)
			}
			return
		}
	}
}

// addColumns runs the columns on v and adds their outputs to the last row. If one fails, it removes that row.
func (b *batch) addColumns(m *machine, v []byte, columns []*Query) error {
	row := len(b.spans) - 1
	for _, column := range columns {
		from := len(m.out)
		if err := column.whole.run(m, v); err != nil {
			b.spans = b.spans[:row]
			return err
		}
		b.spans = append(b.spans, span{from, len(m.out)})
	}
	return nil
}
