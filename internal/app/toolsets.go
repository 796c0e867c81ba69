package app

import (
	"errors"
	"fmt"
	"slices"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/library"
	"github.com/apishelf/apishelf/internal/sandbox/worker"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/apiref"
	"github.com/apishelf/apishelf/internal/tools/data"
	"github.com/apishelf/apishelf/internal/tools/definitions"
	"github.com/apishelf/apishelf/internal/tools/docs"
	"github.com/apishelf/apishelf/internal/tools/endpoints"
)

// serves reports whether a toolset is wanted: as --toolsets says, or without that flag as byDefault does.
func (a *App) serves(name string, byDefault bool) bool {
	return slices.Contains(a.Settings.Toolsets, name) || byDefault && len(a.Settings.Toolsets) == 0
}

func toolsetsError(format string, args ...any) error {
	return &config.Error{Setting: "--toolsets", Err: fmt.Errorf(format, args...)}
}

// addOthers adds every toolset but api.
func (a *App) addOthers() error {
	hasLibraries := len(a.Settings.Libraries) > 0
	if listing := a.Libraries.Tools(); len(listing) > 0 {
		a.others = append(a.others, Toolset{"libraries", tool.Set{Tools: listing}})
	}
	if a.serves("explore", !a.NamesSpecs() && !hasLibraries) {
		if err := a.addExplorer(); err != nil {
			return err
		}
	}
	for _, set := range []struct {
		name, instructions string
		kind               config.Kind
		tools              func(library.Collection) []tool.Tool
	}{
		{"docs", docs.Instructions, config.Docs, docs.Tools},
		{"apiref", apiref.Instructions, config.Reference, apiref.Tools},
		{"schema", definitions.Instructions, config.Schema, func(collection library.Collection) []tool.Tool {
			return definitions.Tools(collection, a.Common.WantsJSON())
		}},
	} {
		collection := a.Libraries.Collection(set.kind)
		switch hasSources := len(collection.Libraries) > 0; {
		case !a.serves(set.name, hasSources):
		case !hasSources:
			return toolsetsError("%s needs a library with a source of kind %q; see --config", set.name, set.kind)
		default:
			a.others = append(a.others, Toolset{set.name, tool.Set{Instructions: set.instructions, Tools: set.tools(collection)}})
		}
	}
	if a.serves("data", !a.NamesSpecs() || hasLibraries) {
		a.addData()
	}
	return nil
}

// Servable is the [library.Counter] for the sources that consist of files.
func Servable(kind config.Kind, contents library.Contents) (files int, problems []error) {
	switch kind {
	case config.Docs:
		return docs.Servable(contents)
	case config.Reference:
		return apiref.Servable(contents)
	default:
		return data.Servable(contents), nil
	}
}

// endpointOptions returns the defaults of the tools that read a spec.
func (a *App) endpointOptions() endpoints.Options {
	return endpoints.Options{JSON: a.Common.WantsJSON(), Limit: a.Settings.Limit}
}

// watches reports whether any spec that is called is kept current.
func (a *App) watches() bool {
	return a.Libraries.Calls() || a.anyAPI(func(s config.Served) bool { return s.Watch })
}

func (a *App) addData() {
	collection := a.Libraries.Collection(config.Data)
	if len(collection.Libraries) == 0 {
		var err error
		collection, err = data.WorkingCollection()
		if a.IsRemote() {
			err = errors.New(`the data tools are off: over HTTP they need a library with a source of kind "data"`)
		}
		if err != nil {
			a.Notes = append(a.Notes, err.Error())
			return
		}
	}
	limits := worker.Limits{Time: a.Settings.DataTimeout, Memory: int64(a.Settings.DataMemoryMB) << 20}
	a.others = append(a.others, Toolset{"data", tool.Set{Instructions: data.Instructions, Tools: data.Tools(collection, limits, a.Common.MaxWorkers)}})
}
