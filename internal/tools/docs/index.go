package docs

import (
	"slices"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/rank"
	"github.com/apishelf/apishelf/internal/text/subset"
	"github.com/apishelf/apishelf/internal/tools/docs/outline"
)

const (
	// smallCorpusBytes is the size up to which any edit rebuilds the whole index, which is then fast enough.
	smallCorpusBytes = 512 << 10
	// A larger corpus is indexed again once 1/staleShare of it has changed.
	staleShare = 10
)

// A segment is a word index of the passages of some files.
type segment struct {
	index    *rank.Index
	files    []*file
	passages indexfile.Array[passageRow] // by document
	// numbers finds the files. Only a search of some of them, or after an edit, needs it.
	numbers func() map[*file]int32
}

// A passageRow is a [passage] with the number of its file in a segment.
type passageRow struct{ file, section, term, start, end int32 }

func (s *segment) code(c *indexfile.Coder) {
	indexfile.Pointer(c, &s.index, (*rank.Index).Code)
	s.passages.Code(c)
}

func (s *segment) passage(doc int) passage {
	row := s.passages.At(uint32(doc))
	return passage{s.files[row.file], row.section, row.term, row.start, row.end}
}

// newSegment takes the index of some files from a slot, or else builds it.
func newSegment(files []*file, slot indexfile.Slot) *segment {
	s := indexfile.Get(slot.Part("words"), (*segment).code, func() *segment { return indexPassages(files) })
	s.files = files
	s.numbers = sync.OnceValue(func() map[*file]int32 {
		numbers := make(map[*file]int32, len(files))
		for i, f := range files {
			numbers[f] = int32(i)
		}
		return numbers
	})
	return s
}

func indexPassages(files []*file) *segment {
	builder := rank.NewBuilder(
		rank.Field{Weight: 2, Cover: 0.3}, // the heading or term
		rank.Field{Weight: 1, Cover: 0.3}, // the page's title
		rank.Field{Weight: 0.45},          // the page's path, and the headings above
		rank.Field{Weight: 0.4},           // the first sentences once more, and the page's description and keywords
		rank.Field{Weight: 3, List: true}, // the names that table rows, list items and comments explain
		rank.Field{Weight: 0.55},          // prose
		rank.Field{Weight: 0.27},          // code blocks, which use many names and explain none
	)
	var rows []passageRow
	var passages []passage
	for i, f := range files {
		passages = appendPassages(passages[:0], f)
		for _, p := range passages {
			addPassage(builder, p)
			rows = append(rows, passageRow{int32(i), p.section, p.term, p.start, p.end})
		}
		builder.EndGroup()
	}
	return &segment{index: builder.Build(), passages: indexfile.NewArray(rows)}
}

func addPassage(builder *rank.Builder, p passage) {
	page := p.file.page()
	section := page.Sections[p.section]
	above := p.chapter().breadcrumb()
	var heading, summary string
	opensSection := p.term == noTerm && int(p.start) == section.Start
	if opensSection || p.term != noTerm {
		heading = above[len(above)-1]
		above = above[:len(above)-1]
	}
	above = slices.DeleteFunc(above, func(name string) bool { return name == page.Title || name == openingName })
	if heading == openingName {
		heading = ""
	}
	if opensSection && strings.Contains(p.text(), section.Lead) {
		summary = prose.HeadBytes(section.Lead, leadChars)
	}
	text := p.body()
	if p.start == 0 && p.section == 0 {
		summary += " " + page.Description + " " + page.Keywords
		text = p.text() // with the front matter
	}
	rest, code := splitCode(text, page.Format)
	defined := strings.Join(definedNames(text, code), " ")
	builder.Add(heading, page.Title, strings.Join(append(above, stem(p.file.Name)), " "), summary, defined, rest, code)
}

// splitCode sorts the lines of a text into prose and code blocks. A mistake only changes what a word weighs.
func splitCode(text string, format outline.Format) (rest, code string) {
	if format != outline.ReStructuredText && !strings.Contains(text, "```") && !strings.Contains(text, "~~~") && !strings.Contains(text, "----") {
		return text, ""
	}
	var proseLines, codeLines strings.Builder
	proseLines.Grow(len(text))
	fenced := false
	blockIndent := -1 // that of the line which has opened a block of reStructuredText
	for line := range strings.Lines(text) {
		words := strings.TrimSpace(line)
		indent := prose.Indent(line)
		if words != "" && indent <= blockIndent {
			blockIndent = -1
		}
		if fenced || blockIndent >= 0 {
			codeLines.WriteString(line)
		} else {
			proseLines.WriteString(line)
		}
		switch {
		case format != outline.ReStructuredText:
			if strings.HasPrefix(words, "```") || strings.HasPrefix(words, "~~~") || format == outline.AsciiDoc && words == "----" {
				fenced = !fenced
			}
		case blockIndent >= 0:
		case strings.HasPrefix(words, ".. code"), strings.HasSuffix(words, "::") && !strings.HasPrefix(words, ".. "):
			blockIndent = indent
		}
	}
	return proseLines.String(), codeLines.String()
}

// A ranking covers a corpus with the library's last full index, and a small
// one of the files that have changed since. So an edit costs little.
type ranking struct {
	base, edits *segment
	// current is the number of files in the corpus, and stale says that base has others too.
	current int
	stale   bool
}

func (c *corpus) rank() *ranking {
	slot := c.survey().slot
	base := c.base.Load()
	if base != nil {
		edited := subset.Of(c.files, func(f *file) bool { _, indexed := base.numbers()[f]; return !indexed })
		gone := len(base.files) - (len(c.files) - len(edited))
		if all := size(c.files); all > smallCorpusBytes && size(edited) < all/staleShare && gone < len(c.files)/staleShare {
			return &ranking{base: base, edits: newSegment(edited, indexfile.Slot{}), current: len(c.files), stale: gone > 0}
		}
	}
	base = newSegment(c.files, slot)
	c.base.Store(base)
	return &ranking{base: base, edits: newSegment(nil, indexfile.Slot{}), current: len(c.files)}
}

func size(files []*file) (bytes int64) {
	for _, f := range files {
		bytes += f.File.Size
	}
	return bytes
}

// filter admits the documents of the given files.
func (s *segment) filter(files []*file) func(doc int) bool {
	admitted := make([]bool, len(s.files))
	for _, f := range files {
		if number, isIndexed := s.numbers()[f]; isIndexed {
			admitted[number] = true
		}
	}
	return func(doc int) bool { return admitted[s.passages.At(uint32(doc)).file] }
}
