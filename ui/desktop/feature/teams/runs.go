package teams

import (
	"cmp"

	"a2adesk/core/base/fault"
	"a2adesk/core/team"
)

// Submit saves the file if that is shown, or answers the question that has the focus, or else sends the request.
func (p *Page) Submit() {
	if p.sourcePane != nil {
		p.sourcePane.save()
		return
	}
	if p.thread != nil && p.thread.newest.answer != nil && p.thread.newest.answer.questions.submit() {
		return
	}

	p.Send()
}

// Send sends what is in the box as the next turn. A model's plan for a first one is only drafted, so that the user
// can review it.
func (p *Page) Send() {
	text := p.composer.text()
	hasValues := p.thread != nil && p.composer.form.unsent().Len() > 0
	if (text == "" && !hasValues) || !p.canRun() {
		return
	}

	if p.hasLeftEnvironment() {
		p.setThread(nil)
	}

	if p.thread == nil && !p.outbox.isSending {
		if p.planPane.needsModelDraft() {
			p.planPane.askModel()
			return
		}
		if err := p.planPane.editor.validate(); err != nil {
			p.showError(err)
			return
		}
	}

	p.composer.input.SetText("")
	p.outbox.add(message{text: text})
}

// RunExample starts a conversation with the team's own request.
func (p *Page) RunExample() {
	p.setThread(nil)
	p.composer.suggest(p.saved.Request, "")
	p.outbox.add(message{text: p.saved.Request})
}

// NewConversation leaves the conversation, which stays in the history, for an empty one.
func (p *Page) NewConversation() { p.startOver(p.saved.Request) }

// repeatConversation is NewConversation with this one's first request in the box. That keeps its variables, since
// it may go to another environment.
func (p *Page) repeatConversation() {
	first := p.thread.turns[0]
	p.startOver(cmp.Or(first.WrittenRequest, first.Request))
}

func (p *Page) startOver(request string) {
	p.setThread(nil)
	p.composer.suggest("", request)
	p.planPane.redraft()
	p.host.Changed()
	p.Focus()
}

// hasLeftEnvironment reports whether the conversation's members and values are another environment's.
func (p *Page) hasLeftEnvironment() bool {
	return p.thread != nil && p.thread.newest.summary.Environment != p.bench.Workspaces.Current().Name
}

// previousTurn returns the run that the next request follows, or nil if there is no conversation. It is not known
// while it is being read.
func (p *Page) previousTurn() (r *team.Run, isKnown bool) {
	if p.thread == nil {
		return nil, true
	}

	newest := p.thread.newest
	if newest.run == nil {
		newest.load()
	}

	return newest.run, newest.run != nil
}

// nextSteps returns the steps that the next request starts from.
func (p *Page) nextSteps() []team.Step {
	if p.thread == nil {
		return p.planPane.plan.Steps
	}

	var steps []team.Step
	for _, step := range p.thread.newest.view.Steps {
		if step.Role != team.Left {
			steps = append(steps, step.Step)
		}
	}

	return steps
}

// CanCancel reports whether the conversation's last turn has unfinished steps.
func (p *Page) CanCancel() bool {
	return p.thread != nil && p.thread.newest.mayAct() && team.IsUnfinished(p.thread.newest.view.State)
}

// Cancel cancels every step of the last turn. What waited for that turn goes back in the box.
func (p *Page) Cancel() {
	if p.CanCancel() {
		p.outbox.giveBackFrom(0)
		p.thread.newest.run.Cancel()
		p.Focus()
	}
}

// ReviewPlan shows who would get the request in the box. A first request's plan can also be edited.
func (p *Page) ReviewPlan() {
	p.FetchCards()

	if p.thread != nil {
		p.isReviewing = true
		p.previewPane.redraft()
	} else if steps := p.planPane.plan.Steps; len(steps) > 0 {
		p.planPane.selectStep(steps[0].ID)
	}

	p.host.Changed()
}

func (p *Page) toggleReview() {
	if !p.isReviewing {
		p.ReviewPlan()
		return
	}

	p.isReviewing = false
	p.planPane.selectStep("")
}

func (p *Page) onRequestChanged() {
	switch {
	case p.thread == nil:
		p.planPane.onRequestChanged()
	case p.isReviewing:
		p.previewPane.redraft()
	}
}

// ShowRun opens the conversation that has one of the team's runs, at that turn.
func (p *Page) ShowRun(id string) {
	summary, exists := p.bench.TeamRuns.Get(id)

	switch {
	case !exists:
		p.showError(fault.New(fault.Usage, "That conversation is no longer in the history"))
	case p.thread != nil && p.thread.indexOf(id) >= 0:
		p.thread.goTo(id)
	default:
		p.setThread(newThread(p, summary, nil))
		p.composer.suggest(p.saved.Request, "")
	}

	p.host.Changed()
}

// showSent shows a turn that has just started, which may be a conversation's first.
func (p *Page) showSent(r *team.Run) {
	p.isReviewing = false
	p.runPane.stopReplay()
	if p.Size().Width < minConversationWidth+minGraphWidth { // A selected step would hide the answer.
		p.runPane.stepID = ""
	}

	if summary := r.View().Summary; p.thread == nil || p.thread.id != summary.Conversation {
		p.thread = newThread(p, summary, r)
		p.planPane.forgetDraft()
	} else {
		p.thread.showSent(r)
	}

	p.host.Changed()
}

// setThread goes to another conversation, or to an empty one if the thread is nil.
func (p *Page) setThread(t *thread) {
	p.Close()
	p.outbox.leave()
	p.thread = t
	p.isReviewing = false
	p.composer.form.sent = nil
	p.notice.Set()

	p.runPane.follow(nil)
	p.planPane.editor.show("")
	p.showFileState()
}
