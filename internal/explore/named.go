package explore

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/apishelf/apishelf/internal/document"
	"github.com/apishelf/apishelf/internal/notation"
	"github.com/apishelf/apishelf/internal/source"
	"github.com/apishelf/apishelf/internal/spec"
	"github.com/apishelf/apishelf/internal/tool"
)

var (
	//go:embed guide.md
	guide string
	//go:embed instructions.txt
	instructions string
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
		Instructions: e.named(strings.TrimSpace(instructions)),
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
			return source.Request{}, errors.New(l.named("url: is required until $fetch_spec has loaded a spec; pass the spec's URL or file path"))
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
	if host, _, _ := strings.Cut(req.Location, "/"); errors.Is(err, fs.ErrNotExist) && host != req.Location && strings.ContainsAny(strings.Trim(host, ".:"), ".:") {
		err = fmt.Errorf("%w; for a URL, start with https:// or http://", err)
	}
	return loaded, err
}

func (e *explorer) usageGuide() tool.Tool {
	def := e.define("usage_guide", "How to use these tools: the workflow, ways to save tokens, the notation of answers, and example calls.")
	def.Hints.OpenWorld = false
	return tool.New(def, func(ctx context.Context, in format) (tool.Result, error) {
		text := e.named(strings.TrimSpace(guide))
		return tool.Text(notation.Write(e.output(ctx, in, ""), struct {
			Guide string `json:"guide"`
		}{text}, func() string { return text })), nil
	})
}
