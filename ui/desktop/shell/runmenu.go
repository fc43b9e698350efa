package shell

import (
	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/run"
	"a2adesk/core/spec/protocol"
	"a2adesk/ui/desktop/feature/checks"
	"a2adesk/ui/desktop/feature/history"
	"a2adesk/ui/desktop/kit"
)

func (s *Shell) runMenu(id run.ID) []kit.MenuItem {
	summary, _ := s.bench.Runs.Get(id)
	pinned := s.bench.History.Pinned(id)
	items := []kit.MenuItem{
		{Label: "Open in the composer", Action: func() { s.reopen(id) }},
		{Label: "Add to the suite", Action: func() { s.addToSuite(id) }},
		{Label: "Serve as a mock", Action: func() { s.mockRun(id) }},
		{Label: "Compare with the one before"},
		{Label: "Mark for comparing", Action: func() { s.marked = id }},
	}

	if earlier := s.bench.History.Previous(summary); earlier != 0 {
		items[3].Action = func() { s.compare(earlier, id) }
	}
	if marked, found := s.bench.Runs.Get(s.marked); found && marked.ID != id {
		items = append(items, kit.MenuItem{Label: "Compare with the marked run", Note: human.Line(marked.Title, 20), Action: func() { s.compare(marked.ID, id) }})
	}

	return append(items,
		kit.MenuItem{Label: map[bool]string{false: "Pin", true: "Unpin"}[pinned], Action: func() {
			s.attempt(func() error { return s.bench.History.Pin(id, !pinned) }, func() {})
		}},
		kit.MenuItem{Label: "Export…", Action: func() { history.Export(s.bench, []run.ID{id}, s.status.say) }},
		kit.MenuItem{Label: "Delete…", Action: func() { s.confirmDelete(id) }})
}

func (s *Shell) compare(first, second run.ID) {
	before := s.page
	s.show(plain(history.Compare(s.bench, [2]run.ID{first, second}, s.showRun, func() { s.show(before) })))
}

// reopen puts a run's first message back in its agent's composer.
func (s *Shell) reopen(id run.ID) {
	var setup run.Setup
	var message *protocol.Message
	s.attempt(func() error {
		r, err := s.bench.Runs.Open(id)
		if err != nil {
			return err
		}

		setup = r.Setup
		if setup.IsImported() {
			setup = run.Setup{SkillID: setup.SkillID, Skill: setup.Skill, Delivery: setup.Delivery}
		}

		setup.AgentID = s.bench.AgentOf(r.Setup)
		if setup.AgentID == "" {
			return errNotListed
		}

		message, err = r.FirstMessage()
		return err
	}, func() {
		p := s.showAgent(setup.AgentID)
		p.whenReady(func() {
			p.showTab(composeTab)
			p.composer.Reopen(setup, message)
		})
	})
}

func (s *Shell) addToSuite(id run.ID) {
	var agentID, leftOut string
	s.attempt(func() (err error) {
		agentID, leftOut, err = s.bench.AddToSuite(id)
		return err
	}, func() {
		p := s.showAgent(agentID)
		p.showChecks(checks.Suite)
		p.checks.Say("The run was added as the last case. " + leftOut)
	})
}

func (s *Shell) confirmDelete(id run.ID) {
	kit.Confirm("Delete this run?", "Its timeline and results are removed from this machine for good. The agent is not told.", "Delete", func() {
		s.attempt(func() error { return s.bench.Runs.Delete(id) }, s.refresh)
	})
}

var errNotListed = fault.New(fault.Usage, "This run's agent is not in the list").WithHint("Add it first.")
