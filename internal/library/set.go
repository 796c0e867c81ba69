package library

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"math"
	"net/url"
	"slices"
	"sync"
	"time"

	"github.com/apishelf/apishelf/internal/config"
	"github.com/apishelf/apishelf/internal/fetch/git"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/fetch/site"
	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/registry"
)

// Options are what a [Set] needs besides its config.
type Options struct {
	Registry *registry.Registry
	// CacheDir is where clones and sites are kept.
	CacheDir string
	// Access returns how the documents of a source are reached. Name is that of a url source.
	Access func(name string, src config.Source) (source.Access, error)
	// GitHubToken is offered to github.com alone.
	GitHubToken string
	// Once says that the process ends after one answer.
	Once bool
	// Logger is told of sources that are down.
	Logger *slog.Logger
}

// A Set is the libraries of a running server. It is safe for concurrent use.
type Set struct {
	contents  config.Contents
	opts      Options
	libraries []*openLibrary
	sources   []*openSource // of all the libraries
	clones    *git.Clones
	sites     []*site.Mirror
}

// An openLibrary is a library with its sources of every kind.
type openLibrary struct {
	name, description string
	sources           []*openSource
	byKind            map[config.Kind]*Library
}

// An openSource has either a folder or a feed.
type openSource struct {
	config.Source
	library, label string
	folder         *Folder
	feed           *registry.Feed
	// remote is set for a folder in the cache, and address then says what that is a copy of.
	remote  remote
	address string
	// schemas is set for a folder of kind schema.
	schemas *schemaFolder
	// called holds the files whose specs are called, or have been reported as not called.
	called sync.Map
}

// A remote is the cache's copy of a repository or a site.
type remote interface {
	Locate(context.Context) (origin, path string, err error)
	// Wait waits for the update under way, and Err returns why the last one failed.
	Wait(context.Context) error
	Err() error
	// Stale is Err if there is an earlier copy to serve.
	Stale() error
}

// Open starts to clone and fetch the sources in the background, and returns at once. A source that is
// down is logged and reported when it is used, and never affects another. The caller must call Close.
func Open(contents config.Contents, opts Options) (*Set, error) {
	s := &Set{contents: contents, opts: opts}
	s.clones = git.NewClones(git.Options{
		CacheDir: opts.CacheDir, GitHubToken: opts.GitHubToken, Logger: opts.Logger, Interval: duration(contents.UpdateInterval, time.Minute),
	})
	for _, lib := range contents.Libraries {
		open := &openLibrary{name: lib.Name, description: lib.Description, byKind: map[config.Kind]*Library{}}
		s.libraries = append(s.libraries, open)
		for _, sc := range lib.Sources {
			src, err := s.openSource(lib.Name, sc)
			if err != nil {
				s.Close()
				return nil, err
			}
			open.add(src)
			s.sources = append(s.sources, src)
		}
	}
	return s, nil
}

func duration(count *float64, unit time.Duration) time.Duration {
	const year = 365 * 24 * time.Hour // Keeps a huge count from overflowing.
	return time.Duration(min(*count*float64(unit), float64(year)))
}

func (s *Set) openSource(library string, given config.Source) (*openSource, error) {
	src := &openSource{Source: given, library: library, label: given.Origin}
	access, err := s.opts.Access(given.NameIn(library), given)
	if err != nil {
		return nil, err
	}
	folder := diskFolder(given.Path)
	switch {
	case given.Type == config.DiskType:
	case s.opts.CacheDir == "" && (given.Type == config.GitType || given.Kind == config.Docs):
		return nil, fmt.Errorf("the copy of %s needs a cache folder; give --cache-dir", source.Redact(given.Origin))
	case given.Type == config.URLType:
		return src, s.openURL(src, access)
	default:
		src.label = given.Address.String()
		src.remote = s.clones.Add(given.Address)
		folder = &Folder{locate: src.remote.Locate}
	}
	src.address = src.label
	if given.Folder != "" {
		src.label += " (" + given.Folder + ")"
	}
	folder.label = src.label
	folder.name = given.Folder
	folder.isListedOnce = s.opts.Once
	src.folder = folder
	if given.Kind == config.Docs {
		src.folder.missing = missingSubmodules
	}
	if given.Kind == config.Schema {
		src.schemas = &schemaFolder{folder: src.folder, specs: s.opts.Registry, access: access}
	}
	if err := src.failure(); err != nil && given.Type == config.DiskType {
		s.opts.Logger.Warn(err.Error(), "path", given.Path)
	}
	return src, nil
}

// openURL gives a url source its feed, or for docs the folder that is the site's copy.
func (s *Set) openURL(src *openSource, access source.Access) error {
	src.label = source.Redact(src.Origin)
	src.address = src.label
	u, err := url.Parse(src.Origin)
	if err != nil {
		return err
	}
	isLocal := httpclient.IsLoopback(u.Hostname())
	access.SelfSigned = *cmp.Or(src.SelfSigned, &isLocal)
	interval := duration(cmp.Or(src.RefreshInterval, s.contents.RefreshInterval), time.Second)
	if src.Kind == config.Schema {
		src.feed, err = s.opts.Registry.FollowSchema(source.Request{Location: src.Origin, Access: access}, interval)
		return err
	}
	// Seconds suit a service that one is working on, but not the hundreds of pages of someone else's site.
	if src.RefreshInterval == nil && !isLocal {
		interval = cmp.Or(duration(s.contents.UpdateInterval, time.Minute), math.MaxInt64)
	}
	mirror := site.Open(u, site.Options{CacheDir: s.opts.CacheDir, Access: access, Interval: interval, Logger: s.opts.Logger})
	s.sites = append(s.sites, mirror)
	src.remote = mirror
	src.folder = &Folder{label: src.label, locate: mirror.Locate, missing: func(string) []error { return missingPages(mirror) }}
	return nil
}

func missingPages(mirror *site.Mirror) (problems []error) {
	failed, skipped := mirror.Missing()
	if failed != nil {
		problems = append(problems, failed)
	}
	if skipped != nil {
		problems = append(problems, Omission{skipped})
	}
	return problems
}

func (c *openLibrary) add(src *openSource) {
	c.sources = append(c.sources, src)
	lib := cmp.Or(c.byKind[src.Kind], &Library{Name: c.name})
	c.byKind[src.Kind] = lib
	lib.sources = append(lib.sources, src)
	if src.folder != nil {
		lib.Folders = append(lib.Folders, src.folder)
	}
}

// Collection returns the libraries that have a source of a kind; there may be none.
func (s *Set) Collection(kind config.Kind) Collection {
	collection := Collection{Named: len(s.libraries) > 1, Indexes: s.opts.Registry.Indexes}
	for _, lib := range s.libraries {
		if ofKind, ok := lib.byKind[kind]; ok {
			collection.Libraries = append(collection.Libraries, ofKind)
		}
	}
	return collection
}

// Calls reports whether any source has "call": true.
func (s *Set) Calls() bool {
	return slices.ContainsFunc(s.sources, func(src *openSource) bool { return src.Call })
}

// Close ends all background work but the registry's.
func (s *Set) Close() {
	s.clones.Close()
	for _, mirror := range s.sites {
		mirror.Close()
	}
	for _, src := range s.sources {
		if src.folder != nil {
			src.folder.Close()
		}
	}
}
