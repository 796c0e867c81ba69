package cachedir

import (
	"bufio"
	"crypto/cipher"
	"fmt"
	"io"
	"log/slog"
	"os"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/apishelf/apishelf/internal/fetch/seal"
	"github.com/apishelf/apishelf/internal/fetch/stamp"
	"github.com/apishelf/apishelf/internal/text/indexfile"
)

const (
	// A server writes once it has been idle at quietChecks checks in a row, or after longestDelay.
	checkInterval = 40 * time.Millisecond
	quietChecks   = 4
	longestDelay  = 20 * time.Second
)

var indexBounds = Bounds{Entries: 400, Bytes: 2 << 30, Age: 30 * 24 * time.Hour}

// Indexes is the [indexfile.Folder] in the cache.
//
// Each block is encrypted with a key made of the file's version and this build of the program. That one step detects
// a damaged block and an outdated file. It also hides a spec that is behind a login, whose version holds the credentials
// or a hash of its content.
type Indexes struct {
	store  Store
	build  string
	log    *slog.Logger
	lost   chan struct{}
	losses atomic.Int64
	// hurry is closed when writing need not wait any longer.
	hurry     chan struct{}
	hurryOnce sync.Once
	// writing lets one file be written at a time.
	writing sync.Mutex
	// unsaved counts the files that are yet to be written. A WaitGroup would not allow adding to it during a wait.
	unsaved      int
	savedChanged *sync.Cond
}

// NewIndexes returns the indexes of the cache in cacheDir. It returns nil if that is "", or if the program cannot
// tell its own build from another.
func NewIndexes(cacheDir string, log *slog.Logger) *Indexes {
	program, _ := os.Executable()
	info, err := os.Stat(program)
	if cacheDir == "" || err != nil {
		return nil
	}
	return &Indexes{
		store: NewStore(cacheDir, "indexes"), build: fmt.Sprint(stamp.Of(info)), log: log,
		lost: make(chan struct{}, 1), hurry: make(chan struct{}), savedChanged: sync.NewCond(new(sync.Mutex)),
	}
}

// Slot returns the place for what is built from one version of an input. It keeps nothing if x is nil.
func (x *Indexes) Slot(name, version string) indexfile.Slot {
	if x == nil {
		return indexfile.Slot{}
	}
	return indexfile.Slot{Folder: x, Name: name, Version: version}
}

func (x *Indexes) cipher(name, version string) cipher.AEAD {
	return seal.Cipher(fmt.Sprintf("index %s %q %s", x.build, name, version))
}

// Open implements [indexfile.Folder]. The file stays open while it is in use, so deleting or replacing it does no harm.
func (x *Indexes) Open(name, version string) (io.ReaderAt, int64, bool) {
	file, err := os.OpenInRoot(x.store.dir, FileName(name)) // Unlike os.Open, this lets Windows delete the file.
	if err != nil {
		return nil, 0, false
	}
	size, _ := file.Seek(0, io.SeekEnd)
	x.store.Touch(FileName(name))
	blocks := (size + sealedBlockSize - 1) / sealedBlockSize
	return sealedFile{file, x.cipher(name, version)}, size - blocks*sealBytes, true
}

// Save implements [indexfile.Folder].
func (x *Indexes) Save(name, version string, write func(io.Writer) error) {
	x.countUnsaved(1)
	deadline := time.Now().Add(longestDelay)
	go func() {
		defer x.countUnsaved(-1)
		x.writing.Lock()
		defer x.writing.Unlock()
		x.awaitQuiet(deadline)
		err := x.store.WriteWith(FileName(name), func(w io.Writer) error {
			sealed := &sealedWriter{out: bufio.NewWriterSize(w, 64*indexfile.BlockSize), cipher: x.cipher(name, version)}
			if err := write(sealed); err != nil {
				return err
			}
			return sealed.finish()
		})
		if err != nil {
			x.log.Debug("cannot keep an index", "error", err)
		}
		x.store.Trim(indexBounds)
	}()
}

// awaitQuiet waits until the process has nothing else to do, so that writing slows no answer.
func (x *Indexes) awaitQuiet(deadline time.Time) {
	busy := []metrics.Sample{{Name: "/sched/goroutines/running:goroutines"}, {Name: "/sched/goroutines/runnable:goroutines"}}
	for quiet := 0; quiet < quietChecks && time.Now().Before(deadline); {
		select {
		case <-x.hurry:
			return
		case <-time.After(checkInterval):
		}
		metrics.Read(busy)
		quiet++
		if busy[0].Value.Uint64()+busy[1].Value.Uint64() > 1 { // This goroutine is one.
			quiet = 0
		}
	}
}

func (x *Indexes) countUnsaved(change int) {
	x.savedChanged.L.Lock()
	defer x.savedChanged.L.Unlock()
	x.unsaved += change
	x.savedChanged.Broadcast()
}

// Lose implements [indexfile.Folder].
func (x *Indexes) Lose(name string) {
	_ = os.Remove(x.store.Path(FileName(name)))
	x.losses.Add(1)
	select {
	case x.lost <- struct{}{}:
	default:
	}
}

// Lost returns a channel that says when a value in use can no longer be read, so that its input must be loaded again.
func (x *Indexes) Lost() <-chan struct{} {
	if x == nil {
		return nil
	}
	return x.lost
}

// Losses counts the times that Lost has had something to say.
func (x *Indexes) Losses() int64 {
	if x == nil {
		return 0
	}
	return x.losses.Load()
}

// Flush writes what is yet to be saved, and waits for that. Later files are written without delay.
func (x *Indexes) Flush() {
	if x == nil {
		return
	}
	x.hurryOnce.Do(func() { close(x.hurry) })
	x.savedChanged.L.Lock()
	defer x.savedChanged.L.Unlock()
	for x.unsaved > 0 {
		x.savedChanged.Wait()
	}
}
