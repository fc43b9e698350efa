package workbench

import (
	"a2adesk/core/base/event"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/team"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/core/workbench/workspace"
)

// Runner has the use cases that call agents: resolving, sending, replying, checking and running a team.
// They need no store. A Workbench has a Runner that records its runs.
type Runner struct {
	Client   *client.Client
	Runs     *run.Manager
	TeamRuns *team.Manager
	// Workspaces holds the workspace and the environment in use.
	Workspaces *workspace.Manager
	// Teams are the workspace's. They can be changed only if there is a store.
	Teams *teamfiles.Library

	saved     savedAgents
	readSaved SavedReader
	// dataFolder is set only if there is no store.
	dataFolder string
	demos      temporaryDemos
	// registry is nil if there is no store.
	registry *agents.Registry
}

// savedAgents finds what the user has saved about an agent.
type savedAgents interface {
	Match(ref client.Ref, cardURL string) (agents.Agent, bool)
}

// SavedReader calls read with the list of saved agents. It may have to open the store for that.
type SavedReader func(read func(*agents.Registry) error) error

// Storeless is what a runner that records nothing can still use of the data folder.
type Storeless struct {
	DataFolder string
	// Settings is the store's AgentSettings, or nil if there is no data folder.
	Settings  kv.Map
	ReadSaved SavedReader
}

// Warning is published when a use case goes on despite something that the user should know.
type Warning struct {
	event.Base
	Text string
}

// NewRunner returns a runner that records nothing, and so starts without opening the store.
func NewRunner(c *client.Client, data Storeless) *Runner {
	// Neither can fail, as there is nothing to read.
	runs, _ := run.NewManager(c, nil)
	teamRuns, _ := team.NewManager(runs, nil)

	r := &Runner{
		Client:     c,
		Runs:       runs,
		TeamRuns:   teamRuns,
		Workspaces: workspace.NewManager(c, data.DataFolder),
		readSaved:  data.ReadSaved,
		dataFolder: data.DataFolder,
	}

	r.Teams = teamfiles.NewLibrary(r.Workspaces, nil, c.Events)

	shared, err := agents.ReadSharedSettings(data.Settings)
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
	r.Workspaces.Close()
	r.demos.stop()
}

func (r *Runner) warn(text string) { r.Client.Events.Publish(Warning{Text: text}) }

// warnOf tells whoever looked the agent up, if they asked for that.
func (r *Runner) warnOf(agent Agent, text string) {
	if agent.warn != nil {
		agent.warn(text)
		return
	}

	r.warn(text)
}
