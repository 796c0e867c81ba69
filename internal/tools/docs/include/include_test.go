package include_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/tools/docs/include"
	"github.com/apishelf/apishelf/internal/tools/docs/outline"
)

const (
	tagged = "a\n# tag::x[]\n  b\n  # tag::y[]\n  c\n  # end::y[]\n# end::x[]\nd\n"
	python = `class Pot:
    def boil(self):
        pass

    @cached
    def lid(
        self,
    ):
        """
Text at the margin.
        """
# a comment at the margin
        return 1

    # of the next
    size = 2

def boil():
    return 3
`
)

// project has a site of each generator.
func project() map[string]string {
	return map[string]string{
		"n.txt": "1\r\n2\r\n3\r\n4\r\n5", "CHANGES.md": "top\n", "fenced.md": "```\n", "logo.png": "\x89PNG\x00", "pot.py": python,
		"marks.rs":               "a\n// --8<-- [start:x]\nb\n// --8<-- [end:x]\n// ANCHOR: y\nc\n// ANCHOR_END: y\n",
		"mkdocs.yml":             "markdown_extensions:\n  - pymdownx.snippets:\n      base_path:\n        - snips\n",
		"snips/s.md":             "snip\n--8<-- \"n.txt:5\"\n",
		"docs/n.txt":             "beside\n",
		"../root/r.md":           "from above\n",
		"docs/conf.py":           "",
		"docs/part.rst":          "Part\n====\n",
		"docs/common/p.md":       "---\ntitle: P\n---\nshared\n",
		"docs/includes/i.md":     "usual\n",
		"docs/antora.yml":        "name: kettle\nasciidoc:\n  attributes:\n    code: example$src@\n",
		"docs/m/examples/src/t":  tagged,
		"docs/m/examples/i.txt":  "include::src/t[lines=1]\n",
		"docs/m/examples/i.java": "include::src/t[]\n",
		"docs/o/partials/p.adoc": "= Other\n",
	}
}

func expand(files map[string]string, name, text string) (string, []include.Problem) {
	files[name] = text
	format, _ := outline.FormatOf(name)
	return include.Expand(name, text, format, func(name string, _ int64) ([]byte, error) {
		text, found := files[name]
		if !found {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	})
}

func TestResolved(t *testing.T) {
	const md, rst, adoc = "docs/guide/a.md", "docs/guide/a.rst", "docs/m/pages/a.adoc"
	for _, c := range []struct{ page, text, want string }{
		{md, "x\n\n    --8<-- \"n.txt:2:3,-1\"\ny", "x\n\n    2\n    3\n    5\ny"},
		{md, "```\n-8<- 'n.txt::1'\n```", "```\n1\n```"},
		{md, "> --8<-- \"s.md\"", "> snip\n> 5\n"},
		{md, "--8<--\nn.txt:5\n\n; skipped\nmarks.rs:x\n--8<--\n", "5\nb\n"},
		{md, `--8<-- "marks.rs"`, "a\nb\n// ANCHOR: y\nc\n// ANCHOR_END: y\n"},
		{md, `--8<-- "root/r.md"`, "from above\n"},
		{"snips/CHANGES.md", `--8<-- "CHANGES.md"`, "top\n"},
		{md, "{!> ../n.txt [ln:1-2,5] !}\n{!n.txt!lines=3 4-}", "1\n2\n5\n3\n4\n5\n"},
		{md, `{* n.txt ln[1:2,3,5] hl[1] title["N"] *}`, "```txt title=\"N\"\n1\n2\n3\n...\n5\n```\n"},
		{md, "{* fenced.md *}", "````md title=\"fenced.md\"\n```\n````\n"},
		{md, "{{% include \"/common/p\" %}}\n{{< include file=\"i.md\" >}}", "shared\nusual\n"},
		{md, `{{< readfile file="/n.txt" code="true" lang="go" >}}`, "```go title=\"docs/n.txt\"\nbeside\n```\n"},
		{md, "{{#include ../../n.txt:2}}\n{{#include ../../marks.rs:y}}", "2\nc\n"},
		{md, "````{tab} A\n```{literalinclude} /n.txt\n---\nlanguage: 'go'\n---\n```\n````", "````{tab} A\n```go title=\"docs/n.txt\"\nbeside\n```\n````"},
		{md, "```{include} ../common/p.md\n```\nx", "shared\nx"},

		{rst, ".. include:: ../part.rst\n\nx", "Part\n====\n\nx"},
		{rst, ".. include:: ../../n.txt\n   :start-line: 1\n   :end-line: -2\n", "2\n3\n"},
		{rst, ".. include:: ../../pot.py\n   :start-after: Text at\n   :end-before: margin\n", " the \n"},
		{rst, ".. note::\n\n   .. include:: /n.txt\n      :literal:\n   x", ".. note::\n\n   .. code-block:: txt\n      :caption: docs/n.txt\n\n      beside\n   x"},
		{rst, ".. literalinclude:: ../../n.txt\n  :start-after: 1\n  :end-at: 4\n  :lines: 2-\n  :caption: N", ".. code-block:: txt\n   :caption: N\n\n   3\n   4\n"},
		{rst, ".. literalinclude:: ../../pot.py\n  :pyobject: boil", ".. code-block:: py\n   :caption: pot.py\n\n   def boil():\n       return 3\n"},
		{rst, ".. include:: ../../pot.py\n  :pyobject: Pot.lid", python[strings.Index(python, "    @"):strings.Index(python, "\n    # of")]},

		{adoc, "----\ninclude::{code}/t[tag=x,indent=0]\n----", "----\nb\nc\n----"},
		{adoc, "include::example$src/t[tags=x;!y]\ninclude::{code}/t[tags=!x]\ninclude::{code}/t[tags=**;!y]", "  b\na\nd\na\n  b\nd\n"},
		{adoc, "include::{code}/t[tags=*]\ninclude::{code}/t[tags=!*]", "  b\n  c\na\nd\n"},
		{adoc, ":up: {docdir}/../../..\ninclude::{up}/n.txt[lines=\"1,4..-1\"]", ":up: {docdir}/../../..\n1\n4\n5\n"},
		{adoc, "include::kettle:o:partial$p.adoc[leveloffset=+1]", ":leveloffset: +1\n\n= Other\n\n:leveloffset: -1\n"},
		{adoc, "include::../examples/i.txt[]\ninclude::../examples/i.java[]", "a\ninclude::src/t[]\n"},
	} {
		got, problems := expand(project(), c.page, c.text)
		if got != c.want || problems != nil {
			t.Errorf("%q:\ngot  %q, %v\nwant %q", c.text, got, problems, c.want)
		}
	}
}

func TestLeftAsWritten(t *testing.T) {
	for _, c := range []struct{ page, text, why string }{
		// These only show the syntax.
		{"a.md", ";--8<-- \"n.txt\"\n--8<-- \"; n.txt\"\nUse `{!n.txt!}`.\n\\{!n.txt!}\n{{%/* include \"n.txt\" */%}}\n", ""},
		{"a.md", "````\n{* n.txt *}\n```{include} n.txt\n```\n````\n--8<--\ncut here\n--8<--\n", ""},
		{"a.rst", "Write::\n\n  .. include:: n.txt\n\n.. code:: rst\n\n  .. include:: n.txt\n\n..\n  .. include:: n.txt\n\n.. include:: <isonum.txt>\n", ""},
		{"a.adoc", "\\include::n.txt[]\n include::n.txt[]\n////\ninclude::n.txt[]\n////\ninclude::none[opts=optional]\n", ""},

		{"a.md", "x\n--8<--\nnone.md\n--8<--\n", "2 none.md: no such file"},
		{"a.md", `--8<-- "a.md"`, "1 a.md: it includes itself"},
		{"a.md", `--8<-- "https://example.com/a"`, "1 https://example.com/a: URLs are not"},
		{"a.md", `--8<-- "logo.png"`, "1 logo.png: it is binary"},
		{"a.md", `--8<-- "n.txt:6"`, "1 n.txt: it has 5 lines"},
		{"a.md", `--8<-- "marks.rs:z"`, `1 marks.rs: it has no region "z"`},
		{"a.md", `{! n.txt [ln:1.2-3] !}`, "1 n.txt: its line numbers"},
		{"a.rst", ".. literalinclude:: pot.py\n   :pyobject: Pot.pour\n", "1 pot.py: it does not define Pot.pour"},
		{"a.rst", ".. literalinclude:: pot.py\n   :end-before: tea\n", `1 pot.py: it lacks the text "tea"`},
		{"a.adoc", "include::{src}/t[]", "1 {src}/t: the attribute {src}"},
		{"docs/a.adoc", "include::pan:o:partial$p.adoc[]", "1 pan:o:partial$p.adoc: it is part of another component"},
	} {
		got, problems := expand(project(), c.page, c.text)
		why := ""
		for _, p := range problems {
			why += fmt.Sprintf("%d %s: %v", p.Line, p.Target, p.Err)
		}
		if got != c.text || !strings.HasPrefix(why, c.why) || c.why == "" && why != "" {
			t.Errorf("%q: got %q because %q, want %q", c.text, got, why, c.why)
		}
	}
}

func TestLimits(t *testing.T) {
	doubling := map[string]string{}
	for i := range 14 {
		doubling[fmt.Sprint(i)] = strings.Repeat(fmt.Sprintf("{!%d!}\n", i+1), 2)
	}
	doubling["14"] = "x"
	for why, files := range map[string]map[string]string{
		"includes itself": {"0": "{!1!}", "1": "{!0!}"},
		"nested 16 deep":  {"0": "{!0!lines=1}"},
		"2000 files":      doubling,
		"8 MB":            {"0": strings.Repeat("{!1!}\n", 100), "1": strings.Repeat("x", 1<<20)},
		"MB at most":      {"0": strings.Repeat(" ", 1<<14) + "{!1!}", "1": strings.Repeat("x\n", 1<<12)},
		"add up to more":  {"0": "{!1!lines=1- 1- 1- 1-}", "1": "x"},
	} {
		got, problems := expand(files, "a.md", "{!0!}")
		if len(problems) == 0 || !strings.Contains(problems[0].Err.Error(), why) || len(got) > 9<<20 {
			t.Errorf("%s: got %d bytes and %.200s", why, len(got), fmt.Sprint(problems))
		}
	}
}

func FuzzProblemsNameTheirLine(f *testing.F) {
	f.Add("--8<--\nn.txt:2:-1\nnone\n--8<--\n```{include} n.txt\n:start-after: 2\n```\n{* a.b ln[9] *}", uint8(0))
	f.Add(".. literalinclude:: pot.py\n  :pyobject: Pot.lid\n  :dedent:\n\n.. include:: a.rst\n  :start-line: 1", uint8(1))
	f.Add(":a: b\ninclude::docs/m/examples/src/t[tags=*;!y]\ninclude::{a}$c[]", uint8(2))
	f.Fuzz(func(t *testing.T, text string, format uint8) {
		got, problems := expand(project(), []string{"a.md", "a.rst", "a.adoc"}[format%3], text)
		lines := strings.Split(got, "\n")
		for _, p := range problems {
			if lines[p.Line-1] != p.Written {
				t.Fatalf("%+v is not on that line of %q", p, got)
			}
		}
	})
}
