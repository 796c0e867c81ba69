package results

import (
	"crypto/cipher"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/fetch/seal"
)

// minSweepGap keeps a stream of expiring results from having the folder read for each one.
const minSweepGap = time.Second

// A folder holds the results that replicas share. Each is encrypted with a key made from its handle and owner,
// and the handle is stored nowhere.
type folder struct {
	files    cachedir.Store
	ttl      time.Duration
	maxBytes int
}

func openFolder(opts Options) *folder {
	f := &folder{files: cachedir.NewStore(opts.CacheDir, "results"), ttl: opts.TTL, maxBytes: opts.MaxBytes}
	go f.sweep()
	return f
}

// fileName starts with a digest of the caller, so that any replica can tell whose results fill the folder.
func fileName(owner, handle string) string {
	return cachedir.FileName(callerOf(owner))[:16] + "-" + cachedir.FileName("name\x00"+handle+"\x00"+owner)
}

func cipherOf(owner, handle string) cipher.AEAD {
	return seal.Cipher("key\x00" + handle + "\x00" + owner)
}

func (f *folder) write(owner, handle string, body jsontext.Value) error {
	sealed := cipherOf(owner, handle).Seal(nil, nil, body, nil)
	var held []holding
	for _, file := range f.removeExpired() {
		held = append(held, holdingOf(file.Name(), int(file.Size())))
	}
	name := fileName(owner, handle)
	for _, evicted := range overflow(append(held, holdingOf(name, len(sealed))), f.maxBytes) {
		f.remove(evicted)
	}
	return f.files.Write(name, sealed)
}

func holdingOf(name string, bytes int) holding {
	caller, _, _ := strings.Cut(name, "-")
	return holding{name, caller, bytes}
}

// read returns nil if the result is missing, expired or damaged.
func (f *folder) read(owner, handle string) jsontext.Value {
	path := f.files.Path(fileName(owner, handle))
	if info, err := os.Stat(path); err != nil || f.timeLeft(info) <= 0 {
		return nil
	}
	sealed, err := os.ReadFile(path)
	if err != nil {
		return nil
	}
	body, err := cipherOf(owner, handle).Open(nil, nil, sealed, nil)
	if err != nil {
		return nil
	}
	return body
}

func (f *folder) timeLeft(file fs.FileInfo) time.Duration { return f.ttl - time.Since(file.ModTime()) }

// sweep removes each result when its time is up, for as long as the process runs. It goes by the files, since the
// replica that wrote one may have stopped.
func (f *folder) sweep() {
	wait := f.ttl // A file that is written after this sweep lasts at least so long.
	if kept := f.removeExpired(); len(kept) > 0 {
		wait = min(wait, f.timeLeft(kept[0]))
	}
	time.AfterFunc(max(wait, minSweepGap), f.sweep)
}

// removeExpired returns the results that remain, oldest first.
func (f *folder) removeExpired() (kept []fs.FileInfo) {
	entries, _ := os.ReadDir(f.files.Path("")) // The first write creates the folder.
	for _, entry := range entries {
		file, err := entry.Info()
		// Earlier releases stored results in the clear, under names with no caller.
		isUnencrypted := !strings.Contains(entry.Name(), "-")
		switch {
		case err != nil:
		case isUnencrypted || f.timeLeft(file) <= 0:
			f.remove(file.Name())
		case !strings.HasPrefix(file.Name(), cachedir.PartialPrefix):
			kept = append(kept, file)
		}
	}
	slices.SortFunc(kept, func(a, b fs.FileInfo) int { return a.ModTime().Compare(b.ModTime()) })
	return kept
}

func (f *folder) remove(name string) {
	_ = os.Remove(f.files.Path(name)) // Another replica may have been first.
}
