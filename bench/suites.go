package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/apishelf/apishelf/bench/internal/inputs"
	"github.com/apishelf/apishelf/bench/internal/rig"
)

// A suite is a server's flags, and probes of its tools on one input.
type suite struct {
	flags  []string
	probes []probe
	// overHTTP replaces probes there, if it is set.
	overHTTP []probe
}

// The sizes of input in the tables of tools and features.
const small, large, tenfold = 0, 1, 2

// A sized has one value for each size of input.
type sized[T any] [tenfold + 1]T

// cell writes the three values as "1 / 10 / 100".
func (s sized[T]) cell(show func(T) string) string {
	return show(s[small]) + " / " + show(s[large]) + " / " + show(s[tenfold])
}

// suites returns a suite for each toolset, on the inputs of one size.
func (b *bench) suites(ctx context.Context, size int) ([]suite, error) {
	subjects, err := realSpecs(ctx, sized[string]{"Jira", "GitHub", "GitHub"}[size])
	if err != nil {
		return nil, err
	}
	s := subjects[0]
	if size == tenfold {
		s.file, err = inputs.Tenfold(s.file)
		if err != nil {
			return nil, err
		}
	}
	suites, err := b.specSuites(s)
	if err != nil {
		return nil, err
	}
	docs, err1 := inputs.Docs(ctx, sized[int]{20, 5_000, 50_000}[size])
	reference, err2 := inputs.Reference(ctx, sized[int]{20, 1_000, 10_000}[size])
	orders, err3 := inputs.Orders(sized[int]{1_000, 65_000, 650_000}[size])
	pages, err4 := b.library("docs", docs)
	data, err5 := b.library("data", orders)
	return append(suites,
		suite{flags: []string{"--spec", b.RowsSpec}, probes: []probe{{
			tool: "query_result", arguments: `{"handle":"$HANDLE","select":"map(select(.id < 5) | .name)"}`, want: rig.FirstRow,
			stored: new(rows(sized[int]{500, 1_500, 15_000}[size])),
		}}},
		suite{flags: pages, probes: docsProbes()},
		suite{flags: []string{"--api", reference}, probes: referenceProbes()},
		suite{flags: data, probes: dataProbes()},
	), errors.Join(err1, err2, err3, err4, err5)
}

// specSuites returns the suites of the explorer, the calling tools and the schema tools.
func (b *bench) specSuites(s subject) ([]suite, error) {
	byFile, err1 := s.explorer(asFile)
	byURL, err2 := s.explorer(b.Publish)
	schemas, err3 := b.library("schema", s.file)
	return []suite{
		{probes: byFile, overHTTP: byURL},
		{flags: []string{"--spec", s.file, "--tools", "search"}, probes: s.callers()},
		{flags: schemas, probes: s.definitions()},
	}, errors.Join(err1, err2, err3)
}

// library returns the flags that serve one source: a path, or a URL of the mock API.
func (b *bench) library(kind, origin string) ([]string, error) {
	sourceType := "disk"
	if strings.HasPrefix(origin, b.API.URL) {
		sourceType = "url"
	}
	config := filepath.Join(b.Folder, kind+"-"+filepath.Base(origin)+".yaml")
	text := fmt.Appendf(nil, "sources: [{type: %s, kind: %s, origin: %q}]\n", sourceType, kind, origin)
	return []string{"--config", config}, os.WriteFile(config, text, 0o600)
}

// What the probes search for in docs and API references.
const (
	docsWords   = "send an envelope to a recipient"
	docsPattern = "sign(er|ing) .* tab"
)

// searching returns a probe of a tool that takes a query.
func searching(tool, query, want, variant string) probe {
	return probe{tool: tool, arguments: fmt.Sprintf(`{"query":%q}`, query), want: want, variant: variant}
}

// docsProbes searches first, since get_doc_index would start indexing in the background and slow the rows after it.
func docsProbes() []probe {
	const page = `"file_path":"part-0/page-7.md"`
	return []probe{
		searching("search_docs", docsPattern, "", "a pattern"),
		searching("search_docs", docsWords, ".md", "words"),
		{tool: "get_doc_index", arguments: "{}", want: "part-0"},
		{tool: "get_sub_index", arguments: `{"path":"part-0"}`, want: "Page 7"},
		{tool: "read_doc_file", arguments: "{" + page + "}", want: "Step 2"},
		{tool: "get_file_toc", arguments: "{" + page + "}", want: "Step 2"},
		{tool: "get_chapters", arguments: "{" + page + `,"headings":["Step 2"]}`, want: "Step 2"},
	}
}

func referenceProbes() []probe {
	return []probe{
		{tool: "get_api_index", arguments: "{}", want: "Shop"},
		{tool: "get_api_type", arguments: `{"type_name":"Client7"}`, want: "Send9"},
		{tool: "get_api_member", arguments: `{"type_name":"Client7","member_name":"Send3"}`, want: "Send3"},
		searching("search_api", docsWords, "Client", ""),
	}
}

func dataProbes() []probe {
	return []probe{
		{tool: "list_data_files", arguments: "{}", want: "orders.jsonl"},
		{tool: "json_schema", arguments: `{"file":"orders.jsonl"}`, want: "quantity"},
		{tool: "json_query", arguments: `{"file":"orders.jsonl","expr":"$[*] | select(.total > 490) | {id, total}"}`, want: "total"},
		{tool: "json_stat", arguments: `{"file":"orders.jsonl","value":".total","group_by":".status"}`, want: "paid"},
		{tool: "json_diff", arguments: `{"file_a":"orders.jsonl","file_b":"edited.jsonl","key":".id"}`, want: "lost"},
	}
}
