package run

// A tap records the calls of other programs. It masks their entries itself, since each call has its own secrets.

import (
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"a2adesk/core/connect/traffic"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// entriesOfQuickCall counts its request, its answer, its exchange and its end.
const entriesOfQuickCall = 4

// TapWriter makes and stores the runs of one tap. Only one goroutine at a time may use it, or its runs.
type TapWriter struct {
	manager *Manager
	// claim stands for all the runs that are live, since a locked file for each would cost more than its call.
	claim   string
	release func()

	decoder       protocol.Decoder
	secondDecoder protocol.Decoder
	events        []protocol.Event
}

// NewTapWriter returns a writer, which must be closed. The manager must have a journal.
func (m *Manager) NewTapWriter() *TapWriter {
	w := &TapWriter{manager: m, claim: "tap-" + rand.Text()}
	w.release, _ = m.journal.Claim(w.claim) // No other process has that name.

	return w
}

// Close ends the claim, so that a run which is still stored as live is seen to be interrupted.
func (w *TapWriter) Close() { w.release() }

// Tapped is a run while a tap may add to it.
type Tapped struct {
	writer *TapWriter
	run    *Run
	setup  *Setup
	// written counts the entries that are in the store.
	written int
}

// unwritten returns the entries that have been added since the last write.
func (t *Tapped) unwritten() []timeline.Entry {
	r := t.run
	return r.recent[t.written-r.firstRecentIndexLocked():]
}

// Start returns a run that is in no list, and has no id, until it is written. Many may share one setup. If the title
// is empty, the first message gives it.
func (w *TapWriter) Start(setup *Setup, title string, started time.Time) *Tapped {
	if setup.Masking != currentMasking { // One that is shared may be on its way to the disk.
		setup.Masking = currentMasking
	}

	r := w.manager.newRun(0, *setup, ShortTitle(title), started)
	r.recent = make([]timeline.Entry, 0, entriesOfQuickCall)

	return &Tapped{writer: w, run: r, setup: setup}
}

// Reopen returns the newest stored run of a task of the agent with an address. It returns nil if there is none, or if
// another tap has that run.
func (w *TapWriter) Reopen(address, taskID string) *Tapped {
	m := w.manager

	// If the store cannot be read, a new run is the best that can be done.
	stored, found, _ := m.journal.FindTapped(address, taskID)
	if !found || m.asShown(stored).IsElsewhere {
		return nil
	}

	r, err := m.Open(stored.ID)
	if err != nil || r.catchUp(m.asShown(stored)) != nil || !m.holdTapped(r) {
		return nil
	}

	return &Tapped{writer: w, run: r, setup: &r.Setup, written: r.storedTotals().Entries}
}

// Setup returns the run's setup.
func (t *Tapped) Setup() *Setup { return t.setup }

// Started returns the time from which the run's entries count.
func (t *Tapped) Started() time.Time { return t.run.Started }

// Add folds in masked entries. IsMasked says whether one of them differs from what the agent sent.
func (t *Tapped) Add(entries []timeline.Entry, isMasked bool) {
	r := t.run
	w := t.writer

	r.recordMu.Lock()
	defer r.recordMu.Unlock()

	for i := range entries {
		if entries[i].Tap.Role != timeline.Aside {
			r.recallIfNeeded(entries[i].Operation)
		}
	}

	w.decode(entries, r.Setup.Target.Framing())
	defer clear(w.events)

	if r.title == "" && r.timeline.Entries == 0 && isMessage(entries[0]) {
		r.title = tappedTitle(w.events[0].Message)
	}

	r.mu.Lock()
	defer r.mu.Unlock()

	r.events = w.events
	r.foldLocked(entries)
	r.events = nil

	r.isMasked = r.isMasked || isMasked
	r.lostTrueValues = r.isMasked
	r.timeline.DropHashes()
}

// decode fills w.events. A second thread takes half of a large batch.
func (w *TapWriter) decode(entries []timeline.Entry, framing protocol.Framing) {
	w.events = slices.Grow(w.events[:0], len(entries))[:len(entries)]
	w.decoder.Framing = framing
	w.secondDecoder.Framing = framing

	if len(entries) < minParallelEntries {
		decodeInto(w.events, entries, &w.decoder)
		return
	}

	half := len(entries) / 2

	var second sync.WaitGroup
	second.Go(func() { decodeInto(w.events[half:], entries[half:], &w.secondDecoder) })
	decodeInto(w.events[:half], entries[:half], &w.decoder)
	second.Wait()
}

// AddExchange is Add for the head of a masked exchange. It fills in the entry's text.
func (t *Tapped) AddExchange(entry timeline.Entry, exchange *traffic.Exchange) {
	r := t.run
	entry.Raw = timeline.EncodeRaw(exchange)

	r.recordMu.Lock()
	defer r.recordMu.Unlock()

	r.mu.Lock()
	defer r.mu.Unlock()

	entry.At = max(entry.At.Truncate(time.Microsecond), r.timeline.Elapsed)
	r.timeline.AddExchange(entry, exchange)
	r.recent = append(r.recent, entry)
	r.version++
}

func tappedTitle(message *protocol.Message) string {
	if message == nil || len(message.Parts) == 0 {
		return "A message with no parts"
	}

	return ShortTitle(titleOf(Outgoing{Message: *message}, nil))
}

// Timeline returns the fold of the run's entries, which must not be changed.
func (t *Tapped) Timeline() *timeline.Timeline { return &t.run.timeline }

// SetLive says whether more of the run is expected.
func (t *Tapped) SetLive(isLive bool) {
	r := t.run

	r.mu.Lock()
	defer r.mu.Unlock()

	r.isTapLive = isLive
	r.version++
}

// Release lets the run leave memory, once it is not live and has been written.
func (t *Tapped) Release() { t.writer.manager.releaseTapped(t.run) }

// OutputSecrets returns a function that finds the values in an event which the setup's output schemas mark as
// secrets. It returns nil if they mark none.
func (s *Setup) OutputSecrets() func(*protocol.Event) []string {
	if validator := newResultValidator(s.Outputs); validator.hasSecrets() {
		return validator.secretsIn
	}

	return nil
}
