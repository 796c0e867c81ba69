package inputs

import (
	"fmt"
	"strings"
)

// A Shape is a kind of spec that is extreme in one way. Each has GET and POST on /things,
// with the tag "things", and a schema Thing that the POST takes and both return.
type Shape struct {
	// Size is how many of the Unit the larger spec of a comparison has.
	Size int
	Unit string

	parts func(n int) parts
}

// parts are JSON texts. All but thing are lists of members or items, and may be empty.
type parts struct{ thing, schemas, paths, parameters, body string }

// Shapes lists the kinds.
func Shapes() []Shape {
	const plain = `{"type":"object","properties":{"name":{"type":"string"},"done":{"type":"boolean"}}}`
	return []Shape{
		{50_000, "operations", func(n int) parts {
			return parts{thing: plain, paths: each(n, `"/group#/items/{id}":{"get":{"operationId":"getItem#","summary":"Get an item of group #",`+
				`"tags":["things"],"parameters":[{"name":"id","in":"path","required":true,"schema":{"type":"string"}}],`+responses+`}}`)}
		}},
		{20_000, "properties", func(n int) parts {
			return parts{thing: `{"type":"object","required":[` + each(n, `"field#"`) + `],"properties":{` +
				each(n, `"field#":{"type":"boolean","description":"Whether # is on."}`) + `}}`, body: each(n, `"field#":true`)}
		}},
		{100_000, "enum values", func(n int) parts {
			return parts{thing: `{"type":"object","properties":{"done":{"type":"boolean"},"codes":{"type":"array","items":{"type":"string","enum":[` +
				each(n, `"code-#"`) + `]}}}}`, body: `"codes":[` + each(n/10, `"code-#"`) + `]`}
		}},
		{5_000, "parameters", func(n int) parts {
			return parts{thing: plain, parameters: each(n, `{"name":"p#","in":"query","description":"Whether # is on.","schema":{"type":"boolean"}}`)}
		}},
		{5_000, "options of a oneOf", func(n int) parts {
			return parts{thing: `{"oneOf":[` + each(n, `{"$ref":"#/components/schemas/Kind#"}`) + `]}`, body: `"kind":"kind-1"`,
				schemas: each(n, `"Kind#":{"type":"object","required":["kind"],"properties":{"kind":{"enum":["kind-#"]},"done":{"type":"boolean"}}}`)}
		}},
		{20_000, "linked schemas", func(n int) parts {
			return parts{thing: `{"type":"object","properties":{` + each(n, `"link#":{"$ref":"#/components/schemas/Part#"}`) + `}}`, body: `"link1":{"owner":{}}`,
				schemas: each(n, `"Part#":{"type":"object","properties":{"owner":{"$ref":"#/components/schemas/Thing"},"done":{"type":"boolean"}}}`)}
		}},
		{4_000, "KB in a request", func(n int) parts {
			return parts{thing: `{"type":"object","properties":{"items":{"type":"array","uniqueItems":true,"items":` + plain + `}}}`,
				body: `"items":[` + each(n*25, `{"name":"the item #","done":true}`) + `]`}
		}},
	}
}

const (
	content   = `"content":{"application/json":{"schema":{"$ref":"#/components/schemas/Thing"}}}`
	responses = `"responses":{"200":{"description":"The thing.",` + content + `}}`
)

// Spec returns the file of a spec with n of the Unit, and a valid body for its POST.
func (s Shape) Spec(n int) (file, body string, err error) {
	p := s.parts(n)
	file, err = keepFile(fmt.Sprintf("%d-%s.json", n, strings.ReplaceAll(s.Unit, " ", "-")), func() ([]byte, error) {
		things := `"/things":{"parameters":[` + p.parameters + `],` +
			`"get":{"operationId":"listThings","summary":"List things","tags":["things"],` + responses + `},` +
			`"post":{"operationId":"addThing","summary":"Add a thing","tags":["things"],"requestBody":{` + content + `},` + responses + `}}`
		return []byte(`{"openapi":"3.0.3","info":{"title":"Things","version":"1"},"paths":{` + also(things, p.paths) +
			`},"components":{"schemas":{` + also(`"Thing":`+p.thing, p.schemas) + `}}}`), nil
	})
	return file, "{" + p.body + "}", err
}

// each joins n copies of a text with commas. A # that does not start a reference becomes the copy's number.
func each(n int, text string) string {
	format := strings.NewReplacer(`"#/`, `"#/`, "#", "%[1]d").Replace(text)
	copies := make([]string, n)
	for i := range copies {
		copies[i] = fmt.Sprintf(format, i)
	}
	return strings.Join(copies, ",")
}

func also(first, more string) string { return strings.TrimSuffix(first+","+more, ",") }
