package mcpserver

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

const (
	// baseHeadroom is the garbage that may gather between two collections.
	baseHeadroom = 16 << 20
	// Each collection scans every stack, so a busy HTTP server gets more room.
	headroomPerGoroutine = 128 << 10
	maxHeadroom          = 48 << 20
	// runtimeMinHeap is the heap below which the runtime, at GOGC=100, never
	// collects. It scales with GOGC.
	runtimeMinHeap = 4 << 20
)

// PaceGC makes the garbage collector run less often while the heap is small.
// A call leaves some hundred kilobytes of garbage, so at the default pace an
// otherwise empty server collects every few calls. A large heap keeps the
// default pace, GOMEMLIMIT still binds, and with GOGC set nothing changes.
//
// It affects the whole process: call it once, from a program, not a library.
func PaceGC() {
	if os.Getenv("GOGC") == "" {
		paceAfterNextGC(100)
	}
}

func paceAfterNextGC(current int) {
	// The sentinel holds a pointer so that it gets an allocation of its own.
	runtime.AddCleanup(new(*byte), func(current int) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		next := gcPercent(live[0].Value.Uint64(), runtime.NumGoroutine())
		if next != current {
			debug.SetGCPercent(next)
		}
		paceAfterNextGC(next)
	}, current)
}

// gcPercent is the GOGC value that leaves the headroom above a live heap.
func gcPercent(live uint64, goroutines int) int {
	headroom := min(baseHeadroom+uint64(goroutines)*headroomPerGoroutine, maxHeadroom)
	percent := int(100 * headroom / max(live, runtimeMinHeap))
	// Setting the value stops the world, so it moves in steps.
	return max(100, percent-percent%50)
}
