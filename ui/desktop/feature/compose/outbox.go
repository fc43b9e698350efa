package compose

import (
	"slices"
	"time"

	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// waitInterval is how often a waiting message looks for its turn. A page that is not shown is not refreshed.
const waitInterval = 100 * time.Millisecond

// Conversation is what the composer's messages are the turns of.
type Conversation interface {
	// Newest returns its last run, or nil if it has none.
	Newest() *run.Run
	// Stored returns it as the history lists it.
	Stored() history.Conversation
	// IsOpening is true while it is being read from the store.
	IsOpening() bool
	// ShowSent shows a new run: as its next turn, or as the first of another conversation.
	ShowSent(r *run.Run, continues bool)
}

// message is a request on its way out.
type message struct {
	request request.Request
	// extras have yet to be added to the request, unless they are nil.
	extras *agents.Extras
	// hasLiteralParts is set if its parts may hold an agent's words, and so must not be expanded.
	hasLiteralParts bool

	// continues is set for the next turn of the conversation, if there is one.
	continues bool
	// startsTask is set if it is never the answer to a question.
	startsTask bool
	// answers is the run whose question it answers, once that is known.
	answers *run.Run
	// seen is the question that was open when the user sent it. It answers no other.
	seen questionID
	// hasWaited is set if it was sent while the agent was at work.
	hasWaited bool

	// editor is nil unless it was written in this composer, and text is what it took from the box.
	editor *editor
	text   string
	// giveBack, if it is set, puts it back in the composer.
	giveBack func()
}

// questionID identifies a question. It is zero for none.
type questionID struct {
	run   run.ID
	entry int
}

// Outbox sends messages in order. One that is sent while the agent is at work waits for the end of that turn, because
// it needs the context's id, and most agents mix up two turns at once.
type Outbox struct {
	composer     *Composer
	conversation Conversation
	// rows shows the waiting messages.
	rows  *kit.Box
	shown shownQueue

	waiting []*message
	timer   loop.Timer
	// leaving counts the messages that are being prepared.
	leaving int
	jobs    loop.Queue
	// answered is the last question that got an answer. Its task looks as if it still asked until that is recorded.
	answered questionID
	// departures counts the conversations that the user has left.
	departures int
}

func newOutbox(c *Composer, conversation Conversation) *Outbox {
	return &Outbox{composer: c, conversation: conversation, rows: kit.Column(4)}
}

// CatchUp follows the conversation's state.
func (o *Outbox) CatchUp() {
	o.sendWhatMay()

	c := o.composer
	c.Saved.catchUp()

	if e := c.editor(); e != nil {
		c.panel.refresh(e)
		c.box.refresh(e)
	}
}

// Leave is for when the user goes to another conversation. What waited for this one goes back in the composer.
func (o *Outbox) Leave() {
	o.departures++
	o.giveBackFrom(0)

	sender := o.composer.Sender
	sender.lastWasData = false
	sender.chosen = nil
}

// Close stops waiting. The draft still has the waiting text.
func (o *Outbox) Close() { o.timer.Stop() }

func (o *Outbox) add(m *message) {
	if !m.continues {
		o.giveBackFrom(0)
		o.dispatch(m)

		return
	}

	if len(o.waiting) == 0 && o.leaving == 0 {
		m.seen = o.openQuestion()
	}

	m.hasWaited = len(o.waiting) > 0 || o.isAgentAtWork()
	o.waiting = append(o.waiting, m)
	o.sendWhatMay()
	o.showWaiting()
}

// openQuestion returns the question that waits for the user's answer.
func (o *Outbox) openQuestion() questionID {
	newest := o.conversation.Newest()
	if newest == nil {
		return questionID{}
	}

	snapshot := newest.Snapshot()
	id := questionID{run: newest.ID, entry: snapshot.StatusEntry}
	if !snapshot.State.Task().IsWaiting() || (snapshot.Live && id == o.answered) {
		return questionID{}
	}

	return id
}

func (o *Outbox) isAgentAtWork() bool {
	newest := o.conversation.Newest()
	if o.leaving > 0 || newest == nil {
		return o.leaving > 0
	}

	snapshot := newest.Snapshot()
	isBeingAnswered := snapshot.State.Task().IsWaiting() && o.openQuestion() == (questionID{})

	return snapshot.Live && (snapshot.State.Active() || isBeingAnswered)
}

// sendWhatMay sends the first waiting message if its turn has come.
func (o *Outbox) sendWhatMay() {
	if len(o.waiting) == 0 {
		return
	}

	o.timer.Start(waitInterval, o.sendWhatMay)
	if o.conversation.IsOpening() || o.isAgentAtWork() {
		o.showWaiting()
		return
	}

	if reason := o.reasonToHold(o.waiting[0]); reason != "" {
		o.giveBackFrom(0)
		o.composer.notice.tell("Your message was not sent, because " + reason + ".")

		return
	}

	o.sendFirst()
}

// reasonToHold says what has happened that the user did not know of when they sent a message, or is empty.
func (o *Outbox) reasonToHold(m *message) string {
	asked := o.openQuestion()
	if asked != (questionID{}) && asked != m.seen && !m.startsTask {
		return "the agent has asked a question"
	}

	newest := o.conversation.Newest()
	if !m.hasWaited || newest == nil {
		return ""
	}

	state := newest.Snapshot().State.Task()
	if state == protocol.Completed || state == protocol.Canceled || state.IsWaiting() {
		return ""
	}

	return "the last turn did not complete"
}

func (o *Outbox) sendFirst() {
	m := o.waiting[0]
	o.waiting = o.waiting[1:]
	o.dispatch(m)
	o.showWaiting()

	if m.editor != nil {
		o.composer.Drafts.saveSoon(m.editor)
	}
}

// giveBackFrom takes back the waiting messages from an index on.
func (o *Outbox) giveBackFrom(index int) {
	taken := slices.Clone(o.waiting[index:])
	o.waiting = o.waiting[:index]

	for _, m := range slices.Backward(taken) {
		if m.giveBack != nil {
			m.giveBack()
		}
	}

	o.showWaiting()
}

// waitingText returns the text that was taken from an editor's box, and has not been sent yet.
func (o *Outbox) waitingText(e *editor) (text string) {
	for _, m := range o.waiting {
		if m.editor == e {
			text = joinTexts(text, m.text)
		}
	}

	return text
}
