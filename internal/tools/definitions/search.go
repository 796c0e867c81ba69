package definitions

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/endpoints"
)

const defaultHits = 20

// A hit is a definition that a keyword found.
type hit struct {
	// library is set if the search covers several.
	library, schema string
	*definition
	score float64
	field string
}

type searchDefinitionsInput struct {
	inSchema
	byKeyword
	inLibrary
}

type searchAllInput struct {
	byKeyword
	library.SearchArgument
	endpoints.FormatArgs
}

func (t toolset) searchDefinitions(ctx context.Context, lib *library.Library, in searchDefinitionsInput) (tool.Result, error) {
	file, err := t.view(ctx, lib).find(in.Schema)
	if err != nil {
		return tool.Result{}, err
	}
	hits, err := searchFiles([]schemaFile{file}, in.Keyword)
	if err != nil {
		return tool.Result{}, err
	}
	for i := range hits {
		hits[i].schema = ""
	}
	return hitList(hits, in.Keyword, nil).write(in.Output(ctx, t.jsonByDefault, file.Notice), in.PageArgs, defaultHits)
}

func (t toolset) searchAll(ctx context.Context, libs []*library.Library, in searchAllInput) (tool.Result, error) {
	views := make([]view, len(libs))
	var group sync.WaitGroup // Each may wait for a clone or a download.
	for i, lib := range libs {
		group.Go(func() { views[i] = t.view(ctx, lib) })
	}
	group.Wait()
	var files []schemaFile
	var notes []string
	for i, v := range views {
		name := ""
		if len(libs) > 1 {
			name = libs[i].Name
		}
		for _, file := range v.schemas {
			file.library = name
			files = append(files, file)
		}
		for _, note := range v.notes() {
			notes = append(notes, library.Label(name)+note)
		}
	}
	hits, err := searchFiles(files, in.Keyword)
	if err != nil {
		return tool.Result{}, err
	}
	return hitList(hits, in.Keyword, notes).write(in.Output(ctx, t.jsonByDefault, ""), in.PageArgs, defaultHits)
}

func hitList(hits []hit, keyword string, notes []string) list[definitionEntry] {
	return list[definitionEntry]{
		noun: "definitions", total: len(hits), notes: notes,
		empty: fmt.Sprintf("no definition matches %.80q; try other words, or list_definitions", keyword),
		entry: func(i int) definitionEntry {
			h := hits[i]
			return definitionEntry{Library: h.library, Schema: h.schema, Name: h.name, Summary: h.summary(), Field: h.field}
		},
	}
}

// searchFiles returns what any alternative of the keyword finds, best first.
func searchFiles(files []schemaFile, keyword string) ([]hit, error) {
	const longest = 500
	if len(keyword) > longest {
		return nil, fmt.Errorf("keyword: longer than the limit of %d characters", longest)
	}
	alternatives := slices.DeleteFunc(mapped(strings.Split(keyword, "|"), strings.TrimSpace), func(s string) bool { return s == "" })
	if len(alternatives) == 0 {
		return nil, errors.New("keyword: give a word or a pattern")
	}
	var hits []hit
	for _, alternative := range alternatives {
		hits = append(hits, firstHits(files, alternative)...)
	}
	slices.SortStableFunc(hits, func(a, b hit) int { return cmp.Compare(b.score, a.score) })
	var distinct []hit
	seen := map[hit]bool{}
	for _, h := range hits {
		if key := (hit{library: h.library, schema: h.schema, definition: h.definition}); !seen[key] {
			seen[key] = true
			distinct = append(distinct, h)
		}
	}
	return distinct, nil
}

// firstHits tries the strategies for a keyword from the strictest on, and
// returns the hits of the first that has any.
func firstHits(files []schemaFile, keyword string) []hit {
	for _, find := range strategiesFor(keyword) {
		var hits []hit
		for _, file := range files {
			for _, h := range find(file.searcher()) {
				h.library = file.library
				h.schema = file.Name
				hits = append(hits, h)
			}
		}
		if len(hits) > 0 {
			return hits
		}
	}
	return nil
}
