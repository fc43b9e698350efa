package shell

import (
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/serve/local"
	"a2adesk/core/team"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/agents"
	"a2adesk/ui/desktop/feature/cardeditor"
	"a2adesk/ui/desktop/feature/history"
	"a2adesk/ui/desktop/feature/runs"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// page is what a tab shows.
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
		agents.Demos{PlanTrip: s.teamActions.planTrip, Tap: s.tapActions.startDemo},
		s.showCatalog,
		ownAgentItems,
		s.signIn.openForAccount,
	)

	pane.OnAddedToWorkspace = s.showAddedAlias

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

// browse goes to the tab of a page that can have only one, or opens it as a preview.
func (s *Shell) browse(at location) {
	s.tabs.browse(at, func(t *openTab) bool { return t.origin.sharesPageWith(at) })
}

// showDefault shows the first agent or, if there is none, the page for adding one.
func (s *Shell) showDefault() {
	if named := s.workspaces.shown.Workspace.Agents; len(named) > 0 {
		s.showAlias(named[0].Name)
		return
	}

	listed := s.bench.Agents.Saved()
	if len(listed) == 0 {
		s.showAdd()
		return
	}

	s.showAgent(listed[0].ID)
}

func (s *Shell) showAddPage() { s.browse(location{Transient: addAgentPage}) }

func (s *Shell) showAdd() {
	s.showAddPage()
	loop.Post(s.addPage.pane.Focus)
}

func (s *Shell) showHistory() { s.browse(location{History: true}) }

func (s *Shell) searchHistory() {
	s.showHistory()
	s.historyPage.list.Focus()
}

func (s *Shell) showEditor() *cardeditor.Page {
	s.browse(location{Editor: true})
	s.tabs.keepCurrent()

	return s.editorPage.pane
}

func (s *Shell) showCatalog() {
	s.browse(location{Catalog: true})
	loop.Post(s.catalogPage.pane.Enter)
}

// showComparison compares two runs in a tab of their own.
func (s *Shell) showComparison(runs [2]run.ID) {
	t := &openTab{origin: location{Transient: comparisonPage}}
	t.page = newSimplePage(history.NewComparePage(s.bench, runs, s.showRun, func() { s.tabs.close(t) }))

	s.tabs.set.Open(t, s.tabs.set.Focus())
	s.tabs.present()
}

// showAgent goes to the agent's tab that was used last, or opens one as a preview.
func (s *Shell) showAgent(id string) *agentPage {
	s.tabs.findCards()

	isOwn := func(t *openTab) bool { return t.origin.Agent == id && !t.origin.isRequest() }
	return s.tabs.browse(location{Agent: id}, isOwn).agentPage()
}

// showAddedAgent shows an agent that has just been added, in place of the page that added it. Compose is set for
// the one that the program was started with, which opens on its composer, with the interface that was asked for.
func (s *Shell) showAddedAgent(agent saved.Agent, compose bool) {
	p := s.showAgent(agent.ID)
	s.tabs.keepCurrent()
	s.tabs.discard(func(at location) bool { return at.Transient == addAgentPage })

	if !compose {
		return
	}

	if s.start.Preference == (client.Preference{}) {
		p.showTab(composeTab)
		return
	}

	p.target.savePreference(s.start.Preference, func() { p.showTab(composeTab) })
}

// showAddedAlias is showAddedAgent for one that has just been written into the workspace's file.
func (s *Shell) showAddedAlias(name string) {
	s.workspaces.show(s.bench.Workspaces.Current())
	s.pickAlias(name)
	s.tabs.keepCurrent()
	s.tabs.discard(func(at location) bool { return at.Transient == addAgentPage })
}

// showRun opens a run in its conversation or, if the agent is not in the list, in the history. It never takes the
// place of another conversation, unless that is in a preview. Another program's run opens in its trace.
func (s *Shell) showRun(summary run.Summary) {
	if summary.Tap != "" {
		s.tapActions.showTrace(summary.Tap, summary.ID)
		return
	}

	if _, isListed := s.bench.Agents.Get(summary.AgentID); !isListed {
		s.historyPage.open(summary.ID)
		return
	}

	s.tabs.findCards()
	tabs := &s.tabs.set
	preview := tabs.Preview(tabs.Focus())

	suits := func(t *openTab) bool { return s.conversationIn(t) == conversationIDOf(&summary) }
	if tabs.Find(suits) == nil {
		suits = func(t *openTab) bool {
			isOwn := t.origin.Agent == summary.AgentID && !t.origin.isRequest()
			return isOwn && (t == preview || t.location().Run == 0)
		}
	}

	p := s.tabs.browse(location{Agent: summary.AgentID}, suits).agentPage()
	p.openRun(summary.ID)
	p.selectTab(composeTab)
}

// showTeam goes to a team's tab, or opens one as a preview. With no id, it shows the page for unlisted teams' runs.
func (s *Shell) showTeam(id string) *teamPage {
	before := s.page
	s.browse(teamLocation(id))

	// Its members' cards may have changed. Those of a team that someone else may have written are fetched only if asked.
	p := s.teamPages[id]
	switch {
	case before == page(p):
	case p.IsOwn():
		p.FetchCards()
	default:
		p.Reload()
	}

	return p
}

func teamLocation(id string) location {
	if id == "" {
		return location{Transient: strayTeamPage}
	}

	return location{Team: id}
}

// teamPage returns a team's page, which it makes the first time.
func (s *Shell) teamPage(id string) *teamPage {
	p := s.teamPages[id]
	if p == nil {
		p = newTeamPage(s, id)
		s.teamPages[id] = p
		p.showUnfinishedRun()
	}

	return p
}

// showTeamRun opens a run on its team's page. The runs of teams that are not in the list share a page with no id.
func (s *Shell) showTeamRun(summary team.Summary) {
	savedTeam, _ := s.bench.Teams.Get(summary.TeamID)
	s.showTeam(savedTeam.ID).ShowRun(summary.ID)
}
