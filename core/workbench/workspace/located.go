package workspace

import (
	"slices"

	"a2adesk/core/connect/client"
)

// LocatedAgent is one of the workspace's agents, with where it is in one environment.
type LocatedAgent struct {
	Agent
	Ref client.Ref
	// Err is why the agent has no address in that environment.
	Err error
}

// LocatedAgents returns the workspace's agents in the file's order. It contacts no one. The first call for an
// environment looks at the disk, since an address may be a card's path.
func (e *Environment) LocatedAgents() []LocatedAgent {
	if known, isKnown := e.Workspace.located.Load(e.Name); isKnown {
		located, _ := known.([]LocatedAgent)
		return located
	}

	var located []LocatedAgent
	for _, agent := range e.Workspace.Agents {
		ref, err := e.AgentRef(agent)
		located = append(located, LocatedAgent{Agent: agent, Ref: ref, Err: err})
	}

	e.Workspace.located.Store(e.Name, located)
	return located
}

// LocatedAgent returns the one with a name.
func (e *Environment) LocatedAgent(name string) (LocatedAgent, bool) {
	located := e.LocatedAgents()
	if i := slices.IndexFunc(located, func(a LocatedAgent) bool { return a.Name == name }); i >= 0 {
		return located[i], true
	}

	return LocatedAgent{}, false
}

// HasEnvironment reports whether the file defines an environment.
func (w *Workspace) HasEnvironment(name string) bool {
	return slices.Contains(w.EnvironmentNames(), name)
}

// SafeEnvironment returns the name of the first environment that is not production, or "".
func (w *Workspace) SafeEnvironment() string {
	for _, environment := range w.Environments {
		if !environment.IsProduction {
			return environment.Name
		}
	}

	return ""
}

// PickEnvironment is like Use, for another environment of the current workspace. It loses no change to the file.
func (m *Manager) PickEnvironment(name string) {
	m.mu.Lock()
	m.current.Store(m.Current().Workspace.EnvironmentOrEmpty(name))
	m.mu.Unlock()

	m.events.Publish(Changed{})
}

// IsProduction reports whether the file marks an environment as production.
func (w *Workspace) IsProduction(name string) bool {
	isMarked := func(e EnvironmentDefinition) bool { return e.Name == name && e.IsProduction }
	return slices.ContainsFunc(w.Environments, isMarked)
}
