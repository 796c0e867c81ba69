package files

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"hash"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
	"github.com/apishelf/apishelf/internal/text/textfile"
)

// longestName is what file systems allow for one part of a path, less room for a number.
const longestName = 240

// A Draft is a file that is being written under a temporary name. It must be closed.
type Draft struct {
	folders Folders
	caller  string
	root    *os.Root
	// name and temporary are paths within root.
	name, temporary string
	// mode is that of new folders. Files have it without the bits for execution.
	mode fs.FileMode

	file *os.File
	sum  hash.Hash
	size int64
}

// Saved describes a saved file. Its tags are the names to show.
type Saved struct {
	// File is an absolute path.
	File   string `json:"file"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// Create starts a file in the caller's folder. It fails if the name is taken or leads out of the folder, or if the
// folder cannot be written.
func (f Folders) Create(caller, name string) (*Draft, error) {
	dir := f.saveDir(caller)
	local, ok := textfile.Below(dir, name)
	if dir == "" || !ok || local == "." || !isFileName(name) {
		return nil, fmt.Errorf("%.80q is not a file's name within the download folder; pass one such as report.csv", name)
	}
	d := &Draft{folders: f, caller: caller, name: local, temporary: cachedir.PartialPrefix + rand.Text(), mode: 0o700, sum: sha256.New()}
	if f.Download != "" && caller == "" {
		d.mode = 0o777 // The user's umask decides.
	}
	if f.Download == "" {
		if err := f.cache().Create(); err != nil {
			return nil, err
		}
	}
	if err := os.MkdirAll(dir, d.mode); err != nil {
		return nil, err
	}
	if err := d.open(dir); err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func isFileName(name string) bool {
	parts := strings.Split(filepath.ToSlash(name), "/")
	isTooLong := func(part string) bool { return len(part) > longestName }
	return parts[len(parts)-1] != "" && !slices.ContainsFunc(parts, isTooLong) && !strings.ContainsFunc(name, unicode.IsControl)
}

func (d *Draft) open(dir string) (err error) {
	d.root, err = os.OpenRoot(dir)
	if err != nil {
		return err
	}
	switch _, err := d.root.Lstat(d.name); {
	case err == nil:
		return fmt.Errorf("%s exists, and no file is replaced; pass another name", d.Path())
	case !errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%w; pass another name", err)
	}
	d.file, err = d.create(d.temporary)
	return err
}

func (d *Draft) create(name string) (*os.File, error) {
	return d.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, d.mode&^0o111)
}

// Path returns the absolute path that was asked for.
func (d *Draft) Path() string { return filepath.Join(d.root.Name(), d.name) }

// Write adds to the file.
func (d *Draft) Write(p []byte) (int, error) {
	n, err := d.file.Write(p)
	d.sum.Write(p[:n])
	d.size += int64(n)
	return n, err
}

// Reset empties the file.
func (d *Draft) Reset() error {
	d.sum.Reset()
	d.size = 0
	_, err := d.file.Seek(0, io.SeekStart)
	return errors.Join(err, d.file.Truncate(0))
}

// Keep gives the file its name. If the name has been taken meanwhile, the file is saved as 2-NAME, since the
// API may not send the response again.
func (d *Draft) Keep() (Saved, error) {
	if err := errors.Join(d.file.Close(), d.root.MkdirAll(filepath.Dir(d.name), d.mode)); err != nil {
		return Saved{}, err
	}
	// A rename would replace a file, so the name is claimed first.
	name := d.name
	claimed, err := d.create(name)
	for n := 2; errors.Is(err, fs.ErrExist); n++ {
		name = filepath.Join(filepath.Dir(d.name), fmt.Sprint(n, "-", filepath.Base(d.name)))
		claimed, err = d.create(name)
	}
	if err != nil {
		return Saved{}, err
	}
	if err := errors.Join(claimed.Close(), d.root.Rename(d.temporary, name)); err != nil {
		_ = d.root.Remove(name)
		return Saved{}, err
	}
	path := filepath.Join(d.root.Name(), name)
	d.folders.Ledger.owners.Store(path, d.caller)
	if d.folders.Download == "" && d.folders.Ledger.trimming.isDueAfter(d.size) {
		trim(d.folders.cache().Path(""), path)
	}
	return Saved{path, d.size, hex.EncodeToString(d.sum.Sum(nil))}, nil
}

// Close removes the file unless it was kept. A nil Draft may be closed.
func (d *Draft) Close() {
	if d == nil || d.root == nil {
		return
	}
	// After Keep the first two fail, as they should.
	_ = d.file.Close()
	_ = d.root.Remove(d.temporary)
	_ = d.root.Close()
}
