package data

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/tool"
)

// filesPerPage is the default limit for a caller whose answers have a budget.
const filesPerPage = 100

type listInput struct {
	library.Argument
	Filter string `json:"filter" doc:"Text in the path"`
	tool.PageArgs
}

func listFiles(ctx context.Context, lib *library.Library, in listInput) (tool.Result, error) {
	files, problems := dataFiles(ctx, lib)
	title := fmt.Sprintf("Data files (.json, .jsonl, .ndjson): %d", len(files))
	if in.Filter != "" {
		filter := strings.ToLower(in.Filter)
		files = slices.DeleteFunc(files, func(file library.File) bool { return !strings.Contains(strings.ToLower(file.Path), filter) })
		title += fmt.Sprintf(", and %d with %q in the path", len(files), in.Filter)
	}
	return lib.Answer(ctx, func(ctx context.Context) (string, error) {
		request := tool.RequestFrom(ctx)
		list := tool.List{Total: len(files), Offset: in.Offset, Advice: "use filter, or "}
		if in.Limit != nil {
			list.Limit = *in.Limit
		} else if request.Budget > 0 {
			list.Limit = filesPerPage
		}
		return list.Fit(request.Budget, request.Audience, func(page tool.Page) string {
			var text strings.Builder
			text.WriteString(page.Header + title + "\n")
			for _, file := range files[page.Offset:][:page.Showing] {
				fmt.Fprintf(&text, "%s (%s)\n", file.Path, byteSize(file.Size))
			}
			return strings.TrimSpace(text.String() + library.Warnings(problems))
		})
	})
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
