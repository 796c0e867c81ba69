package cli

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
)

type lintFlags struct {
	Strict bool `json:"strict" doc:"exit with 3 on warnings too"`
}

func (p *program) lintCommand() *cli.Command {
	return &cli.Command{
		Name: "lint", Usage: "list a spec's mistakes, each with its place", ArgsUsage: "SPEC",
		Flags: p.flags(config.Flags[lintFlags](), sharedByName("format"), shared(config.ForLoading)),
		Action: action(p, 1, 1, func(ctx context.Context, _ *cli.Command, args []string, flags lintFlags) error {
			loaded, err := p.loadUncached(ctx, args[0])
			if err != nil {
				return err
			}
			diagnostics := loaded.Lint()
			if err := p.printDiagnostics(diagnostics); err != nil {
				return err
			}
			summary := fmt.Sprintf("%s: %s, %s", source.Redact(args[0]), prose.Count(loaded.Count(), "operation"), countBySeverity(diagnostics))
			if failsLint(diagnostics, flags.Strict) {
				return findingsError("%s", summary)
			}
			p.tell("%s", summary)
			return nil
		}),
	}
}

// loadUncached loads a spec from its source, whatever is cached.
func (p *program) loadUncached(ctx context.Context, location string) (*spec.Spec, error) {
	a, err := p.newApp(true)
	if err != nil {
		return nil, err
	}
	defer a.Close()
	request, err := a.UserRequest(location)
	if err != nil {
		return nil, err
	}
	request.Refresh = true
	loaded, err := a.Registry.LoadSpec(ctx, request)
	if err != nil {
		return nil, err
	}
	if loaded.Stale != nil {
		p.tell("%s", loaded.Notice())
	}
	return loaded.Value.Spec, nil
}

func failsLint(diagnostics []spec.Diagnostic, strict bool) bool {
	return slices.ContainsFunc(diagnostics, func(d spec.Diagnostic) bool { return d.Fails(strict) })
}

func countBySeverity(diagnostics []spec.Diagnostic) string {
	counts := map[spec.Severity]int{}
	for _, d := range diagnostics {
		counts[d.Severity]++
	}
	var parts []string
	for _, severity := range []spec.Severity{spec.Error, spec.Warning, spec.Note} {
		parts = append(parts, prose.Count(counts[severity], string(severity)))
	}
	return strings.Join(parts, ", ")
}

func (p *program) printDiagnostics(diagnostics []spec.Diagnostic) error {
	type finding struct {
		File     string        `json:"file"`
		Line     int           `json:"line"`
		Pointer  string        `json:"pointer"`
		Severity spec.Severity `json:"severity"`
		Code     string        `json:"code"`
		Message  string        `json:"message"`
	}
	var lines []string
	var all []finding
	for _, d := range diagnostics {
		lines = append(lines, d.String())
		all = append(all, finding{source.Redact(d.At.Document().Location), d.At.Line(), d.At.Pointer(), d.Severity, d.Code, d.Message})
	}
	return printResult(p, all, lines...)
}
