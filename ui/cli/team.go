package cli

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"a2adesk/core/base/fault"
	"a2adesk/core/base/jsondoc"
	"a2adesk/core/team"
	"a2adesk/core/team/llm"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/teamfiles"
	"a2adesk/ui/cli/output"
)

// maxOverlapWarnings keeps the warnings about a team of many similar members from burying its answer.
const maxOverlapWarnings = 10

func newTeamGroup(app *app) *cobra.Command {
	return newGroup("team", "Have several agents work on one request",
		newTeamRunCommand(app),
		newTeamPlanCommand(app),
	)
}

// teamCommand is the part that `team plan` and `team run` share.
type teamCommand struct {
	app      *app
	members  []string
	teamFile string
	text     string
	dataFile string
	planner  llm.Planner
}

func (c *teamCommand) register(command *cobra.Command) {
	flags := command.Flags()
	flags.StringArrayVar(&c.members, "member", nil,
		"add the `agent` to the team: @NAME, a host, a URL, a card file or demo:NAME")
	flags.StringVar(&c.teamFile, "file", "", "the team's YAML `file`, or demo:trip, demo:ticket or demo:onboarding")
	flags.StringVar(&c.text, "text", "", "the `request` (default: the file's)")
	flags.StringVar(&c.dataFile, "data", "", "values for the members' input schemas, from a JSON `file` or - for stdin")
	flags.StringVar(&c.planner.URL, "llm-url", "",
		"have a model at this OpenAI-compatible `URL` draft the plan, with any key in "+llm.KeyEnvVar)
	flags.StringVar(&c.planner.Model, "llm-model", "", "the model's `name`")

	command.MarkFlagsRequiredTogether("llm-url", "llm-model")
	command.PreRun = func(*cobra.Command, []string) { c.app.workspace.fallback = folderOfFile(c.teamFile) }
}

// folderOfFile returns the folder of a file that exists, or else "".
func folderOfFile(path string) string {
	if _, err := os.Stat(path); err != nil {
		return ""
	}
	return filepath.Dir(path)
}

func teamExample(subcommand string) string {
	return "  a2adesk team " + subcommand +
		` --member demo:weather --member demo:hotels --text "Plan a trip to Seattle next week"` +
		"\n  a2adesk team " + subcommand + ` trip "Plan a trip to Lisbon" --env staging`
}

// loadRequest reads the team and its request from the flags and the arguments.
func (c *teamCommand) loadRequest(runner *workbench.Runner, args []string) (workbench.TeamRequest, error) {
	req := workbench.TeamRequest{Text: c.text, Planner: c.planner}
	req.Planner.Key = os.Getenv(llm.KeyEnvVar)

	ref := c.teamFile
	if ref == "" && c.members == nil {
		if len(args) == 0 {
			return req, fault.New(fault.Usage, "No team was given").
				WithHint("Name one of the workspace's teams, or give --file or --member.")
		}

		ref = args[0]
		args = args[1:]
	}

	for _, text := range args {
		if req.Text != "" {
			return req, fault.New(fault.Usage, "%q is a second request", text).
				WithHint("Give each agent its own --member, and the request once.")
		}
		req.Text = text
	}

	saved, err := c.loadTeam(runner, ref)
	if err != nil {
		return req, err
	}

	req.Team = saved.Team
	req.TeamID = saved.ID

	if c.dataFile == "" {
		return req, nil
	}

	req.Input, err = loadJSON(c.dataFile, c.app.env.Stdin)
	if err != nil {
		return req, err
	}
	if kind := req.Input.Kind(); kind != jsondoc.Object {
		return req, fault.New(fault.Usage, "--data must be a JSON object, and is a JSON %s", kind)
	}

	return req, nil
}

// loadTeam returns the team that a text stands for, if there is one, with each --member added that it lacks.
func (c *teamCommand) loadTeam(runner *workbench.Runner, ref string) (loaded teamfiles.Saved, err error) {
	loaded.Name = "Team"
	if ref != "" {
		loaded, err = runner.LoadTeam(ref)
		if err != nil {
			return loaded, err
		}
	}

	own := loaded.Members
	for _, address := range c.members {
		if !slices.ContainsFunc(own, func(member team.Member) bool { return member.Agent == address }) {
			loaded.Members = append(loaded.Members, team.Member{Agent: address})
		}
	}

	return loaded, nil
}

// plan plans the request. It warns of problems with the members even if the planning fails.
func (c *teamCommand) plan(
	ctx context.Context,
	runner *workbench.Runner,
	req workbench.TeamRequest,
) (team.Order, error) {
	order, err := runner.PlanTeam(ctx, req)

	warnOfMissingMembers(c.app.out, req.Team, order.Roster)
	for _, member := range order.Roster {
		if member.Card != nil {
			c.app.warnOfProfile(member.Card.AccountID, member.Card)
		}
	}

	// Overlaps matter only when the steps are picked from the cards.
	if req.Planner.URL == "" && len(req.Team.Steps) == 0 {
		warnOfOverlaps(c.app.out, req.Team, order.Roster)
	}

	return order, err
}

func warnOfMissingMembers(out *output.Printer, t team.Team, roster team.Roster) {
	for _, line := range roster.DescribeUnknownNames(t) {
		out.Warn("Warning: " + line)
	}
	for _, member := range roster {
		if member.Fault != nil {
			out.Warn("Warning: " + member.Name + ": " + member.Fault.Message)
		}
	}
}

func warnOfOverlaps(out *output.Printer, t team.Team, roster team.Roster) {
	for i, overlap := range roster.DescribeOverlaps(t) {
		if i == maxOverlapWarnings {
			out.Warn("Warning: more skills overlap.")
			return
		}
		out.Warn("Warning: " + overlap)
	}
}

type teamPlanCommand struct {
	teamCommand
}

type planJSON struct {
	Steps []*jsondoc.Value `json:"steps"`
}

func newTeamPlanCommand(app *app) *cobra.Command {
	c := &teamPlanCommand{teamCommand: teamCommand{app: app}}
	command := &cobra.Command{
		Use:     "plan [TEAM] [TEXT]",
		Short:   "Print the plan as a team's YAML, and send nothing",
		Example: teamExample("plan"),
		Args:    cobra.MaximumNArgs(2),
		RunE:    app.runnerAction(c.run),
	}
	c.register(command)

	return command
}

func (c *teamPlanCommand) run(ctx context.Context, runner *workbench.Runner, args []string) error {
	req, err := c.loadRequest(runner, args)
	if err != nil {
		return err
	}

	order, err := c.plan(ctx, runner, req)
	if err != nil {
		return err
	}
	if err := order.Environment.Check(order.Plan, order.Roster); err != nil {
		return err
	}

	planned := req.Team.WithPlan(order.Plan, order.Roster)
	if !c.app.out.IsJSON() {
		c.app.out.Print(planned.YAML())
		return nil
	}

	steps := make([]*jsondoc.Value, len(planned.Steps))
	for i := range steps {
		steps[i] = planned.Steps[i].Doc()
	}

	return c.app.out.JSON(planJSON{Steps: steps})
}
