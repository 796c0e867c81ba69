package definitions

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/render"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// A catalog is the definitions of one version of a document, found on first use.
type catalog struct {
	root tree.Node
	// api is nil for a JSON Schema. It has no hidden operations.
	api         *spec.Spec
	definitions func() []*definition
	searcher    func() *searcher
}

// A definition is a named type or an operation.
type definition struct {
	name string
	node tree.Node
	// A definition has one of these.
	operation *spec.Operation
	schema    *jsonschema.Schema
}

// catalogs keeps a library's catalogs for as long as their documents are current.
type catalogs struct {
	mu        sync.Mutex
	byVersion map[version]*catalog
}

type version struct {
	root *tree.Document
	api  *spec.Spec
}

func (c *catalogs) of(docs []*library.Document) []schemaFile {
	c.mu.Lock()
	defer c.mu.Unlock()
	files := make([]schemaFile, len(docs))
	current := make(map[version]*catalog, len(docs))
	for i, doc := range docs {
		key := version{doc.Root, doc.Spec}
		current[key] = c.byVersion[key]
		if current[key] == nil {
			current[key] = newCatalog(doc)
		}
		files[i] = schemaFile{Document: doc, catalog: current[key]}
	}
	c.byVersion = current
	return files
}

func newCatalog(doc *library.Document) *catalog {
	c := &catalog{root: doc.Root.Root()}
	if doc.Spec == nil {
		c.definitions = sync.OnceValue(func() []*definition {
			set := jsonschema.NewSet(tree.NewBundle(doc.Root), jsonschema.DialectOf(c.root))
			return schemaDefinitions(set, c.root, doc.Name)
		})
	} else {
		c.api = doc.Spec.Filter(func(op *spec.Operation) bool { return !op.Hidden })
		c.definitions = sync.OnceValue(func() []*definition { return apiDefinitions(c.api) })
	}
	c.searcher = sync.OnceValue(func() *searcher { return newSearcher(c) })
	return c
}

func apiDefinitions(api *spec.Spec) []*definition {
	var definitions []*definition
	for _, op := range api.Operations() {
		definitions = append(definitions, &definition{name: op.String(), node: op.Node(), operation: op})
	}
	for _, d := range api.Definitions() {
		definitions = append(definitions, &definition{name: d.Name, node: d.Schema.Node(), schema: d.Schema})
	}
	return definitions
}

// schemaDefinitions returns the root, unless that only holds definitions, and
// then the definitions at every depth.
func schemaDefinitions(set *jsonschema.Set, root tree.Node, file string) []*definition {
	var definitions []*definition
	taken := map[string]bool{}
	var collect func(owner string, n tree.Node)
	collect = func(owner string, n tree.Node) {
		level := len(definitions)
		for _, keyword := range []string{"$defs", "definitions"} {
			for name, member := range n.Get(keyword).Members() {
				if taken[name] {
					name = cmp.Or(owner, keyword) + "." + name
				}
				taken[name] = true
				definitions = append(definitions, &definition{name: name, node: member, schema: set.At(member)})
			}
		}
		for _, d := range definitions[level:] {
			collect(d.name, d.node)
		}
	}
	collect("", root)
	if len(definitions) > 0 && !describesValue(root) {
		return definitions
	}
	const longestName = 40
	name := "#"
	for _, candidate := range []string{root.Get("title").Text(), strings.TrimSuffix(path.Base(file), ".schema")} {
		if candidate != "" && len(candidate) <= longestName && !taken[candidate] {
			name = candidate
			break
		}
	}
	return append([]*definition{{name: name, node: root, schema: set.At(root)}}, definitions...)
}

func describesValue(n tree.Node) bool {
	return slices.ContainsFunc([]string{
		"properties", "patternProperties", "additionalProperties", "items", "prefixItems", "allOf", "anyOf", "oneOf", "enum", "$ref", "if",
	}, func(keyword string) bool { return n.Get(keyword).Exists() })
}

func (c *catalog) title() string {
	if c.api != nil {
		return c.api.Title
	}
	return c.root.Get("title").Text()
}

// format returns the language and its version, such as "JSON Schema 2020-12".
func (c *catalog) format() string {
	if c.api != nil {
		return c.api.Format
	}
	_, draft, _ := strings.Cut(c.root.Get("$schema").Text(), "json-schema.org/")
	draft, _, _ = strings.Cut(strings.TrimPrefix(draft, "draft/"), "schema")
	return strings.TrimSpace("JSON Schema " + strings.Trim(draft, "/"))
}

func (d *definition) summary() string {
	if d.operation != nil {
		return render.EntryOf(d.operation, nil).Summary
	}
	text := cmp.Or(d.node.Get("description").Text(), d.node.Get("title").Text())
	if text == "" || text == d.name {
		text = ""
		if cmp.Or(d.node.Get("anyOf"), d.node.Get("oneOf")).Exists() { // Decoding every schema would slow a search.
			text = d.schema.Shape().Explanation()
		}
	}
	return prose.Sentence(text, 100)
}
