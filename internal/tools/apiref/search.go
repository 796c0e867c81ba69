package apiref

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/wildcard"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/apiref/model"
)

const hitsPerAnswer = 10

// A searchArea is the part of one library that a search covers.
type searchArea struct {
	*catalog
	// label starts the line of each hit, if the search covers several libraries.
	label  string
	inside scopeTest
}

// A hit is a symbol that a search found.
type hit struct {
	item
	area  *searchArea
	score float64
	// excerpt, if set, returns about width bytes of the comment around what matched, or nothing.
	excerpt func(width int) string
}

// A strategy is one way to read a query.
type strategy struct {
	// how ends the first line of the answer.
	how string
	// find returns at least the hits that the answer can show, and how many there are.
	find func(*searchArea) (hits []hit, total int)
}

func searchAPI(ctx context.Context, libraries []library.Searched[catalog], in searchInput) (string, error) {
	query := strings.TrimSpace(in.Query)
	if query == "" {
		return "", errors.New("query: give words, a name or a pattern")
	}
	areas, err := searchAreas(libraries, in.Package)
	if err != nil {
		return "", err
	}
	var found []hit
	total := 0
	head := "No matches; try other words, or get_api_index"
	for _, s := range strategiesFor(query, areas, in.Offset) {
		for _, area := range areas {
			hits, count := s.find(area)
			found = append(found, hits...)
			total += count
		}
		if total > 0 {
			head = prose.Count(total, "symbol") + s.how
			break
		}
	}
	slices.SortStableFunc(found, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	found = found[min(in.Offset, len(found)):]
	var problems []error
	for _, area := range areas {
		for _, problem := range area.problems {
			problems = append(problems, fmt.Errorf("%s%w", area.label, problem))
		}
	}
	lines := hitLines(found[:min(len(found), hitsPerAnswer)])
	return tool.List{Total: total, Offset: in.Offset}.Lines(tool.RequestFrom(ctx), head, lines, library.Warnings(problems))
}

// searchAreas leaves out the libraries that lack the package, unless all do.
func searchAreas(libraries []library.Searched[catalog], pkg string) ([]*searchArea, error) {
	var areas []*searchArea
	var misses []error
	for _, lib := range libraries {
		area := &searchArea{catalog: lib.Value, label: library.Label(lib.Library)}
		var err error
		area.inside, err = area.scopeFilter(pkg)
		if err != nil {
			misses = append(misses, fmt.Errorf("%s%w", area.label, err))
		} else {
			areas = append(areas, area)
		}
	}
	if len(areas) == 0 {
		return nil, errors.Join(misses...)
	}
	return areas, nil
}

// strategiesFor returns the readings of a query, of which the first that finds something counts.
func strategiesFor(query string, areas []*searchArea, offset int) []strategy {
	inComments := func(text string) strategy {
		return strategy{" with that text in a comment", func(a *searchArea) ([]hit, int) { return a.mentioning(text) }}
	}
	named := func(expr *regexp.Regexp) strategy {
		return strategy{" with such a name", func(a *searchArea) ([]hit, int) { return a.matching(expr) }}
	}
	if len(query) > 2 && strings.HasPrefix(query, `"`) && strings.HasSuffix(query, `"`) {
		return []strategy{inComments(query[1 : len(query)-1])}
	}
	var strategies []strategy
	pattern := namePattern(query)
	if pattern != nil {
		strategies = append(strategies, named(pattern))
	}
	if isNotation(query) {
		strategies = append(strategies, inComments(query))
	}
	// A name such as $ZodError only looks like a pattern.
	if pattern == nil || !strings.ContainsAny(strings.TrimLeft(query, "$*"), `|*?^$\+`) {
		ranked := func(a *searchArea) ([]hit, int) { return a.ranking().search(query, a, areas, offset) }
		strategies = append(strategies, strategy{" with some of the words, best first", ranked})
	}
	if part, err := regexp.Compile("(?i)" + regexp.QuoteMeta(query)); err == nil {
		strategies = append(strategies, named(part))
	}
	return strategies
}

// isNotation reports whether a query is signs rather than words, as %#v and 15:04 are.
func isNotation(query string) bool {
	isSign := func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSymbol(r) }
	words := strings.FieldsFunc(query, func(r rune) bool { return !unicode.IsLetter(r) })
	return strings.ContainsFunc(query, isSign) && !slices.ContainsFunc(words, func(word string) bool { return len(word) > 1 })
}

// hitLines writes each hit, with its excerpt below it. The first excerpt is long, as it may be the answer.
func hitLines(hits []hit) (lines []string) {
	shown := map[string]bool{"": true}
	for i, h := range hits {
		line := fmt.Sprintf("%s%s %s%s%s", h.area.label, h.Kind, h.area.displayName(h.item), h.also(), h.area.summary(h.item, h.mainOverload()))
		width := excerptChars
		if i == 0 {
			width = longestPassage
		}
		if h.excerpt != nil {
			excerpt := h.excerpt(width)
			if !shown[excerpt] {
				line += "\n  " + strings.ReplaceAll(excerpt, "\n", "\n  ")
			}
			shown[excerpt] = true
		}
		lines = append(lines, line)
	}
	return lines
}

// namePattern compiles a query that is a regular expression, or names with the wildcards * and ?.
// It returns nil for any other query.
func namePattern(query string) *regexp.Regexp {
	if !strings.ContainsAny(query, `|*?^$\`) && !strings.Contains(query, ".+") || strings.Contains(query, " ") && !strings.Contains(query, "|") {
		return nil
	}
	if strings.ContainsAny(query, "*?") && !strings.ContainsAny(query, `^$\[(+`) && !strings.Contains(query, ".*") {
		query = `(^|\.)(` + wildcard.Expr(query, `[^.]`, `\|`, "|", " ", "") + `)$`
	}
	expr, _ := regexp.Compile("(?i)" + query)
	return expr
}

// matching returns the items with a name that expr matches: public ones first, and of those the top-level
// ones. A member also matches as "Type.Member", unless the type's name alone does.
func (a *searchArea) matching(expr *regexp.Regexp) (hits []hit, total int) {
	ownerMatches := false
	var previous item // the last top-level hit
	a.each(func(it item) {
		if !a.inside.has(it) {
			return
		}
		matches := expr.MatchString(it.Name) || slices.ContainsFunc(it.otherNames(), expr.MatchString)
		if it.owner == nil {
			ownerMatches = matches
		} else if !matches && !ownerMatches {
			matches = expr.MatchString(it.owner.Name + "." + it.Name)
		}
		if !matches || it.sharesName(previous) {
			return
		}
		hits = append(hits, hit{item: it, area: a, score: it.standing()})
		if it.owner == nil {
			previous = it
		}
	})
	return hits, len(hits)
}

// mentioning returns the items whose comments have a text, in the same letter case. The symbols of a group
// share a comment, which counts for the first.
func (a *searchArea) mentioning(text string) (hits []hit, total int) {
	seen := map[string]bool{}
	a.each(func(it item) {
		for _, comment := range a.comments(it) {
			at := strings.Index(comment, text)
			if at < 0 || seen[comment] || !a.inside.has(it) {
				continue
			}
			seen[comment] = true
			excerpt := func(width int) string { return excerptAt(comment, at, width) }
			often := 1 - 1/float64(strings.Count(comment, text))
			hits = append(hits, hit{item: it, area: a, score: it.standing() + often, excerpt: excerpt})
			return
		}
	})
	return hits, len(hits)
}

// standing orders hits that match equally well.
func (it item) standing() float64 {
	score := 0.0
	if it.isPublic() {
		score += 2
	}
	if it.owner == nil {
		score++
	}
	return score
}

// sharesName reports whether two TypeScript declarations are one symbol to a reader, as an interface and a
// variable of one name are. The reader of TypeDoc lists them one after the other.
func (it item) sharesName(other item) bool {
	return it.pkg == other.pkg && it.pkg.Language == model.TypeScript && it.owner == nil && other.owner == nil &&
		it.Kind != model.Overview && other.Kind != model.Overview && it.Namespace == other.Namespace && it.Name == other.Name
}
