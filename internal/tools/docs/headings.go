package docs

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/apishelf/apishelf/internal/text/subset"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/tools/docs/outline"
)

// outermost drops the chapters that are repeated, or are part of another one in the list.
func outermost(chapters []chapter) []chapter {
	type span struct{ from, to int }
	spans := make([]span, len(chapters))
	for i, c := range chapters {
		spans[i].from, spans[i].to = c.span()
	}
	var kept []chapter
	for i, s := range spans {
		within := func(other span) bool { return other != s && other.from <= s.from && s.to <= other.to }
		if slices.Index(spans, s) == i && !slices.ContainsFunc(spans, within) {
			kept = append(kept, chapters[i])
		}
	}
	return kept
}

// findChapters returns the chapters that a label, a heading, a term, an anchor or "Parent > Heading" names.
func findChapters(page *outline.Page, name string) []chapter {
	name = strings.TrimSpace(name)
	all := chaptersOf(page)
	labelled := findLabel(all, name)
	if len(labelled) > 0 && strings.Contains(name, breadcrumbSeparator) {
		return labelled
	}
	found := findHeading(all, name)
	for _, c := range labelled {
		if !slices.Contains(found, c) {
			found = append(found, c)
		}
	}
	return found
}

// findLabel returns the chapter that a search shows under a label, or all namesakes if its number is left out.
func findLabel(all []chapter, label string) []chapter {
	named := func(name string) []chapter { return subset.Of(all, func(c chapter) bool { return c.name() == name }) }
	if at := strings.LastIndexByte(label, '('); at >= 0 {
		var number, count int
		_, err := fmt.Sscanf(label[at:], "(%d of %d)", &number, &count)
		if namesakes := named(strings.TrimSpace(label[:at])); err == nil && count == len(namesakes) && 0 < number && number <= count {
			return namesakes[number-1 : number]
		}
	}
	return named(label)
}

// findHeading tries comparisons from strict to loose, and stops at the first with a match.
func findHeading(all []chapter, name string) []chapter {
	page := all[0].page
	isAnchor := strings.HasPrefix(name, "#") && !strings.Contains(name, " ") || strings.HasPrefix(name, "{#")
	id := anchorOf(name)
	name = strings.TrimSpace(strings.TrimLeft(name, "#"))
	plain := page.Plain(name)
	loose := headingKey(name)
	breadcrumb := strings.Split(name, breadcrumbSeparator)
	hasID := func(c chapter) bool {
		return c.term == noTerm && slices.ContainsFunc(page.Sections[c.section].IDs, func(own string) bool { return strings.EqualFold(own, id) })
	}
	for _, named := range []func(c chapter) bool{
		func(c chapter) bool { return isAnchor && hasID(c) },
		func(c chapter) bool {
			return c.section > 0 && c.term == noTerm && (strings.EqualFold(c.heading(), name) || strings.EqualFold(c.heading(), plain))
		},
		func(c chapter) bool { return len(breadcrumb) > 1 && matchesBreadcrumb(c.breadcrumb(), breadcrumb) },
		hasID,
		func(c chapter) bool { return c != all[0] && loose != "" && headingKey(c.heading()) == loose },
		// "connect" finds "connect(url, options)", and "Setup" finds "2.1 Setup".
		func(c chapter) bool {
			heading, _, _ := strings.Cut(c.heading(), "(")
			return c != all[0] && loose != "" && strings.TrimLeftFunc(headingKey(heading), unicode.IsDigit) == loose
		},
		func(c chapter) bool { return c == all[0] && loose != "" && headingKey(page.Title) == loose },
	} {
		if found := subset.Of(all, named); len(found) > 0 {
			return found
		}
	}
	return findRepeat(all, name)
}

// anchorOf returns the id in "setup", "#setup", "First steps {#setup}" or "guide.html#setup".
func anchorOf(name string) string {
	return strings.TrimRight(name[strings.LastIndexByte(name, '#')+1:], " }")
}

// findRepeat follows the anchor of a repeated heading: sites call the second "Example" example-1 or example_1.
func findRepeat(all []chapter, anchor string) []chapter {
	at := strings.LastIndexAny(anchor, "-_")
	repeat, err := strconv.Atoi(anchor[at+1:])
	if at <= 0 || err != nil || repeat < 1 {
		return nil
	}
	key := headingKey(anchor[:at])
	namesakes := subset.Of(all[1:], func(c chapter) bool { return c.term == noTerm && headingKey(c.heading()) == key })
	if repeat >= len(namesakes) {
		return nil
	}
	return namesakes[repeat : repeat+1]
}

// matchesBreadcrumb reports whether wanted ends with the last heading of breadcrumb, and its other headings
// appear there in the same order. So "A > C" matches "A > B > C".
func matchesBreadcrumb(breadcrumb, wanted []string) bool {
	for i, heading := range slices.Backward(breadcrumb) {
		if last := len(wanted) - 1; last >= 0 && headingKey(heading) == headingKey(wanted[last]) {
			wanted = wanted[:last]
		} else if i == len(breadcrumb)-1 {
			return false
		}
	}
	return len(wanted) == 0
}

// headingKey reduces a heading and its anchor to the same text.
func headingKey(heading string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, looseKey(heading))
}

func headingHint(page *outline.Page, name string) string {
	var headings []string
	for _, c := range chaptersOf(page)[1:] {
		headings = append(headings, c.heading())
	}
	return cmp.Or(suggest.Hint(name, headings), "; it has none, so use read_doc_file")
}
