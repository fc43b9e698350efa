package storage

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/testkit/agenttest"
)

func TestASlowDiskSlowsTheReader(t *testing.T) {
	const frames, size = 1000, 64 << 10
	agent := agenttest.Start(t, "", func(_ agenttest.Request, reply agenttest.Reply) {
		status := agenttest.Status("WORKING", agenttest.TextParts(strings.Repeat("x", size)))
		for range frames - 1 {
			reply.Stream(status)
		}
		reply.Stream(agenttest.Status("COMPLETED", ""))
	})

	s := open(t, t.TempDir())
	c := client.New("test")
	defer s.Close()
	defer c.Close()

	runs, err := run.NewManager(c, s)
	must(t, err)
	defer runs.Close()

	s.owner.Load().db.writeMu.Lock() // The disk takes as long as we like.
	r := runs.Start(setupAt(agent.URL), say("go"), nil)
	for before := int64(-1); before < maxQueueBytes/2 || r.Snapshot().Bytes > before; time.Sleep(100 * time.Millisecond) {
		before = r.Snapshot().Bytes
	}

	held := r.Snapshot().Bytes
	s.owner.Load().db.writeMu.Unlock()

	<-r.Done()
	s.queue.flush()
	// One queue's worth may be in the writer's hands, and another waiting.
	if stored, _ := s.Runs(); held > 3*maxQueueBytes || stored[0].Events != frames || stored[0].State.Task() != protocol.Completed {
		t.Errorf("held %d bytes, and stored %+v", held, stored)
	}
}

func TestATrickleTakesAtMostHalfItsBytes(t *testing.T) {
	const format = `{"statusUpdate":{"taskId":%q,"contextId":%q,` +
		`"status":{"state":"TASK_STATE_WORKING","timestamp":"2026-01-02T10:%02d:%02d.%03dZ",` +
		`"message":{"messageId":%q,"role":"ROLE_AGENT","parts":[{"text":"step %d"}]}}}}`

	s := open(t, t.TempDir())
	raw := 0
	defer s.Close()

	s.owner.Load().db.db.NoSync = true
	task := uuid.NewString()
	context := uuid.NewString()
	setup := new(run.Setup)
	for n := range 3000 {
		entry := frame(fmt.Sprintf(format, task, context, n/60, n%60, n*7%1000, uuid.NewString(), n))
		entry.At = time.Duration(n) * 1001 * time.Millisecond
		raw += len(entry.Raw)
		s.commit([]run.Batch{{
			Summary: run.Summary{ID: 1, Entries: n + 1},
			Setup:   setup,
			Entries: []timeline.Entry{entry},
			Done:    func(err error) { must(t, err) },
		}})
		setup = nil
	}

	total, _ := s.Size()
	t.Logf("%d bytes take %d", raw, total)
	if total > int64(raw/2) || len(entriesOf(t, s, 1)) != 3000 {
		t.Error("that is more than half")
	}
}
