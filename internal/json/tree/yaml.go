package tree

import (
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"go.yaml.in/yaml/v4"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// convertYAML turns YAML into JSON with each value on its original line. It works on nodes, since
// decoding to Go values would mangle numeric keys, dates and big numbers. Only about pieceSize bytes of the text
// are held as nodes at a time.
func convertYAML(location string, text []byte, pieceSize int) ([]byte, error) {
	c := converter{location: location, out: make([]byte, 0, len(text)), line: 1, limit: 10*len(text) + 10<<20}
	splitter := newYAMLSplitter(text, pieceSize)
	var failure error // It waits for the end, since a syntax error further on is reported first.
	for {
		piece, err := splitter.next()
		if load, ok := errors.AsType[*yaml.LoadError](err); ok {
			return nil, withLikelyCause(&SyntaxError{location, load.Mark.Line, load.Mark.Column, "invalid YAML: " + load.Message}, text)
		}
		if err != nil {
			return nil, &SyntaxError{Location: location, Problem: err.Error()}
		}
		if slices.ContainsFunc(piece.resumed, hasMergeKey) {
			// Merged members come first in a mapping, whose start is already written. So start again, with no cuts.
			return convertYAML(location, text, len(text))
		}
		if failure == nil {
			c.piece = piece
			failure = c.value(piece.root, 0)
		}
		if len(piece.unfinished) == 0 {
			return c.out, failure
		}
	}
}

type converter struct {
	location string
	piece    yamlPiece
	out      []byte
	line     int
	// limit bounds the output plus the members merged, which is what aliases can multiply.
	limit, merged int
}

func (c *converter) fail(n *yaml.Node, problem string) error {
	return &SyntaxError{c.location, n.Line, n.Column, problem}
}

func (c *converter) checkLimits(n *yaml.Node, depth int) error {
	if len(c.out)+c.merged > c.limit {
		return c.fail(n, "YAML aliases expand past the limit of 10 times the file plus 10 MB")
	}
	if depth > MaxDepth {
		return c.fail(n, tooDeep+"; does an alias hold itself?")
	}
	return nil
}

// moveTo starts new lines up to n's. An alias leads back to earlier lines, and so stays where it is.
func (c *converter) moveTo(n *yaml.Node) {
	for ; c.line < n.Line; c.line++ {
		c.out = append(c.out, '\n')
	}
}

func (c *converter) value(n *yaml.Node, depth int) error {
	if isAt(c.piece.resumed, depth, n) {
		return c.resume(n, depth)
	}
	if err := c.checkLimits(n, depth); err != nil {
		return err
	}
	c.moveTo(n)
	n = resolveAlias(n)
	switch n.Kind {
	case yaml.MappingNode:
		pairs, err := c.pairs(n, depth)
		if err != nil {
			return err
		}
		c.out = append(c.out, '{')
		return c.entries(n, pairs, depth)
	case yaml.SequenceNode:
		c.out = append(c.out, '[')
		return c.entries(n, n.Content, depth)
	}
	c.scalar(n)
	return nil
}

func isAt(path []*yaml.Node, depth int, n *yaml.Node) bool {
	return depth < len(path) && path[depth] == n
}

// resume goes on with a collection that an earlier piece began.
func (c *converter) resume(n *yaml.Node, depth int) error {
	if depth+1 < len(c.piece.resumed) {
		if err := c.resume(c.piece.resumed[depth+1], depth+1); err != nil {
			return err
		}
	}
	return c.entries(n, n.Content[entrySize(n):], depth)
}

// entries writes the items, or the keys and values, of the collection n. It then closes n, unless a later piece does.
func (c *converter) entries(n *yaml.Node, nodes []*yaml.Node, depth int) error {
	for entry := range slices.Chunk(nodes, entrySize(n)) {
		c.out = rawjson.Separate(c.out)
		if n.Kind == yaml.MappingNode {
			if err := c.key(entry[0]); err != nil {
				return err
			}
		}
		if err := c.value(entry[len(entry)-1], depth+1); err != nil {
			return err
		}
	}
	switch {
	case isAt(c.piece.unfinished, depth, n):
	case n.Kind == yaml.MappingNode:
		c.out = append(c.out, '}')
	default:
		c.out = append(c.out, ']')
	}
	return nil
}

func (c *converter) key(n *yaml.Node) error {
	key := resolveAlias(n)
	if key.Kind != yaml.ScalarNode {
		return c.fail(key, "a key must be a string or a number; quote one that starts with { or [")
	}
	c.moveTo(n)
	c.out = append(rawjson.Quote(c.out, key.Value), ':')
	return nil
}

func isMergeKey(key *yaml.Node) bool {
	return key.Value == "<<" && key.ShortTag() == "!!merge"
}

func hasMergeKey(n *yaml.Node) bool {
	for i := 0; n.Kind == yaml.MappingNode && i < len(n.Content); i += 2 {
		if isMergeKey(n.Content[i]) {
			return true
		}
	}
	return false
}

// pairs returns a mapping's keys and values in turn, with "<<" replaced by the members that it adds.
func (c *converter) pairs(n *yaml.Node, depth int) ([]*yaml.Node, error) {
	if !hasMergeKey(n) {
		return n.Content, nil
	}
	var own, sources []*yaml.Node
	for i := 0; i < len(n.Content); i += 2 {
		key := n.Content[i]
		value := resolveAlias(n.Content[i+1])
		switch {
		case !isMergeKey(key):
			own = append(own, key, n.Content[i+1])
		case value.Kind == yaml.SequenceNode:
			sources = append(sources, value.Content...)
		default:
			sources = append(sources, value)
		}
	}
	merged, err := c.merge(own, sources, depth)
	return append(merged, own...), err
}

// merge returns the members of sources that neither own nor an earlier source has.
func (c *converter) merge(own, sources []*yaml.Node, depth int) ([]*yaml.Node, error) {
	taken := map[string]bool{}
	for i := 0; i < len(own); i += 2 {
		taken[resolveAlias(own[i]).Value] = true
	}
	var merged []*yaml.Node
	for _, source := range sources {
		if resolveAlias(source).Kind != yaml.MappingNode {
			return nil, c.fail(source, `"<<" merges only mappings`)
		}
		if err := c.checkLimits(source, depth); err != nil {
			return nil, err
		}
		pairs, err := c.pairs(resolveAlias(source), depth+1)
		if err != nil {
			return nil, err
		}
		c.merged += len(pairs) + 2
		for i := 0; i < len(pairs); i += 2 {
			if name := resolveAlias(pairs[i]).Value; !taken[name] {
				taken[name] = true
				merged = append(merged, pairs[i], pairs[i+1])
			}
		}
	}
	return merged, nil
}

func resolveAlias(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

func (c *converter) scalar(n *yaml.Node) {
	switch n.ShortTag() {
	case "!!null":
		c.out = append(c.out, "null"...)
		return
	case "!!bool":
		c.out = fmt.Append(c.out, strings.EqualFold(n.Value, "true"))
		return
	case "!!int", "!!float":
		if number, ok := jsonNumber(n.Value); ok {
			c.out = append(c.out, number...)
			return
		}
	}
	c.out = rawjson.Quote(c.out, n.Value)
}

// jsonNumber respells a YAML 1.2 number with every digit kept. Infinities, the digit groups of
// YAML 1.1 such as 2020_01, and codes with leading zeros such as 007 are no JSON numbers and stay strings.
func jsonNumber(text string) (string, bool) {
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0o") {
		n, ok := new(big.Int).SetString(text, 0)
		return n.String(), ok
	}
	digits, negative := strings.CutPrefix(strings.TrimPrefix(text, "+"), "-")
	if strings.HasPrefix(digits, ".") {
		digits = "0" + digits
	}
	if whole, fraction, _ := strings.Cut(digits, "."); fraction == "" || fraction[0] == 'e' || fraction[0] == 'E' {
		digits = whole + fraction
	}
	if negative {
		digits = "-" + digits
	}
	return digits, jsontext.Value(digits).IsValid()
}
