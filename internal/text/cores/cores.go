// Package cores spreads work over the processor's cores.
package cores

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Each calls work with every number below count, concurrently.
func Each(count int, work func(i int)) {
	EachWith(count, func() func(int) { return work })
}

// EachWith is [Each] for work with a state of its own, which newWorker makes once for each core. If the work
// panics, so does the caller, who may be able to recover.
func EachWith(count int, newWorker func() (work func(i int))) {
	if count == 1 {
		newWorker()(0)
		return
	}
	var next atomic.Int64
	var failure atomic.Pointer[any]
	var workers sync.WaitGroup
	cores := min(runtime.GOMAXPROCS(0), count)
	// Neighbours go to one core, or the cores would contend for the memory that they write.
	batch := max(count/(32*max(cores, 1)), 1)
	for range cores {
		workers.Go(func() {
			defer func() {
				if cause := recover(); cause != nil {
					failure.Store(&cause)
				}
			}()
			work := newWorker()
			for end := 0; end < count; {
				end = int(next.Add(int64(batch)))
				for i := end - batch; i < min(end, count); i++ {
					work(i)
				}
			}
		})
	}
	workers.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
}
