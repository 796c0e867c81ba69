package cli

import (
	"context"
	"embed"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// completionRequest starts the command line of a completion script: --complete=WORD, and then
// the words that come before WORD.
const completionRequest = "--complete="

// The parser's own scripts evaluate the line that is being typed, or offer no file names.
//
//go:embed completion
var completionScripts embed.FS

func shellNames() []string { return []string{"bash", "zsh", "fish", "pwsh"} }

func (p *program) completionCommand() *cli.Command {
	return &cli.Command{
		Name: "completion", Usage: "print the completion script for a shell", ArgsUsage: strings.Join(shellNames(), "|"),
		Action: func(_ context.Context, command *cli.Command) error {
			args, err := arguments(command, 1, 1)
			if err != nil {
				return err
			}
			script, err := completionScripts.ReadFile("completion/apishelf." + args[0])
			if err != nil {
				return usageError("no shell %q%s", args[0], suggest.Hint(args[0], shellNames()))
			}
			return p.print(string(script))
		},
	}
}

// completions returns the candidates for the word current, each with any description after a tab.
// It does not parse the words before it, since a line that is half typed is seldom valid.
func completions(root *cli.Command, before []string, current string) (candidates []string) {
	command := root
	for _, word := range before {
		if known := root.Command(word); known != nil && command == root {
			command = known
		}
	}
	switch line := strings.Join(before, " "); {
	case strings.HasPrefix(current, "-"):
		for _, s := range settingsOf(command) {
			candidates = append(candidates, "--"+s.Flag+"\t"+s.Meaning())
		}
	case line == "" || line == "help":
		for _, known := range root.Commands {
			candidates = append(candidates, known.Name+"\t"+known.Usage)
		}
	case line == "client-config":
		candidates = clientNames()
	case line == "completion":
		candidates = shellNames()
	case slices.Contains([]string{"add", "login", "logout", "remove"}, line):
		candidates = savedNames(current)
	case takesSpec(command, before):
		candidates = savedNames(current)
		// A shell offers files only where there is no candidate.
		if len(candidates) > 0 {
			candidates = append(candidates, filesHere()...)
		}
	}
	return slices.DeleteFunc(candidates, func(word string) bool { return !strings.HasPrefix(word, current) })
}

// takesSpec reports whether the word after some others is a spec.
func takesSpec(command *cli.Command, before []string) bool {
	isFirstArgument := len(before) == 1 && strings.HasPrefix(command.ArgsUsage, "SPEC")
	return isFirstArgument || command.Name == "diff" && len(before) <= 2 || before[len(before)-1] == "--spec"
}

func savedNames(prefix string) []string {
	saved, err := config.ReadShelf()
	if err != nil {
		return nil
	}
	var names []string
	for _, api := range saved.APIs {
		if strings.HasPrefix(api.Name, prefix) {
			names = append(names, api.Name+"\t"+source.Redact(api.Spec))
		}
	}
	return names
}

// filesHere returns the names in the working directory that need no quotes.
func filesHere() []string {
	entries, _ := os.ReadDir(".")
	var names []string
	for _, entry := range entries {
		if config.IsName(entry.Name()) && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}
