package definitions

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/openapi/render"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
)

// summarisedUpTo is the most entries that are listed with summaries; a longer list has only names.
const summarisedUpTo = 200

type schemaEntry struct {
	Name        string `json:"name"`
	File        string `json:"file"`
	Title       string `json:"title,omitempty"`
	Format      string `json:"format"`
	Definitions int    `json:"definitions"`
}

func (e schemaEntry) String() string {
	line := fmt.Sprintf("%s (%s, %s, %s)", e.Name, e.File, e.Format, prose.Count(e.Definitions, "definition"))
	return withSummary(line, e.Title)
}

type definitionEntry struct {
	Library string `json:"library,omitempty"`
	Schema  string `json:"schema,omitempty"`
	Name    string `json:"name"`
	Summary string `json:"summary,omitempty"`
	// Field is the field or enum value by which a search found the definition.
	Field string `json:"field,omitempty"`
}

func (e definitionEntry) String() string {
	line := e.Name
	if e.Schema != "" {
		line = e.Schema + ": " + line
	}
	if e.Field != "" {
		line += " (has " + e.Field + ")"
	}
	return withSummary(library.Label(e.Library)+line, e.Summary)
}

func withSummary(line, summary string) string {
	if summary != "" {
		line += " — " + summary
	}
	return render.OneLine(line)
}

// A list is an answer that is shown one page at a time.
type list[E fmt.Stringer] struct {
	// noun names the entries in JSON, and empty is the answer if there are none.
	noun, empty string
	total       int
	entry       func(i int) E
	notes       []string
}

// write shows the page that a call asks for, as far as the budget allows. A limit of 0 means all.
func (l list[E]) write(out render.Output, args tool.PageArgs, defaultLimit int) (tool.Result, error) {
	pager := tool.List{Total: l.total, Offset: args.Offset, Limit: *cmp.Or(args.Limit, &defaultLimit)}
	entriesOf := tool.CachedItems(l.entry)
	text, err := pager.Fit(out.Budget, out.Audience, func(page tool.Page) string {
		entries := entriesOf(page)
		return render.Write(out, struct {
			tool.Page
			Notes   []string       `json:"notes,omitempty"`
			Entries map[string][]E `json:",embed"`
		}{page, l.notes, map[string][]E{l.noun: entries}}, func() string {
			lines := mapped(entries, E.String)
			if l.total == 0 {
				lines = append(lines, l.empty)
			}
			lines = append(lines, mapped(l.notes, func(note string) string { return "# " + note })...)
			return page.Header + strings.Join(lines, "\n")
		})
	})
	return tool.Text(text), err
}

type listSchemasInput struct {
	tool.PageArgs
	inLibrary
}

func (t toolset) listSchemas(ctx context.Context, lib *library.Library, in listSchemasInput) (tool.Result, error) {
	v := t.view(ctx, lib)
	return list[schemaEntry]{
		noun: "schemas", empty: "no schemas", total: len(v.schemas), notes: v.notes(),
		entry: func(i int) schemaEntry {
			file := v.schemas[i]
			return schemaEntry{file.Name, file.File, prose.Clip(file.title(), 100), file.format(), len(file.definitions())}
		},
	}.write(in.Output(ctx, t.jsonByDefault, ""), in.PageArgs, 0)
}

type listDefinitionsInput struct {
	inSchema
	tool.PageArgs
	inLibrary
}

func (t toolset) listDefinitions(ctx context.Context, lib *library.Library, in listDefinitionsInput) (tool.Result, error) {
	file, err := t.view(ctx, lib).find(in.Schema)
	if err != nil {
		return tool.Result{}, err
	}
	all := file.definitions()
	summarise := len(all) <= summarisedUpTo || in.Limit != nil && *in.Limit > 0 && *in.Limit <= summarisedUpTo
	return list[definitionEntry]{
		noun: "definitions", empty: "no definitions in " + file.Name, total: len(all),
		entry: func(i int) definitionEntry {
			if !summarise {
				return definitionEntry{Name: all[i].name}
			}
			return definitionEntry{Name: all[i].name, Summary: all[i].summary()}
		},
	}.write(in.Output(ctx, t.jsonByDefault, file.Notice), in.PageArgs, 0)
}
