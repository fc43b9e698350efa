package run

// This file decides when to hang up on a stream that the agent has left open.

import (
	"context"
	"fmt"
	"time"

	"a2adesk/core/base/clock"
	"a2adesk/core/base/finding"
	"a2adesk/core/base/human"
	"a2adesk/core/spec/protocol"
)

const (
	// lingerTimeout is how long a stream may stay open and silent after the agent is done. It may send one more frame.
	lingerTimeout = 400 * time.Millisecond
	// messageTimeout is how long a stream of messages may be silent, when no one is there to stop waiting.
	messageTimeout = 30 * time.Second
)

// errFellSilent cancels an exchange whose stream of messages has been silent for messageTimeout.
var errFellSilent = fmt.Errorf("the stream fell silent: %w", errNoLongerNeeded)

var silentStreamFinding = finding.Rule{
	ID:       "stream-left-open",
	Severity: finding.Warning,
	Fix:      "Close the stream after the last message, or use a task and end it.",
}.At("", "Gave up on a stream of messages after "+human.Duration(messageTimeout)+" of silence; more may have followed")

// silenceWatch cancels an exchange once its stream has been silent for as long as it may be.
type silenceWatch struct {
	run      *Run
	linger   *time.Timer
	messages clock.Timer
	cancel   context.CancelCauseFunc
}

// newSilenceWatch returns a watch that is stopped.
func (r *Run) newSilenceWatch(cancel context.CancelCauseFunc) *silenceWatch {
	linger := time.AfterFunc(lingerTimeout, func() { cancel(errNoLongerNeeded) })
	linger.Stop()

	return &silenceWatch{run: r, linger: linger, cancel: cancel}
}

func (w *silenceWatch) stop() {
	w.linger.Stop()
	if w.messages != nil {
		w.messages.Stop()
	}
}

// restart starts the wait that fits the task's progress, if there is one. A task that is at work may take any time.
func (w *silenceWatch) restart(task taskProgress, hasFailed bool) {
	r := w.run
	isAttended := r.manager.IsAttended && !r.Setup.isAwaited

	// The user may sign in elsewhere, and the task then goes on in the same stream (§7.6.2).
	mayGoOn := isAttended && task.Status.State == protocol.AuthRequired
	hasGivenUp := task.reportedErr != "" && task.isFinal
	isTeamStep := r.Setup.Team != TeamLink{}

	switch {
	case hasFailed || hasGivenUp || (task.settled && !mayGoOn):
		w.linger.Reset(lingerTimeout)
	case task.settlesOnClose && (!isAttended || isTeamStep):
		w.messages = r.clock().AfterFunc(messageTimeout, func() { w.cancel(errFellSilent) })
	}
}
