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
	"sync/atomic"
	"syscall"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/stamp"
	"github.com/apishelf/apishelf/internal/text/cores"
	"github.com/apishelf/apishelf/internal/text/indexfile"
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
	// made is when the walk began.
	made time.Time
}

// An Omission is a problem that names something which is left out by a rule, so that the source is not at fault.
type Omission struct{ Err error }

func (o Omission) Error() string { return o.Err.Error() }

// A File is one version of a file: two are equal if it has not changed.
type File struct {
	// Path is relative to the folder, with forward slashes.
	Path string
	stamp.Stamp
}

// Code stores the version.
func (f *File) Code(c *indexfile.Coder) {
	indexfile.Text(c, &f.Path)
	stamps := []stamp.Stamp{f.Stamp}
	indexfile.Slice(c, &stamps)
	if c.IsReading() {
		f.Stamp = stamps[0]
	}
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
	// isOutdated is set once a file that was read has not been the version that was listed.
	isOutdated *atomic.Bool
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

// A walk is what lies in a folder, or below a root.
type walk struct {
	files []File
	// dirs are the folders that have been read, and unread those in them that are yet to be.
	dirs, unread []string
	problems     []error
}

func walkRoot(ctx context.Context, r rootFS) (*walk, error) {
	root, err := os.OpenRoot(r.dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	all := &walk{}
	if r.only != "" {
		info, err := root.Stat(r.only)
		all.add(r.only, info, err)
		return all, err
	}
	// The folders of one depth are read side by side.
	for level := []string{"."}; len(level) > 0 && ctx.Err() == nil; {
		inside := make([]walk, len(level))
		cores.Each(len(level), func(i int) { inside[i] = readDir(root.FS(), level[i]) })
		if level[0] == "." && inside[0].problems != nil {
			return nil, inside[0].problems[0]
		}
		level = nil
		for _, found := range inside {
			all.dirs = append(all.dirs, found.dirs...)
			all.files = append(all.files, found.files...)
			all.problems = append(all.problems, found.problems...)
			level = append(level, found.unread...)
		}
	}
	slices.SortFunc(all.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return all, ctx.Err()
}

func readDir(fsys fs.FS, dir string) (w walk) {
	entries, err := fs.ReadDir(fsys, dir)
	if err != nil {
		return walk{problems: []error{err}}
	}
	if dir != "." && slices.ContainsFunc(entries, marksCache) {
		return w
	}
	w.dirs = []string{dir}
	w.files = make([]File, 0, len(entries))
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case isHidden(entry.Name()):
		case entry.IsDir():
			w.unread = append(w.unread, name)
		case entry.Type()&fs.ModeSymlink != 0:
			info, err := fs.Stat(fsys, name)
			w.add(name, info, err)
		default:
			info, err := entry.Info()
			w.add(name, info, err)
		}
	}
	return w
}

// add skips a file that has just gone, and a link that leads nowhere or outside.
func (w *walk) add(name string, info fs.FileInfo, err error) {
	if err == nil && info.Mode().IsRegular() {
		w.files = append(w.files, File{name, stamp.Of(info)})
	}
}

func isHidden(name string) bool { return strings.HasPrefix(name, ".") || name == "node_modules" }

// cacheTag is what programs, this one included, leave in their cache folders (https://bford.info/cachedir/).
const cacheTag = "CACHEDIR.TAG"

func marksCache(entry fs.DirEntry) bool { return entry.Name() == cacheTag }
