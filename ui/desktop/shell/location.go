package shell

import (
	"strconv"

	"a2adesk/core/run"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/feature/cardeditor"
	"a2adesk/ui/desktop/feature/catalogs"
	"a2adesk/ui/desktop/feature/environments"
	"a2adesk/ui/desktop/feature/taps"
)

// location is what a tab shows. It is an agent, or else the one other page whose field is set.
type location struct {
	Agent string `json:"agent,omitempty"`
	// Alias is the agent's name in the workspace, if it has one. Agent is then empty until the card has been fetched.
	Alias string `json:"alias,omitempty"`
	// Tab is the part of the agent's page that is shown.
	Tab int `json:"tab,omitempty"`
	// Draft selects one of the agent's sets of drafts, so that its tabs do not overwrite each other's.
	Draft int `json:"draft,omitempty"`
	// Request is the case that is open in the agent's composer. With no agent, it is the file that the page shows.
	Request requests.Ref `json:"request,omitzero"`

	Team      string        `json:"team,omitempty"`
	Tap       string        `json:"tap,omitempty"`
	History   bool          `json:"history,omitempty"`
	Editor    bool          `json:"editor,omitempty"`
	Checks    bool          `json:"checks,omitempty"`
	Catalog   bool          `json:"catalog,omitempty"`
	Workspace bool          `json:"workspace,omitempty"`
	Transient transientPage `json:"-"`

	// Run is the one that is open on an agent's page or in the history.
	Run run.ID `json:"run,omitempty"`
	// TeamRun is the last turn of the conversation that is open on a team's page.
	TeamRun string `json:"teamRun,omitempty"`
}

// transientPage is a page whose tab does not come back once it is closed. Its value is the tab's label.
type transientPage string

const (
	addAgentPage   transientPage = "New agent"
	comparisonPage transientPage = "Comparison"
	// strayTeamPage shows the runs of teams that are not in the list.
	strayTeamPage transientPage = "Team run"
	// strayTracePage shows the traces whose tap has gone.
	strayTracePage transientPage = taps.StrayTitle
)

// sharesPageWith reports whether two locations are on one page, and so cannot have a tab each.
// An agent has as many pages as tabs.
func (at location) sharesPageWith(other location) bool {
	at.Run = other.Run
	at.TeamRun = other.TeamRun

	if at.isRequest() {
		return at.Request == other.Request
	}

	return !at.isAgent() && at == other
}

func (at location) isAgent() bool { return at.Agent != "" || at.Alias != "" }

// draftOwner returns the id under which the drafts of an agent's tab are stored. It starts with the agent's own,
// so that they are removed with the agent. A workspace's agent has the same drafts in every environment.
func (at location) draftOwner(folder workspace.Folder) string {
	owner := at.Agent
	if at.Alias != "" {
		owner = string(folder) + "@" + at.Alias
	}

	if at.isRequest() { // Its edits are kept with the case, and this keeps it from reading the agent's.
		owner += "/" + at.Request.Path()
	}

	if at.Draft == 0 {
		return owner
	}

	return owner + "/tab-" + strconv.Itoa(at.Draft)
}

// location returns where the tab is now.
func (t *openTab) location() location {
	at := t.origin

	switch p := t.page.(type) {
	case *agentPage:
		at.Tab = p.tabs.Selected()
		at.Run = p.shownRun()
	case *teamPage:
		at.TeamRun = p.shownRunID()
	case *historyPage:
		at.Run = 0
		if slot := p.visibleSlot(); slot != nil {
			at.Run = slot.id
		}
	}

	return at
}

// exists reports whether a tab can be opened again at a location.
func (s *Shell) exists(at location) bool {
	_, agentExists := s.bench.Agents.Get(at.Agent)
	_, teamExists := s.bench.Teams.Get(at.Team)
	_, tapExists := s.bench.Taps.Get(at.Tap)
	alwaysExists := at.Workspace || at.History || at.Editor || at.Checks || at.Catalog

	if at.isSuite() { // Its page says so if the file has gone.
		return true
	}

	return agentExists || s.hasAlias(at.Alias) || teamExists || tapExists || alwaysExists
}

// pageAt returns the page for a tab that is shown for the first time.
func (s *Shell) pageAt(at location) page {
	switch {
	case at.Agent != "":
		p := newAgentPage(s, at.Agent)
		p.composer.Drafts.Owner = at.draftOwner(s.workspaces.shown.Workspace.Folder)
		p.onSend = s.tabs.mirror.senderFor(p)
		if at.isRequest() {
			p.openRequest(at.Request)
		}

		return p
	case at.isSuite():
		return &suitePage{Page: s.requests.NewPage(at.Request.File)}
	case at.Team != "", at.Transient == strayTeamPage:
		return s.teamPage(at.Team)
	case at.Tap != "", at.Transient == strayTracePage:
		return newTapPage(s, at.Tap)
	case at.Alias != "":
		return newCardlessPage(s, at.Alias)
	case at.Workspace:
		return newSimplePage(environments.NewPage(s.bench, s.workspaces.shown.Workspace))
	case at.History:
		return s.historyPage
	case at.Editor:
		if s.editorPage == nil {
			s.editorPage = newSimplePage(cardeditor.New(s.bench, s.agentActions.showServer))
		}

		return s.editorPage
	case at.Checks:
		if s.checksPage == nil {
			s.checksPage = newChecksPage(s)
		}

		return s.checksPage
	case at.Catalog:
		if s.catalogPage == nil {
			s.catalogPage = newSimplePage(catalogs.New(s.bench, func(agentID string) { s.showAgent(agentID) }))
		}

		return s.catalogPage
	default:
		return s.addPage
	}
}

// restorePage takes a page to as much of a location as still exists. It sends nothing.
func (s *Shell) restorePage(p page, at location, mayTakeFocus bool) {
	_, runExists := s.bench.Runs.Get(at.Run)

	switch p := p.(type) {
	case *agentPage:
		if runExists && !at.isRequest() { // A request opens in its box, ready to start a conversation.
			p.openRun(at.Run)
		}

		switch {
		case !isRestorableTab(at.Tab):
			p.selectTab(cardTab)
		case mayTakeFocus:
			p.showTab(at.Tab)
		default:
			p.selectTab(at.Tab)
		}
	case *teamPage:
		p.resume(at.TeamRun, mayTakeFocus)
	case *historyPage:
		if runExists {
			p.open(at.Run)
		}
	}
}

// isRestorableTab is false for a part of an agent's page that would call the agent.
func isRestorableTab(tab int) bool {
	switch tab {
	case composeTab, runsTab, trafficTab, serverTab, loadTab:
		return true
	default:
		return false
	}
}
