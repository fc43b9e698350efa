package cli

import (
	"context"

	"github.com/spf13/cobra"

	"a2adesk/core/workbench"
	"a2adesk/core/workbench/workspace"
	"a2adesk/ui/cli/signin"
)

func newWorkspaceApproveCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:     "approve ORIGIN...",
		Short:   "Let an environment's secrets, and a command's credentials, go to some origins",
		Example: "  a2adesk workspace approve https://staging.example.com --env staging",
		Args:    cobra.MinimumNArgs(1),
		RunE:    app.runnerAction(approvalsAction(app, (*workspace.Environment).Approve)),
	}
}

func newWorkspaceRevokeCommand(app *app) *cobra.Command {
	return &cobra.Command{
		Use:   "revoke ORIGIN...",
		Short: "Withdraw the approval of some origins",
		Args:  cobra.MinimumNArgs(1),
		RunE:  app.runnerAction(approvalsAction(app, (*workspace.Environment).Revoke)),
	}
}

func approvalsAction(app *app, change func(*workspace.Environment, ...string) error) runnerFunc {
	return func(_ context.Context, runner *workbench.Runner, args []string) error {
		environment, err := chosenEnvironment(runner)
		if err != nil {
			return err
		}

		origins := make([]string, len(args))
		for i, text := range args {
			origins[i], err = signin.ParseOrigin(text)
			if err != nil {
				return err
			}
		}

		if err := change(environment, origins...); err != nil {
			return err
		}

		return app.printWorkspace(environment)
	}
}
