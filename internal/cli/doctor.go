package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"github.com/apishelf/apishelf/internal/app"
	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/tools/api"
)

// A report is what doctor finds.
type report struct {
	Transport string          `json:"transport"`
	Cache     string          `json:"cache"`
	Mode      string          `json:"mode,omitempty"`
	Toolsets  []toolsetReport `json:"toolsets"`
	Specs     []specReport    `json:"specs"`
	Sources   []sourceReport  `json:"sources"`
	Notes     []string        `json:"notes"`
	// Problems keep something from working.
	Problems []string `json:"problems"`

	flags doctorFlags
}

type toolsetReport struct {
	Name  string   `json:"name"`
	Tools []string `json:"tools"`
}

type specReport struct {
	Name        string             `json:"name"`
	Location    string             `json:"location"`
	Title       string             `json:"title"`
	Operations  int                `json:"operations"`
	Allowed     int                `json:"allowed"`
	BaseURLs    []string           `json:"baseUrls"`
	SignIn      app.SignIn         `json:"signIn"`
	Credentials []credentialReport `json:"credentials"`
	Probe       *app.Probe         `json:"probe,omitzero"`
}

type credentialReport struct {
	Scheme string   `json:"scheme"`
	Set    []string `json:"set"`
	Unset  []string `json:"unset"`
}

type doctorFlags struct {
	Probe          bool `json:"probe" doc:"try each API with one harmless GET"`
	AllCredentials bool `json:"allCredentials" doc:"list every way to sign in, with its variables"`
}

func (p *program) doctorCommand() *cli.Command {
	return &cli.Command{
		Name: "doctor", Usage: "show what the server's flags would serve, and what is missing", ArgsUsage: "[DOCS-FOLDER]",
		Flags: append(p.flags(config.Flags[doctorFlags]()), p.serverFlags()...),
		Action: action(p, 0, -1, func(ctx context.Context, command *cli.Command, _ []string, flags doctorFlags) error {
			return p.withServer(ctx, command, func(a *app.App) error { return p.printReport(diagnose(ctx, a, flags)) })
		}),
	}
}

func (p *program) printReport(r *report) error {
	err := printResult(p, r, r.String())
	if err == nil && len(r.Problems) > 0 {
		err = findingsError("%s", prose.Count(len(r.Problems), "problem"))
	}
	return err
}

func diagnose(ctx context.Context, a *app.App, flags doctorFlags) *report {
	r := &report{Transport: "stdio", Cache: a.CacheDir(), Notes: append(a.Notes, a.Warnings()...), flags: flags}
	for _, problem := range a.Problems {
		r.Problems = append(r.Problems, problem.Error())
	}
	if a.IsRemote() {
		r.Transport = "HTTP on " + a.Settings.Hosting.Address()
		if err := a.Settings.Hosting.Check(); err != nil {
			r.Problems = append(r.Problems, err.Error())
		}
	}
	for _, set := range a.Toolsets() {
		r.Toolsets = append(r.Toolsets, toolsetReport{set.Name, toolNames(set.Set)})
	}
	if a.API != nil {
		mode, reason := a.API.Mode()
		r.Mode = fmt.Sprintf("%s, for %s", mode, reason)
		for _, summary := range a.API.Summaries() {
			// A spec that has not loaded yet has nothing to describe. Its notice or its library's state says why.
			if !summary.IsAwaited {
				r.addSpec(ctx, a, summary)
			} else if summary.Stale != "" {
				r.Problems = append(r.Problems, summary.Name+": "+summary.Stale)
			}
		}
	}
	if err := a.CheckStrictly(); err != nil {
		r.Problems = append(r.Problems, err.Error())
	}
	r.addSources(ctx, a)
	return r
}

func (r *report) addSpec(ctx context.Context, a *app.App, summary api.Summary) {
	s := summary.Spec
	described := specReport{
		Name: summary.Name, Location: source.Redact(s.Bundle.Root.Location), Title: fmt.Sprintf("%s %s (%s)", s.Title, s.Version, s.Format),
		Operations: s.Count(), Allowed: summary.Allowed.Count(), SignIn: a.SignIn(summary),
	}
	for _, base := range summary.BaseURLs {
		described.BaseURLs = append(described.BaseURLs, source.Redact(base))
	}
	if summary.NoBaseURL != nil {
		r.Problems = append(r.Problems, summary.Name+": "+summary.NoBaseURL.Error())
	}
	for _, variable := range summary.Variables {
		if n := len(described.Credentials); n == 0 || described.Credentials[n-1].Scheme != variable.Scheme {
			described.Credentials = append(described.Credentials, credentialReport{Scheme: variable.Scheme})
		}
		if last := &described.Credentials[len(described.Credentials)-1]; variable.Set {
			last.Set = append(last.Set, variable.Name)
		} else {
			last.Unset = append(last.Unset, variable.Name)
		}
	}
	if problem := described.SignIn.Problem; problem != nil {
		r.Problems = append(r.Problems, summary.Name+": "+problem.Error())
	}
	if described.Allowed == 0 {
		r.Problems = append(r.Problems, summary.Name+": "+cmp.Or(s.WhyEmpty(), "no operation is allowed"))
	}
	if r.flags.Probe && len(summary.BaseURLs) > 0 {
		described.Probe = new(a.Probe(ctx, summary))
		if described.Probe.IsProblem {
			r.Problems = append(r.Problems, summary.Name+": "+described.Probe.Finding)
		}
	}
	if summary.Stale != "" {
		r.Problems = append(r.Problems, summary.Name+": "+summary.Stale)
	}
	r.Notes = append(r.Notes, s.Bundle.Warnings...)
	for _, lost := range s.Lost() {
		r.Problems = append(r.Problems, lost.String())
	}
	r.Specs = append(r.Specs, described)
}

func (r *report) String() string {
	var text strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n", args...) }
	line("transport: %s\ncache: %s", r.Transport, cmp.Or(r.Cache, "memory only"))
	if r.Mode != "" {
		line("mode: %s", r.Mode)
	}
	for _, set := range r.Toolsets {
		line("toolset %s: %s", set.Name, suggest.List(set.Tools, 12))
	}
	for _, s := range r.Specs {
		line("\nspec %s: %s\n  from: %s", s.Name, s.Title, s.Location)
		line("  operations: %d allowed of %d\n  base URL: %s", s.Allowed, s.Operations, cmp.Or(suggest.List(s.BaseURLs, 5), "none"))
		line("  credential: %s", s.SignIn.Text)
		if r.flags.AllCredentials {
			for _, credential := range s.Credentials {
				line("    %s: %s", cmp.Or(credential.Scheme, "bearer (the spec declares none)"), strings.Join(slices.Concat(credential.Set, credential.Unset), ", "))
			}
		} else if !s.SignIn.IsSet && len(s.Credentials) > 1 {
			line("    --all-credentials lists the other ways")
		}
		if s.Probe != nil && !s.Probe.IsProblem {
			line("  probe: %s", s.Probe.Finding)
		}
	}
	r.writeSources(line)
	line("")
	for _, note := range r.Notes {
		line("note: %s", note)
	}
	for _, problem := range r.Problems {
		line("problem: %s", problem)
	}
	return strings.TrimSpace(text.String())
}
