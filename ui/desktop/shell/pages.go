package shell

import (
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/serve/local"
	"a2adesk/core/team"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/agents"
	"a2adesk/ui/desktop/feature/cardeditor"
	"a2adesk/ui/desktop/feature/catalogs"
	"a2adesk/ui/desktop/feature/runs"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// page is what fills the window beside the sidebar.
type page interface {
	kit.View
	refresh()
	// visibleSlot returns the page's slot for a run, or nil if that is not on screen.
	visibleSlot() *runSlot
}

// simplePage is the page of a pane that shows no run, and keeps itself up to date.
type simplePage[P kit.View] struct {
	*kit.Box
	pane P
}

func newSimplePage[P kit.View](pane P) *simplePage[P] {
	return &simplePage[P]{Box: kit.Column(0, kit.Grow(pane)), pane: pane}
}

func (*simplePage[P]) refresh() {}

func (*simplePage[P]) visibleSlot() *runSlot { return nil }

func newAddPage(s *Shell) *simplePage[*agents.AddPane] {
	ownAgentItems := []kit.MenuItem{
		{Label: "Write a card", Action: func() { s.showEditor() }},
		{Label: "Mock a card…", Action: s.agentActions.setUpCommand(local.Mock)},
		{Label: "Bridge MCP…", Action: s.agentActions.setUpCommand(local.MCP)},
		{Label: "Run WASM…", Action: s.agentActions.setUpCommand(local.WASM)},
	}

	pane := agents.NewAddPane(
		s.bench,
		s.showAddedAgent,
		s.teamActions.planTrip,
		s.showCatalog,
		ownAgentItems,
		s.signIn.openForAccount,
	)

	return newSimplePage(pane)
}

// shownAgent returns the page on screen if it is an agent's, or else nil.
func (s *Shell) shownAgent() *agentPage {
	p, _ := s.page.(*agentPage)

	return p
}

// shownAgentAt is like shownAgent, but also returns nil if the page is at another tab.
func (s *Shell) shownAgentAt(tab int) *agentPage {
	p := s.shownAgent()
	if p == nil || p.tabs.Selected() != tab {
		return nil
	}

	return p
}

// shownTeam returns the page on screen if it is a team's, or else nil.
func (s *Shell) shownTeam() *teamPage {
	p, _ := s.page.(*teamPage)

	return p
}

// shownRun returns the view of the run on screen, or nil.
func (s *Shell) shownRun() *runs.View {
	slot := s.page.visibleSlot()
	if slot == nil {
		return nil
	}

	return slot.view
}

func (s *Shell) show(p page) {
	s.page = p
	s.pageArea.Set(kit.Grow(p))
	s.preferences.saveSoon()
	s.refresh()
}

// showDefault shows the first agent or, if there is none, the page for adding one.
func (s *Shell) showDefault() {
	listed := s.bench.Agents.List()
	if len(listed) == 0 {
		s.showAdd()
		return
	}

	s.showAgent(listed[0].ID)
}

func (s *Shell) showAdd() {
	s.show(s.addPage)
	loop.Post(s.addPage.pane.Focus)
}

func (s *Shell) showHistory() { s.show(s.historyPage) }

func (s *Shell) showEditor() *cardeditor.Page {
	if s.editorPage == nil {
		s.editorPage = newSimplePage(cardeditor.New(s.bench, s.agentActions.showServer))
	}

	s.show(s.editorPage)

	return s.editorPage.pane
}

func (s *Shell) showCatalog() {
	if s.catalogPage == nil {
		pane := catalogs.New(s.bench, func(agentID string) { s.showAgent(agentID) })
		s.catalogPage = newSimplePage(pane)
	}

	s.show(s.catalogPage)
	loop.Post(s.catalogPage.pane.Enter)
}

func (s *Shell) showAgent(id string) *agentPage {
	p := s.agentPages[id]
	if p == nil {
		p = newAgentPage(s, id)
		s.agentPages[id] = p
	}

	s.show(p)

	return p
}

// showAddedAgent shows an agent that has just been added. Compose is set for the one that the program
// was started with, which opens on its composer, with the interface that was asked for.
func (s *Shell) showAddedAgent(agent saved.Agent, compose bool) {
	p := s.showAgent(agent.ID)
	if !compose {
		return
	}

	if s.start.Preference == (client.Preference{}) {
		p.showTab(composeTab)
		return
	}

	p.target.savePreference(s.start.Preference, func() { p.showTab(composeTab) })
}

// showRun opens a run on its agent's page or, if the agent is not in the list, in the history.
func (s *Shell) showRun(summary run.Summary) {
	if _, isListed := s.bench.Agents.Get(summary.AgentID); !isListed {
		s.historyPage.open(summary.ID)
		return
	}

	p := s.showAgent(summary.AgentID)
	p.openRun(summary.ID)
	p.selectTab(composeTab)
}

func (s *Shell) showTeam(id string) *teamPage {
	p := s.teamPages[id]
	if p == nil {
		p = newTeamPage(s, id)
		s.teamPages[id] = p
		p.showUnfinishedRun()
	} else if s.page != page(p) {
		p.Reload() // Its members' cards may have changed.
	}

	s.show(p)

	return p
}

// showTeamRun opens a run on its team's page. The runs of teams that are not in the list share a page with no id.
func (s *Shell) showTeamRun(summary team.Summary) {
	savedTeam, _ := s.bench.Teams.Get(summary.TeamID)
	s.showTeam(savedTeam.ID).ShowRun(summary.ID)
}
