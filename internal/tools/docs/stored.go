package docs

import (
	"slices"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/cores"
	"github.com/apishelf/apishelf/internal/text/grep"
	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/tools/docs/outline"
)

// storedPages are the files of a large corpus as they are kept in an index file, so that a later search reads and
// parses none of them.
type storedPages struct {
	// pages and sketches have a row for each file.
	pages    indexfile.Table[outline.Page]
	sketches indexfile.Table[sketchRow]
	// included are all the files that pages include. The library's listing may lack them, so they are checked apart.
	included []library.File
	notes    []pageNote
}

// A sketchRow takes its sketches from file when it is written.
type sketchRow struct {
	file     *file
	sections []grep.Sketch
}

// A pageNote says what is unusual about one file.
type pageNote struct {
	file  int
	genre genre
	// includes are positions in included.
	includes []int32
	// hasProblems marks a file that is always read anew, since errors are not stored.
	hasProblems bool
}

// openPages returns the pages in a slot, or nil, and has the files use them.
func openPages(slot indexfile.Slot, files []*file) *storedPages {
	stored := indexfile.Open(slot, (*storedPages).code, func() *storedPages {
		again := make([]*file, len(files))
		cores.Each(len(files), func(i int) {
			again[i] = newFile(files[i].Entry, files[i].format, i)
			again[i].page()
		})
		return pagesOf(again, genresOf(again))
	})
	if stored == nil || slices.ContainsFunc(stored.included, func(f library.File) bool { return !library.IsCurrent(f) }) {
		return nil
	}
	hasProblems := map[int]bool{}
	for _, note := range stored.notes {
		hasProblems[note.file] = note.hasProblems
		for _, at := range note.includes {
			files[note.file].includes.Note(stored.included[at])
		}
	}
	for i, f := range files {
		if !hasProblems[i] {
			f.stored.Store(stored)
		}
	}
	return stored
}

// savePages keeps files that have been read. It returns nil if they cannot be kept.
func savePages(slot indexfile.Slot, files []*file, genres map[*file]genre) *storedPages {
	if slot.Folder == nil {
		return nil
	}
	stored := pagesOf(files, genres)
	if stored != nil {
		indexfile.Save(slot, (*storedPages).code, stored)
	}
	return stored
}

// pagesOf returns nil if an included file had just been written.
func pagesOf(files []*file, genres map[*file]genre) *storedPages {
	s := &storedPages{}
	pages := make([]outline.Page, len(files))
	sketches := make([]sketchRow, len(files))
	positions := map[library.File]int32{}
	for i, f := range files {
		page, problem := f.load()
		pages[i] = *page
		sketches[i].file = f
		note := pageNote{file: i, genre: genres[f], hasProblems: problem != nil || f.unresolved != nil}
		included, areSettled := f.includes.Files()
		if !areSettled {
			return nil
		}
		for _, version := range included {
			if _, isKnown := positions[version]; !isKnown {
				positions[version] = int32(len(s.included))
				s.included = append(s.included, version)
			}
			note.includes = append(note.includes, positions[version])
		}
		if note.hasProblems || note.includes != nil || note.genre != (genre{}) {
			s.notes = append(s.notes, note)
		}
	}
	s.pages = indexfile.NewTable(pages)
	s.sketches = indexfile.NewTable(sketches)
	return s
}

func (s *storedPages) genresOf(files []*file) map[*file]genre {
	genres := map[*file]genre{}
	for _, note := range s.notes {
		genres[files[note.file]] = note.genre
	}
	return genres
}

func (s *storedPages) code(c *indexfile.Coder) {
	s.pages.Code(c, codePage)
	s.sketches.Code(c, (*sketchRow).code)
	indexfile.List(c, &s.included, (*library.File).Code)
	indexfile.List(c, &s.notes, (*pageNote).code)
}

func (r *sketchRow) code(c *indexfile.Coder) {
	sections := &r.sections
	if !c.IsReading() {
		sections = new(r.file.sketches())
	}
	indexfile.List(c, sections, func(s *grep.Sketch, c *indexfile.Coder) { indexfile.Slice(c, (*[]uint64)(s)) })
}

func (n *pageNote) code(c *indexfile.Coder) {
	indexfile.Number(c, &n.file)
	indexfile.Flags(c, &n.hasProblems, &n.genre.news, &n.genre.aside, &n.genre.translation)
	indexfile.Text(c, &n.genre.oldVersion)
	indexfile.Slice(c, &n.includes)
}

func codePage(p *outline.Page, c *indexfile.Coder) {
	indexfile.Number(c, &p.Format)
	indexfile.Text(c, &p.Text)
	indexfile.Text(c, &p.Title)
	indexfile.Text(c, &p.Description)
	indexfile.Texts(c, &p.Slugs)
	indexfile.Text(c, &p.Keywords)
	indexfile.List(c, &p.Sections, codeSection)
	indexfile.List(c, &p.Terms, codeTerm)
}

func codeSection(s *outline.Section, c *indexfile.Coder) {
	indexfile.Text(c, &s.Heading)
	indexfile.Texts(c, &s.IDs)
	indexfile.Text(c, &s.Lead)
	for _, number := range [...]*int{&s.Level, &s.Line, &s.Parent, &s.Start, &s.Body, &s.End} {
		indexfile.Number(c, number)
	}
}

func codeTerm(t *outline.Term, c *indexfile.Coder) {
	indexfile.Text(c, &t.Name)
	for _, number := range [...]*int{&t.Start, &t.Body, &t.End} {
		indexfile.Number(c, number)
	}
}
