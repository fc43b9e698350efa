package shell

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/secret"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	saved "a2adesk/core/workbench/agents"
	"a2adesk/ui/desktop/feature/compose"
	"a2adesk/ui/desktop/feature/history"
	"a2adesk/ui/desktop/kit"
	"a2adesk/ui/desktop/view/snippetview"
)

var errAgentNotListed = fault.New(fault.Usage, "This run's agent is not in the list").WithHint("Add it first.")

// runActions is what the user can do with a stored run from anywhere in the window.
type runActions struct {
	shell *Shell
	// marked is the run that the user has marked to compare with another.
	marked run.ID
}

func (a *runActions) menu(id run.ID) []kit.MenuItem {
	bench := a.shell.bench
	summary, _ := bench.Runs.Get(id)

	var compareWithPrevious func()
	if previous := bench.History.Previous(summary); previous != 0 {
		compareWithPrevious = func() { a.compare(previous, id) }
	}

	items := []kit.MenuItem{
		{Label: "Send again", Action: a.sendAgainAction(summary)},
		{Label: "Open in the composer", Action: func() { a.openInComposer(id) }},
		{Label: "Save as a test…", Action: func() { a.saveAsTest(id) }},
		{Label: snippetview.Title, Action: func() { snippetview.ShowRun(bench, id, a.shell.status.report) }},
		{Label: "Serve as a mock", Action: func() { a.serveAsMock(id) }},
		{Label: "Compare with the one before", Action: compareWithPrevious},
		{Label: "Mark for comparing", Action: func() { a.marked = id }},
	}

	if marked, found := bench.Runs.Get(a.marked); found && marked.ID != id {
		items = append(items, kit.MenuItem{
			Label:  "Compare with the marked run",
			Note:   human.Line(marked.Title, 20),
			Action: func() { a.compare(marked.ID, id) },
		})
	}

	return append(items,
		a.pinItem(id),
		kit.MenuItem{Label: "Export…", Action: func() { a.export(id) }},
		kit.MenuItem{Label: "Delete…", Action: func() { a.confirmDelete(id) }},
	)
}

func (a *runActions) pinItem(id run.ID) kit.MenuItem {
	s := a.shell
	isPinned := s.bench.History.Pinned(id)

	label := "Pin"
	if isPinned {
		label = "Unpin"
	}

	toggle := func(context.Context) error { return s.bench.History.Pin(id, !isPinned) }

	return kit.MenuItem{Label: label, Action: func() { s.inBackground(toggle, doNothing) }}
}

func (a *runActions) export(id run.ID) {
	history.Export(a.shell.bench, []run.ID{id}, a.shell.status.reportDone)
}

func (a *runActions) compare(first, second run.ID) { a.shell.showComparison([2]run.ID{first, second}) }

// sendAgainAction returns what sends a run's first message as the next turn of its conversation, or nil if nothing may.
func (a *runActions) sendAgainAction(summary run.Summary) func() {
	s := a.shell
	if _, isListed := s.bench.Agents.Get(summary.AgentID); !isListed || !summary.Imported.IsZero() || summary.Tap != "" {
		return nil
	}

	var first compose.PastMessage
	read := func(ctx context.Context) (err error) {
		first, err = readRequest(ctx, s.bench, summary.ID, 0)
		return err
	}

	send := func() {
		s.showRun(summary)

		p := s.shownAgent()
		p.whenLoaded(func() { p.composer.Sender.SendAgain(first) })
	}

	return func() { s.inBackground(read, send) }
}

// openInComposer puts a run's first message back in its agent's composer.
func (a *runActions) openInComposer(id run.ID) { a.openTurnInComposer(id, 0) }

// openTurnInComposer is openInComposer for any of a run's messages, which count from 0.
func (a *runActions) openTurnInComposer(id run.ID, turn int) {
	var past compose.PastMessage
	read := func(ctx context.Context) (err error) {
		past, err = readRequest(ctx, a.shell.bench, id, turn)
		return err
	}

	a.shell.inBackground(read, func() {
		p := a.shell.showAgent(past.Setup.AgentID)
		p.whenLoaded(func() {
			p.showTab(composeTab)
			if past.Setup.Tap != "" { // It is no turn of the user's own conversation.
				p.composeAnew()
			}
			p.composer.Fill.Message(past)
		})
	})
}

// readRequest returns the message of one of a run's turns, and its setup with the id of the listed agent that it
// belongs to. Of an imported run's setup, only the skill, the delivery and the request metadata are kept.
func readRequest(ctx context.Context, bench *workbench.Workbench, id run.ID, turn int) (compose.PastMessage, error) {
	r, err := bench.Runs.Open(id)
	if err != nil {
		return compose.PastMessage{}, err
	}

	setup := r.Setup
	if setup.IsImported() {
		setup = run.Setup{
			SkillID:         setup.SkillID,
			Skill:           setup.Skill,
			Delivery:        setup.Delivery,
			RequestMetadata: setup.RequestMetadata,
		}
	}

	agent, err := agentOf(ctx, bench, r.Setup)
	if err != nil {
		return compose.PastMessage{}, err
	}
	setup.AgentID = agent.ID

	message, lacksSecrets, err := r.MessageToResend(turn)
	if err != nil {
		return compose.PastMessage{}, err
	}

	past := compose.PastMessage{Setup: setup, Message: message, LacksSecrets: lacksSecrets}
	return past.AsWritten(r, len(r.Turns()) <= turn+1, bench.Workspaces.Current()), nil
}

// agentOf returns the listed agent that a run belongs to. It adds one that the user has tapped, at its own address.
func agentOf(ctx context.Context, bench *workbench.Workbench, setup run.Setup) (saved.Agent, error) {
	if agent, isListed := bench.Agents.Get(bench.AgentIDOf(setup)); isListed {
		return agent, nil
	}

	address := setup.Target.Address
	if setup.Tap == "" || setup.IsImported() || address == "" || secret.IsMasked(address) {
		return saved.Agent{}, errAgentNotListed
	}

	return bench.EnsureAgent(ctx, workbench.Mention{Text: address})
}

func (a *runActions) serveAsMock(id run.ID) {
	summaries, _ := a.shell.bench.Runs.List(1, func(r *run.Summary) bool { return r.ID == id })
	if len(summaries) > 0 {
		a.shell.agentActions.mock(summaries[0].AgentID, id)
	}
}

func (a *runActions) confirmDelete(id run.ID) {
	const consequence = "Its timeline and results are removed from this machine for good. The agent is not told."

	s := a.shell
	deleteRun := func(context.Context) error { return s.bench.Runs.Delete(id) }

	kit.Confirm("Delete this run?", consequence, "Delete", func() { s.inBackground(deleteRun, s.refresh) })
}
