package shell

import (
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/loop"
)

// page is what fills the window beside the sidebar.
type page interface {
	kit.View
	refresh()
	// runs is the page's place for a run, if that is on screen.
	runs() *runSlot
}

// plainPage makes a page of a pane that shows no run, and keeps itself up to date.
type plainPage[P kit.View] struct {
	*kit.Box
	pane P
}

func plain[P kit.View](pane P) *plainPage[P] {
	return &plainPage[P]{kit.Column(0, kit.Grow(pane)), pane}
}

func (*plainPage[P]) refresh()       {}
func (*plainPage[P]) runs() *runSlot { return nil }

func (s *Shell) show(next page) {
	s.page = next
	s.main.Set(kit.Grow(next))
	s.rememberSoon()
	s.refresh()
}

// showFirst shows the first agent or, if there is none, the way to add one.
func (s *Shell) showFirst() {
	if list := s.bench.Agents.List(); len(list) > 0 {
		s.showAgent(list[0].ID)
	} else {
		s.showAdd()
	}
}

func (s *Shell) showAdd() {
	s.show(s.add)
	loop.Post(s.add.pane.Focus)
}

func (s *Shell) showAgent(id string) *agentPage {
	if s.agents[id] == nil {
		s.agents[id] = newAgentPage(s, id)
	}
	s.show(s.agents[id])
	return s.agents[id]
}

func (s *Shell) added(agent saved.Agent, compose bool) {
	shown := s.showAgent(agent.ID)
	if compose && s.start.Preference != (client.Preference{}) {
		shown.prefer(s.start.Preference, func() { shown.showTab(composeTab) })
	} else if compose {
		shown.showTab(composeTab)
	}
}

// showRun opens a run with its agent or, if that is not in the list, in the history.
func (s *Shell) showRun(summary run.Summary) {
	if _, listed := s.bench.Agents.Get(summary.AgentID); !listed {
		s.history.open(summary.ID, history.Place{})
		return
	}

	shown := s.showAgent(summary.AgentID)
	shown.slot.open(summary.ID)
	if shown.runs() == nil {
		shown.turnTo(composeTab)
	}
}
