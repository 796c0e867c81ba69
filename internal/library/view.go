package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/tool"
)

// A View keeps, for each library of a collection, a value that is derived from its
// files. It is safe for concurrent use.
type View[T any] struct {
	collection Collection
	derive     func(contents Contents, previous *T) *T
	states     map[*Library]*viewState[T]
}

type viewState[T any] struct {
	mu       sync.Mutex
	listings []*Listing
	problems string
	value    *T
}

// NewView returns a view that calls derive on first use and after each change.
// It passes the previous value, if there is one, so that work on unchanged entries can be kept.
func NewView[T any](collection Collection, derive func(contents Contents, previous *T) *T) *View[T] {
	v := &View[T]{collection: collection, derive: derive, states: map[*Library]*viewState[T]{}}
	for _, lib := range collection.Libraries {
		v.states[lib] = &viewState[T]{}
	}
	return v
}

// ViewTool is [NewTool] for a tool that answers in text from a view's current value.
func ViewTool[T any, In interface{ library() string }](
	view *View[T], name, description string, answer func(*T, context.Context, In) (string, error),
) tool.Tool {
	def := tool.Definition{Name: name, Description: description}
	return NewTool(view.collection, def, func(ctx context.Context, lib *Library, in In) (tool.Result, error) {
		return view.retrying([]*Library{lib}, func() (tool.Result, error) {
			value, err := view.of(ctx, lib)
			if err != nil {
				return tool.Result{}, err
			}
			return lib.Answer(ctx, func(ctx context.Context) (string, error) { return answer(value, ctx, in) })
		})
	})
}

// Searched is a view's value for one of the libraries that a search covers.
type Searched[T any] struct {
	// Library is the name to show with each hit. It is empty if the search covers no other library.
	Library string
	Value   *T
}

// Label returns the start of a line about one of several libraries, or "" for no name.
func Label(name string) string {
	if name == "" {
		return ""
	}
	return "[" + name + "] "
}

// SearchTool is [NewSearchTool] for a tool that answers in text from a view's current values. A library
// that is down is left out with a warning, unless all are.
func SearchTool[T any, In interface{ library() string }](
	view *View[T], name, description string, answer func(context.Context, []Searched[T], In) (string, error),
) tool.Tool {
	def := tool.Definition{Name: name, Description: description}
	return NewSearchTool(view.collection, def, func(ctx context.Context, libs []*Library, in In) (tool.Result, error) {
		return view.retrying(libs, func() (tool.Result, error) {
			searched, notices := view.ofAll(ctx, libs)
			if len(searched) == 0 {
				return tool.Result{}, cmp.Or(ctx.Err(), errors.Join(notices...))
			}
			return answerAfter(ctx, Warnings(notices), func(ctx context.Context) (string, error) {
				return answer(ctx, searched, in)
			})
		})
	})
}

// retrying answers again from new values if one has lost its index file.
func (v *View[T]) retrying(libs []*Library, answer func() (tool.Result, error)) (tool.Result, error) {
	result, err := func() (_ tool.Result, err error) {
		defer indexfile.Recover(&err)
		return answer()
	}()
	if !errors.Is(err, indexfile.ErrLost) {
		return result, err
	}
	for _, lib := range libs {
		state := v.states[lib]
		state.mu.Lock()
		state.value = nil
		state.mu.Unlock()
	}
	return answer()
}

// ofAll returns the values of the libraries that are up, and says which are down or stale.
func (v *View[T]) ofAll(ctx context.Context, libs []*Library) (searched []Searched[T], notices []error) {
	values := make([]*T, len(libs))
	problems := make([]error, len(libs))
	var group sync.WaitGroup // Each may wait for a clone or a download.
	for i, lib := range libs {
		group.Go(func() { values[i], problems[i] = v.of(ctx, lib) })
	}
	group.Wait()
	for i, lib := range libs {
		name := ""
		if len(libs) > 1 {
			name = lib.Name
		}
		switch problem := problems[i]; {
		case problem == nil:
			searched = append(searched, Searched[T]{name, values[i]})
			if notice := lib.Notice(); notice != "" {
				notices = append(notices, errors.New(notice))
			}
		case name == "":
			notices = append(notices, problem)
		default:
			notices = append(notices, fmt.Errorf("%s was not searched: %w", name, problem))
		}
	}
	return searched, notices
}

// of returns the value for the library's files as of now.
func (v *View[T]) of(ctx context.Context, lib *Library) (*T, error) {
	state := v.states[lib]
	state.mu.Lock()
	defer state.mu.Unlock()
	var listings []*Listing
	var problems []error
	for _, folder := range lib.Folders {
		if listing, err := folder.List(ctx); err != nil {
			problems = append(problems, err)
		} else {
			listings = append(listings, listing)
			problems = append(problems, listing.Problems...)
		}
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case len(listings) == 0 && len(problems) > 0:
		return nil, problems[0]
	}
	if problemText := fmt.Sprint(problems); state.value == nil || problemText != state.problems || !slices.Equal(listings, state.listings) {
		contents := Contents{Entries: merge(listings), Problems: problems, listings: listings}
		// After an edit most of the value is kept, and a file of all of it is not worth writing.
		if state.listings == nil {
			contents.indexes = v.collection.Indexes
		}
		state.value = v.derive(contents, state.value)
		state.listings = listings
		state.problems = problemText
	}
	return state.value, nil
}
