package shell

import (
	"a2adesk/core/run"
	"a2adesk/core/team"
	"a2adesk/ui/desktop/feature/teams"
	"a2adesk/ui/desktop/kit"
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

// shownRunID returns the id of the team's run that is shown, or "".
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
func (p *teamPage) Question(r *run.Run) teams.ReplyBar { return reply.NewBar(r, p.slot) }

// Changed implements teams.Host.
func (p *teamPage) Changed() { p.shell.refresh() }

// Removed implements teams.Host.
func (p *teamPage) Removed() {
	p.Close()
	delete(p.shell.teamPages, p.id)
	p.shell.tabs.discard(teamLocation(p.id).sharesPageWith)
}
