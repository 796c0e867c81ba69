package docs

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/text/grep"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
)

const (
	hitsPerAnswer = 10
	// wholeBytes is the size up to which the best hit is shown whole.
	wholeBytes = 2000
	// maxQueryBytes bounds what compiling a pasted page as an expression could cost.
	maxQueryBytes = 2000
)

// A scope is the files of one library that a search covers.
type scope struct {
	// library is empty if it is the only one.
	library string
	corpus  *corpus
	files   []*file
}

// A request is one reading of a query.
type request struct {
	strategy
	// pattern is the compiled expression, if the strategy has one.
	pattern *grep.Pattern
}

func search(ctx context.Context, libraries []library.Searched[corpus], in searchInput) (string, error) {
	query := strings.TrimSpace(in.Query)
	if query == "" || len(query) > maxQueryBytes {
		return "", fmt.Errorf("query: give words or a regular expression, of at most %d bytes", maxQueryBytes)
	}
	scopes, err := scopesOf(libraries, in.PathPattern)
	if err != nil {
		return "", fmt.Errorf("path_pattern: %w", err)
	}
	var problems []error
	files := 0
	for _, s := range scopes {
		files += len(s.files)
		for _, problem := range s.corpus.survey().problems {
			problems = append(problems, fmt.Errorf("%s%w", library.Label(s.library), problem))
		}
	}
	r, found, err := tryStrategies(ctx, query, scopes, in.Offset)
	if err != nil {
		return "", err
	}
	caller := tool.RequestFrom(ctx)
	head := fmt.Sprintf("%s %s, best first", prose.Count(found.total, "section"), r.how)
	if found.total == 0 {
		head = fmt.Sprintf("No matches in %s; try other words, or get_doc_index", prose.Count(files, "file"))
	}
	room := 0
	if in.Offset == 0 {
		room = int(min(wholeBytes, cmp.Or(caller.Budget, tool.DefaultBudget)/3))
	}
	items, isWhole := itemsOf(found.hits, r.pattern, room)
	if isWhole {
		head += "; the first is shown whole"
	}
	return tool.List{Total: found.total, Offset: in.Offset}.Lines(caller, head, items, library.Warnings(problems))
}

// scopesOf selects the files of each library. It fails if the pattern matches in none.
func scopesOf(libraries []library.Searched[corpus], pathPattern string) ([]*scope, error) {
	var scopes []*scope
	var failure error
	for _, lib := range libraries {
		files, err := lib.Value.matching(pathPattern)
		if err != nil {
			failure = cmp.Or(failure, err)
			continue
		}
		scopes = append(scopes, &scope{lib.Library, lib.Value, files})
	}
	if len(scopes) == 0 {
		return nil, failure
	}
	return scopes, nil
}

// tryStrategies tries the strategies for a query until one has hits.
func tryStrategies(ctx context.Context, query string, scopes []*scope, offset int) (request, results, error) {
	var invalid error
	for _, s := range strategies(query) {
		r := request{strategy: s}
		if s.expr != "" {
			pattern, err := grep.Compile(s.expr)
			if err != nil {
				invalid = fmt.Errorf("query: %w; put a backslash before a character that is meant as written", err)
				continue
			}
			r.pattern = pattern
		}
		if found := r.run(ctx, scopes, offset); found.total > 0 {
			return r, found, ctx.Err()
		}
	}
	return request{}, results{}, cmp.Or(ctx.Err(), invalid)
}
