package definitions

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// A toolset holds what has been derived from each library's documents.
type toolset struct {
	catalogs      map[*library.Library]*catalogs
	jsonByDefault bool
}

// A view is a library at the time of one call.
type view struct {
	schemas  []schemaFile
	problems []error
}

// A schemaFile is a document, with its present name and notice, and its catalog.
type schemaFile struct {
	*library.Document
	*catalog
	// library is set in a search that covers several.
	library string
}

func (t toolset) view(ctx context.Context, lib *library.Library) view {
	docs, problems := lib.Documents(ctx)
	return view{t.catalogs[lib].of(docs), problems}
}

// find returns the schema that a caller means by name: with or without folder,
// extension or ".schema", in any letter case.
func (v view) find(name string) (schemaFile, error) {
	if name == "" && len(v.schemas) == 1 {
		return v.schemas[0], nil
	}
	found := bestMatches(v.schemas, name, func(s schemaFile) []string {
		base := s.Name[strings.LastIndexByte(s.Name, '/')+1:]
		return []string{s.Name, s.File, base, strings.TrimSuffix(base, ".schema"), s.title()}
	})
	nameOf := func(s schemaFile) string { return s.Name }
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return schemaFile{}, fmt.Errorf("schema %q could be %s", name, suggest.List(mapped(found, nameOf), 10))
	}
	problem := fmt.Sprintf("no schema %q", name)
	if name == "" && len(v.schemas) > 0 {
		problem = "schema: is required"
	}
	lines := append([]string{problem + suggest.Hint(name, mapped(v.schemas, nameOf))}, v.problemNotes()...)
	return schemaFile{}, errors.New(strings.Join(lines, "\n"))
}

// problemNotes names the first few sources and files that could not be read.
func (v view) problemNotes() []string {
	const most = 10
	var notes []string
	for _, problem := range v.problems[:min(len(v.problems), most)] {
		notes = append(notes, "not read: "+prose.Clip(problem.Error(), 400))
	}
	if len(v.problems) > most {
		notes = append(notes, fmt.Sprintf("and %d more; apishelf doctor lists them all", len(v.problems)-most))
	}
	return notes
}

// notes are the warnings for an answer about the whole library.
func (v view) notes() []string {
	notes := v.problemNotes()
	for _, s := range v.schemas {
		if s.Notice != "" && !slices.Contains(notes, s.Notice) { // The files of a repository share one.
			notes = append(notes, s.Notice)
		}
	}
	return notes
}

func mapped[T, U any](items []T, f func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}
