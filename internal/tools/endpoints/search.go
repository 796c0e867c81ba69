package endpoints

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/openapi/render"
	"github.com/apishelf/apishelf/internal/openapi/search"
	"github.com/apishelf/apishelf/internal/text/cores"
	"github.com/apishelf/apishelf/internal/tool"
)

const (
	hitsPerSearch = 10
	// hitsPerLine is for a query of several lines, which may have up to mostLines.
	hitsPerLine = 3
	mostLines   = 20
)

// SearchSpec returns the tool search_spec.
func (b *Browser) SearchSpec() tool.Tool {
	type input struct {
		Query string `json:"query" required:"true" doc:"Such as \"cancel an order\"; each line is a search"`
		ScopeArgs
		filter
		tool.PageArgs
	}
	def := b.Define("search_spec", "Find endpoints by task, keywords or field name. The first hit shows its inputs.")
	return Reading(b, def, func(in input, apis []*Index, out render.Output) (string, error) {
		queries, err := splitQuery(in.Query)
		if err != nil {
			return "", err
		}
		accepts, err := in.accepts(apis)
		if err != nil {
			return "", err
		}
		limit := b.limit(in.PageArgs, hitsPerSearch)
		if len(queries) > 1 {
			limit = *cmp.Or(in.Limit, new(hitsPerLine))
		}
		opts := search.Options{Filter: accepts}
		if limit > 0 {
			opts.Limit = max(in.Offset+limit, 0) // An overflow asks for all.
		}
		otherwise := out.Audience.Say(b.Prefixed("browse with $analyze_tags"), "see the tags with 'apishelf show SPEC'")
		var searches []render.Search
		for _, query := range queries {
			found := searchAll(apis, query, opts, len(queries) > 1)
			if found.Total == 0 {
				found.Note = fmt.Sprintf("no endpoints match %.100q; try other words, or %s", query, otherwise)
			}
			searches = append(searches, found)
		}
		return render.Hits(searches, tool.List{Offset: in.Offset, Limit: limit}, in.Limit == nil && b.Limit == nil, out)
	})
}

// splitQuery returns the lines of a query that are not blank.
func splitQuery(query string) ([]string, error) {
	var lines []string
	for line := range strings.Lines(query) {
		if line := strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	switch {
	case len(lines) == 0:
		return nil, errors.New(`query: is empty; say what you want to do, as in "list open orders"`)
	case len(lines) > mostLines:
		return nil, fmt.Errorf("query: has %d lines, and each is a search; send at most %d", len(lines), mostLines)
	}
	return lines, nil
}

// searchAll merges the hits of several specs. If labelled is set, each hit names its query.
func searchAll(apis []*Index, query string, opts search.Options, labelled bool) render.Search {
	result := render.Search{Query: query}
	var hits []hit
	var unknown [][]search.Unknown
	bySpec := make([]search.Result, len(apis))
	cores.Each(len(apis), func(i int) { bySpec[i] = apis[i].finder.Search(query, opts) })
	for i, a := range apis {
		found := bySpec[i]
		result.Total += found.Total
		unknown = append(unknown, found.Unknown)
		for _, h := range found.Hits {
			hits = append(hits, hit{a, h})
		}
	}
	if len(hits) == 0 {
		return result
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.Score, a.Score) })
	result.Note = noteOnUnknown(unknown, slices.Index(apis, hits[0].api))
	result.Entry = func(i int) render.Entry {
		h := hits[i]
		entry := h.entry(h.api.finder.Needs(h.Operation))
		if i == 0 {
			entry.Inputs = render.Inputs(h.Operation, h.api.supplier(h.Operation), query)
			entry.Returns = render.Returns(h.Operation)
		}
		if labelled {
			entry.Query = query
		}
		return entry
	}
	return result
}

// noteOnUnknown names the main words of a query that none of the specs has, with what the spec of the best hit
// took them for.
func noteOnUnknown(bySpec [][]search.Unknown, best int) string {
	const mostWords = 3
	var words []string
	for _, u := range bySpec[best] {
		isKnown := slices.ContainsFunc(bySpec, func(others []search.Unknown) bool {
			return !slices.ContainsFunc(others, func(other search.Unknown) bool { return other.Word == u.Word })
		})
		switch {
		case isKnown || len(words) == mostWords:
		case u.ReadAs != "":
			words = append(words, fmt.Sprintf("%.40q (read as %.40q)", u.Word, u.ReadAs))
		default:
			words = append(words, fmt.Sprintf("%.40q", u.Word))
		}
	}
	if len(words) == 0 {
		return ""
	}
	return "nothing matches " + strings.Join(words, " or ") + ", so these may not be what you want"
}
