package spec

import (
	"slices"
	"strings"
)

// A routeIndex holds operations by the first and last segments of their paths, so that matching a
// request against a large spec looks at a few of them.
type routeIndex map[[2]string][]*Operation

// anySegment stands for a segment that holds a parameter. No real one has a slash.
const anySegment = "/"

func (src *source) indexRoutes() routeIndex {
	index := routeIndex{}
	for _, o := range src.list.all() {
		path, _ := o.splitKey()
		key := firstAndLastSegment(path)
		for i, segment := range key {
			if strings.ContainsAny(segment, "{}") {
				key[i] = anySegment
			}
		}
		index[key] = append(index[key], o)
	}
	return index
}

func (index routeIndex) candidates(path string) []*Operation {
	ends := firstAndLastSegment(path)
	return slices.Concat(index[ends], index[[2]string{ends[0], anySegment}],
		index[[2]string{anySegment, ends[1]}], index[[2]string{anySegment, anySegment}])
}

func firstAndLastSegment(path string) [2]string {
	first, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return [2]string{first, path[strings.LastIndexByte(path, '/')+1:]}
}
