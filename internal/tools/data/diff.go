package data

import (
	"cmp"
	"fmt"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/jq"
	"github.com/apishelf/apishelf/internal/library"
)

type diffInput struct {
	library.Argument
	FileA string `json:"file_a" required:"true" doc:"The old file"`
	FileB string `json:"file_b" required:"true" doc:"The new file"`
	Expr  string `json:"expr" doc:"jq for the items of each: $.orders[*]. Default: the array's items, or the whole object"`
	Key   string `json:"key" doc:"Path that identifies an item: .id. Default: its position"`
	Limit *int   `json:"limit" min:"0" doc:"Differences to show of each kind (20)"`
}

type diffCounts struct {
	A         int `json:"a"`
	B         int `json:"b"`
	Added     int `json:"added"`
	Removed   int `json:"removed"`
	Changed   int `json:"changed"`
	Unchanged int `json:"unchanged"`
	// Repeated items have the key of an earlier one in their file. They are matched in order.
	Repeated   int `json:"repeated_keys,omitzero"`
	WithoutKey int `json:"without_key,omitzero"`
}

type diffAnswer struct {
	Counts  diffCounts    `json:"counts"`
	BrokenA *jq.Broken    `json:"broken_lines_a,omitzero"`
	BrokenB *jq.Broken    `json:"broken_lines_b,omitzero"`
	Added   []keyedItem   `json:"added,omitempty"`
	Removed []keyedItem   `json:"removed,omitempty"`
	Changed []changedItem `json:"changed,omitempty"`
	Note    string        `json:"note,omitzero"`
}

type keyedItem struct {
	Key  jsontext.Value `json:"key"`
	Item jsontext.Value `json:"item"`
}

// diffPasses is how often diff reads a file.
const diffPasses = 3

// diff keeps only a hash of each item in memory. It reads the old file, then the new one, and then
// the old one again for the few items that it shows.
func (j job) diff(in diffInput) (string, error) {
	items, exprErr := compile("expr", in.Expr)
	key, keyErr := compilePath("key", in.Key)
	if err := cmp.Or(exprErr, keyErr); err != nil {
		return "", err
	}
	c := comparison{hasher: newHasher(), limit: *cmp.Or(in.Limit, new(defaultLimit)), valueSize: int(j.Budget) / 20}
	c.keys = map[uint64]int{}
	c.repeats = map[uint64][]int{}
	c.pending = map[int]jsontext.Value{}
	columns := []*jq.Query{hashColumn: c.hashes()}
	if in.Key != "" {
		columns = append(columns, key)
	}
	items = items.Items()
	pass := func(file string, visit func(position int, row jq.Row)) (*jq.Broken, error) {
		position := 0
		return j.stream(file, items, columns, func(row jq.Row) {
			visit(position, row)
			position++
		})
	}
	var err error
	c.BrokenA, err = pass(in.FileA, c.addOld)
	if err != nil {
		return "", err
	}
	c.BrokenB, err = pass(in.FileB, c.addNew)
	if err != nil {
		return "", err
	}
	if n := c.Counts.WithoutKey; n > 0 && n == c.Counts.A+c.Counts.B {
		return "", fmt.Errorf("key: no item has %s; json_schema shows the paths, and expr selects the items", in.Key)
	}
	c.Counts.Removed = c.Counts.A - c.Counts.Changed - c.Counts.Unchanged
	if n := c.oldToShow(); n > 0 {
		items = items.Head(n)
		columns[hashColumn] = jq.Computed(func(jsontext.Value) []byte { return nil }) // They are not needed again.
		_, err = pass(in.FileA, c.showOld)
		if err != nil {
			return "", err
		}
	}
	return fit(j, c.longest(), c.first)
}
