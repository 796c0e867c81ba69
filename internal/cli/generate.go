package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/app"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/generate"
	"github.com/apishelf/apishelf/internal/text/prose"
)

// withGenerate turns "apishelf -mode=proxy …" into "apishelf generate -mode=proxy …".
func withGenerate(args []string) []string {
	isItsFlag := func(arg string) bool {
		name, _, _ := strings.Cut(arg, "=")
		return slices.Contains([]string{"-mode", "--mode", "-out", "--out"}, name)
	}
	if slices.ContainsFunc(args, isItsFlag) && strings.HasPrefix(args[0], "-") && !slices.Contains(args, "generate") {
		return append([]string{"generate"}, args...)
	}
	return args
}

// replacementOf says what to do in place of a flag of openapi-go-mcp that apishelf lacks, or returns "".
func replacementOf(flag string) string {
	switch flag {
	case "client-import", "client-type":
		return "generated code needs no oapi-codegen client; drop the flag, pass -mode=companion, and give any client of your own as Options.HTTPClient"
	case "openai-compat":
		return "input schemas never have a $ref or a union at their root; drop the flag"
	case "sdk":
		return "generated code always uses the official MCP Go SDK; drop the flag"
	case "prefer-content-type":
		return "a call picks its media type with header.Content-Type; for a default, start the server with --header 'Content-Type: TYPE'"
	case "exclude-by-default":
		return "choose the operations with --tags or --allow-tools"
	case "warnings-as-errors":
		return "pass --strict"
	case "list":
		return "run 'apishelf search SPEC --limit 0' to list the operations"
	case "emit-v3":
		return "apishelf reads Swagger 2.0 as it is, so nothing needs converting"
	}
	return ""
}

type targetFlags struct {
	Module string `json:"module" value:"PATH" doc:"the new module's PATH (default: example.com/NAME-mcp)"`
	Force  bool   `json:"force" doc:"overwrite files that apishelf did not write"`
}

type generateFlags struct {
	Specs   []string `json:"spec" value:"[NAME=]FILE|URL" form:"location" doc:"embed the spec at [NAME=]FILE|URL"`
	Mode    string   `json:"mode" value:"MODE" enum:"proxy,companion" default:"proxy" doc:"MODE proxy writes a module, and companion a package for yours"`
	Dir     string   `json:"outDir" alias:"out" value:"FOLDER" doc:"write into FOLDER (default: generated, or NAMEmcp for a companion)"`
	Package string   `json:"package" value:"NAME" doc:"the package's NAME (default: NAMEmcp, or a companion's folder)"`
	Prefix  *string  `json:"prefix" alias:"name-prefix" value:"TEXT" doc:"put TEXT before every tool's name (default: none, or NAME for a companion)"`
	targetFlags
}

func (p *program) generateCommand() *cli.Command {
	return &cli.Command{
		Name: "generate", Usage: "write a Go module or package that serves a spec", ArgsUsage: "--spec SPEC",
		Flags: p.flags(config.Flags[generateFlags](), generate.BuiltIn(), sharedByName("strict"), shared(config.ForLoading)),
		Action: action(p, 0, 0, func(ctx context.Context, command *cli.Command, _ []string, flags generateFlags) error {
			in, err := p.inputToGenerate(ctx, command, flags)
			if err != nil {
				return err
			}
			target := generate.Target{Dir: flags.Dir, Module: flags.Module, Package: flags.Package, Force: flags.Force, Version: versionOf()}
			if flags.Mode == "companion" {
				return p.reportOutput(generate.Companion(ctx, in, target))
			}
			target.Dir = cmp.Or(target.Dir, "generated")
			return p.reportOutput(generate.Module(ctx, in, target))
		}),
	}
}

func (p *program) inputToGenerate(ctx context.Context, command *cli.Command, flags generateFlags) (generate.Input, error) {
	if len(flags.Specs) == 0 {
		return generate.Input{}, usageError("generate needs a --spec; apishelf init writes a starter without one")
	}
	if len(flags.Specs) > 1 {
		return generate.Input{}, usageError("generate takes one --spec; for several APIs on one server, run it with -mode=companion for each")
	}
	a, err := p.newApp(true)
	if err != nil {
		return generate.Input{}, err
	}
	defer a.Close()
	apis, _, err := a.Settings.NameAPIs(nil)
	if err != nil {
		return generate.Input{}, err
	}
	loaded, settings, err := a.LoadOnly(ctx, apis[0])
	if err != nil {
		return generate.Input{}, err
	}
	if loaded.Stale != nil {
		p.tell("%s", loaded.Notice())
	}
	in := generate.Input{Spec: loaded.Value.Spec, Settings: settings.API, Overlays: settings.Overlays, Prefix: flags.Prefix}
	in.Arguments = p.recordedArguments(command, apis[0].Name)
	in.Name, in.Location = config.CutPathName(flags.Specs[0])
	if saved := apis[0].Saved; saved != nil {
		in.IsSaved = true
		in.Name = apis[0].Name
		in.Overlays = in.Overlays[len(saved.Overlays):] // The name brings those along.
		p.warnOfSettingsLeftOut(saved.Served)
	}
	return in, app.CheckStrictly(settings, in.Spec)
}

// warnOfSettingsLeftOut names a saved API's settings that do not go into generated code.
func (p *program) warnOfSettingsLeftOut(saved config.Served) {
	for _, s := range savedSettings() {
		isBuiltIn := slices.ContainsFunc(generate.BuiltIn(), func(other config.Setting) bool { return other.Flag == s.Flag })
		if !isBuiltIn && s.Use == config.ForCalls && !reflect.ValueOf(saved).FieldByIndex(s.Index).IsZero() {
			p.tell("warning: the saved setting %s is not built into generated code", s.Name)
		}
	}
}

// recordedArguments returns the flags for the go:generate line. It leaves out the spec, its overlays and the folder,
// which that line gives as relative paths, and the flags for loading, which may hold a secret or a path.
func (p *program) recordedArguments(command *cli.Command, apiName string) []string {
	var args []string
	for _, s := range settingsOf(command) {
		isRecorded := s.Use != config.ForLoading && !slices.Contains([]string{"spec", "out-dir", "force"}, s.Flag) || s.Flag == "allow-ref-hosts"
		for _, v := range p.layer {
			if v.Flag == s.Flag && isRecorded {
				_, text := s.CutScope(v.Text, apiName)
				args = append(args, s.Arguments(text)...)
			}
		}
	}
	return args
}

func (p *program) initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", Usage: "write a starter Go server around a sample API", ArgsUsage: "[FOLDER]",
		Flags: p.flags(config.Flags[targetFlags]()),
		Action: action(p, 0, 1, func(ctx context.Context, command *cli.Command, _ []string, flags targetFlags) error {
			target := generate.Target{Dir: cmp.Or(command.Args().First(), "."), Module: flags.Module, Force: flags.Force, Version: versionOf()}
			return p.reportOutput(generate.Starter(ctx, target))
		}),
	}
}

// reportOutput says what was written and what to do next.
func (p *program) reportOutput(r *generate.Report, err error) error {
	if err != nil {
		return err
	}
	for _, warning := range r.Warnings {
		p.tell("warning: %s", warning)
	}
	dir := r.Dir
	// "go generate" runs in the package's folder and passes "." or "..", which would tell the user nothing.
	if base := filepath.Base(dir); base == "." || base == ".." {
		dir = source.Abs("", dir)
	}
	lines := []string{fmt.Sprintf("Wrote %s: %s in %s mode. Next:", dir, prose.Count(r.Tools, "tool"), r.Mode), ""}
	if r.Binary != "" {
		if r.Dir != "." {
			lines = append(lines, `  cd "`+dir+`"`)
		}
		return p.print(strings.Join(append(lines, "  go mod tidy && go build", "  ./"+r.Binary), "\n"))
	}
	if len(r.GoGet) > 0 {
		lines = append(lines, "  go get "+strings.Join(r.GoGet, " "))
	}
	return p.print(strings.Join(append(lines, fmt.Sprintf("  import %q and call %s(ctx, server)", r.ImportPath, r.Register), "  go mod tidy"), "\n"))
}
