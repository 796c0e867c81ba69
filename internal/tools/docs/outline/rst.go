package outline

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// adornments are the marks that may underline a title.
const adornments = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// The content of literalDirectives is not reStructuredText, and that of proseDirectives is ordinary text. Any other
// directive is taken to describe an object, since projects add their own kinds, such as "setting" and "fixture".
const (
	literalDirectives = " code code-block code-tab sourcecode console doctest testcode testoutput testsetup testcleanup ipython " +
		"parsed-literal literalinclude raw math graphviz mermaid toctree autosummary csv-table index "
	proseDirectives = " admonition attention caution danger error hint important note tip warning seealso todo versionadded " +
		"versionchanged versionremoved deprecated include image figure table list-table contents topic sidebar rubric " +
		"container only ifconfig highlight role default-role module currentmodule program sectionauthor moduleauthor " +
		"tab tab-item group-tab dropdown card grid grid-item-card rst-class cssclass centered title "
)

func (b *builder) readRST(lines []line) {
	var styles []string // of the titles, in the order of their first use, which gives their levels
	var code Code
	inParagraph := false
	for i := 0; i < len(lines)-2; i++ {
		l := lines[i]
		if code.holdsLiteral(l) || l.text == "" {
			inParagraph = false
			continue
		}
		// A title or a term starts a block, as does any line that is indented less than the one above.
		startsBlock := !inParagraph || l.indent < lines[i-1].indent
		title, style, count := rstTitle(lines[i:])
		inParagraph = false
		switch {
		case startsBlock && count > 0:
			if !slices.Contains(styles, style) {
				styles = append(styles, style)
			}
			i += count - 1
			b.addSection(slices.Index(styles, style)+1, b.Plain(title), l.start, lines[i].end)
		case strings.HasPrefix(l.text, ".. "):
			b.addRSTMarkup(l)
		default:
			b.attachAnchors()
			inParagraph = true
			if startsBlock {
				b.addRSTText(l, lines[i+1])
			}
		}
	}
}

// rstTitle returns the title at the start of lines, how it is adorned, and its number of lines, which is 0 if there is none.
func rstTitle(lines []line) (title, style string, count int) {
	if lines[0].repeats(adornments) && lines[0].text == lines[2].text {
		lines = lines[1:]
		style = "over"
		count = 1
	} else if lines[0].indent > 0 || hasAnyPrefix(lines[0].text, ".. ", ">>> ") {
		return "", "", 0
	}
	title = lines[0].text
	under := lines[1]
	// Docutils accepts an underline that is too short, from four marks on.
	if title == "" || lines[0].repeats(adornments) || !under.repeats(adornments) || len(under.text) < min(4, utf8.RuneCountInString(title)) {
		return "", "", 0
	}
	return title, style + under.text[:1], count + 2
}

// addRSTMarkup reads a label or a directive.
func (b *builder) addRSTMarkup(l line) {
	if label, ok := strings.CutPrefix(l.text, ".. _"); ok && strings.HasSuffix(label, ":") {
		b.addAnchor(strings.Trim(label, "`:"), l.start)
		return
	}
	name, argument := directive(l.text)
	if name == "index" { // often between a label and its title
		return
	}
	b.attachAnchors()
	if argument != "" && !isAmong(strings.TrimPrefix(name, "py:"), literalDirectives+proseDirectives) {
		b.addTerm(b.Plain(argument), l.start, l.end)
	}
}

func isAmong(name, directives string) bool { return strings.Contains(directives, " "+name+" ") }

// addRSTText reads the first line of a paragraph, a list or a table.
func (b *builder) addRSTText(l, next line) {
	first, _ := utf8.DecodeRuneInString(l.text)
	switch {
	case isListItem(l.text), first == ':' && !strings.Contains(l.text, ":`"): // or a field
	case next.text != "" && next.indent > l.indent:
		b.addTerm(b.Plain(l.text), l.start, l.end)
	case l.indent == 0 && (unicode.IsLetter(first) || strings.ContainsRune("`*:\"", first)):
		b.addParagraph(l.start)
	}
}

func isListItem(text string) bool {
	return hasAnyPrefix(strings.TrimLeft(text, "0123456789#*."), " ", ") ") || hasAnyPrefix(text, "- ", "+ ", "| ", "• ")
}

// directive returns the name and the argument of a trimmed line such as ".. name:: argument", or empty strings.
func directive(text string) (name, argument string) {
	text, explicit := strings.CutPrefix(text, ".. ")
	name, argument, found := strings.Cut(text, "::")
	name = strings.TrimSpace(name)
	if !explicit || !found || strings.Contains(name, " ") {
		return "", ""
	}
	return strings.ToLower(name), strings.TrimSpace(argument)
}
