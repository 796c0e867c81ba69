package outline

import (
	"html"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/apishelf/apishelf/internal/text/lazy"
)

// maxInlineBytes bounds what Plain parses: it serves one-line labels, and
// inline parsing can take quadratic time.
const maxInlineBytes = 2000

// Plain returns the start of a heading or paragraph of the page on one line, without links, emphasis or tags.
func (p *Page) Plain(markup string) string {
	switch p.Format {
	case ReStructuredText:
		return keepGroups(rstInline(), oneLine(markup))
	case AsciiDoc:
		return keepGroups(asciiDocInline(), oneLine(markup))
	}
	return plainMarkdown(markup)
}

// Each choice in these expressions is one kind of inline markup, with a group for its text.
var (
	rstInline = lazy.Regexp(strings.Join([]string{
		"``(.+?)``",
		"(?::[\\w:.+-]+:)?`[~!]?([^`]+?)(?: <[^`<>]+>)?`_{0,2}", // a role or a link
		`\B\*\*?([^\s*](?:[^*]*[^\s*])?)\*\*?\B`,
		`\\(.)`,
	}, "|"))
	asciiDocInline = lazy.Regexp(strings.Join([]string{
		"`+\\+?(.+?)\\+?`+",
		`\[\[[^\]]+\]\]|image:[^\s\[]+\[[^\]]*\]`, // no text
		`(?:(?:xref|link|https?|mailto|pass|kbd|btn):[^\s\[]*|\{[\w-]+\}[^\s\[]*)\[([^\]]+?)\^?\]`,
		`<<(?:[^,>]+, ?)?([^>]+)>>`,
		`\B\*\*?([^\s*](?:[^*]*[^\s*])?)\*\*?\B`,
		`\b_([^\s_](?:[^_]*[^\s_])?)_\b`,
	}, "|"))
)

// keepGroups replaces each match of inline with the text of its groups.
func keepGroups(inline *regexp.Regexp, markup string) string {
	if !strings.ContainsAny(markup, "[<*_`\\") {
		return markup
	}
	return strings.TrimSpace(inline.ReplaceAllString(markup, "$1$2$3$4$5"))
}

func oneLine(markup string) string {
	markup = strings.ToValidUTF8(markup[:min(len(markup), maxInlineBytes)], "")
	return strings.Join(strings.Fields(markup), " ")
}

// plainMarkdown is [Page.Plain] for Markdown.
func plainMarkdown(markup string) string {
	markup = oneLine(markup)
	if !strings.ContainsAny(markup, "[<*_`&\\") {
		return markup
	}
	source := []byte(inlineReferences(markup))
	root := inlineParser().Parse(text.NewReader(source))
	var out strings.Builder
	writePlain(&out, root, source)
	return strings.Join(strings.Fields(out.String()), " ")
}

var inlineParser = sync.OnceValue(func() parser.Parser {
	return parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
		parser.WithInlineParsers(parser.DefaultInlineParsers()...),
	)
})

// inlineReferences turns each "[text][label]" into an inline link, as the definitions are not at hand.
func inlineReferences(markup string) string {
	var out strings.Builder
	for {
		before, rest, found := strings.Cut(markup, "][")
		_, after, closed := strings.Cut(rest, "]")
		if !found || !closed || strings.Count(out.String()+before, "`")%2 == 1 {
			return out.String() + markup
		}
		out.WriteString(before + "]()")
		markup = after
	}
}

func writePlain(out *strings.Builder, parent ast.Node, source []byte) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			if node.IsRaw() {
				out.Write(node.Value(source))
			} else {
				out.WriteString(html.UnescapeString(string(util.UnescapePunctuations(node.Value(source)))))
			}
		case *ast.AutoLink:
			out.Write(node.Label(source))
		case *ast.RawHTML:
			// "Option<T>" parses as a tag, but is meant as text.
			if tag := string(node.Segments.Value(source)); unicode.IsUpper(rune(tag[1])) && !strings.ContainsAny(tag, "/=") {
				out.WriteString(tag)
			}
		case *ast.Image:
		default:
			writePlain(out, node, source)
		}
	}
}
