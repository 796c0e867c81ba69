package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/app"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/serve/mcpserver"
)

// A flag is a setting as the parser takes it. It only records its values, which package config checks.
type flag struct {
	config.Flag
}

func (f *flag) PreParse() error          { return nil }
func (f *flag) PostParse() error         { return nil }
func (f *flag) Get() any                 { return f.Setting }
func (f *flag) Set(_, text string) error { return f.Flag.Set(text) }
func (f *flag) IsSet() bool              { return f.Layer.Has(f.Setting.Flag) }
func (f *flag) IsVisible() bool          { return true }
func (f *flag) IsLocal() bool            { return true }
func (f *flag) GetCategory() string      { return f.Tag.Get("group") }
func (f *flag) SetCategory(string)       {}

// String is the flag's line in the help.
func (f *flag) String() string {
	synopsis, meaning := describe(f.Setting)
	return synopsis + "\t" + meaning
}

// describe returns "--name VALUE", and the meaning with the default and any further variable.
func describe(s config.Setting) (synopsis, meaning string) {
	value := s.Tag.Get("value")
	if s.Tag.Get("scoped") != "" {
		value = "[NAME=]" + value
	}
	meaning = s.Meaning()
	if variables := s.Variables(); len(variables) > 1 {
		meaning += " [$" + variables[1] + "]"
	}
	var names []string
	for _, name := range s.Names() {
		names = append(names, strings.Repeat("-", min(len(name), 2))+name)
	}
	return strings.TrimSpace(strings.Join(names, ", ") + " " + value), meaning
}

// flags turns lists of settings into the parser's flags.
func (p *program) flags(lists ...[]config.Setting) []cli.Flag {
	var flags []cli.Flag
	for _, s := range slices.Concat(lists...) {
		flags = append(flags, &flag{config.Flag{Setting: s, Layer: &p.layer}})
	}
	return flags
}

// settingsOf returns the settings behind a command's flags. The parser's own, such as --help, have none.
func settingsOf(command *cli.Command) []config.Setting {
	var settings []config.Setting
	for _, f := range command.Flags {
		if ours, ok := f.(*flag); ok {
			settings = append(settings, ours.Setting)
		}
	}
	return settings
}

// shared returns the flags that several commands have, by their uses.
func shared(uses ...config.Use) []config.Setting {
	return append(config.Flags[config.Server](uses...), config.Flags[config.Served](uses...)...)
}

// sharedByName returns the shared flags with the given names.
func sharedByName(flags ...string) []config.Setting {
	var found []config.Setting
	for _, table := range [][]config.Setting{config.Of[config.Server](), config.Of[config.Served]()} {
		for _, s := range table {
			if slices.Contains(flags, s.Flag) {
				found = append(found, s)
			}
		}
	}
	return found
}

// serverFlags are those of the server, which doctor and client-config take too.
func (p *program) serverFlags() []cli.Flag {
	return p.flags(shared(config.ForTools, config.ForServer, config.ForCalls, config.ForLoading))
}

// readVariables adds the environment variables of the command's flags to the layer.
func (p *program) readVariables(command *cli.Command) {
	p.layer = p.layer.WithVariables(settingsOf(command), os.Getenv)
}

// action returns the action of a command that has flags of its own, and takes from least to most arguments.
// It checks both and passes them to run.
func action[Flags any](p *program, least, most int, run func(context.Context, *cli.Command, []string, Flags) error) cli.ActionFunc {
	return func(ctx context.Context, command *cli.Command) error {
		args, err := arguments(command, least, most)
		if err != nil {
			return err
		}
		p.readVariables(command)
		var flags Flags
		if err := config.Apply(p.layer, &flags, config.Scope{}); err != nil {
			return err
		}
		config.SetDefaults(&flags)
		return run(ctx, command, args, flags)
	}
}

// setFlag sets a flag that a command takes as an argument, or always needs.
func (p *program) setFlag(name, text string) {
	p.layer = append(p.layer, config.Value{Flag: name, Text: text})
}

// newApp reads the settings. The caller must close the app.
func (p *program) newApp(once bool) (*app.App, error) {
	mcpserver.PaceGC(once)
	settings, err := config.Load(p.layer)
	if err != nil {
		return nil, err
	}
	p.logLevel.Set(settings.LogLevel)
	opts := app.Options{Layer: p.layer, Version: versionOf(), Once: once, Secrets: p.secrets, Log: p.log, Progress: p.downloadProgress()}
	a, err := app.New(settings, opts)
	if err != nil {
		return nil, err
	}
	p.wantsJSON = a.Common.WantsJSON()
	if once && !p.wantsJSON {
		a.Console = func(line string) { p.tell("%s", line) }
	}
	return a, nil
}

// withTools runs a command on the tools that the flags name.
func (p *program) withTools(ctx context.Context, once bool, run func(*app.App) error) error {
	a, err := p.newApp(once)
	if err != nil {
		return err
	}
	defer a.Close()
	if err := a.Open(ctx); err != nil {
		return err
	}
	return run(a)
}
