package storage

import (
	"runtime"
	"strings"
	"testing"

	"a2adesk/core/base/limit"
)

func TestALargeTextIsUnpackedWithoutBeingMoved(t *testing.T) {
	pieces := []string{"head", strings.Repeat("0123456789abcde ", limit.Frame.Bytes/16), "", "tail"}
	packed := pack(pieces)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	plain, err := unpack(packed, nil)
	runtime.ReadMemStats(&after)
	// Moving it for each piece would take hundreds of times its size.
	if allocated := after.TotalAlloc - before.TotalAlloc; allocated > 4*uint64(len(plain)) || err != nil || string(plain) != strings.Join(pieces, "") {
		t.Errorf("%d bytes took %d, %v", len(plain), allocated, err)
	}
}
