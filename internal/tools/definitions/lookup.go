package definitions

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// lookUp returns the definition that a caller means: by its name, a reference
// to it, an operationId or a filled-in path.
func (s schemaFile) lookUp(name string) (*definition, error) {
	all := s.definitions()
	short := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(name), "$ref("), ")")
	spellings := func(d *definition) []string { return s.spellings(d, strings.HasPrefix(short, "#")) }
	found := bestMatches(all, short, spellings)
	if len(found) == 0 && (strings.Contains(short, "#/") || source.IsDocumentName(short)) {
		// A reference into another file ends in the definition's name, or the file's.
		last, _, _ := strings.Cut(path.Base(short), ".")
		found = bestMatches(all, last, spellings)
	}
	if len(found) == 1 {
		return found[0], nil
	}
	nameOf := func(d *definition) string { return d.name }
	if len(found) > 1 {
		return nil, fmt.Errorf("definition %q could be %s", name, suggest.List(mapped(found, nameOf), 10))
	}
	if s.api != nil && strings.Contains(short, "/") && !strings.HasPrefix(short, "#") {
		match, err := s.api.Find(short)
		if err != nil {
			return nil, err
		}
		return all[slices.Index(s.api.Operations(), match.Operation)], nil
	}
	return nil, fmt.Errorf("no definition %q in %s%s", name, s.Name, suggest.Hint(short, mapped(all, nameOf)))
}

// spellings includes the JSON pointer only if asked, since building one for every definition is slow.
func (s schemaFile) spellings(d *definition, withPointer bool) []string {
	switch {
	case d.operation != nil:
		return []string{d.name, d.operation.ID}
	case d.node == s.root:
		return []string{d.name, "#", s.title(), s.Name, s.File, strings.TrimSuffix(path.Base(s.Name), ".schema"), "root"}
	}
	var pointer string
	if withPointer {
		pointer = "#" + d.node.Pointer()
	}
	return []string{d.name, pointer, d.name[strings.LastIndexByte(d.name, '.')+1:]}
}

// bestMatches returns the items that have name among their spellings. An earlier
// spelling wins over a later one, and the exact letter case over another.
func bestMatches[T any](items []T, name string, spellings func(T) []string) []T {
	const otherCase = 100 // ranks after every exact spelling
	var found []T
	best := math.MaxInt
	for _, item := range items {
		known := spellings(item)
		rank := slices.Index(known, name)
		if rank < 0 {
			rank = slices.IndexFunc(known, func(s string) bool { return strings.EqualFold(s, name) })
			if rank >= 0 {
				rank += otherCase
			}
		}
		switch {
		case rank < 0 || rank > best || name == "":
		case rank < best:
			found = []T{item}
			best = rank
		default:
			found = append(found, item)
		}
	}
	return found
}
