// Package workbench composes the services over an open store, and shuts them down in order.
package workbench

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/serve/host"
	"a2adesk/core/team"
	"a2adesk/core/team/llm"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/history"
)

// Store is all that the workbench needs of storage.
type Store interface {
	run.Journal
	Bucket(name string) kv.Bucket
	// AgentSettings holds a copy of some settings, which other processes can read while the store is open.
	AgentSettings() kv.Map
	// Size returns the bytes that it takes, and how many of them Compact would give back. It never waits.
	Size() (total, free int64)
	Compact(context.Context) error
	// Repaired says what was done, if it had to be repaired as it was opened.
	Repaired() *fault.Fault
	Close() error
}

// Workbench is the services that both front ends use.
type Workbench struct {
	*Runner

	Store   Store
	Agents  *agents.Registry
	Drafts  agents.Drafts
	Teams   *team.Library
	History *history.History

	planner atomic.Pointer[llm.Planner]
	locals  locals
	demoMu  sync.Mutex
	demo    *host.Server
}

// Open takes over a store, which is closed on failure too. Every service publishes to the client's Events.
func Open(store Store, c *client.Client) (*Workbench, error) {
	w := &Workbench{Store: store, Runner: &Runner{Client: c}, Drafts: agents.NewDrafts(store.Bucket("requests"))}
	var agentsErr, runsErr, teamsErr, teamRunsErr, historyErr error
	w.Agents, agentsErr = agents.NewRegistry(c, store.Bucket, store.AgentSettings())
	w.saved = w.Agents
	w.Runs, runsErr = run.NewManager(c, store)
	webhook, _, webhookErr := w.webhookSettings().Load("webhook")
	w.Teams, teamsErr = team.NewLibrary(store.Bucket("teams"), c.Events)
	w.TeamRuns, teamRunsErr = team.NewManager(w.Runs, store.Bucket("team-runs"))
	w.History, historyErr = history.New(w.Runs, w.TeamRuns, store.Bucket)
	planner, _, plannerErr := w.plannerSettings().Load("planner")
	if err := errors.Join(agentsErr, runsErr, webhookErr, teamsErr, teamRunsErr, historyErr, plannerErr, w.loadLocals()); err != nil {
		return nil, errors.Join(err, w.Close())
	}

	w.Runs.Locate = w.locate
	planner.Key = os.Getenv(llm.KeyVariable)
	w.planner.Store(&planner)
	w.Runs.Webhooks.Configure(webhook)
	return w, nil
}

// ServersChanged is published when the demo agents or a local agent start, stop or change.
type ServersChanged struct{ event.Base }

// AgentOf returns the id of the saved agent that a run was made with, or "". An imported run's is the one at the same address.
func (w *Workbench) AgentOf(setup run.Setup) string {
	agent, listed := w.Agents.Get(setup.AgentID)
	if all := w.Agents.List(); !listed && setup.Target.Home != "" {
		if i := slices.IndexFunc(all, func(a agents.Agent) bool { return a.Home() == setup.Target.Home }); i >= 0 {
			agent = all[i]
		}
	}
	return agent.ID
}

// RemoveAgent forgets an agent with its credentials, drafts, saved requests and suite. Its runs stay in the history.
func (w *Workbench) RemoveAgent(id string) error {
	if agent, listed := w.Agents.Get(id); listed {
		if err := w.Client.Accounts.For(agent.Home()).SignOut(); err != nil {
			return err
		}
	}
	return errors.Join(w.forgetLocal(id), w.Agents.Remove(id), w.Drafts.Forget(id), w.suites().Delete(id))
}

// Close stops the teams, then the runs, then the hosted agents, then the store.
func (w *Workbench) Close() error {
	w.Runner.Close()
	return errors.Join(w.stopLocals(), w.stopDemo(), w.Store.Close())
}

// DataFolder returns A2ADESK_HOME, or else the system's place for a user's application data.
func DataFolder() (string, error) {
	if folder := os.Getenv("A2ADESK_HOME"); folder != "" {
		return folder, nil
	}

	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		parent, err := os.UserConfigDir()
		return filepath.Join(parent, "A2A Desk"), err
	}

	if parent := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(parent) {
		return filepath.Join(parent, "a2adesk"), nil
	}

	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share", "a2adesk"), err
}
