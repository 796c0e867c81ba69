// Package library opens the configured libraries, each with sources
// on disk, in git or at a URL, and hands each toolset the sources of its kind.
package library

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/tool"
)

// A Library is one library as a toolset sees it: with its sources of one kind.
// The pointer is stable, so a toolset can key its own state by it.
type Library struct {
	Name string
	// Folders are in the order of the config file.
	Folders []*Folder

	sources []*openSource
}

// A Collection is what a toolset serves: the libraries with a source of its kind.
type Collection struct {
	Libraries []*Library
	// Named says that the server has several libraries, of whatever kinds, so
	// that tools take the argument "library".
	Named bool
	// Implicit marks the working directory, which is served without the user having named it.
	Implicit bool
	// Indexes, if set, keeps what is built from a large library for later processes.
	Indexes *cachedir.Indexes
}

// FolderCollection returns a collection of one library that consists of the directory dir.
func FolderCollection(dir string) Collection {
	return Collection{Libraries: []*Library{{Name: config.DefaultLibrary, Folders: []*Folder{diskFolder(dir)}}}}
}

// Argument is the tool argument "library". The input of a tool that is built
// with [NewTool] embeds it.
type Argument struct {
	Library string `json:"library" doc:"A name from list_libraries"`
}

func (a Argument) library() string { return a.Library }

// SearchArgument is [Argument] for a tool that is built with [NewSearchTool].
type SearchArgument struct {
	Library string `json:"library" doc:"Search only this one"`
}

func (a SearchArgument) library() string { return a.Library }

const libraryArgument = "library"

// NewTool is [tool.New] for a read-only tool that works on one library of a
// collection. The argument "library" is left out on a server with one library, and
// is required only where there is a choice.
func NewTool[In interface{ library() string }](
	collection Collection, def tool.Definition, run func(context.Context, *Library, In) (tool.Result, error),
) tool.Tool {
	if len(collection.Libraries) > 1 {
		def.Require = append(slices.Clip(def.Require), libraryArgument)
	}
	return NewSearchTool(collection, def, func(ctx context.Context, libs []*Library, in In) (tool.Result, error) {
		return run(ctx, libs[0], in)
	})
}

// NewSearchTool is [NewTool] for a tool that works on all libraries unless the caller names one.
func NewSearchTool[In interface{ library() string }](
	collection Collection, def tool.Definition, run func(context.Context, []*Library, In) (tool.Result, error),
) tool.Tool {
	def.Hints = tool.Hints{ReadOnly: true, Idempotent: true}
	choices := map[string][]string{}
	maps.Copy(choices, def.Choices)
	for _, lib := range collection.Libraries {
		choices[libraryArgument] = append(choices[libraryArgument], lib.Name)
	}
	def.Choices = choices
	if len(collection.Libraries) <= 1 && !collection.Named {
		def.Omit = append(slices.Clip(def.Omit), libraryArgument)
	}
	return tool.New(def, func(ctx context.Context, in In) (tool.Result, error) {
		libs := slices.DeleteFunc(slices.Clone(collection.Libraries), func(lib *Library) bool {
			return in.library() != "" && in.library() != lib.Name
		})
		if len(libs) == 0 {
			return tool.Result{}, errors.New("no library has a source of this kind; add one with --config")
		}
		return run(ctx, libs, in)
	})
}
