// Package history is what can be done with stored runs besides following them: filtering, pinning,
// clearing out, comparing, and handing them over in a file.
package history

import (
	"errors"
	"maps"
	"strconv"
	"sync"
	"sync/atomic"

	"a2adesk/core/base/event"
	"a2adesk/core/base/kv"
	"a2adesk/core/run"
	"a2adesk/core/team"
)

// History is safe for concurrent use.
type History struct {
	runs     *run.Manager
	teams    *team.Manager
	pins     kv.Bucket
	settings kv.Records[Retention]
	events   *event.Bus

	// mu orders changes. Pinned is replaced whole, so that the window reads it without waiting for the disk.
	mu        sync.Mutex
	pinned    atomic.Pointer[map[run.ID]bool]
	retention atomic.Pointer[Retention]
}

// New reads the pins and the retention rule. Changed must not block.
func New(runs *run.Manager, teams *team.Manager, shelves func(name string) kv.Bucket) (*History, error) {
	h := &History{runs: runs, teams: teams, pins: shelves("pins"), settings: kv.Records[Retention]{Bucket: shelves("settings")}, events: runs.Client().Events}
	keys, pinsErr := h.pins.Keys("")
	pinned := map[run.ID]bool{}
	for _, key := range keys {
		id, _ := strconv.ParseUint(key, 10, 64) // We wrote it.
		pinned[run.ID(id)] = true
	}

	rule, _, err := h.settings.Load("retention")
	h.pinned.Store(&pinned)
	h.retention.Store(&rule)
	return h, errors.Join(pinsErr, err)
}

// Pinned reports whether a run is kept whatever is cleared out.
func (h *History) Pinned(id run.ID) bool { return (*h.pinned.Load())[id] }

// Pin pins a run, or unpins it.
func (h *History) Pin(id run.ID, pin bool) (err error) {
	h.mu.Lock()
	defer h.mu.Unlock()

	if pin {
		err = h.pins.Put(id.String(), []byte("true"))
	} else {
		err = h.pins.Delete(id.String())
	}

	if err == nil {
		pinned := maps.Clone(*h.pinned.Load())
		pinned[id] = pin
		h.pinned.Store(&pinned)
		h.events.Publish(Changed{})
	}

	return err
}

// Changed is published when the pins change.
type Changed struct{ event.Base }
