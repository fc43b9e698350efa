package shell

import (
	"context"

	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/spec/card"
	"a2adesk/ui/desktop/feature/checks"
	"a2adesk/ui/desktop/feature/compose"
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

func (p *agentPage) setup(target client.Target, skill *card.Skill, delivery run.Delivery) run.Setup {
	setup := run.NewSetup(p.found.Card, target, skill, delivery)
	setup.AgentID = p.agent.ID
	setup.Agent = p.agent.Name()
	return setup
}

// Send implements compose.Host.
func (p *agentPage) Send(order compose.Order) error {
	target, err := p.Target()
	if err == nil && order.Delivery == run.Push {
		err = order.Webhook.Reaches(target.URL)
	}
	if err != nil {
		return err
	}

	if order.Delivery == run.Push && order.Webhook != p.Webhook() {
		p.shell.bench.Runs.Webhooks.Configure(order.Webhook)
		p.shell.attempt(p.shell.bench.SaveWebhook, func() {})
	}

	setup := p.setup(target, order.Skill, order.Delivery)
	setup.Options = order.Options
	p.slot.show(p.shell.bench.Runs.Start(setup, order.Outgoing, nil))
	return nil
}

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
		p.slot.show(p.shell.bench.Runs.Attach(p.setup(target, nil, run.Stream), taskID, nil))
	}
}

// ConsoleTarget implements console.Host.
func (p *agentPage) ConsoleTarget(address string) (client.Target, error) {
	return p.shell.bench.Client.ConsoleTarget(context.Background(), p.found.Card, p.agent.Home(), address)
}

// Connect implements console.Host.
func (p *agentPage) Connect(target client.Target) *run.Run {
	return p.shell.bench.Runs.Console(p.setup(target, nil, run.Console), nil)
}

// ShowRun implements console.Host.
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
