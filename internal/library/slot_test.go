package library

import (
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/fixture"
	"github.com/apishelf/apishelf/internal/text/indexfile"
)

func TestNothingIsKeptOfAFileThatChangedAfterItWasListed(t *testing.T) {
	for _, isEdited := range []bool{false, true} {
		path := fixture.File(t, "page.md", strings.Repeat("a", indexfile.Large))
		fixture.Settle(t, path)
		collection := FolderCollection(filepath.Dir(path))
		collection.Indexes = cachedir.NewIndexes(t.TempDir(), slog.Default())
		view := NewView(collection, func(contents Contents, _ *Contents) *Contents { return &contents })
		contents := fixture.Must(view.of(t.Context(), collection.Libraries[0]))
		if isEdited {
			fixture.Write(t, path, "b")
		}
		length := len(fixture.Must(contents.Entries[0].Text()))
		slot := contents.Slot(slices.Values(contents.Entries))
		code := func(length *int, c *indexfile.Coder) { indexfile.Number(c, length) }
		indexfile.Save(slot, code, &length)
		collection.Indexes.Flush()
		slot.Folder = collection.Indexes
		if isKept := indexfile.Open(slot, code, nil) != nil; isKept == isEdited {
			t.Errorf("edited: %t; kept: %t", isEdited, isKept)
		}
	}
}
