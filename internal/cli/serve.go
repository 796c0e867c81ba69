package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/app"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
)

// serve is what apishelf does without a command.
func (p *program) serve(ctx context.Context, root *cli.Command) error {
	return p.withServer(ctx, root, func(a *app.App) error {
		for _, warning := range a.Warnings() {
			p.log.Warn(warning)
		}
		for _, note := range a.Notes {
			p.log.Info(note)
		}
		if a.Settings.ValidateSpec {
			return p.reportValidity(a)
		}
		if err := a.CheckStrictly(); err != nil {
			return err
		}
		if a.Settings.PrintTools && p.wantsJSON {
			return p.listTools(a.Set().Tools)
		}
		if a.Settings.PrintTools {
			return p.print(strings.Join(toolNames(a.Set()), "\n"))
		}
		if p.terminal.in && !a.IsRemote() {
			p.tell("%s", helpText("waiting"))
		}
		return a.Serve(ctx, p.In, p.Out, p.Err)
	})
}

// withServer runs a command on what the server's flags and argument name.
func (p *program) withServer(ctx context.Context, command *cli.Command, run func(*app.App) error) error {
	folder, err := docsFolder(command)
	if err != nil {
		return err
	}
	p.readVariables(command)
	p.setFlag("docs", folder)
	return p.withTools(ctx, false, run)
}

func toolNames(set tool.Set) []string {
	var names []string
	for _, t := range set.Tools {
		names = append(names, t.Name)
	}
	return names
}

// reportValidity is --validate-spec.
func (p *program) reportValidity(a *app.App) error {
	if a.API == nil {
		return usageError("--validate-spec needs a --spec")
	}
	var lines []string
	failed := false
	for _, summary := range a.API.Summaries() {
		diagnostics := summary.Spec.Lint()
		for _, d := range diagnostics {
			p.tell("%s", d)
		}
		failed = failed || failsLint(diagnostics, a.IsStrict(summary.Name))
		lines = append(lines, fmt.Sprintf("%s: %s, %s", summary.Name, prose.Count(summary.Allowed.Count(), "operation"), countBySeverity(diagnostics)))
	}
	mode, _ := a.API.Mode()
	lines = append(lines, fmt.Sprintf("%s in %s mode", prose.Count(len(a.API.Set().Tools), "tool"), mode))
	if err := p.print(strings.Join(lines, "\n")); err != nil || !failed {
		return err
	}
	return findingsError("--validate-spec found mistakes that need mending")
}
