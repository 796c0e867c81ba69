package cli

import (
	"os"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

// docsFolder returns the server's optional argument, unless that is more likely a mistake.
func docsFolder(command *cli.Command) (string, error) {
	if command.NArg() == 0 {
		return "", nil
	}
	folder := command.Args().First()
	info, err := os.Stat(folder)
	switch {
	case err != nil && !strings.ContainsAny(folder, `/\:.`):
		if _, err := config.SavedAPI(folder); err == nil {
			return "", usageError("%s is a saved API, not a folder of docs; did you mean --spec %[1]s?", folder)
		}
		var commands []string
		for _, known := range command.Root().VisibleCommands() {
			commands = append(commands, known.Name)
		}
		return "", usageError("%q is neither a command nor a folder%s", folder, suggest.Hint(folder, commands))
	case command.NArg() > 1:
		return "", usageError("unexpected argument %q; one folder of docs can be given, and more through --config", command.Args().Get(1))
	case source.IsDocumentName(folder) && (err != nil || !info.IsDir()):
		return "", usageError("%s is not a folder of docs; did you mean --spec %[1]s or --config %[1]s?", source.Redact(folder))
	case err != nil && !strings.Contains(folder, ":"):
		return "", err
	}
	return folder, nil
}
