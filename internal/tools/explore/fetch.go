package explore

import (
	"context"
	"fmt"
	"strings"

	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/openapi/render"
	"github.com/apishelf/apishelf/internal/text/prose"
	"github.com/apishelf/apishelf/internal/text/suggest"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/endpoints"
)

// An overview sums up a spec.
type overview struct {
	// FoundAt is the spec's own URL, if the call named its page or its API.
	FoundAt     string   `json:"found_at,omitempty"`
	Title       string   `json:"title"`
	Version     string   `json:"version"`
	Format      string   `json:"format"`
	Description string   `json:"description,omitempty"`
	Servers     []string `json:"servers,omitempty"`
	Endpoints   int      `json:"endpoints"`
	Tags        int      `json:"tags"`
	Schemas     int      `json:"schemas"`
	// Unreadable locates the first of the paths and operations that are left out, and counts the rest.
	Unreadable string `json:"unreadable,omitempty"`
}

func overviewOf(a *endpoints.Index) overview {
	s := a.Spec
	o := overview{
		Title: prose.Clip(s.Title, 200), Version: prose.Clip(s.Version, 100), Format: s.Format,
		Description: prose.Summary(s.Description, 300),
		Endpoints:   s.Count(), Tags: a.TagCount(), Schemas: len(s.Definitions()),
	}
	for _, server := range s.Servers() {
		if server != "" && len(o.Servers) < 3 {
			o.Servers = append(o.Servers, server)
		}
	}
	var lost []string
	for _, d := range s.Lost() {
		lost = append(lost, s.Bundle.Place(d.At)+": "+prose.Clip(d.Message, 200))
	}
	o.Unreadable = suggest.List(lost, 3)
	return o
}

func (o overview) String() string {
	return render.Labelled(
		"found at", o.FoundAt, "title", o.Title, "version", o.Version, "format", o.Format, "description", o.Description,
		"servers", strings.Join(o.Servers, ", "),
		"endpoints", fmt.Sprint(o.Endpoints), "tags", fmt.Sprint(o.Tags), "schemas", fmt.Sprint(o.Schemas),
		"unreadable", o.Unreadable,
	)
}

func (e *explorer) fetchSpec() tool.Tool {
	type input struct {
		URL     string `json:"url" required:"true" doc:"The URL of an OpenAPI or Swagger spec, its docs page or its API. On stdio, a file path too."`
		Refresh bool   `json:"refresh" doc:"Download it again even if it is cached."`
		endpoints.FormatArgs
	}
	def := e.Define("fetch_spec", "Load and cache an API spec; returns its title, version and counts. Go on with $search_spec or $analyze_tags.")
	return tool.New(def, func(ctx context.Context, in input) (tool.Result, error) {
		loaded, err := e.load(ctx, in.URL, source.Request{Refresh: in.Refresh})
		if err != nil {
			return tool.Result{}, err
		}
		if url := strings.TrimSpace(in.URL); url != "" {
			e.fetched.Add(tool.RequestFrom(ctx).Caller, url)
		}
		o := overviewOf(indexOf(loaded))
		o.FoundAt = loaded.FoundAt()
		return tool.Text(render.Write(e.Output(ctx, in.FormatArgs, loaded.Notice()), o, o.String)), nil
	})
}
