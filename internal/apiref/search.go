package apiref

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/apiref/model"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/prose"
	"github.com/apishelf/apishelf/internal/search"
	"github.com/apishelf/apishelf/internal/tool"
)

const hitsPerAnswer = 10

// A ranking is a word index of every symbol.
type ranking struct {
	index *search.Index
	items []item // by document
}

func (c *catalog) rank() *ranking {
	r := &ranking{}
	builder := search.NewBuilder(
		search.Field{Weight: 2.5, Cover: 0.3}, // name
		search.Field{Weight: 1.5, Cover: 0.2}, // the type of a member
		search.Field{Weight: 1},               // package and namespace
		search.Field{Weight: 2},               // first sentence
		search.Field{Weight: 0.3},             // signatures and the rest of the comments
	)
	c.each(func(it item) {
		var rest strings.Builder
		for _, decl := range it.Decls {
			doc := c.doc(it, decl)
			rest.WriteString(decl.Signature + " " + doc.Text + " ")
			for _, n := range doc.Notes {
				if n.Label != model.Example && n.Label != inheritedLabel {
					rest.WriteString(n.Text + " ")
				}
			}
		}
		owner := ""
		if it.owner != nil {
			owner = it.owner.Name
		}
		builder.Add(it.Name, owner, it.pkg.Name+" "+it.top().Namespace, c.summary(it, it.main()), rest.String())
		r.items = append(r.items, it)
	})
	r.index = builder.Build()
	return r
}

func (c *catalog) search(ctx context.Context, in searchInput) (string, error) {
	query := strings.TrimSpace(in.Query)
	if query == "" {
		return "", errors.New("query: give words, a name or a pattern")
	}
	inside, err := c.within(in.Package)
	if err != nil {
		return "", err
	}
	var found []item
	total, how := 0, " with some of the words, best first"
	expr := namePattern(query)
	if expr == nil {
		found, total = c.ranking().search(query, inside, in.Offset)
		expr, _ = regexp.Compile("(?i)" + regexp.QuoteMeta(query)) // it may be a part of a word
	}
	if total == 0 && expr != nil {
		found = c.matching(expr, inside)
		total, how = len(found), " with such a name"
	}
	list := tool.List{Head: prose.Count(total, "symbol") + how, Foot: library.Warnings(c.problems), Offset: in.Offset, Total: total}
	if total == 0 {
		list.Head = "No matches; try other words, or get_api_index"
	}
	found = found[min(in.Offset, len(found)):]
	for _, it := range found[:min(len(found), hitsPerAnswer)] {
		list.Items = append(list.Items, fmt.Sprintf("%s %s%s", it.Kind, c.located(it), c.summary(it, it.main())))
	}
	return tool.RequestFrom(ctx).Budget.List(list)
}

// search returns the best items, enough for one answer from offset on, and how many match.
func (r *ranking) search(query string, inside func(item) bool, offset int) (best []item, total int) {
	name, _ := parseName(query)
	result := r.index.Search(query, search.Options{
		Limit:  min(offset, len(r.items)) + hitsPerAnswer,
		Filter: func(doc int) bool { return inside(r.items[doc]) },
		Prior:  func(doc int) float64 { return prior(r.items[doc], lastName(name)) },
	})
	for _, hit := range result.Hits {
		best = append(best, r.items[hit.Doc])
	}
	return best, result.Total
}

// prior favours the very name that was asked for, and what a package offers first.
func prior(it item, name string) float64 {
	factor := 1.0
	if strings.EqualFold(it.Name, name) {
		factor *= 1.3
	}
	switch {
	case it.owner == nil:
		factor *= 1.15
	case it.Kind == model.Constructor, strings.Contains(it.Name, "."): // these repeat what their type or interface says
		factor *= 0.7
	}
	if it.Decls[0].Doc.Text == "" {
		factor *= 0.9
	}
	if isInternal(it.pkg) {
		factor *= 0.7
	}
	return factor
}

// namePattern compiles a query that is a regular expression, or names with the wildcards * and ?.
// It returns nil for any other query.
func namePattern(query string) *regexp.Regexp {
	if !strings.ContainsAny(query, `|*?^$\`) && !strings.Contains(query, ".+") || strings.Contains(query, " ") && !strings.Contains(query, "|") {
		return nil
	}
	if strings.ContainsAny(query, "*?") && !strings.ContainsAny(query, `^$\[(+`) && !strings.Contains(query, ".*") {
		query = `(^|\.)(` + strings.NewReplacer("*", `[^.]*`, "?", `[^.]`, ".", `\.`, " ", "").Replace(query) + `)$`
	}
	expr, _ := regexp.Compile("(?i)" + query)
	return expr
}

// matching returns the items whose name expr matches, top-level ones first. A
// member also matches as "Type.Member", unless the type's name alone does.
func (c *catalog) matching(expr *regexp.Regexp, inside func(item) bool) []item {
	var symbols, members []item
	ownerMatches := false
	c.each(func(it item) {
		switch {
		case !inside(it):
		case it.owner == nil:
			if ownerMatches = expr.MatchString(it.Name); ownerMatches {
				symbols = append(symbols, it)
			}
		case expr.MatchString(it.Name), !ownerMatches && expr.MatchString(it.owner.Name+"."+it.Name):
			members = append(members, it)
		}
	})
	return slices.Concat(symbols, members)
}
