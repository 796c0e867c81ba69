package docs

import (
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/subset"
)

// Servable reads the files of one source, and counts the pages that have any text to serve.
func Servable(contents library.Contents) (pages int, problems []error) {
	c := newCorpus(library.Contents{Entries: contents.Entries}, nil)
	problems = c.survey().problems
	return len(subset.Of(c.files, func(f *file) bool { return f.page().Text != "" })), problems
}
