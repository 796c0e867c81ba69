package data

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/jq"
	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// A comparison matches the items of two files as both are read. Most files keep their order, so two items usually
// arrive together and are compared byte by byte. Any other item waits for its match as a hash.
type comparison struct {
	hasher   *hasher
	limit    int
	old, new side

	changed, unchanged, withoutKey int
	// matchedKeys are the hashes of the keys of the pairs. There are none if items are matched by position.
	matchedKeys []uint64
	// shownChanges maps the old positions of the first changed items to their new ones.
	shownChanges map[int]int
}

// A side is what a comparison holds of one file.
type side struct {
	count int
	// waiting has, by the hash of a key, the first unmatched item with it, and behind the further ones.
	waiting map[uint64]waitingItem
	behind  map[uint64][]waitingItem
	// copies are the items that may be shown, by position. Those of waiting items take copiedBytes.
	copies      map[int]keyedItem
	copiedBytes int
}

// maxCopiedBytes bounds the copies of the waiting items of one file.
const maxCopiedBytes = 2 << 20

type waitingItem struct {
	position int
	hash     uint64
}

// An arrival is the item that a file has just given.
type arrival struct {
	jq.Row
	position int
	// key is the hash of the item's key, or its position if the call gave no key path.
	key uint64
}

func newComparison(limit int) *comparison {
	c := &comparison{hasher: newHasher(), limit: limit, shownChanges: map[int]int{}}
	for _, s := range []*side{&c.old, &c.new} {
		s.waiting = map[uint64]waitingItem{}
		s.behind = map[uint64][]waitingItem{}
		s.copies = map[int]keyedItem{}
	}
	return c
}

// keyOf returns an item's key: its position if the call gave no key path, or an array if the path has several values.
func keyOf(position int, row jq.Row) jsontext.Value {
	if len(row.Columns) == 0 {
		return strconv.AppendInt(nil, int64(position), 10)
	}
	if parts := orNull(row.Columns[0]); len(parts) == 1 {
		return parts[0]
	}
	return rawjson.Array(row.Columns[0])
}

func copyOf(position int, row jq.Row) keyedItem {
	return keyedItem{slices.Clone(keyOf(position, row)), slices.Clone(row.Value)}
}

func (c *comparison) arrive(s *side, row jq.Row) arrival {
	item := arrival{row, s.count, uint64(s.count)} //nolint:gosec // a count
	s.count++
	if len(row.Columns) > 0 {
		key := keyOf(item.position, row)
		if key[0] == 'n' {
			c.withoutKey++
		}
		item.key = c.hasher.sum(key)
	}
	return item
}

// addNew takes the next item of the new file, and as many of the old file as keep the two in step.
func (c *comparison) addNew(row jq.Row, nextOld func() (jq.Row, bool)) {
	b := c.arrive(&c.new, row)
	if c.matchWaiting(&c.new, b, &c.old) {
		return
	}
	for oldRow, ok := nextOld(); ok; oldRow, ok = nextOld() {
		a := c.arrive(&c.old, oldRow)
		if c.matchWaiting(&c.old, a, &c.new) {
			continue
		}
		if a.key == b.key {
			isSame := bytes.Equal(a.Value, b.Value) || c.hasher.sum(a.Value) == c.hasher.sum(b.Value)
			if c.countPair(&a, isSame) {
				c.shownChanges[a.position] = b.position
				c.old.copies[a.position] = copyOf(a.position, a.Row)
				c.new.copies[b.position] = copyOf(b.position, b.Row)
			}
			return
		}
		c.wait(&c.old, a)
		break
	}
	c.wait(&c.new, b)
}

// addRemainingOld takes the items of the old file after the new one has ended.
func (c *comparison) addRemainingOld(nextOld func() (jq.Row, bool)) {
	for row, ok := nextOld(); ok; row, ok = nextOld() {
		if a := c.arrive(&c.old, row); !c.matchWaiting(&c.old, a, &c.new) {
			c.wait(&c.old, a)
		}
	}
}

// countPair counts item and its match, and reports whether they are a change to show.
func (c *comparison) countPair(item *arrival, isSame bool) bool {
	if len(item.Columns) > 0 {
		if len(c.matchedKeys) == cap(c.matchedKeys) {
			// append alone grows by a quarter at a time, and leaves four times the keys as garbage.
			c.matchedKeys = slices.Grow(c.matchedKeys, len(c.matchedKeys))
		}
		c.matchedKeys = append(c.matchedKeys, item.key)
	}
	if isSame {
		c.unchanged++
		return false
	}
	c.changed++
	return c.changed <= c.limit
}

func (c *comparison) wait(s *side, item arrival) {
	waiting := waitingItem{item.position, c.hasher.sum(item.Value)}
	if _, isRepeated := s.waiting[item.key]; isRepeated {
		s.behind[item.key] = append(s.behind[item.key], waiting)
	} else {
		s.waiting[item.key] = waiting
	}
	if s.copiedBytes+copySize(item.Value) <= maxCopiedBytes {
		s.copies[item.position] = copyOf(item.position, item.Row)
		s.copiedBytes += copySize(item.Value)
	}
}

// copySize is about the memory that the copy of an item takes.
func copySize(item jsontext.Value) int {
	const entrySize = 100
	return len(item) + entrySize
}

// matchWaiting pairs an item of one side with the first of the other that waits under its key, if there is one.
func (c *comparison) matchWaiting(own *side, item arrival, other *side) bool {
	match, ok := other.waiting[item.key]
	if !ok {
		return false
	}
	if behind := other.behind[item.key]; len(behind) > 0 {
		other.waiting[item.key] = behind[0]
		other.behind[item.key] = behind[1:]
	} else {
		delete(other.waiting, item.key)
	}
	if copied, ok := other.copies[match.position]; ok {
		other.copiedBytes -= copySize(copied.Item)
	}
	if !c.countPair(&item, match.hash == c.hasher.sum(item.Value)) {
		delete(other.copies, match.position)
		return true
	}
	own.copies[item.position] = copyOf(item.position, item.Row)
	if own == &c.old {
		c.shownChanges[item.position] = match.position
	} else {
		c.shownChanges[match.position] = item.position
	}
	return true
}

// firstUnmatched returns the positions of the first n items that are still waiting.
func (s *side) firstUnmatched(n int) []int {
	var positions []int
	for key, item := range s.waiting {
		positions = append(positions, item.position)
		for _, further := range s.behind[key] {
			positions = append(positions, further.position)
		}
	}
	slices.Sort(positions)
	return head(positions, n)
}

// counts returns the totals, once both files have ended.
func (c *comparison) counts() diffCounts {
	pairs := c.changed + c.unchanged
	counts := diffCounts{
		A: c.old.count, B: c.new.count, Added: c.new.count - pairs, Removed: c.old.count - pairs,
		Changed: c.changed, Unchanged: c.unchanged, WithoutKey: c.withoutKey,
	}
	slices.Sort(c.matchedKeys)
	distinct := slices.Compact(c.matchedKeys)
	counts.Repeated = 2 * (len(c.matchedKeys) - len(distinct)) // once in each file
	for _, s := range []*side{&c.old, &c.new} {
		for key := range s.waiting {
			counts.Repeated += len(s.behind[key])
			if _, isMatched := slices.BinarySearch(distinct, key); isMatched {
				counts.Repeated++
			}
		}
	}
	return counts
}
