package data

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

func isData(name string) bool {
	return slices.Contains([]string{".json", ".jsonl", ".ndjson"}, extension(name))
}

// Servable counts the files of a source that the data tools can serve.
func Servable(contents library.Contents) (files int) {
	for _, entry := range contents.Entries {
		if isData(entry.Name) {
			files++
		}
	}
	return files
}

// dataFiles lists the files of all folders. Where two have the same path, the first folder's counts.
func dataFiles(ctx context.Context, lib *library.Library) (files []library.File, problems []error) {
	for _, folder := range lib.Folders {
		listing, err := folder.List(ctx)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		problems = append(problems, listing.Problems...)
		for _, file := range listing.Files {
			if isData(file.Path) {
				files = append(files, file)
			}
		}
	}
	slices.SortStableFunc(files, func(a, b library.File) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(files, func(a, b library.File) bool { return a.Path == b.Path }), problems
}

// A location is a file that may be read, by its path in a folder that it must not leave.
type location struct{ Dir, Path string }

// locate finds a file by the name that a model gave: a relative path, or an absolute one inside a folder.
func locate(ctx context.Context, lib *library.Library, name string) (location, error) {
	if !isData(name) {
		return location{}, fmt.Errorf("not a .json, .jsonl or .ndjson file%s", closestFile(ctx, lib, name))
	}
	var problems []error
	inside := false
	for _, folder := range lib.Folders {
		relative, ok := textfile.Below(folder.String(), name)
		if !ok {
			continue
		}
		inside = true
		relative = filepath.ToSlash(relative)
		if strings.Contains("/"+relative, "/.") {
			return location{}, errors.New("hidden files and folders are not served")
		}
		dir, err := folder.DirOf(ctx, relative)
		if err == nil {
			return location{dir, relative}, nil
		}
		if !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, err)
		}
	}
	switch {
	case !inside:
		return location{}, errors.New("it is outside the data folder; list_data_files shows what is inside")
	case problems != nil:
		return location{}, errors.Join(problems...)
	}
	return location{}, fmt.Errorf("no such file%s", closestFile(ctx, lib, name))
}

func closestFile(ctx context.Context, lib *library.Library, name string) string {
	files, _ := dataFiles(ctx, lib)
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return suggest.Hint(name, paths)
}
