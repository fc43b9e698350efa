package workbench

// Of the processes that share a store, only the one that holds a tap's claim runs it or writes its record.

import (
	"slices"
	"time"

	"a2adesk/core/base/fault"
)

// countsInterval is how often a tap's counts are stored for other processes to show.
const countsInterval = time.Second

var (
	errTapElsewhere = fault.New(fault.Usage, "Another A2A Desk window or command is running this tap").
			WithHint("Stop it or change it there.")
	errNoTap = fault.New(fault.Usage, "The tap has been deleted")
)

func tapClaim(id string) string { return "tap-" + id }

func (t *Taps) isClosed() bool {
	select {
	case <-t.closed:
		return true
	default:
		return false
	}
}

// lock keeps other goroutines from changing any tap, and other processes from changing one.
func (t *Taps) lock(id string) (unlock func(), err error) {
	t.changeMu.Lock()

	if t.isClosed() {
		t.changeMu.Unlock()
		return nil, fault.New(fault.Stopped, "The taps have been stopped")
	}

	release, isClaimed := t.bench.Store.Claim(tapClaim(id))
	if !isClaimed {
		t.changeMu.Unlock()
		return nil, errTapElsewhere
	}

	return func() {
		release()
		t.changeMu.Unlock()
	}, nil
}

// change edits a copy of a tap, and keeps it unless edit fails. It holds even if it cannot be stored, since it may
// have taken effect.
func (t *Taps) change(id string, edit func(*tapEntry) error) error {
	unlock, err := t.lock(id)
	if err != nil {
		return err
	}
	defer unlock()

	entry, _ := t.entry(id)
	if entry.running == nil {
		record, isStored, err := t.records.Load(id)
		if err != nil {
			return err
		}
		if !isStored {
			return errNoTap
		}
		entry = t.entryOf(record)
	}

	entry.Agents = slices.Clone(entry.Agents)
	entry.Faults = slices.Clone(entry.Faults)
	if err := edit(&entry); err != nil {
		return err
	}

	err = t.store(&entry)
	t.show(entry)

	return err
}

func (t *Taps) store(entry *tapEntry) error {
	entry.takeCounts()
	entry.Process = t.process
	entry.IsRunning = entry.running != nil

	return t.records.Save(entry.ID, entry.tapRecord)
}

// show puts a tap in the list, and publishes that.
func (t *Taps) show(entry tapEntry) {
	t.mu.Lock()
	t.byID[entry.ID] = entry
	t.mu.Unlock()

	t.bench.Client.Events.Publish(TapsChanged{})
}

// entryOf returns the entry of a tap that this process does not run.
func (t *Taps) entryOf(record tapRecord) tapEntry {
	entry := tapEntry{tapRecord: record}
	entry.isElsewhere = record.IsRunning && t.bench.Store.IsClaimed(tapClaim(record.ID))

	// A fault that was forgotten overnight would pass for a bug.
	if record.Process != t.process && !entry.isElsewhere {
		entry.switchFaultsOff()
	}

	return entry
}

// reload reads the stored taps. One that is running here keeps its own record.
func (t *Taps) reload() error {
	t.changeMu.Lock()
	defer t.changeMu.Unlock()

	records, err := t.records.All("")
	if err != nil {
		return err
	}

	latest := map[string]tapEntry{}
	for _, record := range records {
		entry := t.entryOf(record)

		// It stays elsewhere until left has seen it go, so that it is resumed.
		earlier, _ := t.entry(record.ID)
		entry.isElsewhere = entry.isElsewhere || (earlier.isElsewhere && record.IsRunning)
		latest[record.ID] = entry
	}
	delete(latest, "") // It was deleted while the others were being read.

	for _, entry := range t.entries() {
		if entry.running != nil {
			latest[entry.ID] = entry
		}
	}

	t.mu.Lock()
	t.byID = latest
	t.mu.Unlock()

	t.bench.Client.Events.Publish(TapsChanged{})
	return nil
}

// left returns the taps that another process has ceased to run since the last call.
func (t *Taps) left() (ids []string) {
	if !t.changeMu.TryLock() { // The follower has more to do, and comes back soon.
		return nil
	}
	defer t.changeMu.Unlock()

	for _, entry := range t.entries() {
		if !entry.isElsewhere {
			continue
		}

		if now := t.entryOf(entry.tapRecord); !now.isElsewhere {
			t.show(now)
			ids = append(ids, now.ID)
		}
	}

	return ids
}

// shareCounts stores the running taps' counts as they change, until the workbench is closed.
func (t *Taps) shareCounts() {
	ticker := time.NewTicker(countsInterval)
	defer ticker.Stop()

	for {
		select {
		case <-t.closed:
			return
		case <-ticker.C:
		}

		for _, entry := range t.entries() {
			now := entry
			now.takeCounts()

			if now.Calls != entry.Calls || now.Missed != entry.Missed || !slices.Equal(now.Hits, entry.Hits) {
				_ = t.change(entry.ID, func(*tapEntry) error { return nil }) // The recorder reports a failing disk.
			}
		}
	}
}
