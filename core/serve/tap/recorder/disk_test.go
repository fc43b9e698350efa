package recorder_test

import (
	"fmt"
	"net/http"
	"strings"
	"syscall"
	"testing"

	"a2adesk/core/run"
	"a2adesk/core/run/trace"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/teamtest"
)

// fillDisk returns once the recorder has found that it cannot write.
func (d *desk) fillDisk() {
	d.disk.fail(syscall.ENOSPC)
	d.begin(message(protocol.Send, "", "First")).gets(task("first", "COMPLETED", "Kept")).ends()

	teamtest.Eventually(d, "the write has failed", func() bool { return d.recorder.Counts().Fault != nil })
}

func TestAFullDiskLeavesHolesThatAreMarkedOnceThereIsRoom(t *testing.T) {
	d := newDesk(t)
	d.fillDisk()

	stream := d.begin(message(protocol.Stream, "", "Second")).gets(task("t", "WORKING", ""))

	// The queue counts each of these, though they share their memory.
	large := chunk("t", strings.Repeat("x", 1<<20), false)
	for d.recorder.Counts().Missed == 0 {
		stream.getsRaw(large)
	}
	stream.gets(status("t", "COMPLETED")).ends()

	for range 3 {
		d.begin(message(protocol.Send, "", "Missed")).gets(task("u", "COMPLETED", "Lost")).ends()
	}

	counts := d.recorder.Counts()
	expect(t, "calls", counts.Calls, 5)
	expect(t, "missed", counts.Missed, 4)
	expectIn(t, counts.Fault.Message, "no space left")

	d.disk.fail(nil)

	all := d.stored()
	expect(t, "runs", len(all), 3)
	expect(t, "the first", outcome(all[0]), "completed Kept")
	expect(t, "the stream", all[1].Snapshot().State, "interrupted")
	expect(t, "the stream's holes", strings.Count(d.rows(all[1]), "gap: A part of the answer is missing"), 1)
	expect(t, "the mark", all[2].Title(), "Not recorded: 3 calls")
	expect(t, "its state", outcome(all[2]), "error")
	expectIn(t, d.rows(all[2]), "no space left")
}

func TestWhatCannotBeWrittenBeforeTheTapStopsIsCountedAsMissed(t *testing.T) {
	d := newDesk(t)
	d.fillDisk()
	d.begin(message(protocol.Send, "", "Second")).gets(task("t", "COMPLETED", "Lost")).ends()

	d.recorder.Close()
	expect(t, "missed", d.recorder.Counts().Missed, 2)
}

func TestOlderRunsLeaveMemoryAndStayReachable(t *testing.T) {
	const (
		listed  = 40
		count   = 1200
		traceID = "0af7651916cd43dd8448eb211c80319c"
	)

	d := newDesk(t)
	d.runs.MaxListedTapped = listed

	for i := range count {
		sent := message(protocol.Send, "", fmt.Sprint("Call ", i))
		if i%400 == 3 {
			sent.header = http.Header{"Traceparent": {"00-" + traceID + "-b7ad6b716920333" + fmt.Sprint(i/400) + "-01"}}
		}
		d.begin(sent).gets(task(fmt.Sprint("t", i), "COMPLETED", "Room")).ends()
	}

	d.recorder.Close()
	_, inMemory := d.runs.List(0, nil)
	expect(t, "too many are in memory", inMemory > 2*listed, false)

	d.restart()
	d.runs.MaxListedTapped = listed
	_, inMemory = d.runs.List(0, nil)
	expect(t, "in memory at the start", inMemory, 0)

	ids, err := d.runs.AllIDs(nil)
	expect(t, "all ids", fmt.Sprint(len(ids), ids[0], ids[count-1], err), fmt.Sprint(count, count, 1, nil))
	expect(t, "the oldest", d.open(1).Title(), "Call 0")

	traces, err := trace.ListAll(d.runs, trace.Filter{Limit: 100})
	expect(t, "traces", fmt.Sprint(len(traces), traces[99].Calls[0].Run, err), fmt.Sprint(100, count-99, nil))

	traces, _ = trace.ListAll(d.runs, trace.Filter{})
	expect(t, "all traces", len(traces), count)

	for wanted, calls := range map[string]int{traceID[:8]: 3, "404": 3, "2": 1, string(traces[count-1].ID): 1} {
		found, err := trace.Find(d.runs, wanted)
		if err != nil || len(found.Calls) != calls {
			t.Errorf("%s: got %+v: %v", wanted, found, err)
		}
	}

	d.begin(about(protocol.GetTask, "t1")).gets(task("t1", "COMPLETED", "Room")).ends()
	d.recorder.Close()
	expect(t, "exchanges of an old run", d.open(2).Snapshot().Exchanges, 2)

	expect(t, "error", d.runs.Delete(1, 2), nil)
	_, exists := d.runs.Get(run.ID(1))
	total, _ := d.runs.Count()
	expect(t, "after a deletion", fmt.Sprint(exists, total), fmt.Sprint(false, count-2))
}
