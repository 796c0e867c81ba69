package data

import (
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// fit returns as JSON the answer with the most entries, up to total, that is within the budget.
func fit[Answer any](j job, total int, answer func(n int) Answer) (result string, err error) {
	whole := struct {
		Answer Answer `json:",embed"`
		Stale  string `json:"stale,omitzero"`
	}{Stale: j.Stale}
	result = j.Budget.Most(total, func(n int) string {
		var text []byte
		whole.Answer = answer(n)
		// What was read from a file is passed on as it is, repeated names included.
		text, err = rawjson.Marshal(whole)
		return string(text)
	})
	return result, err
}

// compactCopy returns a compact copy of v, cut to size characters unless size is 0.
// The copy is JSON, so NaN becomes "NaN".
func compactCopy(v jsontext.Value, size int) jsontext.Value {
	v, _ = rawjson.QuoteNonFinite(rawjson.Compact(v))
	if size > 0 {
		v, _ = rawjson.Preview(v, size)
	}
	return v
}
