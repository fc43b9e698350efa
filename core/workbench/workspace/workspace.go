// Package workspace is the folder that holds the user's agents, environments, requests and teams as files.
//
// Someone else may have written that folder. So opening it contacts no one, its files read nothing outside it, and a
// secret goes only to an origin that the user has approved. docs/workspaces.md has the rules.
package workspace

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
)

// DefaultTitle is the default workspace's, unless its file gives a name.
const DefaultTitle = "My workspace"

// Workspace is a folder with its a2adesk.yaml as that was last read. It never changes.
type Workspace struct {
	Definition
	Folder Folder
	// Source is the file's text.
	Source string
	// IsDefault is set for the workspace in the data folder, which the user has until they open another.
	IsDefault bool

	manager *Manager
	// presets is computed on first use, because it parses every address in every environment.
	presets func() map[string]presetSource
	// located holds the result of LocatedAgents for each environment's name.
	located sync.Map
}

func (m *Manager) load(folder Folder) *Workspace {
	w := &Workspace{Folder: folder, IsDefault: folder == m.defaultFolder, manager: m}
	w.presets = sync.OnceValue(w.findPresets)

	source, err := folder.Read(FileName)
	switch {
	case err == nil:
		w.Source = source
		w.Definition = Parse(source)
	case !w.IsDefault || !errors.Is(err, fs.ErrNotExist):
		w.Problems = []Problem{{Message: fault.From(err).Message}}
		w.Checks.Problems = w.Problems
	}

	return w
}

// Title returns the name that the file gives, or else the folder's.
func (w *Workspace) Title() string {
	switch {
	case w.Name != "":
		return w.Name
	case w.IsDefault:
		return DefaultTitle
	default:
		return filepath.Base(string(w.Folder))
	}
}

// Agent returns the agent with a name.
func (w *Workspace) Agent(name string) (Agent, bool) {
	if i := slices.IndexFunc(w.Agents, func(a Agent) bool { return a.Name == name }); i >= 0 {
		return w.Agents[i], true
	}

	return Agent{}, false
}

// EnvironmentNames returns the names in the file's order.
func (w *Workspace) EnvironmentNames() []string {
	var names []string
	for _, environment := range w.Environments {
		names = append(names, environment.Name)
	}

	return names
}

// Environment returns the environment with a name. The one named "" always exists, and has no variables of its own.
func (w *Workspace) Environment(name string) (*Environment, error) {
	if name == "" {
		return &Environment{Workspace: w}, nil
	}

	for _, defined := range w.Environments {
		if defined.Name == name {
			return &Environment{EnvironmentDefinition: defined, Workspace: w}, nil
		}
	}

	return nil, w.explain(fault.New(fault.Usage, "There is no environment %q", name).WithHint(w.environmentsHint()))
}

func (w *Workspace) environmentsHint() string {
	switch {
	case len(w.Environments) > 0:
		return "Use " + human.JoinOr(w.EnvironmentNames()) + "."
	case len(w.Problems) > 0:
		return "Correct " + w.Folder.Path(FileName) + "."
	case w.IsDefault:
		return "There is no " + FileName + " in this folder or above it."
	default:
		return w.Folder.Path(FileName) + " defines none."
	}
}

// ChooseEnvironment is like Environment, but for no name it takes the only one, unless that is production.
// It never guesses among several.
func (w *Workspace) ChooseEnvironment(name string) (*Environment, error) {
	if name == "" && len(w.Environments) == 1 && !w.Environments[0].IsProduction {
		name = w.Environments[0].Name
	}

	return w.Environment(name)
}

// EnvironmentOrEmpty returns an environment with no variables, but the same name, in place of one that is missing.
func (w *Workspace) EnvironmentOrEmpty(name string) *Environment {
	environment, err := w.Environment(name)
	if err != nil {
		return &Environment{EnvironmentDefinition: EnvironmentDefinition{Name: name}, Workspace: w}
	}

	return environment
}

// explain adds the file's problems to a fault about something that is missing, since they may be the cause.
func (w *Workspace) explain(missing *fault.Fault) *fault.Fault {
	for _, problem := range w.Problems {
		missing = missing.WithDetails(problem.Error())
	}

	return missing
}
