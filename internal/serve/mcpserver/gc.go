package mcpserver

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

const (
	// firstHeadroom doubles with each collection. Starting small lets a server
	// reuse the garbage of its start-up, so that an idle one stays lean.
	firstHeadroom = 1 << 20
	// minPercent keeps a large heap from being collected over and over meanwhile.
	minPercent = 20
	// baseHeadroom is the garbage that may gather between two collections.
	baseHeadroom = 16 << 20
	// runtimeMinHeap is the heap below which the runtime, at GOGC=100, never
	// collects. It scales with GOGC.
	runtimeMinHeap = 4 << 20
)

// PaceGC makes the garbage collector run less often, after the start, while the heap is small.
// A call leaves tens of kilobytes of garbage, so at the default pace an
// otherwise empty server is for ever collecting. A large heap keeps the
// default pace, GOMEMLIMIT still binds, and with GOGC set nothing changes.
//
// It affects the whole process, so call it from a program, not a library. Only the first call counts. A process
// that ends after one answer is never idle, and gets the whole headroom at once.
func PaceGC(endsSoon bool) {
	ramp := uint64(firstHeadroom)
	if endsSoon {
		ramp = baseHeadroom
	}
	if os.Getenv("GOGC") == "" {
		pacing.Do(func() { pace(100, ramp) })
	}
}

var pacing sync.Once

// pace sets GOGC now and after each collection. Until ramp has doubled to baseHeadroom, it is the headroom.
func pace(current int, ramp uint64) {
	samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(samples)
	live := samples[0].Value.Uint64()
	next := gcPercent(live)
	if ramp < baseHeadroom {
		next = max(minPercent, percentFor(ramp, live))
		ramp *= 2
	}
	if next != current {
		debug.SetGCPercent(next)
	}
	// The sentinel holds a pointer so that it gets an allocation of its own.
	runtime.AddCleanup(new(*byte), func(current int) { pace(current, ramp) }, next)
}

func percentFor(headroom, live uint64) int { return int(100 * headroom / max(live, runtimeMinHeap)) }

// gcPercent is the GOGC value that leaves the headroom above a live heap.
func gcPercent(live uint64) int {
	percent := percentFor(baseHeadroom, live)
	// Setting the value stops the world, so it moves in steps.
	return max(100, percent-percent%50)
}
