package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/app"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/api"
)

func (p *program) toolCommand() *cli.Command {
	return &cli.Command{
		Name: "tool", Usage: "run any of the server's tools once, or list them", ArgsUsage: "[NAME [JSON|@FILE|-]]",
		Flags: p.flags(shared(config.ForTools, config.ForCalls, config.ForLoading), sharedByName("docs", "format")),
		Action: func(ctx context.Context, command *cli.Command) error {
			args, err := arguments(command, 0, 2)
			if err != nil {
				return err
			}
			p.readVariables(command)
			return p.withTools(ctx, true, func(a *app.App) error { return p.useTool(ctx, a, args) })
		},
	}
}

func (p *program) useTool(ctx context.Context, a *app.App, args []string) error {
	for _, warning := range a.Warnings() {
		p.tell("warning: %s", warning)
	}
	if err := a.CheckStrictly(); err != nil {
		return err
	}
	set := a.Set().With(tool.Recover(p.log))
	if len(args) == 0 {
		return p.listTools(set.Tools)
	}
	found, ok := tool.Named(set.Tools, args[0])
	if !ok {
		missing := fmt.Sprintf("no tool %q%s", args[0], suggest.Hint(args[0], toolNames(set)))
		return usageError("%s", strings.Join(append([]string{missing}, a.Notes...), "\n"))
	}
	given := "{}"
	if len(args) > 1 {
		given = cmp.Or(args[1], given)
	}
	return p.runTool(ctx, found, given)
}

func (p *program) listTools(tools []tool.Tool) error {
	type listed struct {
		Name        string         `json:"name"`
		Description string         `json:"description"`
		InputSchema jsontext.Value `json:"inputSchema"`
	}
	var all []listed
	var lines []string
	for _, t := range tools {
		all = append(all, listed{t.Name, t.Description, t.Input})
		lines = append(lines, t.Name+" — "+prose.Sentence(t.Description, 120))
	}
	return printResult(p, all, lines...)
}

func (p *program) runTool(ctx context.Context, t tool.Tool, given string) error {
	raw, err := p.readValue(given)
	if err != nil {
		return err
	}
	input, err := parseStructured("the arguments", raw)
	if err != nil {
		return exitError{exitUsage, err}
	}
	answer, err := t.Invoke(ctx, input.Raw())
	if err != nil {
		return err
	}
	result := answer.Present(tool.Request{})
	printErr := p.print(cmp.Or(result.Structured, result.Text))
	if reply, ok := answer.(*api.Reply); ok {
		return cmp.Or(printErr, failureOf(reply))
	}
	if answer.Failed() {
		return cmp.Or(printErr, fmt.Errorf("%s failed", t.Name))
	}
	return printErr
}

// failureOf returns the error for a call that the API answered, if it failed.
func failureOf(reply *api.Reply) error {
	switch {
	case !reply.Failed():
		return nil
	case reply.Status >= http.StatusMultipleChoices:
		return exitError{exitAPIError, fmt.Errorf("the API answered %d %s", reply.Status, http.StatusText(reply.Status))}
	default:
		return errors.New("the API answered, but its response cannot be used")
	}
}
