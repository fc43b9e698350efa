package shell

import (
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/feature/teams"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/view/reply"
)

// teamPage is a team's page, with a slot for the run of one of its steps.
type teamPage struct {
	*teams.Page
	shell *Shell
	// id is empty for the page that shows the runs of teams that are not in the list.
	id   string
	slot *runSlot
}

func newTeamPage(s *Shell, id string) *teamPage {
	p := &teamPage{shell: s, id: id, slot: newRunSlot(s, neverTakeFocus)}
	p.Page = teams.New(p, s.bench, id)

	return p
}

// showUnfinishedRun shows the team's latest run if that is not over.
func (p *teamPage) showUnfinishedRun() {
	if p.id == "" {
		return
	}

	latest := p.shell.bench.TeamRuns.List(1, p.id)
	if len(latest) > 0 && team.IsUnfinished(latest[0].State) {
		p.ShowRun(latest[0].ID)
	}
}

// resume goes back to the end of the conversation that has a turn, unless the page already shows one.
func (p *teamPage) resume(turnID string, mayTakeFocus bool) {
	runs := p.shell.bench.TeamRuns
	turn, exists := runs.Get(turnID)
	if !exists || p.shownRunID() != "" {
		return
	}

	if turns := runs.Turns(turn.Conversation); len(turns) > 0 {
		p.ShowRun(turns[len(turns)-1].ID)
	}
	if mayTakeFocus {
		loop.Post(p.Focus)
	}
}

// shownRunID returns the id of the last turn of the conversation that is shown, or "".
func (p *teamPage) shownRunID() string {
	_, id, _ := p.Current()

	return id
}

func (p *teamPage) refresh() {
	p.CatchUp()
	p.slot.refresh()
}

func (p *teamPage) visibleSlot() *runSlot {
	if p.slot.view == nil {
		return nil
	}

	return p.slot
}

// StepView implements teams.Host.
func (p *teamPage) StepView(r *run.Run) kit.View {
	if r == nil {
		p.slot.clear()
	} else {
		p.slot.setRun(r)
	}

	return p.slot
}

// Question implements teams.Host.
func (p *teamPage) Question(r *run.Run, askers func() []*run.Run) teams.ReplyCard {
	return reply.NewCard(r, sharedQuestion{runSlot: p.slot, page: p, askers: askers})
}

// sharedQuestion is the host of a question that several of a team's steps may ask.
type sharedQuestion struct {
	*runSlot
	page   *teamPage
	askers func() []*run.Run
}

// Reply implements reply.Host.
func (q sharedQuestion) Reply(_ *run.Run, req request.Request) {
	q.page.Focus()

	for _, asker := range q.askers() {
		q.runSlot.Reply(asker, req)
	}
}

// TogglePresenting implements teams.Host.
func (p *teamPage) TogglePresenting() { p.shell.presenter.toggle(p) }

// Changed implements teams.Host.
func (p *teamPage) Changed() { p.shell.refresh() }

// Removed implements teams.Host.
func (p *teamPage) Removed() {
	p.Close()
	delete(p.shell.teamPages, p.id)
	p.shell.tabs.discard(teamLocation(p.id).sharesPageWith)
}
