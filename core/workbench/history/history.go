// Package history works on stored runs: it filters, pins, deletes, compares, exports and imports them.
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

const (
	pinsBucket     = "pins"
	namesBucket    = "conversation-names"
	settingsBucket = "settings"
)

// History gives access to the stored runs. It is safe for concurrent use.
type History struct {
	runs     *run.Manager
	teams    *team.Manager
	pins     kv.Bucket
	settings kv.Records[Retention]
	names    names
	events   *event.Bus

	// mu serialises changes. The values below are replaced rather than modified, so that the window
	// can read them without waiting for the disk.
	mu        sync.Mutex
	pinned    atomic.Pointer[map[run.ID]bool]
	retention atomic.Pointer[Retention]
}

// PinsChanged is published when the pins change.
type PinsChanged struct{ event.Base }

// New loads the pins, the names and the retention rule. The History is usable even if that fails.
func New(runs *run.Manager, teams *team.Manager, bucket func(name string) kv.Bucket) (*History, error) {
	h := &History{
		runs:     runs,
		teams:    teams,
		pins:     bucket(pinsBucket),
		settings: kv.Records[Retention]{Bucket: bucket(settingsBucket)},
		names:    names{saved: kv.Records[string]{Bucket: bucket(namesBucket)}},
		events:   runs.Client().Events,
	}
	h.pinned.Store(&map[run.ID]bool{})
	h.retention.Store(&Retention{})
	h.names.byRun.Store(&map[run.ID]string{})
	runs.BeforeDelete = h.handOverNames

	return h, errors.Join(h.loadPins(), h.loadRetention(), h.names.load())
}

// Reload takes in what another process has written to a bucket, if that is one of the history's.
func (h *History) Reload(bucket string) error {
	h.mu.Lock()
	defer h.mu.Unlock()

	switch bucket {
	case pinsBucket:
		defer h.events.Publish(PinsChanged{})
		return h.loadPins()
	case namesBucket:
		defer h.events.Publish(ConversationRenamed{})
		return h.names.reload()
	case settingsBucket:
		return h.loadRetention()
	default:
		return nil
	}
}

func (h *History) loadPins() error {
	keys, err := h.pins.Keys("")
	if err != nil {
		return err
	}

	pinned := map[run.ID]bool{}
	for _, key := range keys {
		id, _ := strconv.ParseUint(key, 10, 64) // We wrote it.
		pinned[run.ID(id)] = true
	}

	h.pinned.Store(&pinned)
	return nil
}

// lockPins keeps every process from pinning a run, and brings the pins up to date.
func (h *History) lockPins() (unlock func(), err error) {
	h.mu.Lock()

	unlockBucket, err := kv.Lock(h.pins, h.loadPins)
	if err != nil {
		h.mu.Unlock()
		return nil, err
	}

	unlock = func() {
		unlockBucket()
		h.mu.Unlock()
	}

	return unlock, nil
}

// Pinned reports whether a run is pinned, which protects it from bulk deletion.
func (h *History) Pinned(id run.ID) bool {
	pinned := *h.pinned.Load()
	return pinned[id]
}

// Pin pins a run, or unpins it.
func (h *History) Pin(id run.ID, pin bool) error {
	unlock, err := h.lockPins()
	if err != nil {
		return err
	}
	defer unlock()

	if err := h.savePin(id, pin); err != nil {
		return err
	}

	pinned := maps.Clone(*h.pinned.Load())
	pinned[id] = pin
	h.pinned.Store(&pinned)

	h.events.Publish(PinsChanged{})
	return nil
}

func (h *History) savePin(id run.ID, pin bool) error {
	if pin {
		return h.pins.Put(id.String(), []byte("true"))
	}
	return h.pins.Delete(id.String())
}
