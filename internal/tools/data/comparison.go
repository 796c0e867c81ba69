package data

import (
	"encoding/binary"
	"fmt"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/jq"
	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// A comparison matches the items of two files.
type comparison struct {
	diffAnswer
	hasher           *hasher
	limit, valueSize int

	old []oldItem
	// next is the position after that of the latest match.
	next int
	// keys maps the hash of a key to the position of the first old item with it, or to noOldItem.
	keys    map[uint64]int
	repeats map[uint64][]int       // the positions of the further old items with a key
	pending map[int]jsontext.Value // the new forms of the changed items to show, by old position
}

type oldItem struct {
	hash    uint64 // of its key and its value
	matched bool
}

const noOldItem = -1

// The columns of an item's row. There is no key column if the call gave no key path.
const (
	hashColumn = iota
	keyColumn
)

// hashes returns the column that hashes each item, which is thus done on all cores.
func (c *comparison) hashes() *jq.Query {
	return jq.Computed(func(item jsontext.Value) []byte { return binary.LittleEndian.AppendUint64(nil, c.hasher.sum(item)) })
}

func hashOf(row jq.Row) uint64 { return binary.LittleEndian.Uint64(row.Columns[hashColumn][0]) }

// keyOf returns an item's key: its position if the call gave no key path, or an array if the path has several values.
func keyOf(position int, row jq.Row) jsontext.Value {
	if len(row.Columns) <= keyColumn {
		return strconv.AppendInt(nil, int64(position), 10)
	}
	if parts := orNull(row.Columns[keyColumn]); len(parts) == 1 {
		return parts[0]
	}
	return rawjson.Array(row.Columns[keyColumn])
}

func (c *comparison) hashKey(position int, row jq.Row) uint64 {
	key := keyOf(position, row)
	if key.Kind() == jsontext.KindNull {
		c.Counts.WithoutKey++
	}
	return c.hasher.sum(key)
}

func (c *comparison) addOld(position int, row jq.Row) {
	c.Counts.A++
	key := c.hashKey(position, row)
	c.old = append(c.old, oldItem{hash: c.hasher.mix(key, hashOf(row))})
	if _, repeated := c.keys[key]; repeated {
		c.Counts.Repeated++
		c.repeats[key] = append(c.repeats[key], position)
	} else {
		c.keys[key] = position
	}
}

// match returns the position of the first old item with the key that is still unmatched, or noOldItem.
func (c *comparison) match(key, hash uint64) int {
	// Most files keep their order, and a look into a large map misses the cache.
	if c.next < len(c.old) && c.old[c.next].hash == hash && !c.old[c.next].matched && len(c.repeats) == 0 {
		return c.next
	}
	position, known := c.keys[key]
	if !known {
		c.keys[key] = noOldItem
		return noOldItem
	}
	if position != noOldItem && !c.old[position].matched {
		return position
	}
	c.Counts.Repeated++
	further := c.repeats[key]
	if len(further) == 0 {
		return noOldItem
	}
	c.repeats[key] = further[1:]
	return further[0]
}

func (c *comparison) addNew(position int, row jq.Row) {
	c.Counts.B++
	key := c.hashKey(position, row)
	hash := c.hasher.mix(key, hashOf(row))
	old := c.match(key, hash)
	if old == noOldItem {
		c.Counts.Added++
		if len(c.Added) < c.limit {
			c.Added = append(c.Added, keyedItem{c.compactCopy(keyOf(position, row)), c.compactCopy(row.Value)})
		}
		return
	}
	c.old[old].matched = true
	c.next = old + 1
	if c.old[old].hash == hash {
		c.Counts.Unchanged++
		return
	}
	c.Counts.Changed++
	if len(c.pending) < c.limit {
		c.pending[old] = rawjson.Compact(row.Value)
	}
}

// oldToShow returns how many of the old items it takes to reach the last one that is shown.
func (c *comparison) oldToShow() (n int) {
	removed := 0
	for position := 0; position < len(c.old) && removed < c.limit; position++ {
		if !c.old[position].matched {
			removed++
			n = position + 1
		}
	}
	for position := range c.pending {
		n = max(n, position+1)
	}
	return n
}

func (c *comparison) showOld(position int, row jq.Row) {
	if changed := c.pending[position]; changed != nil {
		item := changedItem{Key: c.compactCopy(keyOf(position, row))}
		c.compare(&item, "", row.Value, changed)
		c.Changed = append(c.Changed, item)
	} else if position < len(c.old) && !c.old[position].matched && len(c.Removed) < c.limit {
		c.Removed = append(c.Removed, keyedItem{c.compactCopy(keyOf(position, row)), c.compactCopy(row.Value)})
	}
}

func (c *comparison) compactCopy(v jsontext.Value) jsontext.Value {
	if v != nil {
		v, _ = compactCopy(v, c.valueSize)
	}
	return v
}

func (c *comparison) longest() int {
	n := max(len(c.Added), len(c.Removed), len(c.Changed))
	for _, item := range c.Changed {
		n = max(n, len(item.Changes))
	}
	return n
}

// first returns the answer with at most n entries in each list.
func (c *comparison) first(n int) diffAnswer {
	answer := c.diffAnswer
	answer.Added = head(c.Added, n)
	answer.Removed = head(c.Removed, n)
	answer.Changed = nil
	cut := max(c.Counts.Added, c.Counts.Removed, c.Counts.Changed) > n
	for _, item := range head(c.Changed, n) {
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
