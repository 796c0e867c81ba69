package library

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/tool"
)

// An Entry is one version of one file of a library: two are equal if it has not changed.
type Entry struct {
	// Name is the path, made unique where two of the library's folders share
	// it: the second "README.md" is "README~2.md".
	Name string
	File File
	fsys fs.FS
}

// Text reads the file as UTF-8, through [document.ReadText]. Its error names the file.
func (e Entry) Text() ([]byte, error) {
	file, err := e.fsys.Open(e.File.Path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := document.ReadText(file, e.File.Size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Name, err)
	}
	return text, nil
}

// Contents are the files of all of a library's folders at one moment.
type Contents struct {
	// Entries are sorted by name.
	Entries []Entry
	// Problems are the sources that are down and the sub-folders that could not be read.
	Problems []error
}

// A View keeps, for each library of a shelf, a value that is derived from its
// files. It is safe for concurrent use.
type View[T any] struct {
	shelf  Shelf
	derive func(contents Contents, previous *T) *T
	states map[*Library]*viewState[T]
}

type viewState[T any] struct {
	mu       sync.Mutex
	listings []*Listing
	problems string
	value    *T
}

// NewView returns a view that calls derive on first use and after each change.
// It passes the previous value, if there is one, so that work on unchanged entries can be kept.
func NewView[T any](shelf Shelf, derive func(contents Contents, previous *T) *T) *View[T] {
	v := &View[T]{shelf: shelf, derive: derive, states: map[*Library]*viewState[T]{}}
	for _, lib := range shelf.Libraries {
		v.states[lib] = &viewState[T]{}
	}
	return v
}

// ViewTool is [NewTool] for a tool that answers in text from a view's current value.
func ViewTool[T any, In interface{ library() string }](
	view *View[T], name, description string, answer func(*T, context.Context, In) (string, error),
) tool.Tool {
	def := tool.Definition{Name: name, Description: description}
	return NewTool(view.shelf, def, func(ctx context.Context, lib *Library, in In) (tool.Result, error) {
		value, err := view.Of(ctx, lib)
		if err != nil {
			return tool.Result{}, err
		}
		text, err := answer(value, ctx, in)
		return tool.Text(text), err
	})
}

// Of returns the value for the library's files as of now.
func (v *View[T]) Of(ctx context.Context, lib *Library) (*T, error) {
	state := v.states[lib]
	state.mu.Lock()
	defer state.mu.Unlock()
	var listings []*Listing
	var problems []error
	for _, folder := range lib.Folders {
		if listing, err := folder.List(ctx); err != nil {
			problems = append(problems, err)
		} else {
			listings, problems = append(listings, listing), append(problems, listing.Problems...)
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(listings) == 0 && len(problems) > 0:
		return nil, problems[0]
	}
	if said := fmt.Sprint(problems); state.value == nil || said != state.problems || !slices.Equal(listings, state.listings) {
		state.value = v.derive(Contents{Entries: merge(listings), Problems: problems}, state.value)
		state.listings, state.problems = listings, said
	}
	return state.value, nil
}

func merge(listings []*Listing) (entries []Entry) {
	taken := map[string]bool{}
	for _, listing := range listings {
		for _, file := range listing.Files {
			name, ext := file.Path, path.Ext(file.Path)
			for n := 2; taken[name]; n++ {
				name = fmt.Sprintf("%s~%d%s", strings.TrimSuffix(file.Path, ext), n, ext)
			}
			taken[name] = true
			entries = append(entries, Entry{Name: name, File: file, fsys: listing.FS})
		}
	}
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Name, b.Name) })
	return entries
}

// Warnings writes the first few problems as lines for the end of an answer, and counts the rest.
func Warnings(problems []error) string {
	const shown = 5
	var lines []string
	for _, problem := range problems[:min(len(problems), shown)] {
		lines = append(lines, "warning: "+problem.Error())
	}
	if len(problems) > shown {
		lines = append(lines, fmt.Sprintf("warning: and %d more", len(problems)-shown))
	}
	return strings.Join(lines, "\n")
}
