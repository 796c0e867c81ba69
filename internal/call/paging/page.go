package paging

import (
	"cmp"
	"iter"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// maxDepth reaches as far as meta.pagination.next.href.
const maxDepth = 3

// A Request is what differs between the requests for the pages of one list.
type Request struct {
	URL *url.URL
	// Header holds a cursor that travels as a header, or the type of a body that the call did not have. It is mostly nil.
	Header http.Header
	// Body, if set, takes the place of the call's own body.
	Body []byte
}

func (r Request) key() string {
	return r.URL.String() + "\n" + url.Values(r.Header).Encode() + "\n" + string(r.Body)
}

// A Response is the answer to one request for a page.
type Response struct {
	Request Request
	// Final is the URL that answered, after any redirects.
	Final  *url.URL
	Status int
	Header http.Header
	// Body is absent if it is empty.
	Body tree.Node
}

// A page is a response with what has been read from it.
type page struct {
	*Response
	// fields holds the members of the body and of the objects in it, the outer ones first, and then the headers.
	fields []field
	// listPath leads to the list. It is empty where the body is the list.
	listPath []string
	list     tree.Node
	items    []tree.Node
	// repeated counts the first items, which the page before had too.
	repeated int
	// sum is the fingerprint, once that has been asked for.
	sum []byte
}

// A field is a member of a body, or a header.
type field struct {
	// path leads to a member. For a header it is the header's name.
	path     []string
	inHeader bool
	// name is the last of path, as [normalize] spells it.
	name  string
	value tree.Node
	// text is that of a scalar, or the URL of a link that is written as an object.
	text string
	// isWhole marks a cursor that is an object or an array. Its text is its JSON.
	isWhole bool
}

func (f field) String() string { return strings.Join(f.path, ".") }

// hasValue reports whether the field holds a cursor or a link, and none of the ways to write "no more".
func (f field) hasValue() bool {
	return !slices.Contains([]string{"", "0", "-1", "false", "true", "null"}, f.text)
}

// json returns the field's text as JSON, of the type that the API gave it.
func (f field) json() jsontext.Value {
	if f.isWhole || f.value.Kind() == '0' {
		return f.value.Compact()
	}
	return rawjson.Quote(nil, f.text)
}

func newPage(response *Response) *page {
	fields := []field{{value: response.Body}}
	for i := 0; i < len(fields); i++ {
		parent := fields[i]
		if len(parent.path) == maxDepth {
			continue
		}
		for name, value := range members(parent) {
			fields = append(fields, field{path: append(slices.Clip(parent.path), name), name: normalize(name), value: value, text: textOf(value)})
		}
	}
	for _, header := range slices.Sorted(maps.Keys(response.Header)) {
		for _, name := range headerNames(header) {
			fields = append(fields, field{path: []string{header}, inHeader: true, name: name, text: response.Header.Get(header)})
		}
	}
	return &page{Response: response, fields: fields[1:]}
}

// members yields those of an object. An array of links counts as an object of them by their relations.
func members(f field) iter.Seq2[string, tree.Node] {
	if f.value.Kind() != '[' || f.name != "links" && f.name != "link" {
		return f.value.Members()
	}
	return func(yield func(string, tree.Node) bool) {
		for link := range f.value.Items() {
			if !yield(relationOf(link), link) {
				return
			}
		}
	}
}

func relationOf(link tree.Node) string {
	return cmp.Or(link.Get("rel"), link.Get("relation")).Text()
}

func textOf(value tree.Node) string {
	return cmp.Or(value.Get("href"), value.Get("url"), value.Get("link"), value.Get("uri"), value).Text()
}

// wholeText returns a scalar's text, or the JSON of an object or array that is not empty.
func wholeText(value tree.Node) string {
	if value.Len() > 0 {
		return string(value.Compact())
	}
	return value.Text()
}

// at follows a path of names, indexes and relations, where -1 is the last item. A name may hold dots
// itself, as "@odata.nextLink" does. An empty path finds nothing.
func at(value tree.Node, path []string) tree.Node {
	for n := range path {
		child := step(value, strings.Join(path[:n+1], "."))
		if n < len(path)-1 && child.Exists() {
			child = at(child, path[n+1:])
		}
		if child.Exists() {
			return child
		}
	}
	return tree.Node{}
}

func step(value tree.Node, name string) tree.Node {
	items := slices.Collect(value.Items())
	if index, err := strconv.Atoi(name); err == nil && -len(items) <= index && index < len(items) {
		return items[(index+len(items))%len(items)]
	}
	if index := slices.IndexFunc(items, func(link tree.Node) bool { return relationOf(link) == name }); index >= 0 {
		return items[index]
	}
	return value.Get(name)
}

// sameField returns the field of this page that has the same path as f, which is from another page.
func (p *page) sameField(f field) field {
	if f.inHeader {
		f.text = p.Header.Get(f.path[0])
		return f
	}
	f.value = at(p.Body, f.path)
	f.text = textOf(f.value)
	if f.isWhole {
		f.text = wholeText(f.value)
	}
	return f
}

// isAboutList reports whether a field describes the page's list: it stands beside or above the list,
// or in an object such as meta.pagination. The "more" of {"owner": {"more": false}} does not.
func (p *page) isAboutList(f field) bool {
	for i, name := range f.path[:len(f.path)-1] {
		holdsList := i < len(p.listPath)-1 && slices.Equal(f.path[:i+1], p.listPath[:i+1])
		if !holdsList && !isAboutPaging(name) {
			return false
		}
	}
	return true
}

// find returns the field about the list that has the earliest of the names, and that accept takes.
func (p *page) find(wanted names, accept func(field) bool) (field, bool) {
	for _, name := range wanted.all() {
		for _, f := range p.fields {
			if f.name == name && p.isAboutList(f) && accept(f) {
				return f, true
			}
		}
	}
	return field{}, false
}

// number returns the whole number under the earliest of the names. It may be written as {"value": 5}.
func (p *page) number(wanted names) (int, bool) {
	digits := func(f field) string { return cmp.Or(f.text, f.value.Get("value").Text()) }
	f, _ := p.find(wanted, func(f field) bool { return digits(f) != "" && prose.IsDigits(digits(f)) })
	n, err := strconv.Atoi(digits(f))
	return n, err == nil
}

// flag returns the boolean under the earliest of the names.
func (p *page) flag(wanted names) (value, found bool) {
	f, found := p.find(wanted, func(f field) bool { return prose.IsOneOf(f.text, "true", "false") })
	return strings.EqualFold(f.text, "true"), found
}
