package main

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"time"

	"github.com/apishelf/apishelf/bench/internal/inputs"
	"github.com/apishelf/apishelf/bench/internal/page"
)

// settlingTime is the age from which apishelf keeps a file's index. A younger file could change again within the
// same tick of the file system's clock.
const settlingTime = 3 * time.Second

// laterStart is the trial of launching a server to a probe's answer, after a command with the same flags has
// searched the spec and ended.
func (b *bench) laterStart(ctx context.Context, p probe, flags ...string) trial {
	return after(b.inShell(ctx, searchSpec(), flags...), p.firstAnswer(b.server(ctx, flags...)))
}

func searchSpec() probe { return searching("search_spec", specQuery, "GET /", "") }

// again measures the starts that find an index in the cache: those of a server, and those of commands.
func (b *bench) again(ctx context.Context, t *page.Table) error {
	subjects, err1 := realSpecs(ctx, "GitHub", "Graph beta", "GitHub, dereferenced")
	commands, err2 := b.laterCommands(ctx)
	if err := errors.Join(err1, err2); err != nil {
		return err
	}
	time.Sleep(settlingTime) // The inputs may have been made just now.
	err := b.startBesidePeer(ctx, t, subjects, func(s subject) trial { return b.laterStart(ctx, searchSpec(), "--spec", s.file) })
	if err != nil {
		return err
	}

	var shell page.Table
	shell.Row("Command", "Its cost", "Beside", "Its cost", "Times as long")
	for _, c := range commands {
		used, err := allowance{21, time.Second}.medians(warm(c.run), c.beside.run)
		switch {
		case errors.Is(err, exec.ErrNotFound):
			shell.Row(c.name, "", c.beside.name, "not on the PATH", "")
		case err != nil:
			return err
		default:
			shell.Row(c.name, cost(used[0]), c.beside.name, ms(used[1].Wall), times(used[0].Wall, used[1].Wall))
		}
	}
	t.WriteString("\n" + shell.String())
	return nil
}

// A namedTrial is a command, and what to compare it with.
type namedTrial struct {
	name   string
	run    trial
	beside *namedTrial
}

func (b *bench) laterCommands(ctx context.Context) ([]namedTrial, error) {
	version := &namedTrial{name: "`apishelf --version`", run: command(b.server(ctx, "--version"), "apishelf")}
	subjects, err := realSpecs(ctx, "GitHub", "Graph beta")
	if err != nil {
		return nil, err
	}
	var all []namedTrial
	for _, s := range subjects {
		all = append(all,
			namedTrial{"`search` in " + s.String(), command(b.server(ctx, "search", s.file, specQuery), "GET /"), version},
			namedTrial{"`show` in " + s.String(), command(b.server(ctx, "show", s.file, "GET "+s.path), s.path), version})
	}
	for _, pages := range []int{5_000, 50_000} {
		folder, err := inputs.Docs(ctx, pages)
		if err != nil {
			return nil, err
		}
		flags, err := b.library("docs", folder)
		if err != nil {
			return nil, err
		}
		for _, search := range grepSearches() {
			name := fmt.Sprintf("`search_docs` in %s pages, %s", grouped(pages), search.kind)
			rg := command(func() *exec.Cmd { return exec.CommandContext(ctx, "rg", "-i", search.query, folder) }, ".md")
			ours := b.inShell(ctx, searching("search_docs", search.query, ".md", ""), flags...)
			all = append(all, namedTrial{name, ours, &namedTrial{name: "`rg -i`", run: rg}})
		}
	}
	for _, types := range []int{1_000, 10_000} {
		folder, err := inputs.Reference(ctx, types)
		if err != nil {
			return nil, err
		}
		ours := b.inShell(ctx, searching("search_api", docsWords, "Client", ""), "--api", folder)
		all = append(all, namedTrial{"`search_api` in " + grouped(types) + " types", ours, version})
	}
	return all, nil
}
