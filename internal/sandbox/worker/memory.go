package worker

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"syscall"
	"time"
)

const (
	// memoryExitCode tells the parent that a job passed its memory limit.
	memoryExitCode = 77
	// watchInterval is short enough that a job can fill only some megabytes between two looks.
	watchInterval = 4 * time.Millisecond
	// restTime is how long a worker is idle before it gives its free memory back.
	restTime = 2 * time.Second
	// garbageToCollect is the least garbage that is collected between two jobs. Nearly nothing is live then,
	// so that is when a collection is cheapest.
	garbageToCollect = 8 << 20
	// runtimeNeeds is the memory that Go's runtime takes for itself over time. It does not count against a job.
	runtimeNeeds = 8 << 20
)

// A memoryWatch ends the process when a job has added too much to it. The limits of the operating
// systems would not do: macOS ignores them, and on Linux they count address space that Go never gives back.
type memoryWatch struct {
	// ballast is never written to, so it takes no real memory. It makes the collector start later.
	ballast []byte
	// idle is what the process holds with no job.
	idle int64

	mu     sync.Mutex
	timer  *time.Timer
	limit  int64
	isBusy bool
	// isWaiting says that the job is waiting for its parent, and isPaused that the timer has stopped because of that.
	isWaiting, isPaused bool
	samples             []metrics.Sample
}

func newMemoryWatch(headroom int) *memoryWatch {
	w := &memoryWatch{ballast: make([]byte, headroom), samples: []metrics.Sample{
		{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/objects:bytes"},
	}}
	held, _ := w.measure()
	w.idle = held + runtimeNeeds
	w.timer = time.AfterFunc(restTime, w.look)
	return w
}

// measure returns the bytes that the process holds beyond its idle state, and those in its objects.
func (w *memoryWatch) measure() (held, objects int64) {
	metrics.Read(w.samples)
	held = int64(w.samples[0].Value.Uint64()-w.samples[1].Value.Uint64()) - w.idle
	return held, int64(w.samples[2].Value.Uint64()) - int64(len(w.ballast))
}

func (w *memoryWatch) begin(limit int64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if limit != w.limit {
		// The collector works harder from here on, so that garbage alone does not end a job.
		debug.SetMemoryLimit(w.idle + limit*3/4)
		w.limit = limit
	}
	if held, _ := w.measure(); held > limit/2 {
		debug.FreeOSMemory() // What an earlier job left must not count against this one.
	}
	w.isBusy = true
	w.timer.Reset(watchInterval)
}

func (w *memoryWatch) end() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.isBusy = false
	w.timer.Reset(restTime)
	if _, objects := w.measure(); objects > garbageToCollect {
		runtime.GC()
	}
}

// setWaiting saves the CPU time of watching a job that cannot grow, such as a script that waits for a slow API.
func (w *memoryWatch) setWaiting(isWaiting bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.isWaiting = isWaiting
	if w.isPaused {
		w.isPaused = false
		w.timer.Reset(watchInterval)
	}
}

func (w *memoryWatch) look() {
	w.mu.Lock()
	defer w.mu.Unlock()
	switch held, _ := w.measure(); {
	case !w.isBusy:
		debug.FreeOSMemory()
	case held > w.limit:
		syscall.Exit(memoryExitCode)
	case w.isWaiting:
		w.isPaused = true
	default:
		w.timer.Reset(watchInterval)
	}
}
