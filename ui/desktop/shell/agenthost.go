package shell

import (
	"context"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/feature/checks"
	"a2adesk/ui/desktop/loop"
)

// RefreshCard implements agents.Host.
func (p *agentPage) RefreshCard() { loop.Go(p.shell.refreshJob(p.agent.ID, false)) }

// EditCopy implements agents.Host.
func (p *agentPage) EditCopy() { p.shell.showEditor().Copy(p.agent) }

// Compose implements agents.Host.
func (p *agentPage) Compose(skillID, example string) {
	p.whenReady(func() {
		p.showTab(composeTab)
		p.composer.ShowSkill(skillID, example)
		p.composer.Focus()
	})
}

// OpenInput implements checks.Host.
func (p *agentPage) OpenInput(skillID string, input *jsondoc.Value) {
	p.showTab(composeTab)
	p.composer.OpenInput(skillID, input)
}

// ShowChanges implements agents.Host.
func (p *agentPage) ShowChanges() { p.showChecks(checks.Changes) }

// ShowChecks implements agents.Host.
func (p *agentPage) ShowChecks() { p.showChecks(checks.Results) }

func (p *agentPage) showChecks(pane checks.Pane) {
	p.turnTo(checksTab)
	p.whenReady(func() { p.checks.Turn(pane) })
}

// setup describes a run that is of no skill, and starts with no message.
func (p *agentPage) setup(target client.Target, delivery run.Delivery) run.Setup {
	agent, _ := p.Agent() // The target is given.
	agent.Target = target

	return agent.Recipient().Setup(nil, delivery)
}

// Agent implements compose.Host.
func (p *agentPage) Agent() (workbench.Agent, error) { return workbench.SavedAgent(p.agent, p.found) }

// Webhook implements compose.Host.
func (p *agentPage) Webhook() webhook.Settings { return p.shell.bench.Runs.Webhooks.Settings() }

// ShownContext implements compose.Host.
func (p *agentPage) ShownContext() string {
	if p.slot.view == nil {
		return ""
	}
	return p.slot.view.Run.Snapshot().ContextID
}

// Follow implements tasks.Host. A run that follows the task already is shown, rather than made twice.
func (p *agentPage) Follow(taskID string) {
	target, err := p.Target()
	p.shell.status.report(err)
	if err != nil {
		return
	}

	following, _ := p.shell.bench.Runs.List(1, func(s *run.Summary) bool { return s.AgentID == p.agent.ID && s.TaskID == taskID && s.State.Active() })
	p.turnTo(runsTab)
	if len(following) > 0 {
		p.slot.open(following[0].ID)
	} else {
		p.slot.show(p.shell.bench.Runs.Attach(p.setup(target, run.Stream), taskID, nil))
	}
}

// ConsoleTarget implements console.Host.
func (p *agentPage) ConsoleTarget(address string) (client.Target, error) {
	return p.shell.bench.Client.ConsoleTarget(context.Background(), p.found.Card, p.agent.Home(), address)
}

// Connect implements console.Host.
func (p *agentPage) Connect(target client.Target) *run.Run {
	return p.shell.bench.Runs.Console(p.setup(target, run.Console), nil)
}

// ShowRun implements compose.Host and console.Host.
func (p *agentPage) ShowRun(r *run.Run) {
	if p.slot.id != r.ID {
		p.slot.show(r)
	}
}

// openConsole shows the console, at an address unless that is empty.
func (p *agentPage) openConsole(address string) {
	if address != "" {
		p.console.Suggest(address, true)
	}
	p.tabs.Button(consoleTab).Show()
	p.showTab(consoleTab)
}
