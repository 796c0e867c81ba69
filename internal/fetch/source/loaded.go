package source

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/apishelf/apishelf/internal/json/tree"
)

// Loaded is a document as a [Cache] holds it. It is shared, and never modified.
type Loaded[T any] struct {
	// Value is what the parse function made of Bundle.
	Value T
	// Stale, if set, is why an earlier copy stands in for the source.
	Stale error
	snapshot
	// mayBeLost reports whether any index file has been lost since the load, so that Value may be of no use.
	mayBeLost func() bool
}

// A snapshot is a bundle, and what is needed to tell whether it is current.
type snapshot struct {
	// Bundle is the same pointer from load to load while no content changes.
	Bundle *tree.Bundle
	// Checked is when the source last confirmed this content.
	Checked time.Time

	// docs are by the location asked for, and nil where that failed. They are as they were read, before any overlay.
	docs map[string]*tree.Document
	// overlaid is nil without overlays.
	overlaid *overlaid
	files    map[string]fileVersion
	// watched is files, or for a stale copy the versions that failed to load.
	watched map[string]fileVersion
	// record is nil, and expires zero, if nothing came from the network.
	record  *record
	expires time.Time
	// fingerprint hashes on first use, as a start from a local file needs none.
	fingerprint func() string
}

func (l *Loaded[T]) isCurrent() bool {
	return l != nil && (l.expires.IsZero() || time.Now().Before(l.expires)) && !l.HasChangedFiles() && !l.mayBeLost()
}

// HasChangedFiles reports whether a local file has changed since the load.
func (s *snapshot) HasChangedFiles() bool { return !unchanged(s.watched) }

// reuse takes the documents and the value of another request's load, if its content is the same. A spec that is both
// served and explored is then in memory once.
func (l *Loaded[T]) reuse(other *Loaded[T]) bool {
	if other == nil || other.mayBeLost() || !maps.EqualFunc(l.docs, other.docs, tree.Same) {
		return false
	}
	l.Value = other.Value
	l.Bundle = other.Bundle
	l.docs = other.docs
	l.overlaid = other.overlaid
	l.fingerprint = other.fingerprint
	for key, doc := range l.docs {
		if d := l.record.find(key); d != nil && doc != nil {
			d.doc = doc
		}
	}
	return true
}

// Notice returns the sentence that an answer from a stale copy must carry, or "".
func (l *Loaded[T]) Notice() string {
	if l.Stale == nil {
		return ""
	}
	// Files are named without their folders, since the answer may go to another machine.
	cause := l.Stale.Error()
	for _, path := range l.Files() {
		cause = strings.ReplaceAll(cause, path, filepath.Base(path))
	}
	return fmt.Sprintf("stale copy from %s ago: %s", time.Since(l.Checked).Round(time.Second), cause)
}

// Fingerprint returns a SHA-256 hash, in hexadecimal, of the content of every
// file of the bundle.
func (s *snapshot) Fingerprint() string { return s.fingerprint() }

// FoundAt returns where the spec was found, or "" if it is where the request said.
func (s *snapshot) FoundAt() string {
	if root := s.record.find(rootKey); root != nil && root.Found != nil {
		return root.Location
	}
	return ""
}

// Files returns the local files that the bundle was read from or that it
// lacks, for a caller that watches them.
func (s *snapshot) Files() []string { return slices.Sorted(maps.Keys(s.files)) }

func fingerprint(bundle *tree.Bundle) string {
	if sum, isDigest := strings.CutPrefix(bundle.Root.Version, digestPrefix); isDigest && bundle.Size() == bundle.Root.Size() {
		return sum
	}
	hash := sha256.New()
	for _, doc := range bundle.Documents() {
		hash.Write(doc.JSON())
	}
	return hex.EncodeToString(hash.Sum(nil))
}

// digestPrefix starts the version of a document that is known by its content. A file is usually known by its stamp.
const digestPrefix = "sha256 "

func digest(json []byte) string { return fmt.Sprintf("%s%x", digestPrefix, sha256.Sum256(json)) }

// Status describes what a cache has of one document. If it is neither in memory
// nor on disk, only Location is set.
type Status struct {
	// Location is an absolute path, or a URL without secrets.
	Location         string
	InMemory, OnDisk bool
	// Fresh says that a load would be answered without asking the source.
	Fresh       bool
	Fingerprint string
	// Checked is when the source last confirmed the content.
	Checked            time.Time
	ETag, LastModified string
	// Bytes is the size of the bundle as JSON.
	Bytes int
	// Stale, if set, is why the last attempt at the source failed.
	Stale error
}

// Status reports on the document that req names, without using the network. It
// fails only if req is malformed or not allowed.
func (c *Cache[T]) Status(req Request) (Status, error) {
	t, err := req.target()
	if err != nil {
		return Status{}, err
	}
	status := Status{Location: t.String()}
	cached := c.memory(t).get(t.resultKey)
	rec := c.newestRecord(t, cached)
	if _, info := c.recordFile(t); rec != nil && info != nil {
		status.OnDisk = true
		status.Fresh = time.Since(rec.Checked) < c.diskTTL(t)
		status.Fingerprint = rec.Fingerprint
		status.Checked = rec.Checked
		status.Bytes = rec.size()
	}
	if cached != nil {
		rec = cached.record
		status.InMemory = true
		status.Stale = cached.Stale
		status.Fresh = cached.Stale == nil && (status.Fresh || cached.isCurrent())
		status.Fingerprint = cached.Fingerprint()
		status.Checked = cached.Checked
		status.Bytes = cached.Bundle.Size()
	}
	if root := rec.find(rootKey); root != nil {
		status.ETag, status.LastModified = root.ETag, root.LastModified
	}
	return status, nil
}
