package data

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/jsonq"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/suggest"
	"github.com/apishelf/apishelf/internal/tool"
)

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

func isData(name string) bool {
	return slices.Contains([]string{".json", ".jsonl", ".ndjson"}, extension(name))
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

type listInput struct{ library.Argument }

func listFiles(ctx context.Context, lib *library.Library, _ listInput) (tool.Result, error) {
	files, problems := dataFiles(ctx, lib)
	return tool.Text(tool.RequestFrom(ctx).Budget.Most(len(files), func(n int) string {
		var text strings.Builder
		fmt.Fprintf(&text, "Data files (.json, .jsonl, .ndjson): %d", len(files))
		for _, problem := range problems {
			fmt.Fprintf(&text, "\nwarning: %v", problem)
		}
		for _, file := range files[:n] {
			fmt.Fprintf(&text, "\n%s (%s)", file.Path, byteSize(file.Size))
		}
		if n < len(files) {
			fmt.Fprintf(&text, "\n… %d more, which the tools also accept by path", len(files)-n)
		}
		return text.String()
	})), nil
}

func byteSize(n int64) string {
	switch {
	case n >= 1e9:
		return fmt.Sprintf("%.1f GB", float64(n)/1e9)
	case n >= 1e6:
		return fmt.Sprintf("%.1f MB", float64(n)/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%.1f KB", float64(n)/1e3)
	}
	return fmt.Sprintf("%d B", n)
}

// open finds a file by the name that a model gave: a relative path, or an absolute one inside a folder.
func open(ctx context.Context, lib *library.Library, name string) (fs.File, error) {
	if !isData(name) {
		return nil, fmt.Errorf("not a .json, .jsonl or .ndjson file%s", closestFile(ctx, lib, name))
	}
	var problems []error
	inside := false
	for _, folder := range lib.Folders {
		relative, ok := within(folder.String(), name)
		if inside = inside || ok; !ok {
			continue
		}
		if strings.Contains("/"+relative, "/.") {
			return nil, errors.New("hidden files and folders are not served")
		}
		fsys, err := folder.FS(ctx)
		if err == nil {
			var file fs.File
			if file, err = fsys.Open(relative); err == nil {
				return file, nil
			}
		}
		if !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, err)
		}
	}
	switch {
	case !inside:
		return nil, errors.New("it is outside the data folder; list_data_files shows what is inside")
	case problems != nil:
		return nil, errors.Join(problems...)
	}
	return nil, fmt.Errorf("no such file%s", closestFile(ctx, lib, name))
}

// within returns name as a clean path below dir. Links are for the folder's file system to refuse.
func within(dir, name string) (string, bool) {
	if filepath.IsAbs(name) {
		if relative, err := filepath.Rel(dir, name); err == nil {
			name = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(name)), filepath.IsLocal(name)
}

func closestFile(ctx context.Context, lib *library.Library, name string) string {
	files, _ := dataFiles(ctx, lib)
	paths := make([]string, len(files))
	for i, file := range files {
		paths[i] = file.Path
	}
	return suggest.Hint(name, paths)
}

// read makes one pass over a file, and adds to an error the file's name and what to do about it.
func (t toolset) read(ctx context.Context, lib *library.Library, name string, pass func(jsonq.Input) error) error {
	file, err := open(ctx, lib, name)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	defer file.Close()
	const bufferSize = 128 << 10
	text := bufio.NewReaderSize(document.Text(bufio.NewReaderSize(file, bufferSize)), bufferSize)
	in := jsonq.Input{Reader: text, Lines: hasLines(name, text), Limits: t.limits}
	switch err := pass(in); {
	case errors.Is(err, jsonq.ErrMemory):
		return fmt.Errorf("%s: %w (--data-memory-mb); begin expr with a path such as $.items[*] so that it streams, "+
			"and use json_stat for sums and groups, or narrow the items first, as in map(.city) | unique", name, err)
	case errors.Is(err, jsonq.ErrTime):
		return fmt.Errorf("%s: %w (--data-timeout)", name, err)
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// hasLines tells JSONL from JSON by the extension, unless the first line shows that to be wrong: many database
// exports are JSONL in a .json file, and the reverse happens too.
func hasLines(name string, text *bufio.Reader) bool {
	head, _ := text.Peek(text.Size()) // a failing read fails again in the pass
	first, _, several := bytes.Cut(bytes.TrimSpace(head), []byte("\n"))
	switch {
	case several && jsontext.Value(first).IsValid(jsontext.AllowDuplicateNames(true)):
		return true
	case several && first[0] == '[':
		return false
	}
	return extension(name) != ".json"
}

// stream runs a query over a file. It returns the lines that were left out, or nil.
func (t toolset) stream(
	ctx context.Context, lib *library.Library, name string, q *jsonq.Query, columns []*jsonq.Query, visit func(jsonq.Row),
) (broken *jsonq.Broken, err error) {
	err = t.read(ctx, lib, name, func(in jsonq.Input) error {
		broken, err = q.Stream(ctx, in, columns, visit)
		return err
	})
	return broken, err
}
