// Package run carries out tasks: it sends, follows, answers and cancels, and records all of it.
//
// A Manager starts runs and reopens stored ones. A Run has one turn at a time, which a follower carries
// out. Whatever a turn sends or receives becomes an entry, which is folded into the run's timeline and
// appended to the Journal.
package run

import (
	"slices"
	"sync"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/tracecontext"
	"a2adesk/core/connect/client"
	"a2adesk/core/run/answer"
	"a2adesk/core/run/timeline"
	"a2adesk/core/spec/protocol"
)

// Run is one task, or one exchange of messages, from the first message on. It is safe for concurrent use.
type Run struct {
	ID      ID
	Setup   Setup
	Started time.Time

	manager   *Manager
	title     string
	address   string
	original  Outgoing
	listener  Listener
	validator *resultValidator
	inbox     inbox
	// takeTurn, while it is set, is given a turn to carry out, in place of a new goroutine.
	takeTurn func(turn func())
	// replay is set if this is a read-only copy that shows a run as it was at some time.
	replay *replay
	// wakeups interrupts whatever is waiting on the run. See wake.
	wakeups chan struct{}

	// startMu is held from deciding to start a turn until it has started, so that two callers start only one.
	startMu sync.Mutex

	// recordMu keeps batches of entries in order. It stays held while the journal's queue is full.
	recordMu sync.Mutex
	decoder  *protocol.Decoder
	// secondDecoder shares the work of a large batch.
	secondDecoder *protocol.Decoder
	masker        *masker
	// setupChanged is set from when the target or the written messages change until the setup has been stored again.
	setupChanged bool
	// flushTimer is set while the masker holds entries. It may hold them only if mayHold is set, during a turn.
	flushTimer *time.Timer
	mayHold    bool
	// events and news are buffers for one batch: all its events, and what goes to the listener.
	events []protocol.Event
	news   []timeline.News

	// mu guards the fields below. It is only ever held briefly, so the window may take it.
	mu sync.Mutex
	// timeline is the fold of the masked entries, which are what is stored and shown.
	timeline timeline.Timeline
	// unmasked is the fold of the true entries. It is nil for as long as the two would be the same.
	unmasked *timeline.Timeline
	// isMasked is set once a masked entry differs from what the agent sent.
	isMasked bool
	// lostTrueValues is set if entries were read from the store, and that copy hides something that the agent sent.
	lostTrueValues bool
	// recent holds the last entries, including all that are not yet on disk.
	recent []timeline.Entry
	// storedCount is how many entries were on disk after the last write of this process.
	storedCount int
	saveFault   *fault.Fault
	// isImporting is set while the entries are being read from a file.
	isImporting bool
	// isElsewhere is set while another process is recording the run.
	isElsewhere bool
	// isTapLive is set while a tap of this process expects more of the run.
	isTapLive bool
	// othersTurns grows when another process is found to have sent a message.
	othersTurns int
	refusal     *fault.Fault
	// turn is nil unless this process is following the run.
	turn     *turn
	lastSent sentMessage
	// traceHeaders are those of that message.
	traceHeaders tracecontext.Headers
	// written is masked.
	written []Written
	// lastSentNeedsSignIn is set if that message was refused for lack of credentials.
	lastSentNeedsSignIn bool
	// isContinuing is set while the run is being continued after a sign-in, so that a second press does nothing.
	isContinuing bool
	target       client.Target
	// sendFrame is set while a console is connected.
	sendFrame func(frame string) error
	version   int
}

// Listener receives a run's events as they arrive, without those that only repeat earlier ones. An error
// event marks a gap. It must not keep the slice or the events' pointers.
type Listener func([]timeline.News)

// Snapshot is a run's state at one moment.
type Snapshot struct {
	timeline.Totals
	State timeline.State
	// Live is set while the run is being followed.
	Live bool
	// IsElsewhere is set if another process does that, so that this one can only watch.
	IsElsewhere bool
	// Said is the part of the answer that is cheap to make.
	Said     answer.Brief
	Findings []timeline.Finding
	// Masked is set if the copy of what the agent sent has secrets masked, and so differs from it.
	Masked bool
	// SaveFault is set if any of the run could not be stored, and says how much was.
	SaveFault *fault.Fault
	// Refusal says why the last message or cancel was not sent, if another process was in the way.
	Refusal *fault.Fault
	// Version changes whenever anything else here does.
	Version int
}

// Snapshot returns the run's current state. It is cheap, whatever the run's size.
func (r *Run) Snapshot() Snapshot {
	r.mu.Lock()
	defer r.mu.Unlock()

	live := r.isLiveLocked()
	return Snapshot{
		Totals:      r.timeline.Totals,
		State:       r.timeline.State(live),
		Live:        live,
		IsElsewhere: r.isElsewhere,
		Refusal:     r.refusal,
		Said:        r.timeline.Brief(),
		Findings:    slices.Clone(r.timeline.Findings),
		Masked:      r.isMasked,
		SaveFault:   r.saveFault,
		Version:     r.version,
	}
}

func (r *Run) isLiveLocked() bool { return r.turn != nil || r.isElsewhere || r.isTapLive }

// taskProgress is what a turn needs to know from the timeline. Its values are the true ones.
type taskProgress struct {
	timeline.Totals
	// settled is set if the task has ended, or waits for the user.
	settled bool
	// settlesOnClose is set if the agent has replied with messages, in a stream that may bring more.
	settlesOnClose bool
	// reportedErr is a framework's error for a task that is still at work. isFinal is set if no event will follow it.
	reportedErr string
	isFinal     bool
	// stillAsks is set if all that the agent has said in this turn is that the task waits for the user.
	stillAsks bool
	// questionIsStale is set if that question is known to be the one that was already answered.
	questionIsStale bool
	// turnIsOpen is set if the last turn has no recorded end.
	turnIsOpen bool
	// continuedTaskID is the task that the last message was sent to, if it existed already.
	continuedTaskID string
}

func (r *Run) progress() taskProgress {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.progressLocked()
}

// storedTotals returns the totals of the masked entries, which may lag a little behind the true ones.
func (r *Run) storedTotals() timeline.Totals {
	r.mu.Lock()
	defer r.mu.Unlock()

	return r.timeline.Totals
}

func (r *Run) progressLocked() taskProgress {
	t := r.trueTimelineLocked()
	reportedErr, isFinal := t.ReportedError()

	return taskProgress{
		Totals:          t.Totals,
		settled:         t.Settled(),
		settlesOnClose:  t.SettlesOnClose(),
		reportedErr:     reportedErr,
		isFinal:         isFinal,
		stillAsks:       t.StillWaitsForUser(),
		questionIsStale: t.QuestionKnownStale(),
		turnIsOpen:      t.TurnOpen(),
		continuedTaskID: t.ContinuedTaskID(),
	}
}

// Title returns the run's name, which comes from its first message.
func (r *Run) Title() string { return r.title }

// Listen gives a listener to a run that was opened from the store, for its later events.
func (r *Run) Listen(listener Listener) {
	r.recordMu.Lock()
	defer r.recordMu.Unlock()

	r.listener = listener
}

// OriginalMessage returns the first message with its secrets. Only a run that this process started has it.
func (r *Run) OriginalMessage() (out Outgoing, ok bool) {
	return r.original, r.original.Message.Parts != nil
}

func (r *Run) clock() clock.Clock { return r.manager.client.Clock }

// wake tells whatever is waiting on the run that another goroutine has changed it.
func (r *Run) wake() {
	select {
	case r.wakeups <- struct{}{}:
	default:
	}
}
