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
	// Time runs from the module's start, so waiting for a turn does not count.
	Time time.Duration
	// OutputMiB applies to stdout and to stderr, each by itself.
	OutputMiB int
}

// The bounds that cannot be adjusted.
const (
	maxMemoryMiB = 2048
	maxTime      = 24 * time.Hour
	maxAtOnce    = 8
	maxTable     = 1 << 20
	pageBytes    = 64 << 10
)

var moduleFile = limit.Size{What: "a WASM module", Bytes: 64 << 20}

// settled fills in the defaults, and refuses nonsense.
func (l Limits) settled() (Limits, error) {
	maxOutputMiB := limit.Attachment.Bytes >> 20 // As base64, it must still fit in a frame.
	switch {
	case l.MemoryMiB < 0 || l.MemoryMiB > maxMemoryMiB:
		return l, fault.New(fault.Usage, "The memory limit must be from 1 to %d MiB, not %d", maxMemoryMiB, l.MemoryMiB)
	case l.Time != 0 && l.Time < time.Millisecond || l.Time > maxTime:
		return l, fault.New(fault.Usage, "The time limit must be from 1 ms to %.0f hours, not %v", maxTime.Hours(), l.Time)
	case l.OutputMiB < 0 || l.OutputMiB > maxOutputMiB:
		return l, fault.New(fault.Usage, "The output limit must be from 1 to %d MiB, not %d", maxOutputMiB, l.OutputMiB)
	}

	return Limits{MemoryMiB: cmp.Or(l.MemoryMiB, 64), Time: cmp.Or(l.Time, 5*time.Second), OutputMiB: cmp.Or(l.OutputMiB, 4)}, nil
}

func (l Limits) memoryBytes() uint64 { return uint64(l.MemoryMiB) << 20 }

// atOnce is how many tasks may run together. Large ones run fewer at a time, to share maxMemoryMiB.
func (l Limits) atOnce() int { return min(maxAtOnce, maxMemoryMiB/l.MemoryMiB) }

func passed(name string, amount float64, unit string) error {
	return fault.New(fault.Stopped, "The module passed its %s limit of %g %s, and was stopped.", name, amount, unit)
}
