package shell

import (
	"context"

	"a2adesk/core/base/human"
	"a2adesk/core/workbench"
	"a2adesk/ui/desktop/kit"
)

// AskIfProduction is for a feature's Host. It calls proceed unless the page's agent is in production, in which case
// the user must agree first. The action begins the question, as in "Run live checks".
func (p *agentPage) AskIfProduction(action string, proceed func()) {
	p.whenLoaded(func() {
		agent, _ := p.Agent() // The action itself reports an agent that has no target.
		p.shell.askIfProduction(agent, action, proceed)
	})
}

// IsProduction implements runs.Host.
func (slot *runSlot) IsProduction(environment string) bool {
	return slot.shell.workspaces.shown.Workspace.IsProduction(environment)
}

func (s *Shell) askIfProduction(agent workbench.Agent, action string, proceed func()) {
	var isProduction bool
	find := func(context.Context) error {
		isProduction = agent.ReachesProduction()
		return nil
	}

	s.inBackground(find, func() {
		if !isProduction {
			proceed()
			return
		}

		reason := "Only a production environment has an agent at the address of " + human.Line(agent.Saved.Name(), 60)
		if agent.Environment.IsProduction {
			reason = "The environment " + human.Line(agent.Environment.Name, 60) + " is marked as production"
		}

		confirmProduction(action, reason, proceed)
	})
}

func confirmProduction(action, reason string, proceed func()) {
	consequence := reason + ". Real agents may act on what is sent."
	kit.Confirm(action+" in production?", consequence, "Send to production", proceed)
}

// isLeftInProduction reports whether a tab's agent is in production while the window is in another environment.
func (s *Shell) isLeftInProduction(at location) bool {
	agent, _ := s.bench.Agents.Get(at.Agent)
	shown := s.workspaces.shown
	environment := agent.Ref.Alias.Environment

	return environment != shown.Name && shown.Workspace.IsProduction(environment)
}
