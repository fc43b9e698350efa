package collector

import (
	"runtime"
	"runtime/metrics"
	"testing"
	"time"
)

func TestALargeTextDoesNotDoubleTheHeap(t *testing.T) {
	t.Setenv("GOGC", "")
	Start()
	defer Busy()()

	text := make([]byte, 200<<20)
	setting := []metrics.Sample{{Name: "/gc/gogc:percent"}}
	for range 1000 {
		runtime.GC()
		time.Sleep(5 * time.Millisecond)

		metrics.Read(setting)
		if setting[0].Value.Uint64() == minPercent {
			runtime.KeepAlive(text)
			return
		}
	}

	t.Errorf("the heap may still grow by %d%%", setting[0].Value.Uint64())
}

func TestAHeapOfPointersIsNotCollectedMoreOften(t *testing.T) {
	const heap = 100 << 20
	if usual, busy := percentFor(heap, heap, false), percentFor(heap, heap, true); usual != 100 || busy != 400 {
		t.Errorf("got %d%% and %d%%", usual, busy)
	}
}
