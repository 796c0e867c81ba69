package docs_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/apishelf/apishelf/internal/library/librarytest"
	"github.com/apishelf/apishelf/internal/tools/docs"
)

func TestIncludedTextIsReadSearchedAndKeptCurrent(t *testing.T) {
	s := librarytest.Serve(t, docs.Tools, map[string]string{
		"a.md":    "# Kettle\n\n## Boiling\n\n{* boil.py *}\n\n## Pouring\n\n--8<-- \"pour.txt\"\n",
		"boil.py": librarytest.Notepad("# no heading\nsimmer(3)\n"),
	})
	s.Expect(`get_chapters {"file_path":"a","headings":["Boiling"]}`, "# no heading\nsimmer(3)\n```", "!Pouring")
	s.Expect(`get_file_toc {"file_path":"a"}`, "3 headings, 12 lines")
	s.Expect(`search_docs {"query":"Pouring"}`, "a.md:10 ", "warning: unresolved includes in a.md")
	s.Expect(`read_doc_file {"file_path":"a"}`, `--8<-- "pour.txt"`, "warning: a.md could not include pour.txt (line 12): no such file")

	s.Save("boil.py", "bubble()\n")
	s.Save("pour.txt", "Tilt it.\n")
	s.Expect(`search_docs {"query":"bubble"}`, "a.md:3 Kettle > Boiling", "!warning")
	s.Expect(`read_doc_file {"file_path":"a"}`, "bubble", "Tilt it.", "!simmer", "!warning")
	if err := os.Remove(filepath.Join(s.Dir, "boil.py")); err != nil {
		t.Fatal(err)
	}
	s.Expect(`read_doc_file {"file_path":"a"}`, "{* boil.py *}", "warning: ", "!bubble")
}
