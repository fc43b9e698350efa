package cli

import (
	"context"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/team"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/output"
)

// rejectedReport is the JSON report of a request that no member fits.
const rejectedReport = `{"state":"rejected","steps":[]}`

type teamRunCommand struct {
	teamCommand
	record   bool
	approved bool
	then     []string
}

func newTeamRunCommand(app *app) *cobra.Command {
	c := &teamRunCommand{teamCommand: teamCommand{app: app}}
	command := &cobra.Command{
		Use:     "run [TEAM] [TEXT]",
		Short:   "Plan a request across agents, carry it out, and print the merged answer",
		Example: teamExample("run") + "\n  a2adesk team run demo:trip --then \"Add a car\" --then \"Make it cheaper\"",
		Args:    cobra.MaximumNArgs(2),
		RunE:    app.recordingAction(&c.record, c.run),
	}
	c.register(command)

	flags := command.Flags()
	flags.StringArrayVar(&c.then, "then", nil,
		"a follow-up `text`, or the answer to an open question; repeat it for more turns, of which the last is printed")
	flags.BoolVar(&c.record, "record", false, "keep the run in the history")
	flags.BoolVar(&c.approved, "yes", false, "run a model's plan without stopping to show it")

	return command
}

func (c *teamRunCommand) run(ctx context.Context, runner *workbench.Runner, args []string) error {
	req, err := c.loadRequest(runner, args)
	if err != nil {
		return err
	}

	req.Then = c.then

	order, err := c.plan(ctx, runner, req)
	if err != nil {
		return err
	}

	isModelPlan := req.Planner.URL != "" && len(order.Steps) > 0
	if isModelPlan {
		planned := req.Team.WithPlan(order.Plan, order.Roster)
		c.app.out.Note(planned.YAML())
	}
	if isModelPlan && !c.approved {
		return fault.New(fault.Usage, "The model's plan above has not been run").
			WithHint("Save it and run it with --file, or add --yes to run whatever passes the checks.")
	}

	return c.execute(ctx, runner, order, req)
}

// execute runs the plan and the follow-ups until no step can go on without the user, and prints the outcome.
func (c *teamRunCommand) execute(
	ctx context.Context, runner *workbench.Runner, order team.Order, req workbench.TeamRequest,
) error {
	outcome, err := runner.RunTeam(ctx, order, req)
	if err != nil {
		if fault.From(err).Code == team.NoMatchingSkill {
			_ = c.app.out.AttachToError(jsondoc.MustParse(rejectedReport)) // A constant always encodes.
		}
		return err
	}

	flags := c.app.workspace.commandLine(runner.Workspaces.Current())
	printErr := output.PrintTeam(c.app.out, &outcome, order.Roster, flags)
	if c.app.verbose {
		output.WarnOfSources(c.app.out, &outcome.View)
	}

	switch {
	case outcome.Canceled:
		return fault.New(fault.Interrupted, "Stopped by a signal; the steps were cancelled")
	case outcome.SaveFault != nil:
		return outcome.SaveFault
	case outcome.Refusal != nil:
		return outcome.Refusal
	case outcome.View.FitsNobody:
		return fault.New(team.NoMatchingSkill, team.NobodyFits).
			WithHint("All who were asked rejected it. Use the words of their skills, or add a specialist.")
	default:
		return printErr
	}
}
