package data

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/jq"
	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// A diffReport builds the answer of a diff from the items to show.
type diffReport struct {
	diffAnswer
	hasher           *hasher
	limit, valueSize int
}

type changedItem struct {
	Key     jsontext.Value `json:"key"`
	Count   int            `json:"count"`
	Changes []change       `json:"changes"`
}

// A change is one place at which two items differ. A side is left out if it has nothing there.
type change struct {
	Path string         `json:"path"`
	A    jsontext.Value `json:"a,omitzero"`
	B    jsontext.Value `json:"b,omitzero"`
}

// list returns the items at some positions, cut to size.
func (r *diffReport) list(items map[int]keyedItem, positions []int) []keyedItem {
	var list []keyedItem
	for _, position := range positions {
		list = append(list, keyedItem{r.compactCopy(items[position].Key), r.compactCopy(items[position].Item)})
	}
	return list
}

func (r *diffReport) addChanged(a, b keyedItem) {
	item := changedItem{Key: r.compactCopy(a.Key)}
	r.compare(&item, "", a.Item, b.Item)
	r.Changed = append(r.Changed, item)
}

// compare adds to item the places at which a and b differ. Either is nil if it is missing.
func (r *diffReport) compare(item *changedItem, path string, a, b jsontext.Value) {
	kind := a.Kind()
	if kind != b.Kind() || kind != jsontext.KindBeginObject && kind != jsontext.KindBeginArray {
		if a != nil && b != nil && r.hasher.sum(a) == r.hasher.sum(b) {
			return
		}
		item.Count++
		if len(item.Changes) < r.limit {
			item.Changes = append(item.Changes, change{"." + strings.TrimPrefix(path, "."), r.compactCopy(a), r.compactCopy(b)})
		}
		return
	}
	stepsA, inA := children(a)
	stepsB, inB := children(b)
	for _, step := range stepsA {
		if !bytes.Equal(inA[step], inB[step]) {
			r.compare(item, path+step, inA[step], inB[step])
		}
	}
	for _, step := range stepsB {
		if inA[step] == nil {
			r.compare(item, path+step, nil, inB[step])
		}
	}
}

// children returns the steps into a container, in order, and where each leads.
func children(v jsontext.Value) (steps []string, values map[string]jsontext.Value) {
	values = map[string]jsontext.Value{}
	for name, value := range rawjson.Children(v) {
		step := fmt.Sprintf("[%d]", len(steps))
		if name != nil {
			step = jq.Segment(string(rawjson.Unquote(name)))
		}
		if values[step] == nil {
			steps = append(steps, step)
		}
		values[step] = value
	}
	return steps, values
}

func (r *diffReport) compactCopy(v jsontext.Value) jsontext.Value {
	if v != nil {
		v = compactCopy(v, r.valueSize)
	}
	return v
}

func (r *diffReport) longest() int {
	n := max(len(r.Added), len(r.Removed), len(r.Changed))
	for _, item := range r.Changed {
		n = max(n, len(item.Changes))
	}
	return n
}

// first returns the answer with at most n entries in each list.
func (r *diffReport) first(n int) diffAnswer {
	answer := r.diffAnswer
	answer.Added = head(r.Added, n)
	answer.Removed = head(r.Removed, n)
	answer.Changed = nil
	cut := max(r.Counts.Added, r.Counts.Removed, r.Counts.Changed) > n
	for _, item := range head(r.Changed, n) {
		item.Changes = head(item.Changes, n)
		cut = cut || item.Count > n
		answer.Changed = append(answer.Changed, item)
	}
	if cut {
		answer.Note = fmt.Sprintf("Each list shows at most %d; raise limit or narrow expr for the rest.", n)
	}
	return answer
}

func head[T any](list []T, n int) []T { return list[:min(n, len(list))] }
