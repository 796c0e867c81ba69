package data

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"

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

// diffPasses is about how many passes over a file the slowest diff takes.
const diffPasses = 3

// diff reads both files side by side. It reads a file again only for items to show that it had no room to keep.
func (j job) diff(in diffInput) (string, error) {
	items, exprErr := compile("expr", in.Expr)
	key, keyErr := compilePath("key", in.Key)
	if err := cmp.Or(exprErr, keyErr); err != nil {
		return "", err
	}
	items = items.Items()
	var columns []*jq.Query
	if in.Key != "" {
		columns = append(columns, key)
	}
	c := newComparison(*cmp.Or(in.Limit, new(defaultLimit)))
	report := diffReport{hasher: c.hasher, limit: c.limit, valueSize: int(j.Budget) / 20}

	var errA, errB error
	nextOld, stop := iter.Pull(func(yield func(jq.Row) bool) {
		report.BrokenA, errA = j.streamWhile(in.FileA, items, columns, yield)
	})
	defer stop()
	report.BrokenB, errB = j.streamWhile(in.FileB, items, columns, func(row jq.Row) bool {
		c.addNew(row, nextOld)
		return errA == nil
	})
	if errB == nil {
		c.addRemainingOld(nextOld)
	}
	if err := cmp.Or(errA, errB); err != nil {
		return "", err
	}
	report.Counts = c.counts()
	if n := report.Counts.WithoutKey; n > 0 && n == report.Counts.A+report.Counts.B {
		return "", fmt.Errorf("key: no item has %s; json_schema shows the paths, and expr selects the items", in.Key)
	}

	removed := c.old.firstUnmatched(c.limit)
	added := c.new.firstUnmatched(c.limit)
	oldShown := slices.Concat(removed, slices.Collect(maps.Keys(c.shownChanges)))
	newShown := slices.Concat(added, slices.Collect(maps.Values(c.shownChanges)))
	if err := j.readAgain(in.FileA, items, columns, c.old.copies, oldShown); err != nil {
		return "", err
	}
	if err := j.readAgain(in.FileB, items, columns, c.new.copies, newShown); err != nil {
		return "", err
	}
	report.Removed = report.list(c.old.copies, removed)
	report.Added = report.list(c.new.copies, added)
	for _, position := range slices.Sorted(maps.Keys(c.shownChanges)) {
		report.addChanged(c.old.copies[position], c.new.copies[c.shownChanges[position]])
	}
	return fit(j, report.longest(), report.first)
}

// readAgain adds to copies the items at those of the positions that it lacks.
func (j job) readAgain(file string, items *jq.Query, columns []*jq.Query, copies map[int]keyedItem, positions []int) error {
	missing := slices.DeleteFunc(positions, func(position int) bool { return copies[position].Item != nil })
	if len(missing) == 0 {
		return nil
	}
	slices.Sort(missing)
	position := 0
	_, err := j.streamWhile(file, items, columns, func(row jq.Row) bool {
		if position == missing[0] {
			copies[position] = copyOf(position, row)
			missing = missing[1:]
		}
		position++
		return len(missing) > 0
	})
	if err == nil && len(missing) > 0 {
		return fmt.Errorf("%s changed while it was read; try again", file)
	}
	return err
}
