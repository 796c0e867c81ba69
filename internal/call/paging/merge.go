package paging

import (
	"bytes"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/jsonq"
	"github.com/apishelf/apishelf/internal/rawjson"
)

// Merged returns the pages as one body: arrays are joined wherever they stand, and any other field
// has its latest value. Pages that have no array, or differ in kind, become the items of one.
func (w *Walker) Merged() jsontext.Value {
	pages := w.bodies
	if len(pages) > 1 && pages[len(pages)-1].Len() == 0 {
		pages = pages[:len(pages)-1] // The page that ends a count is often just [], {} or null.
	}
	alike := !slices.ContainsFunc(pages, func(page document.Node) bool { return page.Kind() != pages[0].Kind() })
	if len(pages) == 1 || alike && slices.ContainsFunc(pages, func(page document.Node) bool { return len(arraysIn(page)) > 0 }) {
		return w.merge(nil, pages)
	}
	whole := make([]jsontext.Value, len(pages))
	for i, page := range pages {
		whole[i] = page.Raw()
	}
	return jsonq.Array(whole)
}

// merge appends the values that the pages have in one place. One that a page lacks is absent.
func (w *Walker) merge(out jsontext.Value, values []document.Node) jsontext.Value {
	has := func(kind jsontext.Kind) bool {
		return slices.ContainsFunc(values, func(v document.Node) bool { return v.Kind() == kind })
	}
	switch {
	case has('['):
		return append(out, w.joinArrays(values)...)
	case has('{'):
		return w.mergeObjects(out, values)
	}
	for _, value := range slices.Backward(values) {
		if value.Exists() {
			return append(out, value.Raw()...)
		}
	}
	return append(out, "null"...)
}

func (w *Walker) joinArrays(arrays []document.Node) jsontext.Value {
	// An array that stays the same while another changes, such as the names of columns, is not the list.
	differs := func(array document.Node) bool {
		return !bytes.Equal(array.Raw(), arrays[0].Raw())
	}
	if len(w.seen) > 1 && !slices.ContainsFunc(arrays, differs) {
		return arrays[0].Raw()
	}
	var items []jsontext.Value
	for _, array := range arrays {
		for item := range array.Items() {
			items = append(items, item.Raw())
		}
	}
	return jsonq.Array(items)
}

func (w *Walker) mergeObjects(out jsontext.Value, objects []document.Node) jsontext.Value {
	var names []string
	members := map[string][]document.Node{}
	for i, object := range objects {
		for name, member := range object.Members() {
			if members[name] == nil {
				names = append(names, name)
			}
			if members[name] = append(members[name], member); i < len(objects)-1 && leadsOn(name) && member.Kind() != '[' {
				members[name] = []document.Node{} // Only the last page knows what comes next.
			}
		}
	}
	out = append(out, '{')
	for _, name := range names {
		if len(members[name]) > 0 {
			out = rawjson.Quote(rawjson.Separate(out), name)
			out = w.merge(append(out, ':'), members[name])
		}
	}
	return append(out, '}')
}

func leadsOn(name string) bool {
	return slices.Contains(strings.Fields(urlFields+" "+cursorFields), plain(name))
}
