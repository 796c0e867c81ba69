package explore

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/source"
	"github.com/apishelf/apishelf/internal/spec"
	"github.com/apishelf/apishelf/internal/tool"
)

// mostCallers bounds the memory of default specs.
const mostCallers = 1024

// Sources say how [Tools] reach the specs that calls name.
type Sources struct {
	Cache source.Options
	// Access must be Restricted on a server that others can reach. Every call then needs its url,
	// as callers there cannot always be told apart.
	Access source.Access
	// Compared, if set, is told after each diff_endpoints how many endpoints have a breaking change.
	Compared func(breaking int)
}

// A loader is an explorer of the specs that calls name.
type loader struct {
	*explorer
	Sources
	cache *source.Cache[*api]
	// fetched holds the url of each caller's last fetch_spec.
	fetched *lru.Cache[string, string]
}

// Tools returns the eleven tools that read any spec by its url.
func Tools(sources Sources, opts Options) tool.Set {
	e := &explorer{Options: opts, showServer: true}
	e.base = tool.Definition{Hints: tool.Hints{ReadOnly: true, OpenWorld: true}, Omit: []string{"api"}}
	if sources.Access.Restricted {
		e.base.Require = []string{"url"}
	}
	l := &loader{explorer: e, Sources: sources, cache: source.New(sources.Cache, parse)}
	l.fetched, _ = lru.New[string, string](mostCallers) // It fails only for a size below one.
	e.open = func(ctx context.Context, s scope) (view, error) {
		loaded, err := l.load(ctx, s.URL, false)
		if err != nil {
			return view{}, err
		}
		return view{[]*api{loaded.Value}, loaded.Notice()}, nil
	}
	return tool.Set{
		Instructions: e.prefixed(strings.TrimSpace(instructions)),
		Tools: []tool.Tool{
			l.fetchSpec(), e.analyzeTags(), e.listEndpoints(), e.getEndpoint(), e.getSchema(), e.searchSpec(),
			l.diffEndpoints(), l.specStatus(), l.refreshSpec(), e.generateTypes(), e.usageGuide(),
		},
	}
}

func parse(bundle *document.Bundle) (*api, error) {
	s, err := spec.Parse(bundle)
	if err != nil {
		return nil, err
	}
	return newAPI(s), nil
}

// request names the spec at url, or else the one that the caller last fetched.
func (l *loader) request(ctx context.Context, url string) (source.Request, error) {
	if url = strings.TrimSpace(url); url == "" {
		if url, _ = l.fetched.Get(tool.RequestFrom(ctx).Caller); url == "" {
			return source.Request{}, errors.New(l.prefixed("url: is required until $fetch_spec has loaded a spec; pass the spec's URL or file path"))
		}
	}
	return source.Request{Location: url, Access: l.Access}, nil
}

func (l *loader) load(ctx context.Context, url string, refresh bool) (*source.Loaded[*api], error) {
	req, err := l.request(ctx, url)
	if err != nil {
		return nil, err
	}
	req.Refresh = refresh
	loaded, err := l.cache.Load(ctx, req)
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
