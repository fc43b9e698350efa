package shell

import (
	"context"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/serve/local"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/desktop/feature/agents"
	"a2adesk/ui/desktop/feature/servers"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
	"a2adesk/ui/desktop/shell/tabset"
)

// agentActions is what the user can do with an agent from anywhere in the window.
type agentActions struct {
	shell *Shell
}

func (a *agentActions) menu(agent saved.Agent) []kit.MenuItem {
	s := a.shell

	refresh := func() { a.refreshCard(agent.ID) }
	if agent.Ref == (client.Ref{}) {
		refresh = nil // A pasted card has no source to fetch.
	}

	_, isLocal := s.bench.Local(agent.ID)
	mayJoin := agent.Ref.URL != "" && !agent.IsOfWorkspace() && agent.Demo == "" && !isLocal

	name := kit.MenuItem{Label: "Rename…", Action: func() { a.rename(agent) }}
	if s.aliasOf(agent.ID) != "" {
		name.Label = "Edit in " + workspace.FileName
	}

	items := []kit.MenuItem{
		{Label: "Open in a new tab", Action: func() { a.openInNewTab(agent.ID) }},
		{Label: "Open to the side", Action: func() { a.openToTheSide(agent.ID) }},
		name,
		{Label: "Refresh the card", Action: refresh},
		{Label: "Sign in…", Action: func() { s.showAgent(agent.ID).openSignIn() }},
		{Label: "Change the endpoint…", Action: func() { s.showAgent(agent.ID).target.editEndpoint() }},
		{Label: "Open a WebSocket console", Action: func() { s.showAgent(agent.ID).openConsole("") }},
		{Label: "Edit a copy of the card", Action: func() { s.showEditor().StartFromAgent(agent) }},
		{Label: "Mock this agent", Action: func() { a.mock(agent.ID, 0) }},
		{Label: tapAgentTitle, Action: func() { s.tapActions.tap(agent.ID) }},
	}
	items = append(items, s.tapActions.joinItems(agent.ID)...)

	return append(items,
		kit.MenuItem{Label: "Add to the workspace", Action: onlyIf(mayJoin, func() { a.addToWorkspace(agent) })},
		kit.MenuItem{Label: "Remove…", Action: func() { a.confirmRemove(agent) }},
	)
}

// aliasMenu is menu for one of the workspace's agents, whose card may not have been fetched.
func (a *agentActions) aliasMenu(name string) []kit.MenuItem {
	if agent, hasCard := a.shell.agentWithAlias(name); hasCard {
		return a.menu(agent)
	}

	return []kit.MenuItem{
		{Label: "Edit in " + workspace.FileName, Action: func() { a.editAlias(name) }},
		{Label: "Remove…", Action: func() { a.confirmRemoveAlias(name) }},
	}
}

// addToWorkspace names a saved agent's address in the workspace's file. Its sign-in and its runs stay with it.
func (a *agentActions) addToWorkspace(agent saved.Agent) {
	current := a.shell.workspaces.shown
	name := current.Workspace.FreeAgentName(agent.Name())

	add := func(context.Context) error { return current.AddAgent(name, agent.Ref.URL) }
	a.shell.inBackground(add, func() { a.shell.showAddedAlias(name) })
}

func (a *agentActions) editAlias(name string) {
	a.shell.workspacePage().GoTo(jsondoc.Child("/agents", name))
}

func (a *agentActions) confirmRemoveAlias(name string) {
	s := a.shell
	opened := s.workspaces.shown.Workspace
	consequence := "It is taken out of " + workspace.FileName + ", in every environment. " +
		"The requests and teams that name it are not changed, and its runs stay in the history."

	kit.Confirm("Remove "+name+"?", consequence, "Remove", func() {
		remove := func(context.Context) error { return s.bench.RemoveFromWorkspace(opened, name) }

		s.inBackground(remove, func() {
			s.workspaces.show(s.bench.Workspaces.Current())
			s.tabs.discard(func(at location) bool { return at.Alias == name })
		})
	})
}

func (a *agentActions) rename(agent saved.Agent) {
	if alias := a.shell.aliasOf(agent.ID); alias != "" {
		a.editAlias(alias)
		return
	}

	p := a.shell.showAgent(agent.ID)
	kit.Redraw() // The popup hangs from where the name is drawn.
	agents.ShowRename(p.header.name, a.shell.bench.Agents, agent)
}

func (a *agentActions) confirmRemove(agent saved.Agent) {
	if alias := a.shell.aliasOf(agent.ID); alias != "" {
		a.confirmRemoveAlias(alias)
		return
	}

	const consequence = "Its card, credentials and drafts are removed too. " +
		"Its runs stay in the history, and its requests in their files."

	kit.Confirm("Remove "+agent.Name()+"?", consequence, "Remove", func() { a.remove(agent.ID) })
}

func (a *agentActions) remove(agentID string) {
	s := a.shell
	for _, p := range s.tabs.agentPages(agentID) {
		p.composer.Drafts.Discard()
		p.close()
	}

	remove := func(context.Context) error { return s.bench.RemoveAgent(agentID) }

	s.inBackground(remove, func() {
		s.tabs.discard(func(at location) bool { return at.Agent == agentID })
	})
}

// openInNewTab opens another conversation with an agent.
func (a *agentActions) openInNewTab(agentID string) { a.openOn(a.shell.tabs.set.Focus(), agentID) }

// openToTheSide is like openInNewTab, on the side that does not have the focus.
func (a *agentActions) openToTheSide(agentID string) {
	a.openOn(a.shell.tabs.set.Focus().Other(), agentID)
}

func (a *agentActions) openOn(side tabset.Side, agentID string) {
	a.shell.tabs.open(location{Agent: agentID}, side).agentPage().showTab(composeTab)
}

// refreshCard fetches an agent's card because the user asked for it.
func (a *agentActions) refreshCard(agentID string) {
	loop.Go(func(ctx context.Context) func() {
		const routine = false
		a.shell.bench.Agents.Refresh(ctx, agentID, routine)

		return nil
	})
}

// reachCheckJob fetches an agent's card as a routine check that the agent is reachable.
func (a *agentActions) reachCheckJob(agentID string) loop.Job {
	return func(ctx context.Context) func() {
		const routine = true
		a.shell.bench.Agents.Refresh(ctx, agentID, routine)

		return nil
	}
}

// mock serves a copy of a saved agent's card. The mock replays a run, unless that is zero.
func (a *agentActions) mock(agentID string, replay run.ID) {
	var mocked saved.Agent
	start := func(ctx context.Context) (err error) {
		mocked, err = a.shell.bench.StartMock(ctx, agentID, replay)
		return err
	}

	a.shell.inBackground(start, func() { a.showServer(mocked.ID) })
}

// setUp opens the dialog that sets up an agent to be served from this machine.
func (a *agentActions) setUp(spec local.Spec) {
	servers.ShowSetup(a.shell.bench, "", spec, a.shell.signIn.openForAccount, a.showServer)
}

// setUpCommand returns an action that calls setUp for a kind of agent.
func (a *agentActions) setUpCommand(kind local.Kind) func() {
	return func() { a.setUp(local.Spec{Kind: kind}) }
}

func (a *agentActions) showServer(agentID string) {
	a.shell.showAgent(agentID).selectTab(serverTab)
}
