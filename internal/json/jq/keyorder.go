package jq

import (
	"cmp"
	"hash/crc32"
	"maps"
	"math"
	"slices"

	"github.com/itchyny/gojq"

	"github.com/apishelf/apishelf/internal/json/rawjson"
)

// gojq holds objects in Go maps, which forget the order of their keys. To restore it, an object is written like
// the first one with the same keys in the expression, or else in the input. One that is like neither follows the
// order in which the input names its keys.

// shapes holds lists of keys under a checksum that does not depend on their order.
type shapes map[uint64][]string

func checksum(keys []string) (sum uint64) {
	for _, key := range keys {
		c := uint64(crc32.ChecksumIEEE([]byte(key)))
		sum += c * c
	}
	return sum
}

func (s shapes) add(keys []string) {
	if sum := checksum(keys); s[sum] == nil {
		s[sum] = slices.Clone(keys)
	}
}

// find returns the keys, which are sorted, in their known order, or nil.
func (s shapes) find(keys []string) []string {
	if known := s[checksum(keys)]; slices.Equal(slices.Sorted(slices.Values(known)), keys) {
		return known
	}
	return nil
}

func constructedShapes(tree *gojq.Query) shapes {
	found := shapes{}
	visitNodes(tree, func(node any) {
		if object, ok := node.(*gojq.Object); ok {
			if keys, ok := constantKeys(object); ok {
				found.add(keys)
			}
		}
	})
	return found
}

// A keyOrder holds the key orders seen in the input. It reads an item only when an output object needs them.
type keyOrder struct {
	shapes    shapes
	positions map[string]keyPosition
	read      *byte // the item that it read last
}

// A keyPosition is where a key occurs in the input; the shallowest and then the earliest counts.
type keyPosition struct{ depth, offset int }

func (o *keyOrder) names(object map[string]any, constructed shapes, item []byte) []string {
	keys := slices.Sorted(maps.Keys(object))
	if len(keys) < 2 {
		return keys
	}
	if known := constructed.find(keys); known != nil {
		return known
	}
	if o.shapes == nil {
		o.shapes = shapes{}
		o.positions = map[string]keyPosition{}
	}
	known := o.shapes.find(keys)
	if known == nil && o.read != &item[0] {
		o.read = &item[0]
		o.record(item, 0, 1)
		known = o.shapes.find(keys)
	}
	if known != nil {
		return known
	}
	positionOf := func(key string) keyPosition {
		return cmp.Or(o.positions[key], keyPosition{depth: math.MaxInt}) // A new name comes last.
	}
	slices.SortStableFunc(keys, func(a, b string) int {
		p, q := positionOf(a), positionOf(b)
		return cmp.Or(cmp.Compare(p.depth, q.depth), cmp.Compare(p.offset, q.offset))
	})
	return keys
}

// record notes the key orders in the value at b[i] and returns where it ends.
func (o *keyOrder) record(b []byte, i, depth int) int {
	open := b[i]
	if open != '{' && open != '[' {
		return rawjson.SkipValue(b, i)
	}
	var keys []string
	for i = rawjson.SkipSpace(b, i+1); b[i] != '}' && b[i] != ']'; i = rawjson.NextToken(b, o.record(b, i, depth+1)) {
		if open == '{' {
			end := rawjson.ScanString(b, i)
			key := string(rawjson.Unquote(b[i:end]))
			if known, ok := o.positions[key]; !ok || depth < known.depth {
				o.positions[key] = keyPosition{depth, i}
			}
			keys = append(keys, key)
			i = rawjson.NextToken(b, end)
		}
	}
	if len(keys) > 1 {
		o.shapes.add(keys)
	}
	return i + 1
}
