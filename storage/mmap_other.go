//go:build !windows

package storage

import (
	"math"
	"syscall"
)

// initialMmapSize is large, which spares a growing file from being remapped, as that has to wait for every reader.
// But if the address space is limited, the map takes only what the file needs, and leaves the rest to the heap.
func initialMmapSize() int {
	var addressSpace syscall.Rlimit
	err := syscall.Getrlimit(syscall.RLIMIT_AS, &addressSpace)

	// Each system has its own number for "unlimited", and none is below this.
	if err != nil || addressSpace.Cur < math.MaxInt64 {
		return 0
	}

	return 1 << 30
}
