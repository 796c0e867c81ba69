package indexfile

import (
	"hash/fnv"
	"maps"
	"slices"
)

// A Map finds values, which are like the items of an [Array], by a string.
type Map[V any] struct {
	inMemory map[string]V
	// A stored map is a hash table with open addressing. A key is the offset of its text plus one, or 0 for none.
	keys   Array[uint32]
	values Array[V]
}

// NewMap returns the map of values in memory, which must not change afterwards.
func NewMap[V any](values map[string]V) Map[V] { return Map[V]{inMemory: values} }

// Get returns the value of a key, and whether there is one.
func (m *Map[V]) Get(key string) (value V, found bool) {
	if m.keys.in == nil {
		value, found = m.inMemory[key]
		return value, found
	}
	size := uint32(m.keys.Len())
	for at := hashOf(key) % size; *m.keys.At(at) != 0; at = (at + 1) % size {
		if m.keys.in.text(*m.keys.At(at)-1) == key {
			return *m.values.At(at), true
		}
	}
	return value, false
}

// Code codes a map that was made with [NewMap], or is being read.
func (m *Map[V]) Code(c *Coder) {
	stored := m
	if c.in == nil {
		stored = m.hashTable(c.out)
	}
	stored.keys.Code(c)
	stored.values.Code(c)
}

func (m *Map[V]) hashTable(out *output) *Map[V] {
	size := uint32(2*len(m.inMemory) + 1)
	keys := make([]uint32, size)
	values := make([]V, size)
	for _, key := range slices.Sorted(maps.Keys(m.inMemory)) {
		at := hashOf(key) % size
		for keys[at] != 0 {
			at = (at + 1) % size
		}
		keys[at] = out.addText(key) + 1
		values[at] = m.inMemory[key]
	}
	return &Map[V]{keys: NewArray(keys), values: NewArray(values)}
}

func hashOf(key string) uint32 {
	hash := fnv.New32a()
	hash.Write([]byte(key))
	return hash.Sum32()
}
