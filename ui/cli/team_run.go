package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/run/timeline"
	"a2adesk/core/team"
	"a2adesk/core/workbench"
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

		if !f.record {
			teams, stop := in.unrecordedTeams()
			defer stop()
			return in.runTeam(ctx, teams, order)
		}

		return in.withWorkbench(func(bench *workbench.Workbench) error { return in.runTeam(ctx, bench.TeamRuns, order) })
	})

	command.Flags().BoolVar(&f.record, "record", false, "keep the run in the history")
	command.Flags().BoolVar(&f.approved, "yes", false, "run a model's plan without stopping to show it")
	return command
}

// cancelPatience is how long the members get to confirm a cancel.
const cancelPatience = 5 * time.Second

// runTeam waits until no step can go on without the user. If it is stopped first, it cancels them all.
func (in *invocation) runTeam(ctx context.Context, teams *team.Manager, order team.Order) error {
	r, err := teams.Start(order)
	if why := fault.From(err); why != nil {
		if why.Code == team.NobodyFits && in.json() {
			in.errorReport = jsondoc.MustParse(`{"state":"rejected","steps":[]}`)
		}
		return err
	}

	view := await(ctx, r, timeline.State.Active)
	if ctx.Err() != nil && team.Unfinished(view.State) {
		r.Cancel()
		brief, stop := context.WithTimeout(context.WithoutCancel(ctx), cancelPatience)
		defer stop()

		view = await(brief, r, team.Unfinished)
		err = fault.New(fault.Interrupted, "Stopped by a signal; the steps were cancelled")
	}

	if printErr := in.printTeam(&view, order.Roster, err != nil); err == nil && r.SaveFault() == nil {
		return printErr
	} else if err == nil {
		return r.SaveFault()
	}

	return err
}

func await(ctx context.Context, r *team.Run, while func(timeline.State) bool) team.View {
	for {
		view, moved := r.Watch()
		if !while(view.State) {
			return view
		}

		select {
		case <-moved:
		case <-ctx.Done():
			return view
		}
	}
}
