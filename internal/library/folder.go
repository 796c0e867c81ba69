package library

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// smallFolder is the number of entries up to which a folder is cheap
	// enough to walk on every call.
	smallFolder = 256
	// walkInterval is how long the listing of a larger folder is trusted.
	walkInterval = time.Second
)

// A Folder is a source of files: a directory on disk, or one in the present
// clone of a repository. It is safe for concurrent use.
type Folder struct {
	label  string
	locate locator
	// name is the folder's path below what locate finds.
	name string
	// missing, if set, says what the folder at a path should have but lacks.
	missing func(dir string) []error
	// included are the files that those of the listing have included so far. It is nil for a copy
	// in the cache, where they change only with the listing.
	included *versions
	// isListedOnce says that the process ends after one answer, so that watching would only cost time.
	isListedOnce bool
	isOutdated   atomic.Bool

	mu       sync.Mutex
	listing  *Listing
	missed   string
	entries  int
	walkedAt time.Time
	watcher  *watcher
	checking bool
}

// A locator returns a source's origin as of now, which for a clone differs by commit, and the path of a folder in it.
type locator func(context.Context) (origin, path string, err error)

// onDisk locates a path, which need not exist yet. If it is a file, the folder holds that file alone.
func onDisk(dir string) locator {
	return func(context.Context) (string, string, error) {
		origin, err := filepath.Abs(dir)
		return origin, "", err
	}
}

func diskFolder(dir string) *Folder {
	return &Folder{label: dir, locate: onDisk(dir), included: &versions{}}
}

// String names the folder as it was configured, for messages.
func (f *Folder) String() string { return f.label }

// DirOf checks that a file of the folder can be read now, and returns the directory in which [os.OpenInRoot]
// finds it, or says why the source is down. Ask again for each tool call, as a clone may be replaced.
func (f *Folder) DirOf(ctx context.Context, name string) (string, error) {
	root, err := f.root(ctx)
	if err != nil {
		return "", err
	}
	file, err := root.Open(name)
	if err != nil {
		return "", err
	}
	return root.dir, file.Close()
}

func (f *Folder) root(ctx context.Context) (rootFS, error) {
	var info fs.FileInfo
	origin, folder, err := f.locate(ctx)
	folder = filepath.Join(folder, f.name)
	if err == nil {
		info, err = statIn(origin, folder)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("source %s is unavailable: the folder does not exist", f)
		return rootFS{}, errors.Join(err, errors.Join(f.lacks(filepath.Join(origin, folder))...))
	case err != nil:
		return rootFS{}, fmt.Errorf("source %s is unavailable: %w", f, err)
	}
	root := rootFS{dir: filepath.Join(origin, folder), origin: origin, folder: filepath.ToSlash(folder), included: f.included, isOutdated: &f.isOutdated}
	if !info.IsDir() {
		file, err := filepath.EvalSymlinks(root.dir)
		root.dir = filepath.Dir(file)
		root.only = filepath.Base(file)
		root.folder = path.Dir(root.folder)
		return root, err
	}
	return root, nil
}

func (f *Folder) lacks(dir string) []error {
	if f.missing == nil {
		return nil
	}
	return f.missing(dir)
}

// statIn refuses a name that leads out of origin, as a link that someone committed to a repository could.
func statIn(origin, name string) (fs.FileInfo, error) {
	if name == "" {
		return os.Stat(origin)
	}
	root, err := os.OpenRoot(origin)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	return root.Stat(name)
}

// List returns the folder's files, or says why the source is down. It returns
// the same pointer for as long as no file has changed, included ones too, so whatever was derived
// from a listing is current while the pointers are equal.
//
// It is cheap enough for every tool call. An edit shows at once, or within
// about a second in a large folder for which the system reports no changes.
func (f *Folder) List(ctx context.Context) (*Listing, error) {
	root, err := f.root(ctx)
	if err != nil {
		return nil, err
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	missing := f.lacks(filepath.Join(root.dir, root.only))
	if missed := fmt.Sprint(missing); f.included.dropOutdated() || missed != f.missed {
		f.listing = nil
		f.missed = missed
	}
	if f.listing != nil && f.listing.root == root && f.entries > smallFolder && !f.watcher.sawChange() {
		if time.Since(f.walkedAt) < walkInterval {
			return f.listing, nil
		}
		if f.watcher != nil {
			f.checkInBackground()
			return f.listing, nil
		}
	}
	if err := f.walk(ctx, root, missing); err != nil {
		f.listing = nil
		return nil, fmt.Errorf("source %s is unavailable: %w", f, err)
	}
	return f.listing, nil
}

// walk brings the listing and the watcher up to date. The caller holds mu.
func (f *Folder) walk(ctx context.Context, root rootFS, missing []error) error {
	f.watcher.reset()
	began := time.Now()
	found, err := walkRoot(ctx, root)
	if err != nil {
		return err
	}
	if f.listing == nil || f.listing.root != root || !slices.Equal(f.listing.Files, found.files) {
		f.listing = &Listing{Files: found.files, Problems: append(missing, found.problems...), root: root, made: began}
	}
	f.walkedAt = time.Now()
	f.entries = len(found.files) + len(found.dirs)
	if f.entries > smallFolder && !f.isListedOnce {
		f.watcher = f.watcher.watch(root.dir, found.dirs)
	}
	return nil
}

// checkInBackground looks for changes that the watcher cannot see: network and
// container mounts accept a watch and then report nothing. The caller holds mu.
func (f *Folder) checkInBackground() {
	if f.checking {
		return
	}
	f.checking = true
	listing := f.listing
	go func() {
		found, err := walkRoot(context.Background(), listing.root)
		f.mu.Lock()
		defer f.mu.Unlock()
		f.checking = false
		f.walkedAt = time.Now()
		if f.listing == listing && (err != nil || !slices.Equal(listing.Files, found.files)) {
			f.listing = nil
		}
	}()
}

// Close stops watching the folder for changes.
func (f *Folder) Close() {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.watcher.close()
	f.watcher = nil
}
