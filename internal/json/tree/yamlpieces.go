package tree

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// The YAML library has no streaming interface, and its nodes take ten times the room of their text. So it is given a
// large document in pieces that are each valid YAML. A cut before "c: 3" gives these two, where the entries with 0
// are placeholders:
//
//	a:          0:
//	  b: 2        0: 0
//	  0: 0        c: 3
//
// A cut is only a guess, made by indentation. It stands if the library reads the placeholder at the end as a further
// entry of a block collection. Otherwise, as within a quoted string, a longer piece is tried.

// yamlPieceSize is the least length of a piece in bytes.
const yamlPieceSize = 64 << 10

// A yamlPiece is a part of a document, with the line numbers of the whole.
type yamlPiece struct {
	root *yaml.Node
	// resumed are the collections that an earlier piece began, and unfinished those that a later one ends,
	// from the root inwards. The first entry of a resumed collection is a placeholder.
	resumed, unfinished []*yaml.Node
}

// A yamlSplitter parses a document piece by piece.
type yamlSplitter struct {
	// rest is the text after the last cut, and header the placeholders that reopen depth collections before it.
	rest, header []byte
	depth        int
	// lineOffset turns a line of header and rest into a line of the document.
	lineOffset int
	// anchors are those of the pieces so far.
	anchors map[string]*yaml.Node
	// Beyond maxSize, no further cut is tried, which bounds the work that failed cuts waste.
	minSize, maxSize int
}

func newYAMLSplitter(text []byte, pieceSize int) *yamlSplitter {
	s := &yamlSplitter{rest: text, anchors: map[string]*yaml.Node{}, minSize: pieceSize, maxSize: max(pieceSize, len(text)/16)}
	if bytes.Contains(text, []byte("%TAG")) {
		s.maxSize = 0 // Later pieces would not know the directive.
	}
	return s
}

// next parses the next piece. The last one has no unfinished collections.
func (s *yamlSplitter) next() (yamlPiece, error) {
	for size := s.minSize; size <= s.maxSize && size < len(s.rest); size *= 4 {
		if piece, ok := s.cutNear(size); ok {
			return piece, nil
		}
	}
	text := s.rest
	if s.depth > 0 {
		text = slices.Concat(s.header, s.rest)
	}
	root, err := loadYAML(text, s.lineOffset, &yamlAnchors{earlier: s.anchors})
	if err != nil {
		return yamlPiece{}, err
	}
	return yamlPiece{root: root, resumed: s.resumedIn(root)}, nil
}

// cutNear tries a piece of between size bytes and about twice that.
func (s *yamlSplitter) cutNear(size int) (yamlPiece, bool) {
	cut, indent, kind := likelyEntry(s.rest, size)
	if kind == 0 {
		return yamlPiece{}, false
	}
	text := slices.Concat(s.header, s.rest[:cut], []byte(placeholder(kind, indent)+" 0"))
	anchors := &yamlAnchors{earlier: s.anchors}
	root, err := loadYAML(text, s.lineOffset, anchors)
	if err != nil {
		return yamlPiece{}, false
	}
	unfinished, last := lastBlocks(root)
	isPlaceholder := last.Value == "0" && last.Style == 0 && last.Line > s.lineOffset+bytes.Count(text, []byte("\n"))
	if len(unfinished) == 0 || !isPlaceholder {
		return yamlPiece{}, false
	}
	innermost := unfinished[len(unfinished)-1]
	innermost.Content = innermost.Content[:len(innermost.Content)-entrySize(innermost)]
	if len(innermost.Content) == 0 {
		return yamlPiece{}, false // The real line may start no collection, but a string.
	}
	piece := yamlPiece{root: root, resumed: s.resumedIn(root), unfinished: unfinished}

	var header []string
	for _, n := range unfinished {
		header = append(header, placeholder(n.Kind, n.Column-1))
	}
	s.header = []byte(strings.Join(header, "\n") + " 0\n")
	s.rest = s.rest[cut:]
	s.depth = len(unfinished)
	s.lineOffset = last.Line - s.depth - 1
	maps.Copy(s.anchors, anchors.own)
	return piece, true
}

// likelyEntry finds the least indented line that may start an entry of a block collection, between the offsets size and
// 2*size. It returns the line's offset, its indentation and the kind of the collection, which is 0 if there is no such line.
func likelyEntry(text []byte, size int) (start, indent int, kind yaml.Kind) {
	indent = math.MaxInt
	offset := size
	for line := range bytes.Lines(text[size:]) {
		content := bytes.TrimLeft(line, " ")
		spaces := len(line) - len(content)
		if offset > size && spaces < indent && entryKind(content) != 0 {
			start, indent, kind = offset, spaces, entryKind(content)
		}
		offset += len(line)
		if kind != 0 && offset > 2*size {
			break
		}
	}
	return start, indent, kind
}

// entryKind returns the kind of block collection in which content may start an entry, or 0.
func entryKind(content []byte) yaml.Kind {
	switch {
	case len(content) < 2:
		return 0
	case content[0] == '-' && content[1] <= ' ':
		return yaml.SequenceNode
	case strings.IndexByte("\t\r\n#:,]}%", content[0]) >= 0 || bytes.HasPrefix(content, []byte("---")) || bytes.HasPrefix(content, []byte("...")):
		return 0
	}
	return yaml.MappingNode
}

// placeholder returns the start of an entry, up to its value.
func placeholder(kind yaml.Kind, indent int) string {
	if kind == yaml.SequenceNode {
		return strings.Repeat(" ", indent) + "-"
	}
	return strings.Repeat(" ", indent) + "0:"
}

// entrySize is how many nodes make an entry of the collection n.
func entrySize(n *yaml.Node) int {
	if n.Kind == yaml.MappingNode {
		return 2
	}
	return 1
}

// lastBlocks follows the last entries from n through block collections, and returns those and the node that it ends at.
// It stops at an anchor or a merge key, which need their collection whole, and at a tag, which hides its column.
func lastBlocks(n *yaml.Node) (blocks []*yaml.Node, last *yaml.Node) {
	for len(n.Content) > 0 && n.Style == 0 && n.Anchor == "" && n.Tag != "!" && !hasMergeKey(n) {
		blocks = append(blocks, n)
		n = n.Content[len(n.Content)-1]
	}
	return blocks, n
}

// resumedIn returns the collections that the header opened.
func (s *yamlSplitter) resumedIn(n *yaml.Node) []*yaml.Node {
	var resumed []*yaml.Node
	for range s.depth {
		resumed = append(resumed, n)
		n = n.Content[entrySize(n)-1]
	}
	return resumed
}

// loadYAML returns the one document of text that is not empty. It adds lineOffset to every line number.
func loadYAML(text []byte, lineOffset int, anchors *yamlAnchors) (*yaml.Node, error) {
	text, standIns, err := maskYAML12(text)
	if err != nil {
		return nil, err
	}
	loader, err := yaml.NewLoader(bytes.NewReader(text), yaml.WithPlugin(anchors))
	if err != nil {
		return nil, err
	}
	var root *yaml.Node
	for {
		var doc yaml.Node
		err := loader.Load(&doc)
		if load, ok := errors.AsType[*yaml.LoadError](err); ok && load.Mark.Line > 0 {
			load.Mark.Line += lineOffset
		}
		eachNode(&doc, func(n *yaml.Node) {
			n.Line += lineOffset
			standIns.restore(n)
		})
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, errors.New("is empty")
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, err
		case len(doc.Content) == 0 || doc.Content[0].ShortTag() == "!!null":
		case root != nil:
			return nil, fmt.Errorf("a second YAML document starts on line %d; keep one in a file", doc.Line)
		default:
			root = doc.Content[0]
		}
	}
}

func eachNode(n *yaml.Node, visit func(*yaml.Node)) {
	visit(n)
	for _, child := range n.Content {
		eachNode(child, visit)
	}
}

// yamlAnchors is a plugin of the YAML library that lets the aliases of one piece reach the anchors of earlier ones.
type yamlAnchors struct {
	earlier, own map[string]*yaml.Node
}

func (a *yamlAnchors) NewAliasDataContext(yaml.AliasDataServices) (yaml.AliasDataContext, error) {
	return a, nil
}

func (a *yamlAnchors) BeginDocument() error {
	a.own = map[string]*yaml.Node{}
	return nil
}

func (a *yamlAnchors) DefineAnchor(name string, n *yaml.Node) error {
	a.own[name] = n
	return nil
}

func (a *yamlAnchors) ResolveAlias(name string) (*yaml.Node, bool, error) {
	n := cmp.Or(a.own[name], a.earlier[name])
	return n, n != nil, nil
}

func (a *yamlAnchors) EndDocument() error {
	a.earlier = nil
	return nil
}
