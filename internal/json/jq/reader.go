package jq

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// batchSize is small enough for a batch to stay in a core's cache.
const batchSize = 256 << 10

// A reader moves through JSON of any size, holding only the value that it was asked for.
type reader struct {
	ctx    context.Context
	source io.Reader
	// handOff sends a filled batch to be evaluated and returns an empty one. It may be nil if no items are collected.
	handOff func(*batch) *batch

	*batch
	pos, depth int
	eof        bool
	// line is the line number of data[counted]; counted is never past pos.
	line, counted int
}

func newReader(ctx context.Context, source io.Reader) *reader {
	return &reader{ctx: ctx, source: source, batch: &batch{}, line: 1}
}

// refill drops the data before keep and reads on, to at least twice what is left.
func (r *reader) refill(keep int) error {
	if err := context.Cause(r.ctx); err != nil {
		return err
	}
	r.lineAt(keep)
	rest := r.data[keep:]
	if len(r.items) > 0 || r.firstLine > 0 || r.broken.Count > 0 {
		r.data = r.data[:keep]
		r.batch = r.handOff(r.batch)
	}
	size := max(batchSize, 2*len(rest))
	r.data = append(slices.Grow(r.data[:0], size), rest...)
	r.members = r.members[:0]
	r.pos, r.counted = 0, 0
	n, err := io.ReadFull(r.source, r.data[len(rest):size])
	r.data = r.data[:len(rest)+n]
	r.eof = errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF)
	if r.eof {
		return nil
	}
	return err
}

// lineAt returns the line of data[i]. i never goes back.
func (r *reader) lineAt(i int) int {
	r.line += bytes.Count(r.data[r.counted:i], []byte{'\n'})
	r.counted = i
	return r.line
}

func (r *reader) errorf(format string, args ...any) error {
	return fmt.Errorf("line %d: %s", r.lineAt(r.pos), fmt.Sprintf(format, args...))
}

// peek returns the first byte of the next token, or 0 at the end of the input.
func (r *reader) peek() (byte, error) {
	for {
		r.pos = rawjson.SkipSpace(r.data, r.pos)
		if r.pos < len(r.data) || r.eof {
			return rawjson.At(r.data, r.pos), nil
		}
		if err := r.refill(r.pos); err != nil {
			return 0, err
		}
	}
}

// expect consumes the next token, which must be one of those given.
func (r *reader) expect(tokens string) (byte, error) {
	c, err := r.peek()
	switch {
	case err != nil:
		return 0, err
	case r.pos == len(r.data):
		return 0, r.errorf("invalid JSON: %s", truncated)
	case strings.IndexByte(tokens, c) < 0:
		found, _ := utf8.DecodeRune(r.data[r.pos:])
		return 0, r.errorf("invalid JSON: expected %s but found %q", strings.Join(strings.Split(tokens, ""), " or "), found)
	}
	r.pos++
	return c, nil
}

// scan returns the length of the value at pos, or 0 if more input is needed to tell.
func (r *reader) scan(index *[]rawjson.Member) (int, error) {
	rest := r.data[r.pos:]
	end := rawjson.ScanData(rest, 0, r.depth, index)
	const longestToken = len("-Infinity") // that the scanner may refuse because the data ends in it
	switch {
	case end >= 0 && (end < len(rest) || r.eof):
		return end, nil
	case !r.eof && (end >= 0 || ^end+longestToken > len(rest)):
		return 0, nil
	}
	r.pos += min(^end, len(rest))
	return 0, r.errorf("invalid JSON: %s", diagnose(rest, end))
}

// load consumes the value at pos. It is valid until the next call on r.
func (r *reader) load() (item, error) { return r.loadAtMost(math.MaxInt) }

// loadAtMost is load, but does not read on into an array or object past limit bytes. It then consumes nothing,
// and returns [ErrTooLarge].
func (r *reader) loadAtMost(limit int) (item, error) {
	for {
		from := len(r.members)
		size, err := r.scan(&r.members)
		if size > 0 {
			it := item{value: r.data[r.pos : r.pos+size], line: r.lineAt(r.pos), members: span{from, len(r.members)}}
			r.pos += size
			return it, nil
		}
		switch {
		case err != nil:
		case len(r.data)-r.pos >= limit && isContainer(r.data[r.pos:]):
			err = ErrTooLarge
		default:
			err = r.refill(r.pos)
		}
		if err != nil {
			return item{}, err
		}
	}
}

// skip checks and consumes the value at pos without holding more of it than one string.
func (r *reader) skip() error {
	size, err := r.scan(nil)
	r.pos += size
	if size > 0 || err != nil {
		return err
	}
	if c := rawjson.At(r.data, r.pos); c == '{' || c == '[' {
		return r.children(func(int, []byte) error { return r.skip() })
	}
	_, err = r.load()
	return err
}

// A childVisitor must consume the value at pos. The quoted name is nil in an array.
type childVisitor func(index int, name []byte) error

// children consumes the container at pos, and calls visit for each child.
func (r *reader) children(visit childVisitor) error {
	object := r.data[r.pos] == '{'
	next := ",]"
	if object {
		next = ",}"
	}
	r.depth++
	if r.depth > rawjson.MaxDepth {
		return r.errorf("invalid JSON: %s", tooDeep())
	}
	defer func() { r.depth-- }()
	r.pos++
	if c, err := r.peek(); err != nil || c == next[1] {
		r.pos++
		return err
	}
	var name []byte
	for index := 0; ; index++ {
		var err error
		if object {
			name, err = r.name(name[:0])
			if err != nil {
				return err
			}
		}
		if _, err := r.peek(); err != nil {
			return err
		}
		if err := visit(index, name); err != nil {
			return err
		}
		if rawjson.At(r.data, r.pos) == ',' {
			r.pos++
		} else if c, err := r.expect(next); err != nil || c != ',' {
			return err
		}
	}
}

// name consumes a name and its colon, and appends the name to dst.
func (r *reader) name(dst []byte) ([]byte, error) {
	if _, err := r.expect(`"`); err != nil {
		return nil, err
	}
	r.pos--
	name, err := r.load()
	if err != nil {
		return nil, err
	}
	dst = append(dst, name.value...)
	_, err = r.expect(":")
	return dst, err
}

// document calls visit to consume the one value that the input must consist of.
func (r *reader) document(visit func() error) error {
	if _, err := r.peek(); err != nil {
		return err
	}
	if r.pos == len(r.data) {
		return errors.New("the file is empty")
	}
	if err := visit(); err != nil {
		return err
	}
	more, err := r.hasNextValue()
	if more {
		return ErrSequence
	}
	return err
}

// sequence consumes the input as if its values were the items of an array.
func (r *reader) sequence(visit childVisitor) error {
	_, err := r.peek()
	for index, more := 0, true; more && err == nil; index++ {
		err = visit(index, nil)
		if err == nil {
			more, err = r.hasNextValue()
		}
	}
	return err
}

// hasNextValue passes over the space after a value at the top level, and reports whether another begins there.
func (r *reader) hasNextValue() (bool, error) {
	isClean := endsCleanly(r.data, r.pos)
	c, err := r.peek()
	switch {
	case err != nil || r.pos == len(r.data):
		return false, err
	case !isClean || strings.IndexByte(`{["-0123456789tfnNI`, c) < 0:
		return false, r.errorf("invalid JSON: %s", trailingText)
	}
	return true, nil
}

// lines calls visit whenever data holds whole lines, the first of which is firstLine.
func (r *reader) lines(visit func() error) error {
	for keep := 0; !r.eof; {
		if err := r.refill(keep); err != nil {
			return err
		}
		all := r.data
		keep = bytes.LastIndexByte(all, '\n') + 1
		if r.eof {
			keep = len(all)
		}
		if keep == 0 {
			continue
		}
		r.data = all[:keep]
		r.firstLine = r.line
		if err := visit(); err != nil {
			return err
		}
		r.data = all
	}
	return nil
}
