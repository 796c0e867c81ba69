package library

import (
	"context"
	"fmt"
	"strings"

	"github.com/apishelf/apishelf/internal/prose"
	"github.com/apishelf/apishelf/internal/tool"
)

// Description returns the server's description for MCP clients: the config's
// own, and then the libraries.
func (s *Set) Description() string {
	lines := []string{s.config.Description}
	if len(s.libraries) > 1 {
		lines = append(lines, `Libraries (pass one as "library"):`)
	}
	for _, lib := range s.libraries {
		if len(s.libraries) > 1 || lib.name != defaultName {
			lines = append(lines, "- "+lib.String())
		}
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// String gives "name [docs, api] — description".
func (c *configured) String() string {
	var kinds []string
	for _, kind := range []Kind{Docs, API, Schema, Data} {
		if c.byKind[kind] != nil {
			kinds = append(kinds, string(kind))
		}
	}
	line := fmt.Sprintf("%s [%s]", c.name, strings.Join(kinds, ", "))
	if c.description != "" {
		line += " — " + strings.Join(strings.Fields(c.description), " ")
	}
	return line
}

// Tools returns list_libraries if there are two libraries or more, else nothing.
func (s *Set) Tools() []tool.Tool {
	if len(s.libraries) < 2 {
		return nil
	}
	return []tool.Tool{tool.New(tool.Definition{
		Name:        "list_libraries",
		Description: "List the libraries and the kinds of content that each has. Other tools take a name from here as `library`.",
		Hints:       tool.Hints{ReadOnly: true, Idempotent: true},
	}, s.listLibraries)}
}

func (s *Set) listLibraries(context.Context, struct{}) (tool.Result, error) {
	var lines []string
	for _, lib := range s.libraries {
		lines = append(lines, lib.String())
		for _, src := range lib.sources {
			if err := src.failure(); err != nil {
				lines = append(lines, fmt.Sprintf("  # %s: %v", src.Kind, err))
			}
		}
	}
	return tool.Text(strings.Join(lines, "\n")), nil
}

// failure returns what is known to be wrong with the source, without waiting for it.
func (src *openSource) failure() error {
	var err error
	switch {
	case src.feed != nil:
		err = src.feed.Err()
	case src.checkout != nil:
		err = src.checkout.Err()
	default:
		_, err = src.folder.root(context.Background())
		return err
	}
	if err != nil {
		return fmt.Errorf("the last refresh of %s failed: %w", src.label, err)
	}
	return nil
}

// A State says how one source is doing.
type State struct {
	Library string
	Kind    Kind
	// Type is disk, github or url. Origin holds no secret.
	Type, Origin string
	// Content is what is served, such as "12 files"; it is empty if the source is down.
	Content string
	// Problems are why the source is down, stale or incomplete.
	Problems []error
}

// States waits for each source's first clone or fetch, and reports on it.
func (s *Set) States(ctx context.Context) []State {
	var states []State
	for _, lib := range s.libraries {
		for _, src := range lib.sources {
			state := State{Library: lib.name, Kind: src.Kind, Type: src.Type, Origin: src.label}
			state.Content, state.Problems = src.inspect(ctx)
			states = append(states, state)
		}
	}
	return states
}

func (src *openSource) inspect(ctx context.Context) (content string, problems []error) {
	// The outcomes show below, as the source's failure.
	if src.feed != nil {
		_, _ = src.feed.Wait(ctx)
	} else if src.checkout != nil {
		_ = src.checkout.Wait(ctx)
	}
	if src.Kind == Schema {
		var docs []*Document
		if docs, problems = src.documents(ctx); len(docs) == 0 && len(problems) > 0 {
			return "", problems
		}
		content = prose.Count(len(docs), "schema")
	} else {
		listing, err := src.folder.List(ctx)
		if err != nil {
			return "", []error{err}
		}
		content, problems = prose.Count(len(listing.Files), "file"), listing.Problems
	}
	if err := src.failure(); err != nil {
		problems = append([]error{err}, problems...)
	}
	return content, problems
}
