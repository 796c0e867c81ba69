package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/indexfile"
)

const (
	// overlayKey and a number stand for an overlay among the documents of a bundle.
	overlayKey = "\x00overlay "
	// largeSpec is the size from which applying overlays takes long enough to save.
	largeSpec = 64 << 10
)

// An OverlayFunc returns what overlays change in each file of a spec. It is given by the caller, so that only
// programs that take overlays link the code.
type OverlayFunc func(spec *tree.Bundle, overlays []*tree.Document) (patches map[*tree.Document]tree.Patch, warnings []string, err error)

// overlaid is what overlays have made of a spec.
type overlaid struct {
	// from holds the overlays and the spec's files, as they were read.
	from map[string]*tree.Document
	// patched holds the new version of each file that has changed.
	patched  map[*tree.Document]*tree.Document
	warnings []string
}

// A patchedRoot is what overlays have made of a spec of one file, as it is kept for later processes.
type patchedRoot struct {
	// doc is nil if they change nothing.
	doc      *tree.Document
	warnings []string
}

func (p *patchedRoot) code(c *indexfile.Coder) {
	indexfile.Pointer(c, &p.doc, (*tree.Document).Code)
	indexfile.Texts(c, &p.warnings)
}

func (b *bundleReader) readOverlays() error {
	for i, path := range b.target.Overlays {
		if path == "" || IsURL(path) {
			return errors.New("an overlay must be the path of a JSON or YAML file")
		}
		key := overlayKey + strconv.Itoa(i)
		doc, err := b.readFile(key, Abs("", path))
		if err != nil {
			return fmt.Errorf("overlay %w", err)
		}
		b.overlays = append(b.overlays, b.keep(key, doc))
	}
	return nil
}

// gatherOverlaid is [tree.Gather] with the overlays applied, which may add references.
func (b *bundleReader) gatherOverlaid(ctx context.Context, root *tree.Document) (*tree.Bundle, error) {
	var err error
	b.overlaid, err = b.applyOverlays(ctx, root)
	if err != nil {
		return nil, err
	}
	if b.overlaid != b.earlier.overlaid {
		for _, warning := range b.overlaid.warnings {
			b.opts.Logger.Warn("overlay "+warning, "spec", b.target.String())
		}
	}
	bundle, err := tree.Gather(ctx, b.overlaid.versionOf(root), func(ctx context.Context, location string) (*tree.Document, error) {
		if doc := b.overlaid.from[location]; doc != nil {
			return b.overlaid.versionOf(doc), nil
		}
		return b.readReference(ctx, location)
	})
	if err != nil {
		return nil, err
	}
	bundle.Warnings = b.overlaid.warnings
	return bundle, nil
}

func (o *overlaid) versionOf(doc *tree.Document) *tree.Document { return cmp.Or(o.patched[doc], doc) }

// applyOverlays does no more work than it must: the outcome may be in memory or on disk.
func (b *bundleReader) applyOverlays(ctx context.Context, root *tree.Document) (*overlaid, error) {
	isAsBefore := func() bool { return b.earlier.overlaid != nil && maps.Equal(b.earlier.overlaid.from, b.docs) }
	if isAsBefore() {
		return b.earlier.overlaid, nil
	}
	slot := b.slot().Part("overlaid")
	saved := indexfile.Open(slot, (*patchedRoot).code, func() *patchedRoot {
		again, err := b.patch(tree.NewBundle(root))
		if err != nil {
			return nil
		}
		return &patchedRoot{again.patched[root], again.warnings}
	})
	if saved != nil {
		return &overlaid{maps.Clone(b.docs), map[*tree.Document]*tree.Document{root: saved.doc}, saved.warnings}, nil
	}
	spec, err := tree.Gather(ctx, root, b.readReference)
	if err != nil {
		return nil, err
	}
	if isAsBefore() { // For a split spec, this shows only now.
		return b.earlier.overlaid, nil
	}
	o, err := b.patch(spec)
	if isOneFile := len(b.docs) == len(b.overlays)+1; err == nil && isOneFile && root.Size() >= largeSpec {
		indexfile.Save(slot, (*patchedRoot).code, &patchedRoot{o.patched[root], o.warnings})
	}
	return o, err
}

func (b *bundleReader) patch(spec *tree.Bundle) (*overlaid, error) {
	patches, warnings, err := b.target.ApplyOverlays(spec, b.overlays)
	if err != nil {
		return nil, err
	}
	o := &overlaid{from: maps.Clone(b.docs), patched: map[*tree.Document]*tree.Document{}, warnings: warnings}
	for doc, patch := range patches {
		patched, err := tree.ParseJSON(doc.Location, patch.Apply(doc.JSON()))
		if err != nil {
			return nil, fmt.Errorf("with its overlays, %w", err)
		}
		patched.Version = digest(patched.JSON())
		o.patched[doc] = patched
	}
	return o, nil
}
