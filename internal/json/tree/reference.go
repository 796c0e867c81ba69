package tree

import (
	"cmp"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
)

// Resolve returns the value that ref, the string value of a "$ref" member, refers to: by JSON
// pointer, $id or $anchor, in its own file or another.
func (b *Bundle) Resolve(ref Node) (Node, error) {
	address, fragment, _ := strings.Cut(ref.Text(), "#")
	var bases []Node
	if address == "" {
		// Within a schema that has an $id, authors mean either that schema or the whole file.
		bases = []Node{b.ids.scope(ref), ref.Document().Root()}
	} else if identified := b.ids.find(ref, address); identified.Exists() {
		bases = []Node{identified}
	} else {
		location := join(ref.Document().Location, address)
		f, ok := b.files[location]
		if !ok {
			return Node{}, fmt.Errorf("reference %q leads to another file, which is not available", ref.Text())
		}
		if f.err != nil {
			// The reason may reach a remote caller, who need not learn where the server keeps its files.
			return Node{}, fmt.Errorf("reference %q cannot be read: %s", ref.Text(), strings.ReplaceAll(f.err.Error(), location, address))
		}
		bases = []Node{f.doc.Root()}
	}
	for _, base := range bases {
		// A fragment should be percent-encoded, but is often written raw.
		for _, spelling := range []string{unescape(fragment), fragment} {
			if found := b.fragment(base, spelling); found.Exists() {
				return found, nil
			}
		}
	}
	return Node{}, fmt.Errorf("reference %q leads nowhere", ref.Text())
}

// IsAmbiguous reports whether ref is a "$dynamicRef" to a name that several schemas declare as $dynamicAnchor. Which
// one it means depends on the references that led to it.
func (b *Bundle) IsAmbiguous(ref Node) bool {
	_, name, _ := strings.Cut(ref.Text(), "#")
	return b.ids.dynamic[name] > 1 && ref.Name() == "$dynamicRef"
}

func (b *Bundle) fragment(base Node, fragment string) Node {
	switch {
	case !base.Exists() || fragment == "" || fragment == "/":
		return base
	case strings.HasPrefix(fragment, "/"):
		return base.At(fragment)
	}
	if anchored, ok := b.ids.anchors[anchor{base, fragment}]; ok {
		return anchored
	}
	return base.At("/" + fragment)
}

// backslashes are what tools on Windows write, as in schemas\Pet.json.
var backslashes = strings.NewReplacer(`\`, "/", "%5C", "/", "%5c", "/")

// join resolves the address in a reference against the location of its document.
func join(location, address string) string {
	address = backslashes.Replace(address)
	if isURL(location) || isURL(address) {
		return joinURL(location, address)
	}
	path := filepath.FromSlash(unescape(address))
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(filepath.Dir(location), path)
}

func joinURL(base, address string) string {
	relative, err := url.Parse(address)
	if err != nil {
		// Kept in the form of a URL, so that a remote document can never name a file.
		relative = &url.URL{Path: address}
	}
	absolute, err := url.Parse(base)
	if err != nil {
		return relative.String()
	}
	return absolute.ResolveReference(relative).String()
}

func isURL(location string) bool { return strings.Contains(location, "://") }

func unescape(text string) string {
	if unescaped, err := url.PathUnescape(text); err == nil {
		return unescaped
	}
	return text
}

// identifiers holds the names that JSON Schema's $id and $anchor, and OpenAPI's $self, give to values.
type identifiers struct {
	addresses map[Node]string
	nodes     map[string]Node
	anchors   map[anchor]Node
	// dynamic counts the schemas that take each name as a $dynamicAnchor.
	dynamic map[string]int
}

type anchor struct {
	scope Node
	name  string
}

func (ids *identifiers) collect(doc *Document) {
	if self := doc.Root().Get("$self").Text(); self != "" {
		ids.name(doc.Root(), joinURL("", self))
	}
	var anchors []Node
	for _, id := range doc.nodesAt(doc.marked().ids) {
		address, _, _ := strings.Cut(id.Text(), "#")
		if address == "" {
			anchors = append(anchors, id)
			continue
		}
		ids.name(id.Parent(), ids.absolute(id.Parent().Parent(), address))
	}
	anchors = append(anchors, doc.nodesAt(doc.marked().anchors)...)
	for _, a := range anchors {
		name := strings.TrimPrefix(a.Text(), "#")
		ids.anchors[anchor{cmp.Or(ids.scope(a), doc.Root()), name}] = a.Parent()
		// Authors also refer to an anchor from outside its $id, so it is also registered for the whole document.
		if _, taken := ids.anchors[anchor{doc.Root(), name}]; !taken {
			ids.anchors[anchor{doc.Root(), name}] = a.Parent()
		}
		if a.Name() == "$dynamicAnchor" {
			ids.dynamic[name]++
		}
	}
}

func (ids *identifiers) name(n Node, address string) {
	ids.addresses[n] = address
	ids.nodes[address] = n
}

// scope returns the nearest value at or above n that has an $id.
func (ids *identifiers) scope(n Node) Node {
	if len(ids.addresses) == 0 {
		return Node{}
	}
	for n.Exists() && ids.addresses[n] == "" {
		n = n.Parent()
	}
	return n
}

func (ids *identifiers) absolute(from Node, address string) string {
	return joinURL(ids.addresses[ids.scope(from)], address)
}

// find returns the value whose $id is address, as seen from the value from.
func (ids *identifiers) find(from Node, address string) Node {
	if len(ids.nodes) == 0 {
		return Node{}
	}
	return ids.nodes[ids.absolute(from, address)]
}
