package cli

import (
	"context"
	"errors"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"a2adesk/core/base/fault"
	"a2adesk/core/check/load"
	"a2adesk/core/run"
	"a2adesk/core/run/request"
	"a2adesk/core/workbench"
	"a2adesk/core/workbench/snippet"
	"a2adesk/ui/cli/signin"
)

type loadCommand struct {
	app        *app
	flags      *pflag.FlagSet
	target     targetFlags
	signIn     signin.Flags
	message    messageFlags
	suites     suiteFlags
	production productionFlag

	plan       load.Plan
	thresholds load.Thresholds
	record     bool
	printsK6   bool
}

func newLoadCommand(app *app) *cobra.Command {
	c := &loadCommand{app: app}
	command := &cobra.Command{
		Use:   "load [TEXT]",
		Short: "Send a message or a suite from many users, and measure the agent",
		Example: `  a2adesk load -a localhost:41300/hotels --text "Two nights in Lisbon" --users 20 --duration 30s` + "\n" +
			"  a2adesk load --suite requests/smoke.yaml --rate 50 --max-p95 2s --max-errors 1%",
		PreRun: func(*cobra.Command, []string) {
			app.workspace.fallback = c.suites.folder()
			c.record = c.record && !c.printsK6
		},
		RunE: app.recordingAction(&c.record, c.run),
	}

	flags := command.Flags()
	c.flags = flags
	c.target.register(flags)
	c.signIn.Register(flags)
	c.message.register(command)
	c.suites.register(flags)
	c.production.register(flags)

	flags.IntVar(&c.plan.Users, "users", 0, "how many tasks are open at once (default: 10, or up to 1000 with --rate)")
	flags.Float64Var(&c.plan.Rate, "rate", 0, "start this many tasks a second, however the agent keeps up")
	flags.DurationVar(&c.plan.Duration, "duration", 0, "start tasks for this long (default: 10s, unless --count is given)")
	flags.IntVar(&c.plan.Count, "count", 0, "send this many tasks in all")
	flags.DurationVar(&c.plan.TaskTimeout, "task-timeout", load.DefaultTaskTimeout, "cancel a task after this long")
	flags.Func("max-p95", "exit 1 if the 95th percentile is longer than this `time`", c.setMaxP95)
	flags.Func("max-errors", "exit 1 if more tasks fail than this `limit`, such as 0 or 1%", c.setMaxErrors)
	flags.BoolVar(&c.record, "record", true, "keep the slowest and the failed tasks in the history")
	flags.BoolVar(&c.printsK6, "print-k6", false, "send nothing, and print a k6 script that would")
	command.MarkFlagsMutuallyExclusive("print-k6", "suite")
	command.MarkFlagsMutuallyExclusive("print-k6", "case")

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
	if err := c.validate(args); err != nil {
		return err
	}
	if c.printsK6 {
		return c.printK6(ctx, runner, args)
	}

	prepare := c.prepareRequest
	if c.suites.isGiven() {
		prepare = c.prepareSuites
	}

	runner.Runs.Webhooks.Configure(c.message.webhook)
	agent, session, err := prepare(ctx, runner, args)
	if err != nil {
		return err
	}

	if err := c.production.confirm(ctx, c.app, "A load", agent); err != nil {
		return err
	}

	return c.runAndPrint(ctx, session)
}

func (c *loadCommand) validate(args []string) error {
	for _, name := range []string{"users", "rate", "duration", "count", "task-timeout"} {
		flag := c.flags.Lookup(name)
		if value := flag.Value.String(); flag.Changed && (value == "0" || value == "0s" || value[0] == '-') {
			return fault.New(fault.Usage, "--%s must be above 0", name)
		}
	}

	texts := c.suites.takePaths(args)
	hasMessage := !c.message.isEmpty(texts)

	switch {
	case len(texts) > 1:
		return fault.New(fault.Usage, "A load takes one text, and %d were given", len(texts)).WithHint("Put it in quotes.")
	case hasMessage && c.suites.isGiven():
		return fault.New(fault.Usage, "Give a message or a suite, not both")
	case !hasMessage && !c.suites.isGiven():
		return fault.New(fault.Usage, "There is nothing to send").WithHint("Add --text, --data or --suite.")
	case c.suites.isGiven() && c.message.delivery() != run.Instant:
		return fault.New(fault.Usage, "Each case of a suite has its own delivery").WithHint("Set delivery in the file.")
	default:
		return nil
	}
}

func (c *loadCommand) runAndPrint(ctx context.Context, session *load.Session) error {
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

func (c *loadCommand) resolve(ctx context.Context, runner *workbench.Runner, s subject) (workbench.Agent, error) {
	query := agentQuery{address: s.address, file: s.file, target: c.target, credentials: c.app.credentials(&c.signIn)}
	_, agent, err := c.app.resolveTarget(ctx, runner, query)

	return agent, err
}

// readRequest returns the request of the flags, which has not been expanded, and its agent.
func (c *loadCommand) readRequest(
	ctx context.Context, runner *workbench.Runner, args []string,
) (workbench.Agent, request.Request, error) {
	req, err := c.message.load(args, c.app.env.Stdin)
	if err != nil {
		return workbench.Agent{}, req, err
	}

	agent, err := c.resolve(ctx, runner, subject{address: c.app.agent})
	if err != nil {
		return agent, req, err
	}

	return agent, req, c.message.checkFits(agent)
}

func (c *loadCommand) prepareRequest(
	ctx context.Context, runner *workbench.Runner, args []string,
) (workbench.Agent, *load.Session, error) {
	agent, req, err := c.readRequest(ctx, runner, args)
	if err != nil {
		return agent, nil, err
	}

	session, err := runner.PrepareLoad(ctx, agent, req, c.plan)
	if err != nil {
		return agent, nil, withSendHint(err)
	}

	return agent, session, nil
}

func (c *loadCommand) prepareSuites(
	ctx context.Context, runner *workbench.Runner, _ []string,
) (workbench.Agent, *load.Session, error) {
	only, err := c.readSuites(runner)
	if err != nil {
		return workbench.Agent{}, nil, err
	}

	agent, err := c.resolve(ctx, runner, only)
	if err != nil {
		return agent, nil, err
	}

	session, err := runner.PrepareSuiteLoad(ctx, agent, only.jobs, c.plan)
	return agent, session, err
}

// readSuites returns the suites with the one agent that they go to.
func (c *loadCommand) readSuites(runner *workbench.Runner) (subject, error) {
	jobs, err := c.suites.read(runner.Workspaces)
	if err != nil || c.app.agentWasTyped {
		return subject{address: c.app.agent, jobs: jobs}, err
	}

	subjects, err := c.app.groupByAgent(runner, jobs)
	if err != nil {
		return subject{}, err
	}
	if len(subjects) > 1 {
		return subject{}, fault.New(fault.Usage, "A load goes to one agent, and these suites name %d", len(subjects)).
			WithHint("Give fewer suites, or send them all to one agent with -a.")
	}

	return subjects[0], nil
}

func (c *loadCommand) printK6(ctx context.Context, runner *workbench.Runner, args []string) error {
	plan, err := c.plan.Complete()
	if err != nil {
		return err
	}

	agent, req, err := c.readRequest(ctx, runner, args)
	if err != nil {
		return err
	}

	source, err := codeSource(ctx, runner, agent, req, c.message.parts.withTexts(args))
	if err != nil {
		return err
	}

	script, err := snippet.WriteK6(source, plan, c.thresholds)
	if err != nil {
		return err
	}

	return c.app.printProgram(script)
}
