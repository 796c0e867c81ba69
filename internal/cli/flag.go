package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v3"
)

// A group makes the flags of one heading in the help. Every flag also reads APISHELF_<FLAG>, and
// then any other variables that it is given.
type group string

func newFlag[T, C any, V cli.ValueCreator[T, C]](flag *cli.FlagBase[T, C, V], g group, to *T, name, usage string, variables []string) *cli.FlagBase[T, C, V] {
	flag.Name, flag.Usage, flag.Category, flag.Destination, flag.Local = name, usage, string(g), to, true
	for _, variable := range append([]string{"APISHELF_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_"))}, variables...) {
		flag.Sources.Chain = append(flag.Sources.Chain, envVariable(variable))
	}
	flag.SetStringer(func(flag cli.Flag) string {
		synopsis, meaning := describeFlag(flag)
		return synopsis + "\t" + meaning
	})
	return flag
}

// describeFlag returns "--name VALUE", where VALUE is the word in backquotes in the flag's usage,
// and that usage with the default and any further variable.
func describeFlag(flag cli.Flag) (synopsis, meaning string) {
	documented := flag.(cli.DocGenerationFlag)
	synopsis, meaning = "--"+strings.Join(flag.Names(), ", --"), strings.ReplaceAll(documented.GetUsage(), "`", "")
	if parts := strings.Split(documented.GetUsage(), "`"); len(parts) > 1 {
		synopsis += " " + parts[1]
	}
	if value := strings.Trim(cmp.Or(documented.GetDefaultText(), documented.GetValue()), `"`); value != "" && documented.IsDefaultVisible() {
		meaning += " (default: " + value + ")"
	}
	if variables := documented.GetEnvVars(); len(variables) > 1 {
		meaning += " [$" + variables[1] + "]"
	}
	return synopsis, meaning
}

func (g group) text(to *string, name, usage string, variables ...string) *cli.StringFlag {
	return newFlag(&cli.StringFlag{}, g, to, name, usage, variables)
}

// choice takes one of choices, in any letter case. The first is the default, and may be empty.
func (g group) choice(to *string, name string, choices []string, usage string, variables ...string) *cli.StringFlag {
	return newFlag(&cli.StringFlag{Value: choices[0], Validator: func(value string) error {
		if *to = strings.ToLower(value); !slices.Contains(choices, *to) {
			return fmt.Errorf("want one of %s", strings.TrimPrefix(strings.Join(choices, ", "), ", "))
		}
		return nil
	}}, g, to, name, usage, variables)
}

func (g group) toggle(to *bool, name, usage string, variables ...string) *cli.BoolFlag {
	return newFlag(&cli.BoolFlag{HideDefault: true}, g, to, name, usage, variables)
}

// unset is the default of a number for which 0 has a meaning of its own.
const unset = -1

// number takes a whole number from least upwards.
func (g group) number(to *int, name string, value, least int, usage string, variables ...string) *cli.IntFlag {
	return newFlag(&cli.IntFlag{Value: value, HideDefault: value < least, Config: cli.IntegerConfig{Base: 10}, Validator: func(n int) error {
		if n < least {
			return fmt.Errorf("want %d or more", least)
		}
		return nil
	}}, g, to, name, usage, variables)
}

func (g group) duration(to *time.Duration, name string, value time.Duration, usage string, variables ...string) *cli.DurationFlag {
	return newFlag(&cli.DurationFlag{Value: value, Validator: func(d time.Duration) error {
		if d < 0 {
			return errors.New("want a time that is not negative, such as 30m")
		}
		return nil
	}}, g, to, name, usage, variables)
}

// repeated takes one value each time that it is given, and one a line from its variable.
func (g group) repeated(to *[]string, name, usage string) *cli.StringSliceFlag {
	return newFlag(&cli.StringSliceFlag{}, g, to, name, usage, nil)
}

// list is repeated, with commas between values too.
func (g group) list(to *[]string, name, usage string) *cli.StringSliceFlag {
	flag := g.repeated(to, name, usage)
	flag.Action = func(_ context.Context, _ *cli.Command, values []string) error {
		*to = nil
		for item := range strings.SplitSeq(strings.Join(values, ","), ",") {
			if item = strings.TrimSpace(item); item != "" {
				*to = append(*to, item)
			}
		}
		// An empty allow-list would allow everything, which a script with an unset variable does not mean.
		if len(*to) == 0 {
			return usageError("--%s: the list is empty", name)
		}
		return nil
	}
	return flag
}

// optional returns nil for a number that is unset.
func optional(n int) *int {
	if n == unset {
		return nil
	}
	return &n
}

func milliseconds(n int) time.Duration { return time.Duration(n) * time.Millisecond }

// An envVariable is a source of a flag's value. An empty one counts as unset.
type envVariable string

func (v envVariable) Lookup() (string, bool) {
	value := os.Getenv(string(v))
	return value, value != ""
}

func (v envVariable) IsFromEnv() bool  { return true }
func (v envVariable) Key() string      { return string(v) }
func (v envVariable) String() string   { return "environment variable " + string(v) }
func (v envVariable) GoString() string { return v.String() }
