package cli

import (
	"cmp"
	"context"
	"errors"

	"github.com/apishelf/apishelf/internal/app"
	"github.com/apishelf/apishelf/internal/library"
)

type sourceReport struct {
	Library string `json:"library"`
	Kind    string `json:"kind"`
	Origin  string `json:"origin"`
	State   string `json:"state"`
}

func (r *report) addSources(ctx context.Context, a *app.App) {
	for _, state := range a.Libraries.States(ctx, app.Servable) {
		r.Sources = append(r.Sources, sourceReport{state.Library, string(state.Kind), state.Origin, cmp.Or(state.Content, "down")})
		for _, problem := range state.Problems {
			if errors.As(problem, new(library.Omission)) && state.Content != "" {
				r.Notes = append(r.Notes, state.Library+": "+problem.Error())
			} else {
				r.Problems = append(r.Problems, state.Library+": "+problem.Error())
			}
		}
	}
}

func (r *report) writeSources(line func(format string, args ...any)) {
	for i, s := range r.Sources {
		if i == 0 || r.Sources[i-1].Library != s.Library {
			line("\nlibrary %s", s.Library)
		}
		line("  %s from %s: %s", s.Kind, s.Origin, s.State)
	}
}
