package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/team"
	"a2adesk/core/team/llm"
	"a2adesk/core/workbench"
)

type teamFlags struct {
	members          []string
	file, text, data string
	planner          llm.Planner
	approved         bool
}

// teamCommand makes a command that plans a request for a team.
func (in *invocation) teamCommand(f *teamFlags, use, summary string, work func(context.Context, team.Team, team.Order) error) *cobra.Command {
	command := &cobra.Command{
		Use: use + " [TEXT]", Short: summary, Args: cobra.MaximumNArgs(1),
		Example: "  a2adesk team " + use + " --member demo:weather --member demo:hotels --text \"Plan a trip to Seattle next week\"",
		RunE: in.callingAction(func(ctx context.Context, args []string) error {
			if len(args) > 0 && f.text != "" {
				return fault.New(fault.Usage, "%q is a second request", args[0]).WithHint("Give each agent its own --member, and the request once.")
			}

			f.text += strings.Join(args, "")
			find, stopDemo := in.runner.MemberFinder()
			defer stopDemo()

			t, order, err := in.plan(ctx, f, find)
			if err != nil {
				return err
			}

			return work(ctx, t, order)
		}),
	}

	flags := command.Flags()
	flags.StringArrayVar(&f.members, "member", nil, "add the `agent` to the team: a host, a URL, a card file or demo:NAME")
	flags.StringVar(&f.file, "file", "", "the team's YAML `file`, or demo:trip, demo:ticket or demo:onboarding")
	flags.StringVar(&f.text, "text", "", "the `request` (default: the file's)")
	flags.StringVar(&f.data, "data", "", "values for the members' input schemas, from a JSON `file` or - for stdin")
	flags.StringVar(&f.planner.URL, "llm-url", "", "have a model at this OpenAI-compatible `URL` draft the plan, with any key in "+llm.KeyVariable)
	flags.StringVar(&f.planner.Model, "llm-model", "", "the model's `name`")
	command.MarkFlagsOneRequired("member", "file")
	command.MarkFlagsRequiredTogether("llm-url", "llm-model")
	return command
}

func (in *invocation) plan(ctx context.Context, f *teamFlags, find team.Finder) (t team.Team, order team.Order, err error) {
	t.Name = "Team"
	if f.file != "" {
		t, err = team.Load(f.file)
		if err != nil {
			return t, order, err
		}
	}

	for _, member := range f.members {
		t.Members = append(t.Members, team.Member{Agent: member})
	}

	var input *jsondoc.Value
	if f.data != "" {
		input, err = in.loadJSON(f.data)
		if err != nil {
			return t, order, err
		}
		if input.Kind() != jsondoc.Object {
			return t, order, fault.New(fault.Usage, "--data must be a JSON object, and is a JSON %s", input.Kind())
		}
	}

	f.planner.Key = os.Getenv(llm.KeyVariable)
	order, err = in.runner.PlanTeam(ctx, workbench.TeamRequest{Team: t, Text: f.text, Input: input, Planner: f.planner}, find)

	in.warnOfAbsent(order.Roster)
	for _, s := range order.Roster {
		if s.Card != nil {
			in.warnOfProfile(s.Card.Home, s.Card)
		}
	}

	// Overlaps matter only when the steps are picked from the cards.
	if f.planner.URL == "" && len(t.Steps) == 0 {
		in.warnOfOverlaps(order.Roster)
	}

	return t, order, err
}

func (in *invocation) warnOfAbsent(roster team.Roster) {
	for _, s := range roster {
		if s.Fault != nil {
			in.warn("Warning: " + s.Name + ": " + s.Fault.Message)
		}
	}
}

// shownOverlaps keeps a team of many like members from burying its answer.
const shownOverlaps = 10

func (in *invocation) warnOfOverlaps(roster team.Roster) {
	overlaps := roster.Overlaps()
	for _, line := range overlaps[:min(len(overlaps), shownOverlaps)] {
		in.warn("Warning: " + line)
	}

	if len(overlaps) > shownOverlaps {
		in.warn("Warning: more skills overlap.")
	}
}

func (in *invocation) teamPlanCommand() *cobra.Command {
	return in.teamCommand(new(teamFlags), "plan", "Print the plan as a team's YAML, and send nothing", func(_ context.Context, t team.Team, order team.Order) error {
		if err := order.Check(order.Roster); err != nil {
			return err
		}

		t = t.WithPlan(order.Plan, order.Roster)
		if !in.json() {
			in.write(t.YAML())
			return nil
		}

		steps := make([]*jsondoc.Value, len(t.Steps))
		for i := range steps {
			steps[i] = t.Steps[i].Doc()
		}

		return printJSON(in, map[string][]*jsondoc.Value{"steps": steps}, true)
	})
}
