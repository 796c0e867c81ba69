package data

import (
	"cmp"
	"errors"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/jq"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/library"
)

const (
	defaultLimit     = 20
	defaultMaxString = 500
)

type queryInput struct {
	library.Argument
	File      string `json:"file" required:"true" doc:"A path from list_data_files"`
	Expr      string `json:"expr" doc:"jq; a leading path streams: $.orders[*] | select(.total > 100) | {id, total}. Default $[*]"`
	Limit     *int   `json:"limit" min:"0" doc:"Results to show (20)"`
	MaxString *int   `json:"max_string" min:"0" doc:"Characters shown of each string (500); 0 for all"`
}

type queryAnswer struct {
	Count   int              `json:"count"`
	Showing int              `json:"showing"`
	Broken  *jq.Broken       `json:"broken_lines,omitzero"`
	Results []jsontext.Value `json:"results"`
	Note    string           `json:"note,omitzero"`
}

func (j job) query(in queryInput) (string, error) {
	q, err := compile("expr", cmp.Or(in.Expr, "$[*]"))
	if err != nil {
		return "", err
	}
	if strings.HasPrefix(strings.TrimSpace(in.Expr), "$") {
		q = q.Listing()
	}
	page := page{limit: *cmp.Or(in.Limit, new(defaultLimit)), maxString: *cmp.Or(in.MaxString, new(defaultMaxString)), budget: int(j.Budget)}
	broken, err := j.stream(in.File, q.Bounded(j.largestValue()), nil, page.add)
	if errors.Is(err, jq.ErrTooLarge) { // A path in plain jq keeps jq's meaning for as long as it can.
		page.listed = true
		broken, err = j.stream(in.File, q.Listing().Bounded(j.largestValue()), nil, page.add)
	}
	if err != nil {
		return "", err
	}
	return fit(j, len(page.results), func(n int) queryAnswer {
		return queryAnswer{Count: page.count, Showing: n, Broken: broken, Results: page.results[:n], Note: page.note(n)}
	})
}

// A page counts all results and keeps those that may be shown.
type page struct {
	limit, maxString, budget int

	count, size                         int
	results                             []jsontext.Value
	clipped, shortened, clamped, listed bool
}

func (p *page) add(row jq.Row) {
	p.count++
	if len(p.results) == p.limit || p.budget > 0 && p.size > p.budget {
		return
	}
	value, clamped := rawjson.ClampNonFinite(row.Value)
	p.clamped = p.clamped || clamped
	if p.maxString > 0 {
		var clipped bool
		value, clipped = rawjson.ClipStrings(value, p.maxString)
		p.clipped = p.clipped || clipped
	}
	const frame = 1000 // characters for the rest of the answer
	preview := rawjson.Preview
	if row.IsAbridged {
		preview = rawjson.PreviewAgain
	}
	value = rawjson.Compact(value)
	shortened := false
	if p.budget > 0 {
		value, shortened = preview(value, max(p.budget-frame, p.budget/2))
	}
	p.results = append(p.results, value)
	p.size += len(value)
	p.shortened = p.shortened || shortened || row.IsAbridged
}

func (p *page) note(showing int) string {
	var notes []string
	if p.listed {
		notes = append(notes, "The array is too large for one result, so these are its items.")
	}
	switch {
	case showing < min(p.count, p.limit), p.shortened:
		notes = append(notes, "Shortened to fit: pick fewer fields, or go on with a slice such as $[100:].")
	case showing < p.count:
		notes = append(notes, "Raise limit or narrow expr for the rest.")
	}
	if p.clipped {
		notes = append(notes, "Raise max_string for whole strings.")
	}
	if p.clamped {
		notes = append(notes, "As in jq, NaN is shown as null and Infinity as the largest double; test for them with isnan and isinfinite.")
	}
	return strings.Join(notes, " ")
}
