package workspace

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/base/variable"
	"a2adesk/core/connect/client"
)

// Environment is a workspace with one of its environments chosen, or with none if the name is empty.
type Environment struct {
	EnvironmentDefinition
	Workspace *Workspace
}

// Variables returns the variables, of which no secret can be read. It is nil if {{name}} is plain text, as it is in
// the default workspace until that has an environment or a secret.
func (e *Environment) Variables() *variable.Set { return e.VariablesFor() }

// VariablesFor returns the variables for a request that goes to some origins.
// A secret can be read only if all of them are approved.
func (e *Environment) VariablesFor(origins ...string) *variable.Set {
	w := e.Workspace
	given := w.manager.given.Variables

	definesNone := len(w.Environments)+len(w.Secrets)+len(given) == 0
	if w.IsDefault && definesNone {
		return nil
	}

	variables := slices.Clone(e.EnvironmentDefinition.Variables)
	for _, v := range given {
		variables = append(variables, e.withDefinedType(v))
	}
	for _, name := range e.secretNames() {
		variables = append(variables, e.secretVariable(name, origins))
	}

	return variable.NewSet(e.explainUnknown).With(variables...)
}

// withDefinedType keeps a string a string, so that --var zip=10115 can stand in for "01234".
func (e *Environment) withDefinedType(given variable.Variable) variable.Variable {
	for _, defined := range e.EnvironmentDefinition.Variables {
		if defined.Name == given.Name && defined.Value.Kind() == jsondoc.String && !defined.IsTemplate {
			given.Value = nil
		}
	}

	return given
}

func (e *Environment) explainUnknown(name string) *fault.Fault {
	w := e.Workspace
	having := w.EnvironmentsWith(name)

	switch {
	case having != nil && e.Name == "":
		return fault.New(fault.Usage, "{{%s}} needs an environment", name).
			WithHint("Add --env " + human.JoinOr(having) + ".")
	case having != nil:
		return fault.New(fault.Usage, "The environment %s has no {{%s}}", e.Name, name).
			WithHint("Add it to " + FileName + ", or use " + human.JoinOr(having) + ".")
	case w.Problems != nil:
		return w.explain(fault.New(fault.Usage, "There is no variable {{%s}}", name))
	default:
		return nil
	}
}

// EnvironmentsWith returns the names of those that define a variable.
func (w *Workspace) EnvironmentsWith(name string) []string {
	var having []string
	for _, environment := range w.Environments {
		if slices.ContainsFunc(environment.Variables, func(v variable.Variable) bool { return v.Name == name }) {
			having = append(having, environment.Name)
		}
	}

	return having
}

// AgentRef returns where one of the workspace's agents is in this environment. It contacts no one.
func (e *Environment) AgentRef(agent Agent) (client.Ref, error) {
	ref, err := e.ParseAddress(agent.Address, e.Workspace.Folder.Path(FileName))
	if err != nil {
		failure := *fault.From(err)
		failure.Message = "@" + agent.Name + ": " + failure.Message
		return client.Ref{}, &failure
	}
	if ref.Pasted != "" {
		return client.Ref{}, fault.New(fault.Usage, "@%s has a card for its address; put that in a file", agent.Name)
	}

	ref.Alias = client.Alias{Name: agent.Name, Environment: e.Name}
	return ref, nil
}

// ParseAddress expands and parses an address. File is the one that has it, or "" if the user typed it.
func (e *Environment) ParseAddress(address, file string) (client.Ref, error) {
	address, err := e.ExpandAddress(address)
	if err != nil {
		return client.Ref{}, err
	}
	if file == "" {
		return client.ParseRef(address)
	}

	m := e.Workspace.manager
	ref, err := client.ParseRefIn(filepath.Dir(file), address)
	if m.given.IsDelegated && ref.Credentials() != nil { // They would replace the user's own sign-in.
		return client.Ref{}, fault.New(fault.Usage, "The address of %s holds a credential", ref.Origin()).
			WithHint("Leave that out. The user can sign in, or give the workspace's agent a header with a secret.")
	}

	isConfined := m.given.IsDelegated || m.IsForeign(file)
	if err != nil || ref.File == "" || !isConfined {
		return ref, err
	}

	_, err = m.Confine(file, ref.File)
	return ref, err
}

// ExpandAddress puts the variables into an address. It refuses a secret, since addresses are stored and looked up.
func (e *Environment) ExpandAddress(address string) (string, error) {
	isCard := strings.Contains(address, `"`)
	if isCard || !variable.IsUsedIn(address) {
		return address, nil
	}

	return cmp.Or(e.Variables(), variable.NewSet(nil)).Text(address)
}

// IsProductionAt reports whether a call to an origin would reach production: the environment is marked so, or only
// such environments have an agent there.
func (e *Environment) IsProductionAt(destination string) bool {
	isProduction := false
	for _, defined := range e.Workspace.Environments {
		other := &Environment{EnvironmentDefinition: defined, Workspace: e.Workspace}
		if !slices.Contains(other.AgentOrigins(), destination) {
			continue
		}
		if !defined.IsProduction {
			return e.IsProduction
		}

		isProduction = true
	}

	return e.IsProduction || isProduction
}

// AgentOrigins returns the origins of the workspace's agents, without repeats.
func (e *Environment) AgentOrigins() []string {
	var origins []string
	for _, agent := range e.Workspace.Agents {
		ref, _ := e.AgentRef(agent) // One with no address has no origin.
		if ref.URL != "" && !slices.Contains(origins, ref.Origin()) {
			origins = append(origins, ref.Origin())
		}
	}

	return origins
}
