package data

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/jq"
	"github.com/apishelf/apishelf/internal/json/rawjson"
)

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

// compare adds to item the places at which a and b differ. Either is nil if it is missing.
func (c *comparison) compare(item *changedItem, path string, a, b jsontext.Value) {
	kind := a.Kind()
	if kind != b.Kind() || kind != jsontext.KindBeginObject && kind != jsontext.KindBeginArray {
		if a != nil && b != nil && c.hasher.sum(a) == c.hasher.sum(b) {
			return
		}
		item.Count++
		if len(item.Changes) < c.limit {
			item.Changes = append(item.Changes, change{"." + strings.TrimPrefix(path, "."), c.compactCopy(a), c.compactCopy(b)})
		}
		return
	}
	stepsA, inA := children(a)
	stepsB, inB := children(b)
	for _, step := range stepsA {
		if !bytes.Equal(inA[step], inB[step]) {
			c.compare(item, path+step, inA[step], inB[step])
		}
	}
	for _, step := range stepsB {
		if inA[step] == nil {
			c.compare(item, path+step, nil, inB[step])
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
