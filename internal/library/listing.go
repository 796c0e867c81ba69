package library

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
)

// A Listing is the content of a [Folder] at one moment. It is never modified.
type Listing struct {
	// Files are the regular files, sorted by path. Left out are hidden files
	// and folders, node_modules, cache folders, links to folders, and links
	// that lead outside.
	Files []File
	// Problems are the sub-folders that could not be read, and whatever else is known to be missing.
	Problems []error

	root rootFS
}

// An Omission is a problem that names something which is left out by a rule, so that the source is not at fault.
type Omission struct{ Err error }

func (o Omission) Error() string { return o.Err.Error() }

// A File is one version of a file: two are equal if it has not changed.
type File struct {
	// Path is relative to the folder, with forward slashes.
	Path string
	Size int64
	// Modified is in nanoseconds since 1970.
	Modified int64
}

// rootFS confines access to dir. It opens dir anew each time, so it holds no
// descriptor and outlives a build that deletes and recreates the directory.
type rootFS struct {
	dir string
	// only, if set, is the one file in dir that can be seen.
	only string
	// Includes may reach all of origin, from which folder is the path to dir.
	origin, folder string
	included       *versions
}

var errSpecialFile = errors.New("not a regular file")

// Open implements [fs.FS].
func (r rootFS) Open(name string) (fs.File, error) {
	// Git's own folder may hold a remote's credentials.
	isGits := slices.Contains(strings.Split(strings.ToLower(filepath.ToSlash(name)), "/"), ".git")
	if !fs.ValidPath(name) || r.only != "" && name != r.only || isGits {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	root, err := os.OpenRoot(r.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	// Opening a named pipe would otherwise block for ever.
	file, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err == nil && !info.IsDir() && !info.Mode().IsRegular() {
		_ = file.Close()
		return nil, &fs.PathError{Op: "open", Path: name, Err: errSpecialFile}
	}
	return file, nil
}

// walker collects what lies below a root.
type walker struct {
	fsys     fs.FS
	files    []File
	dirs     []string
	problems []error
}

func walkRoot(ctx context.Context, r rootFS) (*walker, error) {
	root, err := os.OpenRoot(r.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	w := &walker{fsys: root.FS()}
	if r.only != "" {
		info, err := root.Stat(r.only)
		w.add(r.only, info, err)
		return w, err
	}
	if err := w.visit(ctx, "."); err != nil {
		return nil, err
	}
	slices.SortFunc(w.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return w, ctx.Err()
}

func (w *walker) visit(ctx context.Context, dir string) error {
	entries, err := fs.ReadDir(w.fsys, dir)
	if err != nil || ctx.Err() != nil || dir != "." && slices.ContainsFunc(entries, marksCache) {
		return err
	}
	w.dirs = append(w.dirs, dir)
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case isHidden(entry.Name()):
		case entry.IsDir():
			if err := w.visit(ctx, name); err != nil {
				w.problems = append(w.problems, err)
			}
		case entry.Type()&fs.ModeSymlink != 0:
			info, err := fs.Stat(w.fsys, name)
			w.add(name, info, err)
		default:
			info, err := entry.Info()
			w.add(name, info, err)
		}
	}
	return nil
}

// add skips a file that has just gone, and a link that leads nowhere or outside.
func (w *walker) add(name string, info fs.FileInfo, err error) {
	if err == nil && info.Mode().IsRegular() {
		w.files = append(w.files, File{Path: name, Size: info.Size(), Modified: info.ModTime().UnixNano()})
	}
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// cacheTag is what programs, this one included, leave in their cache folders (https://bford.info/cachedir/).
const cacheTag = "CACHEDIR.TAG"

func marksCache(entry fs.DirEntry) bool { return entry.Name() == cacheTag }
