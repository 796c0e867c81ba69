package outline

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/apishelf/apishelf/internal/text/lazy"
)

// An asciiDocReader has the state of an AsciiDoc page at some line.
type asciiDocReader struct {
	*builder
	attributes Attributes
	// offset is added to the level of each heading.
	offset int
	// inParagraph is set where a line continues the text above it, and so cannot be a heading.
	inParagraph bool
}

func (b *builder) readAdoc(lines []line) {
	r := &asciiDocReader{builder: b, attributes: Attributes{}}
	closer := ""      // of the delimited block that we are in
	inHeader := false // The lines right below the page's title are its author and revision.
	for i := 0; i < len(lines)-2; i++ {
		l := lines[i]
		level, title, count := asciiDocTitle(l, lines[i+1])
		switch {
		case closer != "":
			if l.indent == 0 && l.text == closer {
				closer = ""
			}
		case l.text == "":
			r.inParagraph = false
			inHeader = false
		case delimiter(l) != "":
			closer = delimiter(l)
			r.attachAnchors()
			r.inParagraph = false
		case l.indent == 0 && r.readMetadata(l):
		case level > 0 && !r.inParagraph:
			i += count - 1
			r.addInlineAnchors(title, l.start)
			r.addSection(max(1, level+r.offset), r.Plain(r.attributes.Expand(title)), l.start, lines[i].end)
			inHeader = level == 1 && len(r.Sections) == 2
		case !inHeader:
			r.addText(l)
		}
	}
}

// asciiDocTitle returns the heading that l is, with its number of lines. Its level is 0 if l is none.
func asciiDocTitle(l, next line) (level int, title string, count int) {
	if l.indent > 0 {
		return 0, "", 0
	}
	marks, title, _ := strings.Cut(l.text, " ")
	if title != "" && len(marks) <= 6 && (line{text: marks}).repeats("=#") {
		return len(marks), strings.TrimSuffix(title, " "+marks), 1
	}
	// The older form has an underline as long as the title, give or take one.
	const underlines = "=-~^+"
	excess := len(next.text) - utf8.RuneCountInString(l.text)
	if len(next.text) > 1 && next.repeats(underlines) && excess >= -1 && excess <= 1 && l.text != "" && l.text[0] != '.' && l.text != "+" {
		return strings.IndexByte(underlines, next.text[0]) + 1, l.text, 2
	}
	return 0, "", 0
}

// delimiter returns the line that closes the block which l opens, or "" if it opens none.
func delimiter(l line) string {
	switch {
	case l.indent > 0:
		return ""
	case strings.HasPrefix(l.text, "```") && !strings.Contains(l.text[3:], "`"):
		return "```"
	case l.text == "--", len(l.text) >= 4 && l.repeats("-.=*_+/"):
		return l.text
	case hasAnyPrefix(l.text, "|===", ",===", ":===", "!===") && strings.Trim(l.text[1:], "=") == "":
		return l.text
	}
	return ""
}

var (
	blockID      = lazy.Regexp(`^\[(?:\[|\w*#|(?:.*,\s*)?id="?)([^\s\],."%][^\s\],"%]*)`)
	inlineAnchor = lazy.Regexp(`\[\[([\pL_:][^\s\],]*)[^\]]*\]\]`)
	asciiDocTerm = lazy.Regexp(`^(.+?)(?::{2,4}|;;)(?:\s|$)`)
)

// readMetadata reads a line that shows no text: a comment, a condition, or attributes of the page or of the next block.
func (r *asciiDocReader) readMetadata(l line) bool {
	if hasAnyPrefix(l.text, "//", "ifdef::", "ifndef::", "ifeval::", "endif::") {
		return true
	}
	if l.text[0] == '[' && strings.HasSuffix(l.text, "]") && (!strings.HasPrefix(l.text, "[[") || strings.HasSuffix(l.text, "]]")) {
		if match := blockID().FindStringSubmatch(l.text); match != nil {
			id := match[1]
			if l.text[1] != '[' {
				id, _, _ = strings.Cut(id, ".") // [#id.role]
			}
			r.addAnchor(id, l.start)
		}
		r.inParagraph = false
		return true
	}
	name := r.attributes.Read(l.text)
	value := r.attributes[name]
	switch name {
	case "leveloffset":
		offset, _ := strconv.Atoi(value)
		if hasAnyPrefix(value, "+", "-") {
			offset += r.offset
		}
		r.offset = min(offset, maxLevelOffset)
	case "description", "keywords", "navtitle", "page-aliases":
		r.front.set(name, value)
	}
	return name != ""
}

// maxLevelOffset keeps a mistyped offset from making a heading of millions of marks in a table of contents.
const maxLevelOffset = 10

func (r *asciiDocReader) addInlineAnchors(text string, start int) {
	if strings.Contains(text, "[[") {
		for _, match := range inlineAnchor().FindAllStringSubmatch(text, -1) {
			r.addAnchor(match[1], start)
		}
	}
}

func (r *asciiDocReader) addText(l line) {
	r.addInlineAnchors(l.text, l.start)
	r.attachAnchors()
	var term []string
	if strings.Contains(l.text, "::") || strings.Contains(l.text, ";;") {
		term = asciiDocTerm().FindStringSubmatch(l.text)
		if term == nil && !r.inParagraph && strings.HasSuffix(l.text, "]") { // a block macro, such as image::a.png[]
			return
		}
	}
	first, _ := utf8.DecodeRuneInString(l.text)
	switch {
	case term != nil:
		r.addTerm(r.Plain(term[1]), l.start, l.start+l.indent+len(term[0]))
	case !r.inParagraph && l.indent == 0 && !isListItem(l.text) && (unicode.IsLetter(first) || strings.ContainsRune("`*_{", first)):
		r.addParagraph(l.start)
	}
	r.inParagraph = true
}

// Attributes are the variables of an AsciiDoc page.
type Attributes map[string]string

// Read takes the attribute that a line such as ":name: value" sets or unsets, and returns its name, or "" for another line.
func (a Attributes) Read(line string) string {
	rest, marked := strings.CutPrefix(line, ":")
	name, value, found := strings.Cut(rest, ":")
	if !marked || !found || name == "" || strings.Contains(name, " ") || value != "" && !unicode.IsSpace(rune(value[0])) {
		return ""
	}
	unset := strings.Contains(name, "!")
	name = strings.ToLower(strings.Trim(name, "!"))
	if unset {
		delete(a, name)
	} else {
		a[name] = a.Expand(strings.TrimSpace(value))
	}
	return name
}

// maxValueBytes is room for a path or a product's name. Attributes that are made of each other can double with each line.
const maxValueBytes = 200

// Expand replaces each {name} that has a value of ordinary length.
func (a Attributes) Expand(text string) string {
	var out strings.Builder
	for out.Len() < maxInlineBytes {
		before, rest, _ := strings.Cut(text, "{")
		name, after, closed := strings.Cut(rest, "}")
		if !closed {
			break
		}
		value, known := a[strings.ToLower(name)]
		if !known || len(value) > maxValueBytes {
			value = "{" + name + "}"
		}
		out.WriteString(before + value)
		text = after
	}
	return out.String() + text
}
