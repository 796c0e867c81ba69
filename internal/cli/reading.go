package cli

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/explore"
)

// An explorer is the tools of the explore toolset.
type explorer []tool.Tool

// positional holds the tool arguments that come from a command's positional arguments.
type positional struct {
	URL   string `json:"url,omitempty"`
	Old   string `json:"url_old,omitempty"`
	New   string `json:"url_new,omitempty"`
	Query string `json:"query,omitempty"`
	Path  string `json:"path,omitempty"`
	Name  string `json:"name,omitempty"`
}

// run invokes a tool, whose input is the JSON of the positional arguments and the flags together.
func run[Flags any](ctx context.Context, e explorer, name string, given positional, flags Flags) (tool.Answer, error) {
	input := rawjson.MustMarshal(struct {
		positional
		Flags Flags `json:",embed"`
	}{given, flags})
	found, _ := tool.Named(e, name) // The names are those of the commands' own tools.
	return found.Invoke(tool.WithRequest(ctx, tool.Request{Audience: tool.Shell}), input)
}

// readingCommand completes a command that takes from least to most arguments and prints what answer returns.
func readingCommand[Flags any](
	p *program, command *cli.Command, least, most int, answer func(context.Context, explorer, []string, Flags) (tool.Answer, error),
) *cli.Command {
	command.Flags = append(command.Flags, p.flags(config.Flags[Flags](), sharedByName("format"), shared(config.ForLoading))...)
	command.Action = action(p, least, most, func(ctx context.Context, _ *cli.Command, args []string, flags Flags) error {
		a, err := p.newApp(true)
		if err != nil {
			return err
		}
		defer a.Close()
		found, err := answer(ctx, a.Explorer().With(tool.Recover(p.log)).Tools, args, flags)
		if found == nil {
			return err
		}
		return cmp.Or(p.print(found.Present(tool.Request{}).Text), err)
	})
	return command
}

type searchFlags struct {
	Tag         string `json:"tag,omitempty" value:"TAG" doc:"only endpoints with this TAG"`
	Method      string `json:"method,omitempty" value:"METHOD" doc:"only endpoints with this METHOD"`
	PathPattern string `json:"path_pattern,omitempty" value:"PATTERN" doc:"without words, list only paths that hold or match PATTERN"`
	Offset      int    `json:"offset,omitzero" value:"N" min:"0" doc:"skip the first N results"`
}

func (p *program) searchCommand() *cli.Command {
	command := &cli.Command{Name: "search", Usage: "find a spec's endpoints by what they do", ArgsUsage: "SPEC [WORDS…]", Flags: p.flags(sharedByName("limit"))}
	return readingCommand(p, command, 1, -1, func(ctx context.Context, e explorer, args []string, flags searchFlags) (tool.Answer, error) {
		given := positional{URL: args[0], Query: strings.Join(args[1:], " ")}
		if given.Query == "" {
			return run(ctx, e, "list_endpoints", given, flags)
		}
		if flags.PathPattern != "" {
			return nil, usageError("--path-pattern narrows a list; give either it or words to search for")
		}
		return run(ctx, e, "search_spec", given, flags)
	})
}

type showFlags struct {
	Part  string `json:"part,omitempty" value:"PART" doc:"open a folded PART, such as body.line_items"`
	Depth *int   `json:"resolve_depth,omitzero" value:"N" min:"0" max:"10" doc:"expand schemas to N levels, at most 10, instead of fitting a budget"`
}

func (p *program) showCommand() *cli.Command {
	command := &cli.Command{Name: "show", Usage: "show an endpoint or a schema", ArgsUsage: "SPEC [ENDPOINT|SCHEMA]"}
	return readingCommand(p, command, 1, 3, func(ctx context.Context, e explorer, args []string, flags showFlags) (tool.Answer, error) {
		if len(args) == 1 && flags != (showFlags{}) {
			return nil, usageError("--part and --resolve-depth need an endpoint or a schema")
		}
		if len(args) == 1 {
			return run(ctx, e, "analyze_tags", positional{URL: args[0]}, flags)
		}
		answer, err := run(ctx, e, "get_endpoint", positional{URL: args[0], Path: strings.Join(args[1:], " ")}, flags)
		return orSchema(answer, err, func() (tool.Answer, error) {
			return run(ctx, e, "get_schema", positional{URL: args[0], Name: args[1]}, flags)
		})
	})
}

// orSchema looks a name up as a schema if no endpoint has it. If neither exists, the error has the suggestions of both.
func orSchema(answer tool.Answer, asEndpoint error, trySchema func() (tool.Answer, error)) (tool.Answer, error) {
	if miss, ok := errors.AsType[*spec.MissError](asEndpoint); !ok || miss.IsPath() {
		return answer, asEndpoint
	}
	answer, asSchema := trySchema()
	if errors.Is(asSchema, spec.ErrNoSchema) {
		return nil, errors.Join(asEndpoint, asSchema)
	}
	return answer, asSchema
}

type diffFlags struct {
	FailOn       string `json:"failOn,omitempty" value:"breaking" enum:"breaking" doc:"with breaking, exit with 3 if a change breaks clients"`
	BreakingOnly bool   `json:"breaking_only,omitzero" doc:"leave out what breaks no client"`
}

func (p *program) diffCommand() *cli.Command {
	command := &cli.Command{Name: "diff", Usage: "compare two versions of a spec", ArgsUsage: "OLD NEW"}
	// A gate in CI must not pass on yesterday's copy of a URL.
	command.Before = func(ctx context.Context, command *cli.Command) (context.Context, error) {
		p.readVariables(command)
		if !p.layer.Has("cache-ttl") {
			p.setFlag("cache-ttl", "0")
		}
		return ctx, nil
	}
	return readingCommand(p, command, 2, 2, func(ctx context.Context, e explorer, args []string, flags diffFlags) (tool.Answer, error) {
		answer, err := run(ctx, e, "diff_endpoints", positional{Old: args[0], New: args[1]}, diffFlags{BreakingOnly: flags.BreakingOnly})
		if err != nil {
			return nil, err
		}
		if breaking := answer.(explore.Diff).Breaking; breaking > 0 && flags.FailOn != "" {
			err = findingsError("breaking changes in %s", prose.Count(breaking, "endpoint"))
		}
		return answer, err
	})
}

type typesFlags struct {
	Language string `json:"language,omitempty" alias:"lang" value:"LANGUAGE" enum:"typescript,go" default:"typescript" doc:"write LANGUAGE typescript or go"`
	Schema   string `json:"schema,omitempty" value:"NAME" doc:"the types of the schema with this NAME"`
	Tag      string `json:"tag,omitempty" value:"TAG" doc:"the types of every endpoint with this TAG"`
	Package  string `json:"package,omitempty" value:"NAME" doc:"the Go package's NAME"`
}

func (p *program) typesCommand() *cli.Command {
	command := &cli.Command{Name: "types", Usage: "write TypeScript or Go types", ArgsUsage: "SPEC [ENDPOINT|SCHEMA]"}
	return readingCommand(p, command, 1, 3, func(ctx context.Context, e explorer, args []string, flags typesFlags) (tool.Answer, error) {
		if len(args) > 1 && flags.Schema+flags.Tag != "" {
			return nil, usageError("give an endpoint or a schema, or --schema, or --tag, but only one of them")
		}
		answer, err := run(ctx, e, "generate_types", positional{URL: args[0], Path: strings.Join(args[1:], " ")}, flags)
		return orSchema(answer, err, func() (tool.Answer, error) {
			flags.Schema = args[1]
			return run(ctx, e, "generate_types", positional{URL: args[0]}, flags)
		})
	})
}
