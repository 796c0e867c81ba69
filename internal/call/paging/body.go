package paging

import (
	"cmp"
	"crypto/sha256"
	"slices"
	"strconv"
	"strings"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/prose"
)

const (
	// maxDepth reaches as far as meta.pagination.next.href.
	maxDepth = 3
	// itemFields are the usual names of a page's list, as [plain] spells them.
	itemFields = "items data value results records values entries elements content hits"
)

// plain returns a name in lower case, with its letters and digits alone.
func plain(name string) string {
	return strings.Map(func(r rune) rune {
		if prose.IsAlphanumeric(r) {
			return r
		}
		return -1
	}, strings.ToLower(name))
}

// at follows a path of names and indexes, where -1 is the last item. A name may hold dots itself, as
// "@odata.nextLink" does. No path leads nowhere.
func at(value document.Node, path []string) document.Node {
	for n := range path {
		name := strings.Join(path[:n+1], ".")
		child := value.Get(name)
		if index, err := strconv.Atoi(name); err == nil && value.Kind() == '[' {
			if items := slices.Collect(value.Items()); -len(items) <= index && index < len(items) {
				child = items[(index+len(items))%len(items)]
			}
		}
		if n < len(path)-1 && child.Exists() {
			child = at(child, path[n+1:])
		}
		if child.Exists() {
			return child
		}
	}
	return document.Node{}
}

// A field is a member of a body, or of an object in it.
type field struct {
	path  []string
	name  string // plain
	value document.Node
}

// fieldsOf returns the members of a body and of the objects in it, the outer ones first. It does not
// enter arrays, which hold the items.
func fieldsOf(body document.Node) []field {
	fields := []field{{value: body}}
	for i := 0; i < len(fields); i++ {
		if parent := fields[i]; len(parent.path) < maxDepth {
			for name, value := range parent.value.Members() {
				fields = append(fields, field{append(slices.Clip(parent.path), name), plain(name), value})
			}
		}
	}
	return fields[1:]
}

// fieldNamed returns the path of the field that has the earliest of the names and that accept, which
// may be nil, takes.
func fieldNamed(body document.Node, names string, accept func(document.Node) bool) []string {
	fields := fieldsOf(body)
	for name := range strings.FieldsSeq(names) {
		for _, f := range fields {
			if f.name == name && (accept == nil || accept(f.value)) {
				return f.path
			}
		}
	}
	return nil
}

// arraysIn returns the arrays that may be a page's list. Those of links are not.
func arraysIn(body document.Node) []field {
	return slices.DeleteFunc(append(fieldsOf(body), field{value: body}), func(f field) bool { return f.value.Kind() != '[' || f.name == "links" })
}

// listIn returns a page's list: the body, an array with a usual name, or else its largest array.
func listIn(body document.Node) (list field) {
	arrays := arraysIn(body)
	for name := range strings.FieldsSeq(itemFields) {
		if at := slices.IndexFunc(arrays, func(f field) bool { return f.name == name }); at >= 0 {
			return arrays[at]
		}
	}
	for _, f := range arrays {
		if len(f.value.Raw()) > len(list.value.Raw()) {
			list = f
		}
	}
	return list
}

// fingerprint tells pages apart by their arrays alone, since a time stamp beside them may differ.
func fingerprint(body document.Node) (sum [sha256.Size]byte) {
	arrays, hash := arraysIn(body), sha256.New()
	if len(arrays) == 0 {
		hash.Write(body.Raw())
	}
	for _, f := range arrays {
		hash.Write(f.value.Raw())
	}
	hash.Sum(sum[:0])
	return sum
}

func lastOf(items document.Node) document.Node { return at(items, []string{"-1"}) }

func saysNoMore(body document.Node) bool {
	return at(body, fieldNamed(body, moreFields, nil)).Kind() == 'f' || at(body, fieldNamed(body, "islast islastpage lastpage last", nil)).Kind() == 't'
}

// linkIn returns a URL that is written as a string, or as an object in the manner of HAL.
func linkIn(value document.Node) string {
	if value = cmp.Or(value.Get("href"), value.Get("url"), value.Get("link"), value.Get("uri"), value); value.Kind() != '"' {
		return ""
	}
	return value.Text()
}
