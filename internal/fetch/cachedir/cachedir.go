// Package cachedir is the cache's folder on disk: private, versioned, and safe to share between processes.
package cachedir

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	// layoutVersion changes with the format of anything stored, so that two
	// releases can share a cache folder.
	layoutVersion = "v1"
	// cacheTag tells backup programs and folder listings to skip the cache.
	cacheTag = "Signature: 8a477f597d28d172789f06886806bc55\n"
	// PartialPrefix starts the name of whatever is still being written.
	PartialPrefix = ".partial-"
	// abandonedAfter is the age at which a partial write has no writer left.
	abandonedAfter = time.Hour
)

// DefaultDir returns the folder for the cache inside the user's cache folder,
// or "" if the user has none.
func DefaultDir() string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "apishelf")
}

// A Store is one private, versioned sub-folder of the cache. Several processes
// may share it, and any of them may be killed at any time.
type Store struct {
	base, dir string
}

// NewStore returns the sub-folder called name of the cache in cacheDir. It is
// created by the first write.
func NewStore(cacheDir, name string) Store {
	base := filepath.Join(cacheDir, layoutVersion)
	return Store{base: base, dir: filepath.Join(base, name)}
}

// FileName turns any key into a safe file name that does not reveal it.
func FileName(key string) string {
	sum := sha256.Sum256([]byte(key))
	return hex.EncodeToString(sum[:])
}

// Path returns where the entry called name is kept. The name must be a plain
// file name, such as [FileName] returns.
func (s Store) Path(name string) string { return filepath.Join(s.dir, name) }

// Create makes the folder, open to its owner only.
func (s Store) Create() error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	tag := filepath.Join(s.base, "CACHEDIR.TAG")
	if _, err := os.Stat(tag); err == nil {
		return nil
	}
	return os.WriteFile(tag, []byte(cacheTag), 0o600)
}

// Write replaces the entry called name with the chunks, joined. Only its owner
// can read the file, and a reader sees the old content or the new, never a mix.
func (s Store) Write(name string, chunks ...[]byte) error {
	return s.WriteWith(name, func(w io.Writer) error {
		for _, chunk := range chunks {
			if _, err := w.Write(chunk); err != nil {
				return err
			}
		}
		return nil
	})
}

// WriteWith is [Store.Write] for content that is written piece by piece.
func (s Store) WriteWith(name string, write func(io.Writer) error) error {
	if err := s.Create(); err != nil {
		return err
	}
	file, err := os.CreateTemp(s.dir, PartialPrefix)
	if err != nil {
		return err
	}
	err = errors.Join(write(file), file.Close())
	if err == nil {
		err = os.Rename(file.Name(), s.Path(name))
	}
	if err != nil {
		_ = os.Remove(file.Name())
		return fmt.Errorf("write to the cache: %w", err)
	}
	return nil
}

// Bounds limit what a [Store] keeps. A zero field sets no limit.
type Bounds struct {
	Entries int
	Bytes   int64
	Age     time.Duration
}

// Trim removes the least recently modified entries until the rest are within
// bounds, and whatever killed writers left behind.
func (s Store) Trim(bounds Bounds) {
	var kept []fs.FileInfo
	entries, _ := os.ReadDir(s.dir)
	for _, entry := range entries {
		info, err := entry.Info()
		switch {
		case err != nil:
		case !strings.HasPrefix(entry.Name(), PartialPrefix):
			kept = append(kept, info)
		default:
			removeIfAbandoned(s.Path(entry.Name()))
		}
	}
	slices.SortFunc(kept, newestFirst)
	var bytes int64
	for i, info := range kept {
		bytes += info.Size()
		if bounds.Entries > 0 && i >= bounds.Entries || bounds.Bytes > 0 && bytes > bounds.Bytes ||
			bounds.Age > 0 && time.Since(info.ModTime()) > bounds.Age {
			_ = os.Remove(s.Path(info.Name()))
		}
	}
}

// Touch sets the modification time of the entry called name, if there is one,
// to the present.
func (s Store) Touch(name string) {
	now := time.Now()
	_ = os.Chtimes(s.Path(name), now, now)
}

// Supersede records that an entry is the newest of a group, such as the versions of one document, and removes the
// others that are not in use. It keeps the previous one, which a second process may be using.
func (s Store) Supersede(group, name string, isInUse func(name string) bool) {
	// Each member has an empty marker file, in a separate folder that earlier releases ignore.
	markers := filepath.Join(s.dir+"-groups", FileName(group))
	if os.MkdirAll(markers, 0o700) != nil || os.WriteFile(filepath.Join(markers, name), nil, 0o600) != nil {
		return
	}
	var others []fs.FileInfo
	members, _ := os.ReadDir(markers)
	for _, member := range members {
		info, err := os.Stat(s.Path(member.Name()))
		if err != nil {
			_ = os.Remove(filepath.Join(markers, member.Name()))
		} else if member.Name() != name && !isInUse(member.Name()) {
			others = append(others, info)
		}
	}
	slices.SortFunc(others, newestFirst)
	for _, info := range others[min(1, len(others)):] {
		_ = os.Remove(s.Path(info.Name()))
		_ = os.Remove(filepath.Join(markers, info.Name()))
	}
}

func newestFirst(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) }

// Sweep removes what killed writers have left in any store of the cache.
func Sweep(cacheDir string) {
	base := filepath.Join(cacheDir, layoutVersion)
	for _, pattern := range []string{"*/" + PartialPrefix + "*", "git/*/" + PartialPrefix + "*"} {
		partials, _ := fs.Glob(os.DirFS(base), pattern) // The pattern is well formed.
		for _, partial := range partials {
			removeIfAbandoned(filepath.Join(base, partial))
		}
	}
}

func removeIfAbandoned(path string) {
	if info, err := os.Lstat(path); err == nil && time.Since(info.ModTime()) > abandonedAfter {
		_ = os.RemoveAll(path)
	}
}
