package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// readValue returns a value as given, or the bytes of @FILE, or those of standard input for "-".
func (p *program) readValue(given string) ([]byte, error) {
	if path, ok := strings.CutPrefix(given, "@"); ok {
		return textfile.ReadFile(path, textfile.ReadBytes)
	}
	if given == "-" {
		return p.readInput(textfile.ReadBytes)
	}
	return []byte(given), nil
}

// readInput reads standard input to its end, or until the user interrupts.
func (p *program) readInput(read func(io.Reader, int64) ([]byte, error)) ([]byte, error) {
	var input []byte
	ended := make(chan error, 1)
	go func() {
		var err error
		input, err = read(p.In, 0)
		if err != nil {
			err = fmt.Errorf("standard input: %w", err)
		}
		ended <- err
	}()
	select {
	case err := <-ended:
		return input, err
	case <-p.interrupted:
		return nil, errors.New("interrupted while reading standard input")
	}
}

// parseStructured reads JSON, also in UTF-16 or with a byte order mark, as some editors save it.
func parseStructured(name string, raw []byte) (tree.Node, error) {
	text, err := textfile.ReadText(bytes.NewReader(raw), int64(len(raw)))
	if err == nil {
		err = tree.CheckEncoding(name, text)
	}
	if err != nil {
		return tree.Node{}, err
	}
	doc, err := tree.ParseJSON(name, text)
	if err != nil {
		return tree.Node{}, err
	}
	return doc.Root(), nil
}
