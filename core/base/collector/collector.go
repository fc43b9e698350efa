// Package collector sets how often the garbage collector runs.
//
// By default the heap may grow by as much as is live, so each large text counts twice. But a collection takes time
// only for the part of the heap that has pointers, and a text has none. So here the heap grows mostly by that part.
package collector

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// How much the heap may grow between collections, in percent.
const (
	// minPercent is of all that is live. The others are of the part that has pointers.
	minPercent   = 20
	usualPercent = 100
	busyPercent  = 400
)

// The least growth in bytes, which keeps a small heap from being collected every few milliseconds.
const (
	usualMinGrowth = 4 << 20
	busyMinGrowth  = 28 << 20
	// churnMinGrowth applies however small the heap is.
	churnMinGrowth = 96 << 20
)

var busyCallers, churningCallers atomic.Int32

// Start sets the collector's pace after each collection, for the rest of the process. GOGC overrides it.
func Start() {
	if os.Getenv("GOGC") == "" {
		afterNextCollection()
	}
}

// Busy makes collections rarer until done is called, for work that makes garbage quickly.
func Busy() (done func()) {
	busyCallers.Add(1)
	return func() { busyCallers.Add(-1) }
}

// Churning is like Busy, for work that makes hundreds of megabytes of garbage a second.
func Churning() (done func()) {
	churningCallers.Add(1)
	return func() { churningCallers.Add(-1) }
}

// sentinel is garbage from the start. Its pointer keeps it from sharing a block with something that is not.
type sentinel struct{ _ *int }

func afterNextCollection() {
	runtime.AddCleanup(new(sentinel), func(struct{}) {
		samples := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/scan/heap:bytes"}}
		metrics.Read(samples)

		live := samples[0].Value.Uint64()
		percent := percentFor(live, samples[1].Value.Uint64(), busyCallers.Load() > 0)
		if churningCallers.Load() > 0 {
			percent = max(percent, int(100*churnMinGrowth/max(live, usualMinGrowth)))
		}

		debug.SetGCPercent(percent)
		afterNextCollection()
	}, struct{}{})
}

// percentFor returns the collector's setting for a live heap, of which some bytes have pointers.
func percentFor(live, withPointers uint64, isBusy bool) int {
	percent := uint64(usualPercent)
	minGrowth := uint64(usualMinGrowth)
	if isBusy {
		percent = busyPercent
		minGrowth = busyMinGrowth
	}

	growth := max(withPointers*percent/100, minGrowth)
	return int(min(max(100*growth/max(live, 1), minPercent), percent))
}
