package spec

import (
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/apishelf/apishelf/internal/text/indexfile"
)

// pathLists are the members that hold paths. Azure's x-ms-paths has those that differ only in their query, which
// "paths" does not allow.
var pathLists = [...]string{"paths", "x-ms-paths"}

// A pathKey names a path item.
type pathKey struct {
	list uint8
	path string
}

// An operationList is what a spec's paths say of their operations. That is written all over the text, so it is
// kept in an index file, and a later process reads only the operations that it uses.
type operationList struct {
	operations []*Operation
	// faulty are the path items of which something could not be read.
	faulty   []pathKey
	isStored bool
}

func (src *source) listSlot() indexfile.Slot { return src.Bundle.Slot.Part("operations") }

// readPaths sets list, all and lost.
func (src *source) readPaths() {
	src.list = indexfile.Open(src.listSlot(), src.codeList, src.listOperations)
	if src.list == nil {
		src.list = src.listOperations()
	}
	src.all = src.list.operations
	for _, name := range pathLists {
		if _, fault := src.follow(src.root.Get(name)); fault != nil {
			src.lost = append(src.lost, *fault)
		}
	}
	for _, key := range src.list.faulty {
		_, faults := src.readPath(key)
		src.lost = append(src.lost, faults...)
	}
}

func (src *source) readPath(key pathKey) ([]*Operation, []Diagnostic) {
	return src.readPathItem(key.path, src.resolve(src.root.Get(pathLists[key.list])).Get(key.path))
}

func (src *source) listOperations() *operationList {
	list := &operationList{}
	for i, name := range pathLists {
		for path, item := range src.resolve(src.root.Get(name)).Members() {
			if strings.HasPrefix(path, "x-") {
				continue
			}
			operations, faults := src.readPathItem(path, item)
			for _, o := range operations {
				o.list = uint8(i)
				list.operations = append(list.operations, o)
			}
			if len(faults) > 0 {
				list.faulty = append(list.faulty, pathKey{uint8(i), path})
			}
		}
	}
	return list
}

func (src *source) codeList(list *operationList, c *indexfile.Coder) {
	table := indexfile.NewTable(list.operations)
	table.Code(c, func(o **Operation, c *indexfile.Coder) { (*o).code(c) })
	if c.IsReading() {
		list.isStored = true
		list.operations = make([]*Operation, table.Len())
		all := make([]Operation, table.Len()) // One allocation is much faster than thousands.
		table.ReadAll(func(i int) **Operation {
			all[i].src = src
			list.operations[i] = &all[i]
			return &list.operations[i]
		})
	}
	indexfile.List(c, &list.faulty, func(key *pathKey, c *indexfile.Coder) {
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

// Slot returns where what is built from the spec's operations can be kept for later processes. A view with other
// operations or descriptions has another slot.
func (s *Spec) Slot() indexfile.Slot {
	if s.Bundle.Slot.Folder == nil {
		return indexfile.Slot{}
	}
	// The name is made of what the view changes, so that it outlasts most edits.
	changes := sha256.New()
	shown := s.Operations
	for _, o := range s.all {
		if len(shown) == 0 || shown[0] != o {
			fmt.Fprintf(changes, "without %d %s %q\n", o.list, o.Method, o.Path)
			continue
		}
		shown = shown[1:]
		if o.ForModel != "" {
			fmt.Fprintf(changes, "%d %s %q is %q\n", o.list, o.Method, o.Path, o.ForModel)
		}
	}
	return s.Bundle.Slot.Part(fmt.Sprintf("%x", changes.Sum(nil)))
}
