package cli

import (
	"context"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/team"
)

func (in *invocation) teamRunCommand() *cobra.Command {
	var f teamFlags
	command := in.teamCommand(&f, "run", "Plan a request across agents, carry it out, and print the merged answer", func(ctx context.Context, t team.Team, order team.Order) error {
		if f.planner.URL != "" && len(order.Steps) > 0 {
			in.note(t.WithPlan(order.Plan, order.Roster).YAML())
			if !f.approved {
				return fault.New(fault.Usage, "The model's plan above has not been run").WithHint("Save it and run it with --file, or add --yes to run whatever passes the checks.")
			}
		}

		return in.runTeam(ctx, order)
	})

	command.Flags().BoolVar(&in.record, "record", false, "keep the run in the history")
	command.Flags().BoolVar(&f.approved, "yes", false, "run a model's plan without stopping to show it")
	return command
}

// runTeam waits until no step can go on without the user, and prints the outcome.
func (in *invocation) runTeam(ctx context.Context, order team.Order) error {
	outcome, err := in.runner.RunTeam(ctx, order)
	if err != nil {
		if fault.From(err).Code == team.NobodyFits && in.json() {
			in.errorReport = jsondoc.MustParse(`{"state":"rejected","steps":[]}`)
		}
		return err
	}

	printErr := in.printTeam(&outcome.View, order.Roster, outcome.Canceled)
	switch {
	case outcome.Canceled:
		return fault.New(fault.Interrupted, "Stopped by a signal; the steps were cancelled")
	case outcome.SaveFault != nil:
		return outcome.SaveFault
	default:
		return printErr
	}
}
