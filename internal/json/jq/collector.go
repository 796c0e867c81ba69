package jq

import (
	"errors"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/itchyny/gojq"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// errEnough stops the input early, once an aggregation has all the outputs that it needs.
var errEnough = errors.New("enough outputs")

// A collector holds the outputs that an aggregation still needs.
type collector struct {
	count int
	size  int // the bytes of all that was ever kept
	kept  []collected
	// cutoff is the sort key of the worst output that the last trim kept.
	cutoff any
}

type collected struct {
	value jsontext.Value
	key   any
}

func (c *collector) collect(a *aggregation, b *batch) error {
	for _, row := range b.spans {
		c.count++
		if a.count {
			continue
		}
		value := b.out[row.from]
		key := any(nil)
		if a.sorted {
			key, _ = decode(value, 1)
			if c.missesCutoff(a, key) {
				continue
			}
		}
		c.kept = append(c.kept, collected{slices.Clone(value), key})
		c.size += len(value)
		switch wanted := a.first + a.last; {
		case c.count == a.first && !a.sorted:
			return errEnough
		case wanted > 0 && len(c.kept) == 2*wanted:
			c.trim(a)
		}
	}
	return nil
}

// missesCutoff reports whether an output sorts too badly to be kept. Ties go as in a stable sort.
func (c *collector) missesCutoff(a *aggregation, key any) bool {
	return c.cutoff != nil && (gojq.Compare(key, c.cutoff) < 0) == (a.last > 0)
}

func (c *collector) trim(a *aggregation) {
	if a.sorted {
		slices.SortStableFunc(c.kept, func(x, y collected) int { return gojq.Compare(x.key, y.key) })
	}
	if a.last > 0 {
		c.kept = slices.Delete(c.kept, 0, len(c.kept)-a.last)
		c.cutoff = c.kept[0].key
	} else {
		c.kept = c.kept[:a.first]
		c.cutoff = c.kept[a.first-1].key
	}
}

// result returns the outputs as an array, or their number, and releases them.
func (c *collector) result(a *aggregation) jsontext.Value {
	if a.count {
		return strconv.AppendInt(nil, int64(c.count), 10)
	}
	values := make([]jsontext.Value, len(c.kept))
	for i, output := range c.kept {
		values[i] = output.value
	}
	c.kept = nil
	return rawjson.Array(values)
}
