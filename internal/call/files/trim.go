package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"
)

// The bounds of the saved files in the cache.
const (
	maxCachedBytes = 4000 << 20
	maxCachedFiles = 10_000
	maxCachedAge   = 7 * 24 * time.Hour
)

// A trim looks at every saved file, so a server does one only after so many files or bytes, or after so long.
const (
	filesBetweenTrims = 100
	bytesBetweenTrims = 100 << 20
	timeBetweenTrims  = time.Minute
)

// A trimSchedule counts what a server has saved since its last trim. The zero value is due at the first save.
type trimSchedule struct {
	mu    sync.Mutex
	last  time.Time
	files int
	bytes int64
}

// isDueAfter counts a saved file, and reports whether the caller must trim now.
func (s *trimSchedule) isDueAfter(size int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.files++
	s.bytes += size
	if s.files < filesBetweenTrims && s.bytes < bytesBetweenTrims && time.Since(s.last) < timeBetweenTrims {
		return false
	}
	s.last = time.Now()
	s.files = 0
	s.bytes = 0
	return true
}

// trim removes the oldest files below dir until the rest are within bounds. The file at latest always stays.
func trim(dir, latest string) {
	type file struct {
		path string
		fs.FileInfo
	}
	var all []file
	_ = filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && path != dir { // Another process may be trimming too.
			all = append(all, file{path, info})
		}
		return nil
	})
	slices.SortFunc(all, func(a, b file) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for i, f := range all {
		size += f.Size()
		if f.path != latest && (size > maxCachedBytes || i >= maxCachedFiles || time.Since(f.ModTime()) > maxCachedAge) {
			_ = os.Remove(f.path) // A folder goes only once it is empty.
		}
	}
}
