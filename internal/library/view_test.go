package library

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fixture"
)

func TestViewMergesFoldersAndFollowsChanges(t *testing.T) {
	first, second := t.TempDir(), t.TempDir()
	save := func(dir, text string) {
		fixture.Fill(t, dir, "a.md", text)
	}
	save(first, "one")
	save(second, "two")
	lib := &Library{}
	for _, dir := range []string{first, filepath.Join(first, "missing"), second} {
		lib.Folders = append(lib.Folders, diskFolder(dir))
	}
	view := NewView(Shelf{Libraries: []*Library{lib}},
		func(contents Contents, _ *Contents) *Contents { return &contents })

	before, _ := view.of(t.Context(), lib)
	if again, _ := view.of(t.Context(), lib); again != before {
		t.Error("an unchanged library was derived again")
	}
	if warnings := Warnings(before.Problems); !strings.Contains(warnings, "does not exist") {
		t.Errorf("the missing folder is not reported: %q", warnings)
	}
	save(second, "three")
	after, _ := view.of(t.Context(), lib)
	text, err := after.Entries[1].Text()
	if after.Entries[0] != before.Entries[0] || after.Entries[1].Name != "a~2.md" || string(text) != "three" {
		t.Errorf("got %v with %q, %v", after.Entries, text, err)
	}
}
