package apiref_test

import (
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/library/librarytest"
	"github.com/apishelf/apishelf/internal/tools/apiref"
)

func TestOrdinaryFilesAreNoReferences(t *testing.T) {
	s := librarytest.Serve(t, apiref.Tools, map[string]string{
		"package.json":  `{"name": "site", "type": "module"}`,
		"tsconfig.json": "{\n  // Strict.\n  \"compilerOptions\": {},\n}",
		"jsconfig.json": `{"name": "site", /* Loose. */ "include": []}`,
		"comma.json":    `{"compilerOptions": {"strict": true,}}`,
		"list.json":     `[1, 2]`,
		"lines.json":    "{\"id\": 1}\n{\"id\": 2}\n",
		"tree.json":     `{"name": "root", "children": [{"name": "leaf"}]}`,
		"names.json":    `{"children": ["Ada"]}`,
		"latin.json":    "{\"city\": \"K\xf6ln\"}",
		"pom.xml":       "<project><name>K\xf6ln</name></project>",
		"job.xml":       "<?xml version='1.1'?><project/>",
		"letter.xml":    "<doc><p>Hello</p></doc>",
	})
	s.Expect(`get_api_index`, "No API reference found", "!warning")
}

func TestBrokenReferenceIsToldPlainly(t *testing.T) {
	events := fixture(t, "events.json")
	for _, c := range []struct{ file, text, want string }{
		{"cut.json", events[:len(events)/2], "cut.json:1:"},
		{"noted.json", "// Made by CI.\n" + fixture(t, "exports.json"), "noted.json:1:"},
		{"empty.json", "", "empty.json"},
		{"page.json", "<html>Not found</html>", "page.json:1:"},
		{"odd.json", `{"variant": "project", "children": [{"name": 7}]}`, "odd.json: the value at /children/0/name is not"},
		{"latin.json", strings.Replace(events, "Sends", "S\xe9nds", 1), "not UTF-8"},
		{"empty.xml", "", "empty.xml: does not start as XML"},
	} {
		s := librarytest.Serve(t, apiref.Tools, map[string]string{c.file: c.text})
		s.Expect(`get_api_index`, "warning: ", c.want, "!unmarshal", "!jsontext")
	}
}
