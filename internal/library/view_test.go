package library

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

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
	view := NewView(Collection{Libraries: []*Library{lib}},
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

func TestSearchCoversTheLibrariesThatAreUp(t *testing.T) {
	var collection Collection
	for _, name := range []string{"pots", "pans", "lids"} {
		dir := filepath.Join(t.TempDir(), name)
		if name != "pans" {
			fixture.Fill(t, dir, name+".md", "")
		}
		collection.Libraries = append(collection.Libraries, &Library{Name: name, Folders: []*Folder{diskFolder(dir)}})
	}
	view := NewView(collection, func(contents Contents, _ *Contents) *Contents { return &contents })
	search := SearchTool(view, "search", "", func(_ context.Context, all []Searched[Contents], _ struct{ SearchArgument }) (string, error) {
		text := ""
		for _, searched := range all {
			text += fmt.Sprintf("[%s]%s", searched.Library, searched.Value.Entries[0].Name)
		}
		return text, nil
	})
	got := search.Call(t.Context(), jsontext.Value(`{}`)).Text
	if !strings.HasPrefix(got, "warning: pans was not searched: ") || !strings.HasSuffix(got, "\n[pots]pots.md[lids]lids.md") {
		t.Errorf("without a library: %s", got)
	}
	if got := search.Call(t.Context(), jsontext.Value(`{"library":"lids"}`)).Text; got != "[]lids.md" {
		t.Errorf("with a library: %s", got)
	}
	if got := search.Call(t.Context(), jsontext.Value(`{"library":"pans"}`)); !got.IsError {
		t.Errorf("with a library that is down: %s", got.Text)
	}
}
