package library

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// failure returns what is known to be wrong with the source, without waiting for it.
func (src *openSource) failure() error {
	var err error
	switch {
	case src.feed != nil:
		err = src.feed.Err()
	case src.remote != nil:
		err = src.remote.Err()
	default:
		_, err = src.folder.root(context.Background())
		return err
	}
	if err != nil {
		return fmt.Errorf("the last refresh of %s failed: %w", src.label, err)
	}
	return nil
}

// notice says that the source is a copy which could not be refreshed. A feed's documents carry their own.
func (src *openSource) notice() string {
	if src.remote == nil {
		return ""
	}
	if err := src.remote.Stale(); err != nil {
		return fmt.Sprintf("stale copy of %s: %s", src.address, prose.Clip(err.Error(), 200))
	}
	return ""
}

// Notice says which of the library's folders are stale copies, if any. Every answer from them should pass it on.
func (l *Library) Notice() string {
	var notices []string
	for _, src := range l.sources {
		if notice := src.notice(); notice != "" && !slices.Contains(notices, notice) {
			notices = append(notices, notice)
		}
	}
	return strings.Join(notices, "; ")
}

// Wait waits for the clones and fetches under way, for a program that would end before they do.
// A failure shows in the answers that it affects.
func (s *Set) Wait(ctx context.Context) {
	for _, src := range s.sources {
		if src.feed != nil {
			src.feed.Settle(ctx)
		} else if src.remote != nil {
			_ = src.remote.Wait(ctx)
		}
	}
}

// A State says how one source is doing.
type State struct {
	Library string
	Kind    config.Kind
	// Origin holds no secret.
	Origin string
	// Content is what is served, such as "12 files"; it is empty if the source is down.
	Content string
	// Problems are why the source is down, stale or incomplete.
	Problems []error
}

// A Counter returns how many files of a source the tools of its kind can serve, and what is wrong with the others.
type Counter func(config.Kind, Contents) (files int, problems []error)

// States waits for each source's first clone or fetch, and reports on it.
func (s *Set) States(ctx context.Context, count Counter) []State {
	s.Wait(ctx)
	var states []State
	for _, src := range s.sources {
		state := State{Library: src.library, Kind: src.Kind, Origin: src.label}
		state.Content, state.Problems = src.inspect(ctx, count)
		states = append(states, state)
	}
	return states
}

func (src *openSource) inspect(ctx context.Context, count Counter) (content string, problems []error) {
	served := 0
	if src.Kind == config.Schema {
		var docs []*Document
		docs, problems = src.documents(ctx)
		if len(docs) == 0 && len(problems) > 0 {
			return "", problems
		}
		served = len(docs)
		content = prose.Count(served, "schema")
	} else {
		listing, err := src.folder.List(ctx)
		if err != nil {
			return "", []error{err}
		}
		served, problems = count(src.Kind, Contents{Entries: merge([]*Listing{listing})})
		problems = slices.Concat(listing.Problems, problems)
		content = prose.Count(served, "file")
		if others := len(listing.Files) - served; others > 0 {
			content += fmt.Sprintf(" (and %d that no tool reads)", others)
		}
	}
	if served == 0 {
		problems = append(problems, fmt.Errorf("source %s serves nothing: a source of kind %q needs %s", src.label, src.Kind, src.Kind.Needs()))
	}
	if err := src.failure(); err != nil {
		problems = append([]error{err}, problems...)
	}
	return content, problems
}
