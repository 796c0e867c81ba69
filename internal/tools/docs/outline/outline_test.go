package outline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/tools/docs/outline"
)

func TestOutline(t *testing.T) {
	for _, c := range []struct {
		name, text string
		format     outline.Format
		want       string // the title, then level, line and heading of each section
	}{
		{"hashes", "# A\ntext\n## B ##\n#no\n", outline.Markdown, "A|1@1 A|2@3 B"},
		{"underlines", "A\n===\n\nB\nand C\n---\ntext", outline.Markdown, "A|1@1 A|2@4 B and C"},
		{"old line ends", "# A\r\n\r\n## B\r## C", outline.Markdown, "A|1@1 A|2@3 B|2@4 C"},
		{"code", "# A\n````\n```\n# no\n````\n~~~\n# no\n~~~\n\n    # no\n\n- x\n  ```\n  # no\n  ```\n# B", outline.Markdown, "A|1@1 A|1@16 B"},
		{"comment and quote", "<!--\n# no\n-->\n> # no\n\n# A", outline.Markdown, "A|1@6 A"},
		{"deep nesting", strings.Repeat("> - ", 100_000) + "a\n\nA\n" + strings.Repeat("-", 200), outline.Markdown, "A|2@3 A"},
		{"YAML", "---\n# no\ntitle: >\n  Two\n  lines\n---\n# A", outline.Markdown, "Two lines|1@7 A"},
		{"invalid YAML", "---\ntitle: Step 1: go\n---\ntext", outline.Markdown, "Step 1: go"},
		{"TOML", "+++\ntitle = \"T\"\n+++\n## A", outline.Markdown, "T|2@4 A"},
		{"rules are not front matter", "---\n\nSome words.\n\n# A\n\n---\n", outline.Markdown, "A|1@5 A"},
		{"inline markup", "# `a_b` *c* [d](u) &amp; Option<T> <Badge x=\"1\"/> [![i][j]][k] {#id}", outline.Markdown, "a_b c d & Option<T>|1@1 a_b c d & Option<T>"},
		{"MDX", "import X from 'x'\nexport const s = `\n# no\n`\n\n{/*\n# no\n*/}\n<Tabs>\n## A {/*a*/}\n    <Tab>\n      ### B\n      ```sh\n# no\n      ```\n</Tabs>\n## C", outline.MDX, "A|2@10 A|3@12 B|2@17 C"},
		{"joined pages", "# A\n\n---\nurl: /b.md\n---\n# B", outline.Markdown, "A|1@1 A|1@6 B"},

		{"levels by first use", "=====\n A\n=====\n\nB\n~\n\nC\n=\n\nD\n~~~\n", outline.ReStructuredText, "A|1@1 A|2@5 B|3@8 C|2@11 D"},
		{"short underlines", "Long title\n----\n\nNot one\n--\n", outline.ReStructuredText, "Long title|1@1 Long title"},
		{"no titles", "a\nb\n---\n\n------\n\nc::\n\n  d\n  ---\n\n==  ==\ne   f\n==  ==\n\n>>> g\n-----\n", outline.ReStructuredText, ""},
		{"title after a block", ".. note::\n   a\nB\n=\nC\n-\n", outline.ReStructuredText, "B|1@3 B|2@5 C"},
		{"roles", ":mod:`~a.b` ``*c*`` `d <u>`_ **e** f(*args, **kw) g\\_\n=====", outline.ReStructuredText, "a.b *c* d e f(*args, **kw) g_|1@1 a.b *c* d e f(*args, **kw) g_"},

		{"marks", "= A\n\n== B ==\n=== C\n\n## D\n==no\n== no", outline.AsciiDoc, "A|1@1 A|2@3 B|3@4 C|2@6 D"},
		{"blocks", "-----\n----\n== no\n-----\n////\n== no\n////\n|===\n== no\n|===\n```sh\n# no\n```\n// == no\n== A", outline.AsciiDoc, "A|2@15 A"},
		{"older titles", "tool(1)\n=======\n\nNAME\n----\n\nExample\n----\nno\n--\n----\n", outline.AsciiDoc, "tool(1)|1@1 tool(1)|2@4 NAME"},
		{"doubling attributes", ":a: x\n" + strings.Repeat(":a: {a}{a}\n", 8) + "= {a}", outline.AsciiDoc, "{a}|1@10 {a}"},
		{"attributes", ":p: Kettle\n= {p} {q}\n\n:leveloffset: +1\n= `+b+` *c* xref:u.adoc[d] e_f_g", outline.AsciiDoc, "Kettle {q}|1@2 Kettle {q}|2@5 b c d e_f_g"},
	} {
		page := outline.Parse(c.text, c.format)
		got := page.Title
		for _, s := range page.Sections[1:] {
			got += fmt.Sprintf("|%d@%d %s", s.Level, s.Line, s.Heading)
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestChapterTrailAndAbstract(t *testing.T) {
	page := outline.Parse("Top\n===\n[![badge](b)](l)\n\nWhat it is.\n## A\na\n#### Deep\nd\n## B\n", outline.Markdown)
	if got := page.Chapter(2); got != "## A\na\n#### Deep\nd\n" {
		t.Errorf("chapter: %q", got)
	}
	if got := strings.Join(page.Breadcrumb(3), ">"); got != "Top>A>Deep" {
		t.Errorf("trail: %q", got)
	}
	if got := page.Abstract(); got != "What it is." {
		t.Errorf("abstract: %q", got)
	}
}

func TestAnchorsTermsAndLeads(t *testing.T) {
	for _, c := range []struct {
		format     outline.Format
		text, want string // the links, then heading, ids, terms and lead of each section
	}{
		{
			outline.Markdown,
			"---\nslug: /s\naliases: [/x/, /y/]\n---\n# A { #a .c }\nText <a name='in'></a>\n\n<a id=\"b\"></a>\n## B\n`t`\n: def\n\nu\n\n: def\n\n(c)=\n## C {/*d*/}\n<dl><dt><code>v</code></dt><dd>w</dd>",
			"[/s /x/ /y/]|A [a in] [] Text|B [b] [t=: def u=: def] t : def|C [c d] [v=<dd>w</dd>] ",
		},
		{outline.Markdown, "+++\nurl = '/u'\naliases = ['/x', '/y']\n+++\n", "[/u /x /y]"},
		{
			outline.ReStructuredText,
			".. _a:\n.. _site: https://example.com\n\n.. _b:\n\nA\n=\n\n:field: x\n\nThe *lead*::\n\n  no\n    term\n\n``t``\n  def\n\n- no\n  term\n\n" +
				".. _in:\n\n.. py:class:: K(x)\n\n   .. method:: m()\n\n.. note:: no\n.. code-block:: rst\n\n   .. option:: no\n",
			"[]|A [b in] [t=def K(x)=.. method:: m() m()=] The lead::",
		},
		{
			outline.AsciiDoc,
			"= A\nAn Author\n:page-aliases: x.adoc, y.adoc\n\nimage::i.png[]\n\nThe _lead_.\n\n[[b,B]]\n[discrete#c.role]\n== B [[d]]\n\n[[in]]`t`:: def\nu::\nstd::string\n",
			"[x.adoc y.adoc]|A [] [] The lead.|B [b c d in] [t=def u=std::string] ",
		},
	} {
		page := outline.Parse(c.text, c.format)
		got := fmt.Sprint(page.Slugs)
		for _, s := range page.Sections[1:] {
			var terms []string
			for _, term := range page.Terms {
				if term.Start >= s.Start && term.End <= s.End {
					terms = append(terms, term.Name+"="+strings.Join(strings.Fields(page.Text[term.Body:term.End]), " "))
				}
			}
			got += fmt.Sprintf("|%s %v %v %s", s.Heading, s.IDs, terms, page.Plain(s.Lead))
		}
		if got != c.want {
			t.Errorf("got  %q\nwant %q", got, c.want)
		}
	}
}

func FuzzSectionsCoverTheText(f *testing.F) {
	f.Add("---\ntitle: a\n---\n# A\nB\n---\n```\n# c\n```\n[a]: b\n===\n", uint8(outline.Markdown))
	f.Add("import a\n\n  ## A\n{/*\n*/}\n\tB\n=\n", uint8(outline.MDX))
	f.Add(".. _a:\n\n==\nA\n==\nterm\n  x::\n\n.. _b:\n.. option:: -v\n\nB\n-\n", uint8(outline.ReStructuredText))
	f.Add("= A\nme\n[[b]]\n== B [[c]]\nterm:: x\n[#d]\n----\n----\nCd\n~~\n", uint8(outline.AsciiDoc))
	f.Fuzz(func(t *testing.T, text string, format uint8) {
		page := outline.Parse(text, outline.Format(format%4))
		end := 0
		for _, s := range page.Sections {
			if s.Start != end || s.Body < s.Start || s.End < s.Body || s.Line != strings.Count(page.Text[:s.Start], "\n")+1 {
				t.Fatalf("section %+v follows offset %d", s, end)
			}
			end = s.End
		}
		for _, term := range page.Terms {
			if term.Body < term.Start || term.End < term.Body || term.End > end {
				t.Fatalf("term %+v", term)
			}
		}
		if end != len(page.Text) {
			t.Fatalf("the sections end at %d of %d", end, len(page.Text))
		}
	})
}
