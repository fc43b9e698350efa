package workspace

import (
	"net/http"

	"golang.org/x/net/http/httpguts"

	"a2adesk/core/base/fault"
	"a2adesk/core/connect/auth"
	"a2adesk/core/connect/client"
)

// presetSource is an agent that has headers, in one environment.
type presetSource struct {
	agent       Agent
	environment *Environment
}

// findPresets covers every environment, since a conversation stays in the one that it began in.
func (w *Workspace) findPresets() map[string]presetSource {
	byAccount := map[string]presetSource{}

	for _, name := range append(w.EnvironmentNames(), "") {
		environment, _ := w.Environment(name) // It is one of the workspace's.

		for _, agent := range w.Agents {
			if agent.Headers == nil {
				continue
			}

			if ref, err := environment.AgentRef(agent); err == nil {
				byAccount[ref.AccountID()] = presetSource{agent: agent, environment: environment}
			}
		}
	}

	return byAccount
}

// AgentWithHeaders returns the agent that an account is for, and its environment, if it has any headers.
func (w *Workspace) AgentWithHeaders(accountID string) (agent Agent, environment *Environment, found bool) {
	source, found := w.presets()[accountID]
	return source.agent, source.environment, found
}

// presetFor is an auth.PresetFinder.
func (m *Manager) presetFor(accountID, destination string) (auth.Preset, error) {
	source, found := m.Current().Workspace.presets()[accountID]
	if !found {
		return auth.Preset{}, nil
	}

	expander := source.environment.VariablesFor(destination).Expander()
	header := http.Header{}

	for _, each := range source.agent.Headers {
		value := expander.Text(each.Value)
		if !httpguts.ValidHeaderFieldValue(value) {
			const format = "The header %s of @%s has a line break or a control character"
			return auth.Preset{}, fault.New(fault.Usage, format, each.Name, source.agent.Name)
		}

		header.Set(each.Name, value)
	}

	return auth.Preset{Header: header, Secrets: expander.Secrets()}, expander.Err()
}

// CheckHeaders returns the reason, if there is one, why a workspace's agent cannot be sent its headers at an origin.
// It may open the keychain.
func (e *Environment) CheckHeaders(ref client.Ref, destination string) error {
	_, err := e.Workspace.manager.presetFor(ref.AccountID(), destination)
	return err
}
