package source

import (
	"crypto/sha256"
	"encoding/hex"
	"os"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/json/tree"
)

const (
	// largeYAML is the size from which converting takes long enough to save.
	largeYAML = 64 << 10
	// The conversions on disk are bounded by these.
	maxConversions     = 100
	maxConversionBytes = 1 << 30
)

// decode parses a download, or another text that is known by its content.
func (b *bundleReader) decode(key, location string, text []byte) (*tree.Document, error) {
	version := ""
	if tree.IsJSON(text) {
		version = digest(text)
	}
	if earlier := b.earlier.docs[key]; earlier != nil && earlier.Location == location && earlier.Version == version {
		return earlier, nil
	}
	doc, err := b.parse(location, text)
	if err != nil {
		return nil, err
	}
	doc.Version = version
	if version == "" {
		doc.Version = digest(doc.JSON())
	}
	return doc, nil
}

// parse reads JSON or YAML. Converting YAML is many times slower than reading JSON, so a large conversion is kept
// on disk under the text's hash.
func (b *bundleReader) parse(location string, text []byte) (*tree.Document, error) {
	// What came with credentials is kept only in its encrypted record.
	if b.opts.Dir == "" || len(text) < largeYAML || tree.IsJSON(text) || b.target.mayHoldSecret() && IsURL(location) {
		return tree.Parse(location, text)
	}
	sum := sha256.Sum256(text)
	store := cachedir.NewStore(b.opts.Dir, "yaml")
	name := hex.EncodeToString(sum[:])
	saved, _ := os.ReadFile(store.Path(name)) // One that is missing or damaged is written anew.
	if converted, ok := withoutChecksum(saved); ok {
		store.Touch(name)
		return tree.Reopen(location, converted), nil
	}
	doc, err := tree.Parse(location, text)
	if err != nil {
		return nil, err
	}
	if err := store.Write(name, withChecksum(doc.JSON())...); err != nil {
		b.opts.Logger.Warn("cannot keep converted YAML", "source", location, "error", err)
	}
	store.Supersede(location, name, func(string) bool { return false })
	store.Trim(cachedir.Bounds{Entries: maxConversions, Bytes: maxConversionBytes})
	return doc, nil
}
