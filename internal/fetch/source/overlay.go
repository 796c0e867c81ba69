package source

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"strconv"

	"github.com/go-json-experiment/json"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/json/rawjson"
	"github.com/apishelf/apishelf/internal/json/tree"
)

const (
	// overlayKey and a number stand for an overlay among the documents of a bundle.
	overlayKey = "\x00overlay "
	// patchFormat changes with the layout of a saved patch.
	patchFormat = 1
	// largeSpec is the size from which applying overlays takes long enough to save.
	largeSpec = 64 << 10
	// The patches on disk are bounded by these.
	maxPatches    = 100
	maxPatchBytes = 1 << 30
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

// A savedPatch is what overlays change in a spec of one file. Its file holds this as a line of JSON and then the patch,
// encrypted, since it may quote a spec that is behind a login.
type savedPatch struct {
	Warnings []string `json:"warnings"`
	patch    tree.Patch
	// spec is the JSON that the patch is for, and key a hash of that and all else that decides the outcome.
	spec []byte
	key  string
	// isOnDisk is false if the patch is yet to be made.
	isOnDisk bool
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
	if b.hasPatchFor(root.Location, root.JSON()) {
		return b.newOverlaid(map[*tree.Document]tree.Patch{root: b.patch.patch}, b.patch.Warnings)
	}
	spec, err := tree.Gather(ctx, root, b.readReference)
	if err != nil {
		return nil, err
	}
	if isAsBefore() { // For a split spec, this shows only now.
		return b.earlier.overlaid, nil
	}
	patches, warnings, err := b.target.ApplyOverlays(spec, b.overlays)
	if err != nil {
		return nil, err
	}
	if isOneFile := len(b.docs) == len(b.overlays)+1; isOneFile && b.patch != nil {
		b.patch.patch = patches[root]
		b.patch.Warnings = warnings
		b.savePatch()
	}
	return b.newOverlaid(patches, warnings)
}

func (b *bundleReader) newOverlaid(patches map[*tree.Document]tree.Patch, warnings []string) (*overlaid, error) {
	o := &overlaid{from: maps.Clone(b.docs), patched: map[*tree.Document]*tree.Document{}, warnings: warnings}
	for doc, patch := range patches {
		patched, err := tree.ParseJSON(doc.Location, patch.Apply(doc.JSON()))
		if err != nil {
			return nil, fmt.Errorf("with its overlays, %w", err)
		}
		o.patched[doc] = patched
	}
	for _, warning := range warnings {
		b.opts.Logger.Warn("overlay "+warning, "spec", b.target.String())
	}
	return o, nil
}

// hasPatchFor reports whether the disk has what the overlays change in a root document, which then need not be parsed.
// It sets b.patch, to nil if that is not worth saving.
func (b *bundleReader) hasPatchFor(location string, spec []byte) bool {
	if len(b.overlays) == 0 || b.opts.Dir == "" || len(spec) < largeSpec || !tree.IsJSON(spec) {
		b.patch = nil
		return false
	}
	if b.patch == nil || &b.patch.spec[0] != &spec[0] {
		b.patch = &savedPatch{spec: spec, key: b.patchKey(location, spec)}
		b.patch.isOnDisk = b.readPatch()
	}
	return b.patch.isOnDisk
}

// patchKey goes by content, as a file's size and time can stay the same through an edit.
func (b *bundleReader) patchKey(location string, spec []byte) string {
	key := fmt.Appendf(nil, "%d %q %x", patchFormat, location, sha256.Sum256(spec))
	for _, doc := range b.overlays {
		key = fmt.Appendf(key, " %q %x", doc.Location, sha256.Sum256(doc.JSON()))
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		key = append(key, build.Main.Version...)
	}
	return string(key)
}

func (b *bundleReader) patchFile() (cachedir.Store, string) {
	return cachedir.NewStore(b.opts.Dir, "overlays"), cachedir.FileName(b.patch.key)
}

func (b *bundleReader) readPatch() bool {
	store, name := b.patchFile()
	sealed, _ := readChecked(store.Path(name))
	data, err := cipherFor(b.patch.key).Open(nil, nil, sealed, nil)
	if err != nil {
		return false
	}
	store.Touch(name)
	header, patch, _ := bytes.Cut(data, []byte("\n"))
	b.patch.patch = patch
	return json.Unmarshal(header, b.patch) == nil
}

func (b *bundleReader) savePatch() {
	store, name := b.patchFile()
	data := bytes.Join([][]byte{rawjson.MustMarshal(b.patch), b.patch.patch}, []byte("\n"))
	if err := store.Write(name, withChecksum(cipherFor(b.patch.key).Seal(nil, nil, data, nil))...); err != nil {
		b.opts.Logger.Warn("cannot keep what the overlays change", "source", b.target.String(), "error", err)
	}
	store.Trim(cachedir.Bounds{Entries: maxPatches, Bytes: maxPatchBytes})
}
