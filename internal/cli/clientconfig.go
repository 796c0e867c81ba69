package cli

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/call/login"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/registry"
	"github.com/apishelf/apishelf/internal/text/suggest"
)

func (p *program) clientConfigCommand() *cli.Command {
	return &cli.Command{
		Name: "client-config", Usage: "print the snippet that connects an MCP client", ArgsUsage: strings.Join(clientNames(), "|") + " [DOCS-FOLDER]",
		Flags: p.serverFlags(), Action: p.clientConfig,
	}
}

func (p *program) clientConfig(ctx context.Context, command *cli.Command) error {
	args, err := arguments(command, 1, 2)
	if err != nil {
		return err
	}
	c, ok := clients()[args[0]]
	if !ok {
		return usageError("no client %q%s", args[0], suggest.Hint(args[0], clientNames()))
	}
	p.readVariables(command)
	if len(args) > 1 {
		p.setFlag("docs", args[1])
	}
	settings, err := p.settingsForClient()
	if err != nil {
		return err
	}
	apis := servedAPIs(ctx, p.layer, settings)
	name := c.serverName(settings, apis)
	if c.maxNames > 0 {
		p.limitToolNames(c.maxNames - len(name))
	}

	env := neededEnvironment(p.layer, settings, apis)
	server := clientServer{Type: c.transport, Args: p.serverArguments(command, c, env)}
	for _, folder := range args[1:] {
		server.Args = append(server.Args, p.withoutSecret("the repository", "", absolute(folder)))
	}
	server.Command, err = os.Executable()
	if err != nil {
		return err
	}
	return p.printSnippet(c, name, server, env)
}

func (p *program) printSnippet(c client, name string, server clientServer, env *environment) error {
	if all := server.Command + " " + strings.Join(server.Args, " "); !utf8.ValidString(all) {
		return usageError("a client's file can hold only UTF-8, which %q is not", all)
	}
	if strings.Contains(server.Command, "go-build") {
		p.tell("This is a temporary binary of 'go run'. Install apishelf with 'go install ./cmd/apishelf', and run this again.")
	}
	for _, variable := range env.secrets {
		if c.expandsTwice && strings.Contains(os.Getenv(variable), "$") {
			p.tell("warning: this client will change the value of %s, as it holds a $; use a secret without one", variable)
		}
	}
	blanks := env.writeTo(&server, c)
	p.tell("Put this in %s.", c.file)
	switch {
	case len(blanks) > 0:
		p.tell(`This client cannot pass a variable on, so fill in %s under "env".`, strings.Join(blanks, ", "))
	case len(env.secrets) > 0:
		p.tell("It refers to variables, so start the client where they are set.")
	case env.mayLackCredential:
		p.tell("If an API needs a credential, save it with 'apishelf add' and sign in, or set the variable that 'apishelf doctor' names and run this again.")
	}
	if c.isTOML {
		return p.print(server.toml(c.key, name))
	}
	return printJSON(p, rawjson.MustMarshal(map[string]map[string]clientServer{c.key: {name: server}}))
}

// settingsForClient returns the settings that the server will have. A fault in a file is only a warning,
// since the snippet can be right before the file is.
func (p *program) settingsForClient() (*config.Server, error) {
	var flags config.Server
	_, commonErr := p.layer.Common()
	if err := cmp.Or(config.Apply(p.layer, &flags, config.Scope{}), commonErr); err != nil {
		return nil, err
	}
	if flags.Hosting.OverHTTP() {
		return nil, usageError("a client starts the server on stdio; for one on a port, give the client its URL, which ends in /mcp")
	}
	settings, err := config.Load(p.layer)
	if err != nil {
		p.tell("warning: the server would not start: %v", err)
		return &flags, nil
	}
	p.warnOfAbsentFiles(settings.Specs)
	if settings.Hosting.OverHTTP() {
		p.setFlag("transport", "stdio") // The config file has a port.
	}
	return settings, nil
}

// A servedAPI is what can be known of an API without the network.
type servedAPI struct {
	config.NamedAPI
	// chosenName is empty if the user has given the API no name.
	chosenName string
	// model is the parsed spec. It is nil for a URL, an unreadable file, and a file whose security schemes an
	// overlay or a reference may add to.
	model *spec.Spec
}

func servedAPIs(ctx context.Context, layer config.Layer, settings *config.Server) []servedAPI {
	var chosen []string
	for _, api := range settings.APIs {
		chosen = append(chosen, api.Name)
	}
	for _, value := range settings.Specs {
		name, _ := config.CutPathName(value)
		chosen = append(chosen, name)
	}
	specs := registry.New(source.Options{Once: true})
	defer specs.Close()
	var apis []servedAPI
	named, _, _ := settings.NameAPIs(nil) // The server reports a wrong name.
	for _, n := range named {
		api := servedAPI{NamedAPI: n}
		if slices.Contains(chosen, n.Name) {
			api.chosenName = n.Name
		}
		// These can bring in security schemes that the file does not have.
		isExtended := len(n.Overlays)+len(n.RefHosts) > 0 || n.RefRoot != "" || slices.ContainsFunc([]string{"overlay", "allow-ref-hosts", "ref-root"}, layer.Has)
		if !source.IsURL(n.Spec) && !isExtended {
			if loaded, err := specs.LoadSpec(ctx, source.Request{Location: n.Spec}); err == nil {
				api.model = loaded.Value.Spec
			}
		}
		apis = append(apis, api)
	}
	return apis
}

// limitToolNames sets --max-tool-name-length, unless the user has given a lower one.
func (p *program) limitToolNames(limit int) {
	common, _ := p.layer.Common() // It has been checked.
	p.layer = p.layer.Without("max-tool-name-length")
	p.setFlag("max-tool-name-length", strconv.Itoa(min(limit, common.MaxNameLength)))
}

// serverArguments writes the command's flags out again, with paths that work from any folder. A flag
// whose secret would show among the arguments goes into env instead, as its variable.
func (p *program) serverArguments(command *cli.Command, c client, env *environment) []string {
	var args []string
	for _, s := range settingsOf(command) {
		values := slices.DeleteFunc(slices.Clone(p.layer), func(v config.Value) bool { return v.Flag != s.Flag })
		if len(values) == 0 || s.Form() == "secret" {
			continue
		}
		if values[0].Variable != "" && slices.ContainsFunc(values, func(v config.Value) bool { return masked(s.Form(), v.Text) != v.Text }) {
			env.secrets = append(env.secrets, values[0].Variable)
			continue
		}
		var texts []string
		for _, v := range values {
			texts = append(texts, p.withoutSecret("--"+s.Flag, s.Form(), fromAnyFolder(s, v.Text)))
		}
		lines := strings.Join(texts, "\n")
		if c.expandsArguments && takesReferences(s) && strings.Contains(lines, "${") {
			env.fixed[s.Variables()[0]] = lines
			continue
		}
		for _, text := range texts {
			args = append(args, s.Arguments(text)...)
		}
	}
	return args
}

// fromAnyFolder returns a flag's value with its path in full. The name of a saved API stays a name.
func fromAnyFolder(s config.Setting, value string) string {
	switch {
	case s.Flag == "spec" && isSaved(value):
	case s.Flag == "token-command":
		_, line := config.CutName(value)
		if full, err := login.AbsoluteCommand(line); err == nil {
			return strings.TrimSuffix(value, line) + full
		}
	case s.Form() == "path" || s.Form() == "location":
		return absolute(value)
	}
	return value
}

func isSaved(value string) bool {
	_, location := config.CutPathName(value)
	api, _ := config.FindSpec(location) // A fault has been reported.
	return api.Saved != nil
}

// warnOfAbsentFiles catches now a mistake that would otherwise show only in the client's log.
func (p *program) warnOfAbsentFiles(values []string) {
	for _, value := range values {
		_, path := config.CutPathName(value)
		if _, err := os.Stat(source.Abs("", path)); err != nil && path != "" && !isRemote(path) {
			p.tell("warning: %s does not exist", path)
		}
	}
}

func isRemote(location string) bool {
	return strings.Contains(location, "://") || strings.HasPrefix(location, "git@")
}

// absolute keeps a NAME= in front of a path, and leaves a URL as it is.
func absolute(value string) string {
	_, path := config.CutPathName(value)
	if isRemote(path) {
		return value
	}
	return strings.TrimSuffix(value, path) + source.Abs("", path)
}
