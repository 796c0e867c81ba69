// Package data is the toolset for JSON and JSONL files that are too large to read: it lists, outlines, queries,
// sums up and compares them as streams.
package data

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/sandbox/worker"
	"github.com/apishelf/apishelf/internal/tool"
)

// Instructions teach a model how the tools work together.
const Instructions = "For JSON and JSONL files of any size, start with json_schema, which gives the paths, then use json_query, " +
	"json_stat or json_diff. An expr is jq; begin it with a path such as $.orders[*] or $[*] (JSONL acts as an array) so that it streams."

// The tools that a worker answers.
const (
	schemaTool = "json_schema"
	queryTool  = "json_query"
	statTool   = "json_stat"
	diffTool   = "json_diff"
)

type toolset struct {
	pool     *worker.Pool
	limits   worker.Limits
	implicit bool
}

// Tools returns the data tools for the folders of a collection, which run in at most so many worker processes.
// The time limit applies to each pass over a file.
func Tools(collection library.Collection, limits worker.Limits, workers int) []tool.Tool {
	t := toolset{worker.NewPool(workerKind, workers), limits, collection.Implicit}
	return []tool.Tool{
		library.NewTool(collection, tool.Definition{
			Name:        "list_data_files",
			Description: "List the JSON, JSONL and NDJSON files, with sizes.",
		}, listFiles),
		library.NewTool(collection, tool.Definition{
			Name:        schemaTool,
			Description: "Show the structure of a data file, not its content: each path with its types, and array lengths.",
		}, func(ctx context.Context, lib *library.Library, in schemaInput) (tool.Result, error) {
			return lib.Answer(ctx, func(ctx context.Context) (string, error) { return t.run(ctx, lib, schemaTool, in, in.File) })
		}),
		library.NewTool(collection, tool.Definition{
			Name:        queryTool,
			Description: "Run jq on a data file of any size. Gives the first results and the true count. JSONL acts as an array.",
		}, func(ctx context.Context, lib *library.Library, in queryInput) (tool.Result, error) {
			return asResult(t.run(ctx, lib, queryTool, in, in.File))
		}),
		library.NewTool(collection, tool.Definition{
			Name:        statTool,
			Description: "Count the items of a data file and give the exact sum, min, max, mean and median of a value, optionally by group.",
		}, func(ctx context.Context, lib *library.Library, in statInput) (tool.Result, error) {
			return asResult(t.run(ctx, lib, statTool, in, in.File))
		}),
		library.NewTool(collection, tool.Definition{
			Name:        diffTool,
			Description: "Compare the items of two data files: added, removed and changed, with the fields that differ.",
		}, func(ctx context.Context, lib *library.Library, in diffInput) (tool.Result, error) {
			return asResult(t.run(ctx, lib, diffTool, in, in.FileA, in.FileB))
		}),
	}
}

func asResult(text string, err error) (tool.Result, error) { return tool.Text(text), err }

// WorkingCollection returns the collection for a local server with no data source: the working directory. It fails if that is
// the root, the home folder or the folder of all homes, where clients start servers without the user having chosen it.
func WorkingCollection() (library.Collection, error) {
	dir, err := os.Getwd()
	if err != nil {
		return library.Collection{}, fmt.Errorf("the data tools are off: %w", err)
	}
	if filepath.Dir(dir) == dir || containsHome(dir) {
		return library.Collection{}, fmt.Errorf("the data tools are off in %s; start in a project folder, or configure a source of kind data", dir)
	}
	collection := library.FolderCollection(dir)
	collection.Implicit = true
	return collection, nil
}

// containsHome reports whether dir is the home folder, or a top-level folder above it such as /home.
// It compares files rather than names, which links and letter case make unreliable.
func containsHome(dir string) bool {
	info, statErr := os.Stat(dir)
	home, homeErr := os.UserHomeDir()
	if errors.Join(statErr, homeErr) != nil {
		return false
	}
	if resolved, err := filepath.EvalSymlinks(home); err == nil {
		home = resolved
	}
	previous := ""
	for home != previous {
		if other, err := os.Stat(home); err == nil && os.SameFile(info, other) {
			parent := filepath.Dir(home)
			return previous == "" || filepath.Dir(parent) == parent
		}
		previous = home
		home = filepath.Dir(home)
	}
	return false
}
