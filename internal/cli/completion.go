package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"
)

// completionRequest is the last argument when a shell's script asks what may come next.
const completionRequest = "--generate-shell-completion"

// configureCompletion shows the completion command, with a bash script of our own: the parser's
// needs the bash-completion package, and evaluates the line that is being typed.
func (p *program) configureCompletion(completion *cli.Command) {
	completion.Hidden, completion.Usage = false, "print the completion script for bash, zsh, fish or pwsh"
	completion.Command("bash").Action = func(context.Context, *cli.Command) error {
		script, err := helpTexts.ReadFile("help/completion.bash")
		if err == nil {
			_, err = p.Out.Write(script)
		}
		return err
	}
}

// completions returns what may follow the words typed so far, as NAME or NAME:MEANING. It does not
// parse them, since a line that is half typed is seldom valid.
func completions(root *cli.Command, words []string) (offered []string) {
	command, last := root, ""
	for _, word := range words {
		if named := root.Command(word); named != nil && command == root {
			command = named
		}
		last = word
	}
	switch {
	case strings.HasPrefix(last, "-"):
		for _, flag := range command.Flags {
			if name := "--" + flag.Names()[0]; strings.HasPrefix(name, last) {
				_, meaning := describeFlag(flag)
				offered = append(offered, name+":"+meaning)
			}
		}
	case len(words) == 0 || slices.Equal(words, []string{"help"}):
		for _, named := range root.Commands {
			offered = append(offered, named.Name+":"+named.Usage)
		}
		offered = append(offered, "completion")
	case last == "client-config":
		return clientNames()
	case last == "completion":
		return []string{"bash", "zsh", "fish", "pwsh"}
	}
	return offered
}
