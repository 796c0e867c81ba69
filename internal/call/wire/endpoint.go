package wire

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/jsonschema"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// maxBrackets bounds the nesting of a name such as a[b][c].
const maxBrackets = 32

// nestedTexts gathers the texts of a filled-in endpoint under their names, such as created[gt].
type nestedTexts struct {
	texts    []string
	children map[string]*nestedTexts
}

// fromEndpoint returns the values that a filled-in endpoint holds for a group, as arguments.
func (b *builder) fromEndpoint(in spec.Location) tree.Node {
	var root nestedTexts
	if in == spec.InPath {
		for name, value := range b.match.Path {
			root.add([]string{name}, b.split(in, name, []string{value}))
		}
	}
	for name, values := range b.match.Query {
		// The key's own query may hold a path parameter, or one of another name.
		if p := b.inRouteQuery(name); p != nil && p.In == in {
			root.add([]string{p.Name}, b.split(in, p.Name, values))
		} else if p == nil && in == spec.InQuery {
			root.add(b.steps(name), b.split(in, name, values))
		}
	}
	if root.children == nil {
		return tree.Node{}
	}
	return parsed(root.object())
}

// inRouteQuery returns the parameter that the path key's own query has for a name, as in ?name={parameter}.
func (b *builder) inRouteQuery(name string) *spec.Parameter {
	for i, part := range b.route.Query {
		if i > 0 && strings.HasSuffix("&"+b.route.Query[i-1].Literal, "&"+name+"=") {
			return cmp.Or(b.declared(spec.InPath, part.Parameter), b.declared(spec.InQuery, part.Parameter))
		}
	}
	return nil
}

// split takes apart a list that was written in its parameter's style.
func (b *builder) split(in spec.Location, name string, texts []string) []string {
	p := b.declared(in, name)
	if p == nil || len(texts) != 1 || p.MediaType != "" || p.Explode && in == spec.InQuery || p.Schema.Shape().Allowed()&^jsonschema.Null != jsonschema.Array {
		return texts
	}
	return strings.Split(texts[0], delimiter(p.Style))
}

// steps returns where in the query group a name of the URL belongs.
func (b *builder) steps(name string) []string {
	if b.declared(spec.InQuery, name) != nil {
		return []string{name}
	}
	steps := strings.SplitN(strings.ReplaceAll(strings.TrimSuffix(name, "[]"), "]", ""), "[", maxBrackets)
	if b.declared(spec.InQuery, steps[0]) != nil {
		return steps
	}
	for _, p := range b.detail.Parameters {
		spread := p.In == spec.InQueryString || p.In == spec.InQuery && p.Style == spec.Form && p.Explode
		if spread && p.Schema.Shape().Property(name) != nil {
			return []string{p.Name, name}
		}
	}
	return []string{name}
}

func (t *nestedTexts) add(steps, texts []string) {
	for _, step := range steps {
		if t.children == nil {
			t.children = map[string]*nestedTexts{}
		}
		if t.children[step] == nil {
			t.children[step] = &nestedTexts{}
		}
		t = t.children[step]
	}
	t.texts = append(t.texts, texts...)
}

func (t *nestedTexts) object() jsontext.Value {
	object := []byte{'{'}
	for _, name := range slices.Sorted(maps.Keys(t.children)) {
		object = append(rawjson.AppendName(object, name), t.children[name].value()...)
	}
	return append(object, '}')
}

func (t *nestedTexts) value() jsontext.Value {
	if len(t.texts) == 1 && t.children == nil {
		return rawjson.Quote(nil, t.texts[0])
	}
	var items []jsontext.Value
	for _, text := range t.texts {
		items = append(items, rawjson.Quote(nil, text))
	}
	for i := range len(t.children) {
		child := t.children[strconv.Itoa(i)]
		if child == nil {
			return t.object()
		}
		items = append(items, child.value())
	}
	return rawjson.Array(items)
}
