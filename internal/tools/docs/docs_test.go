package docs_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/library/librarytest"
	"github.com/apishelf/apishelf/internal/tools/docs"
)

const guide = `---
title: Signing in
description: How callers prove who they are.
---
# Authentication

Every request needs a **token**. Ask an admin.

## Tokens

Tokens expire after 30 days.

` + "```sh\n# not a heading\nexport TOKEN=items[0]\n```" + `

### Example

Rotate a token.

## Keys

### Example

Revoke a key.

## 2.1 connect(url)

Opens a connection.
`

func serve(t testing.TB) *librarytest.Server {
	return librarytest.Serve(t, docs.Tools, map[string]string{
		"README.MD":        "Widgets\n=======\n\nA toolkit. With a token of thanks.\n",
		"guides/auth.md":   guide,
		"guides/retry.mdx": "import X from 'x'\n\n# Retries\n\nThe client retries 3 times.\n",
		"de/index.md":      "# Größe ändern\n\nDas Fenster wächst.\n\n## 設定\n\n認証の設定方法です。\n",
		"notes.txt":        "# secret plan\n",
	})
}

func TestIndex(t *testing.T) {
	s := serve(t)
	s.Expect(`get_doc_index`, "4 files", "README.MD: Widgets - A toolkit.\n",
		"guides/auth.md: Signing in - How callers prove", "guides/retry.mdx: Retries - The client", "!notes.txt")
	s.Expect(`get_sub_index {"path":"./Guides/"}`, "2 files", "!README")
	s.Expect(`get_sub_index {"path":"guids"}`, "error: ", "closest: guides")

	for i := range 130 {
		s.Save(fmt.Sprintf("ref/v1/p%03d.md", i), "# Page\n")
	}
	s.Expect(`get_doc_index`, "134 files", "guides/ (2 files)", "ref/ (130 files)", "README.MD", "!p000")
	s.Expect(`get_sub_index {"path":"ref"}`, `# showing 100 of 130 — get_sub_index path="ref" offset=100 for more`, "ref/v1/p099.md")
	s.Expect(`get_sub_index {"path":"ref","offset":100}`, "ref/v1/p100.md", "ref/v1/p129.md", "!for more")
}

func TestRead(t *testing.T) {
	s := serve(t)
	for _, name := range []string{"guides/auth.md", `guides\\AUTH.md`, "/guides/auth", "auth.md#tokens", "guides/auth.md:9"} {
		if got := s.Call(`read_doc_file {"file_path":"` + name + `"}`); got != guide {
			t.Errorf("%s: got %q", name, got)
		}
	}
	s.Expect(`read_doc_file {"file_path":"de"}`, "# Größe")
	s.Expect(`read_doc_file {"file_path":"guides"}`, "error: ", "get_sub_index")
	s.Expect(`read_doc_file {"file_path":"guide/atuh.md"}`, "error: ", "closest: guides/auth.md")
	s.Budget = 300
	s.Expect(`read_doc_file {"file_path":"auth"}`, "Signing in", "[page 1 of 2; pass page=2")
	s.Expect(`read_doc_file {"file_path":"auth","page":2}`, "Opens a connection.", "[page 2 of 2]")
	s.Expect(`read_doc_file {"file_path":"auth","page":3}`, "error: ", "2 pages")
}

func TestTOCAndChapters(t *testing.T) {
	s := serve(t)
	s.Expect(`get_file_toc {"file_path":"auth"}`, "6 headings", "title: Signing in\n# Authentication\n## Tokens\n### Example", "!not a heading")
	s.Expect(`get_file_toc {"file_path":"auth","include_abstracts":true}`, "## Tokens\n  Tokens expire after 30 days.")
	chapters := func(headings string, parts ...string) {
		t.Helper()
		s.Expect(`get_chapters {"file_path":"auth","headings":[`+headings+`]}`, parts...)
	}
	chapters(`"## tokens"`, "## Tokens", "# not a heading", "Rotate", "!Keys")
	chapters(`"Example"`, "[Authentication > Tokens > Example]", "Rotate", "[Authentication > Keys > Example]", "Revoke")
	chapters(`"Keys > Example"`, "Revoke", "!Rotate")
	chapters(`"connect"`, "Opens a connection")
	chapters(`"Signing in"`, "Every request", "Opens a connection")
	chapters(`"Keys","Tokns"`, `no heading "Tokns"`, "closest: Tokens", "Revoke", "!error: ")
	chapters(`"Tokns"`, "error: ", "closest: Tokens")
	if got := s.Call(`get_chapters {"file_path":"auth","headings":["Keys","Authentication","Keys"]}`); strings.Count(got, "Revoke") != 1 {
		t.Errorf("a section is repeated:\n%s", got)
	}
}

func TestOtherFormats(t *testing.T) {
	s := librarytest.Serve(t, docs.Tools, map[string]string{
		"care.RST":         "Kettle\n======\n\nA ``steel`` pot.\n\nDescaling\n---------\n\nUse vinegar.\n\nStorage\n-------\n\nKeep it dry.\n",
		"lid.adoc":         "= Lid\n\n== Hinge\n\nUse graphite.\n\n== Knob\n\nKeep it tight.\n",
		"llms-full.txt":    "# Everything\n",
		"sphinx/index.txt": "Manual\n======\n\n.. toctree::\n\n   ref/a\n",
		"sphinx/ref/a.txt": "Spout\n=====\n",
		"other/index.txt":  "Not a manual\n============\n",
	})
	s.Expect(`get_doc_index`, "care.RST: Kettle - A steel pot.", "lid.adoc: Lid", "llms-full.txt: Everything", "sphinx/ref/a.txt: Spout", "!other/")
	s.Expect(`get_chapters {"file_path":"care","headings":["Descaling"]}`, "Descaling\n---------\n\nUse vinegar.", "!dry")
	s.Expect(`search_docs {"query":"graphite"}`, "lid.adoc:3 Lid > Hinge")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	s := librarytest.Serve(t, docs.Tools, map[string]string{
		"bom.md": "\ufeff" + guide, "utf16.md": librarytest.Notepad(guide), "html.md": "<p>Logo</p>\n\n# Top\n",
		"latin.md": "# Caf\xe9\n\nespresso\n", "binary.md": "\x00\x01\x02", "empty.md": "",
	})
	for _, name := range []string{"bom.md", "utf16.md"} {
		if got := s.Call(`read_doc_file {"file_path":"` + name + `"}`); got != guide {
			t.Errorf("%s: got %q", name, got)
		}
	}
	s.Expect(`read_doc_file {"file_path":"empty.md"}`, "empty.md is empty")
	s.Expect(`read_doc_file {"file_path":"binary.md"}`, "error: binary.md: is binary")
	s.Expect(`read_doc_file {"file_path":"latin.md"}`, "espresso", "warning: latin.md:1:6: byte 0xE9 is not UTF-8")
	s.Expect(`get_doc_index`, "warning: binary.md", "html.md: Top", "utf16.md: Signing in", "!warning: html.md")
	s.Expect(`search_docs {"query":"espresso"}`, "1 section", "latin.md", "warning: binary.md")
}

func TestNothingOutsideTheRoot(t *testing.T) {
	s := serve(t)
	outside := fixture.File(t, "private.md", "# classified\n")
	if err := os.Symlink(outside, filepath.Join(s.Dir, "link.md")); err != nil {
		t.Skip("no symbolic links here:", err)
	}
	relative, _ := filepath.Rel(s.Dir, outside)
	for _, name := range []string{"link.md", outside, relative, "notes.txt"} {
		s.Expect(fmt.Sprintf(`read_doc_file {"file_path":%q}`, name), "error: ", "!classified", "!secret")
	}
	s.Expect(`search_docs {"query":"classified"}`, "No matches")
}
