// Package registry holds every spec that a process has parsed, and keeps the named ones current.
//
// A [Registry] is the one cache of parsed documents: those that a model names, those that are called and
// those of libraries. An [Entry] is a spec that is called, and says which version is in use and whether
// that is stale.
package registry

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"reflect"
	"sync"

	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
)

// A Document is a parsed spec or JSON Schema. It stays the same pointer while its content does.
type Document struct {
	// Spec is nil for a JSON Schema.
	Spec    *spec.Spec
	derived sync.Map
}

// Derive returns a value made from the document, such as an index. The document caches one for each type T.
func Derive[T any](doc *Document, derive func(*spec.Spec) T) T {
	key := reflect.TypeFor[T]()
	value, ok := doc.derived.Load(key)
	if !ok {
		value, _ = doc.derived.LoadOrStore(key, derive(doc.Spec))
	}
	return value.(T)
}

// A Version is a document as it was loaded, with what is known of its freshness.
type Version = source.Loaded[*Document]

// A Registry loads documents. It is safe for concurrent use, except that FollowSpec, FollowSchema
// and Add must come before Watch.
type Registry struct {
	*source.Cache[*Document]
	log     *slog.Logger
	feeds   []*source.Feed[*Document]
	entries []*Entry
	// apply is set by Watch.
	apply    Apply
	stop     context.CancelFunc
	watchers sync.WaitGroup
}

// New returns an empty registry. The caller must call Close.
func New(opts source.Options) *Registry {
	return &Registry{Cache: source.New(opts, parse), log: cmp.Or(opts.Logger, slog.New(slog.DiscardHandler)), stop: func() {}}
}

func parse(bundle *tree.Bundle) (*Document, error) {
	if !spec.Is(bundle.Root) && IsJSONSchema(bundle.Root.Root()) {
		return &Document{}, nil
	}
	s, err := spec.Parse(bundle)
	return &Document{Spec: s}, err
}

// requireSpec refuses a JSON Schema, which parse would accept.
func requireSpec(bundle *tree.Bundle) error {
	if spec.Is(bundle.Root) || !IsJSONSchema(bundle.Root.Root()) {
		return nil
	}
	_, err := spec.Parse(bundle)
	return cmp.Or(err, errors.New(source.Redact(bundle.Root.Location)+` has no "openapi" or "swagger" version`))
}

// LoadSpec is Load for a document that must be a spec.
func (r *Registry) LoadSpec(ctx context.Context, req source.Request) (*Version, error) {
	req.Accept = requireSpec
	req.Recognizes = spec.Is
	return r.Load(ctx, req)
}

// Close ends all background work.
func (r *Registry) Close() {
	r.stop()
	r.watchers.Wait()
	for _, feed := range r.feeds {
		feed.Close()
	}
	r.Indexes.Flush()
}
