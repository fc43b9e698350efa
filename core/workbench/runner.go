package workbench

import (
	"a2adesk/core/base/event"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/team"
	"a2adesk/core/workbench/agents"
)

// Runner has the use cases that call agents: resolving, sending, replying, checking and running a team.
// They need no store. A Workbench has a Runner that records its runs.
type Runner struct {
	Client   *client.Client
	Runs     *run.Manager
	TeamRuns *team.Manager

	saved savedAgents
}

// savedAgents finds what the user has saved about an agent.
type savedAgents interface {
	Match(ref client.Ref, cardURL string) (agents.Agent, bool)
}

// Warning is published when a use case goes on despite something that the user should know.
type Warning struct {
	event.Base
	Text string
}

// NewRunner returns a runner that records nothing, and so can work while another process has the store.
// Settings is the store's AgentSettings, or nil if there is no data folder.
func NewRunner(c *client.Client, settings kv.Map) *Runner {
	// Neither can fail, as there is nothing to read.
	runs, _ := run.NewManager(c, nil)
	teamRuns, _ := team.NewManager(runs, nil)

	r := &Runner{Client: c, Runs: runs, TeamRuns: teamRuns}

	shared, err := agents.ReadSharedSettings(settings)
	if err != nil {
		r.warn("The saved agents' endpoints and schemas could not be read: " + err.Error())
	}
	r.saved = shared

	return r
}

// Close stops the teams and then the runs, so that a team does not take its steps' interruption for failure.
func (r *Runner) Close() {
	r.TeamRuns.Close()
	r.Runs.Close()
}

func (r *Runner) warn(text string) { r.Client.Events.Publish(Warning{Text: text}) }
