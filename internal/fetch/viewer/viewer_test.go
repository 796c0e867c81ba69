package viewer

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/apishelf/apishelf/internal/fixture"
)

func read(query, text string) *Page {
	return Read(&url.URL{Scheme: "https", Host: "api.test", Path: "/docs/", RawQuery: query}, []byte(text))
}

// summary lists what a page says, with each spec's line.
func summary(p *Page) string {
	var parts []string
	add := func(label string, values ...string) {
		if joined := strings.Join(values, " "); joined != "" {
			parts = append(parts, label+" "+joined)
		}
	}
	for _, spec := range p.Specs {
		text := strings.TrimLeft(string(spec.Text()), "\n")
		add(fmt.Sprint("line ", len(spec.Text())-len(text)+1), text)
	}
	add("settings", p.Settings)
	add("menu", p.Menu()...)
	add("named", p.Named...)
	add("mentioned", p.Mentioned...)
	add("scripts", p.Scripts...)
	return strings.Join(parts, "; ")
}

func TestPagesSayWhereTheirSpecIs(t *testing.T) {
	const spec = `{"openapi":"3.1.0","paths":{}}`
	for text, want := range map[string]string{
		`<div id="swagger-ui" data-source="/v1.json"></div>`:                                                   "named /v1.json",
		`<redoc spec-url='/a?x=1&amp;y=2'></redoc>`:                                                            "named /a?x=1&y=2",
		`<elements-api apiDescriptionUrl=/a router="hash"/>`:                                                   "named /a",
		`<script id="api-reference" data-url="/a" data-proxy-url="/p"></script>`:                               "named /a",
		`<script id="api-reference" data-configuration="{&quot;spec&quot;:{&quot;url&quot;:&quot;/a&quot;}}">`: "named /a",
		`<link rel="service-desc" href="/openapi">`:                                                            "named /openapi",
		`<a href="/files/openapi.yaml">spec</a>`:                                                               "mentioned /files/openapi.yaml",
		`<script src="swagger-ui-bundle.js"></script><SCRIPT src="index.js"></SCRIPT>`:                         "scripts index.js",
		`<!-- <redoc spec-url="/old"> --><script>Redoc.init("\/my\u002Dapi", {})</script>`:                     "named /my-api",
		`<script>$.ajax({url: "/logout"})</script><script src="app.js"></script>`:                              "",
		"SwaggerUI({// url: '/old'\n /* url: '/older' */ url: `/a`, oauth2RedirectUrl: '/r'})":                 "named /a",
		"x = /['a]/\nSwaggerUI({url: '/a', servers: [{url: '/api'}]})":                                         "named /a",
		`SwaggerUI({url: "/" + name + "/openapi.json"})`:                                                       "mentioned /openapi.json",
		`SwaggerUI({url: "https://petstore.swagger.io/v2/swagger.json", "configUrl" : "/c"})`:                  "settings /c",
		`SwaggerUI({url: "/petstore.json"})`:                                                                   "named /petstore.json",
		`SwaggerUI({url: "file:///etc/spec.json"})`:                                                            "",
		`c = JSON.parse('{"urls":[{"url":"a","name":"A"},{"url":"b","name":"B"}]}')`:                           "menu a b",
		`{"urls":[{"url":"a","name":"A"},{"name":"B","url":"b"}],"urls.primaryName":"B"}`:                      "menu b",
		`create('#app', {sources: [{url: 'a'}, {url: 'b', default: true}]})`:                                   "menu b",
		"<p>\n<script>\nvar state = {spec: {data: " + spec + "}}</script>":                                     "line 3 " + spec,
		`<script type="application/json">` + spec + `</script>`:                                                "line 1 " + spec,
		`ui({spec: {openapi: '3.0.0', paths: {}, x: ` + spec + `}})`:                                           `line 1 {openapi: '3.0.0', paths: {}, x: ` + spec + `}`,
		`create({content: "openapi: 3.1.0\ninfo: \ud83d\udca1 \"x\"\npaths: {}"})`:                             "line 1 openapi: 3.1.0\ninfo: 💡 \"x\"\npaths: {}",
		"<script type='application/yaml'>\nopenapi: 3.1.0</script>":                                            "line 2 openapi: 3.1.0",
	} {
		if got := summary(read("", text)); got != want {
			t.Errorf("%s\n got %q\nwant %q", text, got, want)
		}
	}
}

func TestAnApplicationsOtherURLsAreLeftAlone(t *testing.T) {
	script := `get({url: "/logout"}); ui({url: "/openapi.json"})` + strings.Repeat(";", 100_000)
	if got := summary(read("", script)); got != "named /openapi.json" {
		t.Errorf("got %q", got)
	}
}

func TestTheQueryChoosesTheSpec(t *testing.T) {
	const page = `<script>SwaggerUI({urls: [{url: "a", name: "A"}, {url: "b", name: "B"}], "urls.primaryName": "A"})</script>`
	for query, want := range map[string]string{
		"urls.primaryName=B": "menu b", "url=/c": "menu /c", "configUrl=/d": "settings /d; menu a", "url=file:///x": "menu a",
	} {
		if got := summary(read(query, page)); got != want {
			t.Errorf("?%s: got %q, want %q", query, got, want)
		}
	}
}

func TestAnyTextGivesAddressesThatResolve(t *testing.T) {
	pieces := strings.Fields(`<script> </script> <redoc > <!-- " ' \ \u \ud83d { } [ ] : = url urls configUrl openapi "3" paths // /* % :// <base href=`)
	fixture.SeedProperties(t)
	rapid.Check(t, func(t *rapid.T) {
		p := read("", strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), ""))
		summary(p)
		for _, address := range append(append(p.Menu(), p.Named...), p.Settings) {
			if p.Resolve(address) == nil {
				t.Fatalf("%q does not resolve", address)
			}
		}
	})
}
