package app

import (
	"maps"
	"slices"

	"github.com/apishelf/apishelf/internal/config"
)

// Warnings returns what is probably a mistake in the settings, though the server can run with it.
// Variables that change nothing are left alone, since one environment serves many command lines.
func (a *App) Warnings() []string {
	var warnings []string
	for _, v := range a.Layer {
		why := a.whyNoEffect(v.Flag)
		warning := "--" + v.Flag + " has no effect " + why
		if v.Variable == "" && why != "" && !slices.Contains(warnings, warning) {
			warnings = append(warnings, warning)
		}
	}
	if a.API != nil {
		warnings = append(warnings, a.API.Warnings()...)
	}
	return warnings
}

// whyNoEffect says why a flag changes nothing in what is served, or returns "".
func (a *App) whyNoEffect(flag string) string {
	is := func(flags ...string) bool { return slices.Contains(flags, flag) }
	isIn := func(settings []config.Setting) bool {
		return slices.ContainsFunc(settings, func(s config.Setting) bool { return s.Flag == flag })
	}
	servesOtherTools := isIn(config.Of[config.Loading]()) || is("max-result-chars", "ca-cert", "max-workers", "format")
	isForCalls := isIn(config.Of[config.Served]()) && !servesOtherTools
	switch {
	case isIn(config.Of[config.Hosting]()) && !is("transport") && !a.IsRemote():
		return "on stdio; it is for a server with a --port"
	case is("spec", "shelf") && a.API == nil:
		return "unless --toolsets includes api"
	case !a.NamesSpecs() && (is("watch-spec") || is("spec-header") && len(a.Settings.URLSources()) == 0):
		return "without a --spec"
	case is("overlay") && !a.NamesSpecs() && len(a.Settings.Libraries) == 0:
		return "without a --spec or a library"
	case a.API == nil && (isForCalls || is("forward-header") || isIn(config.Of[config.Scripts]())):
		return "without an API to call; give one with --spec"
	case is("limit") && !a.hasToolset("explore") && !a.isInSearchMode():
		return "without the tools that search a spec"
	case is("allow-spec-hosts") && !a.hasToolset("explore"):
		return "without the explore toolset"
	case is("data-timeout", "data-memory-mb") && !a.hasToolset("data"):
		return "without the data toolset"
	case is("update-interval") && len(a.Settings.Libraries) == 0:
		return "without a library; give one with --config"
	case is("transform-timeout-ms", "transform-memory-mb") && !a.anyAPI(func(s config.Served) bool { return s.Transform != "" }):
		return "without --response-transform"
	case is("max-sessions", "session-ttl-ms", "sse-max-sessions", "sse-session-ttl-ms") && a.Settings.Hosting.Sessions.Stateless:
		return "with --stateless"
	case is("cache-path") && a.Layer.Has("cache-dir"):
		return "beside --cache-dir"
	}
	return ""
}

func (a *App) hasToolset(toolset string) bool {
	return slices.ContainsFunc(a.others, func(set Toolset) bool { return set.Name == toolset })
}

func (a *App) isInSearchMode() bool {
	if a.API == nil {
		return false
	}
	mode, _ := a.API.Mode()
	return mode == config.Search
}

// anyAPI reports whether the settings of any API that is called pass a test.
func (a *App) anyAPI(test func(config.Served) bool) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(a.settingsOf)), test)
}
