package source

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/fetch/httpclient"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/indexfile"
)

const (
	// rootKey stands for the root's URL among downloads, as that may hold a secret.
	rootKey = ""
	// bundleTimeouts is the time for a whole bundle, in timeouts of one download.
	bundleTimeouts = 10
)

// A policy says when a saved download is used.
type policy int

const (
	// askSource uses one only if the server confirms it.
	askSource policy = iota
	// preferSaved fetches only what was not saved.
	preferSaved
	// onlySaved stays off the network.
	onlySaved
)

// A reader is the part of a cache that knows documents but not parsed values.
type reader struct {
	// Indexes keeps large documents, and what is built from them, for later processes. It is nil without a folder.
	Indexes *cachedir.Indexes

	opts   Options
	client *httpclient.Client
	// shared finds a parsed local file by its path while any bundle holds it. Schemas that all refer to one
	// large file then keep one copy of it, and an edit to a split spec rereads only the edited file.
	shared weakMap[tree.Document]
	// recordsInUse holds the names of the configured records that this process has saved.
	recordsInUse sync.Map
	sweep        sync.Once
}

// A bundleReader reads a root document and all that it refers to, once.
type bundleReader struct {
	*reader
	target *target
	policy policy
	// saved may be nil; earlier may be empty.
	saved   *record
	earlier snapshot
	// rootOrigin is where the root came from, after redirects.
	rootOrigin httpclient.Origin
	// roots are the folders that references may reach, looked for on first need.
	roots func() []string
	// overlays are read before the root. overlaid is what they make of it.
	overlays []*tree.Document
	overlaid *overlaid

	mu        sync.Mutex
	docs      map[string]*tree.Document
	files     map[string]fileVersion
	downloads map[string]*download
	// incomplete says that a file could not be fetched but may be there later.
	incomplete bool
	lostFile   error
}

func (r *reader) newBundleReader(t *target) *bundleReader {
	return &bundleReader{
		reader: r, target: t, roots: sync.OnceValue(t.referenceRoots),
		docs: map[string]*tree.Document{}, files: map[string]fileVersion{}, downloads: map[string]*download{},
	}
}

// gather reads the bundle of t. It reuses the documents of an earlier snapshot
// that have not changed, and its bundle if none has.
func (r *reader) gather(ctx context.Context, t *target, earlier snapshot, saved *record, policy policy) (*snapshot, error) {
	b := r.newBundleReader(t)
	b.policy = policy
	b.saved = saved
	b.earlier = earlier
	// A stored document keeps b for its repair, which must not keep all earlier versions alive.
	defer func() {
		b.earlier = snapshot{}
		b.saved = nil
	}()
	ctx, cancel := context.WithTimeout(ctx, bundleTimeouts*r.opts.Timeout)
	defer cancel()
	if err := b.readOverlays(); err != nil {
		return nil, err
	}
	root, err := b.readRoot(ctx)
	if err != nil {
		return nil, err
	}
	var bundle *tree.Bundle
	if len(b.overlays) == 0 {
		bundle, err = tree.Gather(ctx, root, b.readReference)
	} else {
		bundle, err = b.gatherOverlaid(ctx, root)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("fetch the files that %s refers to: timed out after %s", t, bundleTimeouts*r.opts.Timeout)
	}
	err = cmp.Or(err, b.lostFile)
	if err != nil {
		return nil, err
	}
	if bundle.Size() >= indexfile.Large {
		bundle.Slot = b.slot()
	}
	// Ages go by the wall clock, as the monotonic one stops while a laptop sleeps.
	snap := &snapshot{Bundle: bundle, Checked: time.Now().Round(0), docs: b.docs, overlaid: b.overlaid, files: b.files, watched: b.files}
	snap.fingerprint = sync.OnceValue(func() string { return fingerprint(bundle) })
	if maps.Equal(b.docs, b.earlier.docs) {
		snap.Bundle, snap.fingerprint = b.earlier.Bundle, b.earlier.fingerprint
	}
	if len(b.downloads) > 0 || b.incomplete {
		if policy != askSource {
			snap.Checked = saved.Checked
		}
		snap.record = &record{Checked: snap.Checked, Fingerprint: snap.Fingerprint(), Downloads: b.downloads}
		snap.expires = b.expiry(snap.Checked)
	}
	return snap, nil
}

// slot returns the place for what is built from the documents that have been read so far.
func (b *bundleReader) slot() indexfile.Slot {
	var version strings.Builder
	for _, key := range slices.Sorted(maps.Keys(b.docs)) {
		if doc := b.docs[key]; doc != nil {
			fmt.Fprintf(&version, "%q %q %s\n", key, doc.Location, doc.Version)
		}
	}
	return b.Indexes.Slot(fmt.Sprintf("bundle %q %q", b.target.identity(), b.target.Overlays), version.String())
}

// expiry returns until when the copy in memory is served, for downloads that were confirmed at that time.
func (b *bundleReader) expiry(checked time.Time) time.Time {
	switch {
	case b.target.isLoopback() || b.target.Configured:
		return checked.Add(shortTTL)
	case b.incomplete:
		return time.Now().Add(shortTTL)
	}
	return time.Now().Add(memoryTTL)
}

// diskTTL returns how long a download of t is fresh on disk.
func (r *reader) diskTTL(t *target) time.Duration {
	switch {
	case t.Configured:
		return 0
	case t.isLoopback():
		return min(r.opts.DiskTTL, shortTTL)
	}
	return r.opts.DiskTTL
}

func (t *target) isLoopback() bool { return t.url != nil && httpclient.IsLoopback(t.url.Hostname()) }

// fallsBackOn reports whether an earlier copy may be served after err. For a configured source it always may. Otherwise
// a 4xx status is reported, and so is a broken local file, to whoever is editing it.
func (t *target) fallsBackOn(err error) bool {
	if _, lost := errors.AsType[lostFileError](err); t.Configured || lost {
		return true
	}
	return t.url != nil && !isFinal(err)
}

// A lostFileError is the failure to read a file that the last good copy has.
type lostFileError struct{ error }

func (b *bundleReader) readRoot(ctx context.Context) (*tree.Document, error) {
	if b.target.url == nil {
		doc, err := b.readFile(rootKey, b.target.path)
		return b.keep(rootKey, doc), err
	}
	doc, err := b.readURL(ctx, rootKey, b.target.url)
	if err != nil {
		return nil, err
	}
	final, err := webURL(doc.Location)
	if err != nil {
		return nil, err
	}
	b.rootOrigin = httpclient.OriginOf(final)
	return b.keep(rootKey, doc), nil
}

// readReference is the [tree.ReadFunc].
func (b *bundleReader) readReference(ctx context.Context, location string) (doc *tree.Document, err error) {
	defer recoverAs(&err, Redact(location))
	if path := cmp.Or(b.target.Copies[location], location); IsURL(path) {
		doc, err = b.readReferencedURL(ctx, location)
	} else {
		doc, err = b.readReferencedFile(path)
	}
	if err != nil {
		b.noteFailure(location, err)
	}
	return b.keep(location, doc), err
}

// noteFailure handles a referenced file that cannot be read. Usually only the references to it fail. But if the last
// good copy has the file, an outage or a syntax error fails the whole load, so that the copy is kept.
func (b *bundleReader) noteFailure(location string, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	_, badSave := errors.AsType[*tree.SyntaxError](err)
	outage := IsURL(location) && !isFinal(err)
	b.incomplete = b.incomplete || outage
	if b.saved.find(location) != nil && (outage || b.target.Configured) ||
		b.earlier.docs[location] != nil && badSave && b.target.Configured {
		b.lostFile = lostFileError{err}
	}
}

// keep notes the document for a location and returns it, or the earlier one if
// that is the same.
func (b *bundleReader) keep(key string, doc *tree.Document) *tree.Document {
	if old := b.earlier.docs[key]; tree.Same(old, doc) {
		doc = old
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.docs[key] = doc
	if d := b.downloads[key]; d != nil && doc != nil {
		d.doc = doc // Lets go of a second copy.
	}
	return doc
}
