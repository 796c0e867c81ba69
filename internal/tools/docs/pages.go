package docs

import (
	"bytes"
	"path"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/site"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/tools/docs/outline"
)

// textManuals are the folders that hold a Sphinx manual whose pages end in .txt, as Django's do.
type textManuals map[string]bool

// findTextManuals tells such a manual by a table of contents in its index.txt or contents.txt.
func findTextManuals(entries []library.Entry) textManuals {
	manuals := textManuals{}
	for _, entry := range entries {
		dir := path.Dir(entry.Name)
		if base := path.Base(entry.Name); (base == "index.txt" || base == "contents.txt") && !manuals.hold(entry.Name) {
			text, _ := entry.Text() // One that cannot be read shows no manual.
			manuals[dir] = bytes.Contains(text, []byte(".. toctree::"))
		}
	}
	return manuals
}

func (m textManuals) hold(name string) bool {
	for name != "." {
		name = path.Dir(name)
		if m[name] {
			return true
		}
	}
	return false
}

// formatOf returns the format of a file, and whether it is a page at all.
func (m textManuals) formatOf(name string) (outline.Format, bool) {
	switch {
	case site.IsIndex(name):
		return outline.Markdown, true
	case strings.EqualFold(path.Ext(name), ".txt"):
		return outline.ReStructuredText, m.hold(name)
	}
	return outline.FormatOf(name)
}
