package standings

import (
	"crypto/sha256"
	"fmt"
	"sync"

	"a2adesk/core/base/event"
	"a2adesk/core/base/kv"
	"a2adesk/core/check"
	"a2adesk/core/workbench/workspace"
)

// Bucket is the bucket that a Board uses.
const Bucket = "standings"

// Changed is published when this process has changed a standing.
type Changed struct{ event.Base }

// Board stores the standings of each workspace. It is safe for concurrent use, by several processes too.
type Board struct {
	records kv.Records[Standing]
	events  *event.Bus
	// mu keeps two checks of one agent from losing each other's results.
	mu sync.Mutex
}

// NewBoard reads nothing until it is asked.
func NewBoard(bucket kv.Bucket, events *event.Bus) *Board {
	return &Board{records: kv.Records[Standing]{Bucket: bucket}, events: events}
}

func keyOf(folder workspace.Folder, agent Agent) string {
	sum := sha256.Sum256([]byte(agent.Environment + "\n" + agent.Mention))
	return fmt.Sprintf("%s%x", folder.Key(), sum[:12])
}

// Record adds a check to an agent's standing. One that was stopped is left out.
func (b *Board) Record(folder workspace.Folder, agent Agent, report check.Report) error {
	if report.Stopped {
		return nil
	}

	defer b.events.Publish(Changed{})

	b.mu.Lock()
	defer b.mu.Unlock()

	unlock, err := kv.Lock(b.records.Bucket, func() error { return nil }) // There is no copy in memory to reload.
	if err != nil {
		return err
	}
	defer unlock()

	key := keyOf(folder, agent)
	standing, _, err := b.records.Load(key)
	if err != nil {
		return err
	}

	standing.Agent = agent
	return b.records.Save(key, standing.With(&report))
}

// All returns a workspace's standings, in every environment.
func (b *Board) All(folder workspace.Folder) ([]Standing, error) { return b.records.All(folder.Key()) }

// Forget deletes an agent's standing.
func (b *Board) Forget(folder workspace.Folder, agent Agent) error {
	defer b.events.Publish(Changed{})

	return b.records.Delete(keyOf(folder, agent))
}
