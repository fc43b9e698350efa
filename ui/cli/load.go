package cli

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"a2adesk/core/base/collector"
	"a2adesk/core/base/fault"
	"a2adesk/core/check/load"
	"a2adesk/core/workbench"
	"a2adesk/ui/cli/signin"
)

type loadCommand struct {
	app     *app
	target  targetFlags
	signIn  signin.Flags
	message messageFlags

	plan       load.Plan
	thresholds load.Thresholds
	record     bool
}

func newLoadCommand(app *app) *cobra.Command {
	c := &loadCommand{app: app}
	command := &cobra.Command{
		Use:   "load [TEXT]",
		Short: "Send a message or a suite from many users, and measure the agent",
		Example: `  a2adesk load -a localhost:41300/hotels --text "Two nights in Lisbon" --users 20 --duration 30s` + "\n" +
			"  a2adesk load --suite requests/smoke.yaml --rate 50 --max-p95 2s --max-errors 1%",
		Args: cobra.MaximumNArgs(1),
		RunE: app.recordingAction(&c.record, c.run),
	}

	flags := command.Flags()
	c.target.register(flags)
	c.signIn.Register(flags)
	c.message.register(command)

	flags.IntVar(&c.plan.Users, "users", 0, "how many tasks are open at once (default: 10, or up to 1000 with --rate)")
	flags.Float64Var(&c.plan.Rate, "rate", 0, "start this many tasks a second, however the agent keeps up")
	flags.DurationVar(&c.plan.Duration, "duration", 0, "start tasks for this long (default: 10s, unless --count is given)")
	flags.IntVar(&c.plan.Count, "count", 0, "send this many tasks in all")
	flags.DurationVar(&c.plan.TaskTimeout, "task-timeout", load.DefaultTaskTimeout, "cancel a task after this long")
	flags.Func("max-p95", "exit 1 if the 95th percentile is longer than this `time`", c.setMaxP95)
	flags.Func("max-errors", "exit 1 if more tasks fail than this `limit`, such as 0 or 1%", c.setMaxErrors)
	flags.BoolVar(&c.record, "record", true, "keep the slowest and the failed tasks in the history")

	return command
}

// setMaxP95 takes a bare number as milliseconds, the unit of the JSON output.
func (c *loadCommand) setMaxP95(text string) error {
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		text += "ms"
	}

	limit, err := time.ParseDuration(text)
	if err != nil || limit <= 0 {
		return errors.New("give a time such as 500ms or 2s")
	}

	c.thresholds.MaxP95 = limit
	return nil
}

func (c *loadCommand) setMaxErrors(text string) error {
	limit, err := load.ParseErrorLimit(text)
	c.thresholds.MaxErrors = &limit

	return err
}

func (c *loadCommand) run(ctx context.Context, runner *workbench.Runner, args []string) error {
	session, err := c.prepareRequest(ctx, runner, args)
	if err != nil {
		return err
	}

	done := collector.Busy()
	defer done()

	c.app.out.Note("Sending " + session.Report().Plan.String() + "\n")
	stopProgress := showProgress(c.app.out, func() string { return describeLoad(session.Report()) })
	report := session.Run(ctx)
	stopProgress()

	breaches := c.thresholds.Breaches(report)
	if err := printLoad(c.app.out, report, breaches); err != nil {
		return err
	}

	switch {
	case report.IsStopped:
		c.app.out.OmitErrorJSON()
		return fault.New(fault.Interrupted, "Stopped by a signal")
	case breaches != nil:
		return errSilent
	default:
		return nil
	}
}

func (c *loadCommand) prepareRequest(ctx context.Context, runner *workbench.Runner, args []string) (*load.Session, error) {
	if c.message.isEmpty(args) {
		return nil, fault.New(fault.Usage, "There is nothing to send").WithHint("Add --text, --data or --suite.")
	}

	req, err := c.message.load(args, c.app.env.Stdin)
	if err != nil {
		return nil, err
	}

	query := agentQuery{address: c.app.agent, target: c.target, credentials: c.app.credentials(&c.signIn)}
	ctx, agent, err := c.app.resolveTarget(ctx, runner, query)
	if err != nil {
		return nil, err
	}
	if err := c.message.checkFits(agent); err != nil {
		return nil, err
	}

	req, err = req.Expand(agent.Variables())
	if err != nil {
		return nil, err
	}

	agent, err = runner.LoadSkill(ctx, agent, req.Skill)
	if err != nil {
		return nil, err
	}

	runner.Runs.Webhooks.Configure(c.message.webhook)
	session, err := runner.PrepareLoad(agent, req, c.plan)
	if err != nil {
		return nil, withSendHint(err)
	}

	return session, nil
}
