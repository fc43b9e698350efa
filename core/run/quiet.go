package run

import (
	"context"
	"slices"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/traffic"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// maxQuietBytes is how much of what it receives a quiet run holds, in case it is to be kept.
const maxQuietBytes = 4 << 20

var errOnlyStartKept = fault.New(fault.Interrupted, "Under load, only the first %d MiB of a run are kept", maxQuietBytes>>20)

// NewQuietManager returns a manager for one of many simultaneous users of an agent, whose key it is given. Its runs
// follow their tasks as any other, but are not masked, listed, announced or stored. So nothing that they hold may be
// shown, until another manager has kept them. The webhooks may be shared.
func NewQuietManager(c *client.Client, agentKey string, webhooks *webhook.Receiver) *Manager {
	m := &Manager{Webhooks: webhooks, client: c, line: c.NewLine()}
	m.ctx, m.cancel = context.WithCancelCause(traffic.WithAgent(context.Background(), agentKey))

	return m
}

func (m *Manager) isQuiet() bool { return m.line != nil }

func (m *Manager) newQuietRun(setup Setup, out Outgoing) *Run {
	r := m.newRun(0, setup, "", m.client.Clock.Now())
	r.original = out

	return r
}

// runQuietly is StartAndAwait on the caller's goroutine. Handing the turn to another would be a tenth of the cost of
// a quick task.
func (m *Manager) runQuietly(ctx context.Context, setup Setup, out Outgoing) (*Run, Snapshot) {
	setup.isAwaited = true
	r := m.newQuietRun(setup.withSettingsOf(out).withTrace(), out)

	var turn func()
	r.takeTurn = func(started func()) { turn = started }
	r.send(out, noQuestion)
	r.takeTurn = nil

	beforeCancel := make(chan *Snapshot, 1)
	stopWatching := context.AfterFunc(ctx, func() { beforeCancel <- new(r.Await(ctx)) })
	turn()

	if stopWatching() {
		return r, r.Snapshot()
	}

	return r, *<-beforeCancel
}

// scratch is what a quiet run borrows to decode one batch.
type scratch struct {
	decoder protocol.Decoder
	events  []protocol.Event
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// recordQuietly folds true entries. The caller holds recordMu.
func (r *Run) recordQuietly(entries []timeline.Entry) recordedBatch {
	borrowed := scratches.Get().(*scratch)
	defer scratches.Put(borrowed)

	r.mu.Lock()
	defer r.mu.Unlock()

	borrowed.decoder.Framing = r.target.Framing()
	r.decoder = &borrowed.decoder
	r.events = borrowed.events
	recorded := r.decodeEntries(entries)

	r.foldLocked(entries)
	if r.timeline.Bytes <= maxQuietBytes {
		r.recent = append(r.recent, entries...)
	}

	borrowed.events = r.events
	r.decoder = nil
	r.events = nil

	recorded.taskProgress = r.progressLocked()
	return recorded
}

// Keep stores masked copies of quiet runs that have ended, as if this manager had made them. It returns the id of the
// last, or 0 if there is none or runs are not stored.
func (m *Manager) Keep(quiet ...*Run) (last ID) {
	if m.journal == nil {
		return 0
	}

	for _, each := range quiet {
		last = m.keep(each)
	}

	return last
}

func (m *Manager) keep(quiet *Run) ID {
	quiet.mu.Lock()
	entries := slices.Clone(quiet.recent)
	isWhole := len(entries) == quiet.timeline.Entries
	quiet.mu.Unlock()

	setup := quiet.Setup
	setup.Target = quiet.recordedTarget()
	setup.Topic = ""

	m.client.ProtectSecrets(setup.AgentKey(), setup.Target)

	r := m.createRun(setup, titleOf(quiet.original, m.secrets().MaskFor(setup.AgentKey())), nil)
	r.Started = quiet.Started
	r.allowHolding()

	if !isWhole {
		cut := timeline.Entry{At: quiet.Snapshot().Elapsed, Kind: timeline.Closed, Raw: timeline.EncodeRaw(errOnlyStartKept)}
		entries = append(entries, cut)
	}
	for i := range entries {
		r.recordEntries(entries[i : i+1])
	}

	return r.ID
}
