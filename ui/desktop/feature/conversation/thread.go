// Package conversation shows the runs of one context as a thread of turns, and lays that out with the composer and the
// timeline of the selected turn.
package conversation

import (
	"slices"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/catalog"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/reply"
	"a2adesk/ui/desktop/view/transcript"
)

// Host is what a thread needs from the window around it.
type Host interface {
	reply.Host
	// Remedies returns the buttons that may help with a run's failure.
	Remedies(r *run.Run, failure *fault.Fault) []kit.View
	// OfferReferrals offers to add the referred agents that are not in the list. It may fill the box later.
	OfferReferrals(referrals []catalog.Referral, box *kit.Box)

	// Inspect is called when another turn is selected, or none.
	Inspect(Selection)
	// SendAgain sends a turn's message as the next turn.
	SendAgain(r *run.Run, turn timeline.Turn)
	// Edit puts a turn's message in the composer.
	Edit(r *run.Run, turn timeline.Turn)
	// SaveAsTest offers to save the conversation, up to a run, as a test.
	SaveAsTest(id run.ID)

	// StartConversation empties the thread, for the user to begin another.
	StartConversation()
	// Left is called when the thread stops showing a conversation, other than for one that was just sent.
	Left()
	// Opened is called with the newest run of a stored conversation that the thread has begun to show.
	Opened(newest *run.Run)
	// Export saves a conversation as Markdown.
	Export(c history.Conversation)
	// ConfirmDelete deletes a conversation if the user agrees, and then starts a new one.
	ConfirmDelete(c history.Conversation)
	// Report shows a failure that has no place of its own, and ReportDone what has just been done.
	Report(error)
	ReportDone(message string)
}

// Thread is one conversation, or the place for a new one.
type Thread struct {
	*kit.Box
	host  Host
	bench *workbench.Workbench

	// stored is the conversation as the history lists it. It lacks a run that has only just started.
	stored history.Conversation
	// newest is nil while there is no conversation. It is kept even while the transcript is far from the end.
	newest *runView
	// opening is the run whose conversation is being read, or zero.
	opening run.ID
	// hasMessageBox is set while the composer is the box under the thread.
	hasMessageBox bool

	header     *header
	transcript *transcript.Transcript[*runView]
	selector   *selector
	body       *kit.Box
	empty      kit.View
}

// New makes an empty thread. Suggestions are shown in it until there is a conversation.
func New(host Host, bench *workbench.Workbench, suggestions kit.View) *Thread {
	t := &Thread{host: host, bench: bench}
	t.empty = kit.EmptyState("No messages yet", "Send one to start a conversation.", suggestions)
	t.header = newHeader(t)
	t.selector = &selector{thread: t}
	t.transcript = transcript.New(source{thread: t})
	t.transcript.OnPicked = t.pick
	t.body = kit.Column(0, t.empty)
	t.Box = kit.Column(0, t.header, kit.Grow(t.body))

	return t
}

// Newest returns the conversation's last run. It is nil if there is none, or it cannot be read.
func (t *Thread) Newest() *run.Run {
	if t.newest == nil {
		return nil
	}

	return t.newest.run
}

// Stored returns the conversation as the history lists it. It has no runs while the thread is empty.
func (t *Thread) Stored() history.Conversation { return t.stored }

// IsOpening reports whether a stored conversation is still being read.
func (t *Thread) IsOpening() bool { return t.opening != 0 }

// ShownRun returns the run of the selected turn, the run that is being opened, or zero.
func (t *Thread) ShownRun() run.ID {
	if turn := t.selector.current(); turn != nil && t.opening == 0 {
		return turn.owner.id
	}

	return t.opening
}

// Clear empties the thread.
func (t *Thread) Clear() {
	t.host.Left()
	t.reset()
}

// Close lets go of the runs, which stops their clocks.
func (t *Thread) Close() { t.transcript.Replace(nil) }

func (t *Thread) reset() {
	t.Close()
	t.stored = history.Conversation{}
	t.newest = nil
	t.opening = 0

	t.selector.followNewest()
	t.header.stopRenaming()
	t.header.refresh()
	t.body.Set(t.empty)
}

// ShowSent shows a run that has just started: as the next turn, or as the first of another conversation.
func (t *Thread) ShowSent(r *run.Run, continues bool) {
	if !continues {
		t.reset()
	}

	if t.newest != nil && t.newest.id == r.ID {
		t.newest.run = r // A refresh has already found it in the history.
	} else {
		t.append(newRunView(t, r.ID, r))
	}

	t.body.Set(kit.Grow(t.transcript.Feed))
	t.FollowNewest()
	t.CatchUp()
}

// append makes a run the newest. It joins the transcript if that is at the end.
func (t *Thread) append(v *runView) {
	t.transcript.Append(v)
	t.newest = v
}

// FollowNewest goes to the last turn, selects it, and stays with the turns that follow.
func (t *Thread) FollowNewest() {
	t.selector.followNewest()
	t.transcript.ToEnd()
}

// SetHasMessageBox says whether the composer's box takes the answers in words.
func (t *Thread) SetHasMessageBox(has bool) {
	if has == t.hasMessageBox {
		return
	}

	t.hasMessageBox = has
	for _, v := range t.transcript.Runs() {
		v.refreshQuestion()
	}
}

// Submit sends the answer in a question's card if that has the keyboard focus, and reports whether it did.
func (t *Thread) Submit() bool {
	return slices.ContainsFunc(t.transcript.Runs(), func(v *runView) bool { return v.card != nil && v.card.Submit(false) })
}

// CatchUp shows the conversation as it is now. A run that has not changed costs next to nothing.
func (t *Thread) CatchUp() {
	if t.newest == nil || t.opening != 0 {
		return
	}

	if !t.followHistory() {
		return
	}

	t.header.refresh()
	t.newest.catchUp()
	for _, v := range t.transcript.Runs() {
		v.catchUp()
	}

	t.selector.announce()
}
