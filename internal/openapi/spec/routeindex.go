package spec

import "strings"

// A routeIndex holds the positions of operations by a hash of the first and last segments of their paths, so that
// matching a request against a large spec looks at a few of them.
type routeIndex map[uint32][]int32

// anySegment stands for a segment that holds a parameter. No real one has a slash.
const anySegment = "/"

func (src *source) indexRoutes() routeIndex {
	index := routeIndex{}
	for i := range src.list.rows.Len() {
		key := src.list.endsKey(i)
		index[key] = append(index[key], int32(i))
	}
	return index
}

func (o *Operation) endsKey() uint32 {
	path, _ := o.splitKey()
	ends := firstAndLastSegment(path)
	for i, segment := range ends {
		if strings.ContainsAny(segment, "{}") {
			ends[i] = anySegment
		}
	}
	return hashOf(ends[0] + " " + ends[1])
}

func (src *source) candidates(path string) (operations []*Operation) {
	ends := firstAndLastSegment(path)
	for _, first := range []string{ends[0], anySegment} {
		for _, last := range []string{ends[1], anySegment} {
			for _, i := range src.routes()[hashOf(first+" "+last)] {
				operations = append(operations, src.list.at(int(i)))
			}
		}
	}
	return operations
}

func firstAndLastSegment(path string) [2]string {
	first, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/")
	return [2]string{first, path[strings.LastIndexByte(path, '/')+1:]}
}
