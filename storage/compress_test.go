package storage

import (
	"runtime"
	"strings"
	"testing"

	"a2adesk/core/base/limit"
)

func TestALargeTextIsDecompressedWithoutBeingMoved(t *testing.T) {
	pieces := []string{"head", strings.Repeat("0123456789abcde ", limit.Frame.Bytes/16), "", "tail"}
	compressed := compress(pieces)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	plain, err := decompress(compressed, nil)
	runtime.ReadMemStats(&after)
	// Moving it for each piece would take hundreds of times its size.
	allocated := after.TotalAlloc - before.TotalAlloc
	if allocated > 4*uint64(len(plain)) || err != nil || string(plain) != strings.Join(pieces, "") {
		t.Errorf("%d bytes took %d, %v", len(plain), allocated, err)
	}
}
