package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/secret"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/workspace"
)

func newWorkspaceGroup(app *app) *cobra.Command {
	return newGroup("workspace", "Keep agents, environments and requests as files in a folder",
		newWorkspaceInitCommand(app),
		newWorkspaceShowCommand(app),
		newWorkspaceSchemaCommand(app),
		newWorkspaceSecretGroup(app),
		newWorkspaceApproveCommand(app),
		newWorkspaceRevokeCommand(app),
	)
}

type workspaceInitCommand struct {
	app *app
}

func newWorkspaceInitCommand(app *app) *cobra.Command {
	c := &workspaceInitCommand{app: app}

	return &cobra.Command{
		Use:   "init [FOLDER]",
		Short: "Make a folder a workspace, by giving it an " + workspace.FileName,
		Args:  cobra.MaximumNArgs(1),
		RunE:  app.runnerAction(c.run),
	}
}

func (c *workspaceInitCommand) run(_ context.Context, runner *workbench.Runner, args []string) error {
	folder := "."
	if len(args) > 0 {
		folder = args[0]
	}

	created, err := runner.Workspaces.Create(folder)
	if err != nil {
		return err
	}

	return c.app.printWorkspace(created.EnvironmentOrEmpty(""))
}

type workspaceShowCommand struct {
	app *app
}

func newWorkspaceShowCommand(app *app) *cobra.Command {
	c := &workspaceShowCommand{app: app}

	return &cobra.Command{
		Use:   "show",
		Short: "Print the workspace's agents, variables, secrets and approved origins. It contacts no one.",
		Args:  cobra.NoArgs,
		RunE:  app.runnerAction(c.run),
	}
}

func (c *workspaceShowCommand) run(_ context.Context, runner *workbench.Runner, _ []string) error {
	environment := runner.Workspaces.Current()
	if err := c.app.printWorkspace(environment); err != nil {
		return err
	}

	if environment.Workspace.Problems != nil { // They have been printed as warnings.
		return errSilent
	}

	return nil
}

type workspaceJSON struct {
	Name         string               `json:"name"`
	Folder       workspace.Folder     `json:"folder"`
	Environments []string             `json:"environments"`
	Environment  string               `json:"environment,omitempty"`
	Production   bool                 `json:"production,omitempty"`
	Agents       []workspaceAgentJSON `json:"agents"`
	Variables    []variableJSON       `json:"variables"`
	Approved     []string             `json:"approved"`
}

type workspaceAgentJSON struct {
	Name    string `json:"name"`
	Address string `json:"address"`
	// Error says why the address is as it was written.
	Error string `json:"error,omitempty"`
}

type variableJSON struct {
	Name   string `json:"name"`
	Value  string `json:"value,omitempty"`
	Secret bool   `json:"secret,omitempty"`
	// Source is empty for a secret that has no value.
	Source string `json:"source,omitempty"`
}

func describeWorkspace(environment *workspace.Environment) (workspaceJSON, error) {
	w := environment.Workspace
	approved, err := environment.ApprovedOrigins()

	described := workspaceJSON{
		Name:         w.Title(),
		Folder:       w.Folder,
		Environments: append([]string{}, w.EnvironmentNames()...),
		Environment:  environment.Name,
		Production:   environment.IsProduction,
		Agents:       []workspaceAgentJSON{},
		Variables:    []variableJSON{},
		Approved:     append([]string{}, approved...),
	}

	for _, agent := range w.Agents {
		described.Agents = append(described.Agents, describeAgent(environment, agent))
	}

	variables := environment.Variables()
	for _, name := range variables.Names() {
		v, _ := variables.Lookup(name) // It is one of the set's.
		if v.IsSecret() {
			v.Source = environment.SecretSource(name)
		}

		described.Variables = append(described.Variables, variableJSON{
			Name:   name,
			Value:  secret.Mask(nil).Text(v.Text),
			Secret: v.IsSecret(),
			Source: v.Source,
		})
	}

	return described, err
}

func describeAgent(environment *workspace.Environment, agent workspace.Agent) workspaceAgentJSON {
	ref, err := environment.AgentRef(agent)
	if err != nil {
		written := secret.Mask(nil).URL(agent.Address)
		return workspaceAgentJSON{Name: agent.Name, Address: written, Error: fault.From(err).Message}
	}

	return workspaceAgentJSON{Name: agent.Name, Address: ref.String()}
}

func (a *app) printWorkspace(environment *workspace.Environment) error {
	described, err := describeWorkspace(environment)
	if err != nil {
		return err
	}
	if a.out.IsJSON() {
		return a.out.JSON(described)
	}

	inUse := described.Environment
	if described.Production {
		inUse += " (production)"
	}

	a.out.Field("Workspace", described.Name)
	a.out.Field("Folder", string(described.Folder))
	a.out.Field("Environments", strings.Join(described.Environments, ", "))
	a.out.Field("In use", inUse)

	for _, agent := range described.Agents {
		a.out.Field("Agent", "@"+agent.Name+"  "+agent.Address)
	}

	for _, v := range described.Variables {
		switch {
		case !v.Secret:
			a.out.Field("Variable", v.Name+" = "+v.Value)
		case v.Source == "":
			a.out.Field("Secret", v.Name+" has no value")
		default:
			a.out.Field("Secret", v.Name+", from "+v.Source)
		}
	}

	a.out.Field("Approved", strings.Join(described.Approved, ", "))
	return nil
}
