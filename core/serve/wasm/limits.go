package wasm

import (
	"cmp"
	"time"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/limit"
)

// Limits bound each task. A zero field means the default: 64 MiB of memory, 5 s, and 4 MiB of output.
type Limits struct {
	MemoryMiB int
	// Time is measured from the module's start, so time spent queued behind other tasks does not count.
	Time time.Duration
	// OutputMiB applies to stdout and to stderr separately.
	OutputMiB int
}

const (
	defaultMemoryMiB = 64
	defaultTime      = 5 * time.Second
	defaultOutputMiB = 4
)

// The bounds that the user cannot change.
const (
	maxMemoryMiB     = 2048
	maxTime          = 24 * time.Hour
	maxParallelTasks = 8
	maxTableEntries  = 1 << 20
)

// pageBytes is the size of a page of WebAssembly memory.
const pageBytes = 64 << 10

var moduleFileLimit = limit.Size{What: "a WASM module", Bytes: 64 << 20}

func (l Limits) validate() error {
	if l.MemoryMiB < 0 || l.MemoryMiB > maxMemoryMiB {
		return fault.New(fault.Usage, "The memory limit must be from 1 to %d MiB, not %d", maxMemoryMiB, l.MemoryMiB)
	}

	tooShort := l.Time != 0 && l.Time < time.Millisecond
	if tooShort || l.Time > maxTime {
		return fault.New(fault.Usage, "The time limit must be from 1 ms to %.0f hours, not %v", maxTime.Hours(), l.Time)
	}

	maxOutputMiB := limit.Attachment.Bytes >> 20 // As base64, the output must still fit in a frame.
	if l.OutputMiB < 0 || l.OutputMiB > maxOutputMiB {
		return fault.New(fault.Usage, "The output limit must be from 1 to %d MiB, not %d", maxOutputMiB, l.OutputMiB)
	}
	return nil
}

func (l Limits) withDefaults() Limits {
	return Limits{
		MemoryMiB: cmp.Or(l.MemoryMiB, defaultMemoryMiB),
		Time:      cmp.Or(l.Time, defaultTime),
		OutputMiB: cmp.Or(l.OutputMiB, defaultOutputMiB),
	}
}

func (l Limits) memoryBytes() uint64 { return uint64(l.MemoryMiB) << 20 }

func (l Limits) outputBytes() int { return l.OutputMiB << 20 }

// parallelTasks returns how many tasks may run at once. Together they may use no more than maxMemoryMiB.
func (l Limits) parallelTasks() int {
	return min(maxParallelTasks, maxMemoryMiB/l.MemoryMiB)
}

func limitExceeded(name string, amount float64, unit string) error {
	return fault.New(fault.Stopped, "The module passed its %s limit of %g %s, and was stopped.", name, amount, unit)
}
