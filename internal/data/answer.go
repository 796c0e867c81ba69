package data

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/jsonq"
	"github.com/apishelf/apishelf/internal/tool"
)

// fit returns as JSON the answer with the most entries, up to total, that is within the budget.
func fit[Answer any](budget tool.Budget, total int, answer func(n int) Answer) (result tool.Result, err error) {
	result.Text = budget.Most(total, func(n int) string {
		var text []byte
		// What was read from a file is passed on as it is, repeated names included.
		text, err = json.Marshal(answer(n), json.Deterministic(true), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
		return string(text)
	})
	return result, err
}

// keep returns a compact copy of v of at most size characters, if that is not 0, and whether it is shortened.
func keep(v jsontext.Value, size int) (jsontext.Value, bool) {
	if size == 0 {
		return jsonq.Compact(v), false
	}
	return jsonq.Preview(v, size)
}
