package outline

import (
	"bytes"
	"strings"
	"sync"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/apishelf/apishelf/internal/text/lazy"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// readMarkdown reads the Markdown or MDX that begins at the offset base.
func (b *builder) readMarkdown(base int) {
	body := []byte(b.Text[base:])
	blocks := markdownParser
	if b.Format == MDX {
		blocks = mdxParser
		maskMDX(body)
	}
	maskDeepNesting(body)
	root := blocks().Parse(text.NewReader(body))
	term := -1 // see addMarkdownText
	for node := root.FirstChild(); node != nil; node = node.NextSibling() {
		lines := node.Lines()
		if lines.Len() == 0 || node.Kind() == ast.KindCodeBlock || node.Kind() == ast.KindFencedCodeBlock {
			b.attachAnchors()
			term = -1
			continue
		}
		from := base + lines.At(0).Start
		to := base + lines.At(lines.Len()-1).Stop
		if heading, ok := node.(*ast.Heading); ok {
			b.addMarkdownHeading(heading.Level, string(lines.Value(body)), from, to, base+heading.Pos() == from)
			term = -1
		} else {
			term = b.addMarkdownText(from, to, term)
		}
	}
}

// addMarkdownHeading opens a section at a heading whose words span from:to.
func (b *builder) addMarkdownHeading(level int, markup string, from, to int, underlined bool) {
	start := lineStart(b.Text, from)
	body := nextLine(b.Text, to-1)
	if underlined {
		// Pages that are joined in one file, as in llms-full.txt, keep their front matter.
		if strings.HasSuffix(b.Text[:start], "\n---\n") && isFrontMatter(markup) {
			return
		}
		body = nextLine(b.Text, body)
	}
	markup, id := cutHeadingID(markup)
	if id != "" {
		b.addAnchor(id, start)
	}
	b.addHTMLAnchors(markup, start)
	b.addSection(level, plainMarkdown(markup), start, body)
}

// addMarkdownText reads the paragraph or HTML that spans from:to. It takes and returns the start
// of the line that would be the term if a definition came next, or -1.
func (b *builder) addMarkdownText(from, to, term int) int {
	markup := strings.TrimSpace(b.Text[from:to])
	if strings.HasPrefix(markup, "(") && strings.HasSuffix(markup, ")=") { // MyST
		b.addAnchor(markup[1:len(markup)-2], lineStart(b.Text, from))
		return -1
	}
	if b.addHTMLAnchors(markup, lineStart(b.Text, from)) {
		return -1
	}
	b.attachAnchors()
	if b.current().Lead == "" && isProse(markup) {
		b.current().Lead = markup
	}
	if strings.Contains(markup, "</dt>") {
		b.addHTMLTerms(from, to)
		return -1
	}
	// A definition starts with a colon, and the line before it is its term.
	for line := range strings.Lines(b.Text[from:to]) {
		if hasAnyPrefix(line, ": ", ":\t") {
			if term >= 0 {
				b.addTerm(plainMarkdown(b.Text[term:from]), lineStart(b.Text, term), from)
			}
			term = -1
		} else if line[0] != ' ' {
			term = from
		}
		from += len(line)
	}
	return term
}

func (b *builder) addHTMLTerms(from, to int) {
	for piece := range strings.SplitAfterSeq(b.Text[from:to], "</dt>") {
		if at := strings.LastIndex(piece, "<dt"); at >= 0 && strings.HasSuffix(piece, "</dt>") {
			b.addTerm(prose.Plain(oneLine(piece[at:])), from+at, from+len(piece))
		}
		from += len(piece)
	}
}

var htmlAnchor = lazy.Regexp(`<(?:a|span|div|dt) (?:[^<>]* )?(?:id|name)=["']?([^"'\s<>]+)[^<>]*>(?:</\w+>)?\s*`)

// addHTMLAnchors adds the anchors in markup, and reports whether it holds nothing else.
func (b *builder) addHTMLAnchors(markup string, start int) (alone bool) {
	if !strings.Contains(markup, "<") || !strings.Contains(markup, " id=") && !strings.Contains(markup, " name=") {
		return false
	}
	rest := len(markup)
	for _, match := range htmlAnchor().FindAllStringSubmatch(markup, -1) {
		b.addAnchor(match[1], start)
		rest -= len(match[0])
	}
	return rest == 0
}

// cutHeadingID removes the attributes from the end of a heading: {#id}, { #id .class }, {: #id}, or {/*id*/} in MDX.
func cutHeadingID(markup string) (rest, id string) {
	markup = strings.TrimSpace(markup)
	at := strings.LastIndexByte(markup, '{')
	if at <= 0 || !strings.HasSuffix(markup, "}") || !hasAnyPrefix(markup[at:], "{#", "{ #", "{/*", "{:") {
		return markup, ""
	}
	for word := range strings.FieldsSeq(strings.Trim(markup[at:], `{}/*:\`)) {
		if word[0] == '#' || markup[at+1] == '/' {
			id = strings.TrimPrefix(word, "#")
		}
	}
	return strings.TrimSuffix(markup[:at], `\`), id
}

// isProse tells a paragraph from a row of badges, a table, HTML or a directive.
func isProse(paragraph string) bool {
	return !hasAnyPrefix(paragraph, "![", "[![", "|", "<", "{", ":::", "import ", "export ", "--8<--")
}

// maskDeepNesting blanks lines that are buried in quotes or lists. They hold
// no section, and the parser's time grows with the square of their depth.
func maskDeepNesting(source []byte) {
	const deepest = 100
	for line := range bytes.Lines(source) {
		marks := line[:len(line)-len(bytes.TrimLeft(line, " \t>-*+.)0123456789"))]
		if len(marks) > deepest && len(bytes.Trim(bytes.TrimSpace(line), "-")) > 0 { // but not a long underline
			blank(bytes.TrimSuffix(line, []byte("\n")))
		}
	}
}

// The parsers read blocks only, since inline markup does not affect the outline. They are costly to
// set up, and safe to share.
var (
	markdownParser = sync.OnceValue(func() parser.Parser {
		return parser.NewParser(parser.WithBlockParsers(parser.DefaultBlockParsers()...))
	})
	// In MDX, Markdown goes on inside tags, and indentation is not code.
	mdxParser = sync.OnceValue(func() parser.Parser {
		return parser.NewParser(parser.WithBlockParsers(
			util.Prioritized(parser.NewSetextHeadingParser(), 1),
			util.Prioritized(parser.NewThematicBreakParser(), 2),
			util.Prioritized(parser.NewATXHeadingParser(), 3),
			util.Prioritized(parser.NewFencedCodeBlockParser(), 4),
			util.Prioritized(parser.NewListParser(), 5),
			util.Prioritized(parser.NewListItemParser(), 6),
			util.Prioritized(parser.NewBlockquoteParser(), 7),
			util.Prioritized(parser.NewParagraphParser(), 8),
		))
	})
)
