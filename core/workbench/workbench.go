// Package workbench composes the services over an open store, and shuts them down in order.
package workbench

import (
	"context"
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"

	"a2adesk/core/base/event"
	"a2adesk/core/base/fault"
	"a2adesk/core/base/kv"
	"a2adesk/core/connect/client"
	"a2adesk/core/run"
	"a2adesk/core/team"
	"a2adesk/core/team/llm"
	"a2adesk/core/workbench/agents"
	"a2adesk/core/workbench/history"
	"a2adesk/core/workbench/requests"
	"a2adesk/core/workbench/standings"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/core/workbench/workspace"
)

const draftsBucket = "requests"

// Store is all that the workbench needs of storage.
type Store interface {
	run.Journal
	Bucket(name string) kv.Bucket
	// AgentSettings holds a copy of some settings, which other processes can read while the store is open.
	AgentSettings() kv.Map
	// DataFolder is the folder that has the store.
	DataFolder() string
	// Size returns the store's size in bytes, and how many of them Compact would free. It never blocks.
	Size() (total, free int64)
	Compact(context.Context) error
	// Repaired describes the repair that was made as the store was opened, or is nil.
	Repaired() *fault.Fault
	// AwaitChanges returns what other processes have changed since the last call. It waits at most a timeout for that.
	AwaitChanges(ctx context.Context, timeout time.Duration) (run.Changes, error)
	// TakeOver has the other processes go through this one, unless one of them has taken over already.
	TakeOver(context.Context) error
	Close() error
}

// Workbench holds the services that both front ends use.
type Workbench struct {
	*Runner
	*LocalAgents
	*DemoAgents

	Store   Store
	Agents  *agents.Registry
	Drafts  agents.Drafts
	History *history.History
	Taps    *Taps
	// Requests are the files of the workspaces, with their verdicts.
	Requests *requests.Library
	// Standings are what checks have found of each agent.
	Standings *standings.Board
	// Unmoved says why some of the requests that an earlier version stored are not in files yet, or is nil.
	Unmoved *fault.Fault

	planner atomic.Pointer[llm.Planner]
	// follower is nil unless the workbench follows other processes.
	follower *follower
}

// Open takes ownership of a store, and closes it if it fails. Every service publishes to the client's Events.
func Open(store Store, c *client.Client) (*Workbench, error) {
	// Each service is usable even if it returns an error, so all are made, and Close can shut them all down.
	registry, registryErr := agents.NewRegistry(c, store.Bucket, store.AgentSettings())
	runs, runsErr := run.NewManager(c, store)
	teamRuns, teamRunsErr := team.NewManager(runs, store.Bucket(teamRunsBucket))
	runHistory, historyErr := history.New(runs, teamRuns, store.Bucket)
	locals, localsErr := newLocalAgents(c, registry, runs, store.Bucket(localAgentsBucket))

	demos := &DemoAgents{
		registry: registry,
		events:   c.Events,
		claims:   store,
		tasks:    store.Bucket("demo-tasks"),
		contexts: store.Bucket("demo-contexts"),
	}

	runner := &Runner{
		Client:     c,
		Runs:       runs,
		TeamRuns:   teamRuns,
		Workspaces: workspace.NewManager(c, store.DataFolder()),
		saved:      registry,
		readSaved:  func(read func(*agents.Registry) error) error { return read(registry) },
		registry:   registry,
	}

	runner.Teams = teamfiles.NewLibrary(runner.Workspaces, store.Bucket(teamIDsBucket), c.Events)
	runner.Teams.Migrate(store.Bucket("teams"))

	w := &Workbench{
		Runner:      runner,
		LocalAgents: locals,
		DemoAgents:  demos,
		Store:       store,
		Agents:      registry,
		Drafts:      agents.NewDrafts(store.Bucket(draftsBucket)),
		History:     runHistory,
		Requests:    requests.NewLibrary(runner.Workspaces, store.Bucket, c.Events),
		Standings:   standings.NewBoard(store.Bucket(standings.Bucket), c.Events),
	}

	w.Taps = newTaps(w)
	tapsErr := w.Taps.reload()
	settingsErr := w.loadSettings()

	err := errors.Join(registryErr, runsErr, settingsErr, teamRunsErr, historyErr, localsErr, tapsErr)
	if err != nil {
		return nil, errors.Join(err, w.Close())
	}

	w.Unmoved = fault.From(w.migrateRequests())

	runs.ResolveAddress = w.currentAddress
	runs.SecretFields = w.secretFields

	return w, nil
}

// secretFields names the fields that a saved agent's card marks as secrets.
func (w *Workbench) secretFields(agentID string) []string {
	agent, listed := w.Agents.Get(agentID)
	if !listed {
		return nil
	}

	found, err := agent.Card()
	if err != nil {
		return nil
	}

	return found.Card.PasswordFields
}

// Close stops the taps, then the teams, then the runs, then the hosted agents, then the store.
func (w *Workbench) Close() error {
	w.follower.stop()
	tapsErr := w.Taps.close()
	w.Runner.Close()
	localsErr := w.stopLocals()
	demoErr := w.stopDemo()
	storeErr := w.Store.Close()

	return errors.Join(tapsErr, localsErr, demoErr, storeErr)
}

// ServersChanged is published when the demo agents or a local agent start, stop or change.
type ServersChanged struct{ event.Base }

// AgentIDOf returns the id of the saved agent that a run was made with, or "".
// If that id is not in the list, as for an imported run, it looks for an agent with the same account.
func (w *Workbench) AgentIDOf(setup run.Setup) string {
	if agent, listed := w.Agents.Get(setup.AgentID); listed {
		return agent.ID
	}

	account := setup.Target.AccountID
	if account == "" {
		return ""
	}

	agent, _ := w.Agents.Find(func(a agents.Agent) bool { return a.AccountID() == account })
	return agent.ID
}

// RemoveAgent deletes an agent with its credentials and drafts. Its runs stay in the history, and its requests in
// their files.
func (w *Workbench) RemoveAgent(id string) error {
	if agent, listed := w.Agents.Get(id); listed {
		if err := w.Client.Accounts.For(agent.AccountID()).SignOut(); err != nil {
			return err
		}
		if err := w.Standings.Forget(w.Workspaces.Current().Workspace.Folder, w.StandingOwnerOf(agent)); err != nil {
			return err
		}
	}

	return errors.Join(
		w.removeLocal(id),
		w.Agents.Remove(id),
		w.Drafts.DeleteAll(id),
	)
}

// currentAddress moves a recorded address to its agent's current port, if this program serves that agent.
func (w *Workbench) currentAddress(agentID, recorded string) string {
	agent, _ := w.Agents.Get(agentID)
	_, isLocal := w.Local(agentID)

	isServedHere := isLocal || isDemo(agent)
	isUsersChoice := recorded == agent.Preference.Endpoint
	if !isServedHere || isUsersChoice {
		return recorded
	}

	current, _ := url.Parse(agent.Ref.URL)
	address, err := url.Parse(recorded)
	if err != nil || address.Hostname() != current.Hostname() {
		return recorded
	}

	address.Host = current.Host
	return address.String()
}

// DataFolder returns A2ADESK_HOME, or else the system's usual folder for a user's application data.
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
