// Package explore holds the tools that read whichever spec a call names by its url: those of package
// endpoints, and those that fetch, compare and write types.
package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/registry"
	"github.com/apishelf/apishelf/internal/tool"
	"github.com/apishelf/apishelf/internal/tools/endpoints"
)

// maxCallers bounds how many callers' default specs are remembered.
const maxCallers = 1024

// recheckAfter is how old a cached spec must be before a missing endpoint makes us fetch it again.
const recheckAfter = 5 * time.Second

// Sources say how [Tools] reach the specs that calls name.
type Sources struct {
	Registry *registry.Registry
	// Access must be Restricted on a server that others can reach. Every call then needs its url,
	// as callers there cannot always be told apart.
	Access source.Access
	// Find, if set, returns the request for a url in place of Access. It lets a url be the name of a saved API.
	Find func(url string) (source.Request, error)
}

// An explorer is what the tools share.
type explorer struct {
	*endpoints.Browser
	Sources
	// fetched holds the url of each caller's last fetch_spec.
	fetched  *lru.Cache[string, string]
	compared lastComparison
}

// Tools returns the eleven tools that read any spec by its url.
func Tools(sources Sources, opts endpoints.Options) tool.Set {
	b := &endpoints.Browser{Options: opts, ShowServer: true}
	b.Base = tool.Definition{Hints: tool.Hints{ReadOnly: true, OpenWorld: true}, Omit: []string{"api"}}
	if sources.Access.Restricted {
		b.Base.Require = []string{"url"}
	}
	e := &explorer{Browser: b, Sources: sources}
	e.fetched, _ = lru.New[string, string](maxCallers) // It fails only for a size below one.
	b.Open = e.open
	return tool.Set{
		Instructions: b.Prefixed(strings.TrimSpace(instructions)),
		Tools: []tool.Tool{
			e.fetchSpec(), b.AnalyzeTags(), b.ListEndpoints(), b.GetEndpoint(), b.GetSchema(), b.SearchSpec(),
			e.diffEndpoints(), e.specStatus(), e.refreshSpec(), e.generateTypes(), e.usageGuide(),
		},
	}
}

func (e *explorer) open(ctx context.Context, s endpoints.ScopeArgs) (endpoints.View, error) {
	loaded, err := e.load(ctx, s.URL, source.Request{})
	if err != nil {
		return endpoints.View{}, err
	}
	view := viewOf(loaded)
	view.Newer = func() (endpoints.View, bool) {
		newer, err := e.load(ctx, s.URL, source.Request{MaxAge: recheckAfter})
		if err != nil || newer.Value == loaded.Value {
			return view, false
		}
		return viewOf(newer), true
	}
	return view, nil
}

func viewOf(loaded *registry.Version) endpoints.View {
	return endpoints.View{Specs: []*endpoints.Index{indexOf(loaded)}, Stale: cmp.Or(loaded.Notice(), loaded.Value.Spec.WhyEmpty())}
}

func indexOf(loaded *registry.Version) *endpoints.Index {
	return registry.Derive(loaded.Value, endpoints.NewIndex)
}

// request names the spec at url, or else the one that the caller last fetched.
func (e *explorer) request(ctx context.Context, url string) (source.Request, error) {
	url = strings.TrimSpace(url)
	if url == "" {
		url, _ = e.fetched.Get(tool.RequestFrom(ctx).Caller)
		if url == "" {
			return source.Request{}, errors.New(e.Prefixed("url: is required until $fetch_spec has loaded a spec; pass the spec's URL or file path"))
		}
	}
	if e.Find != nil {
		return e.Find(url)
	}
	return source.Request{Location: url, Access: e.Access}, nil
}

// load returns the spec at url. Only the Refresh and MaxAge fields of freshness are used.
func (e *explorer) load(ctx context.Context, url string, freshness source.Request) (*registry.Version, error) {
	req, err := e.request(ctx, url)
	if err != nil {
		return nil, err
	}
	req.Refresh = freshness.Refresh
	req.MaxAge = freshness.MaxAge
	loaded, err := e.Registry.LoadSpec(ctx, req)
	if errors.Is(err, fs.ErrNotExist) && startsWithHost(req.Location) {
		err = fmt.Errorf("%w; for a URL, start with https:// or http://", err)
	}
	return loaded, err
}

// startsWithHost reports whether a path reads like a URL whose scheme was left out.
func startsWithHost(path string) bool {
	first, _, more := strings.Cut(path, "/")
	return more && strings.ContainsAny(strings.Trim(first, ".:"), ".:")
}
