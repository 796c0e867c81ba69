package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/stamp"
	"github.com/apishelf/apishelf/internal/json/tree"
	"github.com/apishelf/apishelf/internal/text/indexfile"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// A fileVersion tells one version of a file from another without reading it. Its info is nil for a file that is
// missing.
type fileVersion struct{ info fs.FileInfo }

func versionOf(path string) fileVersion {
	info, _ := os.Stat(path)
	return fileVersion{info}
}

func (s fileVersion) matches(now fileVersion) bool {
	if s.info == nil || now.info == nil {
		return s.info == now.info
	}
	// A pipe can be read only once, so it never counts as changed.
	return os.SameFile(s.info, now.info) && (s.info.Mode()&fs.ModeNamedPipe != 0 ||
		s.info.Mode() == now.info.Mode() && stamp.Of(s.info) == stamp.Of(now.info))
}

func unchanged(files map[string]fileVersion) bool {
	for path, then := range files {
		if !then.matches(versionOf(path)) {
			return false
		}
	}
	return true
}

func currentVersions(files map[string]fileVersion) map[string]fileVersion {
	now := make(map[string]fileVersion, len(files))
	for path := range files {
		now[path] = versionOf(path)
	}
	return now
}

// IsDocumentName reports whether a file's extension is that of JSON or YAML.
func IsDocumentName(name string) bool {
	return slices.Contains([]string{".json", ".yaml", ".yml"}, strings.ToLower(filepath.Ext(name)))
}

// TrimExtension returns a file's name without an extension of JSON or YAML.
func TrimExtension(name string) string {
	if IsDocumentName(name) {
		return strings.TrimSuffix(name, filepath.Ext(name))
	}
	return name
}

func (b *bundleReader) readReferencedFile(location string) (*tree.Document, error) {
	onVolume := func(root string) bool {
		return strings.EqualFold(filepath.VolumeName(root), filepath.VolumeName(location))
	}
	// Locations from a local document are absolute paths; those from a remote one never are.
	switch {
	case b.target.url != nil || !filepath.IsAbs(location):
		return nil, errors.New("only a local document may refer to a file, and only by its path")
	case !IsDocumentName(location):
		return nil, errNoDocument(location)
	case !slices.ContainsFunc(b.roots(), onVolume):
		// On Windows, even a stat of a path on another machine's share sends it the user's login.
		return nil, b.errOutside(location)
	}
	return b.readFile(location, location)
}

func (b *bundleReader) readFile(key, path string) (*tree.Document, error) {
	// The version is taken before the read, so that a write in between counts as a change.
	now := versionOf(path)
	b.mu.Lock()
	b.files[path] = now
	b.mu.Unlock()
	switch info := now.info; {
	case info == nil:
	case info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name a JSON or YAML file", path)
	case !info.Mode().IsRegular() && (path != b.target.path || !b.target.Configured):
		// A device or pipe could block, or be the server's own input.
		return nil, fmt.Errorf("%s is not a regular file", path)
	}
	open := b.openConfined
	if key == rootKey && b.target.Root == "" || strings.HasPrefix(key, overlayKey) {
		open = os.Open // What the user has named may be anywhere; only what it refers to is confined.
	}
	file, err := open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w", path, fs.ErrNotExist)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if doc := b.shared.get(path, now); doc != nil && !b.target.Refresh {
		return doc, nil
	}
	doc, err := b.readOpenFile(key, path, file)
	if err == nil {
		b.shared.put(path, now, doc)
	}
	return doc, err
}

// readOpenFile takes a large file from its index, without reading it, if its stamp is still the same.
func (b *bundleReader) readOpenFile(key, path string, file *os.File) (*tree.Document, error) {
	version, size := stampOf(file)
	if version == "" || b.target.Refresh {
		text, err := readText(path, file)
		if err != nil {
			return nil, err
		}
		return b.decode(key, path, text)
	}
	read := func(file *os.File) (*tree.Document, error) {
		text, err := readText(path, file)
		if err != nil {
			return nil, err
		}
		doc, err := b.parse(path, text)
		if err == nil {
			doc.Version = version
		}
		return doc, err
	}
	if size < indexfile.Large {
		return read(file)
	}
	slot := b.Indexes.Slot("file "+path, version)
	stored := indexfile.Open(slot, (*tree.Document).Code, func() *tree.Document {
		again, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // It may be a pipe by now.
		if err != nil {
			return nil
		}
		defer again.Close()
		doc, _ := read(again)
		return doc
	})
	if stored != nil {
		return stored, nil
	}
	doc, err := read(file)
	if err == nil {
		indexfile.Save(slot, (*tree.Document).Code, doc)
	}
	return doc, err
}

// stampOf returns a text that no other version of a file has, or "" if only its content can tell.
func stampOf(file *os.File) (version string, size int64) {
	now := time.Now()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || !stamp.Of(info).IsSettled(now) {
		return "", 0
	}
	return fmt.Sprint("stamp ", stamp.Of(info)), info.Size()
}

// ReadFile returns the JSON or YAML file at path, which must lie below root,
// without the files that it refers to. A later Load shares the document.
func (c *Cache[T]) ReadFile(root, path string) (doc *tree.Document, err error) {
	defer recoverAs(&err, path)
	t := &target{Request: Request{Access: Access{Root: root}}, path: path}
	return c.newBundleReader(t).readFile(rootKey, path)
}

func readText(location string, file fs.File) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	text, err := textfile.ReadText(file, info.Size())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", location, err)
	}
	return text, nil
}

// openConfined opens path if, with links followed, it is a JSON or YAML file
// below one of the roots.
func (b *bundleReader) openConfined(path string) (*os.File, error) {
	resolved, err := filepath.EvalSymlinks(path)
	for _, root := range b.roots() {
		if _, inside := below(root, path); err != nil && inside {
			return nil, err // Only for paths inside, so that no error reveals whether a file outside exists.
		}
		root, rootErr := filepath.EvalSymlinks(root)
		name, inside := below(root, resolved)
		switch {
		case err != nil || rootErr != nil || !inside:
		case !IsDocumentName(resolved):
			return nil, errNoDocument(path)
		default:
			// This holds even if a link is put in the way after the check.
			return os.OpenInRoot(root, name)
		}
	}
	return nil, b.errOutside(path)
}

func (b *bundleReader) errOutside(path string) error {
	if b.target.Root != "" {
		return fmt.Errorf("%s is outside the source's folder", path)
	}
	return fmt.Errorf("%s is outside the spec's git work tree or folder; allow a wider folder with --ref-root", path)
}

func errNoDocument(path string) error {
	return fmt.Errorf("%s is not a .json, .yaml or .yml file, and only those may be referred to", path)
}

func below(root, path string) (string, bool) {
	name, err := filepath.Rel(root, path)
	return name, err == nil && filepath.IsLocal(name)
}

// referenceRoots returns the folders that a local document may refer into.
func (t *target) referenceRoots() []string {
	if t.Root != "" {
		return []string{Abs("", t.Root)}
	}
	roots := []string{cmp.Or(WorkTree(filepath.Dir(t.path)), filepath.Dir(t.path))}
	if t.RefRoot != "" {
		roots = append(roots, Abs("", t.RefRoot))
	}
	return roots
}

// WorkTree returns the top of the git work tree that holds dir, or "".
func WorkTree(dir string) string {
	for at := dir; ; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return at
		}
		if at == filepath.Dir(at) {
			return ""
		}
	}
}
