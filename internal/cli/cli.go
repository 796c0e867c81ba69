// Package cli is the command line: it parses commands and flags, prints their results and sets the exit
// code. Package app does the work.
package cli

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/config"
)

// version is set by the linker in a release build.
var version string

//go:embed help
var helpTexts embed.FS

// Streams are a program's standard input, output and error.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// A program is one run of apishelf.
type program struct {
	Streams
	// layer holds the values of the flags and their variables.
	layer     config.Layer
	wantsJSON bool
	logLevel  slog.LevelVar
	// secrets holds every credential that the program has read. Err and log never show one.
	secrets *auth.Secrets
	log     *slog.Logger
	// terminal says which of the streams are terminals.
	terminal struct{ in, out, err bool }
	// interrupted is closed when the user asks the program to stop.
	interrupted <-chan struct{}
}

// Run runs apishelf with the arguments that follow its name, and returns its exit code.
func Run(ctx context.Context, args []string, streams Streams) int {
	p := newProgram(streams)
	if len(args) > 0 && strings.HasPrefix(args[0], completionRequest) {
		candidates := completions(p.rootCommand(0), args[1:], strings.TrimPrefix(args[0], completionRequest))
		return p.exit(ctx, p.print(strings.Join(candidates, "\n")))
	}
	args = withGenerate(args)
	p.interrupted = ctx.Done()
	root := p.rootCommand(len(args))
	// The parser sets up the flags of every command, which takes milliseconds, though only a named one can run.
	for _, command := range root.Commands {
		if !slices.ContainsFunc(args, command.HasName) {
			command.Flags = nil
		}
	}
	if err := checkQuoting(args); err != nil {
		return p.exit(ctx, err)
	}
	err := root.Run(ctx, append([]string{"apishelf"}, args...))
	if errors.Is(err, errFlagsFirst) {
		at := len(args) - root.NArg()
		return Run(ctx, slices.Concat(args[at:at+1], args[:at], args[at+1:]), streams)
	}
	return p.exit(ctx, err)
}

func newProgram(streams Streams) *program {
	p := &program{Streams: streams, secrets: new(auth.Secrets)}
	p.terminal.in = isTerminal(streams.In)
	p.terminal.out = isTerminal(streams.Out)
	p.terminal.err = isTerminal(streams.Err)
	p.Err = p.secrets.Writer(streams.Err)
	p.log = slog.New(slog.NewTextHandler(p.Err, &slog.HandlerOptions{Level: &p.logLevel}))
	return p
}

// errFlagsFirst says that flags came before a command's name, and were taken for the server's.
var errFlagsFirst = errors.New("flags precede the command")

func (p *program) rootCommand(argCount int) *cli.Command {
	root := &cli.Command{
		Name:      "apishelf",
		Usage:     "give an AI agent any API, over MCP or from a shell",
		UsageText: "apishelf [flags] [DOCS-FOLDER | REPOSITORY-URL]\napishelf COMMAND [flags] [arguments]",
		Version:   versionOf(),
		Flags:     p.serverFlags(),
		Action:    p.serve,
		Commands: []*cli.Command{
			p.addCommand(), p.loginCommand(), p.listCommand(), p.logoutCommand(), p.removeCommand(),
			p.searchCommand(), p.showCommand(), p.callCommand(), p.runCommand(), p.diffCommand(), p.typesCommand(), p.lintCommand(),
			p.toolCommand(), p.generateCommand(), p.initCommand(), p.doctorCommand(), p.clientConfigCommand(), p.demoCommand(), p.completionCommand(),
		},
		Before: func(ctx context.Context, root *cli.Command) (context.Context, error) {
			if root.Command(root.Args().First()) != nil && root.NArg() < argCount {
				return ctx, errFlagsFirst
			}
			return ctx, nil
		},
		Reader:         p.In,
		Writer:         p.Out,
		ErrWriter:      p.Err,
		ExitErrHandler: func(context.Context, *cli.Command, error) {},
	}
	for _, command := range append([]*cli.Command{root}, root.Commands...) {
		command.Description = helpText(command.Name)
		command.OnUsageError = explainUsage
		command.CommandNotFound = showHelp
		command.HideHelpCommand = command != root // "help" is a word to search for.
	}
	return root
}

// showHelp answers a --help that follows arguments, which the parser takes for a topic.
func showHelp(ctx context.Context, command *cli.Command, _ string) {
	if root := command.Root(); command == root {
		_ = cli.ShowRootCommandHelp(root) // Neither fails for a command that exists.
	} else {
		_ = cli.ShowCommandHelp(ctx, root, command.Name)
	}
}

func helpText(name string) string {
	text, _ := helpTexts.ReadFile("help/" + name + ".txt") // The parser's own help command has none.
	return strings.TrimSpace(string(text))
}

func versionOf() string {
	if info, ok := debug.ReadBuildInfo(); version == "" && ok && strings.HasPrefix(info.Main.Version, "v") {
		return strings.TrimPrefix(info.Main.Version, "v")
	}
	return cmp.Or(version, "0.1.0-dev")
}

// tell writes a line for the user to standard error.
func (p *program) tell(format string, args ...any) {
	fmt.Fprintln(p.Err, printable(fmt.Sprintf(format, args...)))
}
