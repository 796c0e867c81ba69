package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/app"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// The exit codes, which help/apishelf.txt documents.
const (
	exitFailure     = 1
	exitUsage       = 2
	exitFindings    = 3
	exitAPIError    = 4
	exitInterrupted = 130
)

// An exitError is an error with an exit code other than exitFailure.
type exitError struct {
	code int
	error
}

func usageError(format string, args ...any) error {
	return exitError{exitUsage, fmt.Errorf(format, args...)}
}

// findingsError is the error of a check, such as lint, that ran to its end and found mistakes.
func findingsError(format string, args ...any) error {
	return exitError{exitFindings, fmt.Errorf(format, args...)}
}

// exit reports err and returns its exit code.
func (p *program) exit(ctx context.Context, err error) int {
	if err == nil {
		return 0
	}
	p.tell("apishelf: %v", err)
	if coded, ok := errors.AsType[exitError](err); ok {
		return coded.code
	}
	if _, ok := errors.AsType[*config.Error](err); ok {
		return exitUsage
	}
	if errors.Is(err, app.ErrStrict) {
		return exitFindings
	}
	if ctx.Err() != nil {
		return exitInterrupted
	}
	return exitFailure
}

// explainUsage rewords the parser's complaint, which has no type to go by, and suggests the nearest flag
// for an unknown one.
func explainUsage(_ context.Context, command *cli.Command, err error, _ bool) error {
	problem := err.Error()
	if name, lacksValue := strings.CutPrefix(problem, "flag needs an argument: "); lacksValue {
		problem = name + " needs a value"
	}
	if name, isUnknown := strings.CutPrefix(problem, "flag provided but not defined: -"); isUnknown {
		problem = "unknown flag --" + name + adviceOnFlag(command, name)
	}
	return usageError("%s\nRun '%s --help' for usage.", problem, command.FullName())
}

func adviceOnFlag(command *cli.Command, name string) string {
	// The root command sees such a flag too, when it comes before -mode or -out.
	if advice := replacementOf(name); advice != "" && (command.Name == "generate" || command == command.Root()) {
		return ": " + advice
	}
	var names []string
	for _, f := range command.VisibleFlags() {
		names = append(names, f.Names()[0])
	}
	if closest := suggest.Closest(name, names, 1); len(closest) > 0 {
		return "; did you mean --" + closest[0] + "?"
	}
	return ""
}

// checkQuoting refuses a header that the shell has split. Its value, often a secret, would else be
// taken for an argument, and quoted in the complaint about that.
func checkQuoting(args []string) error {
	for i, arg := range args {
		name, header, joined := strings.Cut(arg, "=")
		flag := strings.TrimLeft(name, "-")
		rest := args[i+1:]
		if flag == name || flag != "header" && flag != "spec-header" {
			continue
		}
		if !joined && len(rest) > 0 {
			header = rest[0]
			rest = rest[1:]
		}
		field, value, found := strings.Cut(header, ":")
		cutShort := found && slices.Contains([]string{"", "bearer", "basic", "token"}, strings.ToLower(value))
		if cutShort && len(rest) > 0 && !strings.HasPrefix(rest[0], "--") {
			return usageError("--%s: put the name and the value in one pair of quotes, as in --%[1]s '%s: VALUE'", flag, field)
		}
	}
	return nil
}

// arguments returns a command's arguments, if there are at least least and at most most (or any number, if that is negative).
func arguments(command *cli.Command, least, most int) ([]string, error) {
	args := command.Args().Slice()
	if len(args) < least || most >= 0 && len(args) > most {
		return nil, usageError("usage: %s %s\nRun '%[1]s --help' for examples.", command.FullName(), command.ArgsUsage)
	}
	return args, nil
}
