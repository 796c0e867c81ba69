package data

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/apishelf/apishelf/internal/json/jq"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// A sequenceError says that a file which began like one value holds several. The job then starts again.
type sequenceError struct{ file string }

func (e sequenceError) Error() string { return e.file + ": " + jq.ErrSequence.Error() }

// read makes one pass over a file, and adds the file's name to an error.
func (j job) read(name string, pass func(jq.Input) error) error {
	file, err := os.OpenInRoot(j.Files[name].Dir, j.Files[name].Path)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	defer file.Close()
	in, err := j.inputOf(name, file)
	if err == nil {
		err = pass(in)
	}
	if errors.Is(err, jq.ErrSequence) {
		return sequenceError{name}
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// inputOf looks at the beginning of a file to tell how its values are laid out.
func (j job) inputOf(name string, file io.ReaderAt) (jq.Input, error) {
	const headSize = 128 << 10
	var first [1]byte
	_, _ = file.ReadAt(first[:], 0) // Reading the head meets the same error.
	open := func() io.Reader {
		whole := io.NewSectionReader(file, 0, math.MaxInt64)
		if first[0] < utf8.RuneSelf {
			return whole // With no byte order mark there is nothing to decode, and decoding copies each byte three times.
		}
		return textfile.Text(bufio.NewReaderSize(whole, headSize))
	}
	rest := open()
	head, err := io.ReadAll(io.LimitReader(rest, headSize))
	if err != nil {
		return jq.Input{}, err
	}
	in := jq.Input{Reader: io.MultiReader(bytes.NewReader(head), rest), Layout: jq.Lines, Reopen: open}
	head = bytes.TrimSpace(head)
	if bytes.ContainsRune(head, '\r') && !bytes.ContainsRune(head, '\n') {
		in.Reader = newlines{in.Reader}
		head = bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
	}
	if extension(name) == ".json" {
		in.Layout = jq.Document
	}
	in.Layout = jq.LayoutOf(head, in.Layout)
	if slices.Contains(j.sequences, name) {
		in.Layout = jq.Sequence
	}
	if !j.Implicit {
		return in, nil
	}
	if what := credentialIn(head, in.Layout == jq.Lines); what != "" {
		return in, fmt.Errorf("it holds a credential (%s), so it is not read from the working directory; "+
			`if it is data, ask the user to serve its folder as a source of kind "data"`, what)
	}
	return in, nil
}

// newlines reads a file whose lines end in CR alone as if they ended in LF. To JSON both are just space.
type newlines struct{ io.Reader }

func (r newlines) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, c := range p[:n] {
		if c == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}

// largestValue is the size past which an array or object is not held whole just to be shown.
func (j job) largestValue() int {
	if j.Budget == 0 {
		return 8 << 20
	}
	return max(1<<20, 16*int(j.Budget))
}

// stream runs a query over a file. It returns the lines that were left out, or nil.
func (j job) stream(name string, q *jq.Query, columns []*jq.Query, visit func(jq.Row)) (*jq.Broken, error) {
	return j.streamWhile(name, q, columns, func(row jq.Row) bool {
		visit(row)
		return true
	})
}

// streamWhile is stream, but ends when visit returns false.
func (j job) streamWhile(name string, q *jq.Query, columns []*jq.Query, visit func(jq.Row) bool) (broken *jq.Broken, err error) {
	err = j.read(name, func(in jq.Input) error {
		broken, err = q.Stream(in, columns, visit)
		return err
	})
	return broken, err
}
