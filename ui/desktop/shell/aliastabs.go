package shell

import (
	"a2adesk/core/run"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/workspace"
)

// carriedState is what the tab of a workspace's agent keeps as it goes from one environment to another.
type carriedState struct {
	// runs has the one that was open in each environment, by the agent's id there.
	runs map[string]run.ID
	// draft is what was in the composer, until the next page has taken it up.
	draft *saved.Draft
	// isPicked is set if the user has asked for the agent, so that its next page may contact it.
	isPicked bool
}

// hasAlias keeps to a name that a flaw in the file may be hiding.
func (s *Shell) hasAlias(name string) bool {
	opened := s.workspaces.shown.Workspace
	_, isDefined := opened.Agent(name)

	return isDefined || (name != "" && opened.Problems != nil)
}

// aliasOf returns the name that the workspace has for an agent of the list, in any environment, or "".
func (s *Shell) aliasOf(agentID string) string {
	agent, _ := s.bench.Agents.Get(agentID)
	if !agent.IsOfWorkspace() {
		return ""
	}

	if isElsewhere(agent, s.workspaces.shown.Workspace.EnvironmentOrEmpty(agent.Ref.Alias.Environment)) {
		return ""
	}

	return agent.Ref.Alias.Name
}

// agentWithAlias returns one of the workspace's agents in the shown environment, if its card has ever been fetched.
func (s *Shell) agentWithAlias(name string) (agent saved.Agent, hasCard bool) {
	located, isDefined := s.workspaces.shown.LocatedAgent(name)
	if !isDefined || located.Err != nil {
		return agent, false
	}

	return s.bench.Agents.Match(located.Ref, "")
}

// isElsewhere reports whether an agent of the list is that of another workspace or another environment.
func isElsewhere(agent saved.Agent, environment *workspace.Environment) bool {
	located, _ := environment.LocatedAgent(agent.Ref.Alias.Name)
	return agent.IsOfWorkspace() && located.Ref.AccountID() != agent.AccountID()
}

// agentCaption names the agent of a tab, with its environment if that is not the shown one.
func (s *Shell) agentCaption(at location) string {
	agent, _ := s.bench.Agents.Get(at.Agent)
	name := at.Alias
	if name == "" {
		name = agent.Name()
	}

	if in := agent.Ref.Alias.Environment; in != "" && in != s.workspaces.shown.Name {
		return name + " · " + in
	}

	return name
}

// showAlias goes to the tab of one of the workspace's agents, and contacts no one.
func (s *Shell) showAlias(name string) *openTab {
	s.tabs.findCards()
	agent, _ := s.agentWithAlias(name)
	at := location{Agent: agent.ID, Alias: name}

	isOwn := func(t *openTab) bool {
		return t.origin.Alias == name && t.origin.Agent == agent.ID && !t.origin.isRequest()
	}
	return s.tabs.browse(at, isOwn)
}

// pickAlias is showAlias for the user's own choice, which fetches the card.
func (s *Shell) pickAlias(name string) { s.showAlias(name).contact() }

func (t *openTab) contact() {
	switch p := t.page.(type) {
	case *agentPage:
		p.checkReach()
	case *cardlessPage:
		p.fetch()
	}
}

// followEnvironment takes the tabs of the workspace's agents to where those agents are now. Only the user's own choice
// of an environment leads to a call: a change to the file may be a stranger's.
func (m *tabManager) followEnvironment(isPicked bool) {
	for _, t := range m.set.All() {
		if t.origin.Alias == "" {
			continue
		}

		t.carried.isPicked = isPicked
		m.follow(t)
	}
}

// findCards gives an agent's page to each tab whose card has been fetched by now. It reports whether there was one.
func (m *tabManager) findCards() (found bool) {
	for _, t := range m.set.All() {
		if _, hasCard := m.shell.agentWithAlias(t.origin.Alias); hasCard && t.origin.Agent == "" {
			m.follow(t)
			found = true
		}
	}

	return found
}

// follow takes a tab to its agent in the shown environment. Its page is built when it is next shown.
func (m *tabManager) follow(t *openTab) {
	at := t.location()
	agent, hasCard := m.shell.agentWithAlias(at.Alias)
	if at.Alias == "" || (hasCard && agent.ID == at.Agent) {
		return
	}

	if t.carried.runs == nil {
		t.carried.runs = map[string]run.ID{}
	}
	t.carried.runs[at.Agent] = at.Run

	if p := t.agentPage(); p != nil && p.found.Card != nil {
		p.composer.Outbox.Leave()
		t.carried.draft = new(p.composer.Draft())
	}
	m.release(t)

	at.Agent = agent.ID
	at.Run = t.carried.runs[agent.ID]
	t.origin = at
	t.page = nil
	t.pane = nil
}

// takeUpCarried is called once the tab has a new page.
func (t *openTab) takeUpCarried() {
	if t.carried.isPicked {
		t.carried.isPicked = false
		t.contact()
	}

	p := t.agentPage()
	draft := t.carried.draft
	if p == nil || draft == nil || p.request != nil { // A case keeps its own edits.
		return
	}

	p.chat.keepsSettings = t.origin.Run != 0
	p.whenLoaded(func() {
		if t.page == page(p) {
			t.carried.draft = nil
			p.composer.Fill.Resume(*draft)
		}
	})
}
