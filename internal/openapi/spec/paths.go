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

func (src *source) listSlot() indexfile.Slot { return src.Bundle.Slot.Part("operations") }

// readPaths sets list and lost.
func (src *source) readPaths() {
	src.list = indexfile.Open(src.listSlot(), src.codeList, src.listOperations)
	if src.list == nil {
		src.list = src.listOperations()
	}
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
	var all []*Operation
	var faulty []pathKey
	for i, name := range pathLists {
		for path, item := range src.resolve(src.root.Get(name)).Members() {
			if strings.HasPrefix(path, "x-") {
				continue
			}
			operations, faults := src.readPathItem(path, item)
			for _, o := range operations {
				o.list = uint8(i)
			}
			all = append(all, operations...)
			if len(faults) > 0 {
				faulty = append(faulty, pathKey{uint8(i), path})
			}
		}
	}
	return &operationList{rows: indexfile.NewTable(all), all: func() []*Operation { return all }, faulty: faulty}
}

// Slot returns where what is built from the spec's operations can be kept for later processes. A view with other
// operations or descriptions has another slot.
func (s *Spec) Slot() indexfile.Slot {
	if s.Bundle.Slot.Folder == nil {
		return indexfile.Slot{}
	}
	// The name is made of what the view changes, so that it outlasts most edits.
	changes := sha256.New()
	var all []*Operation
	if s.kept != nil || s.isRedescribed {
		all = s.list.all()
	}
	shown := s.kept
	if shown == nil {
		shown = all
	}
	for _, o := range all {
		if len(shown) == 0 || shown[0] != o {
			fmt.Fprintf(changes, "without %d %s %q\n", o.list, o.Method, o.Path)
			continue
		}
		shown = shown[1:]
		if s.isRedescribed {
			fmt.Fprintf(changes, "%d %s %q is %q\n", o.list, o.Method, o.Path, o.ForModel)
		}
	}
	return s.Bundle.Slot.Part(fmt.Sprintf("%x", changes.Sum(nil)))
}
