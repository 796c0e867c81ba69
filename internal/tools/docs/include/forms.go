package include

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/text/lazy"
	"github.com/apishelf/apishelf/internal/tools/docs/outline"
)

// A form is one generator's way to write an include.
type form struct {
	format outline.Format
	// cue is text that every such include has. It spares other pages the pattern.
	cue string
	// pattern matches the first line, without its indentation.
	pattern func() *regexp.Regexp
	// inCode says that the generator resolves it within a code sample too.
	inCode bool
	// read fills d from the pattern's groups and the text after the line. Without a part, d is no include after all.
	read func(d *directive, groups []string, rest string)
	// candidates returns the files that a target may mean, the likeliest first.
	candidates func(e *expander, target string) ([]string, error)
}

var forms = sync.OnceValue(func() []form {
	const md, rst, adoc = outline.Markdown, outline.ReStructuredText, outline.AsciiDoc
	return []form{
		{md, "8<-", line(`-+8<-+(?:\s+["']([^;].*)["'])?`), true, readSnippets, (*expander).inMkDocs},
		{md, "{!", line(`\{![-+>]?\s*([^\s!|]+)\s*(?:\[ln:(.+)\])?\s*(?:\|[^!]*)?!(?:\s*lines=(.+))?\}`), true, readBangs, (*expander).inMkDocs},
		{md, "{*", line(`\{\*\s*(\S+\.\w+)(\s.*)?\*\}`), false, readStars, (*expander).inMkDocs},
		{md, "{{", line(`\{\{[<%]\s*(?:include|readfile)\s+(?:\w+=)?["\x60]?([^"\x60\s]+)(.*)[>%]\}\}`), true, readHugo, (*expander).inHugo},
		{md, "{{#", line(`\{\{#(?:rustdoc_)?include\s+([^\s:]+):?(\S*)\s*\}\}`), true, readMdBook, (*expander).beside},
		{md, "include}", line(`(\x60{3,}|:{3,})\{(literal)?include\}\s+(.+)`), false, readSphinx, (*expander).inSphinx},
		{rst, "include::", line(`()\.\.\s+(literal)?include::\s+([^<].*)`), false, readSphinx, (*expander).inSphinx},
		{adoc, "include::", line(`include::([^\s\[][^\[]*)\[(.*)\]`), false, readAdoc, (*expander).inAntora},
	}
})

// line returns a pattern for a whole line, which is compiled on first use.
func line(pattern string) func() *regexp.Regexp { return lazy.Regexp(`^(?:` + pattern + `)\s*$`) }

// formsIn returns the forms of include that a text may have.
func formsIn(text string, format outline.Format) (possible []form) {
	if format == outline.MDX {
		format = outline.Markdown
	}
	for _, f := range forms() {
		if f.format == format && strings.Contains(text, f.cue) {
			possible = append(possible, f)
		}
	}
	return possible
}

// A directive is one include as it stands in a page.
type directive struct {
	// written is all of its lines, and indent is that of the first.
	written, indent string
	parts           []part
	candidates      func(e *expander, target string) ([]string, error)
	// err says why it cannot be followed.
	err error
	// isCode shows the file as a code block, with a language and a title.
	isCode          bool
	language, title string
	// before and after are lines to put around the file.
	before, after    string
	dropsFrontMatter bool
	optional         bool
}

// directiveAt returns the directive with which text starts, or nil.
func (e *expander) directiveAt(text string, possible []form, inCode bool) *directive {
	line, rest, _ := strings.Cut(text, "\n")
	margin := " \t>"
	if e.format == outline.AsciiDoc {
		margin = "" // An indented include is text.
		e.attributes.Read(line)
	}
	words := strings.TrimLeft(line, margin)
	for _, f := range possible {
		if !strings.Contains(words, f.cue) || inCode && !f.inCode {
			continue
		}
		if groups := f.pattern().FindStringSubmatch(words); groups != nil {
			d := &directive{written: text[:len(text)-len(rest)], indent: line[:len(line)-len(words)], candidates: f.candidates}
			f.read(d, groups, rest)
			if d.parts != nil {
				return d
			}
		}
	}
	return nil
}

// codeBlock returns the text of a file as a code block of a page.
func (d *directive) codeBlock(format outline.Format, name, text string) string {
	language := cmp.Or(d.language, strings.TrimPrefix(path.Ext(name), "."), "text")
	title := cmp.Or(d.title, name)
	if format == outline.ReStructuredText {
		block := ".. code-block:: " + language + "\n:caption: " + title + "\n\n" + text
		return strings.TrimPrefix(indented(block, "   "), "   ")
	}
	longest := 2
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool { return r != '`' }) {
		longest = max(longest, len(run))
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + " title=" + strconv.Quote(title) + "\n" + text + fence + "\n"
}

// readSnippets reads --8<-- "file:3:5" or "file:section", or such names on the lines between two bare marks.
func readSnippets(d *directive, groups []string, rest string) {
	targets := []string{groups[1]}
	if groups[1] == "" {
		targets = snippetBlock(d, rest)
	}
	for _, target := range targets {
		p := part{target: strings.TrimSpace(target), dropsSnippetMarks: true}
		if name, suffix, found := strings.Cut(p.target, ":"); found && !strings.HasPrefix(suffix, "//") {
			p.target = name
			p.selectBySuffix(suffix, ":") // A lone number is where to start.
		}
		d.parts = append(d.parts, p)
	}
}

// snippetBlock returns the names up to the closing mark, or none if the mark is just an ornament.
func snippetBlock(d *directive, rest string) (targets []string) {
	length := 0
	for line := range strings.Lines(rest) {
		length += len(line)
		line = strings.TrimSpace(line)
		switch {
		case strings.Trim(line, "-") == "8<":
			d.written += rest[:length]
			return targets
		case line == "" || line[0] == ';':
		case strings.Contains(line, " "), len(targets) == maxIncludes:
			return nil
		default:
			targets = append(targets, line)
		}
	}
	return nil
}

// readBangs reads {!file!}, {! file [ln:3-5] !} and {!file!lines=3-5 8}.
func readBangs(d *directive, groups []string, _ string) {
	d.parts = []part{{target: groups[1], lines: ranges(groups[2]+groups[3], "-")}}
}

// readStars reads {* file ln[3:5] title["name"] *}.
func readStars(d *directive, groups []string, _ string) {
	d.isCode = true
	d.title = between(groups[2], `title["`, `"]`)
	d.parts = []part{{target: groups[1], lines: ranges(between(groups[2], "ln[", "]"), ":"), marksGaps: true}}
}

// readHugo reads {{% include "page" %}}, and Docsy's {{< readfile file="file" code="true" lang="go" >}}.
func readHugo(d *directive, groups []string, _ string) {
	d.isCode = strings.Contains(groups[2], `code="true"`)
	d.dropsFrontMatter = !d.isCode && (path.Ext(groups[1]) == "" || path.Ext(groups[1]) == ".md")
	d.language = between(groups[2], `lang="`, `"`)
	d.parts = []part{{target: groups[1]}}
}

// readMdBook reads {{#include file:3:5}} and {{#include file:anchor}}.
func readMdBook(d *directive, groups []string, _ string) {
	d.parts = []part{{target: groups[1]}}
	d.parts[0].selectBySuffix(groups[2], "")
}

// readSphinx reads include and literalinclude, in reStructuredText or between MyST's fences.
func readSphinx(d *directive, groups []string, rest string) {
	options := sphinxOptions(d, groups[1], rest)
	_, literal := options["literal"]
	language, code := options["code"]
	d.isCode = groups[2] != "" || literal || code
	d.dropsFrontMatter = !d.isCode && groups[1] != "" && len(options) == 0
	d.language = cmp.Or(options["language"], language)
	d.title = options["caption"]
	d.before = endLine(options["prepend"])
	d.after = endLine(options["append"])
	if options["diff"] != "" {
		d.err = errors.New("the option diff is not supported")
	}
	p := part{
		target: strings.TrimSpace(groups[3]), object: options["pyobject"], lines: ranges(options["lines"], "-"), wholeLines: groups[2] != "",
		startAfter: options["start-after"], startAt: options["start-at"], endBefore: options["end-before"], endAt: options["end-at"],
	}
	_, p.dedents = options["dedent"]
	if options["start-line"]+options["end-line"] != "" {
		p.slice = []lineRange{pythonSlice(options["start-line"], options["end-line"])}
	}
	d.parts = []part{p}
}

// pythonSlice reads lines that are counted from 0, and stop short of the end.
func pythonSlice(start, end string) (r lineRange) {
	r.first, _ = strconv.Atoi(start)
	r.last, _ = strconv.Atoi(end)
	if r.first >= 0 {
		r.first++
	}
	if r.last <= 0 {
		r.last--
	}
	return r
}

// sphinxOptions reads the lines ":name: value" of a directive. In MyST they may lack the first colon, and end at a fence.
func sphinxOptions(d *directive, fence, rest string) map[string]string {
	options := map[string]string{}
	length := 0
	for line := range strings.Lines(rest) {
		words := strings.TrimSpace(line)
		if fence == "" && (words == "" || !strings.HasPrefix(line, d.indent+" ") && !strings.HasPrefix(line, d.indent+"\t")) {
			break
		}
		length += len(line)
		if fence != "" && strings.HasPrefix(words, fence) {
			break
		}
		name, value, _ := strings.Cut(strings.TrimPrefix(words, ":"), ":")
		options[name] = strings.TrimSpace(value)
		if fence != "" {
			options[name] = strings.Trim(options[name], `"'`)
		}
	}
	d.written += rest[:length]
	return options
}

var asciiDocOption = lazy.Regexp(`(\w+)\s*=\s*(?:"([^"]*)"|([^,]*))`)

// readAdoc reads include::file[lines=3..5,tags=a;!b,leveloffset=+1,indent=0].
func readAdoc(d *directive, groups []string, _ string) {
	p := part{target: groups[1]}
	for _, option := range asciiDocOption().FindAllStringSubmatch(groups[2], -1) {
		value := strings.TrimSpace(option[2] + option[3])
		switch option[1] {
		case "lines":
			p.lines = ranges(value, "..")
		case "tag", "tags":
			p.regions = splitList(value)
		case "indent":
			p.dedents = true
		case "opts":
			d.optional = strings.Contains(value, "optional")
		case "leveloffset":
			offset, _ := strconv.Atoi(value)
			d.before = fmt.Sprintf(":leveloffset: %+d\n\n", offset)
			d.after = fmt.Sprintf("\n:leveloffset: %+d\n", -offset)
		}
	}
	d.parts = []part{p}
}

// between returns the text between the first opener and the closer after it, or "".
func between(text, opener, closer string) string {
	_, text, _ = strings.Cut(text, opener)
	text, _, _ = strings.Cut(text, closer)
	return text
}

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || r == ';' || r == ' ' })
}

func indented(text, indent string) string {
	if indent == "" {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		if line == "\n" {
			out.WriteString(strings.TrimRight(indent, " \t")) // In a quote, that leaves its marks.
		} else {
			out.WriteString(indent)
		}
		out.WriteString(line)
	}
	return out.String()
}
