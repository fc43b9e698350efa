package shell

import (
	"context"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/connect/client"
	"a2adesk/core/connect/webhook"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/feature/checks"
	"a2adesk/ui/desktop/feature/signin"
)

// RefreshCard implements agents.Host.
func (p *agentPage) RefreshCard() { p.shell.agentActions.refreshCard(p.agent.ID) }

// EditCopy implements agents.Host.
func (p *agentPage) EditCopy() { p.shell.showEditor().StartFromAgent(p.agent) }

// Compose implements agents.Host.
func (p *agentPage) Compose(skillID, example string) {
	p.whenLoaded(func() {
		p.showTab(composeTab)
		p.composer.Fill.Skill(skillID, example)
		p.composer.Focus()
	})
}

// ShowChanges implements agents.Host.
func (p *agentPage) ShowChanges() { p.showChecksPane(checks.Changes) }

// ShowChecks implements agents.Host.
func (p *agentPage) ShowChecks() { p.showChecksPane(checks.Results) }

// SignIn implements agents.Host and tasks.Host.
func (p *agentPage) SignIn(cause *fault.Fault, onSignedIn func()) {
	p.shell.signIn.openForAgent(p.agent, signin.Request{Reason: cause}, onSignedIn)
}

// OpenInput implements checks.Host.
func (p *agentPage) OpenInput(skillID string, input *jsondoc.Value) {
	p.showTab(composeTab)
	p.composer.Fill.Input(skillID, input)
}

// Target implements checks.Host and tasks.Host.
func (p *agentPage) Target() (client.Target, error) {
	agent, err := p.Agent()

	return agent.Target, err
}

// Agent implements compose.Host.
func (p *agentPage) Agent() (workbench.Agent, error) {
	return p.shell.bench.ResolveSaved(p.agent, p.found)
}

// WebhookSettings implements compose.Host.
func (p *agentPage) WebhookSettings() webhook.Settings {
	return p.shell.bench.Runs.Webhooks.Settings()
}

// AgentLabel implements compose.Host.
func (p *agentPage) AgentLabel() string { return p.agent.Name() }

// ModeChanged implements compose.Host.
func (p *agentPage) ModeChanged() { p.chat.thread.SetHasMessageBox(!p.composer.UsesPanel()) }

// Sent implements compose.Host.
func (p *agentPage) Sent(written *request.Request) {
	p.chat.pane.ShowThread()
	p.chat.thread.FollowNewest()
	p.shell.refresh()

	if written == nil {
		return
	}

	if newest := p.chat.thread.Newest(); newest != nil {
		p.loads.Offer(*written, newest.Title())
	}
	if p.onSend != nil {
		p.onSend(*written)
	}
}

// OpenRun implements loads.Host.
func (p *agentPage) OpenRun(id run.ID) {
	p.selectTab(runsTab)
	p.slot.open(id)
}

// ShowComposer implements loads.Host.
func (p *agentPage) ShowComposer() { p.showTab(composeTab) }

// ShowRun implements console.Host.
func (p *agentPage) ShowRun(r *run.Run) {
	if p.slot.id != r.ID {
		p.slot.show(r)
	}
}

// Follow implements tasks.Host. If a run already follows the task, it shows that run rather than start another.
func (p *agentPage) Follow(taskID string) {
	target, err := p.Target()
	if err != nil {
		p.shell.status.report(err)
		return
	}

	manager := p.shell.bench.Runs
	following, _ := manager.List(1, func(r *run.Summary) bool {
		return r.AgentID == p.agent.ID && r.TaskID == taskID && r.State.Active() && r.Tap == ""
	})

	p.selectTab(runsTab)
	if len(following) > 0 {
		p.slot.open(following[0].ID)
		return
	}

	setup := bareSetup(p, target, run.Stream)
	p.slot.show(manager.Attach(setup, taskID, nil))
}

// ConsoleTarget implements console.Host.
func (p *agentPage) ConsoleTarget(address string) (client.Target, error) {
	return p.shell.bench.Client.ConsoleTarget(context.Background(), p.found.Card, p.agent.AccountID(), address)
}

// Connect implements console.Host.
func (p *agentPage) Connect(target client.Target) *run.Run {
	return p.shell.bench.Runs.OpenConsole(bareSetup(p, target, run.Console), nil)
}

// bareSetup describes a run of a page's agent that has no skill, and starts with no message.
func bareSetup(p *agentPage, target client.Target, delivery run.Delivery) run.Setup {
	agent, _ := p.Agent() // An error would be about the target, which the caller supplies.
	agent.Target = target

	return agent.Recipient().Setup(nil, delivery)
}
