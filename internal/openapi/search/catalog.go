package search

import (
	"iter"
	"maps"
	"slices"

	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/cores"
	"github.com/apishelf/apishelf/internal/text/indexfile"
)

// A catalog holds the profiles of a spec's operations, and which of them look up what.
type catalog struct {
	profiles indexfile.Table[profile]
	// lists locates each list of look-ups in listed.
	lists  indexfile.Map[span]
	listed indexfile.Array[int32]
}

type span struct{ from, to uint32 }

func newCatalog(s *spec.Spec) *catalog {
	operations := s.Operations()
	profiles := make([]profile, len(operations))
	cores.Each(len(operations), func(i int) {
		profiles[i] = profileOf(operations[i])
		profiles[i].spec = s
		profiles[i].number = int32(i)
	})
	lookups := findLookups(profiles)
	lists := make(map[string]span, len(lookups))
	var listed []int32
	for _, key := range slices.Sorted(maps.Keys(lookups)) {
		from := len(listed)
		listed = append(listed, lookups[key]...)
		lists[key] = span{uint32(from), uint32(len(listed))}
	}
	return &catalog{indexfile.NewTable(profiles), indexfile.NewMap(lists), indexfile.NewArray(listed)}
}

func (f *Finder) codeCatalog(stored *catalog, c *indexfile.Coder) {
	var rest indexfile.Table[details]
	if !c.IsReading() {
		var rows []details
		for p := range stored.all() {
			rows = append(rows, p.built)
		}
		rest = indexfile.NewTable(rows)
	}
	stored.profiles.Code(c, func(p *profile, c *indexfile.Coder) {
		p.code(c)
		if c.IsReading() {
			p.spec = f.spec
			if p.stored == nil {
				p.stored = rest.Cursor()
			}
		}
	})
	rest.Code(c, (*details).code)
	stored.lists.Code(c)
	stored.listed.Code(c)
}

// all yields each profile, which is valid until the next.
func (c *catalog) all() iter.Seq[*profile] {
	return func(yield func(*profile) bool) {
		profiles := c.profiles.Cursor()
		for i := range c.profiles.Len() {
			if !yield(profiles.At(i)) {
				return
			}
		}
	}
}

func (c *catalog) lookups(kind listKind, name string) []int32 {
	list, _ := c.lists.Get(string(kind) + name)
	return c.listed.Range(list.from, list.to)
}
