package explore

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/apishelf/apishelf/internal/notation"
	"github.com/apishelf/apishelf/internal/prose"
	"github.com/apishelf/apishelf/internal/source"
	"github.com/apishelf/apishelf/internal/tool"
)

// An overview sums up a spec.
type overview struct {
	Title       string   `json:"title"`
	Version     string   `json:"version"`
	Format      string   `json:"format"`
	Description string   `json:"description,omitempty"`
	Servers     []string `json:"servers,omitempty"`
	Endpoints   int      `json:"endpoints"`
	Tags        int      `json:"tags"`
	Schemas     int      `json:"schemas"`
}

func (a *api) overview() overview {
	s := a.spec
	o := overview{
		Title: prose.Clip(s.Title, 200), Version: prose.Clip(s.Version, 100), Format: s.Format,
		Description: prose.Summary(s.Description, 300),
		Endpoints:   len(s.Operations), Tags: len(a.groups().all), Schemas: len(s.Definitions()),
	}
	for _, server := range s.Servers() {
		if server != "" && len(o.Servers) < 3 {
			o.Servers = append(o.Servers, server)
		}
	}
	return o
}

func (o overview) String() string {
	return lines(
		"title", o.Title, "version", o.Version, "format", o.Format, "description", o.Description,
		"servers", strings.Join(o.Servers, ", "),
		"endpoints", fmt.Sprint(o.Endpoints), "tags", fmt.Sprint(o.Tags), "schemas", fmt.Sprint(o.Schemas),
	)
}

// lines writes pairs of a label and a value, one a line, leaving out the empty ones.
func lines(pairs ...string) string {
	var written []string
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			written = append(written, pairs[i]+": "+notation.OneLine(pairs[i+1]))
		}
	}
	return strings.Join(written, "\n")
}

func (l *loader) fetchSpec() tool.Tool {
	type input struct {
		URL     string `json:"url" required:"true" doc:"The URL of an OpenAPI or Swagger spec, in JSON or YAML. On stdio, a file path too."`
		Refresh bool   `json:"refresh" doc:"Download it again even if it is cached."`
		format
	}
	def := l.define("fetch_spec", "Load and cache an API spec; returns its title, version and counts. Go on with $search_spec or $analyze_tags.")
	return tool.New(def, func(ctx context.Context, in input) (tool.Result, error) {
		loaded, err := l.load(ctx, in.URL, in.Refresh)
		if err != nil {
			return tool.Result{}, err
		}
		if url := strings.TrimSpace(in.URL); url != "" {
			l.fetched.Add(tool.RequestFrom(ctx).Caller, url)
		}
		o := loaded.Value.overview()
		return tool.Text(notation.Write(l.output(ctx, in.format, loaded.Notice()), o, o.String)), nil
	})
}

func (l *loader) status(ctx context.Context, url string) (source.Status, error) {
	req, err := l.request(ctx, url)
	if err != nil {
		return source.Status{}, err
	}
	return l.cache.Status(req)
}

// A cacheState is what the cache holds of one spec.
type cacheState struct {
	URL          string `json:"url"`
	Cached       bool   `json:"cached"`
	InMemory     bool   `json:"in_memory"`
	OnDisk       bool   `json:"on_disk"`
	Fresh        bool   `json:"fresh"`
	Fingerprint  string `json:"fingerprint,omitempty"`
	Age          string `json:"age,omitempty"`
	ETag         string `json:"etag,omitempty"`
	LastModified string `json:"last_modified,omitempty"`
	Bytes        int    `json:"bytes,omitzero"`
	LastFailure  string `json:"last_failure,omitempty"`
}

func stateOf(s source.Status) cacheState {
	state := cacheState{
		URL: s.Location, Cached: s.InMemory || s.OnDisk, InMemory: s.InMemory, OnDisk: s.OnDisk, Fresh: s.Fresh,
		Fingerprint: s.Fingerprint, ETag: s.ETag, LastModified: s.LastModified, Bytes: s.Bytes,
	}
	if state.Cached {
		state.Age = time.Since(s.Checked).Round(time.Second).String()
	}
	if s.Stale != nil {
		state.LastFailure = s.Stale.Error()
	}
	return state
}

func (s cacheState) String() string {
	var levels []string
	if s.InMemory {
		levels = append(levels, "memory")
	}
	if s.OnDisk {
		levels = append(levels, "disk")
	}
	if !s.Cached {
		return lines("url", s.URL, "cached", "false (not cached)")
	}
	return lines(
		"url", s.URL, "cached", strings.Join(levels, ", "), "fresh", fmt.Sprint(s.Fresh), "fingerprint", s.Fingerprint, "age", s.Age,
		"etag", s.ETag, "last modified", s.LastModified, "bytes", fmt.Sprint(s.Bytes), "last failure", s.LastFailure,
	)
}

func (l *loader) specStatus() tool.Tool {
	def := l.define("spec_status", "Say whether a spec is cached in memory or on disk, with its fingerprint, age and ETag. Uses no network.")
	def.Hints.OpenWorld = false
	return tool.New(def, func(ctx context.Context, in scope) (tool.Result, error) {
		status, err := l.status(ctx, in.URL)
		if err != nil {
			return tool.Result{}, err
		}
		state := stateOf(status)
		return tool.Text(notation.Write(l.output(ctx, in.format, ""), state, state.String)), nil
	})
}

// A refreshment is the outcome of downloading a spec again.
type refreshment struct {
	Changed     bool   `json:"changed"`
	Outcome     string `json:"outcome"`
	Fingerprint string `json:"fingerprint"`
	// Previous is the fingerprint that the spec had, if it was another.
	Previous string `json:"previous_fingerprint,omitempty"`
	overview
}

func (r refreshment) String() string {
	return r.Outcome + "\n" + lines("fingerprint", r.Fingerprint, "previous fingerprint", r.Previous) + "\n" + r.overview.String()
}

func (l *loader) refreshSpec() tool.Tool {
	def := l.define("refresh_spec", "Download a spec again, whatever is cached, and say whether it changed.")
	return tool.New(def, func(ctx context.Context, in scope) (tool.Result, error) {
		before, err := l.status(ctx, in.URL)
		if err != nil {
			return tool.Result{}, err
		}
		loaded, err := l.load(ctx, in.URL, true)
		if err != nil {
			return tool.Result{}, err
		}
		r := refreshment{Outcome: "unchanged", Fingerprint: loaded.Fingerprint(), overview: loaded.Value.overview()}
		switch {
		case loaded.Stale != nil:
			r.Outcome = "not refreshed: the source failed, so the earlier copy stays"
		case before.Fingerprint == "":
			r.Outcome = "loaded; there was no earlier copy to compare with"
		case before.Fingerprint != r.Fingerprint:
			r.Outcome, r.Changed, r.Previous = "changed", true, before.Fingerprint
		}
		return tool.Text(notation.Write(l.output(ctx, in.format, loaded.Notice()), r, r.String)), nil
	})
}
