package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/human"
	"a2adesk/core/base/limit"
	"a2adesk/core/connect/auth"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/workspace"
)

func newWorkspaceSecretGroup(app *app) *cobra.Command {
	c := &secretCommands{app: app}

	return newGroup("secret", "Keep the values of the workspace's secrets in the keychain",
		&cobra.Command{
			Use:     "set NAME",
			Short:   "Keep a secret's value for one environment. The value is read from stdin.",
			Example: "  a2adesk workspace secret set token --env staging",
			Args:    cobra.ExactArgs(1),
			RunE:    app.runnerAction(c.set),
		},
		&cobra.Command{
			Use:   "delete NAME",
			Short: "Forget a secret's value in one environment",
			Args:  cobra.ExactArgs(1),
			RunE:  app.runnerAction(c.delete),
		},
	)
}

type secretCommands struct {
	app *app
}

// chosenEnvironment refuses to act on no environment in a workspace that has some, since that would have no effect.
func chosenEnvironment(runner *workbench.Runner) (*workspace.Environment, error) {
	environment := runner.Workspaces.Current()

	names := environment.Workspace.EnvironmentNames()
	if environment.Name == "" && names != nil {
		return nil, fault.New(fault.Usage, "Each environment has its own secrets and approvals").
			WithHint("Add --env " + human.JoinOr(names) + ".")
	}

	return environment, nil
}

func (c *secretCommands) set(_ context.Context, runner *workbench.Runner, args []string) error {
	name := args[0]

	environment, err := chosenEnvironment(runner)
	if err != nil {
		return err
	}
	if !slices.Contains(environment.Workspace.Secrets, name) {
		return fault.New(fault.Usage, "The workspace has no secret %q", human.Line(name, 80)).
			WithHint("List its name under secrets in " + environment.Workspace.Folder.Path(workspace.FileName) + ".")
	}

	if err := auth.CheckKeychain(); err != nil {
		return fault.New(fault.Storage, "There is no keychain to keep a secret in").
			WithDetails(err.Error()).
			WithHint("Set " + workspace.SecretPrefix + name + " for each command instead.")
	}

	value, err := c.readValue(name)
	if err != nil || value == "" {
		return fault.New(fault.Usage, "No secret could be read from stdin")
	}

	if err := environment.SetSecret(name, value); err != nil {
		return err
	}

	return c.app.printWorkspace(environment)
}

// readValue does not echo what is typed at a terminal.
func (c *secretCommands) readValue(name string) (string, error) {
	stdin := c.app.env.Stdin

	var data []byte
	var err error
	if file, isFile := stdin.(*os.File); isFile && term.IsTerminal(int(file.Fd())) {
		c.app.out.Warn("Type the value of " + name + ", and press Enter. It is not shown.")
		data, err = term.ReadPassword(int(file.Fd()))
	} else {
		data, err = limit.Token.ReadAll(stdin)
	}

	text := strings.TrimPrefix(string(data), "\ufeff")
	return strings.TrimRight(text, "\r\n"), err
}

func (c *secretCommands) delete(_ context.Context, runner *workbench.Runner, args []string) error {
	environment, err := chosenEnvironment(runner)
	if err != nil {
		return err
	}

	if err := environment.DeleteSecret(args[0]); err != nil {
		return err
	}

	return c.app.printWorkspace(environment)
}
