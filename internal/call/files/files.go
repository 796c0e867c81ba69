// Package files decides which files a call may write and read: it saves responses without replacing anything,
// opens files for uploads, and keeps each caller away from the files of the others.
package files

import (
	"crypto/rand"
	"path/filepath"
	"strings"
	"sync"

	"github.com/apishelf/apishelf/internal/fetch/cachedir"
)

// The folder of a caller is named by callerPrefix and callerDigits of a digest.
const (
	callerPrefix = "caller-"
	callerDigits = 24
)

// Folders are the places of one API's files. Each is an absolute path, or empty.
type Folders struct {
	// Upload holds files that any caller may send.
	Upload string
	// Download is the user's folder for saved files. A caller who has a name gets a folder of its own in it.
	Download string
	// Cache is the cache's folder, which takes saved files if there is no Download.
	Cache string
	// Ledger is required.
	Ledger *Ledger
}

// A Ledger remembers who has saved which file, for all the APIs of a server. The zero value is empty.
type Ledger struct {
	// owners maps a file's path to its caller.
	owners sync.Map

	once sync.Once
	// folder is this server's own random folder in the cache, so that it can reuse a file name of an earlier run.
	folder string

	trimming trimSchedule
}

// CanSave reports whether there is a folder to save in.
func (f Folders) CanSave() bool { return f.Download != "" || f.Cache != "" }

// CanOpen reports whether there can be a file to upload.
func (f Folders) CanOpen() bool { return f.Upload != "" || f.CanSave() }

func (f Folders) cache() cachedir.Store { return cachedir.NewStore(f.Cache, "saved") }

// saveDir returns the folder in which a caller's files are saved, or "".
func (f Folders) saveDir(caller string) string {
	switch {
	case f.Download != "":
		return filepath.Join(f.Download, folderOf(caller))
	case f.Cache != "":
		f.Ledger.once.Do(func() { f.Ledger.folder = strings.ToLower(rand.Text()[:8]) })
		return filepath.Join(f.cache().Path(f.Ledger.folder), folderOf(caller))
	default:
		return ""
	}
}

// folderOf is empty for the local user, who has no name.
func folderOf(caller string) string {
	if caller == "" {
		return ""
	}
	return callerPrefix + cachedir.FileName(caller)[:callerDigits]
}
