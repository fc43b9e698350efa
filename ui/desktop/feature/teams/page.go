// Package teams is a team's page: a conversation with the team, beside the graph of its plan or of one of its turns.
package teams

import (
	"cmp"

	"fyne.io/fyne/v2"

	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/run/timeline"
	"a2adesk/core/team"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/theme"
	"a2adesk/ui/desktop/view/remedy"
)

// A page that is narrower than both of these puts the graph above the conversation.
const (
	minConversationWidth = 340
	minGraphWidth        = 420
)

// Host is what the page needs from the window around it.
type Host interface {
	// StepView returns the view of one step's run. A nil run closes that view.
	StepView(*run.Run) kit.View
	// Question returns the card in which a run's question is answered. The answer goes to all who then ask it.
	Question(r *run.Run, askers func() []*run.Run) ReplyCard
	// TogglePresenting gives the page the whole window, or ends that.
	TogglePresenting()
	// Changed updates the whole window, including this page.
	Changed()
	// Removed tells the window that the team has been removed.
	Removed()
}

// ReplyCard is a card in which a question is answered.
type ReplyCard interface {
	kit.View
	CatchUp()
	// SetHasMessageBox says whether an answer in words is typed in the box under the conversation.
	SetHasMessageBox(has bool)
	// Submit sends the answer if the card has the focus or evenUnfocused is set, and reports whether it did.
	Submit(evenUnfocused bool) bool
}

// Page shows one team. If the team is not among the saved ones, the page only shows conversations.
type Page struct {
	*kit.Box
	host  Host
	bench *workbench.Workbench
	// jobs has what the user asks for, in order. Reading turns and checking demo agents must not hold that up.
	jobs   loop.Queue
	loads  loop.Queue
	checks loop.Queue

	header *header
	// fileNotice says that the team's file has gone, or cannot be read.
	fileNotice *kit.Box
	notice     *kit.Box

	// body has the split or the file. The split has the main area and the composer, beside the graph's side.
	body     *kit.Box
	split    kit.View
	main     *kit.Box
	side     *kit.Box
	composer *composer
	outbox   *outbox
	// empty is shown before the first turn, and is worded for a description.
	empty            kit.View
	emptyDescription string

	// thread is nil until a conversation has begun.
	thread      *thread
	planPane    *planPane
	runPane     *runPane
	previewPane *previewPane
	// sourcePane is nil unless the team's file is being edited.
	sourcePane *sourcePane
	// members is the members panel that was opened last, or nil.
	members *membersPanel

	saved teamfiles.Saved
	// isListed is set if the last CatchUp found the team in the workspace.
	isListed bool
	// environment is the one that the roster is from.
	environment *workspace.Environment
	roster      team.Roster
	overlaps    []string

	isReviewing  bool
	isPresenting bool
}

// New makes a team's page.
func New(host Host, bench *workbench.Workbench, teamID string) *Page {
	p := &Page{
		host:        host,
		bench:       bench,
		environment: bench.Workspaces.Current(),
		fileNotice:  kit.Column(0).PadEach(0, theme.Margin, 10, theme.Margin),
		notice:      kit.Column(0).PadEach(6, theme.Margin, 6, theme.Margin),
		body:        kit.Column(0),
		main:        kit.Column(0),
		side:        kit.Column(0),
	}
	p.saved.ID = teamID

	p.header = newHeader(p)
	p.outbox = &outbox{page: p, rows: kit.Column(4)}
	p.composer = newComposer(p)
	p.planPane = newPlanPane(p)
	p.runPane = newRunPane(p)
	p.previewPane = newPreviewPane(p)
	p.split = p.newSplit()

	top := kit.Column(0, p.header.row, p.fileNotice).WithHairlines(kit.Bottom)
	p.Box = kit.WithStrayTyping(kit.Column(0, top, kit.Grow(p.body)), p.Type)

	return p
}

// newSplit puts the graph beside the conversation or, in a narrow window, above it. There a selected step takes
// the conversation's place.
func (p *Page) newSplit() kit.View {
	conversation := kit.Column(0, kit.Grow(p.main), p.notice, p.composer)
	wide := kit.SideBySide("team-graph", conversation, p.side, 0, minConversationWidth, minGraphWidth).WithShare(0.565)
	narrow := kit.Stacked("team-graph-stacked", p.side, conversation, 0, 100).WithShare(0.4)
	stepOnly := kit.Column(0, kit.Grow(p.side), p.notice, p.composer)

	return kit.Grow(kit.NewAdaptive(func(size fyne.Size) kit.View {
		switch {
		case size.Width >= minConversationWidth+minGraphWidth:
			return wide
		case p.thread != nil && !p.isReviewing && p.runPane.stepID != "":
			return stepOnly
		default:
			return narrow
		}
	}))
}

// CatchUp shows the current state of the team and its conversation.
func (p *Page) CatchUp() {
	p.followTeam()
	p.composer.SetShown(p.canRun())

	if p.thread != nil && !p.thread.catchUp() { // It has been deleted.
		p.setThread(nil)
		p.composer.suggest("", p.saved.Request)
		p.planPane.redraft()
	}

	switch {
	case p.sourcePane != nil:
		p.sourcePane.doneButton.SetShown(p.saved.Fault == nil || p.thread != nil)
		p.body.Set(p.notice, kit.Grow(p.sourcePane))
	case p.thread != nil:
		p.showConversation()
	case p.canRun():
		p.showPlan()
	default:
		p.body.Set(p.notice)
	}

	p.header.refresh(p)
	p.composer.refresh()
}

func (p *Page) showConversation() {
	p.outbox.sendWhatMay()
	p.runPane.catchUp(p.thread)
	p.main.Set(kit.Grow(p.thread.Feed))
	p.body.Set(p.split)

	if p.isReviewing {
		p.side.Set(kit.Grow(p.previewPane))
	} else {
		p.side.Set(kit.Grow(p.runPane))
	}
}

func (p *Page) showPlan() {
	p.planPane.catchUp()
	p.side.Set(kit.Grow(p.planPane))
	p.body.Set(p.split)

	p.isReviewing = p.planPane.editor.stepID != "" && !p.isPresenting
	if p.isReviewing {
		p.main.Set(kit.Grow(p.planPane.editor))
		return
	}

	description := cmp.Or(human.Line(p.saved.Description, 300), "Each specialist gets what concerns it.")
	if description != p.emptyDescription {
		p.emptyDescription = description
		p.empty = kit.EmptyState("Ask the team", description)
	}
	p.main.Set(p.empty)
}

// SetPresenting leaves out ids, addresses and whatever else is not for an audience, or brings them back.
func (p *Page) SetPresenting(isPresenting bool) {
	p.isPresenting = isPresenting
	p.showSubtitle()

	if isPresenting {
		p.isReviewing = false
		p.closeSource()
	}
}

// Focus moves the keyboard focus to the message box.
func (p *Page) Focus() { p.composer.focus() }

// Type puts a letter in the message box, so that the user need not go back to that after a click elsewhere.
func (p *Page) Type(r rune) {
	if r == ' ' || p.sourcePane != nil || !p.canRun() {
		return
	}

	p.Focus()
	if kit.HasFocus(p.composer.input) {
		kit.Window().Canvas().Focused().TypedRune(r)
	}
}

// Current returns the team's name, and the id and state of the conversation's last turn, which are empty if there
// is none.
func (p *Page) Current() (name, runID string, state timeline.State) {
	if p.thread == nil {
		return p.saved.Name, "", ""
	}

	newest := p.thread.newest
	name = cmp.Or(p.saved.Name, newest.summary.Team)
	if p.outbox.isSending || len(p.outbox.waiting) > 0 {
		return name, newest.summary.ID, timeline.Sending
	}

	return name, newest.summary.ID, cmp.Or(newest.view.State, newest.summary.State)
}

// Close stops the page's timers, and keeps any unsaved edits to its file. Its last turn continues.
func (p *Page) Close() {
	p.runPane.stopReplay()
	p.runPane.redrawTimer.Stop()
	p.outbox.timer.Stop()

	if p.sourcePane != nil {
		p.sourcePane.file.Close()
		p.sourcePane = nil
	}
}

// showError shows an error above the message box. Nil clears the notice there.
func (p *Page) showError(err error) {
	p.notice.Set(remedy.Notice(err, p.bench.Workspaces.Current(), func() {
		p.notice.Set(kit.NewLabel("The request can now be sent again.", theme.MutedBody))
	}))
}
