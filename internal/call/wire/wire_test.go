package wire

import (
	"cmp"
	"fmt"
	"io"
	"mime"
	"net/url"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/openapi/spec/spectest"
)

// build writes the request for POST on a path key, whose operation is given as YAML members.
func build(t testing.TB, key, operation, endpoint, arguments string, opts Options) *Request {
	t.Helper()
	s := spectest.Parse(t, fmt.Sprintf("{openapi: 3.2.0, paths: {'%s': {post: {%s}}}}", key, operation))
	match := spec.Match{Operation: s.Operations()[0]}
	if endpoint != "" {
		var err error
		match, err = s.Find(endpoint)
		fixture.Check(t, err)
	}
	opts.Supplied = func(spec.Location, string) bool { return false }
	return Build(match, parsed([]byte(arguments)), opts)
}

// summary returns a request's problems, or else its parts.
func summary(r *Request) string {
	if len(r.Problems) > 0 {
		return fmt.Sprint(r.Problems)
	}
	content, _ := r.Content()
	body, _ := io.ReadAll(content)
	parts := strings.Join([]string{strings.TrimSuffix(r.Path+"?"+r.Query, "?"), r.Header.Get("V") + r.Header.Get("Cookie") + r.Header.Get("Content-Type"), string(body)}, " ")
	if _, parameters, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); parameters["boundary"] != "" {
		parts = strings.NewReplacer(parameters["boundary"], "B", "\r\n", "|", "Content-Disposition: form-data; ", "").Replace(parts)
	}
	return strings.TrimSpace(parts)
}

func check(t *testing.T, what string, r *Request, want string) {
	t.Helper()
	if got := summary(r); got != want && (len(r.Problems) == 0 || !strings.HasPrefix(got, "["+want)) {
		t.Errorf("%s:\n got %s\nwant %s", what, got, want)
	}
}

func TestStyles(t *testing.T) {
	values := [...]string{`""`, `"a b"`, `["a,", "b"]`, `{"R": 1, "G": true}`}
	for parameter, want := range map[string][len(values)]string{
		"in: path, style: matrix":                     {"/t/;v", "/t/;v=a%20b", "/t/;v=a%2C,b", "/t/;v=R,1,G,true"},
		"in: path, style: matrix, explode: true":      {"/t/;v", "/t/;v=a%20b", "/t/;v=a%2C;v=b", "/t/;R=1;G=true"},
		"in: path, style: label":                      {"path.v: must not", "/t/.a%20b", "/t/.a%2C,b", "/t/.R,1,G,true"},
		"in: path, style: label, explode: true":       {"path.v: must not", "/t/.a%20b", "/t/.a%2C.b", "/t/.R=1.G=true"},
		"in: path, explode: true":                     {"path.v: must not", "/t/a%20b", "/t/a%2C,b", "/t/R=1,G=true"},
		"in: query":                                   {"/t?v=", "/t?v=a%20b", "/t?v=a%2C&v=b", "/t?R=1&G=true"},
		"in: query, explode: false":                   {"/t?v=", "/t?v=a%20b", "/t?v=a%2C,b", "/t?v=R,1,G,true"},
		"in: query, style: spaceDelimited":            {"/t?v=", "/t?v=a%20b", "/t?v=a%2C%20b", "/t?v=R%201%20G%20true"},
		"in: query, style: pipeDelimited":             {"/t?v=", "/t?v=a%20b", "/t?v=a%2C%7Cb", "/t?v=R%7C1%7CG%7Ctrue"},
		"in: query, style: deepObject":                {"/t?v=", "/t?v=a%20b", "/t?v%5B0%5D=a%2C&v%5B1%5D=b", "/t?v%5BR%5D=1&v%5BG%5D=true"},
		"in: header, explode: true":                   {"/t", "/t a b", "/t a,,b", "/t R=1,G=true"},
		"in: cookie":                                  {"/t v=", "/t v=a%20b", "/t v=a%2C; v=b", "/t R=1; G=true"},
		"in: cookie, explode: false":                  {"/t v=", "/t v=a%20b", "/t v=a%2C,b", "/t v=R,1,G,true"},
		"in: cookie, style: cookie":                   {"/t v=", "/t v=a b", "/t v=a,; v=b", "/t R=1; G=true"},
		"in: header, content: {application/json: {}}": {`/t ""`, `/t "a b"`, `/t ["a,","b"]`, `/t {"R":1,"G":true}`},
	} {
		in, _, _ := strings.Cut(strings.TrimPrefix(parameter, "in: "), ",")
		key := cmp.Or(map[string]string{"path": "/t/{v}"}[in], "/t")
		for i, value := range values {
			r := build(t, key, "parameters: [{name: v, "+parameter+"}]", "", `{"`+in+`": {"v": `+value+`}}`, Options{})
			check(t, parameter+" "+value, r, want[i])
		}
	}
}

func TestParameters(t *testing.T) {
	const list = "in: query, explode: false, schema: {type: array, items: {type: integer}}"
	for _, c := range []struct{ key, parameter, endpoint, arguments, want string }{
		{"/t", "in: query, allowReserved: true", "", `{"query": {"v": "a/b:c?%2F%&d#+[]"}}`, "/t?v=a/b:c?%2F%25%26d%23%2B%5B%5D"},
		{"/t/{v}", "in: path, allowReserved: true", "", `{"path": {"v": "a/b:c?#"}}`, "/t/a/b:c%3F%23"},
		{"/t/{v}", "in: path, allowReserved: true", "", `{"path": {"v": "a/%2e%2E/b"}}`, "path.v: must not"},
		{"/t/{+v}", "in: path", "", `{"path": {"v": "a//b"}}`, "path.v: must not"},
		{"/t{+v}", "in: path", "", `{"path": {"v": "/a/b c"}}`, "/t/a/b%20c"},
		{"/{+v}/t", "in: path", "", `{"path": {"v": "/a/b"}}`, "/a/b/t"},
		{"/{+v}/t", "in: path", "", `{"path": {"v": "//a"}}`, "path.v: must not"},
		{"/{+v}/t", "in: path", "", `{"path": {"v": "/"}}`, "path.v: must not"},
		{"/t", "in: query, allowEmptyValue: true, schema: {type: boolean}", "", `{"query": {"v": ""}}`, "/t?v="},
		{"/t", "in: query, allowEmptyValue: true, schema: {type: boolean}", "", `{"query": {"v": "x"}}`, "query.v: want boolean"},
		{"/t/{kept}", "in: query", "", `{"path": {"kept": "a/b"}}`, "/t/a/b"},
		{"/t/.{v}", "in: path", "", `{"path": {"v": "."}}`, "path.v: must not"},
		{"/t/{v}:stop é/", "in: path", "", `{"path": {"v": "a:b"}}`, "/t/a%3Ab:stop%20%C3%A9/"},
		{"/t/{v}", "in: path, schema: {type: string}", "", `{"path": {"v": 12345678901234567890}}`, "/t/12345678901234567890"},
		{"/t/{v}", "in: path, schema: {type: integer}", "", `{"path": "{\"v\": \"5.0\"}"}`, "path.v: want integer"},
		{"/t/{v}", "in: path, schema: {type: integer}", "", `{"path": "{\"v\": 5.0}"}`, "/t/5"},
		{"/t", "in: query, schema: {type: number}", "", `{"query": {"v": 1.5e-7}}`, "/t?v=0.00000015"},
		{"/t", "in: query, schema: {type: string, enum: ['true']}", "", `{"query": {"v": true}}`, "/t?v=true"},
		{"/t", "in: query, schema: {type: string}", "", `{"query": {"v": null, "w": null}, "header": null, "cookie": "", "body": {}}`, "/t"},
		{"/t", "in: query, required: true, schema: {type: string}", "", `{"query": {"v": null}}`, "query.v: is required (string)"},
		{"/t", "in: query", "", `{"query": {"v": []}}`, "/t"},
		{"/t", list, "", `{"query": {"v": "7"}}`, "/t?v=7"},
		{"/t", list, "", `{"query": {"v": "[1, 2]"}}`, "/t?v=1,2"},
		{"/t", list, "/t?v=1,2", `{}`, "/t?v=1,2"},
		{"/t", list, "/t?v=1,x", `{}`, "query.v[1]: want integer"},
		{"/t", "in: query, style: deepObject, schema: {properties: {gt: {type: integer}}}", "/t?v[gt]=1&v[in][]=a&v[in][]=b", `{}`,
			"/t?v%5Bgt%5D=1&v%5Bin%5D%5B0%5D=a&v%5Bin%5D%5B1%5D=b"},
		{"/t", "in: query, schema: {properties: {h: {type: integer}}}", "/t?h=1", `{}`, "/t?h=1"},
		{"/t/{v}", "in: path, schema: {type: integer}", "/t/1", `{"path": {"v": 1}}`, "/t/1"},
		{"/t/{v}", "in: path", "/t/1", `{"path": {"v": 2}}`, "path.v: is given twice"},
		{"/t?uploads&kind=a#x", "in: query", "", `{"query": {"v": 1}}`, "/t?uploads&kind=a&v=1"},
		{"/t?v=a", "in: query, required: true", "", `{}`, "/t?v=a"},
		{"/t?v=a", "in: query", "", `{"query": {"v": "b"}}`, "/t?v=b"},
		{"/t?q={v}&n=1", "in: query", "", `{}`, "/t?n=1"},
		{"/t?q={v}", "in: path", "/t?q=a%26b", `{}`, "/t?q=a%26b"},
		{"/t", "in: querystring, content: {application/json: {}}", "", `{"query": {"v": {"a": "&"}}}`, "/t?%7B%22a%22%3A%22%26%22%7D"},
		{"/hooks/:v/:raw", "in: path", "", `{"path": {"v": 41}}`, "/hooks/41/:raw"},
		{"/t", "in: path", "", `{"path": {"v": 41}}`, "path.v: the spec declares it, but the path has no place for it"},
		{"/t/{v=shelves/*}/books", "in: path", "", `{"path": {"v": "shelves/s 1"}}`, "/t/shelves/s%201/books"},
		{"/t/{v=shelves/*/books/*}", "in: path", "", `{"path": {"v": "shelves/s1"}}`, "path.v: must have the form shelves/*/books/*"},
		{"/t/{v:[0-9]{4}}", "in: path", "", `{"path": {"v": "a/b"}}`, "/t/a%2Fb"},
		{"/t/{v}", "in: path, schema: {pattern: '/^.+$/'}", "", `{"path": {"v": "a/b"}}`, "/t/a%2Fb"},
		{"/t(''{v}'')", "in: path", "", `{"path": {"v": "Baker's"}}`, "/t('Baker%27%27s')"},
		{"/t(''{v}'')", "in: path", "/t('Baker''s')", `{}`, "/t('Baker%27%27s')"},
		{"/t/{v}", "in: path, description: The path of the file.", "/t/a/b c", `{}`, "/t/a/b%20c"},
		{"/t/{v}", "in: path, description: The path of the file.", "/t/a%2Fb", `{}`, "/t/a%2Fb"},
		{"/t/{v}", "in: path, description: The path of the file.", "/t/a/../b", `{}`, "path.v: must not"},
		{"/t", "in: query, required: true, schema: {properties: {page: {}}}", "", `{}`, "/t"},
		{"/t", "in: query, required: true, schema: {required: [page], properties: {page: {}}}", "", `{}`, "query.v: is required"},
		{"/t", "in: query", "", `{"query": {"v": {".method[]": "PUT"}}}`, "query..method[]: would change the request's method"},
		{"/t", "in: header", "", `{"header": {"V": "a\r\nX: 1"}}`, "header.v: a header cannot"},
		{"/t", "in: cookie, style: cookie", "", `{"cookie": {"v": "a; admin=1"}}`, "cookie.v: this cookie"},
		{"/t", "in: query", "", `{"v": 1, "querry": {}, "header": {"v": 1}}`,
			"v: unknown argument; it belongs in query querry: unknown argument; closest: query header.v: unknown parameter; it belongs in query"},
	} {
		r := build(t, c.key, "parameters: [{name: v, "+c.parameter+"}]", c.endpoint, c.arguments, Options{KeepSlashes: []string{"kept"}})
		check(t, c.key+" "+c.endpoint+" "+c.arguments, r, c.want)
	}
}

func TestListOfLists(t *testing.T) {
	s := spectest.Parse(t, `{swagger: "2.0", paths: {/t: {get: {parameters: [
		{name: v, in: query, type: array, collectionFormat: pipes, items: {type: array, items: {type: integer}}}]}}}}`)
	r := Build(spec.Match{Operation: s.Operations()[0]}, parsed([]byte(`{"query": {"v": [[1, 2], [3]]}}`)),
		Options{Supplied: func(spec.Location, string) bool { return false }})
	check(t, "pipes of csv", r, "/t?v=1,2%7C3")
}

func TestBodies(t *testing.T) {
	const (
		form    = "application/x-www-form-urlencoded"
		binary  = "{type: string, format: binary}"
		upload  = "multipart/form-data: {schema: {properties: {f: " + binary + ", all: {type: array, items: " + binary + "}}}}"
		patches = jsonPatchType + ": {schema: {type: object}}, application/merge-patch+json: {schema: {type: object}}"
		named   = "{required: [name], properties: {name: {type: string}, size: {type: integer}}}"
		steps   = "{type: array, items: {properties: {op: {enum: [add]}, value: {type: object}}}}"
		parcel  = `{xml: {name: parcel, prefix: p, namespace: "urn:p"}, properties: {id: {xml: {attribute: true}}, weight: {type: integer, xml: {name: kg}},
			tags: {xml: {wrapped: true}, items: {xml: {name: tag}}}, to: {type: array}}}`
		boundary = "/t multipart/form-data; boundary=B --B|"
	)
	for _, c := range []struct{ content, arguments, want string }{
		{form + ": {encoding: {items: {style: deepObject}, ids: {explode: false}}}", `"body": {"items": [{"p": {"n": 1}, "x": null}], "ids": [1, 2], "no": null}`,
			"/t " + form + " items%5B0%5D%5Bp%5D%5Bn%5D=1&items%5B0%5D%5Bx%5D=&ids=1,2"},
		{form + ": {encoding: {id: {contentType: application/json}}}", `"body": {"id": "a b"}`, "/t " + form + " id=%22a+b%22"},
		{form + ": {}, application/json: {}", `"body": {"a": 1}`, `/t application/json {"a":1}`},
		{form + ": {}, application/json: {}", `"body": {"a": 1}, "header": {"content-type": "` + form + `"}`, "/t " + form + " a=1"},
		{"application/json: {}", `"body": 1, "header": {"Content-Type": "text/csv"}`, `header.Content-Type: "text/csv" is not one of application/json`},
		{"application/json: {schema: {type: array}}", `"body": "[1.10]"`, "/t application/json [1.10]"},
		{"application/json: {schema: {type: string}}", `"body": "[1]"`, `/t application/json "[1]"`},
		{"application/json: {schema: {type: boolean}}", `"body": false`, "/t application/json false"},
		{"application/json: {schema: {type: [object, 'null']}}", `"body": null`, "/t application/json null"},
		{"application/json: {schema: {required: [id], properties: {id: {readOnly: true}}}}", `"body": {}`, "/t application/json {}"},
		{"application/json: {schema: {type: object}}", `"body": {"text": "hi"}`, `/t application/json {"text":"hi"}`},
		{"application/json: {schema: {properties: {f: " + binary + "}}}", `"body": {"f": {"text": "hi"}}`, `/t application/json {"f":"hi"}`},
		{"application/json: {schema: {type: object}}", ``, "body: is required (object)"},
		{"'*/*': {schema: {type: object}}", `"body": {"a": 1}`, `/t application/json {"a":1}`},
		{"text/plain: {schema: {type: object}}", `"body": {"a": 1}`, `/t text/plain {"a":1}`},
		{"application/x-ndjson: {}", `"body": [{"a": 1}, 2]`, "/t application/x-ndjson {\"a\":1}\n2"},
		{"application/x-ndjson: {schema: {type: object}}", `"body": {"a": 1}`, `/t application/x-ndjson {"a":1}`},
		{"application/xml: {schema: {type: object}}", `"body": "<a/>"`, "/t application/xml <a/>"},
		{"application/xml: {schema: {type: object}}", `"body": {"a": 1}`, "body: the spec does not name the root element"},
		{"text/csv: {}", `"body": {"a": 1}`, "body: text/csv is sent as it is given"},
		{"application/xml: {schema: " + parcel + "}", `"body": {"note": null, "tags": ["a<", "b"], "to": [{"zip": 1}], "id": 7, "weight": 4}`,
			`/t application/xml <p:parcel xmlns:p="urn:p" id="7"><kg>4</kg><tags><tag>a&lt;</tag><tag>b</tag></tags><to><zip>1</zip></to>` +
				`<note xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:nil="true"></note></p:parcel>`},
		{"text/xml: {schema: {xml: {name: a}, properties: {text: {xml: {nodeType: text}}}}}", `"body": {"text": "t"}`, "/t text/xml <a>t</a>"},
		{"text/xml: {schema: {properties: {a: {properties: {b: {}}}}}}", `"body": {"a": {"b": true}}`, "/t text/xml <a><b>true</b></a>"},
		{"text/xml: {schema: " + parcel + "}", `"body": {"a><b": 1}`, `body.a><b: "a><b" cannot be a name in XML`},
		{"text/xml: {schema: " + parcel + "}", `"body": {"note": "\u0001"}`, "body.note: XML cannot hold a control character"},
		{"text/xml: {schema: " + parcel + "}", `"body": {"weight": "heavy"}`, "body.weight: want integer"},
		{"application/x-amz-json-1.1: {schema: {type: object}}", `"body": {"a": 1}`, `/t application/x-amz-json-1.1 {"a":1}`},
		{"application/jsonpath: {}", `"body": "$.a"`, `/t application/jsonpath $.a`},
		{"'application/json; charset=iso-8859-1': {}", `"body": "é😀"`, `/t application/json; charset=iso-8859-1 "\u00e9\ud83d\ude00"`},
		{"application/json: {schema: " + named + "}", `"body": {"size": null}, "header": {"Content-Type": "application/merge-patch+json"}`,
			`/t application/merge-patch+json {"size":null}`},
		{"application/json: {schema: " + named + "}", `"body": {}, "header": {"Content-Type": "application/vnd.box+json"}`, "body.name: is required"},
		{patches + ", application/strategic-merge-patch+json: {}", `"body": {"a": 1}`, `/t application/strategic-merge-patch+json {"a":1}`},
		{"application/json: {schema: " + steps + "}, " + jsonPatchType + ": {schema: " + steps + "}", `"body": [{"op": "add", "path": "/a", "value": "{}"}]`,
			`/t application/json-patch+json [{"op":"add","path":"/a","value":"{}"}]`},
		{jsonPatchType + ": {schema: " + steps + "}", `"body": [{"op": "append", "path": "/a"}]`, `body[0].op: "append" is not one of add`},
		{"application/json: {}, multipart/form-data: {schema: {properties: {f: {type: string, format: uri}}}}", `"body": {"f": {"base64": "aGk="}}`,
			boundary + `name="f"; filename="f"|Content-Type: application/octet-stream||hi|--B--|`},
		{form + ": {}", `"body": {"_method": "DELETE"}`, "body._method: would change the request's method"},
		{form + ": {}", `"body": "a=1&_method=DELETE"`, "body._method: would change the request's method"},
		{"application/json: {}", `"body": {"_method": "DELETE"}`, "body._method: would change the request's method"},
		{"text/plain: {schema: {type: string, maxLength: 1}}", `"body": "ab"`, "body: maxLength"},
		{"'text/plain; charset=iso-8859-1': {}", `"body": "é"`, "/t text/plain; charset=iso-8859-1 \xe9"},
		{"image/png: {}, image/gif: {}", `"body": {"base64": "_wA", "contentType": "image/gif"}`, "/t image/gif \xff\x00"},
		{"'image/*': {schema: " + binary + "}", `"body": {"text": "GIF89a"}`, "/t image/gif GIF89a"},
		{binaryType + ": {}", `"body": {"text": "PK", "contentType": "application/zip"}`, "/t application/zip PK"},
		{binaryType + ": {}", `"body": "PK", "header": {"Content-Type": "application/zip"}`, "/t application/zip PK"},
		{patches, `"body": {"a": 1}`, `/t application/merge-patch+json {"a":1}`},
		{patches, `"body": [{"op": "remove"}]`, `/t application/json-patch+json [{"op":"remove"}]`},
		{"application/json: {schema: {properties: {port: {type: string, format: int-or-string}}}}", `"body": {"port": 80}`, `/t application/json {"port":80}`},
		{"application/json: {}, " + upload, `"body": {"f": {"text": "a"}}`, boundary + `name="f"; filename="f"|Content-Type: application/octet-stream||a|--B--|`},
		{"application/json: {}, " + upload, `"body": {"note": {"text": "a"}}`, `/t application/json {"note":{"text":"a"}}`},
		{"image/png: {}", `"body": {"base64": "not base64!"}`, "body: illegal base64"},
		{upload, `"body": {"f": {"base64": "aGk=", "filename": "a\"b.txt", "contentType": "text/x"}, "n": [1, 2], "o": {"text": "t"}}`,
			boundary + `name="f"; filename="a\"b.txt"|Content-Type: text/x||hi|--B|name="n"||1|--B|name="n"||2|--B|name="o"|Content-Type: application/json||{"text":"t"}|--B--|`},
		{upload, `"body": {"all": ["a", {"text": "b"}]}`,
			boundary + `name="all"; filename="all"|Content-Type: application/octet-stream||a|--B|name="all"; filename="all"|Content-Type: application/octet-stream||b|--B--|`},
		{upload, `"body": {"f": {"text": "a", "filename": "x\r\nY: 1"}}`, "body.f: a part's name and filename cannot"},
		{upload, `"body": {"f": {"content": "a"}}`, "body.f: want string"},
		{"multipart/form-data: {schema: {properties: {f: {}}}}", `"body": {"f": {"base64": "aGk=", "filename": "a"}}`,
			boundary + `name="f"; filename="a"|Content-Type: application/octet-stream||hi|--B--|`},
	} {
		r := build(t, "/t", "requestBody: {required: true, content: {"+c.content+"}}", "", "{"+c.arguments+"}", Options{})
		check(t, c.content+" "+c.arguments, r, c.want)
	}
}

func TestFilesAreReadFromDisk(t *testing.T) {
	opts := Options{Open: func(name string) (*io.SectionReader, error) {
		size := map[string]int64{"a": 2, "large": maxInlined + 1}[name]
		return io.NewSectionReader(strings.NewReader("in"), 0, size), nil
	}}
	const form = `schema: {properties: {f: {format: binary}, g: {format: binary}}}`
	for _, c := range []struct{ content, body, want string }{
		{"text/csv: {}", `{"file": "a"}`, "/t text/csv in"},
		{"'text/*': {}", `{"file": "a"}`, "/t text/plain; charset=utf-8 in"},
		{"multipart/form-data: {" + form + "}", `{"f": {"file": "a"}, "g": {"file": "a"}}`, `/t multipart/form-data; boundary=B ` +
			`--B|name="f"; filename="a"|Content-Type: application/octet-stream||in|--B|name="g"; filename="a"|Content-Type: application/octet-stream||in|--B--|`},
		{"application/json: {" + form + "}", `{"f": {"file": "a"}}`, `/t application/json {"f":"in"}`},
		{"application/json: {" + form + "}", `{"f": {"file": "large"}}`, "body.f: a body of this media type can hold at most 20 MB"},
	} {
		check(t, c.content, build(t, "/t", "requestBody: {content: {"+c.content+"}}", "", `{"body": `+c.body+`}`, opts), c.want)
	}
}

func TestWhatNoModeSends(t *testing.T) {
	const operation = `parameters: [{name: 'a b', in: header}], requestBody: {content: {
		multipart/form-data: {schema: {type: object, properties: {f: {format: binary}}}},
		application/x-www-form-urlencoded: {schema: {type: object, properties: {f: {format: binary}}}}}}`
	const asForm = `"header": {"Content-Type": "application/x-www-form-urlencoded"}`
	for arguments, want := range map[string]string{
		`[1]`:                                      "arguments: must be an object",
		`{"path": {"v": 1}, "query": 1}`:           "query: must be an object",
		`{"path": {"v": 1, "w": 2}}`:               "path.w: unknown parameter",
		`{"path": {"v": ""}}`:                      "path.v: must not be",
		`{"path": {"v": 1}, "header": {"a b": 1}}`: "nor its name a space",
		`{"path": {"v": 1}, "body": {"f": {"text": "a", "contentType": "text/plain\r\nX: 1"}}}`: "is not a media type",
		`{"path": {"v": 1}, "body": {"f": {"base64": "/w=="}}, ` + asForm + `}`:                 "can only hold text",
	} {
		r := build(t, "/t/v{v}.json", operation, "", arguments, Options{})
		if !r.Unsendable || !strings.Contains(summary(r), want) {
			t.Errorf("%s: unsendable is %v with %s, want %s", arguments, r.Unsendable, summary(r), want)
		}
	}
}

// FuzzValuesStayValues checks that a text comes out of a URL as it went in, and changes nothing around it.
func FuzzValuesStayValues(f *testing.F) {
	for _, seed := range []string{"a/b?c#d", "%2e%2e", "..", "a&w=1", "é+ ;"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		value = parsed(rawjson.Quote(nil, value)).Text()
		group := `{"v": ` + string(rawjson.Quote(nil, value)) + `}`
		r := build(t, "/t/{v}/end", "parameters: [{name: v, in: query}]", "", `{"path": `+group+`, "query": `+group+`}`, Options{})
		if r.Unsendable != (value == "" || value == "." || value == "..") {
			t.Fatalf("%q: problems %v", value, r.Problems)
		}
		u, err := url.Parse(r.Path + "?" + r.Query)
		if err != nil || u.Path != "/t/"+value+"/end" || strings.Count(r.Path, "/") != 3 || len(u.Query()) != 1 || u.Query().Get("v") != value {
			t.Errorf("%q became %s?%s", value, r.Path, r.Query)
		}
	})
}

func TestHashBeforeAPathParameterIsPartOfThePath(t *testing.T) {
	const operation = "parameters: [{name: id, in: path, required: true, schema: {type: string}}]"
	r := build(t, "/send/#env/partners/{id}", operation, "", `{"path": {"id": "7"}}`, Options{})
	check(t, "hash", r, "/send/%23env/partners/7")
}
