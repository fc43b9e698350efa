package shell

import (
	"a2adesk/core/connect/client"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/agents"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

func (s *Shell) agentMenu(agent saved.Agent) []kit.MenuItem {
	refresh := func() { loop.Go(s.refreshJob(agent.ID, false)) }
	if agent.Ref == (client.Ref{}) {
		refresh = nil // A pasted card has nowhere to come from.
	}

	return []kit.MenuItem{
		{Label: "Rename…", Action: func() { s.rename(agent) }},
		{Label: "Refresh the card", Action: refresh},
		{Label: "Sign in…", Action: func() { s.showAgent(agent.ID).SignIn(nil, func() {}) }},
		{Label: "Change the endpoint…", Action: func() { s.showAgent(agent.ID).editEndpoint() }},
		{Label: "Open a WebSocket console", Action: func() { s.showAgent(agent.ID).openConsole("") }},
		{Label: "Edit a copy of the card", Action: func() { s.showEditor().Copy(agent) }},
		{Label: "Mock this agent", Action: func() { s.mock(agent.ID, 0) }},
		{Label: "Remove…", Action: func() { s.confirmRemove(agent) }},
	}
}

func (s *Shell) rename(agent saved.Agent) {
	shown := s.showAgent(agent.ID)
	kit.Redraw()
	agents.ShowRename(shown.name, s.bench.Agents, agent)
}

func (s *Shell) confirmRemove(agent saved.Agent) {
	kit.Confirm("Remove "+agent.Name()+"?", "Its card, credentials, drafts and saved requests go with it. Its runs stay in the history.", "Remove", func() {
		if shown := s.agents[agent.ID]; shown != nil {
			shown.composer.Discard()
			shown.close()
		}

		s.attempt(func() error { return s.bench.RemoveAgent(agent.ID) }, func() {
			wasShown := s.page == page(s.agents[agent.ID])
			delete(s.agents, agent.ID)
			if wasShown {
				s.showFirst()
			}
		})
	})
}
