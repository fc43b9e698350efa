// Package reply shows what a task asks, with the means to answer it: words, a form, an approval or a sign-in.
package reply

import (
	"context"

	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/spec/form"
	"a2adesk/core/spec/protocol"
	"a2adesk/core/spec/question"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
)

// noQuestion is the entry of a bar that has not held a question yet.
const noQuestion = -1

// Host is what a bar needs from the window around it.
type Host interface {
	// Reply answers the question that the run's task has asked.
	Reply(r *run.Run, req request.Request)
	// SignIn opens the sign-in panel, and resumes the run once the user has signed in.
	SignIn(r *run.Run)
	// AgentName returns the current name of the run's agent.
	AgentName(r *run.Run) string
	// MayTakeFocus is false while the user is typing elsewhere.
	MayTakeFocus() bool
}

// Bar is where the user answers a run's question. It is hidden while there is none.
type Bar struct {
	*kit.Box
	run  *run.Run
	host Host
	// isInline is set for a bar in a conversation, which scrolls as a whole.
	isInline bool
	// hasMessageBox is set while there is a box elsewhere for an answer in words.
	hasMessageBox bool

	// entry is that of the question that the bar holds.
	entry int
	// asked is nil until that question is loaded.
	asked *asked
	// submit sends what the bar holds. It is nil if there is nothing that a key may send.
	submit func()
	// wordControls are the views that the message box replaces.
	wordControls []kit.View
	// lastFormAnswer is what the form starts from if the agent refuses that answer.
	lastFormAnswer *form.Snapshot
}

// asked is a question that is ready to be shown.
type asked struct {
	question.Question
	prompt kit.View
	// schemaErr says why there is no form, though the question has a schema.
	schemaErr   error
	needsSignIn bool
}

func (a *asked) hasForm() bool { return a.Contract != nil && a.schemaErr == nil }

// NewBar makes the bar for the bottom of a pane.
func NewBar(r *run.Run, host Host) *Bar {
	box := kit.Column(theme.Spacing).PadEach(11, theme.Margin, 10, theme.Margin)
	box.WithBackground(theme.Raised).WithHairlines(kit.Top)

	return &Bar{Box: kit.Hidden(box), run: r, host: host, entry: noQuestion}
}

// NewCard makes the bar as a card in a conversation.
func NewCard(r *run.Run, host Host) *Bar {
	box := kit.Column(10).Pad(12, 12).Card().WithBorder(theme.NeedsInput)

	return &Bar{Box: kit.Hidden(box), run: r, host: host, isInline: true, entry: noQuestion}
}

// SetHasMessageBox says whether words are typed in a box elsewhere. The bar then offers none of its own.
func (b *Bar) SetHasMessageBox(has bool) {
	b.hasMessageBox = has
	for _, control := range b.wordControls {
		control.SetShown(!has)
	}
}

// Submit sends the reply if the bar has the keyboard focus, or in any case with evenUnfocused.
// It reports whether it did.
func (b *Bar) Submit(evenUnfocused bool) bool {
	isAddressed := b.Visible() && b.submit != nil && (evenUnfocused || kit.HasFocus(b))
	if isAddressed {
		b.submit()
	}

	return isAddressed
}

// CatchUp shows the run's question, if it has one. While an answer is being sent the bar is hidden but not emptied,
// so that the answer is still there if sending fails.
func (b *Bar) CatchUp() {
	snapshot := b.run.Snapshot()
	if !snapshot.State.Task().IsWaiting() || b.run.IsReplay() || b.run.Setup.IsReadOnly() {
		b.Hide()
		return
	}

	if snapshot.StatusEntry != b.entry {
		b.entry = snapshot.StatusEntry
		b.asked = nil
		b.load(snapshot)
	}

	b.SetShown(b.asked != nil)
}

// load reads the question and loads its schema in the background, and then asks it.
func (b *Bar) load(snapshot run.Snapshot) {
	agentName := b.host.AgentName(b.run)

	loop.Go(func(context.Context) func() {
		// The answer follows the true question. Only its words are shown.
		shown := question.FromMessage(snapshot.Said.Question)
		a := &asked{
			Question:    question.FromMessage(b.run.UnmaskedQuestion()),
			needsSignIn: snapshot.State.Task() == protocol.AuthRequired,
		}
		a.Text = shown.Text
		a.Rejections = shown.Rejections

		if len(a.Pauses) > 1 { // Their form shows their arguments.
			a.Contract = shown.Contract
		}

		_, a.schemaErr = a.Contract.Schema()
		a.prompt = b.fit(promptView(heading(agentName+" asks", shown, theme.NeedsInput), shown, a.needsSignIn), 260)

		return func() {
			if b.entry == snapshot.StatusEntry {
				b.ask(a)
			}
		}
	})
}

func (b *Bar) ask(a *asked) {
	b.asked = a

	switch {
	case a.IsApproval():
		b.askForApproval()
	case a.hasForm():
		b.askWithForm()
	default:
		b.askForText()
	}

	b.CatchUp()
	if b.submit != nil && !b.hasMessageBox && b.host.MayTakeFocus() {
		kit.Focus(b)
	}
}

// fit limits a view's height, unless the bar is in a conversation.
func (b *Bar) fit(view kit.View, maxHeight float32) kit.View {
	if b.isInline {
		return view
	}

	return kit.NewScroll(view).WithMaxHeight(maxHeight)
}
