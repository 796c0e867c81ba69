package include

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/apishelf/apishelf/internal/text/lazy"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// A part is a file, and which of its text to include. The choices apply in the order of the fields.
type part struct {
	target string
	slice  []lineRange
	// object is a Python class, function or Class.method.
	object string
	// These are texts to find. With wholeLines, each stands for the line that has it.
	startAfter, startAt, endBefore, endAt string
	wholeLines                            bool
	// regions are names of marked regions. As in AsciiDoc, "!name" leaves one out, "*" is any region and "**" any line.
	regions []string
	lines   []lineRange
	// marksGaps puts a line of dots between two ranges of lines.
	marksGaps         bool
	dropsSnippetMarks bool
	dedents           bool
}

// selects reports whether the part is less than the file.
func (p part) selects() bool {
	return p.slice != nil || p.regions != nil || p.lines != nil || p.object+p.startAfter+p.startAt+p.endBefore+p.endAt != ""
}

// selectBySuffix reads what follows "file:", which is a region or lines. The tail is added to a lone line number: with
// ":", line 3 means from 3 to the end.
func (p *part) selectBySuffix(suffix, tail string) {
	if strings.Trim(suffix, "0123456789:,-") != "" {
		p.regions = []string{suffix}
		return
	}
	for _, item := range splitList(suffix) {
		if !strings.Contains(item, ":") {
			item += tail
		}
		p.lines = append(p.lines, ranges(item, ":")...)
	}
}

func (p part) cut(text string) (string, error) {
	for _, step := range []func(string) (string, error){
		func(text string) (string, error) { return cutLines(text, p.slice, false) },
		p.cutObject, p.cutBetween, p.cutRegions,
		func(text string) (string, error) { return cutLines(text, p.lines, p.marksGaps) },
	} {
		var err error
		text, err = step(text)
		if err != nil {
			return "", err
		}
	}
	if p.dropsSnippetMarks && strings.Contains(text, "8<-") {
		text = strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(text)), snippetMark().MatchString), "")
	}
	if p.dedents {
		text = prose.Dedent(text)
	}
	return text, nil
}

// A lineRange has line numbers from 1, or from -1 for the last line. A first of 0 means that it is not valid.
type lineRange struct{ first, last int }

// ranges reads a list such as "1,3-5,8-", where a range has the given separator.
func ranges(list, separator string) (all []lineRange) {
	for _, item := range splitList(list) {
		from, to, isRange := strings.Cut(item, separator)
		if !isRange {
			to = from
		}
		first, firstErr := strconv.Atoi(cmp.Or(from, "1"))
		last, lastErr := strconv.Atoi(cmp.Or(to, "-1"))
		r := lineRange{cmp.Or(first, 1), last}
		if firstErr != nil || lastErr != nil {
			r = lineRange{}
		}
		all = append(all, r)
	}
	return all
}

func cutLines(text string, wanted []lineRange, marksGaps bool) (string, error) {
	if wanted == nil {
		return text, nil
	}
	lines := slices.Collect(strings.Lines(endLine(text)))
	number := func(n int) int {
		if n < 0 {
			return max(1, len(lines)+1+n)
		}
		return n
	}
	var out strings.Builder
	for i, r := range wanted {
		first := number(r.first)
		last := min(number(r.last), len(lines))
		switch {
		case first == 0:
			return "", errors.New("its line numbers are not valid")
		case first > last:
			return "", fmt.Errorf("it has %s, and none in the range from %d", prose.Count(len(lines), "line"), first)
		case out.Len() > len(text):
			return "", errors.New("its ranges of lines add up to more than the file")
		case marksGaps && i > 0 && first != wanted[i-1].last+1:
			out.WriteString("...\n")
		}
		out.WriteString(strings.Join(lines[first-1:last], ""))
	}
	return out.String(), nil
}

func (p part) cutBetween(text string) (string, error) {
	if start := cmp.Or(p.startAt, p.startAfter); start != "" {
		from, to, err := p.find(text, start)
		if err != nil {
			return "", err
		}
		if p.startAt == "" {
			from = to
		}
		text = text[from:]
	}
	if end := cmp.Or(p.endAt, p.endBefore); end != "" {
		from, to, err := p.find(text, end)
		if err != nil {
			return "", err
		}
		if p.endAt == "" {
			to = from
		}
		text = text[:to]
	}
	return text, nil
}

func (p part) find(text, wanted string) (from, to int, err error) {
	from = strings.Index(text, wanted)
	if from < 0 {
		return 0, 0, fmt.Errorf("it lacks the text %q", wanted)
	}
	to = from + len(wanted)
	if p.wholeLines {
		from = strings.LastIndexByte(text[:from], '\n') + 1
		restOfLine, _, _ := strings.Cut(text[to:], "\n")
		to += len(restOfLine) + 1
	}
	return from, min(to, len(text)), nil
}

// A regionMark is one generator's way to mark the start and the end of a region.
type regionMark struct {
	// cue is text that each such mark has. It spares other lines the pattern.
	cue string
	// pattern has a group that is "end" or "_END" at the end of a region, and one for the region's name.
	pattern func() *regexp.Regexp
}

var (
	regionMarks = []regionMark{
		{"8<-", lazy.Regexp(`8<-+\s*\[\s*(start|end)\s*:\s*([\w-]+)\s*\]`)},
		{"tag::", lazy.Regexp(`\b(tag)::(\S+?)\[\](?:\s|$)`)},
		{"end::", lazy.Regexp(`\b(end)::(\S+?)\[\](?:\s|$)`)},
		{"ANCHOR", lazy.Regexp(`\bANCHOR(_END)?:\s*([\w-]+)`)},
	}
	snippetMark = lazy.Regexp(`(?:^|[^;-])-+8<-+\s*\[\s*(?:start|end)\s*:`)
)

// markedRegion returns the name of the region that a line starts or ends, or "".
func markedRegion(line string) (name string, isEnd bool) {
	for _, mark := range regionMarks {
		at := strings.Index(line, mark.cue)
		if at < 0 {
			continue
		}
		// One character before the cue is enough to tell whether a word starts there.
		if groups := mark.pattern().FindStringSubmatch(line[max(at-1, 0):]); groups != nil {
			return groups[2], groups[1] == "end" || groups[1] == "_END"
		}
	}
	return "", false
}

func (p part) cutRegions(text string) (string, error) {
	if p.regions == nil {
		return text, nil
	}
	wanted := map[string]bool{}
	for _, region := range p.regions {
		wanted[strings.TrimPrefix(region, "!")] = region[0] != '!'
	}
	missing := slices.DeleteFunc(slices.Clone(p.regions), func(region string) bool { return region[0] == '!' || region[0] == '*' })
	outside, given := wanted["**"]
	if !given {
		outside = len(missing) == 0 && !wanted["*"]
	}
	var open []string
	var out strings.Builder
	selected := outside
	for line := range strings.Lines(text) {
		name, isEnd := markedRegion(line)
		if name == "" {
			if selected {
				out.WriteString(line)
			}
			continue
		}
		open = slices.DeleteFunc(open, func(region string) bool { return region == name })
		if !isEnd && len(open) < maxDepth {
			open = append(open, name)
			missing = slices.DeleteFunc(missing, func(region string) bool { return region == name })
		}
		selected = isSelected(open, wanted, outside)
	}
	if len(missing) > 0 {
		return "", fmt.Errorf("it has no region %q", missing[0])
	}
	return out.String(), nil
}

// isSelected reports whether a line within the open regions is included. The innermost region that the include names decides.
func isSelected(open []string, wanted map[string]bool, selected bool) bool {
	anyRegion, hasWildcard := wanted["*"]
	for i, region := range open {
		if value, named := wanted[region]; named {
			selected = value
		} else if hasWildcard && (i == 0 || selected) {
			selected = anyRegion
		}
	}
	return selected
}

var pythonDefinition = lazy.Regexp(`^\s*(?:class|def|async\s+def)\s+([\pL\pN_]+)`)

// cutObject finds a Python definition by its indentation.
func (p part) cutObject(text string) (string, error) {
	if p.object == "" {
		return text, nil
	}
	lines := slices.Collect(strings.Lines(text))
	for name := range strings.SplitSeq(p.object, ".") {
		at := -1
		for i, line := range lines {
			if !strings.Contains(line, name) {
				continue
			}
			groups := pythonDefinition().FindStringSubmatch(line)
			if groups != nil && groups[1] == name && (at < 0 || prose.Indent(line) < prose.Indent(lines[at])) {
				at = i
			}
		}
		if at < 0 {
			return "", fmt.Errorf("it does not define %s", p.object)
		}
		first := at
		for first > 0 && strings.HasPrefix(strings.TrimSpace(lines[first-1]), "@") {
			first--
		}
		lines = lines[first : at+blockLength(lines[at:])]
	}
	return strings.Join(lines, ""), nil
}

// blockLength returns how many lines belong to the Python statement in the first.
func blockLength(lines []string) int {
	length := 1
	inString := false
	for i, line := range lines {
		words := strings.TrimSpace(line)
		switch {
		case i == 0, words == "":
		case inString, prose.Indent(line) > prose.Indent(lines[0]), words[0] == ')':
			length = i + 1
		case words[0] != '#':
			return length
		}
		if (strings.Count(line, `"""`)+strings.Count(line, "'''"))%2 == 1 {
			inString = !inString
		}
	}
	return length
}
