package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/app"
	"github.com/apishelf/apishelf/internal/call/auth"
	"github.com/apishelf/apishelf/internal/call/login"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/config/shelf"
	"github.com/apishelf/apishelf/internal/fetch/source"
)

// savedSettings returns the flags that the shelf has a key for.
func savedSettings() []config.Setting {
	return slices.DeleteFunc(config.Flags[config.Served](), func(s config.Setting) bool { return !s.IsKey() })
}

func (p *program) addCommand() *cli.Command {
	return &cli.Command{
		Name: "add", Usage: "save an API under a name, or change its settings", ArgsUsage: "NAME [URL|FILE]",
		Flags: p.flags(config.Flags[loginFlags](), savedSettings(), config.Flags[config.Server](config.ForLoading)),
		Action: action(p, 1, 2, func(ctx context.Context, _ *cli.Command, args []string, flags loginFlags) error {
			location := ""
			if len(args) > 1 {
				location = args[1]
			}
			if err := checkNewName(args[0], location); err != nil {
				return err
			}
			if location != "" {
				p.setFlag("spec", location)
			}
			return p.setUp(ctx, args[0], flags, false)
		}),
	}
}

// checkNewName lets a name that is taken be added again only for the same server, which its settings were meant for.
func checkNewName(name, location string) error {
	if err := new(config.Names).Claim(name); err != nil {
		return usageError("add takes a name first, and then the spec: %w", err)
	}
	saved, err := config.SavedAPI(name)
	if missing, ok := errors.AsType[*config.NotSavedError](err); ok && location != "" {
		names := config.Names(missing.Saved)
		return names.Claim(name)
	}
	if err == nil && location != "" && app.OriginOf(location) != app.OriginOf(saved.Spec) {
		return usageError("the shelf has %s already, from %s; choose another name, or run 'apishelf remove %[1]s' first", name, source.Redact(saved.Spec))
	}
	return err
}

// takeSavedFlags moves the flags that the shelf has keys for out of the layer, and returns them as they are to be saved.
// Variables stay, and hold for this run alone.
func (p *program) takeSavedFlags(name string) (config.Layer, error) {
	var saved, rest config.Layer
	settings := config.Of[config.NamedAPI]()
	for _, v := range p.layer {
		at := slices.IndexFunc(settings, func(s config.Setting) bool { return s.Flag == v.Flag && s.IsKey() })
		if at < 0 || v.Variable != "" {
			rest = append(rest, v)
			continue
		}
		s := settings[at]
		if scope, text := s.CutScope(v.Text, name); scope == name {
			v.Text = text
		}
		var err error
		v.Text, err = savedText(s, v.Text)
		if err != nil {
			return nil, &config.Error{Setting: "--" + s.Flag, Err: err}
		}
		saved = append(saved, v)
	}
	p.layer = rest
	given := slices.DeleteFunc(slices.Clone(saved), func(v config.Value) bool { return v.Text == "" })
	return saved, config.Apply(given, new(config.Served), config.Scope{})
}

// savedText returns a flag's value in a form that works from any folder. It refuses one that holds a secret.
func savedText(s config.Setting, text string) (string, error) {
	const hasSecret = "its value looks like a secret, which the shelf does not hold; "
	switch {
	case text == "":
	case s.Flag == "token-command":
		return login.AbsoluteCommand(text)
	case s.Form() == "header" || s.Form() == "pair":
		if auth.HoldsLiteralSecret(text) {
			return "", errors.New(hasSecret + "write ${VARIABLE} in its place, or leave it out and give it to 'apishelf login' " +
				"(with --token-header, if the spec does not name the header)")
		}
	case isRemote(text) && maskURL(text) != text:
		return "", errors.New(hasSecret + "take the login or key out of the URL, and give it to 'apishelf login'")
	case (s.Form() == "path" || s.Form() == "location") && !source.IsURL(text):
		return source.Abs("", text), nil
	}
	return text, nil
}

// A listedAPI is one line of the list.
type listedAPI struct {
	Name      string `json:"name"`
	Spec      string `json:"spec"`
	ServerURL string `json:"serverUrl,omitempty"`
	ReadOnly  bool   `json:"readOnly"`
	// Login is "saved", "token command" or "none".
	Login string `json:"login"`
}

func (p *program) listCommand() *cli.Command {
	return &cli.Command{
		Name: "list", Usage: "list the saved APIs", Flags: p.flags(sharedByName("format")),
		Action: action(p, 0, 0, func(_ context.Context, _ *cli.Command, _ []string, settings config.API) error {
			p.wantsJSON = settings.WantsJSON()
			saved, err := config.ReadShelf()
			if err != nil {
				return err
			}
			if len(saved.APIs) == 0 && !p.wantsJSON {
				p.tell("The shelf is empty. Save an API with 'apishelf add NAME URL'.")
				return nil
			}
			return p.printList(saved.APIs)
		}),
	}
}

func (p *program) printList(apis []config.NamedAPI) error {
	var all []listedAPI
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "NAME\tLOGIN\tSPEC")
	for _, api := range apis {
		listed := listedAPI{api.Name, source.Redact(api.Spec), source.Redact(api.BaseURL), api.Policy.ReadOnly, "none"}
		if store, err := login.NewStore(api.Name); err == nil && store.Exists() {
			listed.Login = "saved"
		}
		if api.TokenCommand != "" {
			listed.Login = "token command"
		}
		all = append(all, listed)
		fmt.Fprintf(table, "%s\t%s\t%s", listed.Name, listed.Login, listed.Spec)
		if listed.ServerURL != "" {
			fmt.Fprint(table, ", calls ", listed.ServerURL)
		}
		if listed.ReadOnly {
			fmt.Fprint(table, ", read-only")
		}
		fmt.Fprintln(table)
	}
	_ = table.Flush() // It writes to memory.
	return printResult(p, all, text.String())
}

func (p *program) removeCommand() *cli.Command {
	return &cli.Command{
		Name: "remove", Usage: "take an API off the shelf, with its login", ArgsUsage: "NAME",
		Action: action(p, 1, 1, func(ctx context.Context, _ *cli.Command, args []string, _ struct{}) error {
			if err := shelf.Remove(args[0]).Apply(ctx); err != nil {
				return err
			}
			if _, err := deleteLogin(ctx, args[0]); err != nil {
				return err
			}
			return p.print("Removed " + args[0] + ".")
		}),
	}
}
