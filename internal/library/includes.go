package library

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/stamp"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

var (
	errOutside = errors.New("it is a link that leaves the source's origin")
	errHidden  = errors.New("hidden files, node_modules and caches are not read")
)

// Includes reads the files that one file of a library includes, and knows when they have changed.
// They may lie outside the source's folder, but not outside its origin. It is safe for concurrent use.
type Includes struct {
	root rootFS
	read versions
	// isUnsettled says that a file was read so close to a change that its stamp cannot be trusted.
	isUnsettled atomic.Bool
}

// Includes returns the entry's path from its source's origin, and a reader of other such paths.
func (e Entry) Includes() (string, *Includes) {
	return path.Join(e.root.folder, e.File.Path), &Includes{root: e.root}
}

// Read returns a file as UTF-8, or [fs.ErrNotExist] if the origin has none of that name.
func (in *Includes) Read(name string, limit int64) ([]byte, error) {
	name, inside := textfile.Below(in.root.origin, filepath.Join(in.root.origin, name))
	if !inside {
		return nil, fs.ErrNotExist
	}
	// A file that is missing is noted too, since it may appear.
	now := time.Now()
	version := versionOf(filepath.Join(in.root.origin, name))
	in.Note(version)
	if !version.IsSettled(now) {
		in.isUnsettled.Store(true)
	}
	if version.Size < 0 {
		return nil, fs.ErrNotExist
	}
	name, err := in.root.followLinks(name)
	if err != nil {
		return nil, err
	}
	if version.Size > limit {
		return nil, fmt.Errorf("it is larger than %d MB", limit>>20)
	}
	file, err := rootFS{dir: in.root.origin}.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if !isVersion(file, version) {
		in.isUnsettled.Store(true)
	}
	return textfile.ReadText(file, version.Size)
}

// Note records that a version of a file is included, as if it had been read.
func (in *Includes) Note(version File) {
	in.read.add(version)
	in.root.included.add(version)
}

// Files returns the versions that are included, sorted by their absolute paths, and whether any later change to
// them would show.
func (in *Includes) Files() (files []File, areSettled bool) {
	in.read.mu.Lock()
	defer in.read.mu.Unlock()
	files = slices.SortedFunc(maps.Keys(in.read.files), func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	return files, !in.isUnsettled.Load()
}

// IsCurrent reports whether one of [Includes.Files] has not changed since.
func IsCurrent(version File) bool { return versionOf(version.Path) == version }

// Changed reports whether a file has changed since Read was asked for it. It says so once.
func (in *Includes) Changed() bool { return in.read.dropOutdated() }

// followLinks returns the path from the origin at which a file really is, unless that is outside, or is
// something that a listing leaves out.
func (r rootFS) followLinks(name string) (string, error) {
	origin, err := filepath.EvalSymlinks(r.origin)
	if err != nil {
		return "", err
	}
	target, err := filepath.EvalSymlinks(filepath.Join(origin, name))
	if err != nil {
		return "", err
	}
	target, inside := textfile.Below(origin, target)
	if !inside {
		return "", errOutside
	}
	target = filepath.ToSlash(target)
	// The source's own folder may be hidden, as .github is.
	for _, part := range []string{filepath.ToSlash(name), target} {
		for ; part != "." && !strings.HasPrefix(r.folder+"/", part+"/"); part = path.Dir(part) {
			if isHidden(path.Base(part)) || versionOf(filepath.Join(origin, part, cacheTag)).Size >= 0 {
				return "", errHidden
			}
		}
	}
	return target, nil
}

// versions is a set of versions of files, by absolute path. A nil set stays empty.
type versions struct {
	mu    sync.Mutex
	files map[File]bool
}

// versionOf has the size -1 unless there is a regular file at path.
func versionOf(path string) File {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return File{path, stamp.Stamp{Size: -1}}
	}
	return File{path, stamp.Of(info)}
}

func (v *versions) add(version File) {
	if v == nil {
		return
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.files == nil {
		v.files = map[File]bool{}
	}
	v.files[version] = true
}

// dropOutdated looks at each file again, and reports whether any has changed.
func (v *versions) dropOutdated() bool {
	if v == nil {
		return false
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	before := len(v.files)
	maps.DeleteFunc(v.files, func(version File, _ bool) bool { return !IsCurrent(version) })
	return len(v.files) < before
}
