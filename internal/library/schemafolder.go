package library

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/fetch/source"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/openapi/spec"
	"github.com/apishelf/apishelf/internal/registry"
	"github.com/apishelf/apishelf/internal/text/cores"
	"github.com/apishelf/apishelf/internal/text/subset"
)

// A schemaFolder keeps the documents of a folder until one of its files changes.
type schemaFolder struct {
	folder *Folder
	specs  *registry.Registry
	access source.Access

	mu      sync.Mutex
	listing *Listing
	docs    []*Document
	// loaded are the specs. Their overlays may change without the listing.
	loaded   []*registry.Version
	problems []error
}

// schemaFile is the outcome of reading one file.
type schemaFile struct {
	path string
	doc  *Document
	// loaded is set for a spec.
	loaded *registry.Version
	err    error
}

func (f *schemaFolder) documents(ctx context.Context) ([]*Document, []error) {
	listing, err := f.folder.List(ctx)
	if err != nil {
		return nil, []error{err}
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	if listing != f.listing || len(f.access.Overlays) > 0 && slices.ContainsFunc(f.loaded, (*registry.Version).HasChangedFiles) {
		// The outcome is kept for later callers, so this one cannot cancel it.
		f.keep(listing, f.readAll(context.WithoutCancel(ctx), listing))
	}
	return f.docs, f.problems
}

func (f *schemaFolder) readAll(ctx context.Context, listing *Listing) []schemaFile {
	wanted := subset.Of(listing.Files, func(file File) bool { return source.IsDocumentName(file.Path) })
	files := make([]schemaFile, len(wanted))
	cores.Each(len(wanted), func(i int) { files[i] = f.read(ctx, listing.root.dir, wanted[i].Path) })
	f.link(listing.root.dir, files)
	return files
}

func (f *schemaFolder) request(dir, path string) source.Request {
	req := source.Request{Location: path, Access: f.access, Accept: registry.AcceptSchemas}
	req.Root = dir
	return req
}

func (f *schemaFolder) read(ctx context.Context, dir, name string) schemaFile {
	file := schemaFile{path: filepath.Join(dir, name)}
	root, err := f.specs.ReadFile(dir, file.path)
	wasSpec := func(doc *Document) bool { return doc.File == name && doc.Spec != nil }
	switch {
	// After a bad save the cache has the last good copy, so calls go on working.
	case err == nil && spec.Is(root), err != nil && slices.ContainsFunc(f.docs, wasSpec):
		req := f.request(dir, file.path)
		req.Configured = true
		file.loaded, file.err = f.specs.Load(ctx, req)
		if file.err == nil {
			file.doc = newDocument(name, file.loaded)
		}
	case err != nil:
		file.err = err
	case registry.IsJSONSchema(root.Root()):
		file.doc = &Document{Name: source.TrimExtension(name), File: name, Root: root}
	default:
		file.err = fmt.Errorf("%s %w", file.path, registry.ErrNoSchema)
	}
	return file
}

// link lets each JSON Schema reach the others by their $id as well as by path.
// References are followed on demand: in a folder of thousands of schemas that
// refer to each other, few are ever opened.
func (f *schemaFolder) link(dir string, files []schemaFile) {
	byID := map[string]string{}
	for _, file := range files {
		if file.err != nil || file.doc.Spec != nil {
			continue
		}
		root := file.doc.Root.Root()
		if id := cmp.Or(root.Get("$id").Text(), root.Get("id").Text()); source.IsURL(id) {
			byID[strings.TrimSuffix(id, "#")] = file.path
		}
		req := f.request(dir, file.path)
		req.Copies = byID
		req.Overlays = nil // They are for the folder's specs.
		file.doc.Bundle = func(ctx context.Context) (*tree.Bundle, error) {
			loaded, err := f.specs.Load(ctx, req)
			if err != nil {
				return nil, err
			}
			return loaded.Bundle, nil
		}
	}
}

// keep stores the documents, except files that are only parts of a spec that refers to them.
func (f *schemaFolder) keep(listing *Listing, files []schemaFile) {
	isPart := map[string]bool{}
	f.loaded = nil
	for _, file := range files {
		if file.loaded == nil {
			continue
		}
		f.loaded = append(f.loaded, file.loaded)
		for _, part := range file.loaded.Files() {
			isPart[part] = true
		}
	}
	f.listing = listing
	f.docs = nil
	f.problems = slices.Clone(listing.Problems)
	for _, file := range files {
		switch {
		case file.err != nil && (!isPart[file.path] || !errors.Is(file.err, registry.ErrNoSchema)):
			// Where the folder lies on the server is of no use to a caller.
			f.problems = append(f.problems, errors.New(strings.ReplaceAll(file.err.Error(), listing.root.dir+string(filepath.Separator), "")))
		case file.err == nil && (!isPart[file.path] || file.doc.Spec != nil || registry.DeclaresJSONSchema(file.doc.Root.Root())):
			f.docs = append(f.docs, file.doc)
		}
	}
}
