package spec

import (
	"hash/crc32"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/apishelf/apishelf/internal/text/indexfile"
)

// An operationList is what a spec's paths say of their operations. That is written all over the text, so it is
// kept in an index file, from which each operation is read when it is first used.
type operationList struct {
	rows indexfile.Table[*Operation]
	all  func() []*Operation
	// faulty are the path items of which something could not be read.
	faulty []pathKey

	// The rest is only in a stored list. Known holds the operations that have been read, so that each has one pointer.
	keys  indexfile.Array[keys]
	known []atomic.Pointer[Operation]
}

// keys are the hashes by which an operation is found without reading the others. Ends is that of a [routeIndex].
type keys struct{ id, path, ends uint32 }

func (l *operationList) allKeys() []keys {
	all := make([]keys, l.rows.Len())
	for i, o := range l.all() {
		all[i] = keys{hashOf(o.ID), hashOf(o.Path), o.endsKey()}
	}
	return all
}

func (l *operationList) endsKey(i int) uint32 {
	if l.keys.IsStored() {
		return l.keys.At(uint32(i)).ends
	}
	return l.at(i).endsKey()
}

func hashOf(name string) uint32 { return crc32.ChecksumIEEE([]byte(strings.ToLower(name))) }

func (l *operationList) at(i int) *Operation {
	if l.known == nil {
		return *l.rows.At(i)
	}
	if l.known[i].Load() == nil {
		l.known[i].CompareAndSwap(nil, *l.rows.At(i))
	}
	return l.known[i].Load()
}

// named returns at least the operations whose ID or path is a name, in any letter case.
func (l *operationList) named(name string) []*Operation {
	if l.known == nil {
		return l.all()
	}
	wanted := hashOf(name)
	var found []*Operation
	for i, hashes := range l.keys.All() {
		if hashes.id == wanted || hashes.path == wanted {
			found = append(found, l.at(i))
		}
	}
	return found
}

func (l *operationList) readAll() []*Operation {
	all := make([]*Operation, len(l.known))
	memory := make([]Operation, len(all)) // One allocation is much faster than thousands.
	l.rows.ReadAll(func(i int) **Operation {
		all[i] = &memory[i]
		return &all[i]
	})
	for i, o := range all {
		l.known[i].CompareAndSwap(nil, o)
		all[i] = l.known[i].Load()
	}
	return all
}

func (src *source) codeList(l *operationList, c *indexfile.Coder) {
	l.rows.Code(c, func(o **Operation, c *indexfile.Coder) {
		if c.IsReading() {
			if *o == nil {
				*o = new(Operation)
			}
			(*o).src = src
		}
		(*o).code(c)
	})
	if c.IsReading() {
		l.known = make([]atomic.Pointer[Operation], l.rows.Len())
		l.all = sync.OnceValue(l.readAll)
		l.keys.Code(c)
	} else {
		indexfile.Slice(c, new(l.allKeys()))
	}
	indexfile.List(c, &l.faulty, func(key *pathKey, c *indexfile.Coder) {
		indexfile.Number(c, &key.list)
		indexfile.Text(c, &key.path)
	})
}

func (o *Operation) code(c *indexfile.Coder) {
	indexfile.Text(c, &o.Method)
	indexfile.Text(c, &o.Path)
	indexfile.Text(c, &o.ID)
	indexfile.Text(c, &o.Summary)
	indexfile.Text(c, &o.ForModel)
	indexfile.Texts(c, &o.Tags)
	indexfile.Number(c, &o.list)
	indexfile.Flags(c, &o.Deprecated, &o.Hidden, &o.Stub, &o.hasOwnServers)
}
